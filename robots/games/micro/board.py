"""Micro Robots boards: the tiles, the moves between cells, and routes."""

from collections.abc import Sequence
from functools import lru_cache

SIDE = 6
COLOURS = {"B": "blue", "Y": "yellow", "G": "green", "R": "red", "P": "pink", "W": "white"}
CELLS = tuple(f"{colour}{number}" for colour in COLOURS for number in range(1, 7))

Board = tuple[str, ...]  # 36 cells, row by row

# These tiles are our own design. However the four of one side are laid, every cell can reach
# every other.
TILES = {
    "A": (
        "W5 R3 W6 W1 P2 B4 P6 R5 B6",
        "Y5 W4 Y4 G2 P3 Y2 R2 B3 Y6",
        "W3 G5 G3 B1 G1 P4 Y3 G6 P5",
        "B5 G4 B2 P1 W2 R1 R6 R4 Y1",
    ),
    "B": (
        "R2 R5 W2 G6 P3 W6 B3 R3 B1",
        "W1 R6 R1 G3 P1 G1 P5 P6 Y5",
        "G2 Y2 B5 G4 Y1 G5 B2 Y3 Y4",
        "P4 R4 P2 W3 Y6 W4 B4 B6 W5",
    ),
}
# For each place on the board, the other places in its row and its column.
_IN_LINE = [
    [b for b in range(SIDE * SIDE) if a != b and (a // SIDE == b // SIDE or a % SIDE == b % SIDE)]
    for a in range(SIDE * SIDE)
]


def tile_cells(side: str, number: int, turns: int) -> list[str]:
    """A tile's nine cells after some quarter turns clockwise."""
    cells = TILES[side][number].split()
    for _ in range(turns):
        cells = [cells[index] for index in (6, 3, 0, 7, 4, 1, 8, 5, 2)]
    return cells


def lay_tiles(side: str, tiles: Sequence[tuple[int, int]]) -> Board:
    """The board from (tile, turns) in reading order. Cells of tiles not yet laid are empty."""
    laid = [tile_cells(side, *each) for each in tiles] + [[""] * 9] * (4 - len(tiles))
    return tuple(
        laid[row // 3 * 2 + column // 3][row % 3 * 3 + column % 3]
        for row in range(SIDE)
        for column in range(SIDE)
    )


@lru_cache(8)
def links(board: Board) -> dict[str, list[str]]:
    """For each cell, those that the robot can reach in one move."""
    return {
        cell: [board[b] for b in _IN_LINE[a] if board[b][0] == cell[0] or board[b][1] == cell[1]]
        for a, cell in enumerate(board)
    }


def routes_from(board: Board, start: str) -> dict[str, list[str]]:
    """A shortest route to each cell that can be reached, both ends included."""
    linked = links(board)
    routes = {start: [start]}
    queue = [start]
    for cell in queue:
        for other in linked[cell]:
            if other not in routes:
                routes[other] = [*routes[cell], other]
                queue.append(other)
    return routes


def shortest_route(board: Board, start: str, target: str, via: str = "") -> list[str] | None:
    first = routes_from(board, start).get(via or target)
    second = routes_from(board, via).get(target) if via else [target]
    return first + second[1:] if first and second else None


def exact_route(board: Board, start: str, target: str, via: str, moves: int) -> list[str] | None:
    """A route of exactly this many moves, if there is one."""
    routes = {(start, not via): [start]}  # by their last cell, and whether they have visited `via`
    for _ in range(moves):
        routes = {
            (other, visited or other == via): [*route, other]
            for (cell, visited), route in routes.items()
            for other in links(board)[cell]
        }
    return routes.get((target, True))


def why_not_linked(board: Board, cell: str, other: str) -> str:
    if other == cell:
        why = "the robot is there already"
    elif other in board and board.index(other) in _IN_LINE[board.index(cell)]:
        why = "neither colour nor number is the same"
    else:
        why = "they share no row or column"
    return f"{cell} does not lead to {other}: {why}"
