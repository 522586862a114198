"""The interface for background jobs, and the runners that work in this process.

workers.py has the runner that uses other processes.
"""

import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

Result = TypeVar("Result")

_USUAL_SEARCH_SECONDS = 0.05


class SearchLimits(NamedTuple):
    """The time and the memory that one attempt at a search may use."""

    seconds: float
    megabytes: float


class Job(Generic[Result]):
    """A handle on work that has been submitted. Its owner polls `result`, or gives a callback."""

    def __init__(self, then: Callable[[Result], object] | None = None) -> None:
        self.result: Result | None = None  # None until the work is done
        self.progress: Any = None  # the work's latest report, if it runs in this process
        self._then = then
        self._cancelled = False

    def cancel(self) -> None:
        """Discard the result. Work that polls `is_cancelled` also stops early."""
        self._cancelled = True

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
        self, function: Callable[[], Result], then: Callable[[Result], object] | None = None
    ) -> Job[Result]:
        """Run a function that takes a fraction of a second, and pass its result to `then`."""
        return self.submit_long(partial(ignoring_job, function), 0, then)

    def submit_long(
        self, work: Work[Result], seconds: float, then: Callable[[Result], object] | None = None
    ) -> Job[Result]:
        """Run work that may take about `seconds`, and pass its result to `then`."""
        job = Job(then)
        self._start(job, work, seconds)
        return job

    def _start(self, job: Job[Result], work: Work[Result], seconds: float) -> None:
        job.finish(work(job))


class LocalJobRunner(JobRunner):
    """The runner for one player: a short job runs at once, and a long one in its own thread."""

    def _start(self, job: Job[Result], work: Work[Result], seconds: float) -> None:
        run = partial(super()._start, job, work, seconds)
        if seconds:
            thread = threading.Thread(target=run, daemon=True)
            thread.start()
            # Most searches end within this time, so the screen need not say that one is running.
            thread.join(_USUAL_SEARCH_SECONDS)
        else:
            run()


LOCAL_RUNNER = LocalJobRunner(SearchLimits(seconds=15, megabytes=400))


class ThreadJobRunner(JobRunner):
    """The runner for an event loop's blocking calls: one thread runs the jobs in order.

    ThreadPoolExecutor would not do, because Python waits for its threads at exit, however long
    a disk makes them hang.
    """

    def __init__(self, post: Callable[[Callable[[], None]], None]) -> None:
        """`post` has the loop call a function. Callbacks run, and exceptions are raised, there."""
        super().__init__()
        self._post = post
        self._queue: queue.SimpleQueue[tuple[Job[Any], Work[Any]] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run_jobs, daemon=True)
        self._thread.start()

    def _start(self, job: Job[Result], work: Work[Result], seconds: float) -> None:
        self._queue.put((job, work))

    def _run_jobs(self) -> None:
        for job, work in iter(self._queue.get, None):
            try:
                outcome = partial(job.finish, work(job))
            except Exception as error:
                outcome = partial(reraise, error)
            try:
                self._post(outcome)
            except OSError:  # The loop has closed.
                return

    def close(self, timeout: float) -> None:
        """Wait for the jobs that are queued, but for no more than `timeout` seconds."""
        self._queue.put(None)
        self._thread.join(timeout)


def reraise(error: Exception) -> None:
    raise error
