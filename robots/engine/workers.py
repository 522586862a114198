"""Running jobs on workers: a thread for calls that block, and processes for computation."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from ..crt.links.host import system
from .jobs import Job, JobRunner, Result, SearchLimits, Work, ignoring_job

Item = TypeVar("Item")

MAX_QUEUED_JOBS = 4  # of one runner, in each queue
QUICK_SECONDS = 0.25  # A job that may take longer goes to the slow queue.
_JOB_TIMEOUT_SECONDS = 60
_POLL_SECONDS = 0.1
_CLOSE_SECONDS = 2
_ITEMS_AHEAD = 100  # for each core, so that the others have work while one has a slow item


class WorkerError(Exception):
    """A job raised an exception in a worker process, or too many jobs were queued."""


class WorkerDiedError(WorkerError):
    """A worker process ended, or could not be started, before it returned a result."""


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


class WorkerProcess:
    """A child process that reads pickled work on stdin and writes pickled results to stdout.

    It is a new interpreter, not a fork, so it holds no copy of our sockets and file locks.
    """

    def __init__(self, *, low_priority: bool = False) -> None:
        command = f"from {__name__} import run_worker; run_worker({low_priority})"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,
            )
        except OSError as error:
            raise WorkerDiedError(f"cannot start a worker process: {error.strerror}") from None
        self.kill = self._process.kill

    def run(self, work: Work[Result], job: Job[Result] | None = None) -> Result:
        """Block until the result arrives. Given a `job`, the work can be cancelled or time out."""
        assert self._process.stdout
        try:
            self._send(work)
            with self._watching(job) if job else contextlib.nullcontext():
                outcome: Result | WorkerError = pickle.load(self._process.stdout)
        except Exception:  # Unpickling data that was cut short can raise almost anything.
            raise WorkerDiedError("a worker process died, perhaps for lack of memory") from None
        if isinstance(outcome, WorkerError):
            raise outcome
        return outcome

    def _send(self, message: Work[Any] | None) -> None:
        assert self._process.stdin
        self._process.stdin.write(pickle.dumps(message))
        self._process.stdin.flush()

    @contextlib.contextmanager
    def _watching(self, job: Job[Any]) -> Generator[None, None, None]:
        """Meanwhile, a thread passes a cancellation on, and kills the worker if it overruns."""
        done, deadline = threading.Event(), time.monotonic() + _JOB_TIMEOUT_SECONDS

        def watch() -> None:
            with contextlib.suppress(OSError, ValueError):  # The pipe has been closed.
                while not done.wait(_POLL_SECONDS):
                    if time.monotonic() > deadline:
                        self.kill()
                    elif job.is_cancelled():
                        self._send(None)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self.kill()


def run_worker(low_priority: bool) -> None:
    """The worker process's main function. None in place of work cancels the work before it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if low_priority:
        system.lower_priority()
    received: queue.SimpleQueue[tuple[Work[Any], Job[Any]]] = queue.SimpleQueue()

    def receive() -> None:
        job: Job[Any] = Job()
        try:
            while True:
                if work := pickle.load(sys.stdin.buffer):
                    job = Job()
                    received.put((work, job))
                else:
                    job.cancel()
        finally:
            os._exit(0)  # The parent has gone, so stop even in the middle of a long job.

    threading.Thread(target=receive, daemon=True).start()
    while True:
        work, job = received.get()
        try:
            outcome = pickle.dumps(work(job))
        except Exception as error:
            outcome = pickle.dumps(WorkerError(f"{type(error).__name__}: {error}"))
        sys.stdout.buffer.write(outcome)
        sys.stdout.buffer.flush()


class _QueuedJob(NamedTuple):
    """A job that waits for a worker, with its work and the function to call if that fails."""

    job: Job[Any]
    work: Work[Any]
    on_error: Callable[[WorkerError], None]


class WorkerQueue:
    """A round-robin queue for one worker, which is started when first needed and if it dies."""

    def __init__(self, post: Callable[[Callable[[], None]], None]) -> None:
        """`post` has the event loop call a function."""
        self._thread = ThreadJobRunner(post)
        self._worker: WorkerProcess | None = None
        self._queues: dict[JobRunner, deque[_QueuedJob]] = {}  # in the order of their turns
        self._busy = self._closed = False

    def add(self, runner: JobRunner, queued: _QueuedJob) -> None:
        own = deque(each for each in self._queues.get(runner, ()) if not each.job.is_cancelled())
        if len(own) >= MAX_QUEUED_JOBS:
            raise WorkerError("too many jobs at once")
        own.append(queued)
        self._queues[runner] = own
        self._start_next()

    def _start_next(self) -> None:
        while self._queues and not self._busy:
            runner = next(iter(self._queues))
            own = self._queues.pop(runner)
            queued = own.popleft()
            if own:
                self._queues[runner] = own
            if not queued.job.is_cancelled():
                self._busy = True
                self._thread.submit(partial(self._run, queued), partial(self._finish, queued))

    def _run(self, queued: _QueuedJob, *, retry: bool = True) -> object:
        """Runs in the queue's thread. If the worker has been killed, a new one tries once more."""
        try:
            self._worker = self._worker or WorkerProcess(low_priority=True)
            return self._worker.run(queued.work, queued.job)
        except WorkerDiedError as error:
            self._close_worker()
            return self._run(queued, retry=False) if retry and not self._closed else error
        except Exception as error:  # Whatever went wrong, the next job must still be started.
            return WorkerError(error)

    def _finish(self, queued: _QueuedJob, outcome: object) -> None:
        self._busy = False
        self._start_next()
        if not isinstance(outcome, WorkerError):
            queued.job.finish(outcome)
        elif not queued.job.is_cancelled():
            queued.on_error(outcome)

    def _close_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def close(self) -> None:
        self._closed = True
        if worker := self._worker:
            worker.kill()
        self._thread.close(_CLOSE_SECONDS)
        self._close_worker()


class ProcessJobRunner(JobRunner):
    """One client's access to two shared workers, so that no quick job waits behind a slow one."""

    def __init__(
        self,
        quick: WorkerQueue,
        slow: WorkerQueue,
        limits: SearchLimits,
        on_error: Callable[[WorkerError], None],
    ) -> None:
        """A search is first tried briefly on the quick worker, and then with the full `limits`."""
        super().__init__(limits._replace(seconds=QUICK_SECONDS), limits)
        self._quick, self._slow, self._on_error = quick, slow, on_error

    def _start(self, job: Job[Result], work: Work[Result], seconds: float) -> None:
        worker_queue = self._slow if seconds > QUICK_SECONDS else self._quick
        worker_queue.add(self, _QueuedJob(job, work, self._on_error))


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """Like `map`, with a worker process for each core. Raises WorkerError.

    Items are taken only a little ahead of the results, so there may be any number. The standard
    process pools would not do: one hangs when a worker dies, and the other cannot stop work that
    has begun.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    items = iter(items)
    first = list(islice(items, os.cpu_count() or 1))
    cores, items = len(first), chain(first, items)
    if cores < 2:
        yield from map(function, items)
        return
    idle: queue.SimpleQueue[WorkerProcess] = queue.SimpleQueue()

    def run(item: Item) -> Result:
        worker = idle.get()
        try:
            work: Work[Result] = partial(ignoring_job, partial(function, item))
            return worker.run(work)
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(cores) as threads, contextlib.ExitStack() as cleanup:
        with system.ctrl_c_ignored():
            for _ in range(cores):
                idle.put(cleanup.enter_context(contextlib.closing(WorkerProcess())))
        cleanup.callback(threads.shutdown, wait=False, cancel_futures=True)
        futures = (threads.submit(run, item) for item in items)
        pending = deque(islice(futures, cores * _ITEMS_AHEAD))
        while pending:
            # On Windows, Ctrl-C does not interrupt a wait that has no timeout.
            if wait([pending[0]], _POLL_SECONDS).done:
                yield pending.popleft().result()
                pending.extend(islice(futures, 1))
