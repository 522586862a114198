"""The cursor as DEC has it: its addresses and margins, its character sets, and saving it."""

from typing import NamedTuple

from ..draw.frame import Position
from ..draw.style import Style
from .encoding import ASCII, GRAPHICS, graphic_sets
from .screen import Screen
from .traits import Traits


class _SavedCursor(NamedTuple):
    """What DECSC saves and DECRC restores."""

    sets: tuple[str, ...]
    shift: int = 0
    row: int = 0
    column: int = 0
    pending_wrap: bool = False
    pen: int = Style.PLAIN
    origin: bool = False


class Cursor:
    """Moves, saves and restores a screen's cursor, and holds the modes and sets that go with it."""

    def __init__(self, screen: Screen, traits: Traits) -> None:
        self._screen, self._traits = screen, traits
        self._tables = graphic_sets(traits.glyphs)
        second = GRAPHICS if traits.shifts_to_graphics else ASCII
        self._first = _SavedCursor((ASCII, second, ASCII, ASCII))
        self.saved: dict[bool, _SavedCursor] = {}  # by whether it is the alternate screen's
        self.reset()

    def reset(self) -> None:
        self.origin = False  # whether addresses count from the corner of the scrolling region
        self.allows_side_margins = False
        self.reverse_wrap: set[int] = set()  # which of its modes are set
        self._sets = list(self._first.sets)  # the names of ISO 2022's G0 to G3
        self.shift = 0  # which of them is in use
        self.single_shift = 0  # the set of the next character only
        self.saved.pop(self._screen.on_alternate, None)

    @property
    def corner(self) -> Position:
        """The place that addresses count from."""
        return (self._screen.top, self._screen.left) if self.origin else (0, 0)

    def move_to(self, row: int, column: int) -> None:
        """Move the cursor to a place on the screen. In origin mode it stays within the margins."""
        screen = self._screen
        if self.origin:
            row = max(screen.top, min(row, screen.bottom))
            column = max(screen.left, min(column, screen.right))
        screen.move_to(row, column)

    def address(self, row: int = 0, column: int = 0, *_: int) -> None:
        """Move the cursor to a row and column that count from 1 (CUP)."""
        top, left = self.corner
        self.move_to(top + row - 1, left + column - 1)

    def column_absolute(self, column: int) -> None:
        self.move_to(self._screen.row, self.corner[1] + column - 1)

    def row_absolute(self, row: int) -> None:
        self.move_to(self.corner[0] + row - 1, self._screen.column)

    def move_back(self, count: int = 1) -> None:
        if self.reverse_wrap and self._screen.auto_wrap:
            self._screen.move_back_wrapping(count)
        else:
            self._screen.move_by(0, -count)

    def back_tab(self, count: int) -> None:
        self._screen.tab(-count)
        self.move_to(*self._screen.cursor)

    def set_margins(self, top: int, bottom: int = 0, *_: int) -> None:
        if self._screen.set_margins(max(0, top - 1), (bottom or self._screen.rows) - 1):
            self.address()

    def set_side_margins_or_save(self, left: int, right: int = 0, *_: int) -> None:
        """CSI s is DECSLRM while DECLRMM is set, and otherwise saves the cursor."""
        left, right = max(1, left), min(right or self._screen.columns, self._screen.columns)
        if not self.allows_side_margins:
            self.save()
        elif left < right:
            self._screen.set_side_margins(left - 1, right - 1)
            self.address()

    def allow_side_margins(self, on: bool) -> None:
        """DECLRMM. No row has double width while it is set."""
        self.allows_side_margins = on
        if on:
            self._screen.double_rows.clear()
        else:
            self._screen.set_side_margins(0, self._screen.columns - 1)

    def designate(self, number: int, name: str) -> None:
        if number == 0 and name == self._traits.text_set:
            name = ASCII
        elif name == self._traits.graphics_set:
            name = GRAPHICS
        self._sets[number] = name

    @property
    def translates(self) -> bool:
        return bool(self.single_shift) or self._sets[self.shift] != ASCII or self._screen.graphics

    def translate(self, text: str) -> str:
        """The characters that this text shows as. The font of SGR 11 has only its own glyphs."""
        if self.single_shift:
            table, self.single_shift = self._tables.get(self._sets[self.single_shift], {}), 0
            return text[0].translate(table) + self.translate(text[1:])
        if self._screen.graphics:
            return text.translate(self._traits.glyphs)
        in_use = self._tables.get(self._sets[self.shift])
        return text.translate(in_use) if in_use else text

    def save(self) -> None:
        screen, sets = self._screen, tuple(self._sets)
        self.saved[screen.on_alternate] = _SavedCursor(
            sets, self.shift, *screen.cursor, screen.pending_wrap, screen.pen, self.origin
        )

    def restore(self) -> None:
        screen = self._screen
        saved = self.saved.get(screen.on_alternate, self._first)
        screen.pen, self.origin = saved.pen, saved.origin
        self.move_to(saved.row, saved.column)
        screen.pending_wrap = saved.pending_wrap and screen.column == screen.line_end - 1
        self._sets, self.shift, self.single_shift = list(saved.sets), saved.shift, 0

    def use_alternate(self, alternate: bool) -> None:
        """Switch screens. The main one's saved cursor follows text that resizing has moved."""
        if not alternate and (saved := self.saved.get(False)):
            self.saved[False] = saved._replace(row=saved.row + self._screen.main_moved)
        self._screen.use_alternate(alternate)
