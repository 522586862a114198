"""Running jobs on workers: a thread for calls that block, and processes for computation."""

import contextlib
import multiprocessing
import os
import queue
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from functools import partial
from itertools import chain, islice
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from ..crt.links.host import system
from .jobs import Job, JobRunner, Result, SearchLimits

Item = TypeVar("Item")

MAX_QUEUED_JOBS = 4  # of one runner, in each queue
QUICK_SECONDS = 0.25  # A job that may take longer goes to the slow queue.
_JOB_TIMEOUT_SECONDS = 60
_POLL_SECONDS = 0.1
_ITEMS_AHEAD = 100  # for each core, so that the others have work while one has a slow item


class WorkerError(Exception):
    """A job failed in a worker process, its worker died, or too many jobs were queued."""


_OnError = Callable[[WorkerError], None]


class ThreadJobRunner(JobRunner):
    """The runner for an event loop's blocking calls: one thread runs the jobs in order.

    ThreadPoolExecutor would not do, because Python waits for its threads at exit, however long
    a disk makes them hang.
    """

    def __init__(self, post: Callable[[Callable[[], None]], None]) -> None:
        """`post` has the loop call a function. Callbacks run, and exceptions are raised, there."""
        super().__init__()
        self._post = post
        self._queue: queue.SimpleQueue[Job[Any] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run_jobs, daemon=True)
        self._thread.start()

    def _start(self, job: Job[Result]) -> None:
        self._queue.put(job)

    def _run_jobs(self) -> None:
        for job in iter(self._queue.get, None):
            try:
                outcome = partial(job.finish, job.work(job))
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


class _Pool(ProcessPoolExecutor):
    """A pool of worker processes. Killing them makes every unfinished job fail.

    The workers are new interpreters, not forks, so they hold none of our sockets and locks.
    """

    def __init__(self, size: int, *, low_priority: bool = False) -> None:
        # They must import nothing from the current folder, and print nothing if we are killed.
        os.environ.update(PYTHONSAFEPATH="1", PYTHONWARNINGS="ignore:resource_tracker")
        context = multiprocessing.get_context("spawn")
        super().__init__(size, context, _set_up_worker, (low_priority,))
        self._workers: set[BaseProcess] = set()
        # If a worker is killed while it sends a result, the pool waits for the rest for as long as
        # its own end of that pipe is open. It has no public way to close that.
        self._close_result_pipe = self._result_queue._writer.close  # type: ignore[attr-defined]

    def start(self, function: Callable[[Item], Result], item: Item) -> Future[Result]:
        """Submit a job, and note any worker that is started for it."""
        others = set(multiprocessing.active_children())
        with system.ctrl_c_ignored() if not self._workers else contextlib.nullcontext():
            future = self.submit(function, item)
        self._workers |= set(multiprocessing.active_children()) - others
        return future

    def kill(self) -> None:
        for worker in list(self._workers):
            worker.kill()
        self._close_result_pipe()

    def close(self) -> None:
        self.kill()
        self.shutdown()


def _set_up_worker(low_priority: bool) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    if low_priority:
        system.lower_priority()


def _worker_error(error: BaseException) -> WorkerError:
    if isinstance(error, BrokenExecutor):
        return WorkerError("a worker process died, perhaps for lack of memory")
    return WorkerError(f"{type(error).__name__}: {error}")


class WorkerQueue:
    """A round-robin queue for one worker process, which is started when first needed."""

    def __init__(self, post: Callable[[Callable[[], None]], None]) -> None:
        """`post` has the event loop call a function."""
        self._post = post
        self._pool: _Pool | None = None
        self._queues: dict[ProcessJobRunner, deque[Job[Any]]] = {}  # in the order of their turns
        self._busy = False

    def add(self, runner: "ProcessJobRunner", job: Job[Any]) -> None:
        own = deque(each for each in self._queues.get(runner, ()) if not each.is_cancelled())
        if len(own) >= MAX_QUEUED_JOBS:
            raise WorkerError("too many jobs at once")
        own.append(job)
        self._queues[runner] = own
        self._start_next()

    def _start_next(self) -> None:
        while self._queues and not self._busy:
            runner = next(iter(self._queues))
            own = self._queues.pop(runner)
            job = own.popleft()
            if own:
                self._queues[runner] = own
            if not job.is_cancelled():
                self._busy = True
                self._run(job, runner.on_error, may_retry=True)

    def _run(self, job: Job[Any], on_error: _OnError, may_retry: bool) -> None:
        future: Future[object] = Future()
        try:
            self._pool = self._pool or _Pool(1, low_priority=True)
            copy = Job(job.work, job.seconds, None)  # The callback cannot be pickled.
            future = self._pool.start(job.work, copy)
        except (OSError, RuntimeError) as error:
            future.set_exception(error)
        pool = self._pool

        def stop() -> None:
            if pool and not future.done():
                pool.kill()

        def done(_: Future[object]) -> None:
            timeout.cancel()
            with contextlib.suppress(OSError):  # The loop has closed.
                self._post(partial(self._finish, job, on_error, future, may_retry))

        # Cancelling kills the worker, and a new one takes longer to start than a quick job to end.
        if job.seconds > QUICK_SECONDS:
            job.interrupt = stop
        timeout = threading.Timer(_JOB_TIMEOUT_SECONDS, stop)
        timeout.daemon = True
        timeout.start()
        future.add_done_callback(done)

    def _finish(
        self, job: Job[Any], on_error: _OnError, future: Future[object], may_retry: bool
    ) -> None:
        is_wanted, error = not job.is_cancelled(), future.exception()
        if isinstance(error, BrokenExecutor):
            self.close()
            if is_wanted and may_retry:
                self._run(job, on_error, may_retry=False)
                return
        self._busy = False
        self._start_next()
        if is_wanted and error:
            on_error(_worker_error(error))
        elif is_wanted:
            job.finish(future.result())

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()


class ProcessJobRunner(JobRunner):
    """One client's access to two shared workers, so that no quick job waits behind a slow one."""

    def __init__(
        self, quick: WorkerQueue, slow: WorkerQueue, limits: SearchLimits, on_error: _OnError
    ) -> None:
        """A search is first tried briefly on the quick worker, and then with the full `limits`."""
        super().__init__(limits._replace(seconds=QUICK_SECONDS), limits)
        self._quick, self._slow, self.on_error = quick, slow, on_error

    def _start(self, job: Job[Result]) -> None:
        worker_queue = self._slow if job.seconds > QUICK_SECONDS else self._quick
        worker_queue.add(self, job)


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """Like `map`, with a worker process for each core. Raises WorkerError.

    Items are taken only a little ahead of the results, so there may be any number.
    """
    items = iter(items)
    first = list(islice(items, os.cpu_count() or 1))
    cores, items = len(first), chain(first, items)
    if cores < 2:
        yield from map(function, items)
        return
    try:
        with contextlib.closing(_Pool(cores)) as pool:
            futures = (pool.start(function, item) for item in items)
            with system.ctrl_c_ignored():
                pending = deque(islice(futures, cores * _ITEMS_AHEAD))
            while pending:
                # On Windows, Ctrl-C does not interrupt a wait that has no timeout.
                if wait([pending[0]], _POLL_SECONDS).done:
                    yield pending.popleft().result()
                    pending.extend(islice(futures, 1))
    except Exception as error:
        raise _worker_error(error) from None
