"""The text form of a Micro Robots board and of its cells, as it is printed, read and typed."""

import re
from collections.abc import Iterator

from ...engine.rules import SetupError
from .board import CELLS, COLOURS, SIDE, Board

EMPTY = ".."  # how the editor writes a cell that is not yet filled

_NAMES = {name: letter for letter, name in COLOURS.items()} | {c.lower(): c for c in COLOURS}

_WORD = re.compile(r"[^\W\d_]+|\d+")


def _cell_named(text: str) -> str:
    """The cell that `text` names, such as W6 for `w6`, `6W` or `white 6`; empty if none."""
    words: list[str] = sorted(_WORD.findall(text.lower()))
    cell = _NAMES.get(words[1], "") + words[0] if len(words) == 2 else ""
    return cell if cell in CELLS else ""


def parse_cell(text: str, place: str = "") -> str:
    """The cell that `text` names. Raises SetupError, with a message that begins with `place`."""
    if cell := _cell_named(text):
        return cell
    raise SetupError(
        f"{place}{text[:20]!r} is no cell; give a colour ({', '.join(COLOURS.values())}) "
        "and a number from 1 to 6, as in W6"
    )


def parse_board(text: str) -> Board:
    """Read six rows of six cells, with each of the 36 once. Raises SetupError."""
    places: dict[str, str] = {}
    rows = 0
    repeated = ""
    for rows, (number, cells) in enumerate(written_rows(text), 1):
        if rows > SIDE:
            raise SetupError(f"line {number} is a seventh row; a board has six")
        for column, written in enumerate(cells, 1):
            place = f"row {rows}, column {column} (line {number})"
            cell = parse_cell(written, f"{place}: ")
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
    """Each row's line number and cells. Other lines, such as a title, are skipped."""
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells_in(line.partition("#")[0], gaps=gaps)
        if sum(cell == EMPTY or bool(_cell_named(cell)) for cell in cells) >= 3:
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


def _missing(text: str) -> str:
    """The end of an error message, which lists the cells that are nowhere in `text`."""
    found = {_cell_named(cell) for line in text.split("\n") for cell in _cells_in(line)}
    missing = [cell for cell in CELLS if cell not in found]
    return f"; missing: {' '.join(missing)}" if missing else ""


def format_board(board: Board) -> str:
    cells = [cell or EMPTY for cell in board]
    return "\n".join(" ".join(cells[at : at + SIDE]) for at in range(0, len(cells), SIDE))


def parse_draft(text: str) -> Board:
    """Read a board whose cells may be empty or repeated. Raises SetupError."""
    rows = list(written_rows(text, gaps=True))
    if len(rows) != SIDE:
        raise SetupError(f"found {len(rows)} rows; a board is six rows of six cells")
    cells = []
    for line, row in rows:
        if len(row) != SIDE:
            raise SetupError(f"line {line} has {len(row)} cells, not six; write {EMPTY} for a gap")
        cells += ["" if cell == EMPTY else parse_cell(cell, f"line {line}: ") for cell in row]
    return tuple(cells)


NUMBERS = tuple("123456")


def is_cell_key(key: str) -> bool:
    return key.upper() in (*COLOURS, *NUMBERS)


def add_cell_key(typed: str, key: str) -> str:
    """What has been typed of a cell after one more key: a whole cell, or one half.

    The colour and the number may come in either order. A second colour or number replaces the
    first.
    """
    key = key.upper()
    if not typed or (typed in NUMBERS) == (key in NUMBERS):
        return key
    return typed + key if key in NUMBERS else key + typed
