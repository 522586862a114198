"""Looking ahead in a chase game: a beam search for a win, or for the best moment to teleport."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from ..games.chase.physics import Physics, Position
from ..games.chase.rules import KILL_POINTS

# What the rest of a game is worth in points, and the share of that which is lost for each
# robot still alive at a teleport. The bsd mean barely depends on either.
_FUTURE = 900
_LOSS_PER_ROBOT = 0.006
_LONGEST_LINE = 400
_WAITS_PER_WIDTH = 40

# A node: its rank, its position, the step that led to it and the node before.
_Node = tuple[int, int, int, int, int, str, "_Node | None"]


class Line(NamedTuple):
    """Steps to take. Unless they win, they end where escaping looks best."""

    moves: list[str]
    wins: bool


def search(physics: Physics, start: Position, width: int, deadline: float | None = None) -> Line:
    """The best line among the `width` most promising positions at each depth."""
    variant = physics.variant
    beam: list[_Node] = [(start.weight << 10, *start, "", None)]
    best, best_worth = beam[0], _teleport_worth(physics, start)
    seen: set[tuple[int, int, int]] = set()
    visited = list(beam)
    for _ in range(_LONGEST_LINE):
        children: list[_Node] = []
        for node in beam:
            children += _children(physics, node, seen)
            if deadline is not None and time.monotonic() > deadline:
                return Line(_moves(best), wins=False)
        if not children:
            break
        children.sort(key=lambda node: node[0])
        beam = children[:width]
        if not (beam[0][2] or beam[0][3]):
            rewarded = variant.wait_bonus or variant.wait_kills_for_one
            ending = _best_wait(physics, visited, width, deadline) if rewarded else None
            return Line([*_moves(ending), "wait"] if ending else _moves(beam[0]), wins=True)
        visited += beam
        if not variant.teleport:
            best = beam[0]
            continue
        for node in beam:
            worth = _teleport_worth(physics, Position(*node[1:5]))
            if worth > best_worth:
                best, best_worth = node, worth
    return Line(_moves(best), wins=False)


def _children(physics: Physics, node: _Node, seen: set[tuple[int, int, int]]) -> Iterator[_Node]:
    _, player, slow, fast, obstacles, _, _ = node
    for direction in physics.directions:
        after = physics.turn(Position(player, slow, fast, obstacles), direction)
        if after and (key := after[:3]) not in seen:
            seen.add(key)
            # The hash scatters ties, or the whole beam would run into the same corner.
            yield (after.weight << 10 | hash(key) & 1023, *after, direction, node)


def _best_wait(
    physics: Physics, nodes: list[_Node], width: int, deadline: float | None
) -> _Node | None:
    """The position with the most robots from which waiting wins, since each earns a bonus."""
    for node in sorted(nodes, key=lambda node: -node[0])[: width * _WAITS_PER_WIDTH]:
        if deadline is not None and time.monotonic() > deadline:
            break
        if physics.wait_out(Position(*node[1:5])):
            return node
    return None


def _teleport_worth(physics: Physics, position: Position) -> float:
    robots = position.weight
    survival = physics.safe_cells(position).bit_count() / physics.empty_cells(position).bit_count()
    points = KILL_POINTS * robots
    return survival * (points + _FUTURE) * (1 - _LOSS_PER_ROBOT * robots) - points


def _moves(node: _Node) -> list[str]:
    moves = []
    while node[6] is not None:
        moves.append(node[5])
        node = node[6]
    return moves[::-1]
