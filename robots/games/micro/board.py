"""Micro Robots boards: tiles, routes, and the text that people type."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...engine.rules import SetupError

SIDE = 6
COLOURS = {"B": "blue", "Y": "yellow", "G": "green", "R": "red", "P": "pink", "W": "white"}
CELLS = tuple(f"{colour}{number}" for colour in COLOURS for number in range(1, 7))
EMPTY = ".."  # how the editor writes a cell that is not yet filled

Board = tuple[str, ...]  # 36 cells, row by row

# Our own tiles. However one side's four are laid, every cell reaches every other.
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
_NAMES = {name: letter for letter, name in COLOURS.items()} | {c.lower(): c for c in COLOURS}
_WORD = re.compile(r"[^\W\d_]+|\d+")
_IN_LINE = [
    [b for b in range(SIDE * SIDE) if a != b and (a // SIDE == b // SIDE or a % SIDE == b % SIDE)]
    for a in range(SIDE * SIDE)
]


def tile(side: str, number: int, turns: int) -> list[str]:
    """A tile's nine cells after some quarter turns clockwise."""
    cells = TILES[side][number].split()
    for _ in range(turns):
        cells = [cells[index] for index in (6, 3, 0, 7, 4, 1, 8, 5, 2)]
    return cells


def lay(side: str, tiles: Sequence[tuple[int, int]]) -> Board:
    """The board from (tile, turns) in reading order. Cells of tiles not yet laid are empty."""
    laid = [tile(side, *each) for each in tiles] + [[""] * 9] * (4 - len(tiles))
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
    """A route of just so many moves, if there is one."""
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


def parse_cell(text: str) -> str:
    """W6 from `w6`, `6W` or `white 6`."""
    words: list[str] = sorted(_WORD.findall(text.lower()))
    if len(words) != 2 or _NAMES.get(words[1], "") + words[0] not in CELLS:
        raise SetupError(
            f"{text[:20]!r} is no cell; give a colour ({', '.join(COLOURS.values())}) "
            "and a number from 1 to 6, as in W6"
        )
    return _NAMES[words[1]] + words[0]


def parse_board(text: str) -> Board:
    """Six rows of six cells, each of the 36 once."""
    places: dict[str, str] = {}
    rows = 0
    repeated = ""
    for number, cells in written_rows(text):
        rows += 1
        if rows > SIDE:
            raise SetupError(f"line {number} is a seventh row; a board has six")
        for column, written in enumerate(cells, 1):
            place = f"row {rows}, column {column} (line {number})"
            try:
                cell = parse_cell(written)
            except SetupError as error:
                raise SetupError(f"{place}: {error}") from None
            if cell in places:
                repeated = repeated or f"{cell} is at {places[cell]} and again at {place}"
            places.setdefault(cell, place)
        if len(cells) != SIDE:
            missing = _missing(text) if len(cells) < SIDE else ""
            raise SetupError(f"row {rows} (line {number}) has {len(cells)} cells, not six{missing}")
    if rows < SIDE:
        missing = _missing(text) if rows else ", such as W6 R1 B3 G2 P5 Y4"
        raise SetupError(f"found {rows} rows; a board is six rows of six cells{missing}")
    if repeated:
        raise SetupError(repeated + _missing(text))
    return tuple(places)


def written_rows(text: str, *, gaps: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. Lines that look nothing like one, such as a title, go."""
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells_in(line.partition("#")[0], gaps=gaps)
        if sum(map(_is_cell, cells)) + cells.count(EMPTY) >= 3:
            yield number, cells


def _cells_in(line: str, *, gaps: bool = False) -> list[str]:
    """A line's cells as written. A lone word and a lone number side by side are one cell."""
    cells: list[str] = []
    for part in re.split(r"[\s,;|\"']+", line):
        if not _WORD.search(part) and not (gaps and part == EMPTY):
            continue
        last = cells[-1] if cells else ""
        if (last.isalpha() and part.isdecimal()) or (last.isdecimal() and part.isalpha()):
            cells[-1] += f" {part}"
        else:
            cells.append(part)
    return cells


def _is_cell(text: str) -> bool:
    try:
        return bool(parse_cell(text))
    except SetupError:
        return False


def _missing(text: str) -> str:
    written = (cell for line in text.split("\n") for cell in _cells_in(line))
    found = {parse_cell(cell) for cell in written if _is_cell(cell)}
    missing = [cell for cell in CELLS if cell not in found]
    return f"; missing: {' '.join(missing)}" if missing else ""


def format_board(board: Board) -> str:
    return "\n".join(" ".join(board[at : at + SIDE]) for at in range(0, len(board), SIDE))
