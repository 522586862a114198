"""Where the cells of a Micro Robots board lie on a screen."""

from typing import NamedTuple

from ...crt import Click
from ...games.micro.board import SIDE
from ..loop import Size, fits

# A cell's rows and columns, largest first. One row has no room for a die's face.
_FACES = (11, 23), (9, 19), (7, 15), (5, 11), (3, 7), (1, 6), (1, 4)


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


class Geometry(NamedTuple):
    """Between the cells run gutters, one row high, for the trail and for rings."""

    face: Size
    gutter: int  # its columns
    rim: int  # the rows above and below the board: 1, or 0 where they cannot be spared

    @property
    def size(self) -> Size:
        rows, columns = self.face
        return SIDE * (rows + 1) - 1 + 2 * self.rim, SIDE * (
            columns + self.gutter
        ) - self.gutter + 2

    def box(self, index: int) -> Box:
        (row, column), (rows, columns) = divmod(index, SIDE), self.face
        return Box(self.rim + row * (rows + 1), 1 + column * (columns + self.gutter), rows, columns)

    def index_at(self, click: Click) -> int | None:
        """A click in a gutter means nothing, since a wrong step can cost a chip."""
        for index in range(SIDE * SIDE):
            box = self.box(index)
            if box.top <= click.row <= box.bottom and box.left <= click.column <= box.right:
                return index
        return None


def geometries(coloured: bool) -> list[Geometry]:
    """Largest first. Blocks of colour want wide gutters; otherwise a grid's line runs there."""
    gutters = (2, 1) if coloured else (1,)
    return [Geometry(face, gutter, rim) for face in _FACES for gutter in gutters for rim in (1, 0)]


def largest(room: Size, coloured: bool) -> Geometry:
    every = geometries(coloured)
    return next((each for each in every if fits(each.size, room)), every[-1])
