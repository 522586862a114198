"""Tables that map a terminal's codes to actions.

A code is a string of bytes that the terminal acts on. One with parameters is matched by a Pattern,
which gives back the numbers that the code was made from.
"""

import re
from bisect import bisect_right, insort
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..draw.frame import Size

Values = tuple[int, ...]
_MOST_PAIRS_A_SIDE = 64
_CACHE_SIZE = 8192
# The parser performs these two actions itself.
SKIP = "skip"  # discard text up to the bytes that are the action's values
FOREIGN_CSI = "foreign_csi"  # discard the rest of an ECMA-48 sequence, on a terminal that has none
CSI = b"\x1b["


class Action(NamedTuple):
    """What a code asks for: the name of an effect, and its arguments."""

    name: str  # a key of state.ACTIONS, or SKIP or FOREIGN_CSI
    values: Values = ()


class Lookup(NamedTuple):
    """The result of looking bytes up in a CodeTable."""

    action: Action | None  # None unless the bytes are a whole code
    is_prefix: bool  # whether a longer code begins with them


def _is_prefix(start: bytes, ordered: Sequence[bytes]) -> bool:
    """Whether `start` is a proper prefix of one of these sorted strings."""
    after = bisect_right(ordered, start)
    return after < len(ordered) and ordered[after].startswith(start)


class _PatternField:
    """One part of a Pattern: the strings that may stand there, and the values of each."""

    def __init__(self, meanings: Mapping[bytes, Values]) -> None:
        self.meanings = meanings
        self.ordered = sorted(meanings)
        self.lengths = sorted(set(map(len, meanings)))


class Pattern:
    """All the codes that one template can give, as a sequence of fields."""

    def __init__(self, fields: Sequence[Mapping[bytes, Values]], *, swapped: bool = False) -> None:
        """With `swapped`, the second parameter's field comes before the first's."""
        self._fields = [_PatternField(field) for field in fields if set(field) != {b""}]
        self._swapped = swapped
        # What every code of this pattern begins with.
        self.start = _common_start(self._fields[0].ordered) if self._fields else b""

    def read(self, data: bytes) -> tuple[Values | None, bool]:
        """The values, if the bytes are a whole code, and whether a longer code begins with them."""
        values, is_prefix = self._read(data, 0)
        return values[::-1] if values and self._swapped else values, is_prefix

    def _read(self, data: bytes, index: int) -> tuple[Values | None, bool]:
        if index == len(self._fields):
            return None if data else (), False
        field = self._fields[index]
        values, is_prefix = None, _is_prefix(data, field.ordered)
        for length in field.lengths:
            if length <= len(data) and data[:length] in field.meanings:
                rest, goes_on = self._read(data[length:], index + 1)
                is_prefix |= goes_on
                if rest is not None:
                    values = field.meanings[data[:length]] + rest
        return values, is_prefix


def with_wildcards(source: bytes, *, as_values: bool = False) -> Pattern:
    """The pattern of a string in which %c is any byte. It may give those bytes as its values."""
    any_byte = {bytes([byte]): (byte,) if as_values else () for byte in range(256)}
    return Pattern(
        [any_byte if part == b"%c" else {part: ()} for part in re.split(b"(%c)", source)]
    )


def invert_template(expand: Callable[..., bytes], parameters: int, count: int) -> Pattern:
    """The pattern of all that `expand` gives for values below `count`. The lowest value wins.

    One parameter is varied at a time, and a code is split where the later one begins to show. So
    the cost is rows plus columns, and not rows times columns.
    """
    if parameters == 1:
        return Pattern([_field([expand(value) for value in range(count)])])
    first = [expand(value, 0) for value in range(count)]
    second = [expand(0, value) for value in range(count)]
    swapped = len(_common_start(second)) < len(_common_start(first))
    early, late = (second, first) if swapped else (first, second)
    split = len(_common_start(late))
    heads = [code.removesuffix(late[0][split:]) for code in early]
    pattern = Pattern([_field(heads), _field([code[split:] for code in late])], swapped=swapped)
    if all(pattern.read(expand(*pair))[0] == pair for pair in ((1, 2), (3, 11), (12, 13))):
        return pattern
    # Here one field depends on both parameters, as a region's height does.
    pairs = product(reversed(range(min(count, _MOST_PAIRS_A_SIDE))), repeat=2)
    return Pattern([{expand(*pair): pair for pair in pairs}])


def _common_start(codes: list[bytes]) -> bytes:
    first, last = min(codes), max(codes)
    return first[: next((n for n, byte in enumerate(first) if byte != last[n]), len(first))]


def _field(texts: list[bytes]) -> dict[bytes, Values]:
    return {texts[value]: (value,) for value in reversed(range(len(texts)))}


class CodeTable:
    """A set of codes, each with its action.

    Of two codes with the same bytes the later wins, but a fixed code beats a pattern.
    """

    def __init__(self, size: Size, text_bytes: Iterable[int]) -> None:
        """`text` matches a run of those `text_bytes` with which no code begins."""
        self._size = size
        self._text_bytes = set(text_bytes)
        self._fixed: dict[bytes, Action] = {}
        self._ordered: list[bytes] = []
        self._patterns: list[tuple[Pattern, Action]] = []
        self.lookup = lru_cache(_CACHE_SIZE)(self._lookup)
        self._patterns_for = lru_cache(_CACHE_SIZE)(self._patterns_that_begin)
        self.text = self._text_pattern()

    def add(self, code: bytes | Pattern, action: Action) -> None:
        """Add a code. The values that a pattern reads go before those of its action."""
        if isinstance(code, Pattern):
            self._patterns.insert(0, (code, action))
        else:
            self._fixed[code] = action
            insort(self._ordered, code)
        self.lookup.cache_clear()
        self._patterns_for.cache_clear()
        start = code.start if isinstance(code, Pattern) else code
        first_bytes = set(start[:1] or (n for n in range(256) if any(self.lookup(bytes([n])))))
        if first_bytes & self._text_bytes:
            self._text_bytes -= first_bytes
            self.text = self._text_pattern()

    def _text_pattern(self) -> re.Pattern[bytes]:
        choices = re.escape(bytes(sorted(self._text_bytes)))
        return re.compile(b"[%s]+" % choices if choices else b"(?!)")

    def _patterns_that_begin(self, start: bytes) -> list[tuple[Pattern, Action]]:
        return [each for each in self._patterns if start.startswith(each[0].start[: len(start)])]

    def _lookup(self, data: bytes) -> Lookup:
        found = [self._fixed[data]] if data in self._fixed else []
        is_prefix = _is_prefix(data, self._ordered)
        for pattern, action in self._patterns_for(data[:2]):
            values, goes_on = pattern.read(data)
            is_prefix |= goes_on
            if values is not None:
                found.append(Action(action.name, values + action.values))
        if len(found) > 1:
            found.sort(key=self._off_screen)
        return Lookup(found[0] if found else None, is_prefix)

    def _off_screen(self, action: Action) -> int:
        """How many coordinates are off the screen. Of two readings of an address, fewer wins."""
        if action.name != "address":
            return 0
        return sum(value >= side for value, side in zip(action.values, self._size, strict=True))


class CodeTables(NamedTuple):
    """The two tables of one terminal."""

    own: CodeTable | None  # None where ECMA-48 is the terminal's only language
    ecma: CodeTable  # the codes that do not mean what ECMA-48 says
