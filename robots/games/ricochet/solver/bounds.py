"""What the two Ricochet searches share."""

from ..board import AXIS, SIDE, STEPS, TURNED, Move, Puzzle

FAR = 1000  # the bound where there is no way at all


class SearchLimitError(Exception):
    """A search ran out of time or memory, or was cancelled."""


def lower_bounds(puzzle: Puzzle) -> list[int]:
    """Moves needed by a robot that could stop anywhere, for each cell * 4 + axes used so far."""
    bounds = [FAR] * (SIDE**2 * 4)
    queue = [puzzle.target.cell * 4 + TURNED]
    bounds[queue[0]] = 0
    for state in queue:
        cell, axes = divmod(state, 4)
        for side, path in puzzle.board.paths[cell].items():
            if axes & AXIS[side]:
                for other in path:
                    for before in (other * 4 + axes, other * 4 + (axes ^ AXIS[side])):
                        if bounds[before] == FAR:
                            bounds[before] = bounds[state] + 1
                            queue.append(before)
    return bounds


def named_moves(puzzle: Puzzle, slides: list[tuple[int, int]]) -> list[Move]:
    """The moves for slides that are each a starting cell and a step."""
    directions = {step: side for side, step in STEPS.items()}
    moves: list[Move] = []
    for cell, step in slides:
        moves.append((puzzle.after(moves).index(cell), directions[step]))
    return moves
