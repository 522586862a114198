"""What the control functions of ECMA-48 and DEC do. The details follow xterm."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ..draw.row import styled
from ..draw.style import Style, rendition
from . import areas
from .addressing import CursorAddressing
from .encoding import ASCII, GRAPHICS, CharacterSets
from .modes import ModeSetter
from .pen import MODERN_STYLES, PROTECTED, apply_sgr, parameter_value
from .queries import QueryResponder
from .screen import NARROW, WIDE
from .state import TerminalState

ESC = "\x1b"
_BODY = re.compile(r"([<=>?]?)([0-9:;]*)([ -/]*)")
# Understood, but with nothing to show: lamps, the window, titles and their like.
_IGNORED_SEQUENCES = {" q", "q", '"q', '"p', "t", ">m", "i"}
_IGNORED_ESCAPES = {"\\", "<", " F", " G", "%G", "%@", "l", "m"}
_VT100_IDENTITY = b"\x1b[?1;2c"
_LONGEST_LOGGED = 256
_TITLE = re.compile(r"\][012];")
_LAST_CURSOR_SHAPE = 6


class _SavedCursor(NamedTuple):
    """What DECSC saves and DECRC restores."""

    sets: CharacterSets
    row: int = 0
    column: int = 0
    pending_wrap: bool = False
    pen: int = Style.PLAIN
    concealed: bool = False
    origin: bool = False


@lru_cache(4096)
def _parsed(body: str, final: str) -> tuple[str, tuple[int, ...]]:
    """A sequence's name, with its private and intermediate characters, and its numbers."""
    parts = _BODY.fullmatch(body)
    if parts is None:
        return "", (0,)
    return parts[1] + parts[3] + final, tuple(map(parameter_value, parts[2].split(";")))


class EcmaInterpreter:
    """Performs the control functions that the ECMA-48 parser finds, on a terminal's main screen.

    It keeps the state that only they use: the character sets and the saved cursor.
    """

    def __init__(self, state: TerminalState) -> None:
        self._state = state
        self._screen = screen = state.main
        self._modes, self._reports, self._traits = state.modes, state.reports, state.traits
        self._saved: dict[bool, _SavedCursor] = {}  # by whether it is the alternate screen's
        self._cursor = cursor = CursorAddressing(screen)
        self._mode_setter = modes = ModeSetter(
            state,
            cursor,
            save_cursor=self._save_cursor,
            restore_cursor=self._restore_cursor,
            use_alternate=self._use_alternate,
        )
        self._set_defaults()
        self._controls: dict[str, Callable[[], object]] = {
            "\r": screen.carriage_return, "\b": cursor.move_back, "\t": screen.tab,
            "\n": self._linefeed, "\v": self._linefeed, "\f": self._linefeed, "\a": self._bell,
            "\x0e": lambda: self._locking_shift(1), "\x0f": lambda: self._locking_shift(0),
        }  # fmt: skip
        self._escapes: dict[str, Callable[[], object]] = {
            "D": screen.index, "E": screen.next_line, "M": screen.reverse_index,
            "H": lambda: screen.tabs.add(screen.column),
            "7": self._save_cursor, "8": self._restore_cursor,
            "=": lambda: modes.set_private_mode(66, True),
            ">": lambda: modes.set_private_mode(66, False),
            "N": lambda: self._single_shift(2), "O": lambda: self._single_shift(3),
            "n": lambda: self._locking_shift(2), "o": lambda: self._locking_shift(3),
            "Z": self._report_device_attributes, "c": self._reset, "#8": self._alignment_display,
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
        # These take the first two parameters as they are.
        self._selective: dict[str, Callable[[int, int], object]] = {
            "H": cursor.cursor_position, "f": cursor.cursor_position, "r": cursor.set_margins,
            "J": self._erase_in_display, "?J": self._erase_in_display,
            "K": self._erase_in_line, "?K": self._erase_in_line, "g": self._clear_tab_stop,
            "s": self._set_side_margins_or_save, "u": lambda *_: self._restore_cursor(),
            "!p": lambda *_: self._soft_reset(), "n": self._report_device_status,
            "c": self._report_device_attributes, "x": self._report_terminal_parameters,
        }  # fmt: skip
        self._listed: dict[str, Callable[..., object]] = {}  # These take all their parameters.
        self._queries: QueryResponder | None = None
        if state.traits.modern and not state.traits.bbs:
            self._queries = QueryResponder(state, modes.private_mode, lambda: self._concealed)
            self._selective["?n"] = self._report_private_status
            self._listed |= {"?s": modes.save, "?r": modes.restore}
        if state.traits.modern:
            self._selective[" q"] = self._set_cursor_shape
            self._escapes |= {"l": cursor.lock_memory, "m": cursor.unlock_memory}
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
            '"q': lambda choice, _: areas.protect(screen, choice),
            "?J": self._selective_erase_in_display,
            "?K": lambda part, _: areas.selective_erase_in_line(screen, part),
        }
        self._listed |= {
            "$v": lambda *at: areas.copy(screen, self._area(*at), self._area(*at[5:7])),
            "$x": self._fill_rectangle,
            "$z": lambda *at: areas.fill(screen, self._area(*at), " ", screen.blank_style),
            "${": lambda *at: areas.erase_unprotected(screen, self._area(*at)),
        }

    def _set_defaults(self) -> None:
        self._cursor.reset()
        self._concealed = False
        second = GRAPHICS if self._traits.shifts_to_graphics else ASCII
        self._sets = CharacterSets(self._traits.glyphs, (ASCII, second, ASCII, ASCII))
        self._nothing_saved = _SavedCursor(self._sets.copy())
        self._saved.pop(self._screen.on_alternate, None)

    @property
    def vt52(self) -> bool:
        """Whether escape sequences are the VT52's."""
        return self._modes.vt52

    @property
    def prints_text_unchanged(self) -> bool:
        """Whether text shows as the characters that it has, and escape sequences are ECMA-48's."""
        sets = self._sets
        is_translated = sets.single_shift or sets.names[sets.shift] != ASCII
        return not (is_translated or self._screen.graphics or self._concealed or self.vt52)

    def print(self, text: str) -> None:
        text = self._sets.translate(text, self._screen.graphics)
        self._screen.print(" " * len(text) if self._concealed else text)

    def control(self, char: str) -> None:
        if char == self._state.newline:
            self._screen.next_line()
        elif action := self._controls.get(char):
            action()

    def escape(self, code: str) -> None:
        if action := self._escapes.get(code):
            action()
        elif len(code) > 1 and code[0] in "()*+":
            self._designate("()*+".index(code[0]), code[1:])
        elif code not in _IGNORED_ESCAPES:
            self._unknown(code)

    def sequence(self, body: str, final: str) -> None:
        name, values = _parsed(body, final)
        if name == "m":
            self._select_graphic_rendition(body)
        elif name in self._counted:
            self._counted[name](values[0] or 1)
        elif name in self._selective:
            self._selective[name](values[0], values[1] if values[1:] else 0)
        elif name in self._listed:
            self._listed[name](*values)
        elif name in ("h", "l", "?h", "?l"):
            modes = self._mode_setter
            change = modes.set_private_mode if name[0] == "?" else modes.set_ansi_mode
            known = [change(mode, final == "h") for mode in values]
            if not all(known):
                self._unknown(f"[{body}{final}")
        elif not (self._answer(name, values[0]) or name in _IGNORED_SEQUENCES):
            self._unknown(f"[{body}{final}")

    def _answer(self, name: str, number: int) -> bool:
        return self._queries is not None and self._queries.sequence(name, number)

    def string(self, text: str, end: str) -> None:
        """Take a control string, such as OSC or DCS. `end` is empty if it was cut or cancelled."""
        if not (_TITLE.match(text) or (end and self._queries and self._queries.string(text, end))):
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
            self._designate(0, GRAPHICS if code == "F" else ASCII)
            self._locking_shift(0)
        elif code == "Z":
            self._reports.reply(b"\x1b/Z")
        elif code in "=>":
            self.escape(code)
        elif code == "<":
            self._modes.vt52 = False
            self._designate(0, ASCII)
        else:
            self._unknown(code)

    def _unknown(self, code: str) -> None:
        self._reports.unknown((ESC + code).encode())

    def _bell(self) -> None:
        self._screen.frame.bell = True

    def _linefeed(self) -> None:
        self._screen.index()
        if self._modes.new_line:
            self._screen.carriage_return()

    def _select_graphic_rendition(self, parameters: str) -> None:
        screen = self._screen
        pen, self._concealed, other_font = apply_sgr(
            screen.pen, self._concealed, parameters, self._traits.italic_highlights
        )
        if not self._traits.modern:
            pen &= ~MODERN_STYLES
        protection = screen.pen & PROTECTED
        screen.pen = (pen if self._traits.colour else rendition(pen).attributes) | protection
        if self._traits.fonts and other_font is not None:
            screen.graphics = other_font

    def _erase_in_display(self, part: int, _: int) -> None:
        screen = self._screen
        if part == 0:
            screen.erase_below()
        elif part == 1:
            screen.erase_above()
        elif part == 2:
            screen.erase_rows(0, screen.rows)
        elif part == 3:
            screen.scrollback.clear()

    def _erase_in_line(self, part: int, _: int) -> None:
        screen = self._screen
        if part <= 2:
            start = 0 if part else screen.column
            screen.erase_columns(start, screen.column + 1 if part == 1 else screen.columns)

    def _selective_erase_in_display(self, part: int, _: int) -> None:
        if part <= 2 and self._screen.has_flags:
            areas.selective_erase_in_display(self._screen, part)
        else:
            self._erase_in_display(part, 0)

    def _area(self, *edges: int) -> areas.Rectangle:
        return areas.area_at(self._screen, self._cursor.origin, *edges[:4])

    def _fill_rectangle(self, code: int, *edges: int) -> None:
        """DECFRA. It takes only the graphic characters of Latin-1."""
        if code < 256 and chr(code).isprintable():
            char = self._sets.translate(chr(code), self._screen.graphics)
            char = " " if self._concealed else char
            areas.fill(self._screen, self._area(*edges), char, self._screen.pen)

    def _clear_tab_stop(self, which: int, _: int) -> None:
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

    def _report_device_attributes(self, question: int = 0, _: int = 0) -> None:
        if not question:
            self._reports.reply(self._traits.identity or _VT100_IDENTITY)

    def _report_device_status(self, question: int, _: int, prefix: bytes = b"") -> None:
        row, column = self._screen.cursor
        if question == 5:
            self._reports.reply(b"\x1b[0n")
        elif question == 6:
            row -= self._screen.top if self._cursor.origin else 0
            column -= self._screen.left if self._cursor.origin else 0
            self._reports.reply(b"\x1b[%s%d;%dR" % (prefix, row + 1, column + 1))

    def _report_private_status(self, question: int, _: int) -> None:
        if question == 6:
            self._report_device_status(question, 0, prefix=b"?")
        elif not self._answer("?n", question):
            self._unknown(f"[?{question}n")

    def _report_terminal_parameters(self, question: int, _: int) -> None:
        if question <= 1:  # No parity, eight bits and 9600 baud.
            self._reports.reply(b"\x1b[%d;1;1;112;112;1;0x" % (question + 2))

    def _designate(self, number: int, name: str) -> None:
        if number == 0 and name == self._traits.text_set:
            name = ASCII
        elif name == self._traits.graphics_set:
            name = GRAPHICS
        self._sets.names = (*self._sets.names[:number], name, *self._sets.names[number + 1 :])

    def _locking_shift(self, number: int) -> None:
        self._sets.shift = number

    def _single_shift(self, number: int) -> None:
        self._sets.single_shift = number

    def _set_side_margins_or_save(self, left: int, right: int) -> None:
        """CSI s is DECSLRM while DECLRMM is set, and otherwise saves the cursor."""
        if self._cursor.allows_side_margins:
            self._cursor.set_side_margins(left, right)
        else:
            self._save_cursor()

    def _set_cursor_shape(self, shape: int, _: int = 0) -> None:
        self._modes.cursor_shape = shape if shape <= _LAST_CURSOR_SHAPE else 0
        self._modes.cursor_blinks = False

    def _set_columns_per_page(self, columns: int, _: int) -> None:
        """DECSCPP. It keeps the text, the margins and the cursor (VT510 programmer's manual)."""
        if columns in (0, NARROW, WIDE):
            self._screen.set_columns(columns or NARROW)

    def _use_alternate(self, alternate: bool) -> None:
        if not alternate and (saved := self._saved.get(False)):
            self._saved[False] = saved._replace(row=saved.row + self._screen.main_moved)
        self._screen.use_alternate(alternate)

    def _save_cursor(self) -> None:
        screen, sets, origin = self._screen, self._sets.copy(), self._cursor.origin
        self._saved[screen.on_alternate] = _SavedCursor(
            sets, *screen.cursor, screen.pending_wrap, screen.pen, self._concealed, origin
        )

    def _restore_cursor(self) -> None:
        screen = self._screen
        saved = self._saved.get(screen.on_alternate, self._nothing_saved)
        screen.pen, self._concealed = saved.pen, saved.concealed
        self._cursor.origin = saved.origin
        self._cursor.move_to(saved.row, saved.column)
        screen.pending_wrap = saved.pending_wrap and screen.column == screen.line_end - 1
        self._sets = saved.sets.copy()

    def _soft_reset(self) -> None:
        self._screen.reset_modes(self._traits.auto_wrap)
        self._modes.application_cursor = self._modes.application_keypad = False
        self._set_cursor_shape(0)
        self._set_defaults()

    def _reset(self) -> None:
        self._soft_reset()
        self._saved.clear()
        self._mode_setter.saved.clear()
        self._modes.reset()
        self._state.colours.changed.clear()
        self._screen.reset_contents()
