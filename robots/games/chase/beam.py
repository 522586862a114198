"""Looking ahead in a chase game: a beam search for a win, or for the best moment to teleport."""

import time
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from .physics import Physics, Position
from .rules import KILL_POINTS

# What the rest of a game is worth in points, and the share of that which is lost for each
# robot still alive at a teleport. The bsd mean barely depends on either.
_FUTURE = 900
_LOSS_PER_ROBOT = 0.006
_LONGEST_PLAN = 400
_WAITS_PER_WIDTH = 40

_TIE_BITS = 10
_TIE_MASK = (1 << _TIE_BITS) - 1
_BY_RANK = attrgetter("rank")

_Seen = set[tuple[int, int, int]]  # the player and the robots, whatever the obstacles


class _Node(NamedTuple):
    rank: int  # the robots' weight, above some bits that break ties; the lowest is best
    position: Position
    step: str  # what led here from `parent`
    parent: "_Node | None"


class Plan(NamedTuple):
    """Steps to take. Unless they win, they end where escaping looks best."""

    moves: list[str]
    wins: bool


def search(physics: Physics, start: Position, width: int, deadline: float | None = None) -> Plan:
    """The best plan among the `width` most promising positions at each depth."""
    variant = physics.variant
    beam = [_Node(start.weight << _TIE_BITS, start, "", None)]
    best, best_worth = beam[0], _teleport_worth(physics, start)
    seen: _Seen = set()
    visited = list(beam)
    for _ in range(_LONGEST_PLAN):
        children: list[_Node] = []
        for node in beam:
            children += _children(physics, node, seen)
            if deadline is not None and time.monotonic() > deadline:
                return Plan(_moves(best), wins=False)
        if not children:
            break
        children.sort(key=_BY_RANK)
        beam = children[:width]
        if not beam[0].position.weight:
            rewarded = variant.wait_bonus or variant.wait_kills_for_one
            ending = _best_wait(physics, visited, width, deadline) if rewarded else None
            return Plan([*_moves(ending), "wait"] if ending else _moves(beam[0]), wins=True)
        visited += beam
        if not variant.teleport:
            best = beam[0]
            continue
        for node in beam:
            worth = _teleport_worth(physics, node.position)
            if worth > best_worth:
                best, best_worth = node, worth
    return Plan(_moves(best), wins=False)


def _children(physics: Physics, node: _Node, seen: _Seen) -> Iterator[_Node]:
    for direction in physics.directions:
        after = physics.turn(node.position, direction)
        if after and (key := (after.player, after.slow, after.fast)) not in seen:
            seen.add(key)
            # The hash scatters ties, or the whole beam would run into the same corner.
            yield _Node(after.weight << _TIE_BITS | hash(key) & _TIE_MASK, after, direction, node)


def _best_wait(
    physics: Physics, nodes: list[_Node], width: int, deadline: float | None
) -> _Node | None:
    """The position with the most robots from which waiting wins, since each earns a bonus."""
    for node in sorted(nodes, key=_BY_RANK, reverse=True)[: width * _WAITS_PER_WIDTH]:
        if deadline is not None and time.monotonic() > deadline:
            break
        if physics.wait_out(node.position):
            return node
    return None


def _teleport_worth(physics: Physics, position: Position) -> float:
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
