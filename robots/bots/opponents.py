"""Computer players for the board games. They know the answer, and take human time to say it."""

from typing import NamedTuple

from ..games.base import Dice
from ..games.micro import rules as micro
from ..games.ricochet import rules as ricochet
from ..games.ricochet.board import Move


class _Skill(NamedTuple):
    glance: float  # seconds before it sees anything
    per_move: float  # seconds for each move of the route
    deepest: int  # the longest Ricochet route that it can find
    slips: float  # how often it miscounts by one


_SKILLS = {
    "easy": _Skill(12, 7, 6, 0.2),
    "medium": _Skill(6, 4, 9, 0.08),
    "hard": _Skill(3, 2, 99, 0),
}
_RICOCHET_IS_HARDER = 1.5


def _thought(level: str, seat: int, puzzle: object, length: int) -> tuple[float, int]:
    """When a computer speaks, and what it says. Its dice come from the puzzle, not the game."""
    skill, dice = _SKILLS[level], Dice(seat, repr(puzzle))
    seconds = (skill.glance + skill.per_move * length) * (0.7 + 0.6 * dice.fraction())
    return seconds, length - (length > 1 and dice.fraction() < skill.slips)


def micro_move(rules: micro.Micro, state: micro.State) -> str | None:
    """What a computer does this second, if anything."""
    if state.phase not in ("think", "announce", "show"):
        return None
    route = rules.shortest(state)
    thoughts = {
        seat: _thought(player.level, seat, (state.round, route), len(route) - 1)
        for seat, player in enumerate(rules.seats)
        if player.level
    }
    if state.phase == "think":
        ready = [(when, seat) for seat, (when, _) in thoughts.items() if when <= state.seconds]
        return f"buzz {min(ready)[1]}" if ready else None
    if state.seat not in thoughts:
        return None
    if state.phase == "announce":
        return f"claim {thoughts[state.seat][1]}"
    return f"go {route[len(state.route)]}"


def ricochet_move(
    rules: ricochet.Ricochet, state: ricochet.State, route: list[Move] | None
) -> str | None:
    """What a computer that has found `route` does this second, if anything."""
    if state.phase == "show" and rules.seats[state.bids[0][1]].level:
        done = len(state.route)
        if not route or done == state.bids[0][0] or list(state.route) != route[:done]:
            return "back" if route and list(state.route) != route[:done] else "pass"
        return "go {} {}".format(*route[done])
    if state.phase != "bid" or not route:
        return None
    bidders = {seat for _, seat in state.bids}
    for seat, player in enumerate(rules.seats):
        if player.level and seat not in bidders and len(route) <= _SKILLS[player.level].deepest:
            when, bid = _thought(player.level, seat, (state.round, state.robots), len(route))
            if when * _RICOCHET_IS_HARDER <= state.seconds:
                return f"bid {seat} {bid}"
    return None
