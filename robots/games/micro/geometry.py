"""Where the cells of a Micro Robots board lie on a screen."""

from typing import NamedTuple

from ...crt import Click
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


class Geometry(NamedTuple):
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


def geometries(theme: Theme) -> list[Geometry]:
    """Largest first. Blocks of colour want wide gutters; otherwise a grid's line runs there."""
    gutters = (2, 1) if theme.coloured else (1,)
    faces = _NAMES if theme.abilities.very_slow else (*_FACES, *_NAMES)
    return [
        Geometry(face, gutter, rims) for face in faces for gutter in gutters for rims in (2, 1, 0)
    ]


def largest(room: Size, theme: Theme) -> Geometry:
    every = geometries(theme)
    return next((each for each in every if fits(each.size, room)), every[-1])
