"""The bytes for each operation on one terminal at one rate, fill characters included."""

from functools import lru_cache

from ..describe.description import Description
from .frame import COLOUR_BITS, Frame, Position, Style

# Some USB adapters ignore XOFF, so an operation this long gets its fill even with flow control.
_LONG_DELAY_MS = 10
# For one operation: enough for the longest single delay at 115,200 baud.
MAX_FILL = 64 * 1024
_LONGEST_WALK = 4096  # bytes of single steps; an address is always to be had instead
_CACHE_BYTES = 16 * 1024 * 1024
# Terminals drop NUL and DEL as fill, and lines take XON and XOFF for themselves.
_RISKY = bytes(code | top for code in (0, 0x11, 0x13, 0x7F) for top in (0, 0x80))
_CAPITALS = bytes.maketrans(b"`abcdefghijklmnopqrstuvwxyz{|}~", b"'ABCDEFGHIJKLMNOPQRSTUVWXYZ(!)-")


class Controls:
    """A description put to use on a line. The cost of an operation is its length."""

    def __init__(
        self,
        description: Description,
        baud: int | None = None,
        *,
        bits_per_character: float = 10,
        flow_control: bool = False,
        colour: bool = True,
        absolute: bool = False,
    ) -> None:
        self.description = description
        self.baud = baud
        self.absolute = absolute
        self._per_millisecond = (baud or 0) / bits_per_character / 1000
        self._shortest_delay = _LONG_DELAY_MS if flow_control else 0
        self._templates = {name: description.template(name) for name in description.output}
        longest = max(len(self._get(name, 1, 1)) for name in self._templates)
        cache = lru_cache(_CACHE_BYTES // max(longest, 1))
        self.get = cache(self._get)
        self.address = cache(self._address)
        self.vertical = cache(self._vertical)
        self.horizontal = cache(self._horizontal)
        self.pen = cache(self._pen)
        self._fixed_risks = min(_risks(self._bare_address(n, n + 1)) for n in range(1, 5))

        offered = {"highlight": Style.HIGHLIGHT, "bold": Style.BOLD, "colour": COLOUR_BITS * colour}
        usable = sum(bits for name, bits in offered.items() if name in description.output)
        self.styled = bool(usable) and not description.attribute_cells
        self.coloured = self.styled and bool(usable & COLOUR_BITS)
        self._styles = bytes(style & usable * self.styled for style in range(256))
        chars = bytes(range(256)) if description.lower_case else _CAPITALS
        stand_in = next((c for c in b"-?" if c not in description.unprintable), 32)
        self._chars = bytes(stand_in if c in description.unprintable else c for c in chars)

    def _get(self, capability: str, *values: int) -> bytes:
        """A capability's bytes; none if the terminal lacks it."""
        if capability not in self._templates:
            return b""
        template, after = self._templates[capability], self.description.delays.get(capability, 0)
        per_millisecond = min(self._per_millisecond, MAX_FILL / max(template.delay_ms + after, 1))

        def fill(milliseconds: float) -> bytes:
            if milliseconds < self._shortest_delay:
                return b""
            # Rounding to the nearest gives the counts in the VT100's manual.
            return self.description.fill * int(milliseconds * per_millisecond + 0.5)

        return template.expand(*values, fill=fill) + fill(after)

    def _bare_address(self, row: int, column: int) -> bytes:
        return self._templates["address"].expand(row, column)

    def _address(self, row: int, column: int) -> bytes:
        """The bytes that reach a cell from anywhere."""
        if self.description.ansi or _risks(self._bare_address(row, column)) <= self._fixed_risks:
            return self._get("address", row, column)
        # An address byte might be lost on the way, so address a neighbour and step from there.
        for down, across in ((0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (1, -1), (-1, 1), (-1, -1)):
            near = row - down, column - across
            steps = self._repeat("down", "up", down), self._repeat("right", "left", across)
            if (
                0 <= near[0] < self.description.rows
                and 0 <= near[1] < self.description.columns
                and steps[0] is not None
                and steps[1] is not None
                and _risks(self._bare_address(*near)) <= self._fixed_risks
            ):
                return self._get("address", *near) + steps[0] + steps[1]
        return self._get("address", row, column)

    def _repeat(self, forward: str, back: str, distance: int, to: bytes = b"") -> bytes | None:
        if not distance:
            return b""
        name, count = (forward, distance) if distance > 0 else (back, -distance)
        counted = self.get(f"{name}_by", count)
        if counted and not self.description.ansi and _risks(counted.rstrip(b"\0")):
            counted = b""
        step = self.get(name)
        walk = step * count if count == 1 or len(step) * count <= _LONGEST_WALK else b""
        return min(filter(None, (walk, counted, to)), key=len, default=None)

    def _vertical(self, start: int, end: int) -> bytes | None:
        """The cheapest way from one row to another in the same column, if there is one."""
        return self._repeat("down", "up", end - start, self._straight_to("to_row", end))

    def _horizontal(self, start: int, end: int) -> bytes | None:
        """The cheapest way from one column to another in the same row, if there is one."""
        return self._repeat("right", "left", end - start, self._straight_to("to_column", end))

    def _straight_to(self, capability: str, place: int) -> bytes:
        data = self.get(capability, place)
        return b"" if not self.description.ansi and _risks(data.rstrip(b"\0")) else data

    def _pen(self, old: int, new: int) -> bytes:
        """The bytes that change the style of what is printed next."""
        data = b""
        if old & ~new & ~COLOUR_BITS or (old & COLOUR_BITS and not new & COLOUR_BITS):
            data, old = self.get("plain"), Style.PLAIN
        if new & ~old & Style.HIGHLIGHT:
            data += self.get("highlight")
        if new & ~old & Style.BOLD:
            data += self.get("bold")
        if (new ^ old) & COLOUR_BITS:
            data += self.get("colour", new & COLOUR_BITS)
        return data

    def cancel(self) -> bytes:
        """Bytes that end a half-received sequence and are otherwise harmless."""
        # Without a code for it, feed the sequence as many characters as an address lacks.
        return self.get("cancel") or b"\r" * 3

    def plain(self) -> bytes:
        return self.get("plain") if self.styled else b""

    def showable(self, frame: Frame) -> Frame:
        """The frame as this terminal can show it."""
        shown = Frame(frame.rows, frame.columns)
        shown.chars = frame.chars.translate(self._chars)
        shown.styles = frame.styles.translate(self._styles)
        # Writing the bottom-right cell scrolls many terminals.
        shown.chars[-1], shown.styles[-1] = 32, Style.PLAIN
        shown.cursor = _inside(frame.cursor, frame)
        return shown


def _inside(position: Position, frame: Frame) -> Position:
    return max(0, min(position[0], frame.rows - 1)), max(0, min(position[1], frame.columns - 1))


def _risks(data: bytes) -> int:
    return len(data) - len(data.translate(None, _RISKY))
