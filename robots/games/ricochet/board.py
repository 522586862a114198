"""Ricochet Robots boards: quadrants, walls, and how a robot slides."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...engine.rules import Dice

SIDE = 16
COLOURS = ("red", "green", "blue", "yellow", "clear")  # a robot is its index here
ANY = "any"
STEPS = {"N": -SIDE, "E": 1, "S": SIDE, "W": -1}
CENTRE = frozenset(row * SIDE + column for row in (7, 8) for column in (7, 8))
# The axes that a robot has moved along, as bits. Both mean that it has turned.
AXIS = {"N": 1, "S": 1, "E": 2, "W": 2}
TURNED = 3

Wall = tuple[int, str]  # on the "E" or "S" side of a cell
Move = tuple[int, str]  # a robot and a direction
Robots = tuple[int, ...]

# Our own four double-sided quadrants, each as it lies at the top left: the column and the row
# after which a wall meets the edge, then each target's colour, row, column and walled corner.
_QUADRANTS = (
    ((3, 2, "R36NE G24NW B51SE Y65SW A12SW"), (5, 5, "R11SE G62NE B44NW Y56SW A25NW")),
    ((4, 5, "R43NE G36SW B24SE Y55NW"), (1, 1, "R56SE G62SW B13NW Y41NE")),
    ((1, 3, "R26NE G64SE B32SW Y51NW"), (1, 1, "R35NE G52SW B16SE Y64NW")),
    ((1, 5, "R62NW G41SE B23NE Y35SW"), (1, 4, "R45NW G31SW B24NE Y16SE")),
)


class Target(NamedTuple):
    """A target on the board: the colour of the robot that must reach it, and its cell."""

    colour: str  # one of the first four COLOURS, or ANY
    cell: int

    def eligible_robots(self, robots: Robots) -> list[int]:
        """The robots that may take this target: the one of its colour, or all."""
        return [n for n in range(len(robots)) if self.colour in (ANY, COLOURS[n])]


def wall_beside(cell: int, side: str) -> Wall:
    return (cell, side) if side in "ES" else (cell + STEPS[side], "S" if side == "N" else "E")


def is_edge(cell: int, side: str) -> bool:
    row, column = divmod(cell, SIDE)
    return {"N": row == 0, "S": row == SIDE - 1, "W": column == 0, "E": column == SIDE - 1}[side]


def cell_name(cell: int) -> str:
    return f"{chr(65 + cell % SIDE)}{cell // SIDE + 1}"


class Board:
    """The walls and the targets of a Ricochet board, without the robots."""

    def __init__(self, walls: Iterable[Wall], targets: Iterable[Target]) -> None:
        around_centre = {
            wall_beside(cell, side)
            for cell in CENTRE
            for side, step in STEPS.items()
            if cell + step not in CENTRE
        }
        inner = {w for w in walls if not is_edge(*w) and not {w[0], w[0] + STEPS[w[1]]} <= CENTRE}
        self.walls = frozenset(inner | around_centre)
        self.targets = tuple(sorted(targets))
        # The cells that a lone robot would cross, from each cell in each direction.
        self.paths = [{side: self._path(cell, side) for side in STEPS} for cell in range(SIDE**2)]

    def is_walled(self, cell: int, side: str) -> bool:
        return is_edge(cell, side) or wall_beside(cell, side) in self.walls

    def _path(self, cell: int, side: str) -> list[int]:
        path = []
        while not self.is_walled(cell, side):
            cell += STEPS[side]
            path.append(cell)
        return path

    def slide(self, robots: Robots, robot: int, direction: str) -> Robots:
        """The robots' cells after one of them has slid as far as it can."""
        stop = robots[robot]
        for cell in self.paths[stop][direction]:
            if cell in robots:
                break
            stop = cell
        return (*robots[:robot], stop, *robots[robot + 1 :])


class Puzzle(NamedTuple):
    """One position to be solved: a board, the robots' cells and a target."""

    board: Board
    robots: Robots
    target: Target
    must_turn: bool = True
    earlier: tuple[Move, ...] = ()  # the moves that led here, which count towards a turn

    def axes(self, robot: int, moves: Sequence[Move] = ()) -> int:
        """The axes that a robot has moved along, after `moves`; TURNED if no turn is required."""
        used = {AXIS[way] for mover, way in (*self.earlier, *moves) if mover == robot}
        return sum(used) if self.must_turn else TURNED

    def rest_after(self, moves: Sequence[Move]) -> "Puzzle":
        """The puzzle that remains after `moves`."""
        return self._replace(robots=self.after(moves), earlier=(*self.earlier, *moves))

    def after(self, moves: Sequence[Move]) -> Robots:
        """The robots' cells after `moves`."""
        robots = self.robots
        for move in moves:
            robots = self.board.slide(robots, *move)
        return robots

    def is_solved_by(self, moves: Sequence[Move]) -> bool:
        robot = self.robot_on_target(moves)
        return robot is not None and self.axes(robot, moves) == TURNED

    def robot_on_target(self, moves: Sequence[Move] = ()) -> int | None:
        """The eligible robot that stands on the target after `moves`, if any."""
        robots = self.after(moves)
        return next(
            (n for n in self.target.eligible_robots(robots) if robots[n] == self.target.cell), None
        )

    def is_walled_off(self) -> bool:
        """Whether walls alone keep every eligible robot from the target."""
        reaching: set[int] = set()
        edge = {self.target.cell}
        while edge:
            reaching |= edge
            paths = (path for cell in edge for path in self.board.paths[cell].values())
            edge = {cell for path in paths for cell in path} - reaching
        return not any(self.robots[n] in reaching for n in self.target.eligible_robots(self.robots))


def random_board(dice: Dice) -> Board:
    walls, targets = [], []
    colours = {name[0].upper(): name for name in (*COLOURS, ANY)}
    for turns, sides in enumerate(dice.sample(_QUADRANTS, 4)):
        top, left, corners = dice.pick(sides)
        walls += [_turned_wall(0, top, "E", turns), _turned_wall(left, 0, "S", turns)]
        for corner in corners.split():
            row, column = int(corner[1]), int(corner[2])
            walls += [_turned_wall(row, column, side, turns) for side in corner[3:]]
            targets.append(Target(colours[corner[0]], _turned_cell(row, column, turns)))
    return Board(walls, targets)


def _turned_cell(row: int, column: int, turns: int) -> int:
    for _ in range(turns):
        row, column = column, SIDE - 1 - row
    return row * SIDE + column


def _turned_wall(row: int, column: int, side: str, turns: int) -> Wall:
    return wall_beside(_turned_cell(row, column, turns), "NESW"[("NESW".index(side) + turns) % 4])


def place_robots(board: Board, dice: Dice, count: int, placed: Robots = ()) -> Robots:
    """`placed`, and more on free cells until there are `count`."""
    taken = CENTRE | {target.cell for target in board.targets} | set(placed)
    free = [cell for cell in range(SIDE**2) if cell not in taken]
    return (*placed, *dice.sample(free, max(0, count - len(placed))))


def random_puzzle(seed: int, robots: int = 4, must_turn: bool = True) -> Puzzle:
    dice = Dice(seed, "board")
    board = random_board(dice)
    return Puzzle(board, place_robots(board, dice, robots), dice.pick(board.targets), must_turn)
