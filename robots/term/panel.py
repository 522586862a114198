"""Drawing the panel: the menu, a question or a notice, laid over the emulated screen."""

import textwrap

from ..crt import Frame
from ..crt.draw.frame import Position, Size
from ..crt.draw.row import blanks
from ..crt.draw.style import Rendition, rendition
from ..crt.errors import printable


def draw_panel(
    frame: Frame, lines: list[str], style: int, corner: Position, screen: Size
) -> Position:
    """Draw lines at the foot of the emulated screen, and return where the last one ends.

    That screen has the size `screen`, and begins at `corner`. The frame may show only part of it.
    """
    left, bottom = max(0, corner[1]), min(frame.rows, corner[0] + screen[0])
    columns = min(frame.columns, screen[1])
    rows = _wrapped(lines, max(1, columns - 1))[-bottom:]  # Many terminals lack the last cell.
    background = blanks(columns, Rendition(background=rendition(style).background).style)
    box = " " * max(map(len, rows))
    for number, text in enumerate(rows, bottom - len(rows)):
        frame.put_cells(number, left, background)
        frame.write(number, left, box, style)
        end = frame.write(number, left, text, style)
    return number, end


def _wrapped(lines: list[str], width: int) -> list[str]:
    rows: list[str] = []
    for line in map(printable, lines):
        rows += [line] if len(line) <= width else textwrap.wrap(line, width)
    return rows
