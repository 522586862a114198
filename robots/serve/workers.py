"""Thinking in other processes, since a thread that thinks would hold the loop up.

There are two: one for jobs of a fraction of a second, so that no hint waits behind a hard puzzle,
and one for the long ones. In each, those who have asked take turns.
"""

import contextlib
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ..crt.links.host import system
from ..engine.jobs import Answer, Job, JobRunner
from ..games.ricochet.board import Puzzle
from ..games.ricochet.solver import Progress, Solution
from .loop import Loop, Task, ThreadExecutor
from .worker import Outcome, Work, answer, solve_within

GLANCE_SECONDS, SOLVER_SECONDS = 0.25, 8
MOST_WAITING = 4  # jobs of one asker, in each lane
_LONGEST_JOB_SECONDS = 60
_WATCH_SECONDS = 0.1
_START = f"from {__package__}.worker import main; main()"


class WorkerError(Exception):
    """A job failed, or there were too many."""


class _Order(NamedTuple):
    job: Work
    thought: Job[Any]  # for whether it is still wanted
    done: Callable[[Outcome], None]


class WorkerProcess(Task):
    """One worker process, started when it is first needed and again if it dies."""

    name = "worker"

    def __init__(self, loop: Loop) -> None:
        self._errands = ThreadExecutor(loop)
        self._process: subprocess.Popen[bytes] | None = None
        self._waiting: dict[object, deque[_Order]] = {}  # by asker, in the order of their turns
        self._running: _Order | None = None
        self._began = 0.0
        self._sent = self._closed = False
        loop.add(self)

    def order(self, asker: object, order: _Order) -> None:
        wanted = deque(o for o in self._waiting.get(asker, ()) if not o.thought.cancelled.is_set())
        if len(wanted) >= MOST_WAITING:
            raise WorkerError("too many jobs at once")
        wanted.append(order)
        self._waiting[asker] = wanted
        self._start_next()

    def _start_next(self) -> None:
        while self._running is None and self._waiting:
            asker = next(iter(self._waiting))
            orders = self._waiting.pop(asker)
            order = orders.popleft()
            if orders:
                self._waiting[asker] = orders
            if not order.thought.cancelled.is_set():
                self._running, self._began = order, system.clock()
                self.due = self._began + _WATCH_SECONDS
                self._errands.run(partial(self._carry_out, order.job), self._finish)

    def _finish(self, outcome: Outcome) -> None:
        order, self._running = self._running, None
        self._start_next()
        if order and not order.thought.cancelled.is_set():
            order.done(outcome)

    def turn(self, now: float, readable: bool) -> None:
        if self._running is None:
            return
        self.due = now + _WATCH_SECONDS
        process = self._process
        if not (process and process.stdin and self._sent):
            return
        if now > self._began + _LONGEST_JOB_SECONDS:
            self._began = now
            process.kill()
        elif self._running.thought.cancelled.is_set():
            with contextlib.suppress(OSError, ValueError):
                process.stdin.write(pickle.dumps(None))
                process.stdin.flush()

    def _carry_out(self, job: Work) -> Outcome:
        """In the lane's thread. A worker that was killed from outside costs only a second try."""
        for _ in range(2):
            try:
                return self._exchange(job)
            except Exception as error:  # Unpickling what was cut short raises almost anything.
                fault = f"the worker died ({type(error).__name__}: {error})"
                self._stop_process()
            finally:
                self._sent = False
            if self._closed:
                break
        return Outcome(fault=fault)

    def _exchange(self, job: Work) -> Outcome:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps(job))
        process.stdin.flush()
        self._sent = True
        outcome: Outcome = pickle.load(process.stdout)
        return outcome

    def _stop_process(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()
        self._errands.finish(patience=2)
        self._stop_process()


class Workers:
    def __init__(self, loop: Loop) -> None:
        self.quick, self.slow = WorkerProcess(loop), WorkerProcess(loop)


class ProcessJobRunner(JobRunner):
    """One asker's share of the workers: a visitor's, a shared match's, or attract mode's."""

    def __init__(self, workers: Workers, failed: Callable[[WorkerError], None]) -> None:
        self._workers, self._failed = workers, failed

    def ask(self, question: Callable[[], Answer], *, slow: bool = False) -> Job[Answer]:
        thought: Job[Answer] = Job()
        lane = self._workers.slow if slow else self._workers.quick
        self._order(lane, partial(answer, question), thought, partial(setattr, thought, "answer"))
        return thought

    def solve(self, puzzle: Puzzle) -> Job[Solution]:
        thought: Job[Solution] = Job()

        def glanced(glance: Solution) -> None:
            def searched(found: Solution) -> None:
                thought.answer = found if found.optimal or found.moves else glance

            if glance.optimal:
                thought.answer = glance
            else:
                thought.progress = Progress(glance.lower_bound, 0)
                job = partial(solve_within, puzzle, SOLVER_SECONDS)
                self._order(self._workers.slow, job, thought, searched)

        job = partial(solve_within, puzzle, GLANCE_SECONDS)
        self._order(self._workers.quick, job, thought, glanced)
        return thought

    def _order(
        self, lane: WorkerProcess, job: Work, thought: Job[Any], answered: Callable[[Any], None]
    ) -> None:
        def done(outcome: Outcome) -> None:
            if outcome.fault:
                self._failed(WorkerError(outcome.fault))
            else:
                answered(outcome.answer)

        lane.order(self, _Order(job, thought, done))
