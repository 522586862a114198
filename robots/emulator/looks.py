"""How stored rows look. Three marks in a style are the emulator's own, and never leave it."""

from typing import Final

from ..crt.draw.row import RIGHT_HALF, Row
from ..crt.draw.style import Style

# The cell holds an attribute, which runs on as far as the next such cell.
ATTRIBUTE_CELL: Final = 1 << 60
PROTECTED: Final = 1 << 61
HIDDEN: Final = 1 << 62
MARKS: Final = ATTRIBUTE_CELL | PROTECTED | HIDDEN


def unmarked(row: Row, running: int = Style.PLAIN) -> tuple[Row, int]:
    """The row as it looks where an attribute runs into it, and the one that runs out of it."""
    if not running and (not any(row.styles) or max(row.styles) < ATTRIBUTE_CELL):
        return row, running
    cells, styles = [], []
    for cell, own in zip(row.cells, row.styles, strict=True):
        style = own | running
        if own & ATTRIBUTE_CELL:
            running, style = own & ~ATTRIBUTE_CELL, Style.PLAIN
        cells.append(" " if style & HIDDEN else cell)
        styles.append(style & ~MARKS)
    return Row(tuple(cells), tuple(styles)), running


def widened(row: Row) -> Row:
    """A double-width row, as its first half with a space after each character."""
    cells: list[str] = [" "] * len(row.cells)
    styles: list[int] = [Style.PLAIN] * len(row.cells)
    for column in range(len(cells) // 2):
        if row.cells[column] != RIGHT_HALF:
            is_wide = row.cells[column + 1] == RIGHT_HALF
            cells[2 * column : 2 * column + 2] = row.cells[column], RIGHT_HALF if is_wide else " "
            styles[2 * column : 2 * column + 2] = [row.styles[column]] * 2
    return Row(tuple(cells), tuple(styles))
