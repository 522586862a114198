"""Whole chase games played by the bot, with no screen."""

from collections.abc import Generator, Iterable
from typing import NamedTuple

from ...engine.rules import Setup
from .bot import ChaseBot
from .rules import ChaseRules, ChaseState

# The bot can play some games for ever, so a game ends when this level is cleared.
LAST_LEVEL = 30
MOST_RELOCATIONS = 20


class Result(NamedTuple):
    """The score and the level at which a game ended."""

    score: int
    level: int


class Autopilot:
    """A player that chooses every move of a chase game, including the clock's ticks."""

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
        # Some deals cannot be won from any starting cell. After enough tries, the bot is told
        # that it may not relocate, so that it plays on and loses.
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
    """Each game's result, in order, using every core. Raises WorkerError."""
    from ...engine.workers import parallel_map  # A demonstration needs only the autopilot.

    return parallel_map(play, setups)
