"""A terminal's codes, and what each asks for."""

import re
from bisect import insort
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ..crt.draw.frame import Size
from .patterns import Pattern, Values, begins_one

_REMEMBERED = 8192


class Action(NamedTuple):
    name: str  # in actions.ACTIONS
    values: Values = ()


class Step(NamedTuple):
    """What the bytes so far amount to."""

    action: Action | None
    may_go_on: bool


class Codebook:
    """Of two codes with the same bytes the later wins, but a fixed code beats a pattern."""

    def __init__(self, size: Size, text_bytes: Iterable[int]) -> None:
        """`text_bytes` are those that can be passed on in runs, unless a code begins with one."""
        self._size = size
        self._text_bytes = set(text_bytes)
        self._fixed: dict[bytes, Action] = {}
        self._ordered: list[bytes] = []
        self._patterns: list[tuple[Pattern, Action]] = []
        self.step = lru_cache(_REMEMBERED)(self._step)
        self._patterns_for = lru_cache(_REMEMBERED)(self._patterns_that_begin)
        self.text = self._text_pattern()

    def add(self, code: bytes | Pattern, action: Action) -> None:
        """A pattern's values go before those of its action."""
        if isinstance(code, Pattern):
            self._patterns.insert(0, (code, action))
        else:
            self._fixed[code] = action
            insort(self._ordered, code)
        self.step.cache_clear()
        self._patterns_for.cache_clear()
        first_bytes = code.first_bytes if isinstance(code, Pattern) else {code[0]}
        if first_bytes & self._text_bytes:
            self._text_bytes -= first_bytes
            self.text = self._text_pattern()

    def _text_pattern(self) -> re.Pattern[bytes]:
        choices = re.escape(bytes(sorted(self._text_bytes)))
        return re.compile(b"[%s]+" % choices if choices else b"(?!)")

    def _patterns_that_begin(self, start: bytes) -> list[tuple[Pattern, Action]]:
        return [each for each in self._patterns if start.startswith(each[0].start[: len(start)])]

    def _step(self, data: bytes) -> Step:
        found = [self._fixed[data]] if data in self._fixed else []
        may_go_on = begins_one(data, self._ordered)
        for pattern, action in self._patterns_for(data[:2]):
            reading = pattern.read(data)
            may_go_on |= reading.may_go_on
            if reading.values is not None:
                found.append(Action(action.name, reading.values + action.values))
        if len(found) > 1:
            found.sort(key=self._overshoot)
        return Step(found[0] if found else None, may_go_on)

    def _overshoot(self, action: Action) -> int:
        """Where there are several forms of address, the one that is on the screen is meant."""
        if action.name != "address":
            return 0
        return sum(value >= side for value, side in zip(action.values, self._size, strict=True))
