"""Our own few lines, at the foot of the program's screen."""

import textwrap

from ..crt import Frame
from ..crt.draw.row import blanks
from ..crt.draw.style import Rendition, rendition
from ..crt.errors import printable


def add_panel(frame: Frame, lines: list[str], style: int, *, takes_cursor: bool) -> None:
    width = max(1, frame.columns - 1)  # Many terminals cannot show the last cell.
    rows = [
        row
        for line in map(printable, lines)
        for row in ([line] if len(line) <= width else textwrap.wrap(line, width))
    ][-frame.rows :]
    ground = Rendition(background=rendition(style).background).style
    for number, text in enumerate(rows, frame.rows - len(rows)):
        frame.set_row(number, blanks(frame.columns, ground))
        end = frame.write(number, 0, text, style)
        if takes_cursor:
            frame.cursor, frame.cursor_hidden = (number, min(end, frame.columns - 1)), False
