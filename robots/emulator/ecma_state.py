"""An ECMA-48 terminal's modes, its saved cursor, and its resets."""

from typing import NamedTuple

from ..crt.draw.style import Style
from .character_sets import ASCII, GRAPHICS, CharacterSets
from .model import Model
from .screen import Screen
from .state import Modes

_FLAGS = {
    1: "application_cursor", 5: "reverse_screen", 66: "application_keypad", 1000: "mouse",
    1002: "mouse", 1003: "mouse", 1006: "decimal_mouse", 2004: "bracketed_paste",
}  # fmt: skip
# Understood, but with nothing to show: smooth scroll, key repeat, the printer and their like.
_IDLE_MODES = {4, 8, 9, 12, 18, 19, 40, 42, 45, 67, 69, 1004, 1007, 1034, 2026}
_INSERT, _NO_ECHO, _NEW_LINE = 4, 12, 20
_ANSI, _COLUMNS, _ORIGIN, _WRAP, _CURSOR = 2, 3, 6, 7, 25
_SAVE_CURSOR, _SAVE_AND_SWITCH = 1048, 1049
_SWITCH_SCREEN = (47, 1047, _SAVE_AND_SWITCH)


class _Saved(NamedTuple):
    sets: CharacterSets
    row: int = 0
    column: int = 0
    about_to_wrap: bool = False
    pen: int = Style.PLAIN
    concealed: bool = False
    origin: bool = False


class EcmaState:
    def __init__(self, screen: Screen, modes: Modes, model: Model) -> None:
        self._screen, self._modes, self._model = screen, modes, model
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.origin = False  # whether addresses count from the region's top
        self.concealed = False
        second = GRAPHICS if self._model.shifts_to_graphics else ASCII
        self.sets = CharacterSets(self._model.glyphs, (ASCII, second, ASCII, ASCII))
        # The second is where the cursor was when the alternate screen went up.
        self._saved = [_Saved(self.sets.copy())] * 2

    def designate(self, number: int, name: str) -> None:
        if number == 0 and name == self._model.text_set:
            name = ASCII
        elif name == self._model.graphics_set:
            name = GRAPHICS
        self.sets.names = (*self.sets.names[:number], name, *self.sets.names[number + 1 :])

    def shift_to(self, number: int) -> None:
        self.sets.shift = number

    def shift_once(self, number: int) -> None:
        self.sets.single_shift = number

    def address(self, row: int, column: int) -> None:
        screen = self._screen
        screen.move_to(min(screen.top + row, screen.bottom) if self.origin else row, column)

    def position(self, row: int, column: int) -> None:
        """As `address`, but counted from 1."""
        self.address(max(0, row - 1), column - 1)

    def set_region(self, top: int, bottom: int) -> None:
        if self._screen.set_region(max(0, top - 1), (bottom or self._screen.rows) - 1):
            self.address(0, 0)

    def set_ansi_mode(self, mode: int, on: bool) -> bool:
        """Returns whether it is a mode that we know."""
        if mode == _INSERT:
            self._screen.inserting = on
        elif mode == _NEW_LINE:
            self._modes.new_line = on
        return mode in (_INSERT, _NO_ECHO, _NEW_LINE)

    def set_mode(self, mode: int, on: bool) -> bool:
        """The same, for DEC's and xterm's private modes."""
        screen = self._screen
        if mode in _FLAGS:
            setattr(self._modes, _FLAGS[mode], on)
        elif mode == _ANSI:
            self._modes.vt52 = not on
        elif mode == _COLUMNS:  # The width stays, but a change of it would clear the screen.
            if not self._model.modern:
                screen.erase_rows(0, screen.rows)
                self.set_region(0, 0)
        elif mode == _ORIGIN:
            self.origin = on
            self.address(0, 0)
        elif mode == _WRAP:
            screen.auto_wrap = on
        elif mode == _CURSOR:
            screen.frame.cursor_hidden = not on
        elif mode in (*_SWITCH_SCREEN, _SAVE_CURSOR) and self._model.modern:
            if mode in (_SAVE_CURSOR, _SAVE_AND_SWITCH):
                (self.save if on else self.restore)(alternate=mode == _SAVE_AND_SWITCH)
            if mode in _SWITCH_SCREEN:
                screen.use_alternate(on)
        else:
            return mode in _IDLE_MODES
        return True

    def save(self, alternate: bool = False) -> None:
        screen = self._screen
        self._saved[alternate] = _Saved(
            self.sets.copy(),
            *screen.cursor,
            screen.about_to_wrap,
            screen.pen,
            self.concealed,
            self.origin,
        )

    def restore(self, alternate: bool = False) -> None:
        screen, saved = self._screen, self._saved[alternate]
        screen.move_to(saved.row + (screen.main_moved if alternate else 0), saved.column)
        screen.about_to_wrap = saved.about_to_wrap and screen.column == screen.width - 1
        screen.pen, self.concealed, self.origin = saved.pen, saved.concealed, saved.origin
        self.sets = saved.sets.copy()

    def soft_reset(self) -> None:
        self._screen.reset_modes(self._model.auto_wrap)
        self._modes.application_cursor = self._modes.application_keypad = False
        self._start_afresh()

    def reset(self) -> None:
        self.soft_reset()
        self._modes.reset()
        self._screen.reset_contents()
