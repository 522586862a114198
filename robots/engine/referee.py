"""Running a match in time. The caller supplies the time, so several screens can share a match."""

from abc import ABC, abstractmethod
from typing import Generic

from .jobs import LOCAL_RUNNER, JobRunner
from .match import GameRules, Match
from .rules import Mover, State


class Referee(ABC, Generic[GameRules, State]):
    """A referee makes the moves of a match that are due to time passing, such as clock ticks.

    Call `advance` at each `deadline`, and before each move. Times are seconds since the referee
    was made. In a demonstration it also makes the moves that would wait for a person.
    """

    def __init__(
        self, match: Match[GameRules, State], demo: bool, jobs: JobRunner = LOCAL_RUNNER
    ) -> None:
        self.match = match
        self.rules = match.rules
        self.demo = demo
        self._jobs = jobs
        self.wants_next_game = False  # a demonstration has shown its end for long enough
        self._now = 0.0
        self._period_began = 0.0

    @property
    def state(self) -> State:
        return self.match.state

    @abstractmethod
    def _period(self) -> float | None:
        """Seconds between steps in the present state; None while only a seat can move."""

    @abstractmethod
    def _step(self) -> None: ...

    def deadline(self) -> float | None:
        """When something will next happen by itself, if ever."""
        period = self._period()
        return None if period is None else self._period_began + period

    def advance(self, now: float) -> None:
        """Take the step that is due, if any. Steps that a stall has missed are not made up."""
        passed, self._now = now - self._now, now
        period = self._period()
        if period is None:
            self._period_began += passed  # A period that was interrupted goes on where it was.
        elif now >= (due := self._period_began + period):
            self._period_began = due if now - due < period / 2 else now
            self._step()

    def play(self, seat: Mover, move: str) -> None:
        """Make a seat's move, and whatever follows at once. Raises Refused."""
        self.match.play_as(seat, move)

    def close(self) -> None:
        """Stop any work in the background."""

    def _restart_period(self) -> None:
        self._period_began = self._now
