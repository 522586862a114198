"""The test patterns. Each tries one thing, and raises one easy question."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from robots.crt import Description
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT, PAIRS
from robots.crt.draw.controls import Controls

from . import marks
from .marks import at

_BOX = (4, 12)  # where the X must land
_IN_BOX = "Is the X between the brackets"
_MARK_ALONE = "Is [X] alone and whole, with no junk"
_RED = {1: (1,), 3: (255, 0, 0)}  # by the number of parameters
_USUAL_ATTRIBUTES = ("highlight", "bold", "colour")


class Check(NamedTuple):
    name: str  # an optional check is named for its capability
    question: str
    draw: Callable[[Controls], bytes]
    suspects: tuple[str, ...]  # the questions whose answers may be at fault
    optional: bool = False
    advice: str = ""  # said if it fails

    @property
    def proves(self) -> set[str]:
        """Its own name, and those of the capabilities that it tries."""
        return {self.name, *self.suspects, "address"}


def _optional(name: str, question: str, draw: Callable[[str, Controls], bytes]) -> Check:
    others = [other for pair in PAIRS if name in pair for other in pair if other != name]
    if name in ATTRIBUTES:
        others.append("plain")
    others += {"erase_line": ["erase_line_delay"], "graphics_on": ["graphics"]}.get(name, [])
    return Check(name, question, partial(draw, name), (name, *others), optional=True)


def fresh(c: Controls) -> bytes:
    """An empty screen with the cursor at home, as nearly as the description can manage."""
    if "clear" not in c.description.output:
        rows = c.description.rows
        return c.cancel() + b"\r\n" * rows * 2 + c.get("address", 0, 0)
    home = b"" if c.description.clear_homes else c.get("home") or c.get("address", 0, 0)
    return c.cancel() + c.get("clear") + home


def _clear(c: Controls) -> bytes:
    return b"\r\nJUNK JUNK JUNK\r\nJUNK JUNK " + fresh(c) + b"ABCDEFGHIJ\r\n"


def letters(c: Controls) -> bytes:
    """Letters that stand in a line if addressing works, and in a column if it is swapped."""
    placed = (c.get("address", 2, 2 + 2 * n) + bytes([65 + n]) for n in range(5))
    return fresh(c) + b"".join(placed) + b"\r\n"


def _offsets(c: Controls) -> bytes:
    return fresh(c) + marks.typed_brackets(*_BOX) + at(c, *_BOX) + b"X\r\n"


def corner_words(description: Description) -> list[tuple[int, int, bytes]]:
    rows, columns = description.rows, description.columns
    return [
        (0, 0, b"ONE"),
        (0, columns - 3, b"TWO"),
        (rows - 2, 0, b"THREE"),
        (rows - 1, 0, b"FOUR"),
        (rows - 1, columns - 5, b"FIVE"),
    ]


def _corners(c: Controls) -> bytes:
    words = (at(c, row, column) + word for row, column, word in corner_words(c.description))
    return fresh(c) + b"".join(words) + at(c, 2, 0)


def _below(c: Controls) -> bytes:
    return at(c, _BOX[0] + 2, 0)


def _mark(name: str, c: Controls) -> bytes:
    return fresh(c) + marks.MARKS[name](c, *_BOX) + _below(c)


def _to_margin(name: str, c: Controls) -> bytes:
    row = 0 if name == "home" else 2
    arrow = c.get("address", row, 1) + b"<-" + c.get("address", 2, 9)
    return fresh(c) + arrow + c.get(name) + b"X" + _below(c)


def _erase_line(name: str, c: Controls) -> bytes:
    text = c.get("address", 1, 0) + b"KEEP JUNK JUNK" + c.get("address", 2, 0) + b"KEEP"
    return fresh(c) + text + c.get("address", 1, 4) + c.get(name) + _below(c)


def usable_attributes(description: Description) -> list[str]:
    """Attributes that take up cells are never used, so they are not tried either."""
    if description.attribute_cells:
        return []
    return [name for name in ATTRIBUTES if name in description.output]


def styled(c: Controls, name: str, word: bytes) -> bytes:
    return c.get(name, *_RED.get(OUTPUT[name].parameters, ())) + word + c.get("plain")


def _attribute(name: str, c: Controls) -> bytes:
    return fresh(c) + b"ONE-" + styled(c, name, b"TWO") + b"-THREE" + _below(c)


def line_sample(c: Controls) -> bytes:
    """Four cells of horizontal line from the line-drawing set; nothing if it has none."""
    pairs = c.description.graphics
    horizontal = dict(zip(pairs[::2], pairs[1::2], strict=True)).get(ord("q"))
    if horizontal is None or not c.has("graphics_on"):
        return b""
    return c.get("graphics_on") + bytes([horizontal]) * 4 + c.get("graphics_off")


def _line(_: str, c: Controls) -> bytes:
    word = b"two" if c.description.lower_case else b"TWO"  # Small letters show a set left on.
    return fresh(c) + b"ONE" + (line_sample(c) or b"    ") + word + _below(c)


def _after(name: str, c: Controls) -> bytes:
    modes = c.get(name) + (c.get("init") if name == "reset" else b"")
    return fresh(c) + modes + c.get("address", 2, 0) + b"READY" + _below(c)


_ADDRESSING = ("lead_in", "encoding", "separator", "terminator", "formula", "address_delay")
ORDER = Check(
    "order",
    "Do A B C D E run across, down, or neither",
    letters,
    (*_ADDRESSING, "order", "row_offset", "column_offset"),
)
OFFSETS = Check("offsets", _IN_BOX, _offsets, ("row_offset", "column_offset", "formula"))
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
    lambda c: fresh(c) + b"BIG small\r\n",
    ("lower_case",),
)
_WRAP = Check(
    "wrap",
    _MARK_ALONE,
    lambda c: fresh(c) + marks.wrap(c, 2) + _below(c),
    ("auto_wrap",),
    advice="If a ] stayed at the right edge, it does not wrap: change that answer to no, or switch "
    "wrapping on. If the mark is split over two rows at the left edge, it wraps at once.",
)
_LAST_COLUMN = Check(
    "last_column",
    "Are there two whole [X] marks, both at the right edge",
    lambda c: fresh(c) + marks.last_column(c, 1) + _below(c),
    ("delayed_wrap", "columns"),
    advice="If a ] went to the left edge, the terminal remembers that it has yet to wrap, as a "
    "VT100 does. Change delayed_wrap to yes: it wraps only when another character comes. "
    "If the marks are whole but not at the edge, change the columns.",
)
_STANDS_OUT = "Does only TWO stand out, with no gap beside it"
_USUAL = (
    *(
        _optional(n, "Does the arrow point at an X", _to_margin)
        for n in ("home", "carriage_return")
    ),
    *(_optional(name, _IN_BOX, _mark) for name in marks.MOTIONS),
    _optional("erase_line", "Do you see KEEP twice, and no junk", _erase_line),
    *(_optional(n, "Is READY the only word above", _after) for n in ("init", "reset")),
    *(_optional(name, _STANDS_OUT, _attribute) for name in _USUAL_ATTRIBUTES),
)
_FURTHER = (
    *(_optional(n, _STANDS_OUT, _attribute) for n in ATTRIBUTES if n not in _USUAL_ATTRIBUTES),
    *(
        _optional(name, _MARK_ALONE, _mark)
        for name in OUTPUT
        if name in marks.MARKS and name not in (*marks.MOTIONS, "erase_line")
    ),
    _optional("graphics_on", "Does a straight line join ONE to TWO", _line),
    _optional("hide_cursor", "Has the cursor gone", _after),
    _optional("show_cursor", "Can you see the cursor", _after),
    _optional("bell", "Did it beep", _after),
)


def _applicable(description: Description, optional: tuple[Check, ...]) -> Iterator[Check]:
    unused = set(ATTRIBUTES) - set(usable_attributes(description))
    if b"q" not in description.graphics[::2]:
        unused.add("graphics_on")  # There is no line to draw.
    return (c for c in optional if c.name in description.output and c.name not in unused)


def usual_checks(description: Description) -> Iterator[Check]:
    """The basic checks, and then those of the capabilities that the games draw with most."""
    yield from (_CLEAR, ORDER, OFFSETS, _SIZE)
    if description.lower_case:
        yield _LOWER_CASE
    yield from _applicable(description, _USUAL)


def checks(description: Description) -> Iterator[Check]:
    yield from usual_checks(description)
    yield from _applicable(description, _FURTHER)


def single_checks(description: Description, *, quick: bool, attended: bool) -> Iterator[Check]:
    """The checks of one test. A `quick` one has all that the combined pattern tries.

    Piped answers cannot meet a question that their script does not expect, so they get none of
    the questions that later releases added.
    """
    yield from checks(description) if quick or attended else usual_checks(description)
    if attended:
        yield _LAST_COLUMN
    if quick:
        yield _WRAP._replace(suspects=("auto_wrap", "delayed_wrap")) if attended else _WRAP


def provable(description: Description) -> set[str]:
    # Every pattern begins with cancel.
    return {"cancel"}.union(*(check.proves for check in checks(description)))
