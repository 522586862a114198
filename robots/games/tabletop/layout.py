"""Where a board, its side panel and its dialog go on a screen."""

from collections.abc import Sequence
from typing import NamedTuple

from ...crt import Click
from ...crt.widgets.scene import Size

_GAP = 2
_NARROWEST_PANEL = 23
_ROOMY_PANEL = 44  # wide enough for a prompt on one line
_WIDEST_PANEL = 56
_WIDEST_DIALOG = 79
_SHORTEST_PANEL = 22
DIALOG_ROWS = 5  # the least that a dialog needs when it is below the board


class Area(NamedTuple):
    """A rectangle of character cells on the screen."""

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

    def holds(self, click: Click) -> bool:
        return self.top <= click.row <= self.bottom and self.left <= click.column <= self.right

    def after(self, rows: int) -> "Area":
        """The part of this area that is below its first `rows` rows."""
        rows = min(rows, self.rows)
        return self._replace(top=self.top + rows, rows=self.rows - rows)


class ScreenLayout(NamedTuple):
    """The areas of a board game's screen: the board, the side panel and the dialog."""

    size_index: int  # which of the board's sizes was chosen
    board: Area
    panel: Area | None  # beside the board; a narrow screen has none
    below: Area | None  # for the dialog; if this is None, the dialog is in the panel


def arrange(screen: Size, sizes: Sequence[Size]) -> ScreenLayout:
    """A centred layout with the first of the board's `sizes` that fits, or else with the last."""
    fitting = (_placed(screen, size_index, size) for size_index, size in enumerate(sizes))
    rows, columns = sizes[-1]
    below = Area(rows, 0, screen[0] - rows, screen[1] - 1)
    cramped = ScreenLayout(len(sizes) - 1, Area(0, 0, rows, columns), None, below)
    return next(filter(None, fitting), cramped)


def _placed(screen: Size, size_index: int, size: Size) -> ScreenLayout | None:
    """The layout for a board of this size; None if it leaves no room for a dialog."""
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
