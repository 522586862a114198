"""A screenful of characters: what a program wants to be shown."""

import unicodedata
from collections.abc import Iterable
from typing import Final

Position = tuple[int, int]


class Style:
    """One colour, joined by `|` with BOLD and HIGHLIGHT. What a terminal lacks is left out."""

    PLAIN: Final = 0
    RED: Final = 1
    GREEN: Final = 2
    YELLOW: Final = 3
    BLUE: Final = 4
    MAGENTA: Final = 5
    CYAN: Final = 6
    WHITE: Final = 7
    BOLD: Final = 8
    HIGHLIGHT: Final = 16


COLOUR_BITS: Final = 7


def to_ascii(text: str) -> str:
    """Text that any terminal can show: accents go, and what else is not ASCII becomes `?`."""
    if text.isascii() and text.isprintable():
        return text
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(c if " " <= c <= "~" else "?" for c in letters)


class Frame:
    """A grid of printable ASCII with a style per cell, and the cursor's place.

    Rows and columns count from 0. What falls outside the grid is cut off.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        self.chars = bytearray(b" " * (rows * columns))
        self.styles = bytearray(rows * columns)
        self.cursor: Position = (0, 0)

    def put(self, row: int, column: int, text: str, style: int = Style.PLAIN) -> None:
        if not 0 <= row < self.rows or column >= self.columns:
            return
        data = to_ascii(text).encode()[max(0, -column) : self.columns - column]
        at = row * self.columns + max(0, column)
        self.chars[at : at + len(data)] = data
        self.styles[at : at + len(data)] = bytes([style]) * len(data)

    def plot(self, cells: Iterable[Position], char: str, style: int = Style.PLAIN) -> None:
        """Put one character in many cells."""
        code = ord(to_ascii(char)[0])
        for row, column in cells:
            if 0 <= row < self.rows and 0 <= column < self.columns:
                self.chars[row * self.columns + column] = code
                self.styles[row * self.columns + column] = style

    def lines(self) -> list[str]:
        text = self.chars.decode()
        return [text[at : at + self.columns] for at in range(0, len(text), self.columns)]
