"""The fast path for a flood: whole lines that scroll up from the bottom of the screen.

Each row is built once, and the screen scrolls once for them all. Plain rows stay strings, since
most are never shown. The screen, the scrollback and the log come out as they would from
EcmaInterpreter, which takes every line that is not handled here.
"""

import re
from functools import lru_cache
from itertools import chain

from ..draw.row import RIGHT_HALF, Row
from ..draw.style import Style
from .ecma import EcmaInterpreter
from .pen import HIDDEN, apply_sgr
from .screen import TAB_WIDTH, WIDE, cells_of
from .state import TerminalState

_TAB, _ERASE_LINE = "\t", "\x1b[K"  # grep and gcc send the second after each SGR.
_CODE = r"\t|\x1b\[[0-9:;]{0,100}+m|\x1b\[K"
_CODES = re.compile(f"({_CODE})")
_TEXT = r"[^\x00-\x1f\x7f-\x9f]*+"
_LINE = re.compile(rf"({_TEXT}(?:(?:{_CODE}){_TEXT})*+)\r++\n")
# The commonest characters that fill one cell: Latin, Cyrillic, Greek, punctuation and boxes.
NARROW_CHARACTERS = "[ -~\xa0-\xac\xae-\u02ff\u03a3-\u0482\u2010-\u2027\u2500-\u259f]"
_PLAIN_LINES = re.compile(rf"(?:{NARROW_CHARACTERS}*+\r\n)++")
_TABBED_LINES = re.compile(rf"(?:{NARROW_CHARACTERS}*+(?:\t{NARROW_CHARACTERS}*+)*+\r\n)++")


class LineScroller:
    """Prints lines of text, tabs and SGR that end in CR LF, while the modes are the usual ones."""

    def __init__(self, state: TerminalState, interpreter: EcmaInterpreter) -> None:
        self._state, self._screen, self._interpreter = state, state.main, interpreter
        self._pen_after = lru_cache(1024)(self._apply_sgr)
        self._blank: int = Style.PLAIN  # the style of the cursor's row, which is blank

    def take(self, text: str, at: int) -> int:
        """Print the lines that begin at `at`, just after a line feed. Returns where they end."""
        screen = self._screen
        if not (screen.can_scroll_in and self._interpreter.prints_text_unchanged):
            return at
        rows: list[Row | str] = []
        self._blank = screen.blank_style
        plain_lines = _TABBED_LINES if screen.tabs == _usual_tabs(screen.columns) else _PLAIN_LINES
        while True:
            if screen.pen == self._blank == Style.PLAIN and (found := plain_lines.match(text, at)):
                rows += self._plain_rows(found[0])
            elif (found := _LINE.match(text, at)) and (more := self._rows_of(found[1])):
                rows += more
            else:
                break
            at = found.end()
        if rows:
            screen.scroll_in(rows)
        return at

    def _plain_rows(self, text: str) -> list[str]:
        """The rows of narrow text that has no style, and no code but tabs to the usual stops."""
        screen, width = self._screen, self._screen.columns
        screen.last_printed = text.rstrip("\t\r\n")[-1:] or screen.last_printed
        rows = []
        for line in text.splitlines():
            if _TAB in line:
                line = _without_tabs(line, width)
            if len(line) <= width:
                rows.append(line.ljust(width))
            else:
                rows += [line[at : at + width].ljust(width) for at in range(0, len(line), width)]
        return rows

    def _rows_of(self, line: str) -> list[Row] | None:
        """The rows that a line fills. If it is not handled here, None, and nothing has changed."""
        screen = self._screen
        pen, blank, width = screen.pen, self._blank, screen.frame.columns
        rows: list[Row] = []
        cells: list[str] = []
        styles: list[int] = []
        printed = screen.last_printed
        pieces = iter(_CODES.split(line))
        for text in pieces:
            if text:
                new = text if text.isascii() else _cells(text)
                if new is None:
                    return None
                printed = text
                cells += new
                styles += [pen] * len(new)
                while len(cells) > width:
                    end = width - (cells[width] == RIGHT_HALF)
                    rows.append(_padded(cells[:end], styles[:end], blank, width))
                    del cells[:end], styles[:end]
                    blank = screen.blank_style_for(pen)
            code = next(pieces, None)
            if code is None:
                break
            if code == _TAB:
                gap = _tab_stop(len(cells), screen.tabs, width) - len(cells)
                cells += " " * gap
                styles += [blank] * gap
            elif code == _ERASE_LINE:
                if len(cells) == width:  # It erases the last character.
                    return None
                blank = screen.blank_style_for(pen)
            elif (changed := self._pen_after(pen, code)) is not None:
                pen = changed
            else:
                return None
        rows.append(_padded(cells, styles, blank, width))
        screen.pen, screen.last_printed = pen, printed[-1:]
        self._blank = screen.blank_style_for(pen)
        return rows

    def _apply_sgr(self, pen: int, code: str) -> int | None:
        """The pen after an SGR sequence, or None if that conceals text or selects another font."""
        pen, graphics = apply_sgr(pen, False, code[2:-1], self._state.traits)
        return None if graphics or pen & HIDDEN else pen


def _cells(text: str) -> list[str] | None:
    """The cells of text, or None if it has a combining mark."""
    each = list(map(cells_of, text))
    return list(chain.from_iterable(each)) if all(each) else None


@lru_cache(8)
def _usual_tabs(width: int) -> frozenset[int]:
    return frozenset(range(TAB_WIDTH, max(width, WIDE), TAB_WIDTH))


def _without_tabs(line: str, width: int) -> str:
    """The line with spaces for its tabs, which count from the start of a row and never wrap."""
    if len(expanded := line.expandtabs(TAB_WIDTH)) < width:
        return expanded
    expanded, *pieces = line.split(_TAB)
    for piece in pieces:
        column = len(expanded) % width
        is_full = expanded and not column
        gap = 0 if is_full else min(TAB_WIDTH - column % TAB_WIDTH, width - 1 - column)
        expanded += " " * gap + piece
    return expanded


def _tab_stop(column: int, stops: set[int], width: int) -> int:
    return next(filter(stops.__contains__, range(column + 1, width)), width - 1)


def _padded(cells: list[str], styles: list[int], blank: int, width: int) -> Row:
    room = width - len(cells)
    return Row(tuple(cells) + (" ",) * room, tuple(styles) + (blank,) * room)
