"""One pattern that tries everything at once, so that a right description needs one answer."""

from robots.crt import Description
from robots.crt.draw.controls import Controls

from . import marks
from .checks import corner_words, fresh, line_sample, styled, usable_attributes
from .marks import at

QUESTION = "Are ONE to FIVE in the corners, all marks [X], each word as it says, and no junk"
EXPLANATION = (
    "Each mark is drawn with another capability. A wrong one leaves an X outside its brackets, "
    "a # or JUNK. Say no, and each is tried alone."
)
_LEAST_ROWS, _LEAST_COLUMNS = 20, 48
_LAST_COLUMN_ROW, _WRAP_ROW, _WORDS_ROW = 1, 2, 4
_FIRST_ROW, _FIRST_COLUMN = 8, 6  # with room above for every shift, and beside for every motion
_PITCH = 8


def fits(description: Description) -> bool:
    return description.rows >= _LEAST_ROWS and description.columns >= _LEAST_COLUMNS


def draw(c: Controls) -> bytes:
    shifts = [name for name in marks.SHIFTS if c.has(name)]
    in_place = [mark for name, mark in marks.IN_PLACE.items() if c.has(name)]
    columns = range(_FIRST_COLUMN, c.description.columns - _PITCH, _PITCH)
    cells = ((row, column) for row in range(_FIRST_ROW, _LEAST_ROWS) for column in columns)

    data = c.cancel() + b"".join(at(c, row, 20) + b"JUNK" for row in range(3, _FIRST_ROW))
    data += fresh(c) + c.get("reset") + c.get("init")
    # What is drawn before a shift starts where the shifts to come will carry it into place.
    to_come = sum(marks.SHIFTS[name] for name in shifts)
    row, column = next(cells)
    data += marks.typed_brackets(row - to_come, column)
    afterwards = at(c, row, column) + b"X"
    for name in shifts:
        row, column = next(cells)
        data += at(c, row - to_come, column) + b"X" + marks.shift(c, name)
        afterwards += marks.brackets(c, row, column)
        to_come -= marks.SHIFTS[name]
    data += afterwards
    for mark in in_place:
        row, column = next(cells)
        data += mark(c, row, column)
    data += marks.wrap(c, _WRAP_ROW) + _words(c) + marks.last_column(c, _LAST_COLUMN_ROW)
    data += _corners(c)
    return data + at(c, row + 2, 0) + c.get("bell") + c.get("hide_cursor")


def _words(c: Controls) -> bytes:
    """Each word names how it looks."""
    words = [(b"small", b"small")] * c.description.lower_case
    for name in usable_attributes(c.description):
        word = name.replace("direct", "rgb").replace("_", "-").upper().encode()
        words.append((word, styled(c, name, word)))
    if sample := line_sample(c):
        words.append((b"LINE:----", b"LINE:" + sample))
    for name, word in (("bell", b"BEEP"), ("hide_cursor", b"NO-CURSOR")):
        words += [(word, word)] * c.has(name)
    data, row, column = b"", _WORDS_ROW, 0
    for word, drawn in words:
        if column + len(word) >= c.description.columns:
            row, column = row + 1, 0
        data += at(c, row, column) + drawn
        column += len(word) + 2
    return data


def _corners(c: Controls) -> bytes:
    data = b""
    for row, column, word in corner_words(c.description):
        if (row, column) == (0, 0) and c.has("home"):
            data += c.get("home") + word
        elif column == 0 and c.has("carriage_return"):
            data += at(c, row, 9) + c.get("carriage_return") + word
        else:
            data += at(c, row, column) + word
    return data
