"""What lies beside the board: the dice as rolled, the stock of chips, and tiles not yet laid."""

from collections.abc import Mapping, Sequence

from ...crt import Frame, Style
from ...ui import theme as hues
from ...ui.theme import Theme
from ..tabletop.layout import Area
from .board import COLOURS
from .faces import Faces, centre, fill
from .geometry import Box
from .rules import STOCK

_SMALL_DIE, _LARGE_DIE = (3, 7), (5, 11)
_ROWS_FOR_LARGE = 16
_TILE_SIDE = 3


class Tray:
    def __init__(self, theme: Theme) -> None:
        self._theme, self._faces = theme, Faces(theme)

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
            self._draw_dice(frame, Box(top, area.left + framed, rows, columns), cell, framed)
            used += rows + 1 + framed
        if stock is None:
            return used
        if large:
            self._draw_stock(frame, area.top + used + 1, area.left, stock)
            return used + 2
        if used:
            left = area.left + 2 * columns + 4
            frame.put(area.top + 1, left, "Stock")
            frame.put(area.top + 2, left, f"{stock:^5}", self._chip_style)
        elif area.rows:
            frame.put(area.top, area.left, f"Stock {stock}")
        return used or min(1, area.rows)

    @property
    def _chip_style(self) -> int:
        return self._theme.text(hues.YELLOW)

    def _draw_stock(self, frame: Frame, row: int, column: int, stock: int) -> None:
        column = frame.write(row, column, f"Stock {stock:2} ")
        chip = "★" if self._theme.abilities.unicode else "*"
        frame.write(row, column, f"{chip * stock:{STOCK}}", self._chip_style)

    def _draw_dice(self, frame: Frame, box: Box, cell: str, framed: bool) -> None:
        theme = self._theme
        second = box._replace(left=box.right + 3 - framed)
        colour = self._faces.style(cell) if theme.coloured else Style.REVERSE * (not framed)
        ivory = theme.tint(hues.WHITE) if theme.rich else theme.solid(hues.WHITE) * (not framed)
        fill(frame, box, colour)
        centre(frame, box.middle[0], box, COLOURS[cell[0]].upper(), colour)
        fill(frame, second, ivory)
        self._faces.pips(frame, second, cell[1], ivory)
        if framed:
            for row in (box.top - 1, box.bottom + 1):
                frame.put(row, box.left - 1, ("+" + "-" * box.columns) * 2 + "+")
            for column in (box.left - 1, box.right + 1, second.right + 1):
                frame.plot(((row, column) for row in range(box.top, box.bottom + 1)), "|")

    def draw_tiles(
        self, frame: Frame, area: Area, tiles: Mapping[int, Sequence[str]]
    ) -> dict[int, Area]:
        """As many as there is room for, in small. Returns where each is."""
        gap = 0 if self._theme.coloured else 1
        width = _TILE_SIDE * (2 + gap) - gap
        places = {}
        top, left = area.top + 1, area.left
        for number, cells in tiles.items():
            if left + width > area.left + area.columns:
                top, left = top + _TILE_SIDE + 1, area.left
            if top + _TILE_SIDE > area.top + area.rows:
                break
            for index, cell in enumerate(cells):
                row, column = divmod(index, _TILE_SIDE)
                frame.put(top + row, left + column * (2 + gap), cell, self._faces.style(cell))
            places[number] = Area(top, left, _TILE_SIDE, width)
            left += width + 2 + 2 * gap
        return places
