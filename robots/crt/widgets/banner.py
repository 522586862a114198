"""Fitting a host's own words, in any script, to a screen."""

from collections.abc import Sequence

from ..draw.abilities import Abilities
from ..draw.frame import Frame
from ..draw.row import RIGHT_HALF
from ..draw.text import to_cells
from ..glyphs import transliterate

_CUT = "..."


def wrap_cells(text: str, width: int, abilities: Abilities) -> list[str]:
    """Wrap text as this terminal shows it. textwrap would count characters, not columns."""
    cells = to_cells(text if abilities.unicode else transliterate(text))
    rows = []
    while cells:
        end = min(len(cells), max(2, width))
        if end < len(cells):
            spaces = [column for column in range(1, end + 1) if cells[column] == " "]
            end = spaces[-1] if spaces else end - (cells[end] == RIGHT_HALF)
        rows.append("".join(cells[:end]).strip())
        cells = cells[end:]
    return [row for row in rows if row]


def fit_banner(lines: Sequence[str], width: int, most_rows: int, abilities: Abilities) -> list[str]:
    """The banner in at most that many rows. Its lines are run together, and then cut, to fit."""
    if most_rows < 1:
        return []
    rows = [row for line in lines for row in wrap_cells(line, width, abilities)]
    if len(rows) > most_rows:
        rows = wrap_cells(" - ".join(lines), width, abilities)
    if len(rows) > most_rows:
        last = wrap_cells(rows[most_rows - 1], width - len(_CUT), abilities)[0]
        rows[most_rows - 1 :] = [last.removesuffix(" -") + _CUT]
    return rows


def wordless_edge(frame: Frame) -> int | None:
    """The top or bottom row, if it is blank or only a wall, so that covering it hides nothing."""
    lines = frame.lines()
    edges = sorted((0, frame.rows - 1), key=lambda row: bool(lines[row].strip()))
    return next((row for row in edges if not any(map(str.isalnum, lines[row]))), None)
