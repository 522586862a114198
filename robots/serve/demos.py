"""Demonstrations, each played once by a worker and then shown at any number of stations."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..engine.jobs import Job, JobRunner
from ..engine.rules import Setup
from ..engine.workers import WorkerError
from ..games import catalog
from ..menu.replay import ReplayStep
from .limits import SEARCH_LIMITS

_SHOWN_SECONDS = 25
_MOST_STEPS = 2000
_SEARCH_LIMITS = SEARCH_LIMITS._replace(seconds=1)
_RECORDING_SECONDS = 10  # roughly
_FRESH_SECONDS = 600
_KEPT = 24


class Demo(NamedTuple):
    setup: Setup
    steps: list[ReplayStep]


def record(setup: Setup, _job: Job[Demo] | None = None) -> Demo:
    """The beginning of a game that the computer plays."""
    game, match = catalog.find(setup.game), catalog.new_match(setup)
    referee = game.referee(match, True, JobRunner(_SEARCH_LIMITS))
    steps, seconds = [ReplayStep(match.state, 0)], 0.0
    for _ in range(_MOST_STEPS):
        deadline = referee.deadline()
        if deadline is None or match.over or seconds > _SHOWN_SECONDS:
            break
        length = match.length
        referee.advance(deadline)
        # Where a replay hurries through the clock's ticks, this leaves them out.
        waiting = game.pace.delay(match.last_move) < game.pace.usual
        if match.length > length and not waiting:
            steps.append(ReplayStep(match.state, game.pace.usual))
            seconds += game.pace.usual
    return Demo(setup, steps)


class _Kept(NamedTuple):
    demo: Demo
    made_at: float


class Demos:
    def __init__(
        self,
        new_job_runner: Callable[[Callable[[WorkerError], None]], JobRunner],
        report: Callable[[str], None],
    ) -> None:
        self._jobs, self._report = new_job_runner(self._fail), report
        self._kept: dict[tuple[str, int, int], _Kept] = {}
        self._making: Job[Demo] | None = None

    def _fail(self, error: WorkerError) -> None:
        self._making = None
        self._report(f"no demonstration: {error}")

    def like(self, setup: Setup, now: float) -> Demo | None:
        """A demonstration of that game and field, if one is ready. If not, one is ordered."""
        if self._making and (made := self._making.result):
            self._making = None
            self._kept.pop(_kind(made.setup), None)
            self._kept[_kind(made.setup)] = _Kept(made, now)
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]
        kept = self._kept.get(_kind(setup))
        if self._making is None and (kept is None or now > kept.made_at + _FRESH_SECONDS):
            self._making = self._jobs.submit_long(partial(record, setup), _RECORDING_SECONDS)
        return kept.demo if kept else None


def _kind(setup: Setup) -> tuple[str, int, int]:
    return setup.game, setup.rows, setup.columns
