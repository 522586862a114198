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
_MAX_STEPS = 2000
_SEARCH_LIMITS = SEARCH_LIMITS._replace(seconds=1)
_RECORDING_SECONDS = 10  # roughly
_FRESH_SECONDS = 600
_CACHE_SIZE = 24


class Demo(NamedTuple):
    setup: Setup
    steps: list[ReplayStep]


def record(setup: Setup, _job: Job[Demo] | None = None) -> Demo:
    """The beginning of a game that the computer plays."""
    game, match = catalog.find(setup.game), catalog.new_match(setup)
    referee = game.referee(match, True, JobRunner(_SEARCH_LIMITS))
    steps, seconds = [ReplayStep(match.state, 0)], 0.0
    for _ in range(_MAX_STEPS):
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


class _CachedDemo(NamedTuple):
    demo: Demo
    made_at: float


class DemoCache:
    def __init__(
        self,
        new_job_runner: Callable[[Callable[[WorkerError], None]], JobRunner],
        report: Callable[[str], None],
    ) -> None:
        self._jobs, self._report = new_job_runner(self._fail), report
        self._cache: dict[tuple[str, int, int], _CachedDemo] = {}
        self._job: Job[Demo] | None = None

    def _fail(self, error: WorkerError) -> None:
        self._job = None
        self._report(f"no demonstration: {error}")

    def get(self, setup: Setup, now: float) -> Demo | None:
        """A demonstration of that game and field, if one is ready. If not, one is ordered."""
        if self._job and (made := self._job.result):
            self._job = None
            self._cache.pop(_cache_key(made.setup), None)
            self._cache[_cache_key(made.setup)] = _CachedDemo(made, now)
            if len(self._cache) > _CACHE_SIZE:
                del self._cache[next(iter(self._cache))]
        cached = self._cache.get(_cache_key(setup))
        if self._job is None and (cached is None or now > cached.made_at + _FRESH_SECONDS):
            self._job = self._jobs.submit_long(partial(record, setup), _RECORDING_SECONDS)
        return cached.demo if cached else None


def _cache_key(setup: Setup) -> tuple[str, int, int]:
    return setup.game, setup.rows, setup.columns
