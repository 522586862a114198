"""Where the cells of a Micro Robots board lie on a screen, and how one cell is drawn."""

from typing import NamedTuple

from ...crt import Click, Frame, Style
from ...ui import theme
from ...ui.scene import Size, fits
from ...ui.theme import Theme
from .board import SIDE

# A cell's rows and columns, largest first.
_FACES = (11, 23), (9, 19), (7, 15), (5, 11), (3, 7)
_NAMES = (1, 6), (1, 4)  # One row has room only for a cell's name.


class Box(NamedTuple):
    top: int
    left: int
    rows: int
    columns: int

    @property
    def bottom(self) -> int:
        return self.top + self.rows - 1

    @property
    def right(self) -> int:
        return self.left + self.columns - 1

    @property
    def middle(self) -> tuple[int, int]:
        return self.top + self.rows // 2, self.left + self.columns // 2

    def grown(self) -> "Box":
        return Box(self.top - 1, self.left - 1, self.rows + 2, self.columns + 2)


class BoardGeometry(NamedTuple):
    """Between the cells run gutters, one row high, for the trail and for rings."""

    face: Size
    gutter: int  # its columns
    rims: int  # a row above the board and one below, as far as they can be spared

    @property
    def size(self) -> Size:
        rows, columns = self.face
        return SIDE * (rows + 1) - 1 + self.rims, SIDE * (columns + self.gutter) - self.gutter + 2

    def box(self, index: int) -> Box:
        (row, column), (rows, columns) = divmod(index, SIDE), self.face
        top = bool(self.rims) + row * (rows + 1)
        return Box(top, 1 + column * (columns + self.gutter), rows, columns)

    def quarter(self, number: int) -> Box:
        """A tile's place, in reading order."""
        corner = number // 2 * SIDE * SIDE // 2 + number % 2 * SIDE // 2
        first, last = self.box(corner), self.box(corner + 2 * SIDE + 2)
        return first._replace(rows=last.bottom + 1 - first.top, columns=last.right + 1 - first.left)

    def index_at(self, click: Click) -> int | None:
        """A click in a gutter means nothing, since a wrong step can cost a chip."""
        for index in range(SIDE * SIDE):
            box = self.box(index)
            if box.top <= click.row <= box.bottom and box.left <= click.column <= box.right:
                return index
        return None


def geometries(theme: Theme) -> list[BoardGeometry]:
    """Largest first. Blocks of colour want wide gutters; otherwise a grid's line runs there."""
    gutters = (2, 1) if theme.coloured else (1,)
    faces = _NAMES if theme.abilities.very_slow else (*_FACES, *_NAMES)
    return [
        BoardGeometry(face, gutter, rims)
        for face in faces
        for gutter in gutters
        for rims in (2, 1, 0)
    ]


def largest(room: Size, theme: Theme) -> BoardGeometry:
    every = geometries(theme)
    return next((each for each in every if fits(each.size, room)), every[-1])


HUES = {
    "B": theme.BLUE, "Y": theme.YELLOW, "G": theme.GREEN,
    "R": theme.RED, "P": theme.PINK, "W": theme.WHITE,
}  # fmt: skip
# The places of a number's pips, in a square of nine.
_PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}
# The robot, by the rows that it may take. Its eyes are the o's.
_BLOCK_ROBOTS = {
    2: ("▗▄▄█▄▄▖", "▐█o█o█▌"),
    4: ("    █    ", " ▟█████▙ ", "▐██o█o██▌", " ▜█▄▄▄█▛ "),
    6: (
        "     ▐█▌     ", "  ▄▄▄▄█▄▄▄▄  ", " ▐█▀▀███▀▀█▌ ",
        "███▄▄███▄▄███", " ▐█▄▀▀▀▀▀▄█▌ ", "  ▀▀▀▀▀▀▀▀▀  ",
    ),
}  # fmt: skip
_INVERSES = {"o": "●", "█": " "}  # In many fonts, a block does not quite fill its cell.
_LINE_ROBOTS = {
    2: (" ┌─┴─┐ ", " ┤O O├ "),
    4: ("┌───┴───┐", "┤ O   O ├", "│  ───  │", "└───────┘"),
}
_PLAIN_ROBOTS = {
    2: (" \\_!_/ ", " (O O) "),
    4: (" \\__!__/ ", "( O   O )", "(  ===  )", " \\_____/ "),
}


def fill(frame: Frame, box: Box, style: int) -> None:
    for row in range(box.top, box.bottom + 1):
        frame.put(row, box.left, " " * box.columns, style)


def centre(frame: Frame, row: int, box: Box, text: str, style: int) -> None:
    frame.write(row, box.left + (box.columns - len(text)) // 2, text, style)


class FaceRenderer:
    def __init__(self, colours: Theme) -> None:
        self._theme, self._abilities = colours, colours.abilities
        self._blocks = colours.coloured and colours.abilities.unicode

    def style(self, cell: str) -> int:
        return self._theme.solid(HUES[cell[0]]) if self._theme.coloured else Style.PLAIN

    @property
    def robot_style(self) -> int:
        """In a colour that no cell has, where there is one to spare."""
        return self._theme.text(theme.CYAN if self._theme.rich else theme.WHITE)

    def draw(self, frame: Frame, box: Box, cell: str, marks: str = "  ") -> None:
        """Without colour the pips are the colour's letter, so a glance still tells both."""
        style = self.style(cell)
        fill(frame, box, style)
        if box.rows == 1:
            centre(frame, box.top, box, marks[0] + cell + marks[1], style)
            return
        if self._theme.coloured:
            self.pips(frame, box, cell[1], style)
        else:
            self.pips(frame, box, cell[1], style, cell[0] if box.rows < 7 else f"({cell[0]})")
        if box.rows > 3:
            centre(frame, box.top, box, " ".join(cell), style)
        elif self._theme.coloured:
            centre(frame, box.top, box, cell[0], style)

    def pips(self, frame: Frame, box: Box, number: str, style: int, pip: str = "") -> None:
        if not pip:
            small, large = ("●", "▐█▌") if self._abilities.unicode else ("O", "(O)")
            pip = small if box.rows < 7 else large
        down = max(1, (box.rows - 3) // 2 - (box.rows > 7))
        across = 2 * down + (box.rows == 5)
        row, column = box.middle
        for place in map(int, _PIPS[number]):
            left = column + (place % 3 - 1) * across - len(pip) // 2
            frame.write(row + (place // 3 - 1) * down, left, pip, style)

    def empty(self, frame: Frame, box: Box, text: str = ".") -> None:
        style = self._theme.tint(theme.GREY)
        fill(frame, box, style)
        centre(frame, box.middle[0], box, text, style)

    def robot(self, frame: Frame, box: Box, cell: str) -> None:
        """The figure, standing on the name of the cell that it hides."""
        coloured = self._theme.coloured
        style = self.robot_style if coloured else Style.REVERSE
        fill(frame, box, style)
        figures = _LINE_ROBOTS if self._abilities.line_drawing else _PLAIN_ROBOTS
        figures = _BLOCK_ROBOTS if self._blocks else figures
        figure = figures.get(max((rows for rows in figures if rows < box.rows), default=0), ())
        for row, line in enumerate(figure, box.top + (box.rows - 1 - len(figure)) // 2):
            centre(frame, row, box, line, style)
            left = box.left + (box.columns - len(line)) // 2
            for column, char in enumerate(line, left):
                if char in _INVERSES:
                    frame.write(row, column, _INVERSES[char], style | Style.REVERSE)
        stand = self.style(cell) if coloured and figure else style
        frame.put(box.bottom, box.left, f"[{cell}]".center(box.columns), stand)
