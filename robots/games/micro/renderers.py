"""Drawing a Micro Robots board, and the dice, chips and spare tiles beside it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from ...crt import Frame, Style
from ...crt.widgets.theme import WHITE, YELLOW, Theme
from ..tabletop.layout import Area
from .board import COLOURS, SIDE, Board
from .cells import BoardGeometry, FaceRenderer, centre, fill
from .rules import STOCK, MicroState

# A cell's rows and columns, largest first.
_FACES = (11, 23), (9, 19), (7, 15), (5, 11), (3, 7)
_NAMES = (1, 6), (1, 4)  # One row has room only for a cell's name.


class _Ring(NamedTuple):
    """The characters of a border around a cell, in each character set that a terminal may have.

    Each string has the four corners, then the horizontal edge, then the vertical edge.
    """

    unicode: str
    line_drawing: str
    plain: str


_ROBOT = _Ring("┏┓┗┛━┃", "██████", "######")
_TARGET = _Ring("╔╗╚╝═║", "▒▒▒▒▒▒", "******")
_VIA = _Ring("╭╮╰╯┄┆", "◆◆◆◆◆◆", "%%%%%%")
CHOSEN = _Ring("┏┓┗┛━┃", "▒▒▒▒▒▒", "######")
_START, _CHIP, _VISIT, _HINTED, _FORBIDDEN = "S", "*", "VIA", "GO!", "NO!"
_SHORT_BADGES = {_HINTED: "?", _FORBIDDEN: "X"}
_LONG_BADGES = {_START: "START", _CHIP: "TARGET"}
# By the step from one cell's index to the next.
_ARROWS = {1: "▶", -1: "◀", SIDE: "▼", -SIDE: "▲"}
_PLAIN_ARROWS = {1: ">", -1: "<", SIDE: "V", -SIDE: "^"}


class MicroRenderer:
    """Draws a whole Micro Robots board, in a frame of its geometry's size."""

    def __init__(self, theme: Theme, geometry: BoardGeometry) -> None:
        self._theme, self._abilities, self.geometry = theme, theme.abilities, geometry
        self.size, self.faces = geometry.size, FaceRenderer(theme)
        self._trail_style = theme.solid(self.faces.robot_hue)

    def draw_cells(self, frame: Frame, board: Board) -> None:
        if self._theme.coloured:
            fill(frame, Area(0, 0, *self.size), self._theme.background)
        elif self.geometry.face[0] > 1:
            self._draw_grid(frame)
        for index, cell in enumerate(board):
            if cell:
                self.faces.draw(frame, self.geometry.box(index), cell)
            else:
                self.faces.empty(frame, self.geometry.box(index))

    def _draw_grid(self, frame: Frame) -> None:
        (rows, columns), rim = self.geometry.face, bool(self.geometry.rims)
        for row in range(self.size[0]):
            line, within = divmod(row + 1 - rim, rows + 1)
            joints = "│ ││" if within else {0: "┌─┬┐", SIDE: "└─┴┘"}.get(line, "├─┼┤")
            left, along, between, right = tuple(joints)
            frame.write(row, 0, left + between.join([along * columns] * SIDE) + right)

    def draw(self, frame: Frame, state: MicroState, hinted: str = "") -> None:
        board = state.board
        self.draw_cells(frame, board)
        boxes = {cell: self.geometry.box(index) for index, cell in enumerate(board)}
        *trail, robot = state.route
        badges = {cell: str(step) for step, cell in enumerate(trail)} | {state.route[0]: _START}
        for cell, ring, hue, marks, badge in (
            (state.via, _VIA, WHITE, "<>", _VISIT),
            (state.target, _TARGET, YELLOW, "**", _CHIP),
        ):
            if cell:
                self.faces.draw(frame, boxes[cell], cell, marks)
                self.ring(frame, boxes[cell], ring, self._theme.text(hue))
                badges.setdefault(cell, badge)
        badges |= {hinted: _HINTED, state.forbidden: _FORBIDDEN}
        for cell, badge in badges.items():
            if cell and cell != robot:
                self.draw_badge(frame, boxes[cell], badge)
        self.faces.robot(frame, boxes[robot], robot)
        if robot != state.target:
            self.ring(frame, boxes[robot], _ROBOT, self.faces.robot_style)
        for start, end in pairwise(map(board.index, state.route)):
            self._draw_step(frame, start, end)

    def ring(self, frame: Frame, around: Area, ring: _Ring, style: int) -> None:
        chars = ring.line_drawing if self._abilities.line_drawing else ring.plain
        if self._abilities.unicode and self._theme.coloured:
            chars = ring.unicode
        elif chars[0] == "█" and self._abilities.reverse:
            # The DEC set has no block, but a blank in reverse video looks like one.
            chars, style = " " * 6, style | Style.REVERSE
        elif chars[0] == "█":
            chars = ring.plain
        box = Area(around.top - 1, around.left - 1, around.rows + 2, around.columns + 2)
        for row, corners in ((box.top, chars[:2]), (box.bottom, chars[2:4])):
            frame.write(row, box.left, (chars[4] * around.columns).join(corners), style)
        for row in range(around.top, box.bottom):
            for column in (box.left, box.right):
                frame.write(row, column, chars[5], style)

    def draw_badge(self, frame: Frame, box: Area, text: str) -> None:
        """Draw a short label on the last row of a face, where there is never a pip."""
        style = self._theme.background if self._theme.coloured else Style.REVERSE
        if self._theme.rich and (text.isdecimal() or text == _START):
            style = self._trail_style
        if box.rows == 1:
            if text not in (_CHIP, _VISIT):  # The marks around the cell's name show these.
                text = _SHORT_BADGES.get(text, text[-1])
                frame.put(box.top, box.middle[1] - 2, text, style)
            return
        if box.rows > 3:
            text = _LONG_BADGES.get(text, text)
        elif text == _CHIP and self._abilities.unicode:
            text = "★"
        if len(text) < 3:
            stands_out = self._theme.coloured or self._abilities.reverse
            text = f"{text:^3}" if stands_out else f"<{text}>"[:3]
        centre(frame, box.bottom, box, text, style)

    def _draw_step(self, frame: Frame, start: int, end: int) -> None:
        """An arrow in each gutter that the robot crossed."""
        step = (1 if start // SIDE == end // SIDE else SIDE) * (1 if end > start else -1)
        arrow = (_ARROWS if self._abilities.unicode else _PLAIN_ARROWS)[step]
        style = self._trail_style
        for index in range(start, end, step):
            box = self.geometry.box(min(index, index + step))
            if abs(step) == 1:
                frame.write(box.middle[0], box.right + 1, arrow * self.geometry.gutter, style)
            else:
                text = f" {arrow} " if self._theme.coloured else arrow * 3
                centre(frame, box.bottom + 1, box, text, style)


def renderers_for(theme: Theme) -> list[MicroRenderer]:
    """The renderers that suit a terminal, largest first.

    Coloured cells look best with wide gutters. Without colour, a gutter holds one line of a grid.
    """
    gutters = (2, 1) if theme.coloured else (1,)
    faces = _NAMES if theme.abilities.very_slow else (*_FACES, *_NAMES)
    every = product(faces, gutters, (2, 1, 0))
    return [MicroRenderer(theme, BoardGeometry(*sizes)) for sizes in every]


_SMALL_DIE, _LARGE_DIE = (3, 7), (5, 11)
_ROWS_FOR_LARGE = 16
_TILE_SIDE = 3


class TrayRenderer:
    """Draws what lies beside the board: the dice, the stock of chips and the spare tiles."""

    def __init__(self, theme: Theme) -> None:
        self._theme, self._faces = theme, FaceRenderer(theme)
        self._chip_style = theme.text(YELLOW)

    def draw_rolls(self, frame: Frame, area: Area, rolls: Sequence[str], stock: int | None) -> int:
        """The two dice of each roll, as far as there is room. Returns the rows used."""
        large = area.rows >= _ROWS_FOR_LARGE and area.columns > STOCK + len("Stock 25")
        rows, columns = _LARGE_DIE if large else _SMALL_DIE
        framed = not self._theme.coloured and not self._theme.abilities.reverse
        used = 0
        for cell in rolls:
            if used + rows + 1 + framed > area.rows:
                break
            top = area.top + used + 1
            self._draw_dice(frame, Area(top, area.left + framed, rows, columns), cell, framed)
            used += rows + 1 + framed
        if stock is None:
            return used
        if large:
            row, chip = area.top + used + 1, "★" if self._theme.abilities.unicode else "*"
            left = frame.write(row, area.left, f"Stock {stock:2} ")
            frame.write(row, left, f"{chip * stock:{STOCK}}", self._chip_style)
            return used + 2
        if used:
            left = area.left + 2 * columns + 4
            frame.put(area.top + 1, left, "Stock")
            frame.put(area.top + 2, left, f"{stock:^5}", self._chip_style)
        elif area.rows:
            frame.put(area.top, area.left, f"Stock {stock}")
        return used or min(1, area.rows)

    def _draw_dice(self, frame: Frame, box: Area, cell: str, framed: bool) -> None:
        theme = self._theme
        second = box._replace(left=box.right + 3 - framed)
        if framed:
            colour = ivory = Style.PLAIN
        else:
            colour = self._faces.style(cell) if theme.coloured else Style.REVERSE
            ivory = theme.tint(WHITE) if theme.rich else theme.solid(WHITE)
        fill(frame, box, colour)
        centre(frame, box.middle[0], box, COLOURS[cell[0]].upper(), colour)
        fill(frame, second, ivory)
        self._faces.pips(frame, second, cell[1], ivory)
        if framed:
            for row in (box.top - 1, box.bottom + 1):
                frame.put(row, box.left - 1, ("+" + "-" * box.columns) * 2 + "+")
            for column in (box.left - 1, box.right + 1, second.right + 1):
                frame.plot(((row, column) for row in range(box.top, box.bottom + 1)), "|")

    def draw_tiles(self, frame: Frame, area: Area, tiles: Mapping[int, Sequence[str]]) -> int:
        """Draw miniatures of as many tiles as fit, each a button. Returns the rows used."""
        gap = 0 if self._theme.coloured else 1
        width = _TILE_SIDE * (2 + gap) - gap
        top, left, used = area.top + 1, area.left, 0
        for number, cells in tiles.items():
            if left + width > area.left + area.columns:
                top, left = top + _TILE_SIDE + 1, area.left
            if top + _TILE_SIDE > area.top + area.rows:
                break
            for index, cell in enumerate(cells):
                row, column = divmod(index, _TILE_SIDE)
                frame.put(top + row, left + column * (2 + gap), cell, self._faces.style(cell))
            frame.add_button(top, left, width, f"tile {number}", rows=_TILE_SIDE)
            used = top + _TILE_SIDE - area.top
            left += width + 2 + 2 * gap
        return used
