"""What happened in a round of Micro Robots, in words."""

from ..tabletop.rules import counted
from .board import why_not_linked
from .rules import Micro, State


def verdict(rules: Micro, state: State) -> str:
    name = rules.seats[state.seat].name
    if state.verdict == "right":
        return (
            f"Solved in {counted(len(state.route) - 1)}"
            if rules.solo
            else f"Right! A chip for {name}"
        )
    if state.verdict == "passed":
        return "Passed"
    outcome = "Too late" if state.verdict == "late" else "Wrong"
    if state.paid is None:
        return f"{outcome}, but {name} has no chip to pay"
    return f"{outcome}: {name} pays {rules.seats[state.paid].name}"


def reason(rules: Micro, state: State) -> str:
    """For the verdict."""
    name, moves, here = rules.seats[state.seat].name, len(state.route) - 1, state.route[-1]
    if state.verdict == "right" and rules.solo:
        hints = f", after {counted(state.hints, 'hint')}" if state.hints else ""
        return f"That earns {counted(rules.points_for(state), 'point')}{hints}."
    if state.verdict == "late":
        return "" if state.claim else f"{name} announced no number."
    if state.verdict != "wrong":
        return ""
    if state.forbidden:
        return f"{why_not_linked(state.board, here, state.forbidden)}."
    if moves < state.claim:
        return f"{name} gave up."
    missed = f"without visiting {state.via}" if here == state.target else f"on {here}"
    return f"The claim of {counted(moves)} is used up, {missed}."


def progress(rules: Micro, state: State) -> str:
    """What may surprise a player while the round goes on."""
    moves = len(state.route) - 1
    if not moves and rules.least > 1 and len(rules.shortest(state)) <= rules.least:
        return f"This board has no new puzzle of {counted(rules.least)}, so this one is shorter."
    if not moves and state.rerolled:
        return f"{state.rerolled} cannot be reached, so the dice were rolled again."
    if state.route[-1] != state.target:
        return ""
    if state.via and state.via not in state.route:
        return f"On the target, but {state.via} must be visited first."
    return f"On the target, but the claim has {counted(state.claim - moves)} to go."
