"""Our own few lines, at the foot of the program's screen."""

import textwrap
from typing import NamedTuple

from ..crt import Frame
from ..crt.draw.frame import Position, Size
from ..crt.draw.row import blanks
from ..crt.draw.style import Rendition, rendition
from ..crt.errors import printable


class Panel(NamedTuple):
    lines: list[str]
    style: int
    takes_cursor: bool

    def put_on(self, frame: Frame, corner: Position, screen: Size) -> None:
        """It keeps to as much of the program's screen, at `corner`, as the frame shows."""
        left, bottom = max(0, corner[1]), min(frame.rows, corner[0] + screen[0])
        columns = min(frame.columns, screen[1])
        rows = self._rows(max(1, columns - 1))[-bottom:]  # Many terminals lack the last cell.
        ground = blanks(columns, Rendition(background=rendition(self.style).background).style)
        box = " " * max(map(len, rows))
        for number, text in enumerate(rows, bottom - len(rows)):
            frame.put_cells(number, left, ground)
            frame.write(number, left, box, self.style)
            end = frame.write(number, left, text, self.style)
            if self.takes_cursor:
                frame.cursor, frame.cursor_hidden = (number, end), False

    def _rows(self, width: int) -> list[str]:
        rows: list[str] = []
        for line in map(printable, self.lines):
            rows += [line] if len(line) <= width else textwrap.wrap(line, width)
        return rows
