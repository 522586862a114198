"""A screenful of cells: what a program wants to be shown."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import CrtError
from ..glyphs import to_ascii
from .row import Row, blanks, styled
from .style import Rgb, Style
from .text import to_cells

Position = tuple[int, int]
Size = tuple[int, int]


class Cell(NamedTuple):
    """The text and the style at one position of a frame."""

    text: str  # empty for the right half of a wide character
    style: int


class CursorLook(NamedTuple):
    """The cursor's shape and colour. The defaults leave them as the terminal's user has them."""

    shape: int = 0  # as in DECSCUSR: 1 is a blinking block, 3 an underline, 5 a bar; +1 is steady
    colour: Rgb | None = None


class Place(NamedTuple):
    """A rectangle of a frame that can be clicked."""

    top: int
    left: int
    rows: int
    columns: int
    keys: tuple[str, ...] | None  # what a click presses; None for a canvas


def _check(text: object, style: object) -> None:
    if not isinstance(text, str):
        raise CrtError(f"text must be a str, not {type(text).__name__}")
    if not isinstance(style, int) or style < 0:
        raise CrtError("a style is made from Style's values, as in Style.RED | Style.BOLD")


class Frame:
    """A grid of characters with a style each, and the cursor. Text never acts as a control code.

    Rows and columns count from 0. What falls outside the grid is cut off.
    """

    def __init__(self, rows: int, columns: int) -> None:
        if rows < 0 or columns < 0:
            raise ValueError(f"a frame cannot be {rows}x{columns}")
        self.rows = rows
        self.columns = columns
        self.cursor: Position = (0, 0)
        self.cursor_hidden = False
        self.cursor_look = CursorLook()
        self.bell = False  # rung once each time that the frame is shown
        self.places: tuple[Place, ...] = ()  # a later one covers an earlier one
        self._rows = [blanks(columns)] * rows

    def put(self, row: int, column: int, text: str, style: int = Style.PLAIN) -> None:
        """Put text as ASCII, which looks the same on every terminal."""
        _check(text, style)
        self.put_cells(row, column, styled(tuple(to_ascii(text)), style))

    def write(self, row: int, column: int, text: str, style: int = Style.PLAIN) -> int:
        """Put Unicode text, and return the column after it."""
        _check(text, style)
        cells = to_cells(text)
        self.put_cells(row, column, styled(cells, style))
        return column + len(cells)

    def centre(self, row: int, text: str, style: int = Style.PLAIN) -> None:
        """Write text in the middle of a row."""
        _check(text, style)
        self.write(row, max(0, (self.columns - 1 - self.width_of(text)) // 2), text, style)

    def box(
        self,
        top: int,
        left: int,
        rows: int,
        columns: int,
        style: int = Style.PLAIN,
        corners: str = "┌┐└┘",
    ) -> None:
        """Draw the outline of a rectangle, and leave its inside as it is."""
        if rows < 2 or columns < 2:
            return
        edge = "─" * (columns - 2)
        self.write(top, left, edge.join(corners[:2]), style)
        for row in range(top + 1, top + rows - 1):
            self.write(row, left, "│", style)
            self.write(row, left + columns - 1, "│", style)
        self.write(top + rows - 1, left, edge.join(corners[2:]), style)

    def plot(self, cells: Iterable[Position], char: str, style: int = Style.PLAIN) -> None:
        """Put one character, as ASCII, in many cells."""
        _check(char, style)
        self.stamp(cells, to_ascii(char)[0], style)

    @staticmethod
    def width_of(text: str) -> int:
        """The columns that `write` would take."""
        return len(to_cells(text))

    def cell(self, row: int, column: int) -> Cell:
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            raise CrtError(f"there is no cell {row}, {column} in {self.rows}x{self.columns}")
        return Cell(self._rows[row].cells[column], self._rows[row].styles[column])

    def lines(self) -> list[str]:
        return ["".join(row.cells) for row in self._rows]

    def copy(self) -> "Frame":
        twin = Frame(0, 0)
        vars(twin).update(vars(self), _rows=self._rows.copy())
        return twin

    # The rest is for the layer's own use.

    @property
    def size(self) -> Size:
        return self.rows, self.columns

    def add_button(self, row: int, column: int, width: int, *keys: str, rows: int = 1) -> None:
        """Record that a click on these cells presses these keys."""
        self.places += (Place(row, column, rows, width, keys),)

    def add_canvas(self, top: int, left: int, rows: int, columns: int) -> None:
        """Record that a click on these cells reaches the scene, counted from their corner."""
        self.places += (Place(top, left, rows, columns, None),)

    def place_at(self, row: int, column: int) -> Place | None:
        for place in reversed(self.places):
            if 0 <= row - place.top < place.rows and 0 <= column - place.left < place.columns:
                return place
        return None

    def stamp(self, places: Iterable[Position], text: str, style: int) -> None:
        """Put the same printable ASCII at many places. It is quicker than `put` for each."""
        by_row: dict[int, list[int]] = {}
        for row, column in places:
            if 0 <= row < self.rows:
                by_row.setdefault(row, []).append(column)
        width, same_styles = len(text), (style,) * len(text)
        for row, columns in by_row.items():
            inside = min(columns) >= 0 and max(columns) + width <= self.columns
            if not (inside and all(self._rows[row].cells)):  # A wide character's half is empty.
                for column in columns:
                    self.put(row, column, text, style)
                continue
            texts, styles = list(self._rows[row].cells), list(self._rows[row].styles)
            for column in columns:
                texts[column : column + width], styles[column : column + width] = text, same_styles
            self._rows[row] = Row(tuple(texts), tuple(styles))

    def same_as(self, other: "Frame") -> bool:
        return vars(self) == vars(other)

    def row(self, row: int) -> Row:
        return self._rows[row]

    def set_row(self, row: int, content: Row) -> None:
        self._rows[row] = content

    def with_row(self, content: Row) -> "Frame":
        """A copy with one row more, at the bottom."""
        taller = self.copy()
        taller.rows += 1
        taller._rows.append(blanks(self.columns))
        taller.put_cells(self.rows, 0, content)
        return taller

    def put_cells(self, row: int, column: int, part: Row) -> None:
        if not 0 <= row < self.rows or column >= self.columns:
            return
        if column < 0 or column + len(part.cells) > self.columns:
            part, column = part.part(max(0, -column), self.columns - column), max(0, column)
        self._rows[row] = self._rows[row].replaced(column, part)

    def paste(self, top: int, left: int, other: "Frame") -> None:
        for row, content in enumerate(other._rows, top):
            self.put_cells(row, left, content)
        for place in other.places:
            self.places += (place._replace(top=place.top + top, left=place.left + left),)

    def erase_from(self, row: int, column: int, style: int = Style.PLAIN) -> None:
        """Blank this cell and all that follow it, to the end of the screen."""
        self.put_cells(row, column, blanks(self.columns - column, style))
        self._rows[row + 1 :] = [blanks(self.columns, style)] * (self.rows - row - 1)

    def scroll(self, top: int, bottom: int, count: int, style: int = Style.PLAIN) -> None:
        """Move rows `top` to `bottom` up, or down if `count` is negative, and bring in blanks."""
        region = self._rows[top : bottom + 1]
        fresh = [blanks(self.columns, style)] * min(abs(count), len(region))
        moved = region[count:] + fresh if count >= 0 else fresh + region[:count]
        self._rows[top : bottom + 1] = moved
