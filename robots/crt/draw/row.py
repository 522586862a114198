"""One row of a screen. Rows never change, so frames share them and scroll them cheaply."""

from functools import lru_cache
from operator import ne
from typing import NamedTuple

from .style import Style

RIGHT_HALF = ""  # the cell after a wide character


class Row(NamedTuple):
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

    def differences(self, other: "Row") -> bytes:
        """1 for each cell that differs, 0 for the others."""
        differ = bytes(map(ne, self.cells, other.cells))
        if self.styles == other.styles:
            return differ
        restyled = bytes(map(ne, self.styles, other.styles))
        return (int.from_bytes(differ) | int.from_bytes(restyled)).to_bytes(len(differ))

    def inked(self) -> bytes:
        """1 for each cell that is not a plain blank."""
        return self.differences(blanks(len(self.cells)))


@lru_cache(512)
def blanks(count: int, style: int = Style.PLAIN) -> Row:
    return Row((" ",) * count, (style,) * count)


def styled(cells: tuple[str, ...], style: int) -> Row:
    return Row(cells, (style,) * len(cells))


def _joined(left: Row, middle: Row, right: Row) -> Row:
    return Row(left.cells + middle.cells + right.cells, left.styles + middle.styles + right.styles)
