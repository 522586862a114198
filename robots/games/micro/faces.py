"""One cell of Micro Robots: a die's face, or the robot standing on it."""

from ...crt import Frame, Style
from ...ui import theme as hues
from ...ui.theme import Theme
from .geometry import Box

HUES = {
    "B": hues.BLUE, "Y": hues.YELLOW, "G": hues.GREEN,
    "R": hues.RED, "P": hues.PINK, "W": hues.WHITE,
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


class Faces:
    def __init__(self, theme: Theme) -> None:
        self._theme, self._abilities = theme, theme.abilities
        self._blocks = theme.coloured and theme.abilities.unicode

    def style(self, cell: str) -> int:
        return self._theme.solid(HUES[cell[0]]) if self._theme.coloured else Style.PLAIN

    @property
    def robot_style(self) -> int:
        """In a colour that no cell has, where there is one to spare."""
        return self._theme.text(hues.CYAN if self._theme.rich else hues.WHITE)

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
        style = self._theme.tint(hues.GREY)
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
