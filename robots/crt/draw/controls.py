"""The bytes for each operation on one terminal at one rate, fill characters included."""

import math
from functools import lru_cache, partial
from typing import NamedTuple

from ..describe.description import Description
from ..describe.params import Delay
from ..describe.vt100 import FASTEST_BAUD, corrected
from .appearance import ATTRIBUTE_BITS, Appearance
from .style import GRAPHIC, Colour, Rendition, Rgb, rendition

# A VT100 has room for 32 characters after its XOFF, and a USB adapter may pass that XOFF on 16 ms
# late. What is left of that room covers the start of a delay, so only the rest is filled.
_ROOM_AFTER_XOFF = 32
_ADAPTER_DELAY_MS = 16
# On a faster line that room is used up before we can stop, so we keep to the character rate. A line
# that is faster than a VT100 can go has an emulator or a later terminal, with more room.
_FASTEST_SAFE_BAUD = 9600
# For one operation: enough for the longest single delay at 115,200 baud.
MAX_FILL = 64 * 1024
_LONGEST_WALK = 4096  # bytes of single steps; an address is always to be had instead
_CACHE_BYTES = 16 * 1024 * 1024
_CACHE_ENTRIES = 8192  # enough for every move along a row of 80
# Terminals drop NUL and DEL as fill, and lines take XON and XOFF for themselves.
_UNSAFE = bytes(code | top for code in (0, 0x11, 0x13, 0x7F) for top in (0, 0x80))
# For a terminal with no fill character, this stands for a character's time of silence. It is
# never sent, and such a description may not hold it.
PAUSE = b"\0"
_UNKNOWN_RATE_PAUSE_SECONDS = 0.001
_ANSI_WHOLE_REGION = b"\x1b[r"


class Effort(NamedTuple):
    """Limits on the search for a cheap update, where its time would outweigh its saving."""

    direct: bool = False  # Search for nothing, since bytes take no time on this link.
    short_motions: bool = True  # Otherwise each run is simply addressed, unless rows have moved.
    longest_tour: float = math.inf  # More spans than this are visited in plain order.
    work_per_span: int = 600  # moves examined in improving a tour


class Controls:
    """The control sequences of one terminal on one line. The cost of each is its length."""

    def __init__(
        self,
        description: Description,
        baud: int | None = None,
        *,
        bits_per_character: float = 10,
        flow_control: bool = False,
        colour: bool = True,
        absolute: bool = False,
        utf8: bool = False,
        data_bits: int = 8,
        last_cell: bool = False,
        paced: bool = True,
    ) -> None:
        """Unless its output is `paced` at `byte_seconds`, bytes go at the line's full rate."""
        self.description = description
        self._corrected = description = corrected(description)
        self.baud = baud
        self.absolute = absolute
        self.effort = Effort()
        self._ansi = description.ansi
        self.may_keep_pending_wrap = description.may_keep_pending_wrap
        # The least time in which the terminal can show a character, and the time given to a byte.
        self.character_seconds = 1 / description.character_rate if description.character_rate else 0
        self.byte_seconds = bits_per_character / baud if baud else 0.0
        if baud and paced and (not flow_control or _FASTEST_SAFE_BAUD < baud <= FASTEST_BAUD):
            self.byte_seconds = max(self.byte_seconds, self.character_seconds)
        # Whether bytes must go one at a time. A TeleVideo 912 can lose the first of two that come
        # together at 19200 baud, and a terminal with no XOFF has no other way to be spared a burst.
        is_slowed = bool(baud and self.byte_seconds > bits_per_character / baud)
        self.evenly = is_slowed and not description.xon_xoff
        self._fill = description.fill or PAUSE
        self.pause_seconds = 0.0  # how long each PAUSE lasts; 0 where there are none
        if not description.fill:
            self.pause_seconds = self.byte_seconds or _UNKNOWN_RATE_PAUSE_SECONDS
        self._fill_ms = 1000 * (self.pause_seconds or self.byte_seconds)  # for one fill character
        self._buffered_ms = 0.0
        if flow_control:
            self._buffered_ms = max(0, _ROOM_AFTER_XOFF * self._fill_ms - _ADAPTER_DELAY_MS)
        self._templates = {name: description.template(name) for name in description.output}
        longest = max(len(self._get(name, 1, 1, 1)) for name in self._templates)
        cache = lru_cache(min(_CACHE_BYTES // max(longest, 1), _CACHE_ENTRIES))
        self.get = cache(self._get)
        self.address = cache(self._address)
        self.vertical = cache(partial(self._along, "down", "up", "to_row"))
        self.horizontal = cache(partial(self._along, "right", "left", "to_column"))
        self.times = cache(self._times)
        self.counted = cache(self._counted)
        self.pen = cache(self._pen)
        self._always_unsafe = min(self._unsafe_bytes_in_address(n, n + 1) for n in range(1, 5))
        is_cp437 = description.character_set == "cp437" and data_bits == 8
        self._encoding = "utf-8" if utf8 else "cp437" if is_cp437 else "latin-1"
        self.appearance = Appearance(
            description, colour=colour, encoding=self._encoding, last_cell=last_cell
        )
        self.coloured = self.appearance.coloured
        self.showable = self.appearance.showable

    def has(self, capability: str) -> bool:
        return capability in self._templates

    def _get(self, capability: str, *values: int) -> bytes:
        """A capability's bytes; none if the terminal lacks it."""
        if capability not in self._templates:
            return b""
        template, after = self._templates[capability], self._corrected.delay_after(capability)
        fill = partial(self._fill_for, total_ms=template.delay_ms + after.milliseconds)
        return template.expand(*values, fill=fill) + fill(after)

    def _fill_for(self, delay: Delay, total_ms: float) -> bytes:
        """The fill for one delay of an operation whose delays add up to `total_ms`."""
        if not self._fill_ms:
            return b""
        milliseconds = delay.milliseconds - (0 if delay.mandatory else self._buffered_ms)
        return self._fill * int(milliseconds / max(self._fill_ms, total_ms / MAX_FILL) + 0.5)

    def without_pauses(self, data: bytes) -> bytes:
        """The bytes for a caller that has no pacer to keep the pauses."""
        return data.replace(PAUSE, b"") if self.pause_seconds else data

    def _unsafe_bytes_in_address(self, row: int, column: int) -> int:
        return _unsafe_bytes(self._templates["address"].expand(row, column))

    def _is_safe_to_address(self, row: int, column: int) -> bool:
        return self._ansi or self._unsafe_bytes_in_address(row, column) <= self._always_unsafe

    def _address(self, row: int, column: int) -> bytes:
        """The bytes that reach a cell from anywhere."""
        if self._is_safe_to_address(row, column):
            return self._get("address", row, column)
        rows, columns = range(self.description.rows), range(self.description.columns)
        # An address byte might be lost on the way, so address a neighbour and step from there.
        for down, across in ((0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (1, -1), (-1, 1), (-1, -1)):
            near = row - down, column - across
            steps = self._repeat("down", "up", down), self._repeat("right", "left", across)
            if steps[0] is None or steps[1] is None:
                continue
            if near[0] in rows and near[1] in columns and self._is_safe_to_address(*near):
                return self._get("address", *near) + steps[0] + steps[1]
        return self._get("address", row, column)

    def _along(self, forward: str, back: str, to: str, start: int, end: int) -> bytes | None:
        """The cheapest way along a column or a row, by these capabilities, if there is one."""
        return self._repeat(forward, back, end - start, self.counted(to, end))

    def _repeat(self, forward: str, back: str, distance: int, to: bytes = b"") -> bytes | None:
        if not distance:
            return b""
        name, count = (forward, distance) if distance > 0 else (back, -distance)
        return min(filter(None, (self.times(name, f"{name}_by", count), to)), key=len, default=None)

    def _times(self, single: str, counted: str, count: int) -> bytes:
        """The shorter of an operation repeated and its counted form; none if it has neither."""
        step = self.get(single)
        walk = step * count if count == 1 or len(step) * count <= _LONGEST_WALK else b""
        return min(filter(None, (walk, self.counted(counted, count))), key=len, default=b"")

    def _counted(self, capability: str, *values: int) -> bytes:
        """A capability's bytes, unless a number in them might be lost on the way."""
        data = self.get(capability, *values)
        return b"" if not self._ansi and _unsafe_bytes(data.rstrip(b"\0")) else data

    def whole_region(self, rows: int | None) -> bytes:
        """The bytes that undo "region"; none if they need the screen's size and it is unknown."""
        if (two_rows := self.counted("region", 0, 1)).startswith(b"\x1b[1;2r"):
            return two_rows.replace(b"\x1b[1;2r", _ANSI_WHOLE_REGION)
        return self.counted("region", 0, rows - 1) if rows else b""

    def region_scroll_fill(self, count: int) -> bytes:
        """The further fill after `count` rows were scrolled inside a region."""
        milliseconds = count * self._corrected.region_scroll_delay
        return self._fill_for(Delay(milliseconds, mandatory=False), milliseconds)

    def new_line(self) -> bytes:
        """The end of a line of plain text, with time for the screen to scroll."""
        delay = self._corrected.delay_after("scroll_up")
        return b"\r\n" + self._fill_for(delay, delay.milliseconds)

    def inserted(self, cells: tuple[str, ...]) -> bytes:
        """The bytes that print these cells in insert mode, whose delay follows each of them."""
        start = self.get("insert_on")
        fill = start[len(start.rstrip(self._fill)) :]
        return start + b"".join(self.encode((c,)) + fill for c in cells) + self.get("insert_off")

    def encode(self, cells: tuple[str, ...]) -> bytes:
        return "".join(cells).encode(self._encoding)

    def _pen(self, old_style: int, new_style: int) -> bytes:
        """The bytes that change the style of what is printed next."""
        old, new = rendition(old_style), rendition(new_style)
        data = b""
        if old_style & ~new_style & GRAPHIC:
            data += self.get("graphics_off")
        if (
            old.attributes & ~new.attributes & ~GRAPHIC
            or (new.foreground is None and old.foreground is not None)
            or (new.background is None and old.background is not None)
        ):
            data, old = data + self.get("plain"), Rendition()
        for name, bit in (*ATTRIBUTE_BITS.items(), ("graphics_on", GRAPHIC)):
            if new.attributes & ~old.attributes & bit:
                data += self.get(name)
        if new.foreground != old.foreground:
            data += self._colour("colour", new.foreground)
        if new.background != old.background:
            data += self._colour("background", new.background)
        return data

    def _colour(self, capability: str, colour: Colour) -> bytes:
        if isinstance(colour, Rgb):
            return self.get(f"direct_{capability}", *colour)
        return self.get(capability, colour)

    def cancel(self) -> bytes:
        """Bytes that end a half-received sequence and are otherwise harmless."""
        # With no code for it, send enough harmless characters to complete any address.
        return self.get("cancel") or b"\r" * 3

    def plain(self) -> bytes:
        return self.get("plain") if self.appearance.styled else b""

    def usual_modes(self, rows: int) -> list[bytes]:
        """The sequences that end each mode which an interrupted update may have left on."""
        ends = [self.get(name) for name in ("insert_off", "graphics_off", "show_cursor")]
        return [*ends, self.whole_region(rows)]

    def set_up(self, rows: int) -> bytes:
        """The bytes that bring a terminal in any state to a known one."""
        init = self.get("init")
        others = (end for end in self.usual_modes(rows) if end.rstrip(b"\0") not in init)
        return self.cancel() + init + b"".join(others) + self.plain()


def _unsafe_bytes(data: bytes) -> int:
    """How many of these bytes a terminal or a line might drop."""
    return len(data) - len(data.translate(None, _UNSAFE))
