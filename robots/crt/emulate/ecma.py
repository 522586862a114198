"""What ECMA-48's and DEC's controls mean. xterm is the judge of the details."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..draw.glyphs import LINE_DRAWING
from ..draw.row import styled
from ..draw.style import Rendition, Style, rendition
from . import renditions
from .ecma_parser import ESC
from .screen import Screen
from .state import Modes, Outbox

_BODY = re.compile(r"([<=>?]?)([0-9:;]*)([ -/]*)")
_SPECIAL_GRAPHICS = {ord(letter): glyph for letter, glyph in LINE_DRAWING.items() if letter >= "`"}
_CHARACTER_SETS = {"0": _SPECIAL_GRAPHICS | {ord("_"): " "}, "A": {ord("#"): "£"}}
_CHARACTER_SETS["2"] = _CHARACTER_SETS["0"]
_FLAGS = {
    1: "application_cursor", 5: "reverse_screen", 66: "application_keypad", 1000: "mouse",
    1002: "mouse", 1003: "mouse", 1006: "decimal_mouse", 2004: "bracketed_paste",
}  # fmt: skip
# Understood, but with nothing to show: smooth scroll, key repeat, cursor shapes, the window,
# lamps, titles and their like.
_IDLE_MODES = {4, 8, 9, 12, 18, 19, 40, 42, 67, 69, 1004, 1007, 1034, 2026}
_IDLE_SEQUENCES = {" q", "q", '"q', '"p', "t", ">m", "i"}
_IDLE_ESCAPES = {"\\", "<", " F", " G", "%G", "%@", "l", "m"}
_TITLE = re.compile(r"\][012];")


class Model(NamedTuple):
    """What sets one ECMA-48 terminal apart from another."""

    identity: bytes = b"\x1b[?1;2c"
    colour: bool = False
    modern: bool = False  # it has an alternate screen, and answers as an emulator does


class _Saved(NamedTuple):
    row: int = 0
    column: int = 0
    about_to_wrap: bool = False
    pen: int = Style.PLAIN
    origin: bool = False
    sets: tuple[str, ...] = ("B", "B", "B", "B")
    shift: int = 0


class Ecma:
    _sets: list[str]  # the character sets G0 to G3
    _shift: int  # which of them is in use
    _single_shift: int  # or is for the next character only
    _origin: bool  # whether addresses count from the region's top
    _concealed: bool
    _saved: list[_Saved]

    def __init__(self, screen: Screen, modes: Modes, outbox: Outbox, model: Model) -> None:
        self._screen, self._modes, self._outbox, self._model = screen, modes, outbox, model
        self._wraps_at_first = screen.auto_wrap
        self._last_printed = ""
        self._soft_reset()
        self._controls: dict[str, Callable[[], object]] = {
            "\r": screen.carriage_return, "\b": self._backspace, "\t": screen.tab,
            "\n": self._line_feed, "\v": self._line_feed, "\f": self._line_feed, "\a": self._ring,
            "\x0e": lambda: self._shift_to(1), "\x0f": lambda: self._shift_to(0),
        }  # fmt: skip
        self._escapes: dict[str, Callable[[], object]] = {
            "D": screen.line_feed, "E": screen.new_line, "M": screen.reverse_line_feed,
            "H": lambda: screen.tabs.add(screen.column), "7": self._save, "8": self._restore,
            "=": lambda: self._set_mode(66, True), ">": lambda: self._set_mode(66, False),
            "N": lambda: self._shift_once(2), "O": lambda: self._shift_once(3),
            "n": lambda: self._shift_to(2), "o": lambda: self._shift_to(3),
            "Z": lambda: outbox.reply(model.identity), "c": self._reset, "#8": self._fill,
            "#3": self._widen, "#4": self._widen, "#6": self._widen,
            "#5": lambda: screen.double_rows.discard(screen.row),
        }  # fmt: skip
        # These take one count, which is 1 if it is 0 or left out.
        self._counted: dict[str, Callable[[int], object]] = {
            "A": lambda n: screen.move_by(-n, 0), "B": lambda n: screen.move_by(n, 0),
            "C": lambda n: screen.move_by(0, n), "D": lambda n: screen.move_by(0, -n),
            "e": lambda n: screen.move_by(n, 0), "a": lambda n: screen.move_by(0, n),
            "E": lambda n: screen.move_by(n, -screen.columns),
            "F": lambda n: screen.move_by(-n, -screen.columns),
            "G": lambda n: screen.move_to(screen.row, n - 1),
            "`": lambda n: screen.move_to(screen.row, n - 1),
            "d": lambda n: self._address(n - 1, screen.column),
            "I": screen.tab, "Z": lambda n: screen.tab(-n),
            "L": screen.insert_lines, "M": screen.delete_lines,
            "@": screen.insert_characters, "P": screen.delete_characters,
            "X": lambda n: screen.erase_columns(screen.column, screen.column + n),
            "S": screen.scroll, "T": lambda n: screen.scroll(-n), "b": self._repeat,
        }  # fmt: skip
        # These take the first two parameters as they are.
        self._selective: dict[str, Callable[[int, int], object]] = {
            "H": self._position, "f": self._position, "r": self._set_region,
            "J": self._erase_screen, "?J": self._erase_screen,
            "K": self._erase_line, "?K": self._erase_line, "g": self._clear_tabs,
            "s": lambda *_: self._save(), "u": lambda *_: self._restore(),
            "!p": lambda *_: self._soft_reset(), "n": self._report, "x": self._report_line,
            "c": lambda *_: outbox.reply(model.identity),
        }  # fmt: skip
        if model.modern:
            self._selective[">c"] = lambda *_: outbox.reply(b"\x1b[>1;10;0c")

    @property
    def vt52(self) -> bool:
        return self._modes.vt52

    def print(self, text: str) -> None:
        if self._single_shift:
            shift, self._single_shift = self._single_shift, 0
            self._print_in(self._sets[shift], text[0])
            text = text[1:]
        if text:
            self._print_in(self._sets[self._shift], text)

    def _print_in(self, character_set: str, text: str) -> None:
        if character_set in _CHARACTER_SETS:
            text = text.translate(_CHARACTER_SETS[character_set])
        self._screen.print(" " * len(text) if self._concealed else text)
        self._last_printed = text[-1]

    def control(self, char: str) -> None:
        if action := self._controls.get(char):
            action()

    def escape(self, code: str) -> None:
        if action := self._escapes.get(code):
            action()
        elif len(code) > 1 and code[0] in "()*+":
            self._sets["()*+".index(code[0])] = code[1:]
        elif code not in _IDLE_ESCAPES:
            self._unknown(code)

    def sequence(self, body: str, final: str) -> None:
        parts = _BODY.fullmatch(body)
        name = parts[1] + parts[3] + final if parts else ""
        if parts and name == "m":
            self._select(body)
            return
        values = list(map(renditions.number, parts[2].split(";"))) if parts else []
        if name in self._counted:
            self._counted[name](values[0] or 1)
        elif name in self._selective:
            self._selective[name](values[0], values[1] if values[1:] else 0)
        elif name in ("h", "l", "?h", "?l"):
            change = self._set_mode if name[0] == "?" else self._set_ansi_mode
            if not all([change(mode, final == "h") for mode in values]):  # noqa: C419
                self._unknown(f"[{body}{final}")
        elif name not in _IDLE_SEQUENCES:
            self._unknown(f"[{body}{final}")

    def string(self, start: str) -> None:
        if not _TITLE.match(start):
            self._unknown(start)

    def vt52_escape(self, code: str) -> None:
        screen = self._screen
        if code[0] == "Y":
            row, column = ord(code[1]) - 32, ord(code[2]) - 32
            screen.move_to(row if row < screen.rows else screen.row, column)
        elif code in "ABCDHJK":
            self.sequence("", code)
        elif code == "I":
            screen.reverse_line_feed()
        elif code in "FG":
            self._sets[0], self._shift = "0" if code == "F" else "B", 0
        elif code == "Z":
            self._outbox.reply(b"\x1b/Z")
        elif code in "=>":
            self.escape(code)
        elif code == "<":
            self._modes.vt52, self._sets[0] = False, "B"
        else:
            self._unknown(code)

    def _unknown(self, code: str) -> None:
        self._outbox.unknown((ESC + code).encode())

    def _ring(self) -> None:
        self._screen.frame.bell = True

    def _backspace(self) -> None:
        self._screen.move_by(0, -1)

    def _line_feed(self) -> None:
        self._screen.line_feed()
        if self._modes.new_line:
            self._screen.carriage_return()

    def _shift_to(self, shift: int) -> None:
        self._shift = shift

    def _shift_once(self, shift: int) -> None:
        self._single_shift = shift

    def _repeat(self, count: int) -> None:
        self._screen.print(
            self._last_printed * min(count, self._screen.rows * self._screen.columns)
        )

    def _select(self, parameters: str) -> None:
        pen, self._concealed = renditions.select(self._screen.pen, self._concealed, parameters)
        self._screen.pen = pen if self._model.colour else Rendition(rendition(pen).attributes).style

    def _address(self, row: int, column: int) -> None:
        screen = self._screen
        screen.move_to(min(screen.top + row, screen.bottom) if self._origin else row, column)

    def _position(self, row: int, column: int) -> None:
        self._address(max(0, row - 1), column - 1)

    def _set_region(self, top: int, bottom: int) -> None:
        if self._screen.set_region(max(0, top - 1), (bottom or self._screen.rows) - 1):
            self._address(0, 0)

    def _erase_screen(self, part: int, _: int) -> None:
        screen = self._screen
        if part == 0:
            screen.erase_below()
        elif part == 1:
            screen.erase_above()
        elif part == 2:
            screen.erase_rows(0, screen.rows)
        elif part == 3:
            screen.scrollback.clear()

    def _erase_line(self, part: int, _: int) -> None:
        screen = self._screen
        if part <= 2:
            start = 0 if part else screen.column
            screen.erase_columns(start, screen.column + 1 if part == 1 else screen.columns)

    def _clear_tabs(self, which: int, _: int) -> None:
        if which == 0:
            self._screen.tabs.discard(self._screen.column)
        elif which == 3:
            self._screen.tabs.clear()

    def _widen(self) -> None:
        self._screen.double_rows.add(self._screen.row)
        self._screen.move_to(*self._screen.cursor)

    def _fill(self) -> None:
        screen = self._screen
        screen.reset_region()
        screen.double_rows.clear()
        for row in range(screen.rows):
            screen.frame.set_row(row, styled(("E",) * screen.columns, Style.PLAIN))
        screen.move_to(0, 0)

    def _report(self, question: int, _: int) -> None:
        row, column = self._screen.cursor
        if question == 5:
            self._outbox.reply(b"\x1b[0n")
        elif question == 6:
            row -= self._screen.top if self._origin else 0
            self._outbox.reply(b"\x1b[%d;%dR" % (row + 1, column + 1))

    def _report_line(self, question: int, _: int) -> None:
        if question <= 1:  # No parity, eight bits and 9600 baud.
            self._outbox.reply(b"\x1b[%d;1;1;112;112;1;0x" % (question + 2))

    def _set_ansi_mode(self, mode: int, on: bool) -> bool:
        if mode == 4:
            self._screen.inserting = on
        elif mode == 20:
            self._modes.new_line = on
        return mode in (4, 12, 20)

    def _set_mode(self, mode: int, on: bool) -> bool:
        """Returns whether it is a mode that we know."""
        screen = self._screen
        if mode in _FLAGS:
            setattr(self._modes, _FLAGS[mode], on)
        elif mode == 2:
            self._modes.vt52 = not on
        elif mode == 3:  # The width stays, but a change of it would clear the screen.
            if not self._model.modern:
                screen.erase_rows(0, screen.rows)
                self._set_region(0, 0)
        elif mode == 6:
            self._origin = on
            self._address(0, 0)
        elif mode == 7:
            screen.auto_wrap = on
        elif mode == 25:
            screen.frame.cursor_hidden = not on
        elif mode in (47, 1047, 1048, 1049) and self._model.modern:
            if mode >= 1048:
                (self._save if on else self._restore)(alternate=mode == 1049)
            if mode != 1048:
                screen.use_alternate(on)
        else:
            return mode in _IDLE_MODES
        return True

    def _save(self, alternate: bool = False) -> None:
        screen = self._screen
        self._saved[alternate] = _Saved(
            *screen.cursor,
            screen.about_to_wrap,
            screen.pen,
            self._origin,
            tuple(self._sets),
            self._shift,
        )

    def _restore(self, alternate: bool = False) -> None:
        screen, saved = self._screen, self._saved[alternate]
        screen.move_to(saved.row, saved.column)
        screen.about_to_wrap = saved.about_to_wrap and screen.column == screen.width - 1
        screen.pen, self._origin = saved.pen, saved.origin
        self._sets, self._shift = list(saved.sets), saved.shift

    def _soft_reset(self) -> None:
        screen = self._screen
        screen.reset_region()
        screen.pen, screen.inserting, screen.frame.cursor_hidden = Style.PLAIN, False, False
        screen.auto_wrap = self._wraps_at_first
        self._modes.application_cursor = self._modes.application_keypad = False
        self._origin = self._concealed = False
        self._sets = list(_Saved().sets)
        self._shift = self._single_shift = 0
        # The second is where the cursor was when the alternate screen went up.
        self._saved = [_Saved(), _Saved()]

    def _reset(self) -> None:
        screen = self._screen
        self._soft_reset()
        vars(self._modes).update(vars(Modes()))
        screen.use_alternate(False)
        screen.erase_rows(0, screen.rows)
        screen.move_to(0, 0)
        screen.tabs = Screen(1, screen.columns).tabs
