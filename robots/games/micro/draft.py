"""A board that is still being entered: cells may be empty, or there twice."""

from collections import Counter

from ...engine.rules import SetupError
from .board import CELLS, EMPTY, SIDE, Board, format_board, links, parse_cell, written_rows


def format_draft(draft: Board) -> str:
    return format_board(tuple(cell or EMPTY for cell in draft))


def parse_draft(text: str) -> Board:
    rows = list(written_rows(text, gaps=True))
    if len(rows) != SIDE:
        raise SetupError(f"found {len(rows)} rows; a board is six rows of six cells")
    cells = []
    for line, row in rows:
        if len(row) != SIDE:
            raise SetupError(f"line {line} has {len(row)} cells, not six; write {EMPTY} for a gap")
        try:
            cells += ["" if cell == EMPTY else parse_cell(cell) for cell in row]
        except SetupError as error:
            raise SetupError(f"line {line}: {error}") from None
    return tuple(cells)


def repeated(draft: Board) -> list[str]:
    return [cell for cell, count in Counter(draft).items() if cell and count > 1]


def fault(draft: Board) -> str:
    """Why the draft cannot be played; empty if it can."""
    missing = [cell for cell in CELLS if cell not in draft]
    if not missing:
        return "" if any(links(draft).values()) else "The robot could not move on this board."
    twice, empty = repeated(draft), draft.count("")
    faults = [f"More than once: {' '.join(twice)}."] if twice else []
    if empty:
        faults.append("1 cell is empty." if empty == 1 else f"{empty} cells are empty.")
    if len(missing) <= 2 * SIDE:
        faults.append(f"Missing: {' '.join(missing)}.")
    return " ".join(faults)
