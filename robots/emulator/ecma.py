"""What ECMA-48's and DEC's controls mean. xterm is the judge of the details."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..crt.draw.row import styled
from ..crt.draw.style import Style, rendition
from . import renditions
from .character_sets import ASCII, GRAPHICS
from .ecma_parser import ESC
from .ecma_state import EcmaState
from .model import Model
from .screen import Screen
from .state import Modes, Outbox

_BODY = re.compile(r"([<=>?]?)([0-9:;]*)([ -/]*)")
# Understood, but with nothing to show: cursor shapes, lamps, the window, titles and their like.
_IDLE_SEQUENCES = {" q", "q", '"q', '"p', "t", ">m", "i"}
_IDLE_ESCAPES = {"\\", "<", " F", " G", "%G", "%@", "l", "m"}
_VT100_IDENTITY = b"\x1b[?1;2c"
_TITLE = re.compile(r"\][012];")


@lru_cache(4096)
def _parsed(body: str, final: str) -> tuple[str, tuple[int, ...]]:
    """A sequence's name, with its private and intermediate characters, and its numbers."""
    parts = _BODY.fullmatch(body)
    if parts is None:
        return "", ()
    return parts[1] + parts[3] + final, tuple(map(renditions.number, parts[2].split(";")))


class Ecma:
    def __init__(self, screen: Screen, modes: Modes, outbox: Outbox, model: Model) -> None:
        self._screen, self._modes, self._outbox, self._model = screen, modes, outbox, model
        self._state = state = EcmaState(screen, modes, model)
        self._controls: dict[str, Callable[[], object]] = {
            "\r": screen.carriage_return, "\b": self._backspace, "\t": screen.tab,
            "\n": self._line_feed, "\v": self._line_feed, "\f": self._line_feed, "\a": self._ring,
            "\x0e": lambda: state.shift_to(1), "\x0f": lambda: state.shift_to(0),
        }  # fmt: skip
        self._escapes: dict[str, Callable[[], object]] = {
            "D": screen.line_feed, "E": screen.new_line, "M": screen.reverse_line_feed,
            "H": lambda: screen.tabs.add(screen.column), "7": state.save, "8": state.restore,
            "=": lambda: state.set_mode(66, True), ">": lambda: state.set_mode(66, False),
            "N": lambda: state.shift_once(2), "O": lambda: state.shift_once(3),
            "n": lambda: state.shift_to(2), "o": lambda: state.shift_to(3),
            "Z": self._identify, "c": state.reset, "#8": self._fill,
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
            "d": lambda n: state.address(n - 1, screen.column),
            "I": screen.tab, "Z": lambda n: screen.tab(-n),
            "L": screen.insert_lines, "M": screen.delete_lines,
            "@": screen.insert_characters, "P": screen.delete_characters,
            "X": lambda n: screen.erase_columns(screen.column, screen.column + n),
            "S": screen.scroll, "T": lambda n: screen.scroll(-n), "b": screen.repeat,
        }  # fmt: skip
        # These take the first two parameters as they are.
        self._selective: dict[str, Callable[[int, int], object]] = {
            "H": state.position, "f": state.position, "r": state.set_region,
            "J": self._erase_screen, "?J": self._erase_screen,
            "K": self._erase_line, "?K": self._erase_line, "g": self._clear_tabs,
            "s": lambda *_: state.save(), "u": lambda *_: state.restore(),
            "!p": lambda *_: state.soft_reset(), "n": self._report, "x": self._report_line,
            "c": self._identify,
        }  # fmt: skip
        if model.modern:
            self._selective[">c"] = lambda *_: outbox.reply(b"\x1b[>1;10;0c")

    @property
    def vt52(self) -> bool:
        return self._modes.vt52

    def print(self, text: str) -> None:
        text = self._state.sets.translate(text, self._screen.graphics)
        self._screen.print(" " * len(text) if self._state.concealed else text)

    def control(self, char: str) -> None:
        if action := self._controls.get(char):
            action()

    def escape(self, code: str) -> None:
        if action := self._escapes.get(code):
            action()
        elif len(code) > 1 and code[0] in "()*+":
            self._state.designate("()*+".index(code[0]), code[1:])
        elif code not in _IDLE_ESCAPES:
            self._unknown(code)

    def sequence(self, body: str, final: str) -> None:
        name, values = _parsed(body, final)
        if name == "m":
            self._select(body)
        elif name in self._counted:
            self._counted[name](values[0] or 1)
        elif name in self._selective:
            self._selective[name](values[0], values[1] if values[1:] else 0)
        elif name in ("h", "l", "?h", "?l"):
            change = self._state.set_mode if name[0] == "?" else self._state.set_ansi_mode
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
            self._state.designate(0, GRAPHICS if code == "F" else ASCII)
            self._state.shift_to(0)
        elif code == "Z":
            self._outbox.reply(b"\x1b/Z")
        elif code in "=>":
            self.escape(code)
        elif code == "<":
            self._modes.vt52 = False
            self._state.designate(0, ASCII)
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

    def _select(self, parameters: str) -> None:
        screen, state = self._screen, self._state
        pen, state.concealed, other_font = renditions.select(
            screen.pen, state.concealed, parameters
        )
        screen.pen = pen if self._model.colour else rendition(pen).attributes
        if self._model.fonts and other_font is not None:
            screen.graphics = other_font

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

    def _identify(self, question: int = 0, _: int = 0) -> None:
        if not question:
            self._outbox.reply(self._model.identity or _VT100_IDENTITY)

    def _report(self, question: int, _: int) -> None:
        row, column = self._screen.cursor
        if question == 5:
            self._outbox.reply(b"\x1b[0n")
        elif question == 6:
            row -= self._screen.top if self._state.origin else 0
            self._outbox.reply(b"\x1b[%d;%dR" % (row + 1, column + 1))

    def _report_line(self, question: int, _: int) -> None:
        if question <= 1:  # No parity, eight bits and 9600 baud.
            self._outbox.reply(b"\x1b[%d;1;1;112;112;1;0x" % (question + 2))
