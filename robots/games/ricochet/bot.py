"""The computer opponent in Ricochet Robots."""

from ..tabletop.bot import SKILLS, plan_call
from .board import Move
from .rules import RicochetRulesV1, RicochetState

_SLOWDOWN = 1.5  # A route is harder to find here than in Micro Robots.


def ricochet_move(
    rules: RicochetRulesV1, state: RicochetState, route: list[Move] | None
) -> str | None:
    """What a computer that has found `route` does this second, if anything."""
    showing = rules.seat_showing(state)
    if showing is not None and rules.seats[showing].level:
        return _next_slide(state, route)
    if state.phase != "bid" or not route:
        return None
    bidders = {seat for _, seat in state.bids}
    for seat, player in enumerate(rules.seats):
        if player.level and seat not in bidders and len(route) <= SKILLS[player.level].deepest:
            when, bid = plan_call(player.level, seat, (state.round, state.robots), len(route))
            if when * _SLOWDOWN <= state.seconds:
                return f"bid {seat} {bid}"
    return None


def _next_slide(state: RicochetState, route: list[Move] | None) -> str:
    done, (bid, _) = len(state.route), state.bids[0]
    if route and list(state.route) != route[:done]:
        return "back"
    return "pass" if not route or done == bid else "go {} {}".format(*route[done])
