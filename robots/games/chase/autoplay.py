"""Whole chase games played by the bot, with no screen."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice
from multiprocessing.connection import _ConnectionBase as Connection  # Windows has its own kind.
from multiprocessing.connection import wait
from typing import NamedTuple

from ...crt.links.host import system
from ...engine.rules import Setup
from .bot import ChaseBot
from .rules import ChaseRules, ChaseState

# The bot can play some games for ever, so a game ends here.
LAST_LEVEL = 30
MOST_RELOCATIONS = 20
_MOST_WORKERS = 60  # Windows cannot wait on many more at once.


class WorkerError(Exception):
    """A process that was playing games has died."""


class Result(NamedTuple):
    score: int
    level: int


class Autopilot:
    """Chooses every move of a game, the clock's ticks included."""

    def __init__(self, rules: ChaseRules) -> None:
        self._rules = rules
        self._bot = ChaseBot(rules.physics)
        self._tick_due = False
        self._relocations = 0

    def choose(self, state: ChaseState, seconds: float | None = None) -> str:
        if state.phase == "cleared":
            self._relocations = 0
            return "next"
        if self._rules.variant.real_time:
            self._tick_due = not self._tick_due
            if not self._tick_due:
                return "tick"
        # Some deals cannot be won from anywhere; then it must play on and lose.
        seen = state._replace(fresh=False) if self._relocations >= MOST_RELOCATIONS else state
        move = self._bot.advise(seen, seconds).move
        self._relocations += move == "relocate"
        return move


def play(setup: Setup) -> Result:
    rules = ChaseRules(setup)
    pilot, state = Autopilot(rules), rules.start()
    while not rules.is_over(state) and (state.level, state.phase) != (LAST_LEVEL, "cleared"):
        state = rules.apply(state, pilot.choose(state))
    return Result(state.score, state.level)


def play_all(setups: Iterable[Setup]) -> Generator[Result, None, None]:
    """Each game's result, in order, using every core. Raises WorkerError.

    A setup is taken only when a core is free for it. The standard pools will not do: one hangs
    when a worker dies, and the other cannot stop a game that has begun.
    """
    waiting = iter(setups)
    first = list(islice(waiting, min(os.cpu_count() or 1, _MOST_WORKERS)))
    if len(first) < 2:
        yield from map(play, chain(first, waiting))
        return
    with contextlib.ExitStack() as cleanup:
        with system.ctrl_c_ignored():
            workers = [_start_worker(cleanup) for _ in first]
        try:
            yield from _share_out(chain(first, waiting), workers)
        except (EOFError, OSError):
            raise WorkerError("a worker process died, perhaps for lack of memory") from None


def _share_out(setups: Iterable[Setup], idle: list[Connection]) -> Iterator[Result]:
    numbered = enumerate(setups)
    busy: dict[Connection, int] = {}
    finished: dict[int, Result] = {}
    due = 0
    while True:
        for number, setup in islice(numbered, len(idle)):
            worker = idle.pop()
            worker.send(setup)
            busy[worker] = number
        if not busy:
            return
        ready = wait(list(busy))
        for worker in [each for each in busy if each in ready]:
            finished[busy.pop(worker)] = worker.recv()
            idle.append(worker)
            while due in finished:
                yield finished.pop(due)
                due += 1


def _start_worker(cleanup: contextlib.ExitStack) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    cleanup.enter_context(ours)
    with theirs:
        process = multiprocessing.Process(target=_work, args=(theirs,), daemon=True)
        process.start()
    cleanup.callback(process.join)
    cleanup.callback(process.kill)
    return ours


def _work(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None
    # A forked worker holds both ends of its pipe, so only the sentinel tells of the parent's death.
    with contextlib.suppress(EOFError, OSError):
        while parent.sentinel not in wait([connection, parent.sentinel]):
            connection.send(play(connection.recv()))
