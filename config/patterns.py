"""The test patterns. Each tries one thing, and raises one easy question."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from robots.crt import Description
from robots.crt.draw.controls import Controls

_BOX = (4, 12)  # where the X must land
_IN_BOX = "Is the X between the brackets"
# For each motion: its parameter, and where the cursor starts, as a distance from the box.
_MOTIONS = {
    "up": ((), (1, 0)), "down": ((), (-1, 0)), "left": ((), (0, 1)), "right": ((), (0, -1)),
    "up_by": ((3,), (3, 0)), "down_by": ((3,), (-3, 0)),
    "left_by": ((5,), (0, 5)), "right_by": ((5,), (0, -5)),
    "to_row": ((_BOX[0],), (2, 0)), "to_column": ((_BOX[1],), (0, 7)),
}  # fmt: skip


class Check(NamedTuple):
    name: str  # an optional check is named for its capability
    question: str
    draw: Callable[[Controls], bytes]
    suspects: tuple[str, ...] = ()  # the questions whose answers may be at fault
    optional: bool = True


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
    # The brackets are put there by plain typing, which no offset can shift.
    brackets = b"\r\n" * _BOX[0] + b" " * (_BOX[1] - 1) + b"[ ]"
    return fresh(c) + brackets + c.get("address", *_BOX) + b"X\r\n"


def _corners(c: Controls) -> bytes:
    rows, columns = c.description.rows, c.description.columns
    words = [
        (0, 0, b"ONE"),
        (0, columns - 3, b"TWO"),
        (rows - 2, 0, b"THREE"),
        (rows - 1, 0, b"FOUR"),
    ]
    words += [(rows - 1, columns - 5, b"FIVE"), (2, 0, b"")]
    return fresh(c) + b"".join(c.get("address", max(r, 0), max(k, 0)) + w for r, k, w in words)


def _below(c: Controls) -> bytes:
    return c.get("address", _BOX[0] + 2, 0)


def _motion(name: str, c: Controls) -> bytes:
    values, (down, across) = _MOTIONS[name]
    row, column = _BOX
    # The brackets come first, so that a motion which rubs one out is caught.
    brackets = c.get("address", row, column - 1) + b"[ ]"
    mark = c.get("address", row + down, column + across) + c.get(name, *values) + b"X"
    return fresh(c) + brackets + mark + _below(c)


def _to_margin(name: str, c: Controls) -> bytes:
    row = 0 if name == "home" else 2
    arrow = c.get("address", row, 1) + b"<-" + c.get("address", 2, 9)
    return fresh(c) + arrow + c.get(name) + b"X" + _below(c)


def _erase_line(c: Controls) -> bytes:
    text = c.get("address", 1, 0) + b"KEEP JUNK JUNK" + c.get("address", 2, 0) + b"KEEP"
    return fresh(c) + text + c.get("address", 1, 4) + c.get("erase_line") + _below(c)


def _attribute(name: str, c: Controls) -> bytes:
    start = c.get(name, 1) if name == "colour" else c.get(name)
    words = b"ONE-" + start + b"TWO" + c.get("plain") + b"-THREE"
    return fresh(c) + words + _below(c)


def _after(name: str, c: Controls) -> bytes:
    modes = c.get(name) + (c.get("init") if name == "reset" else b"")
    return fresh(c) + modes + c.get("address", 2, 0) + b"READY" + _below(c)


ORDER = Check(
    "order",
    "Do A B C D E run across, down, or neither",
    letters,
    ("lead_in", "encoding", "separator", "terminator", "formula", "address_delay"),
    optional=False,
)
_BASICS = (
    Check(
        "clear",
        "Is the junk gone, with ABCDEFGHIJ whole at the top left",
        _clear,
        ("clear", "clear_homes", "clear_delay"),
        optional=False,
    ),
    ORDER,
    Check("offsets", _IN_BOX, _offsets, ("row_offset", "column_offset", "formula"), optional=False),
    Check(
        "size",
        "Are ONE to FIVE all whole and in the corners, THREE above FOUR",
        _corners,
        ("rows", "columns"),
        optional=False,
    ),
)


def checks(description: Description) -> Iterator[Check]:
    """Every check that applies, the basic ones first."""
    yield from _BASICS
    if description.lower_case:
        question = "Is the second word in small letters"
        yield Check(
            "lower_case",
            question,
            lambda c: fresh(c) + b"BIG small\r\n",
            ("lower_case",),
            optional=False,
        )
    optional = [
        *(
            Check(n, "Does the arrow point at an X", partial(_to_margin, n))
            for n in ("home", "carriage_return")
        ),
        *(Check(name, _IN_BOX, partial(_motion, name)) for name in _MOTIONS),
        Check("erase_line", "Do you see KEEP twice, and no junk", _erase_line),
        *(Check(n, "Is READY the only word above", partial(_after, n)) for n in ("init", "reset")),
    ]
    if not description.attribute_cells:
        question = "Does only TWO stand out, with no gap beside it"
        optional += [
            Check(n, question, partial(_attribute, n)) for n in ("highlight", "bold", "colour")
        ]
    yield from (check for check in optional if check.name in description.output)
