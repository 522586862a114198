"""The chase bot. It is given the physics and what a player can see, never the seed."""

import time
from typing import NamedTuple

from .beam import Plan, search
from .physics import Physics, Position
from .rules import State

HINT_SECONDS = 0.13
_WIDTHS = (8, 30, 100)


class Advice(NamedTuple):
    move: str
    wins: bool


class Verdict(NamedTuple):
    """An answer, with the bot as it is afterwards, since another process may have had a copy."""

    bot: "Chaser"
    advice: Advice


def hint(bot: "Chaser", state: State) -> Verdict:
    return Verdict(bot, bot.advise(state, HINT_SECONDS))


def judge_deal(bot: "Chaser", state: State) -> Verdict:
    return Verdict(bot, Advice("", wins=bot.holds_a_win(state)))


class Chaser:
    """Advises one move at a time, and remembers the plan that it is following."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._plan: dict[Position, Advice] = {}

    def advise(self, state: State, seconds: float | None = None) -> Advice:
        """A good move. With no limit of `seconds`, the same state gives the same advice."""
        if state.waiting:
            return Advice("wait", wins=self._physics.wait_out(state.position))
        if state.position not in self._plan:
            # A narrow search is quick and often enough; a wide one finds more to wait for.
            thorough = self._physics.variant.wait_bonus and seconds is None
            self._think(state, seconds, _WIDTHS[-1:] if thorough else _WIDTHS)
        return self._plan.get(state.position) or Advice(self._escape(state), wins=False)

    def holds_a_win(self, state: State) -> bool:
        """Whether a brief search wins from here. Later advice follows that plan."""
        if state.position not in self._plan:
            self._think(state, None, _WIDTHS[:2])
        return state.position in self._plan and self._plan[state.position].wins

    def _think(self, state: State, seconds: float | None, widths: tuple[int, ...]) -> None:
        physics, variant = self._physics, self._physics.variant
        deadline = None if seconds is None else time.monotonic() + seconds
        plan = Plan([], wins=False)
        for width in widths:
            found = search(physics, state.position, width, deadline)
            late = deadline is not None and time.monotonic() > deadline
            if found.wins or not late or not plan.moves:
                plan = found
            if found.wins or late:
                break
        if variant.relocation and state.fresh and not plan.wins:
            return
        self._plan = {}
        position: Position | None = state.position
        for move in plan.moves:
            if position:
                self._plan[position] = Advice(move, plan.wins)
                position = None if move == "wait" else physics.turn(position, move)

    def _escape(self, state: State) -> str:
        physics, position = self._physics, state.position
        if physics.variant.relocation and state.fresh:
            return "relocate"
        adjacent = position.slow & physics.field.near(position.player)
        # The screwdriver leaves no heap, and a lone robot needs one to run into.
        strands_one = (position.slow ^ adjacent).bit_count() == 1 and not position.obstacles
        if state.sonic_charges and adjacent and not strands_one:
            return "sonic"
        if state.fast_teleports:
            return "fast"
        if state.safe_teleports and physics.safe_cells(position):
            return "safe"
        if physics.variant.teleport:
            return "teleport"
        return next((way for way in physics.directions if physics.turn(position, way)), "stay")
