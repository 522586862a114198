"""A Ricochet board as a true grid, for a screen of 34 rows or more."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from ...crt import Click
from ...crt.draw.frame import Cell, Position
from ...crt.draw.style import rendition
from ...ui import theme
from ..tabletop.layout import Area
from .board import CENTRE, COLOURS, SIDE, STEPS, Board
from .form import CELLS, Canvas, Form, put, with_text_colour
from .marks import HUES, Mark, Weight
from .picture import Picture, Step

_ARROWHEADS = dict(zip("NESW", "▲▶▼◀", strict=True))
# By the ways that walls leave a corner, as bits: north, east, south, west.
_JOINTS = " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"


class Grid(Form):
    """Walls have rows and columns of their own, and meet at the corners."""

    def __init__(self, colours: theme.Theme, down: int, across: int) -> None:
        super().__init__(colours)
        self.down, self.across, self.height, self.width = down, across, down - 1, across - 1
        self.size = self.top + SIDE * down, self.left + SIDE * across

    def side_at(self, area: Area, click: Click, cell: int) -> str | None:
        row, column = self.corner(cell)
        east = click.column - area.left - column >= self.width
        south = click.row - area.top - row >= self.height
        return None if east == south else "E" if east else "S"

    def _draw_mark(self, canvas: Canvas, cell: int, mark: Mark) -> None:
        # Lines show the cells and the trail, so neither needs a ground of its own.
        plain = mark.weight <= Weight.TRAIL and cell not in CENTRE
        super()._draw_mark(canvas, cell, mark._replace(style=self.theme.ground) if plain else mark)

    def _join_trail(self, canvas: Canvas, picture: Picture, marks: Sequence[Mark]) -> None:
        if not (self.theme.rich and self.theme.abilities.unicode):  # It would pass for a wall.
            return
        for step in picture.trail:
            self._draw_step(canvas, step, marks, self.theme.text(HUES[COLOURS[step.robot]]))
        for step in picture.advice:
            self._draw_step(canvas, step, marks, self.theme.text(theme.CYAN))

    def _draw_step(self, canvas: Canvas, step: Step, marks: Sequence[Mark], style: int) -> None:
        origin = Area(0, 0, 0, 0)
        ends = [self.spot(origin, step.cell - STEPS[step.direction]), self.spot(origin, step.cell)]
        (top, left), (bottom, right) = sorted(ends)
        line = Cell("─" if top == bottom else "│", style)
        for row, column in product(range(top, bottom + 1), range(left, right + 1)):
            text, under = canvas[row][column]
            if text in " ─│" and rendition(under).background == rendition(style).background:
                canvas[row][column] = line
        if marks[step.cell].weight == Weight.TRAIL:
            put(canvas, *ends[1], _ARROWHEADS[step.direction], style)

    def _draw_walls(self, canvas: Canvas, picture: Picture, marks: Sequence[Mark]) -> None:
        wall, joints = self.theme.ground, _joints(picture.board)
        faint = with_text_colour(wall, 238) if self.theme.rich else wall
        lined = self.theme.rich and self.theme.abilities.line_drawing
        for (row, column), ways in joints.items():
            top, left = self.top - 1 + row * self.down, self.left - 1 + column * self.across
            # A terminal's own line drawing has no half lines for a wall's end.
            ends = ways.bit_count() == 1 and not self.theme.abilities.unicode
            if ways and not ends:
                canvas[top][left] = Cell(_JOINTS[ways], wall)
            else:
                canvas[top][left] = Cell("┼" if lined else self._dot, faint)
            if column < SIDE and (ways & 2 or lined):
                line = Cell("━", wall) if ways & 2 else Cell("─", faint)
                canvas[top][left + 1 : left + self.across] = [line] * self.width
            if row < SIDE and (ways & 4 or lined):
                for each in range(top + 1, top + self.down):
                    canvas[each][left] = Cell("┃", wall) if ways & 4 else Cell("│", faint)
        top, left = self.corner(min(CENTRE))
        block = self.marks.block(self.across + self.width)
        for row in range(top, top + self.down + self.height):
            put(canvas, row, left, block.text.ljust(self.across + self.width), block.style)
        self._draw_chip(canvas, picture)


@lru_cache(4)
def _joints(board: Board) -> dict[Position, int]:
    """For each corner of the grid, the ways that walls leave it."""
    joints = {(row, column): 0 for row in range(SIDE + 1) for column in range(SIDE + 1)}
    for cell in CELLS:
        row, column = divmod(cell, SIDE)
        for beyond, (level, upright) in enumerate((("N", "W"), ("S", "E"))):
            if board.is_walled(cell, level):
                joints[row + beyond, column] |= 2
                joints[row + beyond, column + 1] |= 8
            if board.is_walled(cell, upright):
                joints[row, column + beyond] |= 4
                joints[row + 1, column + beyond] |= 1
    return joints
