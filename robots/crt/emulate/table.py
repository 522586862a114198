"""An emulator of any described terminal: it obeys the description's own strings."""

from bisect import bisect_right

from ..describe.capabilities import ATTRIBUTES, OUTPUT
from ..describe.description import Description
from ..describe.key_shapes import SEVEN_BITS
from ..draw.appearance import ATTRIBUTE_BITS
from ..draw.frame import Frame
from ..draw.glyphs import LINE_DRAWING
from ..draw.row import blanks
from ..draw.style import Style, rendition

_Action = tuple[str, tuple[int, ...]]
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_SWITCHES = {
    "insert_on": ("insert", True), "insert_off": ("insert", False),
    "graphics_on": ("graphics", True), "graphics_off": ("graphics", False),
}  # fmt: skip
_EDITS = ("erase_", "insert_", "delete_", "scroll_")
_WITHOUT_EFFECT = ("cancel", "init", "reset", "mouse_on", "mouse_off")


class Table:
    """Feed it bytes and look at `frame`. It wraps, scrolls and folds case as described."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.frame = Frame(description.rows, description.columns)
        # The top bit is parity, except on a screen so wide that its addresses need it.
        last = description.template("address").expand(1, description.columns - 1)
        self._mask = SEVEN_BITS if last.isascii() else None
        self._actions = _action_table(description, self._mask)
        self._codes = sorted(self._actions)
        self._pen: int = Style.PLAIN
        self._modes = {"insert": False, "graphics": False}
        self._region = 0, description.rows - 1
        pairs = description.graphics.decode()
        self._glyphs = {pairs[n + 1]: LINE_DRAWING.get(pairs[n]) for n in range(0, len(pairs), 2)}
        self._about_to_wrap = False
        self._pending = b""
        self._matched = 0
        self._cursor_before = self.frame.cursor
        self._in_unknown_sequence = False

    def feed(self, data: bytes) -> None:
        for byte in data.translate(self._mask):
            self._take(byte)

    def _take(self, byte: int) -> None:
        if self._in_unknown_sequence:
            self._in_unknown_sequence = 32 <= byte < 64
            if byte != 27:
                return
        code = self._pending + bytes([byte])
        if not self._pending:
            self._cursor_before = self.frame.cursor
        if code in self._actions:
            # A string may begin with another, as clear often does with home. The shorter one
            # is obeyed at once, and its motion undone if the longer one arrives.
            self.frame.cursor = self._cursor_before
            self._obey(*self._actions[code])
            self._matched = len(code)
        elif not self._is_prefix(code):
            if byte not in (0, 127):
                self._reject(code)
            return
        self._pending = code if self._is_prefix(code) else b""
        if not self._pending:
            self._matched = 0

    def _is_prefix(self, code: bytes) -> bool:
        """Whether a longer string begins with this one."""
        after = bisect_right(self._codes, code)
        return after < len(self._codes) and self._codes[after].startswith(code)

    def _reject(self, code: bytes) -> None:
        matched, self._matched, self._pending = self._matched, 0, b""
        if matched:
            self.feed(code[matched:])
        elif len(code) == 1:
            if code >= b" ":
                self._print(code[0])
        elif code[0] >= 32 and code[0] not in self.description.unprintable:
            self._print(code[0])
            self.feed(code[1:])
        elif self.description.ansi:
            # The start of a long known string may hold whole sequences; go on from the last.
            last = code.rfind(b"\x1b")
            if last > 0:
                self.feed(code[last:])
            else:
                self._in_unknown_sequence = code[1] == 91 and (
                    len(code) == 2 or 32 <= code[-1] < 64
                )
                self._in_unknown_sequence |= len(code) == 2 and 32 <= code[1] < 48

    def _obey(self, name: str, values: tuple[int, ...]) -> None:
        frame = self.frame
        row, column = frame.cursor
        if name in _WITHOUT_EFFECT:
            return
        if name in (*ATTRIBUTES, "plain"):
            self._change_pen(name, values)
            return
        if name in _SWITCHES:
            mode, self._modes[mode] = _SWITCHES[name]
            return
        if name in ("hide_cursor", "show_cursor"):
            frame.cursor_hidden = name == "hide_cursor"
            return
        if name == "bell":
            frame.bell = True
            return
        self._about_to_wrap = False
        if name == "address":
            row, column = values
        elif name == "home":
            row = column = 0
        elif name == "carriage_return":
            column = 0
        elif name == "to_row":
            row = values[0]
        elif name == "to_column":
            column = values[0]
        elif name == "line_feed":
            row = self._next_row(row)
        elif name == "region":
            self._region, row, column = (values[0], values[1]), 0, 0
        elif name.startswith(_EDITS):
            self._edit(name, values[0] if values else 1)
        elif name == "reverse_line_feed":
            if row == self._region[0]:
                self._edit("scroll_down", 1)
            else:
                row -= 1
        elif name == "clear":
            frame.erase_from(0, 0)
            if self.description.clear_homes:
                row = column = 0
        else:
            down, across = _STEPS[name.removesuffix("_by")]
            count = values[0] if values else 1
            row, column = row + down * count, column + across * count
        frame.cursor = max(0, min(row, frame.rows - 1)), max(0, min(column, frame.columns - 1))

    def _edit(self, name: str, count: int) -> None:
        frame, (top, bottom) = self.frame, self._region
        row, column = frame.cursor
        if name.startswith("scroll_"):
            frame.scroll(top, bottom, count if "up" in name else -count)
        elif name == "erase_below":
            frame.erase_from(row, column)
        elif name.startswith("erase_"):
            frame.put(row, column, " " * (frame.columns if name == "erase_line" else count))
        elif "line" in name:
            frame.scroll(row, bottom, count if "delete" in name else -count)
        elif "delete" in name:
            frame.set_row(row, frame.row(row).deleted(column, count))
        else:
            frame.set_row(row, frame.row(row).inserted(column, blanks(count)))

    def _change_pen(self, name: str, values: tuple[int, ...]) -> None:
        for _ in range(self.description.attribute_cells):
            self._print(32)
        if name == "colour":
            self._pen = rendition(self._pen)._replace(foreground=values[0]).style
        elif name == "background":
            self._pen = rendition(self._pen)._replace(background=values[0]).style
        else:
            self._pen = self._pen | ATTRIBUTE_BITS[name] if name != "plain" else Style.PLAIN

    def _next_row(self, row: int) -> int:
        if row != self._region[1]:
            return min(row + 1, self.frame.rows - 1)
        self._edit("scroll_up", 1)
        return row

    def _print(self, byte: int) -> None:
        frame, description = self.frame, self.description
        if byte >= 96 and not description.lower_case:
            byte -= 32
        if self._about_to_wrap:
            frame.cursor, self._about_to_wrap = (self._next_row(frame.cursor[0]), 0), False
        row, column = frame.cursor
        if self._modes["insert"]:
            self._edit("insert_character", 1)
        glyph = self._glyphs.get(chr(byte)) if self._modes["graphics"] else None
        frame.write(row, column, glyph or chr(byte), self._pen)
        if column + 1 < frame.columns:
            frame.cursor = row, column + 1
        elif description.auto_wrap and description.delayed_wrap:
            self._about_to_wrap = True
        elif description.auto_wrap:
            frame.cursor = self._next_row(row), 0


def _action_table(description: Description, mask: bytes | None) -> dict[bytes, _Action]:
    """Every string that the description can produce. Later entries win a clash."""
    rows, columns = description.rows, description.columns
    table: dict[bytes, _Action] = {b"\r": ("carriage_return", ()), b"\n": ("line_feed", ())}
    table[b"\b"] = "left", ()
    if description.ansi:
        # ECMA-48 gives these to every such terminal, whichever forms its description uses.
        table |= {
            b"\x1b[" + bytes([65 + n]): (name, ())
            for n, name in enumerate(("up", "down", "right", "left"))
        }
    for name in (*_WITHOUT_EFFECT, *(name for name in OUTPUT if name not in _WITHOUT_EFFECT)):
        if name not in description.output or name.startswith("direct_"):
            continue
        choices: list[tuple[int, ...]] = [()]
        if name == "address":
            choices = [(row, column) for row in range(rows) for column in range(columns)]
        elif name == "region":
            choices = [(top, bottom) for bottom in range(rows) for top in range(bottom)]
        elif OUTPUT[name].parameters:
            count = description.colours if name in ATTRIBUTES else max(rows, columns) + 1
            choices = [(n,) for n in range(count)]
        template = description.template(name)
        action = {"scroll_up": "line_feed", "scroll_down": "reverse_line_feed"}.get(name, name)
        for values in choices:
            code = template.expand(*values).translate(mask)
            if (name, code) != ("down", b"\n"):
                table[code] = action, values
    if description.ansi and "region" in description.output:
        table[b"\x1b[r"] = "region", (0, rows - 1)
    return table
