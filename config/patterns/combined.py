"""One pattern that tries everything at once, so that a right description needs one answer."""

from robots.crt import Description

from . import marks
from .builder import PatternBuilder
from .checks import corner_words, line_sample, styled, usable_attributes

QUESTION = "Are ONE to FIVE in the corners, all marks [X], each word as it says, and no junk"
EXPLANATION = (
    "Each mark is drawn with another capability. A wrong one leaves an X outside its brackets, "
    "a # or JUNK. Say no, and each is tried alone."
)
_LEAST_ROWS, _LEAST_COLUMNS = 20, 48
_WORDS_ROW = 4
# The first mark has room above it for every shift, and to its left for every motion.
_FIRST_ROW, _FIRST_COLUMN = 8, 6
_PITCH = 8  # columns from one mark to the next


def fits(description: Description) -> bool:
    return description.rows >= _LEAST_ROWS and description.columns >= _LEAST_COLUMNS


def draw(pattern: PatternBuilder) -> PatternBuilder:
    shifts = [name for name in marks.SHIFTS if pattern.controls.has(name)]
    in_place = [name for name in marks.IN_PLACE if pattern.controls.has(name)]
    columns = range(_FIRST_COLUMN, pattern.description.columns - _PITCH, _PITCH)
    cells = ((row, column) for row in range(_FIRST_ROW, _LEAST_ROWS) for column in columns)

    pattern.write(pattern.controls.cancel())
    for row in range(3, _FIRST_ROW):
        pattern.at(row, 20, b"JUNK")
    pattern.clear().send("reset").send("init")
    # Each shift moves all that is drawn so far. So each X is drawn off its row by the sum of the
    # shifts still to come, and ends between its brackets only if they all work.
    to_come = sum(marks.SHIFTS[name] for name in shifts)
    row, column = next(cells)
    pattern.write(marks.typed_brackets(row - to_come, column))
    afterwards = PatternBuilder(pattern.controls).at(row, column, b"X")
    for name in shifts:
        row, column = next(cells)
        marks.shift(pattern.at(row - to_come, column, b"X"), name)
        marks.brackets(afterwards, row, column)
        to_come -= marks.SHIFTS[name]
    pattern.write(afterwards.data)
    for name in in_place:
        row, column = next(cells)
        marks.MARKS[name](name, pattern, row, column)
    for drawing in (marks.wrap, _words, marks.last_column, _corners):
        drawing(pattern)
    return pattern.at(row + 2, 0).send("bell").send("hide_cursor")


def _words(pattern: PatternBuilder) -> PatternBuilder:
    """Words that each name the attribute or effect with which they are drawn."""
    controls = pattern.controls
    words = [(b"small", b"small")] if controls.description.lower_case else []
    for name in usable_attributes(controls.description):
        word = name.replace("direct", "rgb").replace("_", "-").upper().encode()
        words.append((word, styled(controls, name, word)))
    if sample := line_sample(controls):
        words.append((b"LINE:----", b"LINE:" + sample))
    for name, word in (("bell", b"BEEP"), ("hide_cursor", b"NO-CURSOR")):
        if controls.has(name):
            words.append((word, word))
    row, column = _WORDS_ROW, 0
    for word, drawn in words:
        if column + len(word) >= controls.description.columns:
            row, column = row + 1, 0
        pattern.at(row, column, drawn)
        column += len(word) + 2
    return pattern


def _corners(pattern: PatternBuilder) -> PatternBuilder:
    """The corner words, which also try home and carriage return."""
    for row, column, word in corner_words(pattern.description):
        if (row, column) == (0, 0) and pattern.controls.has("home"):
            pattern.send("home").write(word)
        elif column == 0 and pattern.controls.has("carriage_return"):
            pattern.at(row, 9).send("carriage_return").write(word)
        else:
            pattern.at(row, column, word)
    return pattern
