"""Drawing a Ricochet board, in each of the ways that suit a terminal and its size."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from ...crt import Click, Frame, Style
from ...crt.draw.frame import Cell, Position
from ...crt.draw.row import Row
from ...crt.draw.style import rendition
from ...crt.widgets.scene import Size
from ...crt.widgets.theme import CYAN, GREY, Theme
from .board import CENTRE, COLOURS, SIDE, STEPS, Board, is_edge
from .picture import HUES, Picture, Priority, Symbol, SymbolSet, TrailStep

Canvas = list[list[Cell]]
_LABEL_WIDTH = 2
_CELLS = range(SIDE**2)


class RicochetRenderer(ABC):
    """The base of the ways to draw a Ricochet board. A subclass draws the walls.

    From the top left come the row and column labels, the outer wall, and then the cells.
    """

    top = 2
    left = _LABEL_WIDTH + 1
    height = 1  # of a cell's inside
    width = 2
    down = 1  # from one cell to the next
    across = 3
    size: Size

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.symbols = SymbolSet(theme)
        self._dot = "·" if theme.abilities.line_drawing and not theme.abilities.slow else "."

    @abstractmethod
    def _draw_walls(self, canvas: Canvas, picture: Picture, symbols: Sequence[Symbol]) -> None: ...

    def corner(self, cell: int) -> Position:
        """The top left of a cell's inside, counted from the top left of the board."""
        return self.top + cell // SIDE * self.down, self.left + cell % SIDE * self.across

    def spot(self, cell: int) -> Position:
        """Where a cell's letter is, counted in the same way."""
        row, column = self.corner(cell)
        return row + (self.height - 1) // 2, column + self.width // 2

    def cell_at(self, click: Click) -> int | None:
        row = (click.row - self.top) // self.down
        column = (click.column - self.left) // self.across
        return row * SIDE + column if 0 <= row < SIDE and 0 <= column < SIDE else None

    def side_at(self, click: Click, cell: int) -> str | None:
        """The side of `cell` that a click is on, where walls have lines of their own."""
        return None

    def draw(self, frame: Frame, picture: Picture) -> None:
        rows, columns = self.size
        canvas = [[Cell(" ", self.theme.background)] * columns for _ in range(rows)]
        symbols = self.symbols.of(picture, self.width)
        for cell, symbol in enumerate(symbols):
            self._draw_symbol(canvas, cell, symbol)
        self._draw_labels(canvas, picture)
        self._draw_walls(canvas, picture, symbols)
        for row, line in enumerate(canvas):
            frame.put_cells(row, 0, Row(*zip(*line, strict=True)))

    def _draw_symbol(self, canvas: Canvas, cell: int, symbol: Symbol) -> None:
        top, left = self.corner(cell)
        text = symbol.text.rjust(2) if self.width == 2 else f"{symbol.text:^{self.width}}"
        for row in range(self.height):
            lettered = row == (self.height - 1) // 2 or symbol.fills
            _put(canvas, top + row, left, text if lettered else " " * self.width, symbol.style)

    def _draw_labels(self, canvas: Canvas, picture: Picture) -> None:
        """Draw the row and column labels, with the target's highlighted."""
        usual = strong = self.theme.text(GREY)
        if picture.target and self.theme.coloured:
            strong = self.theme.solid(HUES[picture.target.colour])
        current = divmod(picture.target.cell, SIDE) if picture.target else (None, None)
        for n in range(SIDE):
            row, column = self.spot(n * SIDE + n)
            _put(canvas, row, 0, f"{n + 1:2}", strong if n == current[0] else usual)
            _put(canvas, 0, column, chr(65 + n), strong if n == current[1] else usual)


def _put(canvas: Canvas, row: int, column: int, text: str, style: int) -> None:
    canvas[row][column : column + len(text)] = [Cell(char, style) for char in text]


def _with_text_colour(style: int, colour: int) -> int:
    return rendition(style)._replace(attributes=Style.PLAIN, foreground=colour).style


_ARROWHEADS = dict(zip("NESW", "▲▶▼◀", strict=True))
# By the ways that walls leave a corner, as bits: north, east, south, west.
_JOINTS = " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"


class GridRenderer(RicochetRenderer):
    """Draws a board whose walls have rows and columns of their own. It needs 34 rows or more."""

    def __init__(self, theme: Theme, down: int, across: int) -> None:
        super().__init__(theme)
        self.down, self.across, self.height, self.width = down, across, down - 1, across - 1
        self.size = self.top + SIDE * down, self.left + SIDE * across

    def side_at(self, click: Click, cell: int) -> str | None:
        row, column = self.corner(cell)
        east = click.column - column >= self.width
        south = click.row - row >= self.height
        return None if east == south else "E" if east else "S"

    def _draw_symbol(self, canvas: Canvas, cell: int, symbol: Symbol) -> None:
        # Lines show the cells and the trail, so neither needs a background of its own.
        plain = symbol.priority <= Priority.TRAIL and cell not in CENTRE
        super()._draw_symbol(
            canvas, cell, symbol._replace(style=self.theme.background) if plain else symbol
        )

    def _draw_step(
        self, canvas: Canvas, step: TrailStep, symbols: Sequence[Symbol], style: int
    ) -> None:
        """Draw a step of the trail, or of the advised move, as a line."""
        ends = [self.spot(step.cell - STEPS[step.direction]), self.spot(step.cell)]
        (top, left), (bottom, right) = sorted(ends)
        line = Cell("─" if top == bottom else "│", style)
        for row, column in product(range(top, bottom + 1), range(left, right + 1)):
            text, under = canvas[row][column]
            if text in " ─│" and rendition(under).background == rendition(style).background:
                canvas[row][column] = line
        if symbols[step.cell].priority == Priority.TRAIL:
            _put(canvas, *ends[1], _ARROWHEADS[step.direction], style)

    def _draw_walls(self, canvas: Canvas, picture: Picture, symbols: Sequence[Symbol]) -> None:
        wall, joints = self.theme.background, _joints(picture.board)
        faint = _with_text_colour(wall, 238) if self.theme.rich else wall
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
        block = self.symbols.block(self.across + self.width)
        for row in range(top, top + self.down + self.height):
            _put(canvas, row, left, block.text.ljust(self.across + self.width), block.style)
        # Without both colour and heavy lines for the walls, a line would be mistaken for a wall.
        if self.theme.rich and self.theme.abilities.unicode:
            for step in picture.trail:
                self._draw_step(canvas, step, symbols, self.theme.text(HUES[COLOURS[step.robot]]))
            for step in picture.advice:
                self._draw_step(canvas, step, symbols, self.theme.text(CYAN))


@lru_cache(4)
def _joints(board: Board) -> dict[Position, int]:
    """For each corner of the grid, the ways that walls leave it."""
    joints = {(row, column): 0 for row in range(SIDE + 1) for column in range(SIDE + 1)}
    for cell in _CELLS:
        row, column = divmod(cell, SIDE)
        for beyond, (horizontal, vertical) in enumerate((("N", "W"), ("S", "E"))):
            if board.is_walled(cell, horizontal):
                joints[row + beyond, column] |= 2
                joints[row + beyond, column + 1] |= 8
            if board.is_walled(cell, vertical):
                joints[row, column + beyond] |= 4
                joints[row + 1, column + beyond] |= 1
    return joints


class BlockRenderer(RicochetRenderer):
    """Draws a board in colour with one row for each cell, and walls of thin block characters.

    A wall is drawn inside whichever of its two cells has less in it.
    """

    width = 3
    size = SIDE + 3, RicochetRenderer.left + SIDE * 3 + 1

    def _draw_symbol(self, canvas: Canvas, cell: int, symbol: Symbol) -> None:
        dotted = not (symbol.text or self.theme.rich)
        super()._draw_symbol(canvas, cell, symbol._replace(text=self._dot) if dotted else symbol)

    def _draw_walls(self, canvas: Canvas, picture: Picture, symbols: Sequence[Symbol]) -> None:
        board = picture.board
        strokes = self._horizontal_walls(board, symbols)
        for cell in _CELLS:
            row, column = self.corner(cell)
            if is_edge(cell, "E"):
                strokes[row, column + self.width] = "▎"
            if board.is_walled(cell, "W"):
                # Unicode has a quarter block only for the left edge; the right one is thinner.
                free = canvas[row][column].text in " ▒" and (row, column) not in strokes
                if symbols[cell].priority == Priority.PIECE:  # A thin one would be lost beside it.
                    strokes[row, column - 1] = "▐"
                elif free:
                    strokes[row, column] = "▎"
                else:
                    strokes[row, column - 1] = "▕"
        white = rendition(self.theme.background).foreground
        assert isinstance(white, int)
        for (row, column), stroke in strokes.items():
            text, style = canvas[row][column]
            if not (text.isalnum() or text == "★"):  # Between two pieces, a letter matters more.
                canvas[row][column] = Cell(stroke, _with_text_colour(style, white))

    def _horizontal_walls(self, board: Board, symbols: Sequence[Symbol]) -> dict[Position, str]:
        crowding = [
            Priority.PIECE * 2 if cell in CENTRE else symbol.priority + board.is_walled(cell, "W")
            for cell, symbol in enumerate(symbols)
        ]
        strokes = {(self.top - 1, self.left + at): "▁" for at in range(SIDE * self.across)}
        for cell in (n for n in _CELLS if board.is_walled(n, "S")):
            row, column = self.corner(cell)
            taken = (row, column) in strokes  # by the wall above
            above = not (is_edge(cell, "S") or taken) and crowding[cell] < crowding[cell + SIDE]
            for at in range(column, column + self.width):
                strokes[row + (not above), at] = "▁" if above else "▔"
        return strokes


class TextRenderer(RicochetRenderer):
    """Draws a board with one row for each cell, on any terminal.

    A wall below a cell is an underline, which continues under the walls beside that cell.
    """

    size = SIDE + 2, RicochetRenderer.left + SIDE * 3

    def _draw_symbol(self, canvas: Canvas, cell: int, symbol: Symbol) -> None:
        super()._draw_symbol(canvas, cell, symbol._replace(text=symbol.text or self._dot))

    def _draw_walls(self, canvas: Canvas, picture: Picture, symbols: Sequence[Symbol]) -> None:
        board = picture.board
        vertical = Cell("│", self.theme.background)
        for cell in _CELLS:
            row, column = self.corner(cell)
            if board.is_walled(cell, "W"):
                canvas[row][column - 1] = vertical
            elif cell in CENTRE:
                canvas[row][column - 1] = canvas[row][column]
            if is_edge(cell, "E"):
                canvas[row][column + self.width] = vertical
        for cell in _CELLS:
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


def renderers_for(theme: Theme) -> list[RicochetRenderer]:
    """The renderers that suit a terminal, the best first. A slow line gets no large grid."""
    pitches = [(2, 4)] if theme.abilities.slow else [(4, 8), (3, 6), (2, 4)]
    renderers: list[RicochetRenderer] = [GridRenderer(theme, *pitch) for pitch in pitches]
    if theme.coloured and theme.abilities.unicode:
        renderers.append(BlockRenderer(theme))
    return [*renderers, TextRenderer(theme)]
