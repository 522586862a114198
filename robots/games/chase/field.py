"""A chase field's geometry. A set of cells is one big integer, a bit per cell.

All the robots then step at once in a few shifts, however many there are.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

DIRECTIONS = {
    "stay": (0, 0), "n": (-1, 0), "s": (1, 0), "w": (0, -1), "e": (0, 1),
    "nw": (-1, -1), "ne": (-1, 1), "sw": (1, -1), "se": (1, 1),
}  # fmt: skip


def members(cells: int) -> Iterator[int]:
    """The cells of a set, in order."""
    bits = format(cells, "b")[::-1]
    at = bits.find("1")
    while at >= 0:
        yield at
        at = bits.find("1", at + 1)


def gather(cells: Iterable[int]) -> int:
    """The set of these cells."""
    listed = list(cells)
    bits = bytearray(max(listed, default=0) // 8 + 1)
    for cell in listed:
        bits[cell >> 3] |= 1 << (cell & 7)
    return int.from_bytes(bits, "little")


class Field:
    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        # A spare column keeps a shifted set from spilling into the next row.
        self.stride = columns + 1
        self._first_column = gather(range(0, rows * self.stride, self.stride))
        self.everywhere = self._first_column * ((1 << columns) - 1)
        self._by_row = cache(self._split_by_row)
        self._by_column = cache(self._split_by_column)
        self.near = lru_cache(4096)(self._near)

    def __reduce__(self) -> tuple[type["Field"], tuple[int, int]]:
        return Field, (self.rows, self.columns)  # Its caches cannot be pickled.

    def cell(self, row: int, column: int) -> int:
        return row * self.stride + column

    def place(self, cell: int) -> tuple[int, int]:
        return divmod(cell, self.stride)

    def places(self, cells: int) -> list[tuple[int, int]]:
        return [divmod(cell, self.stride) for cell in members(cells)]

    def neighbour(self, cell: int, direction: str) -> int | None:
        """The next cell in a direction; None at the wall."""
        (row, column), (down, across) = self.place(cell), DIRECTIONS[direction]
        if 0 <= row + down < self.rows and 0 <= column + across < self.columns:
            return self.cell(row + down, column + across)
        return None

    def _near(self, cell: int) -> int:
        return self.spread(1 << cell)

    def spread(self, cells: int) -> int:
        """These cells and all that touch them."""
        cells |= cells << 1 | cells >> 1
        return (cells | cells << self.stride | cells >> self.stride) & self.everywhere

    def _split_by_row(self, row: int) -> tuple[int, int, int]:
        above, through = (1 << row * self.stride) - 1, (1 << (row + 1) * self.stride) - 1
        return above, through ^ above, self.everywhere & ~through

    def _split_by_column(self, column: int) -> tuple[int, int, int]:
        left, middle = self._first_column * ((1 << column) - 1), self._first_column << column
        return left, middle, self.everywhere ^ left ^ middle

    def step(self, robots: int, player: int) -> tuple[int, int]:
        """Step towards the player: the cells reached, and those reached by more than one."""
        stride = self.stride
        above, level, below = self._by_row(player // stride)
        left, middle, right = self._by_column(player % stride)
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
