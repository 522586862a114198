"""Whole chase games played by the bot, with no screen."""

import os
import signal
from collections.abc import Iterator, Sequence
from multiprocessing import Pool
from typing import NamedTuple

from ..games.base import Setup
from ..games.chase import Chase, State
from .chaser import Chaser

# The bot can play some games for ever, so a game ends here.
LAST_LEVEL = 30
MOST_RELOCATIONS = 20


class Result(NamedTuple):
    score: int
    level: int


class Autopilot:
    """Chooses every move of a game, the clock's ticks included."""

    def __init__(self, rules: Chase) -> None:
        self._rules = rules
        self._bot = Chaser(rules.physics)
        self._tick_due = False
        self._relocations = 0

    def choose(self, state: State, seconds: float | None = None) -> str:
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
    rules = Chase(setup)
    pilot, state = Autopilot(rules), rules.start()
    while not rules.is_over(state) and (state.level, state.phase) != (LAST_LEVEL, "cleared"):
        state = rules.apply(state, pilot.choose(state))
    return Result(state.score, state.level)


def _leave_signals_to_parent() -> None:
    """The parent takes Ctrl-C and ends a worker by SIGTERM, which an inherited handler can miss."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def play_all(setups: Sequence[Setup]) -> Iterator[Result]:
    """Each game's result, in order, using every core."""
    workers = min(os.cpu_count() or 1, len(setups))
    if workers < 2:
        yield from map(play, setups)
        return
    with Pool(workers, _leave_signals_to_parent) as pool:
        yield from pool.imap(play, setups)
