"""Where the cells of a Micro Robots board lie on a screen, and how one cell is drawn."""

from typing import NamedTuple

from ...crt import Click, Frame, Style
from ...crt.widgets.scene import Size
from ...crt.widgets.theme import BLUE, CYAN, GREEN, GREY, PINK, RED, WHITE, YELLOW, Theme
from ..tabletop.layout import Area
from .board import SIDE


class BoardGeometry(NamedTuple):
    """The sizes of a board's cells and of the gaps between them, in one way of drawing it.

    The gaps, called gutters, hold the trail's arrows and the rings. Those between rows are one row
    high.
    """

    face: Size
    gutter: int  # the columns between two cells
    rims: int  # the rows of margin: 0, 1 (above the board) or 2 (above and below)

    @property
    def size(self) -> Size:
        rows, columns = self.face
        return SIDE * (rows + 1) - 1 + self.rims, SIDE * (columns + self.gutter) - self.gutter + 2

    def box(self, index: int) -> Area:
        """The area of the cell with this index."""
        (row, column), (rows, columns) = divmod(index, SIDE), self.face
        top = bool(self.rims) + row * (rows + 1)
        return Area(top, 1 + column * (columns + self.gutter), rows, columns)

    def quarter(self, number: int) -> Area:
        """The area of one of the four tiles, counted in reading order."""
        corner = number // 2 * SIDE * SIDE // 2 + number % 2 * SIDE // 2
        first, last = self.box(corner), self.box(corner + 2 * SIDE + 2)
        return first._replace(rows=last.bottom + 1 - first.top, columns=last.right + 1 - first.left)

    def index_at(self, click: Click) -> int | None:
        """The cell under a click. A click in a gutter is ignored: a wrong step can cost a chip."""
        return next((index for index in range(SIDE * SIDE) if self.box(index).holds(click)), None)


HUES = {
    "B": BLUE, "Y": YELLOW, "G": GREEN,
    "R": RED, "P": PINK, "W": WHITE,
}  # fmt: skip
# The places of a number's pips, in a square of nine.
_PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}
# The robot's figure, by its height in rows. Each o is an eye.
_BLOCK_ROBOTS = {
    2: ("▗▄▄█▄▄▖", "▐█o█o█▌"),
    4: ("    █    ", " ▟█████▙ ", "▐██o█o██▌", " ▜█▄▄▄█▛ "),
    6: (
        "     ▐█▌     ", "  ▄▄▄▄█▄▄▄▄  ", " ▐█▀▀███▀▀█▌ ",
        "███▄▄███▄▄███", " ▐█▄▀▀▀▀▀▄█▌ ", "  ▀▀▀▀▀▀▀▀▀  ",
    ),
}  # fmt: skip
# These are drawn in reverse video. In many fonts a block does not quite fill its cell.
_INVERSES = {"o": "●", "█": " "}
_LINE_ROBOTS = {
    2: (" ┌─┴─┐ ", " ┤O O├ "),
    4: ("┌───┴───┐", "┤ O   O ├", "│  ───  │", "└───────┘"),
}
_PLAIN_ROBOTS = {
    2: (" \\_!_/ ", " (O O) "),
    4: (" \\__!__/ ", "( O   O )", "(  ===  )", " \\_____/ "),
}


def fill(frame: Frame, box: Area, style: int) -> None:
    for row in range(box.top, box.bottom + 1):
        frame.put(row, box.left, " " * box.columns, style)


def centre(frame: Frame, row: int, box: Area, text: str, style: int) -> None:
    frame.write(row, box.left + (box.columns - len(text)) // 2, text, style)


class FaceRenderer:
    """Draws one cell of a Micro Robots board: the face of a die, or the robot that is on it."""

    def __init__(self, theme: Theme) -> None:
        self._theme, self._abilities = theme, theme.abilities
        self.robot_hue = CYAN  # No cell is cyan.
        self.robot_style = theme.text(self.robot_hue)

    def style(self, cell: str) -> int:
        return self._theme.solid(HUES[cell[0]]) if self._theme.coloured else Style.PLAIN

    def draw(self, frame: Frame, box: Area, cell: str, marks: str = "  ") -> None:
        """Draw a face. Without colour, each pip is the initial letter of the cell's colour."""
        style = self.style(cell)
        fill(frame, box, style)
        if box.rows == 1:
            centre(frame, box.top, box, marks[0] + cell + marks[1], style)
            return
        letter = cell[0] if box.rows < 7 else f"({cell[0]})"
        self.pips(frame, box, cell[1], style, "" if self._theme.coloured else letter)
        if box.rows > 3:
            centre(frame, box.top, box, " ".join(cell), style)
        elif self._theme.coloured:
            centre(frame, box.top, box, cell[0], style)

    def pips(self, frame: Frame, box: Area, number: str, style: int, pip: str = "") -> None:
        if not pip:
            small, large = ("●", "▐█▌") if self._abilities.unicode else ("O", "(O)")
            pip = small if box.rows < 7 else large
        down = max(1, (box.rows - 3) // 2 - (box.rows > 7))
        across = 2 * down + (box.rows == 5)
        row, column = box.middle
        for place in map(int, _PIPS[number]):
            left = column + (place % 3 - 1) * across - len(pip) // 2
            frame.write(row + (place // 3 - 1) * down, left, pip, style)

    def empty(self, frame: Frame, box: Area, text: str = ".") -> None:
        style = self._theme.tint(GREY)
        fill(frame, box, style)
        centre(frame, box.middle[0], box, text, style)

    def robot(self, frame: Frame, box: Area, cell: str) -> None:
        """Draw the robot, and below it the name of the cell that it covers."""
        coloured = self._theme.coloured
        style = self.robot_style if coloured else Style.REVERSE
        fill(frame, box, style)
        figures = _LINE_ROBOTS if self._abilities.line_drawing else _PLAIN_ROBOTS
        figures = _BLOCK_ROBOTS if coloured and self._abilities.unicode else figures
        figure = figures.get(max((rows for rows in figures if rows < box.rows), default=0), ())
        for row, line in enumerate(figure, box.top + (box.rows - 1 - len(figure)) // 2):
            centre(frame, row, box, line, style)
            left = box.left + (box.columns - len(line)) // 2
            for column, char in enumerate(line, left):
                if char in _INVERSES:
                    frame.write(row, column, _INVERSES[char], style | Style.REVERSE)
        stand = self.style(cell) if coloured and figure else style
        frame.put(box.bottom, box.left, f"[{cell}]".center(box.columns), stand)
