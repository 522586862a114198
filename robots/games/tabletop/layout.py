"""Where a board, its panel and its prompt go on a screen."""

from collections.abc import Sequence
from typing import NamedTuple

from ...crt import Click
from ...ui.scene import Size

_GAP = 2
_NARROWEST_PANEL = 23
_ROOMY_PANEL = 44  # wide enough for a prompt on one line
_WIDEST_PANEL = 56
_WIDEST_DIALOG = 79
_SHORTEST_PANEL = 22
DIALOG_ROWS = 5  # the least that a prompt needs when it is below the board


class Area(NamedTuple):
    top: int
    left: int
    rows: int
    columns: int

    def holds(self, click: Click) -> bool:
        row, column = click.row - self.top, click.column - self.left
        return 0 <= row < self.rows and 0 <= column < self.columns

    def after(self, rows: int) -> "Area":
        """What is left below its first `rows`."""
        rows = min(rows, self.rows)
        return self._replace(top=self.top + rows, rows=self.rows - rows)


class ScreenLayout(NamedTuple):
    size_index: int  # which of the board's sizes was chosen
    board: Area
    panel: Area | None  # beside the board; a narrow screen has none
    below: Area | None  # for the prompt; without it, the prompt is in the panel


def arrange(screen: Size, sizes: Sequence[Size]) -> ScreenLayout:
    """The first of the board's `sizes` that fits, or else the last. The whole is centred."""
    fitting = (_placed(screen, size_index, size) for size_index, size in enumerate(sizes))
    rows, columns = sizes[-1]
    below = Area(rows, 0, screen[0] - rows, screen[1] - 1)
    cramped = ScreenLayout(len(sizes) - 1, Area(0, 0, rows, columns), None, below)
    return next(filter(None, fitting), cramped)


def _placed(screen: Size, size_index: int, size: Size) -> ScreenLayout | None:
    rows, columns = size
    usable = screen[1] - 1  # Terminals differ over what the last column does.
    spare_rows, beside = screen[0] - rows, min(usable - columns - _GAP, _WIDEST_PANEL)
    has_panel = beside >= _NARROWEST_PANEL
    dialog_below = spare_rows >= DIALOG_ROWS and beside < _ROOMY_PANEL
    if spare_rows < 0 or columns > screen[1] or not (has_panel or dialog_below):
        return None
    width = columns + _GAP + beside if has_panel else columns
    left = max(0, usable - width) // 2
    height = rows + DIALOG_ROWS + 2 if dialog_below else max(rows, _SHORTEST_PANEL)
    top = max(0, screen[0] - height) // 2
    board = Area(top, left, rows, columns)
    panel = Area(top, left + columns + _GAP, rows if dialog_below else screen[0] - top, beside)
    below = Area(top + rows, left, spare_rows - top, min(usable - left, _WIDEST_DIALOG))
    return ScreenLayout(
        size_index, board, panel if has_panel else None, below if dialog_below else None
    )
