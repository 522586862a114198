"""The field of a chase game, and how the pieces move on it.

A set of cells is a bitboard: one big integer, with a bit for each cell. All the robots then step
at once in a few shifts, however many there are.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from .variants import Variant

DIRECTIONS = {
    "stay": (0, 0), "n": (-1, 0), "s": (1, 0), "w": (0, -1), "e": (0, 1),
    "nw": (-1, -1), "ne": (-1, 1), "sw": (1, -1), "se": (1, 1),
}  # fmt: skip


def nearest_step(down: int, across: int) -> tuple[int, int]:
    """The step towards a cell at this offset: straight, unless the cell is near a diagonal."""
    vertical = (down > 0) - (down < 0) if 2 * abs(down) >= abs(across) else 0
    horizontal = (across > 0) - (across < 0) if 2 * abs(across) >= abs(down) else 0
    return vertical, horizontal


def cells_of(cells: int) -> Iterator[int]:
    """The cells of a bitboard, in ascending order."""
    bits = format(cells, "b")[::-1]
    at = bits.find("1")
    while at >= 0:
        yield at
        at = bits.find("1", at + 1)


def bitboard(cells: Iterable[int]) -> int:
    """The bitboard that holds these cells."""
    listed = list(cells)
    bits = bytearray(max(listed, default=0) // 8 + 1)
    for cell in listed:
        bits[cell >> 3] |= 1 << (cell & 7)
    return int.from_bytes(bits, "little")


class Playfield:
    """The geometry of a rectangular field: its cell numbers, and steps on its bitboards."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        self.area = rows * columns
        # A spare column keeps a shifted set from spilling into the next row.
        self.stride = columns + 1
        self._first_column = bitboard(range(0, rows * self.stride, self.stride))
        self.everywhere = self._first_column * ((1 << columns) - 1)
        self._by_row = cache(self._split_by_row)
        self._by_column = cache(self._split_by_column)
        # A cell and the cells that touch it.
        self.near = lru_cache(4096)(lambda cell: self.spread(1 << cell))

    def __reduce__(self) -> tuple[type["Playfield"], tuple[int, int]]:
        return type(self), (self.rows, self.columns)  # Its caches cannot be pickled.

    def cell(self, row: int, column: int) -> int:
        return row * self.stride + column

    def place(self, cell: int) -> tuple[int, int]:
        return divmod(cell, self.stride)

    def places(self, cells: int) -> list[tuple[int, int]]:
        return [divmod(cell, self.stride) for cell in cells_of(cells)]

    def neighbour(self, cell: int, direction: str) -> int | None:
        """The next cell in a direction; None at the wall."""
        (row, column), (down, across) = self.place(cell), DIRECTIONS[direction]
        if 0 <= row + down < self.rows and 0 <= column + across < self.columns:
            return self.cell(row + down, column + across)
        return None

    def spread(self, cells: int) -> int:
        """These cells and all that touch them."""
        cells |= cells << 1 | cells >> 1
        return (cells | cells << self.stride | cells >> self.stride) & self.everywhere

    def distance(self, cell: int, cells: int) -> int:
        """The fewest steps from a cell to another that is among these; 0 if there are none."""
        steps, reach = 1, self.near(cell)
        while cells and not reach & cells:
            steps, reach = steps + 1, self.spread(reach)
        return steps if cells else 0

    def _split_by_row(self, row: int) -> tuple[int, int, int]:
        """The cells above a row, in it, and below it."""
        above, through = (1 << row * self.stride) - 1, (1 << (row + 1) * self.stride) - 1
        return above, through ^ above, self.everywhere & ~through

    def _split_by_column(self, column: int) -> tuple[int, int, int]:
        """The cells to the left of a column, in it, and to the right of it."""
        left, middle = self._first_column * ((1 << column) - 1), self._first_column << column
        return left, middle, self.everywhere ^ left ^ middle

    def step(self, robots: int, player: int) -> tuple[int, int]:
        """Move robots one step towards the player.

        Returns the cells that they reach, and those that more than one of them reaches.
        """
        stride = self.stride
        above, level, below = self._by_row(player // stride)
        left, middle, right = self._by_column(player % stride)
        # Move vertically, and then horizontally. Robots that meet in the first half stay together.
        a, b, c = (robots & above) << stride, (robots & below) >> stride, robots & level
        moved = a | b
        met = a & b | moved & c
        robots = moved | c
        a, b, c = (robots & left) << 1, (robots & right) >> 1, robots & middle
        moved = a | b
        shared = a & b | moved & c
        if met:
            shared |= (met & left) << 1 | (met & right) >> 1 | met & middle
        return moved | c, shared


class StraightStepPlayfield(Playfield):
    """A field on which each robot takes the `nearest_step` towards the player."""

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__(rows, columns)
        self._at_left_wall = self._straight_cells(0)
        self._at_right_wall = self._straight_cells(columns - 1)
        self._sectors = lru_cache(4096)(self._split_by_step)

    def _straight_cells(self, column: int) -> tuple[int, int]:
        """The cells whose step to a player in this column is horizontal, and those where vertical.

        They lie on a field of twice the height, whose middle row is the player's. Shifting
        those for a player at each side wall then gives them for a player anywhere.
        """
        level = upright = 0
        for row in range(2 * self.rows):
            down = abs(row - self.rows)
            level |= self._span(row, 0, column - 2 * down)
            level |= self._span(row, column + 2 * down + 1, self.columns)
            upright |= self._span(row, column - (down - 1) // 2, column + (down + 1) // 2)
        return level, upright

    def _span(self, row: int, start: int, end: int) -> int:
        """The cells of a row from column `start` to before `end`, as far as the walls allow."""
        start, end = max(start, 0), min(end, self.columns)
        return ((1 << end) - (1 << start)) << row * self.stride if start < end else 0

    def _split_by_step(self, player: int) -> list[tuple[int, int]]:
        """For each step, the cells whose robots take it, and what it adds to a cell's number."""
        (row, column), stride = self.place(player), self.stride
        above, _, below = self._by_row(row)
        left, middle, right = self._by_column(column)
        shift = (self.rows - row) * stride - column
        level, upright = (
            to_right >> shift & right | to_left >> (shift + self.columns - 1) & left
            for to_right, to_left in zip(self._at_left_wall, self._at_right_wall, strict=True)
        )
        upright |= middle
        by_row = (above & ~level, stride), (level, 0), (below & ~level, -stride)
        by_column = (left & ~upright, 1), (upright, 0), (right & ~upright, -1)
        return [(a & b, down + across) for a, down in by_row for b, across in by_column]

    def step(self, robots: int, player: int) -> tuple[int, int]:
        reached = shared = 0
        for sector, shift in self._sectors(player):
            if moved := robots & sector:
                moved = moved << shift if shift > 0 else moved >> -shift
                shared |= reached & moved
                reached |= moved
        return reached, shared


class Position(NamedTuple):
    """Where the pieces are: the player's cell, and bitboards of the robots and the obstacles."""

    player: int
    slow: int
    fast: int
    obstacles: int

    @property
    def robots(self) -> int:
        return self.slow | self.fast

    @property
    def weight(self) -> int:
        """The number of robots, with a fast one counted twice."""
        return self.slow.bit_count() + 2 * self.fast.bit_count()


class Physics:
    """The movement and collisions of one variant's pieces.

    Nothing here is random, so the bot may use all of it without foreseeing a teleport or a deal.
    """

    def __init__(self, variant: Variant, field: Playfield) -> None:
        self.variant = variant
        self.field = field
        self.directions = [
            name for name, step in DIRECTIONS.items() if not (variant.real_time and all(step))
        ]

    def walk(self, position: Position, direction: str) -> Position | None:
        """The position after the player's step alone; None if a wall or a heap is in the way."""
        player, slow, fast, obstacles = position
        cell = self.field.neighbour(player, direction)
        if cell is None:
            return None
        if self.variant.heaps and obstacles >> cell & 1:
            beyond = self.field.neighbour(cell, direction)
            if not self.variant.pushing or beyond is None or obstacles >> beyond & 1:
                return None
            heap = 1 << beyond
            return Position(cell, slow & ~heap, fast & ~heap, obstacles ^ 1 << cell | heap)
        return Position(cell, slow, fast, obstacles)

    def chase(self, player: int, slow: int, fast: int, obstacles: int) -> tuple[int, int, int, int]:
        """Make the robots' turn.

        Returns the new slow robots, fast robots and obstacles, and the weight of the robots that
        reached the player. It is a plain tuple because the bot's search spends most of its time
        here.
        """
        field = self.field
        near = field.near(player)
        caught = 0
        if slow & near:
            caught, slow = (slow & near).bit_count(), slow & ~near
        slow, crashed = field.step(slow, player)
        if not fast:
            return *self._settle(slow, 0, obstacles, crashed), caught
        for _ in range(2):
            caught += 2 * (fast & near).bit_count()
            fast, shared = field.step(fast & ~near, player)
            slow, fast, obstacles = self._settle(
                slow, fast, obstacles, crashed | shared | slow & fast
            )
            if caught:
                break
        return slow, fast, obstacles, caught

    def _settle(self, slow: int, fast: int, obstacles: int, crashed: int) -> tuple[int, int, int]:
        """Remove the robots that crashed or hit an obstacle, and update the obstacles."""
        if self.variant.heaps:
            obstacles = deadly = obstacles | crashed
        elif self.variant.real_time:
            deadly = obstacles
        else:
            deadly = obstacles | crashed
            obstacles ^= obstacles & slow
        return slow ^ slow & deadly, fast and fast ^ fast & deadly, obstacles

    def is_struck(self, position: Position) -> bool:
        """Whether the player stands on a robot or a mine."""
        return bool((position.robots | position.obstacles) >> position.player & 1)

    def turn(self, position: Position, direction: str) -> Position | None:
        """The position after a step and the robots' answer; None if blocked or fatal."""
        moved = self.walk(position, direction)
        if moved is None or self.is_struck(moved):
            return None
        slow, fast, obstacles, caught = self.chase(*moved)
        return None if caught else Position(moved.player, slow, fast, obstacles)

    def wait_out(self, position: Position) -> bool:
        """Whether the player survives by standing still until no robot is left."""
        player, slow, fast, obstacles = position
        while slow or fast:
            slow, fast, obstacles, caught = self.chase(player, slow, fast, obstacles)
            if caught:
                return False
        return True

    def empty_cells(self, position: Position) -> int:
        taken = position.slow | position.fast | position.obstacles | 1 << position.player
        return self.field.everywhere ^ taken

    def safe_cells(self, position: Position) -> int:
        """The empty cells that no robot can reach in one turn."""
        spread = self.field.spread
        reach = spread(position.slow | (position.fast and spread(position.fast)))
        return self.empty_cells(position) & ~reach
