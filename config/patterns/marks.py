"""Ways to draw [X], each of which comes out right only if one capability works."""

from .builder import PatternBuilder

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


def brackets(pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    """Brackets on either side of a cell, which is left as it is."""
    return pattern.at(row, column - 1, b"[").at(row, column + 1, b"]")


def typed_brackets(row: int, column: int) -> bytes:
    """Brackets reached from home by line feeds and spaces, so a wrong offset cannot move them."""
    return b"\r\n" * row + b" " * (column - 1) + b"[ ]"


def shift(pattern: PatternBuilder, name: str) -> PatternBuilder:
    """Move the middle of the screen by SHIFTS[name]."""
    rows, controls = pattern.description.rows, pattern.controls
    if name == "region":
        bottom = max(rows - 3, 2)
        pattern.send("region", 1, bottom).at(bottom, 0, controls.get("scroll_up") or b"\n")
        return pattern.write(controls.whole_region(rows))
    row = rows - 1 if name.startswith("scroll_up") else 0
    return pattern.at(row, 0).send(name, abs(SHIFTS[name]))


def _shifted(name: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    shift(pattern.at(row - SHIFTS[name], column, b"X"), name)
    return brackets(pattern, row, column)


def _motion(name: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    down, across = MOTIONS[name]
    count = {"to_row": row, "to_column": column}.get(name, abs(down + across))
    # The brackets come first, so that a motion which erases one is caught.
    pattern.at(row, column - 1, b"[ ]")
    return pattern.at(row + down, column + across).send(name, count).write(b"X")


def _erase_rest(name: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    if name == "erase_below":
        pattern.at(pattern.description.rows - 3, column, b"JUNK")
    return pattern.at(row, column - 1, b"[X]JUNK").at(row, column + 2).send(name)


def _erase_characters(name: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    return pattern.at(row, column - 5, b"JUNK[X]").at(row, column - 5).send(name, 4)


def _delete(name: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    count = 2 if name == "delete_characters" else 1
    pattern.at(row, column - 1, b"[" + b"#" * count + b"X]")
    return pattern.at(row, column).send(name, count)


def _insert(name: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    count = 2 if name == "insert_characters" else 1
    start = column + 1 - count
    return pattern.at(row, start, b"]").at(row, start).send(name, count).at(row, column - 1, b"[X")


def _insert_mode(_: str, pattern: PatternBuilder, row: int, column: int) -> PatternBuilder:
    pattern.at(row, column, b"]").at(row, column, pattern.controls.inserted(("X",)))
    # This bracket would push the rest to the right if insert mode had not ended.
    return pattern.at(row, column - 1, b"[")


def wrap(pattern: PatternBuilder) -> PatternBuilder:
    """A mark at the start of row 2, which is whole only if the terminal wraps as described.

    If it is described as not wrapping at once, the mark checks only that the cursor stays in its
    row after the last column. Whether the next character wraps often depends on a switch.
    """
    last = pattern.description.columns - 1
    if pattern.description.waits_to_wrap:
        return pattern.at(2, 0, b"  ]").at(2, last, b" \r[X")
    return pattern.at(1, last, b" [ ]").at(2, 1, b"X")


def last_column(pattern: PatternBuilder) -> PatternBuilder:
    """Marks at the ends of rows 1 and 2, whose last cells are printed one after the other.

    The games draw a right wall in the same way. A pending wrap that the description does not
    allow for moves the second ] to the left edge.
    """
    last = pattern.description.columns - 1
    pattern.at(2, last - 2, b"[X").at(1, last - 2, b"[X]")
    if pattern.controls.may_keep_pending_wrap:
        return pattern.at(2, last - 1, b"X]")
    return pattern.at(2, last, b"]")


# The marks that change nothing above them, or to their left, so that they can share a screen.
IN_PLACE = {
    "erase_below": _erase_rest,
    **dict.fromkeys(MOTIONS, _motion),
    "erase_line": _erase_rest,
    "erase_characters": _erase_characters,
    "insert_character": _insert,
    "insert_characters": _insert,
    "insert_on": _insert_mode,
    "delete_character": _delete,
    "delete_characters": _delete,
}
# A mark takes its capability's name, and the row and column of its X. It may overwrite the four
# cells left of its bracket.
MARKS = IN_PLACE | dict.fromkeys(SHIFTS, _shifted)
