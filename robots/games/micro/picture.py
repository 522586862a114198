"""A Micro Robots board, with its chips, its robot and the trail."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...crt import Frame, Style
from ...ui import theme as hues
from ...ui.theme import Theme
from .board import SIDE, Board
from .faces import Faces, centre, fill
from .geometry import Box, Geometry


class Pieces(NamedTuple):
    """What lies on the board. The route begins at the starting chip, and ends at the robot."""

    route: Sequence[str] = ()
    target: str = ""
    via: str = ""
    forbidden: str = ""  # where the robot tried to go
    hinted: str = ""


class _Ring(NamedTuple):
    """Each form is the four corners, then the top and the side."""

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


class Picture:
    """It fills a frame of its geometry's size."""

    def __init__(self, theme: Theme, geometry: Geometry) -> None:
        self._theme, self._abilities, self._geometry = theme, theme.abilities, geometry
        self.faces = Faces(theme)

    def draw_cells(self, frame: Frame, board: Board) -> None:
        if self._theme.coloured:
            fill(frame, Box(0, 0, *self._geometry.size), self._theme.ground)
        elif self._geometry.face[0] > 1:
            self._draw_grid(frame)
        for index, cell in enumerate(board):
            if cell:
                self.faces.draw(frame, self._geometry.box(index), cell)
            else:
                self.faces.empty(frame, self._geometry.box(index))

    def _draw_grid(self, frame: Frame) -> None:
        (rows, columns), rim = self._geometry.face, bool(self._geometry.rims)
        for row in range(self._geometry.size[0]):
            line, within = divmod(row + 1 - rim, rows + 1)
            joints = "│ ││" if within else {0: "┌─┬┐", SIDE: "└─┴┘"}.get(line, "├─┼┤")
            left, along, between, right = tuple(joints)
            frame.write(row, 0, left + between.join([along * columns] * SIDE) + right)

    def draw(self, frame: Frame, board: Board, pieces: Pieces) -> None:
        self.draw_cells(frame, board)
        theme = self._theme
        boxes = {cell: self._geometry.box(index) for index, cell in enumerate(board)}
        *trail, robot = pieces.route
        badges = {cell: str(step) for step, cell in enumerate(trail)} | {pieces.route[0]: _START}
        for cell, ring, hue, marks, badge in (
            (pieces.via, _VIA, hues.WHITE, "<>", _VISIT),
            (pieces.target, _TARGET, hues.YELLOW, "**", _CHIP),
        ):
            if cell:
                self.faces.draw(frame, boxes[cell], cell, marks)
                self.ring(frame, boxes[cell], ring, theme.text(hue))
                badges.setdefault(cell, badge)
        for cell, badge in (
            badges | {pieces.hinted: _HINTED, pieces.forbidden: _FORBIDDEN}
        ).items():
            if cell and cell != robot:
                self.draw_badge(frame, boxes[cell], badge)
        self.faces.robot(frame, boxes[robot], robot)
        if robot != pieces.target:
            self.ring(frame, boxes[robot], _ROBOT, self.faces.robot_style)
        for start, end in pairwise(map(board.index, pieces.route)):
            self._draw_step(frame, start, end)

    def ring(self, frame: Frame, around: Box, ring: _Ring, style: int) -> None:
        form = ring.line_drawing if self._abilities.line_drawing else ring.plain
        if self._abilities.unicode and self._theme.coloured:
            form = ring.unicode
        elif form[0] == "█":  # The DEC set has no block, but a reversed blank is one.
            form, style = (
                (" " * 6, style | Style.REVERSE) if self._abilities.reverse else (ring.plain, style)
            )
        box = around.grown()
        for row, corners in ((box.top, form[:2]), (box.bottom, form[2:4])):
            frame.write(row, box.left, (form[4] * around.columns).join(corners), style)
        for row in range(around.top, box.bottom):
            for column in (box.left, box.right):
                frame.write(row, column, form[5], style)

    @property
    def _trail_style(self) -> int:
        return self._theme.solid(hues.CYAN if self._theme.rich else hues.WHITE)

    def draw_badge(self, frame: Frame, box: Box, text: str) -> None:
        """At the foot of a face, where no pip ever is."""
        style = self._theme.ground if self._theme.coloured else Style.REVERSE
        if self._theme.rich and (text.isdecimal() or text == _START):
            style = self._trail_style
        if box.rows == 1:
            if text not in (_CHIP, _VISIT):  # The cell's own marks say these.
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
            box = self._geometry.box(min(index, index + step))
            if abs(step) == 1:
                frame.write(box.middle[0], box.right + 1, arrow * self._geometry.gutter, style)
            else:
                centre(
                    frame,
                    box.bottom + 1,
                    box,
                    f" {arrow} " if self._theme.coloured else arrow * 3,
                    style,
                )
