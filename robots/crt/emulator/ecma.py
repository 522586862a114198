"""What the control functions of ECMA-48 and DEC do. The details follow xterm."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..draw.row import styled
from ..draw.style import Style
from . import areas
from .cursor import Cursor
from .encoding import ASCII, GRAPHICS
from .modes import ModeSetter
from .pen import HIDDEN, apply_sgr, parameter_value
from .queries import QueryResponder
from .screen import NARROW, WIDE
from .state import TerminalState

ESC = "\x1b"
_BODY = re.compile(r"([<=>?]?)([0-9:;]*)([ -/]*)")
# Understood, but with nothing to show: lamps, the window, titles and their like.
_IGNORED_SEQUENCES = {" q", "q", '"q', '"p', "t", ">m", "i", "c", "n", "x"}
_IGNORED_ESCAPES = {"\\", "<", " F", " G", "%G", "%@", "l", "m"}
_LONGEST_LOGGED = 256
_TITLE = re.compile(r"\][012];")
_LAST_CURSOR_SHAPE = 6


@lru_cache(4096)
def _parsed(body: str, final: str) -> tuple[str, tuple[int, ...]]:
    """A sequence's name, with its private and intermediate characters, and its numbers."""
    parts = _BODY.fullmatch(body)
    if parts is None:
        return "", (0,)
    return parts[1] + parts[3] + final, tuple(map(parameter_value, parts[2].split(";")))


class EcmaInterpreter:
    """Performs the control functions that the ECMA-48 parser finds, on the main screen."""

    def __init__(self, state: TerminalState) -> None:
        self._state = state
        self._screen = screen = state.main
        self._modes, self._traits = state.modes, state.traits
        self._cursor = cursor = Cursor(screen, state.traits)
        self._mode_setter = modes = ModeSetter(state, cursor)
        self._queries = QueryResponder(state, cursor, modes)
        self._controls: dict[str, Callable[[], object]] = {
            "\r": screen.carriage_return, "\b": cursor.move_back, "\t": screen.tab,
            "\n": self._linefeed, "\v": self._linefeed, "\f": self._linefeed, "\a": self._bell,
            "\x0e": lambda: self._locking_shift(1), "\x0f": lambda: self._locking_shift(0),
        }  # fmt: skip
        self._escapes: dict[str, Callable[[], object]] = {
            "D": screen.index, "E": screen.next_line, "M": screen.reverse_index,
            "H": lambda: screen.tabs.add(screen.column),
            "7": cursor.save, "8": cursor.restore,
            "=": lambda: modes.set_private_mode(66, True),
            ">": lambda: modes.set_private_mode(66, False),
            "N": lambda: self._single_shift(2), "O": lambda: self._single_shift(3),
            "n": lambda: self._locking_shift(2), "o": lambda: self._locking_shift(3),
            "Z": lambda: self.sequence("", "c"), "c": self._reset, "#8": self._alignment_display,
            "#3": self._double_width, "#4": self._double_width, "#6": self._double_width,
            "#5": lambda: screen.double_rows.discard(screen.row),
        }  # fmt: skip
        # These take one count, which is 1 if it is 0 or left out.
        self._counted: dict[str, Callable[[int], object]] = {
            "A": lambda n: screen.move_by(-n, 0), "B": lambda n: screen.move_by(n, 0),
            "C": lambda n: screen.move_by(0, n), "D": cursor.move_back,
            "e": lambda n: cursor.move_to(screen.row + n, screen.column),
            "a": lambda n: cursor.move_to(screen.row, screen.column + n),
            "E": lambda n: screen.move_by(n, -screen.columns),
            "F": lambda n: screen.move_by(-n, -screen.columns),
            "G": cursor.column_absolute, "`": cursor.column_absolute, "d": cursor.row_absolute,
            "I": screen.tab, "Z": cursor.back_tab,
            "L": screen.insert_lines, "M": screen.delete_lines,
            "@": screen.insert_characters, "P": screen.delete_characters,
            "X": lambda n: screen.erase_columns(screen.column, screen.column + n),
            "S": screen.scroll, "T": lambda n: screen.scroll(-n), "b": screen.repeat,
        }  # fmt: skip
        # These take the first parameter as it is.
        self._selective: dict[str, Callable[[int], object]] = {
            "J": screen.erase_in_display, "?J": screen.erase_in_display,
            "K": screen.erase_in_line, "?K": screen.erase_in_line, "g": self._clear_tab_stop,
            "u": lambda _: cursor.restore(), "!p": lambda _: self._soft_reset(),
        }  # fmt: skip
        # These take all their parameters.
        self._listed: dict[str, Callable[..., object]] = {
            "H": cursor.address, "f": cursor.address,
            "r": cursor.set_margins, "s": cursor.set_side_margins_or_save,
        }  # fmt: skip
        if state.traits.modern and not state.traits.bbs:
            self._listed |= {"?s": modes.save, "?r": modes.restore}
        if state.traits.modern:
            self._selective[" q"] = self._set_cursor_shape
            # HP's memory lock keeps the rows above the cursor from scrolling.
            self._escapes["l"] = lambda: screen.set_margins(screen.row, screen.bottom)
            self._escapes["m"] = lambda: screen.set_margins(0, screen.bottom)
            self._counted["j"] = lambda n: cursor.move_to(screen.row, screen.column - n)
            self._counted["k"] = lambda n: cursor.move_to(screen.row - n, screen.column)
        if state.traits.vt420_editing:
            self._add_vt420_editing()
        if state.traits.has_132_columns:
            self._selective["$|"] = self._set_columns_per_page

    def _add_vt420_editing(self) -> None:
        screen = self._screen
        self._escapes["6"] = lambda: areas.index_across(screen, -1)
        self._escapes["9"] = lambda: areas.index_across(screen, 1)
        self._counted |= {
            "'}": lambda n: areas.shift_columns(screen, screen.column, n),
            "'~": lambda n: areas.shift_columns(screen, screen.column, -n),
            " A": lambda n: areas.shift_columns(screen, screen.left, n),
            " @": lambda n: areas.shift_columns(screen, screen.left, -n),
        }
        self._selective |= {
            '"q': lambda choice: areas.protect(screen, choice),
            "?J": lambda part: areas.selective_erase_in_display(screen, part),
            "?K": lambda part: areas.selective_erase_in_line(screen, part),
        }
        self._listed |= {
            "$v": lambda *at: areas.copy(screen, self._area(*at), self._area(*at[5:7])),
            "$x": self._fill_rectangle,
            "$z": lambda *at: areas.fill(screen, self._area(*at), " ", screen.blank_style),
            "${": lambda *at: areas.erase_unprotected(screen, self._area(*at)),
        }

    @property
    def prints_text_unchanged(self) -> bool:
        """Whether text shows as the characters that it has, and codes are ECMA-48's."""
        return not (self._cursor.translates or self._modes.vt52 or self._state.newline == "\r")

    def print(self, text: str) -> None:
        self._screen.print(self._cursor.translate(text))

    def control(self, char: str) -> None:
        if char == self._state.newline:
            self._screen.next_line()
        elif action := self._controls.get(char):
            action()

    def escape(self, code: str) -> None:
        if action := self._escapes.get(code):
            action()
        elif len(code) > 1 and code[0] in "()*+":
            self._cursor.designate("()*+".index(code[0]), code[1:])
        elif code not in _IGNORED_ESCAPES:
            self._unknown(code)

    def sequence(self, body: str, final: str) -> None:
        name, values = _parsed(body, final)
        if name == "m":
            screen = self._screen
            screen.pen, screen.graphics = apply_sgr(screen.pen, screen.graphics, body, self._traits)
            screen.has_flags |= screen.pen >= HIDDEN
        elif name in self._counted:
            self._counted[name](values[0] or 1)
        elif name in self._selective:
            self._selective[name](values[0])
        elif name in self._listed:
            self._listed[name](*values)
        elif name in ("h", "l", "?h", "?l"):
            modes = self._mode_setter
            change = modes.set_private_mode if name[0] == "?" else modes.set_ansi_mode
            known = [change(mode, final == "h") for mode in values]
            if not all(known):
                self._unknown(f"[{body}{final}")
        elif not (self._queries.sequence(name, values[0]) or name in _IGNORED_SEQUENCES):
            self._unknown(f"[{body}{final}")

    def string(self, text: str, end: str) -> None:
        """Take a control string, such as OSC or DCS. `end` is empty if it was cut or cancelled."""
        if not (_TITLE.match(text) or (end and self._queries.string(text, end))):
            self._unknown(text[:_LONGEST_LOGGED])

    def vt52_escape(self, code: str) -> None:
        screen = self._screen
        if code[0] == "Y":
            row, column = ord(code[1]) - 32, ord(code[2]) - 32
            screen.move_to(row if row < screen.rows else screen.row, column)
        elif code in "ABCDHJK":
            self.sequence("", code)
        elif code == "I":
            screen.reverse_index()
        elif code in "FG":
            self._cursor.designate(0, GRAPHICS if code == "F" else ASCII)
            self._locking_shift(0)
        elif code == "Z":
            self._state.reply(b"\x1b/Z")
        elif code in "=>":
            self.escape(code)
        elif code == "<":
            self._modes.vt52 = False
            self._cursor.designate(0, ASCII)
        else:
            self._unknown(code)

    def _unknown(self, code: str) -> None:
        self._state.unknown((ESC + code).encode())

    def _bell(self) -> None:
        self._screen.frame.bell = True

    def _linefeed(self) -> None:
        self._screen.index()
        if self._modes.new_line:
            self._screen.carriage_return()

    def _area(self, *edges: int) -> areas.Rectangle:
        return areas.area_at(self._screen, self._cursor.origin, *edges[:4])

    def _fill_rectangle(self, code: int, *edges: int) -> None:
        """DECFRA. It takes only the graphic characters of Latin-1."""
        if code < 256 and chr(code).isprintable():
            char = self._cursor.translate(chr(code))
            areas.fill(self._screen, self._area(*edges), char, self._screen.pen)

    def _clear_tab_stop(self, which: int) -> None:
        if which == 0:
            self._screen.tabs.discard(self._screen.column)
        elif which == 3:
            self._screen.tabs.clear()

    def _double_width(self) -> None:
        """Make the cursor's row double width. A double-height half is shown the same."""
        if not self._cursor.allows_side_margins:
            self._screen.double_rows.add(self._screen.row)
            self._screen.move_to(*self._screen.cursor)

    def _alignment_display(self) -> None:
        """Fill the screen with the letter E (DECALN)."""
        screen = self._screen
        screen.report_row()
        screen.reset_margins()
        screen.double_rows.clear()
        for row in range(screen.rows):
            screen.frame.set_row(row, styled(("E",) * screen.columns, Style.PLAIN))
        screen.move_to(0, 0)

    def _locking_shift(self, number: int) -> None:
        self._cursor.shift = number

    def _single_shift(self, number: int) -> None:
        self._cursor.single_shift = number

    def _set_cursor_shape(self, shape: int) -> None:
        self._modes.cursor_shape = shape if shape <= _LAST_CURSOR_SHAPE else 0
        self._modes.cursor_blinks = False

    def _set_columns_per_page(self, columns: int) -> None:
        """DECSCPP. It keeps the text, the margins and the cursor (VT510 programmer's manual)."""
        if columns in (0, NARROW, WIDE):
            self._screen.set_columns(columns or NARROW)

    def _soft_reset(self) -> None:
        self._screen.reset_modes(self._traits.auto_wrap)
        self._modes.application_cursor = self._modes.application_keypad = False
        self._set_cursor_shape(0)
        self._cursor.reset()

    def _reset(self) -> None:
        self._soft_reset()
        self._cursor.saved.clear()
        self._mode_setter.saved.clear()
        self._state.full_reset()
