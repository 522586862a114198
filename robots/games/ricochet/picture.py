"""What is to be seen on a Ricochet board, whatever form it is drawn in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .board import Board, Move, Puzzle, Robots, Target


class Step(NamedTuple):
    """A robot's passage into a cell from the one next to it."""

    robot: int
    direction: str
    cell: int
    ends_move: int = 0  # the move's number, if the robot stopped here


@dataclass(frozen=True)
class Picture:
    board: Board
    robots: Robots = ()
    target: Target | None = None
    chosen: int | None = None
    starts: Robots = ()
    trail: Sequence[Step] = ()
    advice: Sequence[Step] = ()  # a move that has not been made
    cursor: int | None = None  # the editor's cell


def steps_of(puzzle: Puzzle, route: Sequence[Move]) -> list[Step]:
    steps, robots = [], puzzle.robots
    for number, (robot, direction) in enumerate(route, 1):
        path = puzzle.board.paths[robots[robot]][direction]
        robots = puzzle.board.slide(robots, robot, direction)
        steps += [Step(robot, direction, cell) for cell in path[: path.index(robots[robot])]]
        steps.append(Step(robot, direction, robots[robot], number))
    return steps


def picture_of(
    puzzle: Puzzle,
    route: Sequence[Move],
    chosen: int | None = None,
    lag: int = 0,
    advice: Move | None = None,
) -> Picture:
    """`lag` is how many cells the last slide has still to go."""
    steps = steps_of(puzzle, route)
    steps = steps[: max(0, len(steps) - lag)]
    robots = list(puzzle.robots)
    for step in steps:
        robots[step.robot] = step.cell
    ahead = steps_of(puzzle.rest_after(route), [advice]) if advice else []
    return Picture(puzzle.board, tuple(robots), puzzle.target, chosen, puzzle.robots, steps, ahead)
