"""The interface for background jobs, and the runner that a single player uses.

The other runners are in workers.py, which is not imported at start-up.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

Result = TypeVar("Result")
Callback = Callable[[Result], object]

_USUAL_SEARCH_SECONDS = 0.05


class SearchLimits(NamedTuple):
    """The time and the memory that one attempt at a search may use."""

    seconds: float
    megabytes: float


class Job(Generic[Result]):
    """A handle on work that has been submitted. Its owner polls `result`, or gives a callback."""

    def __init__(self, work: "Work[Result]", seconds: float, then: Callback[Result] | None) -> None:
        self.work, self.seconds = work, seconds
        self.result: Result | None = None  # None until the work is done
        self.progress: Any = None  # the work's latest report, if it runs in this process
        self.interrupt: Callable[[], object] | None = None  # stops work in another process
        self._then = then
        self._cancelled = False

    def cancel(self) -> None:
        """Discard the result. Work that polls `is_cancelled` also stops early."""
        self._cancelled = True
        if self.interrupt:
            self.interrupt()

    def is_cancelled(self) -> bool:
        return self._cancelled

    def report(self, progress: object) -> None:
        self.progress = progress

    def finish(self, result: Result) -> None:
        """The runner calls this with what the work returned."""
        if not self._cancelled:
            self.result = result
            if self._then:
                self._then(result)


# Long work is given a Job, so that it can poll for cancellation and report its progress.
Work = Callable[[Job[Result]], Result]


def ignoring_job(function: Callable[[], Result], _job: Job[Result]) -> Result:
    """Adapts a plain function to `Work`. Unlike a lambda, a partial of this can be pickled."""
    return function()


class JobRunner:
    """Runs jobs. This base class runs each at once, in the caller's thread.

    A subclass may use another process, so work must be picklable and may be given copies of its
    arguments. A search should try each of `search_limits` in turn, until it has a final result.
    """

    def __init__(self, *search_limits: SearchLimits) -> None:
        self.search_limits = search_limits

    def submit(
        self, function: Callable[[], Result], then: Callback[Result] | None = None
    ) -> Job[Result]:
        """Run a function that takes a fraction of a second, and pass its result to `then`."""
        return self.submit_long(partial(ignoring_job, function), 0, then)

    def submit_long(
        self, work: Work[Result], seconds: float, then: Callback[Result] | None = None
    ) -> Job[Result]:
        """Run work that may take about `seconds`, and pass its result to `then`."""
        job = Job(work, seconds, then)
        self._start(job)
        return job

    def _start(self, job: Job[Result]) -> None:
        job.finish(job.work(job))


class LocalJobRunner(JobRunner):
    """The runner for one player: a short job runs at once, and a long one in its own thread."""

    def _start(self, job: Job[Result]) -> None:
        if job.seconds:
            thread = threading.Thread(target=super()._start, args=[job], daemon=True)
            thread.start()
            # Most searches end within this time, so the screen need not say that one is running.
            thread.join(_USUAL_SEARCH_SECONDS)
        else:
            super()._start(job)


LOCAL_RUNNER = LocalJobRunner(SearchLimits(seconds=15, megabytes=400))
