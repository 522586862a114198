"""The single checks. Each has a pattern that tries one thing, and one easy question about it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from robots.crt import Description
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT, PAIRS
from robots.crt.draw.controls import Controls

from . import marks
from .builder import Drawing, PatternBuilder

_X_CELL = (4, 12)  # where the X must land
_IN_BRACKETS = "Is the X between the brackets"
_MARK_ALONE = "Is [X] alone and whole, with no junk"
_AT_ARROW = "Does the arrow point at an X"
_STANDS_OUT = "Does only TWO stand out, with no gap beside it"
_RED = {1: (1,), 3: (255, 0, 0)}  # the arguments for red, by the number of parameters


class Check(NamedTuple):
    """One test pattern, the question about it, and what to do if it is wrong."""

    name: str  # An optional check is named for its capability.
    question: str
    draw: Drawing
    suspects: tuple[str, ...]  # the questions whose answers may be at fault
    optional: bool = False  # The user may drop the capability.
    advice: str = ""  # said if it fails

    @property
    def proves(self) -> set[str]:
        """The names that a pass proves: the check's own, and those of the capabilities it uses."""
        return {self.name, *self.suspects, "address"}


def companions(capability: str) -> list[str]:
    """The capabilities without which this one is not used, such as the one that turns it off."""
    partners = [name for pair in PAIRS if capability in pair for name in pair if name != capability]
    return [*partners, "plain"] if capability in ATTRIBUTES else partners


def _alone(draw: Drawing) -> Drawing:
    """`draw` on a cleared screen, with the cursor left below it for the question."""
    return lambda pattern: draw(pattern.clear()).at(_X_CELL[0] + 2, 0)


def _optional(
    name: str, question: str, draw: Callable[[str, PatternBuilder], PatternBuilder]
) -> Check:
    """The check of a capability that the games can do without."""
    related = {"erase_line": ["erase_line_delay"], "graphics_on": ["graphics"]}.get(name, [])
    suspects = (name, *companions(name), *related)
    return Check(name, question, _alone(partial(draw, name)), suspects, optional=True)


def _clear(pattern: PatternBuilder) -> PatternBuilder:
    return pattern.write(b"\r\nJUNK JUNK JUNK\r\nJUNK JUNK ").clear().write(b"ABCDEFGHIJ\r\n")


def _letters(pattern: PatternBuilder) -> PatternBuilder:
    """Letters that stand in a line if addressing works, and in a column if it is swapped."""
    pattern.clear()
    for number, letter in enumerate(b"ABCDE"):
        pattern.at(2, 2 + 2 * number, bytes([letter]))
    return pattern.write(b"\r\n")


def _offsets(pattern: PatternBuilder) -> PatternBuilder:
    return pattern.clear().write(marks.typed_brackets(*_X_CELL)).at(*_X_CELL, b"X\r\n")


def corner_words(description: Description) -> list[tuple[int, int, bytes]]:
    rows, columns = description.rows, description.columns
    return [
        (0, 0, b"ONE"),
        (0, columns - 3, b"TWO"),
        (rows - 2, 0, b"THREE"),
        (rows - 1, 0, b"FOUR"),
        (rows - 1, columns - 5, b"FIVE"),
    ]


def _corners(pattern: PatternBuilder) -> PatternBuilder:
    pattern.clear()
    for row, column, word in corner_words(pattern.description):
        pattern.at(row, column, word)
    return pattern.at(2, 0)


def _mark(name: str, pattern: PatternBuilder) -> PatternBuilder:
    return marks.MARKS[name](name, pattern, *_X_CELL)


def _to_margin(name: str, pattern: PatternBuilder) -> PatternBuilder:
    row = 0 if name == "home" else 2
    return pattern.at(row, 1, b"<-").at(2, 9).send(name).write(b"X")


def _erase_line(name: str, pattern: PatternBuilder) -> PatternBuilder:
    return pattern.at(1, 0, b"KEEP JUNK JUNK").at(2, 0, b"KEEP").at(1, 4).send(name)


def usable_attributes(description: Description) -> list[str]:
    """Attributes that take up cells are never used, so they are not tried either."""
    if description.attribute_cells:
        return []
    return [name for name in ATTRIBUTES if name in description.output]


def styled(controls: Controls, name: str, word: bytes) -> bytes:
    return controls.get(name, *_RED.get(OUTPUT[name].parameters, ())) + word + controls.get("plain")


def _attribute(name: str, pattern: PatternBuilder) -> PatternBuilder:
    return pattern.write(b"ONE-" + styled(pattern.controls, name, b"TWO") + b"-THREE")


def line_sample(controls: Controls) -> bytes:
    """Four cells of horizontal line from the line-drawing set; nothing if it has none."""
    pairs = controls.description.graphics
    horizontal = dict(zip(pairs[::2], pairs[1::2], strict=True)).get(ord("q"))
    if horizontal is None or not controls.has("graphics_on"):
        return b""
    return controls.get("graphics_on") + bytes([horizontal]) * 4 + controls.get("graphics_off")


def _line(_: str, pattern: PatternBuilder) -> PatternBuilder:
    # Small letters come out as graphics if the line-drawing set was not switched off.
    word = b"two" if pattern.description.lower_case else b"TWO"
    return pattern.write(b"ONE" + (line_sample(pattern.controls) or b"    ") + word)


def _ready_after(name: str, pattern: PatternBuilder) -> PatternBuilder:
    pattern.send(name)
    if name == "reset":
        pattern.send("init")
    return pattern.at(2, 0, b"READY")


_ADDRESSING = ("lead_in", "encoding", "separator", "terminator", "formula", "address_delay")
ORDER = Check(
    "order",
    "Do A B C D E run across, down, or neither",
    _letters,
    (*_ADDRESSING, "order", "row_offset", "column_offset"),
)
OFFSETS = Check("offsets", _IN_BRACKETS, _offsets, ("row_offset", "column_offset", "formula"))
_CLEAR = Check(
    "clear",
    "Is the junk gone, with ABCDEFGHIJ whole at the top left",
    _clear,
    ("clear", "clear_homes", "clear_delay"),
)
_SIZE = Check(
    "size",
    "Are ONE to FIVE all whole and in the corners, THREE above FOUR",
    _corners,
    ("rows", "columns"),
)
_LOWER_CASE = Check(
    "lower_case",
    "Is the second word in small letters",
    lambda pattern: pattern.clear().write(b"BIG small\r\n"),
    ("lower_case",),
)
_WRAP = Check(
    "wrap",
    _MARK_ALONE,
    _alone(marks.wrap),
    ("auto_wrap", "delayed_wrap"),
    advice="If a ] stayed at the right edge, it does not wrap: change that answer to no, or switch "
    "wrapping on. If the mark is split over two rows at the left edge, it wraps at once.",
)
_LAST_COLUMN = Check(
    "last_column",
    "Are there two whole [X] marks, both at the right edge",
    _alone(marks.last_column),
    ("delayed_wrap", "columns"),
    advice="If a ] went to the left edge, the terminal remembers that it has yet to wrap, as a "
    "VT100 does. Change delayed_wrap to yes: it wraps only when another character comes. "
    "If the marks are whole but not at the edge, change the columns.",
)
_EDITS = [name for name in OUTPUT if name in marks.MARKS.keys() - {*marks.MOTIONS, "erase_line"}]
_OPTIONAL = (
    _optional("home", _AT_ARROW, _to_margin),
    _optional("carriage_return", _AT_ARROW, _to_margin),
    *(_optional(name, _IN_BRACKETS, _mark) for name in marks.MOTIONS),
    _optional("erase_line", "Do you see KEEP twice, and no junk", _erase_line),
    *(_optional(name, "Is READY the only word above", _ready_after) for name in ("init", "reset")),
    *(_optional(name, _STANDS_OUT, _attribute) for name in ATTRIBUTES),
    *(_optional(name, _MARK_ALONE, _mark) for name in _EDITS),
    _optional("graphics_on", "Does a straight line join ONE to TWO", _line),
    _optional("hide_cursor", "Has the cursor gone", _ready_after),
    _optional("show_cursor", "Can you see the cursor", _ready_after),
    _optional("bell", "Did it beep", _ready_after),
)


def checks(description: Description) -> Iterator[Check]:
    """The basic checks, and then one for each optional capability that can be tried."""
    yield from (_CLEAR, ORDER, OFFSETS, _SIZE)
    if description.lower_case:
        yield _LOWER_CASE
    unused = set(ATTRIBUTES) - set(usable_attributes(description))
    if b"q" not in description.graphics[::2]:
        unused.add("graphics_on")  # There is no line to draw.
    usable = description.output.keys() - unused
    yield from (check for check in _OPTIONAL if check.name in usable)


def single_checks(description: Description, *, quick: bool) -> list[Check]:
    """The checks of one test. A `quick` one has all that the combined pattern tries."""
    return [*checks(description), _LAST_COLUMN, *([_WRAP] if quick else [])]


def provable(description: Description) -> set[str]:
    """The capabilities that some check proves. Every pattern begins with `cancel`."""
    return {"cancel"}.union(*(check.proves for check in checks(description)))
