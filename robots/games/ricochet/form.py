"""What every form of a Ricochet board has: cells, their marks, and labels."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from ...crt import Click, Frame, Style
from ...crt.draw.frame import Cell, Position
from ...crt.draw.style import rendition
from ...ui import theme
from ...ui.scene import Size
from ..tabletop.layout import Area
from .board import CENTRE, SIDE
from .marks import HUES, Mark, Marks
from .picture import Picture

Canvas = list[list[Cell]]
_LABEL_WIDTH = 2
CELLS = range(SIDE**2)


class Form(ABC):
    """Row and column numbers, a line of wall, and then the cells."""

    top = 2
    left = _LABEL_WIDTH + 1
    height = 1  # of a cell's inside
    width = 2
    down = 1  # from one cell to the next
    across = 3
    size: Size

    def __init__(self, colours: theme.Theme) -> None:
        self.theme = colours
        self.marks = Marks(colours)
        self._dot = "·" if colours.abilities.line_drawing and not colours.abilities.slow else "."

    @abstractmethod
    def _draw_walls(self, canvas: Canvas, picture: Picture, marks: Sequence[Mark]) -> None: ...

    def corner(self, cell: int) -> Position:
        """Of a cell's inside."""
        return self.top + cell // SIDE * self.down, self.left + cell % SIDE * self.across

    def spot(self, area: Area, cell: int) -> Position:
        """Where on the screen a cell's letter is."""
        row, column = self.corner(cell)
        return area.top + row + (self.height - 1) // 2, area.left + column + self.width // 2

    def cell_at(self, area: Area, click: Click) -> int | None:
        row = (click.row - area.top - self.top) // self.down
        column = (click.column - area.left - self.left) // self.across
        return row * SIDE + column if 0 <= row < SIDE and 0 <= column < SIDE else None

    def side_at(self, area: Area, click: Click, cell: int) -> str | None:
        """The side of `cell` that a click is on, where walls have lines of their own."""
        return None

    def draw(self, frame: Frame, area: Area, picture: Picture) -> None:
        rows, columns = self.size
        canvas = [[Cell(" ", self.theme.ground)] * columns for _ in range(rows)]
        marks = self.marks.of(picture, self.width)
        for cell, mark in enumerate(marks):
            self._draw_mark(canvas, cell, mark)
        self._draw_labels(canvas, picture)
        self._draw_walls(canvas, picture, marks)
        self._join_trail(canvas, picture, marks)
        for row, line in enumerate(canvas, area.top):
            frame.paste(row, area.left, _strip(tuple(line)))

    def _draw_mark(self, canvas: Canvas, cell: int, mark: Mark) -> None:
        top, left = self.corner(cell)
        text = mark.text.rjust(2) if self.width == 2 else f"{mark.text:^{self.width}}"
        for row in range(self.height):
            lettered = row == (self.height - 1) // 2 or cell in CENTRE
            put(canvas, top + row, left, text if lettered else " " * self.width, mark.style)

    def _join_trail(self, canvas: Canvas, picture: Picture, marks: Sequence[Mark]) -> None:  # noqa: B027
        """A form with room between its cells can draw the trail as a line."""

    def _draw_labels(self, canvas: Canvas, picture: Picture) -> None:
        """Those of the target's row and column stand out."""
        usual = self.theme.text(theme.GREY)
        strong = self.theme.solid(theme.PINK) if self.theme.coloured else usual
        live = divmod(picture.target.cell, SIDE) if picture.target else (None, None)
        for n in range(SIDE):
            row, column = self.spot(Area(0, 0, 0, 0), n * SIDE + n)
            put(canvas, row, 0, f"{n + 1:2}", strong if n == live[0] else usual)
            put(canvas, 0, column, chr(65 + n), strong if n == live[1] else usual)

    def _draw_chip(self, canvas: Canvas, picture: Picture) -> None:
        """As in the boxed game, the chip that was drawn lies on the centre."""
        if picture.target and self.theme.rich:
            top, left = self.corner(min(CENTRE))
            room = self.across + self.width
            star = "★" if self.theme.abilities.unicode else "*"
            lines = {0: star, 1: picture.target.colour.upper()}
            for row in range(top, top + self.down + self.height):
                text = lines.get(row - top - (self.down + self.height - 2) // 2, "")
                style = self.theme.tint(HUES[picture.target.colour]) | Style.BOLD
                put(canvas, row, left, f"{text:^{room}}", style)


def put(canvas: Canvas, row: int, column: int, text: str, style: int) -> None:
    canvas[row][column : column + len(text)] = [Cell(char, style) for char in text]


def with_text_colour(style: int, colour: int) -> int:
    return rendition(style)._replace(attributes=Style.PLAIN, foreground=colour).style


@lru_cache(256)
def _strip(line: tuple[Cell, ...]) -> Frame:
    """Most rows are the same from one frame to the next."""
    strip, column = Frame(1, len(line)), 0
    for style, run in groupby(line, lambda cell: cell.style):
        column = strip.write(0, column, "".join(cell.text for cell in run), style)
    return strip
