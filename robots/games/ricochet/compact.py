"""A Ricochet board with one row of text for each row of cells."""

from collections.abc import Sequence

from ...crt import Style
from ...crt.draw.frame import Cell, Position
from ...crt.draw.style import rendition
from .board import CENTRE, SIDE, Board, is_edge
from .form import CELLS, Canvas, Form, with_text_colour
from .marks import Mark, Weight
from .picture import Picture


class Slabs(Form):
    """One row a cell, in colour. A wall is a sliver of a block, on its less crowded side."""

    width = 3
    size = SIDE + 3, Form.left + SIDE * 3 + 1

    def _draw_mark(self, canvas: Canvas, cell: int, mark: Mark) -> None:
        dotted = not (mark.text or self.theme.rich)
        super()._draw_mark(canvas, cell, mark._replace(text=self._dot) if dotted else mark)

    def _draw_walls(self, canvas: Canvas, picture: Picture, marks: Sequence[Mark]) -> None:
        board = picture.board
        self._draw_chip(canvas, picture)
        slivers = self._level_walls(board, marks)
        for cell in CELLS:
            row, column = self.corner(cell)
            if is_edge(cell, "E"):
                slivers[row, column + self.width] = "▎"
            if board.is_walled(cell, "W"):
                # Only the left of a character has a sliver as thick as the level ones.
                free = canvas[row][column].text in " ▒" and (row, column) not in slivers
                if marks[cell].weight == Weight.PIECE:  # A thin one would be lost beside it.
                    slivers[row, column - 1] = "▐"
                elif free:
                    slivers[row, column] = "▎"
                else:
                    slivers[row, column - 1] = "▕"
        white = rendition(self.theme.ground).foreground
        assert isinstance(white, int)
        for (row, column), sliver in slivers.items():
            text, style = canvas[row][column]
            if not (text.isalnum() or text == "★"):  # Between two pieces, a letter matters more.
                canvas[row][column] = Cell(sliver, with_text_colour(style, white))

    def _level_walls(self, board: Board, marks: Sequence[Mark]) -> dict[Position, str]:
        crowding = [
            Weight.PIECE * 2 if cell in CENTRE else mark.weight + board.is_walled(cell, "W")
            for cell, mark in enumerate(marks)
        ]
        slivers = {(self.top - 1, self.left + at): "▁" for at in range(SIDE * self.across)}
        for cell in (n for n in CELLS if board.is_walled(n, "S")):
            row, column = self.corner(cell)
            taken = (row, column) in slivers  # by the wall above
            above = not (is_edge(cell, "S") or taken) and crowding[cell] < crowding[cell + SIDE]
            for at in range(column, column + self.width):
                slivers[row + (not above), at] = "▁" if above else "▔"
        return slivers


class Rows(Form):
    """One row a cell. A wall below is an underline, which runs on under the walls beside it."""

    size = SIDE + 2, Form.left + SIDE * 3

    def _draw_mark(self, canvas: Canvas, cell: int, mark: Mark) -> None:
        super()._draw_mark(canvas, cell, mark._replace(text=mark.text or self._dot))

    def _draw_walls(self, canvas: Canvas, picture: Picture, marks: Sequence[Mark]) -> None:
        board = picture.board
        upright = Cell("│", self.theme.ground)
        for cell in CELLS:
            row, column = self.corner(cell)
            if board.is_walled(cell, "W"):
                canvas[row][column - 1] = upright
            elif cell in CENTRE:
                canvas[row][column - 1] = canvas[row][column]
            if is_edge(cell, "E"):
                canvas[row][column + self.width] = upright
        for cell in CELLS:
            row, column = self.corner(cell)
            if is_edge(cell, "N"):
                self._rule(canvas[row - 1], column)
            filled = cell in CENTRE and not self.theme.abilities.underline
            if board.is_walled(cell, "S") and not filled:
                self._rule(canvas[row], column)

    def _rule(self, line: list[Cell], column: int) -> None:
        """Draw the wall below the cell that starts at `column`."""
        span = range(column - 1, column + self.across)
        for at in span:
            text, style = line[at]
            if self.theme.abilities.underline:
                line[at] = Cell(" " if text == self._dot else text, style | Style.UNDERLINE)
            elif text in (" ", self._dot):
                line[at] = Cell("_", style)
        if not self.theme.abilities.underline and all(line[at].text != "_" for at in span):
            line[column] = Cell("_", line[column].style)  # A piece has walls on three sides.
