"""Computer players for the board games. They know the answer, and take human time to say it."""

from typing import NamedTuple

from ...engine.rules import Dice
from ...engine.spelling import Plain, spell
from ..micro import rules as micro
from ..ricochet import rules as ricochet
from ..ricochet.board import Move


class SeatedMove(NamedTuple):
    seat: int
    move: str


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


def _thought(level: str, seat: int, puzzle: Plain, length: int) -> tuple[float, int]:
    """When a computer speaks, and what it says. Its dice come from the puzzle, not the game."""
    skill, dice = _SKILLS[level], Dice(seat, spell(puzzle))
    seconds = (skill.glance + skill.per_move * length) * (0.7 + 0.6 * dice.fraction())
    return seconds, length - (length > 1 and dice.fraction() < skill.slips)


def micro_move(rules: micro.Micro, state: micro.State) -> SeatedMove | None:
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
        if not ready:
            return None
        _, first = min(ready)
        return SeatedMove(first, f"buzz {first}")
    if state.seat not in thoughts:
        return None
    if state.phase == "announce":
        return SeatedMove(state.seat, f"claim {thoughts[state.seat][1]}")
    return SeatedMove(state.seat, f"go {route[len(state.route)]}")


def ricochet_move(
    rules: ricochet.FirstRicochet, state: ricochet.State, route: list[Move] | None
) -> SeatedMove | None:
    """What a computer that has found `route` does this second, if anything."""
    showing = rules.seat_showing(state)
    if showing is not None and rules.seats[showing].level:
        return SeatedMove(showing, _next_slide(state, route))
    if state.phase != "bid" or not route:
        return None
    bidders = {seat for _, seat in state.bids}
    for seat, player in enumerate(rules.seats):
        if player.level and seat not in bidders and len(route) <= _SKILLS[player.level].deepest:
            when, bid = _thought(player.level, seat, (state.round, state.robots), len(route))
            if when * _RICOCHET_IS_HARDER <= state.seconds:
                return SeatedMove(seat, f"bid {seat} {bid}")
    return None


def _next_slide(state: ricochet.State, route: list[Move] | None) -> str:
    done, (bid, _) = len(state.route), state.bids[0]
    if route and list(state.route) != route[:done]:
        return "back"
    return "pass" if not route or done == bid else "go {} {}".format(*route[done])
