"""The VT420's editing of columns and rectangles, and erasing that spares protected text."""

from typing import NamedTuple

from ..draw.row import Row, blanks, styled
from .pen import PROTECTED
from .screen import TO_CURSOR, WHOLE, Screen


class Rectangle(NamedTuple):
    """A rectangle of cells that lies on the screen. It may be empty."""

    rows: range
    columns: range


def area_at(
    screen: Screen, origin: bool, top: int = 0, left: int = 0, bottom: int = 0, right: int = 0
) -> Rectangle:
    """The area with these edges, which count from 1. An edge of 0 is as far out as it can be.

    In origin mode they count from the margins, and stop at them.
    """
    rows = range(screen.top, screen.bottom + 1) if origin else range(screen.rows)
    columns = range(screen.left, screen.right + 1) if origin else range(screen.columns)
    return Rectangle(
        rows[max(0, top - 1) : bottom or None], columns[max(0, left - 1) : right or None]
    )


def fill(screen: Screen, area: Rectangle, char: str, style: int) -> None:
    for number in area.rows:
        screen.put(number, area.columns.start, styled((char,) * len(area.columns), style))


def copy(screen: Screen, source: Rectangle, target: Rectangle) -> None:
    """Copy as much of `source` as fits in `target`. They may overlap."""
    start, width = source.columns.start, min(len(source.columns), len(target.columns))
    parts = [screen.frame.row(number).part(start, start + width) for number in source.rows]
    for number, part in zip(target.rows, parts, strict=False):
        screen.put(number, target.columns.start, part)


def erase_unprotected(screen: Screen, area: Rectangle) -> None:
    start, blank = area.columns.start, (" ", screen.blank_style)
    for number in area.rows if area.columns else ():
        old = screen.frame.row(number).part(start, area.columns.stop)
        kept = [(c, style) if style & PROTECTED else blank for c, style in zip(*old, strict=True)]
        screen.put(number, start, Row(*zip(*kept, strict=True)))


def shift_columns(screen: Screen, start: int, count: int) -> None:
    """Move the scrolling region's columns from `start` right, or left if `count` is negative.

    Nothing moves if the cursor is outside the margins.
    """
    if not (screen.top <= screen.row <= screen.bottom and screen.between_side_margins):
        return
    end = screen.right + 1
    gap = blanks(min(abs(count), end - start), screen.blank_style)
    for number in range(screen.top, screen.bottom + 1):
        old = screen.frame.row(number).part(start, end)
        new = old.inserted(0, gap) if count > 0 else old.deleted(0, -count, screen.blank_style)
        screen.put(number, start, new)


def index_across(screen: Screen, step: int) -> None:
    """Move the cursor a column, or at the margin move the text the other way (DECFI, DECBI)."""
    if screen.column == (screen.right if step > 0 else screen.left):
        shift_columns(screen, screen.left, -step)
    else:
        screen.move_by(0, step)


def protect(screen: Screen, choice: int) -> None:
    """Choose whether selective erasing spares the text that follows (DECSCA)."""
    if choice == 1:
        screen.pen |= PROTECTED
        screen.has_flags = True
    elif choice in (0, 2):
        screen.pen &= ~PROTECTED


def selective_erase_in_line(screen: Screen, part: int) -> None:
    row, column = screen.cursor
    if part <= WHOLE:
        columns = range(0 if part else column, column + 1 if part == TO_CURSOR else screen.columns)
        erase_unprotected(screen, Rectangle(range(row, row + 1), columns))
        screen.pending_wrap = False


def selective_erase_in_display(screen: Screen, part: int) -> None:
    if part <= WHOLE and screen.has_flags:
        selective_erase_in_line(screen, part)
        start, end = 0 if part else screen.row + 1, screen.row if part == TO_CURSOR else screen.rows
        erase_unprotected(screen, Rectangle(range(start, end), range(screen.columns)))
    else:
        screen.erase_in_display(part)
