"""Setting, resetting and saving the modes of ECMA-48, DEC and xterm."""

from ..draw.window_modes import MouseTracking
from .cursor import Cursor
from .screen import NARROW, WIDE
from .state import TerminalState

# The private modes that are each one field of Modes.
_MODE_FIELDS = {
    1: "application_cursor", 5: "reverse_screen", 66: "application_keypad",
    1004: "focus_reports", 1006: "decimal_mouse", 2004: "bracketed_paste",
    40: "allows_column_mode", 12: "cursor_blinks",
}  # fmt: skip
# Understood, but with nothing to show: smooth scroll, key repeat, the printer and their like.
_IGNORED_MODES = {4, 8, 18, 19, 42, 67, 1007, 1034, 2026}
_MOUSE_MODES = set(MouseTracking) - {MouseTracking.OFF}
_INSERT, _NO_ECHO, _NEW_LINE = 4, 12, 20
_ANSI, _COLUMNS, _ORIGIN, _WRAP, _CURSOR = 2, 3, 6, 7, 25
_ICE_COLOURS, _SIDE_MARGINS = 33, 69
_REVERSE_WRAP = (45, 1045)
_SAVE_CURSOR, _SAVE_AND_SWITCH = 1048, 1049
_SWITCH_SCREEN = (47, 1047, _SAVE_AND_SWITCH)


class ModeSetter:
    """Changes and reads a terminal's modes by their numbers."""

    def __init__(self, state: TerminalState, cursor: Cursor) -> None:
        self._screen, self._modes, self._traits = state.main, state.modes, state.traits
        self._cursor = cursor
        self.saved: dict[int, bool] = {}  # by XTSAVE

    def set_ansi_mode(self, mode: int, on: bool) -> bool:
        """Set or reset a mode of ECMA-48. Returns whether it is a known one."""
        if mode == _INSERT:
            self._screen.inserting = on
        elif mode == _NEW_LINE:
            self._modes.new_line = on
        return mode in (_INSERT, _NO_ECHO, _NEW_LINE)

    def private_mode(self, mode: int) -> bool | None:
        """Whether a private mode is set, for DECRQM. None if it is not one that is obeyed."""
        screen = self._screen
        if mode in _MODE_FIELDS:
            return bool(getattr(self._modes, _MODE_FIELDS[mode]))
        return {
            **{each: self._modes.mouse == each for each in _MOUSE_MODES},
            _ANSI: not self._modes.vt52,
            _ORIGIN: self._cursor.origin,
            _WRAP: screen.auto_wrap,
            _SIDE_MARGINS: self._cursor.allows_side_margins,
            **{each: each in self._cursor.reverse_wrap for each in _REVERSE_WRAP},
            _CURSOR: not screen.frame.cursor_hidden,
            **dict.fromkeys(_SWITCH_SCREEN, screen.on_alternate),
        }.get(mode)

    def set_private_mode(self, mode: int, on: bool) -> bool:
        """Set or reset a private mode of DEC or xterm. Returns whether it is a known one."""
        screen = self._screen
        if mode in _MODE_FIELDS:
            setattr(self._modes, _MODE_FIELDS[mode], on)
        elif mode in _MOUSE_MODES:
            self._modes.mouse = MouseTracking(mode if on else 0)
        elif mode == _ANSI:
            self._modes.vt52 = not on
        elif mode == _COLUMNS:
            self._set_column_mode(WIDE if on else NARROW)
        elif mode == _ORIGIN:
            self._cursor.origin = on
            self._cursor.address()
        elif mode == _WRAP:
            screen.auto_wrap = on
        elif mode == _CURSOR:
            screen.frame.cursor_hidden = not on
        elif mode == _ICE_COLOURS and self._traits.bbs:
            self._modes.ice_colours = on
        elif mode == _SIDE_MARGINS:
            self._cursor.allow_side_margins(on and self._traits.vt420_editing)
        elif mode in _REVERSE_WRAP:
            if on and self._traits.modern:
                self._cursor.reverse_wrap.add(mode)
            else:
                self._cursor.reverse_wrap.discard(mode)
        elif mode in (*_SWITCH_SCREEN, _SAVE_CURSOR) and self._traits.modern:
            self._switch_screen(mode, on)
        else:
            return mode in _IGNORED_MODES
        return True

    def _set_column_mode(self, columns: int) -> None:
        """DECCOLM. It clears and resets the margins even if the width stays."""
        if self._modes.allows_column_mode or not self._traits.modern:
            self._screen.erase_rows(0, self._screen.rows)
            self._screen.reset_margins()
            self._cursor.address()
            if self._traits.has_132_columns:
                self._screen.set_columns(columns)

    def _switch_screen(self, mode: int, on: bool) -> None:
        saves = mode in (_SAVE_CURSOR, _SAVE_AND_SWITCH)
        if saves and on:
            self._cursor.save()
        if mode in _SWITCH_SCREEN:
            self._cursor.use_alternate(on)
        if saves and not on:
            self._cursor.restore()

    def save(self, *modes: int) -> None:
        """Remember these private modes (XTSAVE)."""
        for mode in modes:
            if (is_set := self.private_mode(mode)) is not None:
                self.saved[mode] = is_set

    def restore(self, *modes: int) -> None:
        """Put back those of these private modes that were saved and have changed (XTRESTORE)."""
        for mode in modes:
            if mode in self.saved and self.saved[mode] != self.private_mode(mode):
                self.set_private_mode(mode, self.saved[mode])
