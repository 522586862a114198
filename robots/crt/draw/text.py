"""Text -> cells. No control code survives this."""

import unicodedata

from ..glyphs import to_ascii
from .row import RIGHT_HALF

_LONGEST_CELL = 5  # a character and its combining marks
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)
_CONTROLS = ("Cc", "Cs", "Zl", "Zp")
# Format characters can reverse text, and terminals disagree on what a selector does to a width.
_SELECTORS = "\ufe0e\ufe0f"


def to_cells(text: str) -> tuple[str, ...]:
    """A cell for each column. A control code becomes `?`; a mark with no character is dropped."""
    if text.isascii():
        return tuple(to_ascii(text))
    from wcwidth import wcwidth

    cells: list[str] = []
    for char in unicodedata.normalize("NFC", text):
        category, width = unicodedata.category(char), wcwidth(char)
        # As in the C library, which terminals follow, these each have a cell of their own.
        if category == "Mc" or ord(char) in _FLAG_LETTERS:
            width = 1
        if category in _CONTROLS or width < 0:
            cells.append("?")
        elif width and category != "Cf":
            cells += (char, RIGHT_HALF)[:width]
        elif cells:
            last = -2 if cells[-1] == RIGHT_HALF else -1
            cells[last] = with_mark(cells[last], char)
    return tuple(cells)


def with_mark(cell: str, mark: str) -> str:
    """A cell after a character of no width has followed it."""
    if unicodedata.category(mark) == "Cf" or mark in _SELECTORS:
        return cell
    return unicodedata.normalize("NFC", cell + mark)[:_LONGEST_CELL]
