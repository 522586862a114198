"""One row of a screen. Rows never change, so frames share them and scroll them cheaply."""

from collections.abc import Callable
from functools import lru_cache
from operator import ne
from typing import NamedTuple

from .style import Style

RIGHT_HALF = ""  # the cell after a wide character
_NONZERO = bytes([0] + [1] * 255)


class Row(NamedTuple):
    """One immutable row of a screen: the text and the style of each cell."""

    cells: tuple[str, ...]  # each a character, with any marks that combine with it
    styles: tuple[int, ...]

    def part(self, start: int, end: int) -> "Row":
        """These columns. A wide character that is cut in two becomes a blank."""
        cells = self.cells[start:end]
        if cells and cells[0] == RIGHT_HALF:
            cells = (" ", *cells[1:])
        if cells and self.cells[end : end + 1] == (RIGHT_HALF,):
            cells = (*cells[:-1], " ")
        return Row(cells, self.styles[start:end])

    def start_of_character(self, column: int) -> int:
        """This column, or the one before if it holds the right half of a wide character."""
        return column - (self.cells[column] == RIGHT_HALF)

    def replaced(self, column: int, part: "Row") -> "Row":
        """This row with `part` written from `column`. It must fit."""
        end, cells, styles = column + len(part.cells), self.cells, self.styles
        if end == column:
            return self
        if cells[column] == RIGHT_HALF or cells[end : end + 1] == (RIGHT_HALF,):
            return _joined(self.part(0, column), part, self.part(end, len(cells)))
        return Row(
            cells[:column] + part.cells + cells[end:], styles[:column] + part.styles + styles[end:]
        )

    def inserted(self, column: int, part: "Row") -> "Row":
        """This row with `part` put in at `column`, and the rest pushed to the right."""
        width = len(self.cells)
        return _joined(self.part(0, column), part, self.part(column, width)).part(0, width)

    def deleted(self, column: int, count: int, style: int = Style.PLAIN) -> "Row":
        """This row with `count` cells taken out, and blanks brought in on the right."""
        width = len(self.cells)
        count = min(count, width - column)
        return _joined(self.part(0, column), self.part(column + count, width), blanks(count, style))

    def restyled(self, change: Callable[[int], int]) -> "Row":
        """This row with `change` applied to each cell's style."""
        new = {style: change(style) for style in set(self.styles)}
        return Row(self.cells, tuple(map(new.__getitem__, self.styles)))

    def differences(self, other: "Row") -> bytes:
        """1 for each cell that differs, 0 for the others."""
        differ = _unequal_cells(self.cells, other.cells)
        if self.styles != other.styles:
            differ |= _unequal_styles(self.styles, other.styles)
        return differ.to_bytes(len(self.cells)).translate(_NONZERO)

    def non_blank(self) -> bytes:
        """1 for each cell that is not a plain blank."""
        return self.differences(blanks(len(self.cells)))


# These two give a byte for each cell, 0 where they agree. Big integers compare at C speed.


def _unequal_cells(ours: tuple[str, ...], theirs: tuple[str, ...]) -> int:
    left, right = "".join(ours), "".join(theirs)
    if left.isascii() and right.isascii():
        return int.from_bytes(left.encode()) ^ int.from_bytes(right.encode())
    return int.from_bytes(map(ne, ours, theirs))


def _unequal_styles(ours: tuple[int, ...], theirs: tuple[int, ...]) -> int:
    try:
        return int.from_bytes(bytearray(ours)) ^ int.from_bytes(bytearray(theirs))
    except ValueError:  # Only the usual colours fit in a byte.
        return int.from_bytes(map(ne, ours, theirs))


@lru_cache(512)
def blanks(count: int, style: int = Style.PLAIN) -> Row:
    return Row((" ",) * count, (style,) * count)


def styled(cells: tuple[str, ...], style: int) -> Row:
    return Row(cells, (style,) * len(cells))


def _joined(left: Row, middle: Row, right: Row) -> Row:
    return Row(left.cells + middle.cells + right.cells, left.styles + middle.styles + right.styles)
