"""Codes with parameters, read backwards: bytes -> the numbers that they were made from.

A template is taken apart by expanding it. One parameter is varied at a time, and what changes is
that parameter's field, so the cost is rows plus columns and not rows times columns.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

Values = tuple[int, ...]
_MOST_PAIRS_A_SIDE = 64


class Reading(NamedTuple):
    values: Values | None  # None unless the bytes are a whole code
    may_go_on: bool  # whether a longer code begins with them


def begins_one(start: bytes, ordered: Sequence[bytes]) -> bool:
    """Whether a longer one of these sorted strings has this start."""
    after = bisect_right(ordered, start)
    return after < len(ordered) and ordered[after].startswith(start)


class _Field:
    """The bytes that may stand in one place, and the values that each stands for."""

    def __init__(self, meanings: Mapping[bytes, Values]) -> None:
        self.meanings = meanings
        self.ordered = sorted(meanings)
        self.lengths = sorted(set(map(len, meanings)))


class Pattern:
    def __init__(self, fields: Sequence[Mapping[bytes, Values]], *, swapped: bool = False) -> None:
        """With `swapped`, the second parameter's field comes before the first's."""
        self._fields = [_Field(field) for field in fields if set(field) != {b""}]
        self._swapped = swapped
        is_fixed = all(len(field.lengths) == 1 for field in self._fields)
        self._length = sum(field.lengths[0] for field in self._fields) if is_fixed else None
        # What every code of this pattern begins with.
        self.start = _common_start(self._fields[0].ordered) if self._fields else b""

    @property
    def first_bytes(self) -> set[int]:
        found: set[int] = set()
        for field in self._fields:
            found.update(text[0] for text in field.meanings if text)
            if b"" not in field.meanings:
                break
        return found

    def read(self, data: bytes) -> Reading:
        values, may_go_on = self._read_whole(data) or self._read(data, 0)
        return Reading(values[::-1] if values and self._swapped else values, may_go_on)

    def _read_whole(self, data: bytes) -> Reading | None:
        """The usual case, quickly: a whole code whose fields each have one length."""
        if len(data) != self._length:
            return None
        values: Values = ()
        for field in self._fields:
            more = field.meanings.get(data[: field.lengths[0]])
            if more is None:
                return Reading(None, False)
            values, data = values + more, data[field.lengths[0] :]
        return Reading(values, False)

    def _read(self, data: bytes, index: int) -> Reading:
        if index == len(self._fields):
            return Reading(None if data else (), False)
        field = self._fields[index]
        values, may_go_on = None, begins_one(data, field.ordered)
        for length in field.lengths:
            if length <= len(data) and data[:length] in field.meanings:
                rest = self._read(data[length:], index + 1)
                may_go_on |= rest.may_go_on
                if rest.values is not None:
                    values = field.meanings[data[:length]] + rest.values
        return Reading(values, may_go_on)


def with_wildcards(source: bytes) -> Pattern:
    """The pattern of a string in which %c is any byte."""
    any_byte: dict[bytes, Values] = {bytes([byte]): () for byte in range(256)}
    return Pattern(
        [any_byte if part == b"%c" else {part: ()} for part in re.split(b"(%c)", source)]
    )


def inverse(expand: Callable[..., bytes], parameters: int, count: int) -> Pattern:
    """The pattern of all that `expand` gives for values below `count`. The lowest value wins."""
    if parameters == 1:
        return Pattern([{expand(value): (value,) for value in reversed(range(count))}])
    first = _vary([expand(value, 0) for value in range(count)])
    second = _vary([expand(0, value) for value in range(count)])
    swapped = len(second.before) < len(first.before)
    early, late = (second, first) if swapped else (first, second)
    between = late.before[len(early.before) + len(early.texts[0]) :]
    pattern = Pattern(
        [{early.before: ()}, early.field, {between: ()}, late.field, {late.after: ()}],
        swapped=swapped,
    )
    if all(pattern.read(expand(*pair)).values == pair for pair in ((1, 2), (3, 11), (12, 13))):
        return pattern
    # Here one field depends on both parameters, as a region's height does.
    pairs = product(reversed(range(min(count, _MOST_PAIRS_A_SIDE))), repeat=2)
    return Pattern([{expand(*pair): pair for pair in pairs}])


class _Variation(NamedTuple):
    before: bytes
    texts: list[bytes]  # by value
    after: bytes

    @property
    def field(self) -> dict[bytes, Values]:
        return {self.texts[value]: (value,) for value in reversed(range(len(self.texts)))}


def _common_start(codes: list[bytes]) -> bytes:
    first, last = min(codes), max(codes)
    return first[: next((n for n, byte in enumerate(first) if byte != last[n]), len(first))]


def _vary(codes: list[bytes]) -> _Variation:
    before = _common_start(codes)
    tails = [code[len(before) :] for code in codes]
    after = _common_start([tail[::-1] for tail in tails])[::-1]
    return _Variation(before, [tail[: len(tail) - len(after)] for tail in tails], after)
