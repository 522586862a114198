"""The computer opponent in Micro Robots."""

from ..tabletop.bot import plan_call
from .rules import MicroRulesV1, MicroState


def micro_move(rules: MicroRulesV1, state: MicroState) -> str | None:
    """What a computer does this second, if anything."""
    if state.phase not in ("think", "announce", "show"):
        return None
    route = rules.shortest(state)
    calls = {
        seat: plan_call(player.level, seat, (state.round, route), len(route) - 1)
        for seat, player in enumerate(rules.seats)
        if player.level
    }
    if state.phase == "think":
        ready = [(when, seat) for seat, (when, _) in calls.items() if when <= state.seconds]
        return f"buzz {min(ready)[1]}" if ready else None
    if state.seat not in calls:
        return None
    if state.phase == "announce":
        return f"claim {calls[state.seat][1]}"
    return f"go {route[len(state.route)]}"
