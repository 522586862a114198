"""What the two Ricochet searches share: the heuristic, and the naming of a route's moves."""

from ..board import AXIS, SIDE, STEPS, TURNED, Move, Puzzle

FAR = 1000  # the bound where there is no way at all
Slides = list[tuple[int, int]]  # for each move, the cell that it starts from and its step


class SearchLimitError(Exception):
    """A search ran out of time or memory, or was cancelled."""


def lower_bounds(puzzle: Puzzle) -> list[int]:
    """A lower bound on the moves to the target, at the index `cell * 4 + axes used so far`.

    It is the number of moves that a robot would need if it could stop anywhere.
    """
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


def named_moves(puzzle: Puzzle, slides: Slides) -> list[Move]:
    """The same route, with each move as a robot and a direction."""
    directions = {step: side for side, step in STEPS.items()}
    moves: list[Move] = []
    for cell, step in slides:
        moves.append((puzzle.after(moves).index(cell), directions[step]))
    return moves
