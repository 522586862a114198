"""Ways to draw [X], each of which comes out right only if one capability works."""

from collections.abc import Callable
from functools import partial

from robots.crt.describe.capabilities import OUTPUT
from robots.crt.draw.controls import Controls

# Given the cell for the X. A mark may spoil its row from four cells to the left of the bracket.
Mark = Callable[[Controls, int, int], bytes]

_JUNK = b"JUNK"
# For each motion, where the cursor starts, as a distance from the X.
MOTIONS = {
    "up": (1, 0), "down": (-1, 0), "left": (0, 1), "right": (0, -1),
    "up_by": (3, 0), "down_by": (-3, 0), "left_by": (0, 5), "right_by": (0, -5),
    "to_row": (2, 0), "to_column": (0, 7),
}  # fmt: skip
# How many rows down each of these moves what is on the screen.
SHIFTS = {
    "region": -1, "scroll_down": 1, "scroll_up": -1, "scroll_down_by": 2, "scroll_up_by": -2,
    "insert_line": 1, "delete_line": -1, "insert_lines": 2, "delete_lines": -2,
}  # fmt: skip


def at(c: Controls, row: int, column: int) -> bytes:
    return c.get("address", max(row, 0), max(column, 0))


def brackets(c: Controls, row: int, column: int) -> bytes:
    """Brackets on either side of a cell, which is left as it is."""
    return at(c, row, column - 1) + b"[" + at(c, row, column + 1) + b"]"


def typed_brackets(row: int, column: int) -> bytes:
    """Brackets put there from home by plain typing, which no offset can shift."""
    return b"\r\n" * row + b" " * (column - 1) + b"[ ]"


def _operation(c: Controls, name: str, count: int) -> bytes:
    return c.get(name, count) if OUTPUT[name].parameters else c.get(name)


def shift(c: Controls, name: str) -> bytes:
    """Move the middle of the screen by SHIFTS[name]."""
    rows = c.description.rows
    if name == "region":
        bottom = max(rows - 3, 2)
        scroll = at(c, bottom, 0) + (c.get("scroll_up") or b"\n")
        return c.get("region", 1, bottom) + scroll + c.whole_region(rows)
    row = rows - 1 if name.startswith("scroll_up") else 0
    return at(c, row, 0) + _operation(c, name, abs(SHIFTS[name]))


def _shifted(name: str, c: Controls, row: int, column: int) -> bytes:
    return at(c, row - SHIFTS[name], column) + b"X" + shift(c, name) + brackets(c, row, column)


def _motion(name: str, c: Controls, row: int, column: int) -> bytes:
    down, across = MOTIONS[name]
    count = {"to_row": row, "to_column": column}.get(name, abs(down + across))
    # The brackets come first, so that a motion which rubs one out is caught.
    start = at(c, row, column - 1) + b"[ ]" + at(c, row + down, column + across)
    return start + _operation(c, name, count) + b"X"


def _erase_line(c: Controls, row: int, column: int) -> bytes:
    return at(c, row, column - 1) + b"[X]" + _JUNK + at(c, row, column + 2) + c.get("erase_line")


def _erase_below(c: Controls, row: int, column: int) -> bytes:
    junk = at(c, c.description.rows - 3, column) + _JUNK + at(c, row, column - 1) + b"[X]" + _JUNK
    return junk + at(c, row, column + 2) + c.get("erase_below")


def _erase_characters(c: Controls, row: int, column: int) -> bytes:
    start = at(c, row, column - 1 - len(_JUNK))
    return start + _JUNK + b"[X]" + start + c.get("erase_characters", len(_JUNK))


def _delete(name: str, count: int, c: Controls, row: int, column: int) -> bytes:
    text = at(c, row, column - 1) + b"[" + b"#" * count + b"X]"
    return text + at(c, row, column) + _operation(c, name, count)


def _insert(name: str, count: int, c: Controls, row: int, column: int) -> bytes:
    start = at(c, row, column + 1 - count)
    return start + b"]" + start + _operation(c, name, count) + at(c, row, column - 1) + b"[X"


def _insert_mode(c: Controls, row: int, column: int) -> bytes:
    # The last bracket would push the others along if inserting had not stopped.
    inserted = at(c, row, column) + b"]" + at(c, row, column) + c.inserted(("X",))
    return inserted + at(c, row, column - 1) + b"["


def wrap(c: Controls, row: int) -> bytes:
    """A mark at the start of this row, which is whole only if the terminal wraps when it should.

    One that waits to wrap must only stay in its row. Whether it then wraps is often a switch.
    """
    last = c.description.columns - 1
    if c.description.waits_to_wrap:
        return at(c, row, 0) + b"  ]" + at(c, row, last) + b" \r[X"
    return at(c, row - 1, last) + b" [ ]" + at(c, row, 1) + b"X"


def last_column(c: Controls, row: int) -> bytes:
    """Marks at the end of this row and the next, finished as the games would draw a right wall."""
    last = c.description.columns - 1
    data = at(c, row + 1, last - 2) + b"[X" + at(c, row, last - 2) + b"[X]"
    if c.may_keep_pending_wrap:
        return data + at(c, row + 1, last - 1) + b"X]"
    return data + at(c, row + 1, last) + b"]"


# Those that leave alone all that comes before them in reading order.
IN_PLACE: dict[str, Mark] = {
    "erase_below": _erase_below,
    **{name: partial(_motion, name) for name in MOTIONS},
    "erase_line": _erase_line,
    "erase_characters": _erase_characters,
    "insert_character": partial(_insert, "insert_character", 1),
    "insert_characters": partial(_insert, "insert_characters", 2),
    "insert_on": _insert_mode,
    "delete_character": partial(_delete, "delete_character", 1),
    "delete_characters": partial(_delete, "delete_characters", 2),
}
MARKS: dict[str, Mark] = IN_PLACE | {name: partial(_shifted, name) for name in SHIFTS}
