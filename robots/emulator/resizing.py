"""A screen's text in a window of another size."""

from collections import deque

from ..crt.draw.frame import Frame, Size
from ..crt.draw.row import Row
from .looks import unmarked


def resized(old: Frame, size: Size, cursor_row: int, past: deque[Row]) -> tuple[Frame, int]:
    """The new frame, and how far down the text has moved.

    Rows that make way for the cursor's go to `past`, and come back when a full screen grows.
    """
    new = Frame(*size)
    moved = min(0, new.rows - 1 - cursor_row)
    past.extend(unmarked(old.row(number))[0] for number in range(-moved))
    if new.rows > old.rows and cursor_row == old.rows - 1:
        moved = min(new.rows - old.rows, len(past))
    for number in reversed(range(moved)):
        new.put_cells(number, 0, past.pop())
    new.paste(moved, 0, old)
    new.cursor_hidden, new.bell = old.cursor_hidden, old.bell
    return new, moved
