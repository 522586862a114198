"""The test pattern: where its marks stand, and the order in which they are drawn.

Both are chosen so that a wrong code spoils no mark but its own.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from robots.crt import Description

from .builder import PatternBuilder
from .checks import EDITS, MOTIONS, SHIFTS, WORDS, optional_marks
from .marks import draw_mark, shift

_FIRST, _LAST = ("address", "clear"), ("size", "wrap", "last_column")  # on every page
_NARROW_PITCH = 8  # columns for a mark that has only a number


class PatternPage(NamedTuple):
    """One screen of the pattern."""

    numbers: dict[str, int]  # of each mark on it
    cells: dict[str, tuple[int, int, bytes]]  # the row, column and label of each but the _LAST
    edge_row: int  # the first of the two rows of the _LAST


def pages(description: Description, text_rows: int) -> Iterator[PatternPage]:
    """The pattern, with `text_rows` left for the question. It is one page if that can be done."""
    marks = optional_marks(description)
    last_edge_row = description.rows - text_rows - 3
    if (named := _place(description, marks, named=True)).edge_row <= last_edge_row:
        yield named
        return
    taken: list[str] = []
    for name in marks:
        if taken and _place(description, [*taken, name], named=False).edge_row > last_edge_row:
            yield _place(description, taken, named=False)
            taken = []
        taken.append(name)
    yield _place(description, taken, named=False)


def _place(description: Description, marks: list[str], *, named: bool) -> PatternPage:
    every = (*_FIRST, *optional_marks(description), *_LAST)
    numbers = {name: every.index(name) + 1 for name in (*_FIRST, *marks, *_LAST)}
    pitch = (20 if description.columns >= 40 else 16) if named else _NARROW_PITCH
    # A shift that fails leaves the earlier marks above or below their row, so they need room.
    steps = [SHIFTS[name] for name in marks if name in SHIFTS]
    room = max(map(abs, steps), default=0)
    row = ("home" in marks) + max([0, *steps]) + max(accumulate(reversed(steps), initial=0))
    column, is_shifted, cells = 0, True, {}
    for name in (*_FIRST, *marks):
        word = name.upper().replace("_", " ") if named or name in (*_FIRST, "home") else ""
        label = f"{numbers[name]} {WORDS.get(name, word)}".strip().encode()
        if name == "home":
            cells[name] = 0, 0, label
            continue
        width = len(b"[X] " + label) + (4 if name == "graphics_on" else 1)
        if is_shifted and name not in (*_FIRST, *SHIFTS):
            row, column, is_shifted = row + 1 + max(room, 1), 0, False
        elif column + width > description.columns and name not in _FIRST:
            row, column = row + 1 + room * is_shifted, 0
        cells[name] = row, column, label
        column += width + -width % pitch
    return PatternPage(numbers, cells, row + 1 + max(room, 1) * is_shifted)


def draw(pattern: PatternBuilder, page: PatternPage) -> PatternBuilder:
    """Draw a page on an empty screen, and leave the cursor below the marks."""
    cells = page.cells
    # Each shift moves all that is drawn so far, so that is drawn off its row by the sum to come.
    to_come = sum(SHIFTS.get(name, 0) for name in cells)
    row, column, _ = cells["clear"]
    _address_and_clear(pattern, row - to_come, column)
    for name, (row, column, label) in cells.items():
        if name in SHIFTS:
            shift(pattern.at(row - to_come, column + 1, b"X"), name)
            to_come -= SHIFTS[name]
            pattern.at(row - to_come, column, b"[").at(row - to_come, column + 2, b"] " + label)
    if "erase_below" in cells:
        row, column, _ = cells["erase_below"]
        pattern.at(row, column + 3, b"#").at(row - 1, pattern.description.columns - 1)
        pattern.send("erase_below")
    # These may stray outside their own cells, so the marks there are drawn after them.
    early = [name for name in (*EDITS, *MOTIONS) if name in cells]
    for name in early:
        draw_mark(pattern, name, *cells[name])
    _edges(pattern, page)
    for name in cells:
        if name not in (*_FIRST, *SHIFTS, *early):
            draw_mark(pattern, name, *cells[name])
    return pattern.at(page.edge_row + 2, 0)


def _address_and_clear(pattern: PatternBuilder, row: int, column: int) -> None:
    """The first two marks are placed by line feeds and spaces, so a wrong address leaves them."""
    pattern.at(row + 1, column, b"### 2 IS WRONG").at(0, 0, b"  ").clear().write(b"\n" * row)
    start = b"[## 1 ADDRESS".ljust(column) + b"[X"
    if pattern.controls.has("carriage_return"):
        # If the cursor was not homed, this stands two columns too far to be written over.
        pattern.write(b" " * column + b"##] 2 CLEAR\r" + start)
    else:
        pattern.write(start + b"] 2 CLEAR")
    # One cell might have the same row as column. An address that is ignored must miss the row.
    pattern.write(b"\r\n").at(row, 2, b"]\r\n").at(row, 1, b"X")


def _edges(pattern: PatternBuilder, page: PatternPage) -> None:
    """The marks of the size, of wrapping and of the last column."""
    description, row = pattern.description, page.edge_row
    bottom, last = description.rows - 1, description.columns - 1
    size, wrap, last_column = (b"%d" % page.numbers[name] for name in _LAST)
    if description.waits_to_wrap:  # Whether the next character wraps often depends on a switch.
        pattern.at(row + 1, 0, b"##]").at(row + 1, last, b" \r[X")
    else:
        pattern.at(row + 1, 0, b"#X#").at(row, last, b" [X]")
    pattern.at(row + 1, 4, wrap + b" WRAP")
    # The games draw a right wall by printing two last cells in turn. A pending wrap that the
    # description does not allow for sends the second to the left edge.
    for down, text in ((1, last_column + b" LAST COLUMN [X"), (0, size + b" RIGHT EDGE [X")):
        pattern.at(row + down, last - len(text), text)
    end = b"X]" if description.may_keep_pending_wrap else b"]"
    pattern.write(b"]").at(row + 1, last + 1 - len(end), end)
    # On a screen with fewer rows, the space lands on the X.
    pattern.at(bottom, 0, b"[X] " + size + b" BOTTOM ROW").at(bottom - 1, 1, b" ")
