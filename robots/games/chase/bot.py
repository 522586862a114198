"""The chase bot: a beam search for a win, or for the best moment to teleport.

It is given the physics and what a player can see, never the seed.
"""

import math
import time
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from .board import Physics, Position
from .rules import KILL_POINTS, ChaseState

HINT_SECONDS = 0.13
_WIDTHS = (8, 30, 100)  # of the beam, in the order that they are tried
_BACKTRACKING_WIDTHS = (3, 8)
_BACKTRACK_DEPTH = 5  # A trap closes over several turns, so the last few are not worth retrying.
# What the rest of a game is worth in points, and the share of that which is lost for each
# robot still alive at a teleport. The mean score in bsd barely depends on either.
_FUTURE = 900
_LOSS_PER_ROBOT = 0.006
_LONGEST_PLAN = 400
_WAITS_PER_WIDTH = 40

_TIE_BITS = 20
_HASH_MASK = 1023
_PER_STEP_TO_MINE = 512
_BY_RANK = attrgetter("rank")

_Seen = set[tuple[int, int, int]]  # the player and the robots, whatever the obstacles


class _Node(NamedTuple):
    """A position in the beam search, with the path that led to it."""

    rank: int  # the robots' weight, above some bits that break ties; the lowest is best
    position: Position
    step: str  # what led here from `parent`
    parent: "_Node | None"


class MovePlan(NamedTuple):
    """The moves that a search has chosen. Unless they win, they end where a teleport looks best."""

    moves: list[str]
    wins: bool


def search(
    physics: Physics,
    start: Position,
    width: int,
    deadline: float = math.inf,
    *,
    backtrack: bool = False,
) -> MovePlan:
    """The best plan among the `width` most promising positions at each depth.

    With `backtrack`, a search whose whole beam is trapped goes on from positions that it left out.
    """
    variant = physics.variant
    beam = [_Node(start.weight << _TIE_BITS, start, "", None)]
    best, best_worth = beam[0], _teleport_worth(physics, start)
    seen: _Seen = set()
    visited = list(beam)
    left_out: list[list[_Node]] = []  # by depth
    for _ in range(_LONGEST_PLAN):
        children: list[_Node] = []
        for node in beam:
            children += _children(physics, node, seen)
            if time.monotonic() > deadline:
                return MovePlan(_moves(best), wins=False)
        if not children and left_out:
            del left_out[max(1, len(left_out) - _BACKTRACK_DEPTH) :]
            children = left_out.pop()
        if not children:
            break
        children.sort(key=_BY_RANK)
        beam = children[:width]
        if backtrack and len(children) > width:
            left_out.append(children[width:])
        if not beam[0].position.weight:
            rewarded = variant.rewards_waiting
            ending = _best_wait(physics, visited, width, deadline) if rewarded else None
            return MovePlan([*_moves(ending), "wait"] if ending else _moves(beam[0]), wins=True)
        visited += beam
        if not variant.teleport:
            best = beam[0]
            continue
        for node in beam:
            worth = _teleport_worth(physics, node.position)
            if worth > best_worth:
                best, best_worth = node, worth
    return MovePlan(_moves(best), wins=False)


def _children(physics: Physics, node: _Node, seen: _Seen) -> Iterator[_Node]:
    for direction in physics.directions:
        after = physics.turn(node.position, direction)
        if after and (key := (after.player, after.slow, after.fast)) not in seen:
            seen.add(key)
            # A hash breaks ties. Otherwise the whole beam would head for the same corner.
            tie = hash(key) & _HASH_MASK
            if physics.variant.straight_steps:  # Its mines can be too few to be met by chance.
                tie += physics.field.distance(after.player, after.obstacles) * _PER_STEP_TO_MINE
            yield _Node(after.weight << _TIE_BITS | tie, after, direction, node)


def _best_wait(physics: Physics, nodes: list[_Node], width: int, deadline: float) -> _Node | None:
    """The position with the most robots from which waiting wins, since each earns a bonus."""
    for node in sorted(nodes, key=_BY_RANK, reverse=True)[: width * _WAITS_PER_WIDTH]:
        if time.monotonic() > deadline:
            break
        if physics.wait_out(node.position):
            return node
    return None


def _teleport_worth(physics: Physics, position: Position) -> float:
    """An estimate of the points to be expected from teleporting in this position."""
    robots = position.weight
    survival = physics.safe_cells(position).bit_count() / physics.empty_cells(position).bit_count()
    points = KILL_POINTS * robots
    return survival * (points + _FUTURE) * (1 - _LOSS_PER_ROBOT * robots) - points


def _moves(node: _Node) -> list[str]:
    moves = []
    while node.parent is not None:
        moves.append(node.step)
        node = node.parent
    return moves[::-1]


class Advice(NamedTuple):
    """The move that the bot recommends, and whether it is part of a plan that wins the level."""

    move: str
    wins: bool


# The result of a background job. The job may have run on a copy of the bot in another process, so
# the bot comes back with the plan that it has made.
Verdict = tuple["ChaseBot", Advice]


def hint(bot: "ChaseBot", state: ChaseState) -> Verdict:
    return bot, bot.advise(state, HINT_SECONDS)


def judge_deal(bot: "ChaseBot", state: ChaseState) -> Verdict:
    return bot, Advice("", wins=bot.holds_a_win(state))


class ChaseBot:
    """A computer player that advises one move at a time, and remembers the plan behind it."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._plan: dict[Position, Advice] = {}

    def advise(self, state: ChaseState, seconds: float | None = None) -> Advice:
        """A good move. With no limit of `seconds`, the same state gives the same advice."""
        if state.waiting:
            return Advice("wait", wins=self._physics.wait_out(state.position))
        if state.position not in self._plan:
            # A narrow beam is quick and often wins. Where waiting earns a bonus, the widest
            # finds wins that leave more robots to die during the wait.
            thorough = self._physics.variant.wait_bonus and seconds is None
            self._make_plan(state, seconds, _WIDTHS[-1:] if thorough else _WIDTHS)
        return self._plan.get(state.position) or Advice(self._escape(state), wins=False)

    def holds_a_win(self, state: ChaseState) -> bool:
        """Whether a brief search wins from here. Later advice follows that plan."""
        if state.position not in self._plan:
            self._make_plan(state, None, _WIDTHS[:2])
        return state.position in self._plan and self._plan[state.position].wins

    def _make_plan(self, state: ChaseState, seconds: float | None, widths: tuple[int, ...]) -> None:
        physics, variant = self._physics, self._physics.variant
        deadline = math.inf if seconds is None else time.monotonic() + seconds
        plan = MovePlan([], wins=False)
        # A hint has no time for a wide beam, and with no teleport to fall back on, a narrow one is
        # often trapped.
        backtrack = seconds is not None and variant.relocation
        for width in _BACKTRACKING_WIDTHS if backtrack else widths:
            found = search(physics, state.position, width, deadline, backtrack=backtrack)
            late = time.monotonic() > deadline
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

    def _escape(self, state: ChaseState) -> str:
        """The move to make when no plan covers the position: usually some kind of teleport."""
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
