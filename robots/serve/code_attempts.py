"""Checking the resume codes that visitors enter, slowly enough that none can be guessed."""

from collections.abc import Callable
from typing import NamedTuple

from ..engine.jobs import Callback
from .limits import Limits, TokenBucket
from .loop import LoopTask


class CodeAttempt(NamedTuple):
    """A code that a visitor has entered."""

    is_right: Callable[[], bool]
    source: str  # its line or address, or its connection if the address is not known
    remote: bool


class CodeAttemptLimiter(LoopTask):
    """A rate limit on wrong resume codes, from each source and from all callers.

    A source past its own limit is refused. Past the callers' common limit an attempt waits its turn
    instead, so that nobody can lock another out. A right code waits too, because a quick answer
    would let a guesser test codes without waiting.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._by_source: dict[str, TokenBucket] = {}
        most = limits.wrong_codes_of_callers
        self._of_callers = TokenBucket(most / limits.code_seconds, most)
        self._waiting: dict[object, tuple[CodeAttempt, Callback[bool]]] = {}  # by visit

    def refuses(self, attempt: CodeAttempt, now: float) -> bool:
        own = self._by_source.get(attempt.source)
        return own is not None and own.left(now) < 1

    def must_wait(self, attempt: CodeAttempt, now: float) -> bool:
        return attempt.remote and (bool(self._waiting) or now < self._of_callers.ready_at(1))

    def check(self, attempt: CodeAttempt, now: float) -> bool:
        """Whether the code is right. A wrong one is counted."""
        if attempt.is_right():
            return True
        most = self._limits.wrong_codes
        self._by_source = {s: b for s, b in self._by_source.items() if b.left(now) < most}
        fresh = TokenBucket(1 / self._limits.code_seconds, most)
        self._by_source.setdefault(attempt.source, fresh).spend(1, now)
        if attempt.remote:
            self._of_callers.spend(1, now)
        return False

    def enqueue(self, visit: object, attempt: CodeAttempt, then: Callback[bool]) -> None:
        """Check the code in its turn, and tell `then`. A visit has only one place in the queue."""
        self._waiting[visit] = attempt, then
        self.wake()

    def withdraw(self, visit: object) -> None:
        self._waiting.pop(visit, None)

    def turn(self, now: float, readable: bool) -> None:
        while self._waiting and now >= self._of_callers.ready_at(1):
            attempt, then = self._waiting.pop(next(iter(self._waiting)))
            then(self.check(attempt, now))
        if self._waiting:
            self.due = self._of_callers.ready_at(1)
