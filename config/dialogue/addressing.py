"""Cursor addressing as a manual describes it, to and from terminfo's notation."""

import re
from typing import NamedTuple

# One terminal for each main way of addressing the cursor.
FAMILIES = (
    "adm3a", "vt52", "vt100", "tvi950", "viewpoint",
    "hz1500", "hz1510", "hp2621", "ibm3101", "d200",
)  # fmt: skip
ENCODINGS = {"binary": b"%c", "decimal": b"%d", "2-digit": b"%02d", "3-digit": b"%03d"}

_TEXT = rb"((?:[^%]|%%)*)"
_NUMBER = rb"%p([12])(?:%'(.)'%\+|%\{(\d+)\}%\+)?(%c|%d|%02d|%03d)"
_SIMPLE = re.compile(
    _TEXT + rb"(?:(%i)" + _TEXT + rb")?" + _NUMBER + _TEXT + _NUMBER + _TEXT, re.DOTALL
)


class Addressing(NamedTuple):
    """The parts of a cursor address sequence, as a terminal's manual lists them."""

    lead_in: bytes = b""
    row_first: bool = True
    encoding: str = "binary"
    separator: bytes = b""
    terminator: bytes = b""
    row_offset: int = 32
    column_offset: int = 32

    def template(self) -> bytes:
        """The sequence in terminfo's notation."""
        row = b"%p1" + _add(self.row_offset) + ENCODINGS[self.encoding]
        column = b"%p2" + _add(self.column_offset) + ENCODINGS[self.encoding]
        first, second = (row, column) if self.row_first else (column, row)
        lead, between, end = (
            text.replace(b"%", b"%%") for text in (self.lead_in, self.separator, self.terminator)
        )
        return lead + first + between + second + end


def _add(offset: int) -> bytes:
    return b"%%{%d}%%+" % offset if offset else b""


def alternatives(addressing: Addressing) -> list[Addressing]:
    """The same codes with each other usual order and offset, the likeliest first."""
    offsets = (32, 0, 1) if addressing.encoding == "binary" else (1, 0)
    usual = (
        addressing._replace(row_first=row_first, row_offset=offset, column_offset=offset)
        for offset in offsets
        for row_first in (True, False)
    )
    return [other for other in usual if other != addressing]


def parse_address(template: bytes) -> Addressing | None:
    """The parts of an address string; None if it does more than add offsets."""
    match = _SIMPLE.fullmatch(template)
    if not match:
        return None
    before, increment, after, *first, between = match.groups(b"")[:8]
    *second, end = match.groups(b"")[8:]
    if first[0] == second[0] or first[3] != second[3]:
        return None
    offsets = {
        parameter: (char[0] if char else int(number or 0)) + bool(increment)
        for parameter, char, number, _ in (first, second)
    }
    lead, between, end = (text.replace(b"%%", b"%") for text in (before + after, between, end))
    encoding = next(name for name, code in ENCODINGS.items() if code == first[3])
    return Addressing(lead, first[0] == b"1", encoding, between, end, offsets[b"1"], offsets[b"2"])
