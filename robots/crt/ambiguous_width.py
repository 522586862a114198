"""Drawing in a window that gives two cells to East Asian ambiguous-width characters.

Lines, blocks, arrows and many accented letters are of that class (Unicode's UAX #11). It is one of
the window's settings, which neither the locale nor TERM shows, so the window is asked.
"""

import re
from functools import lru_cache
from unicodedata import east_asian_width

from .draw.frame import Frame
from .draw.row import Row
from .draw.style import Style
from .glyphs import in_ascii, simplest
from .input.keys import Event, Press

# Print such a character at the start of the row, ask where the cursor is, and erase it again.
_QUERY = "\r─\x1b[6n\r\x1b[K".encode()
_ANSWER = re.compile(rb"\x1b\[\d+;(\d+)R")
_WIDE_COLUMN = b"3"
_ANSWER_SECONDS = 1.0

# Look-alikes that are narrow in every window. They keep a wall heavier than a grid line.
_NARROW = dict(zip("─│━┃═║▔▒▓▲▼▶◀★●◆◇·▄▀", "╌╎╍╏=╏⎺░░▴▾►◄✶◉♦◊∙▬▬", strict=True))
_INVERSES = {"█": " ", "▌": "▐"}


class AmbiguousWidth:
    """What is known of one window's ambiguous characters. They are narrow until it answers."""

    def __init__(self) -> None:
        self.is_known = self.is_wide = False
        self.unanswered = 0  # queries
        self.answer_due = 0.0

    def query(self, now: float) -> bytes:
        """The bytes that ask. They erase the cursor's row."""
        self.unanswered += 1
        self.answer_due = now + _ANSWER_SECONDS
        return _QUERY

    def take_answer(self, event: Event) -> bool:
        """Whether this is an answer, however late. Unasked, the same code is F3 with Shift."""
        answer = self.unanswered and isinstance(event, Press) and _ANSWER.fullmatch(event.data)
        if answer:
            self.unanswered -= 1
            self.is_known, self.is_wide = True, answer[1] == _WIDE_COLUMN
        return bool(answer)

    def fitted(self, frame: Frame) -> Frame:
        """The frame with nothing that this window would draw wider than its cell."""
        if self.is_wide:
            frame = frame.copy()
            for number in range(frame.rows):
                frame.set_row(number, _narrow_row(frame.row(number)))
        return frame


@lru_cache(512)
def _narrow_row(row: Row) -> Row:
    return Row(*zip(*map(_narrow_cell, *row), strict=True))


def _narrow_cell(cell: str, style: int) -> tuple[str, int]:
    if not cell or east_asian_width(char := cell[0]) != "A":
        return cell, style
    if char in _INVERSES:
        return _INVERSES[char], style ^ Style.REVERSE
    return _NARROW.get(char) or _NARROW.get(simplest(char)) or in_ascii(char), style
