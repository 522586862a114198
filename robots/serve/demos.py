"""Demonstrations, each played once by a worker and then shown at any number of stations."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..crt.links.host import system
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

_RunnerFactory = Callable[[Callable[[WorkerError], None]], JobRunner]


class Demo(NamedTuple):
    """A recording of the first positions of a game that the computer played."""

    setup: Setup
    steps: list[ReplayStep]
    expires_at: float = 0  # set by the cache


def record(setup: Setup, _job: Job[Demo] | None = None) -> Demo:
    """Have the computer play the beginning of a game. This runs in a worker process."""
    game, match = catalog.find(setup.game), catalog.new_match(setup)
    referee = game.referee(match, True, JobRunner(_SEARCH_LIMITS))
    steps, seconds = [ReplayStep(match.state, 0)], 0.0
    for _ in range(_MAX_STEPS):
        deadline = referee.deadline()
        if deadline is None or match.over or seconds > _SHOWN_SECONDS:
            break
        length = match.length
        referee.advance(deadline)
        # Moves that a replay shows faster than usual, such as a timer's ticks, are left out.
        waiting = game.pace.delay(match.last_move) < game.pace.usual
        if match.length > length and not waiting:
            steps.append(ReplayStep(match.state, game.pace.usual))
            seconds += game.pace.usual
    return Demo(setup, steps)


class DemoCache:
    """The demonstrations that all stations share, one for each game and field size."""

    def __init__(self, new_job_runner: _RunnerFactory, report: Callable[[str], None]) -> None:
        self._jobs, self._report = new_job_runner(self._fail), report
        self._cache: dict[tuple[str, int, int], Demo] = {}  # oldest first
        self._recording = False

    def get(self, setup: Setup) -> Demo | None:
        """A demonstration of that game and field size. A missing or old one is recorded anew."""
        demo = self._cache.get(_cache_key(setup))
        if not self._recording and (demo is None or system.clock() > demo.expires_at):
            self._jobs.submit_long(partial(record, setup), _RECORDING_SECONDS, self._add)
            self._recording = True
        return demo

    def _add(self, demo: Demo) -> None:
        key, self._recording = _cache_key(demo.setup), False
        self._cache.pop(key, None)
        self._cache[key] = demo._replace(expires_at=system.clock() + _FRESH_SECONDS)
        if len(self._cache) > _CACHE_SIZE:
            del self._cache[next(iter(self._cache))]

    def _fail(self, error: WorkerError) -> None:
        self._recording = False
        self._report(f"no demonstration: {error}")


def _cache_key(setup: Setup) -> tuple[str, int, int]:
    return setup.game, setup.rows, setup.columns
