"""A worker process: pickled jobs come in, and pickled outcomes go out."""

import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import NamedTuple

from ..crt.links.host import system
from ..games.ricochet.board import Puzzle
from ..games.ricochet.solver import Solution, solve

# A job is given a function that says whether it has been cancelled.
Work = Callable[[Callable[[], bool]], object]

# Too little for the heavy search, whose NumPy alone would take half of the server's memory.
SOLVER_MEGABYTES = 50


class Outcome(NamedTuple):
    answer: object = None
    fault: str = ""


def answer(question: Callable[[], object], _cancelled: Callable[[], bool]) -> object:
    return question()


def solve_within(puzzle: Puzzle, seconds: float, cancelled: Callable[[], bool]) -> Solution:
    return solve(puzzle, seconds, SOLVER_MEGABYTES, cancelled)


def main() -> None:
    """None in place of a job cancels the one before it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    system.lower_priority()
    jobs: queue.SimpleQueue[tuple[Work, threading.Event]] = queue.SimpleQueue()

    def listen() -> None:
        cancelled = threading.Event()
        try:
            while True:
                if job := pickle.load(sys.stdin.buffer):
                    jobs.put((job, cancelled := threading.Event()))
                else:
                    cancelled.set()
        finally:
            os._exit(0)  # The server has gone, perhaps in the middle of a long job.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        job, cancelled = jobs.get()
        try:
            outcome = pickle.dumps(Outcome(job(cancelled.is_set)))
        except Exception as error:
            outcome = pickle.dumps(Outcome(fault=f"{type(error).__name__}: {error}"))
        sys.stdout.buffer.write(outcome)
        sys.stdout.buffer.flush()
