"""How each chase game is presented: its keys, its symbols, and the place of its field."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import prod
from typing import NamedTuple

from ...crt.widgets.scene import SMALLEST_SCREEN, Size, fits
from ...ui.key_layout import QWERTY, KeyLayout
from .rules import ChaseRules
from .variants import Variant

_WAYS = ("nw", "n", "ne", "w", "stay", "e", "sw", "s", "se")
_CURSOR_KEYS = ("home", "up", "page_up", "left", "keypad_5", "right", "end", "down", "page_down")
_DIGITS = "789456123"
_WORDS = {
    "nw": "up-left", "n": "up", "ne": "up-right", "w": "left", "stay": "stand", "e": "right",
    "sw": "down-left", "s": "down", "se": "down-right",
    "fast": "fast teleport", "safe": "safe teleport",
}  # fmt: skip


class KeyMap(NamedTuple):
    """Which key makes which move in one chase game, on one keyboard."""

    s_move: str = "safe"
    as_in_vi: bool = False  # digits are a count, a capital runs, and > stands while safe
    layout: KeyLayout = QWERTY

    @property
    def moves(self) -> Mapping[str, str]:
        """The moves by lower-case key. A move's first key is the one that a hint names."""
        return _moves(self)

    def key_for(self, move: str) -> str:
        return next((key for key, meaning in self.moves.items() if meaning == move), "space")

    def describe(self, move: str) -> str:
        """A move and its key, as a hint words them."""
        return f"{_WORDS.get(move, move)} ({self.key_for(move)})"


@cache
def _moves(keys: KeyMap) -> dict[str, str]:
    own = (keys.layout.vi_steps,) if keys.as_in_vi else (keys.layout.steps, _DIGITS)
    blocks = (*own, _CURSOR_KEYS, tuple(f"keypad_{digit}" for digit in _DIGITS))
    steps = {key: way for block in blocks for key, way in zip(block, _WAYS, strict=True)}
    others = {"t": "teleport", "w": "wait", "f": "fast", "s": keys.s_move}
    return steps | {" ": "stay", ".": "stay"} | others


USUAL_KEYS = KeyMap()
SONIC_KEYS = KeyMap("sonic")
VI_KEYS = KeyMap(as_in_vi=True)

SIDE_STATUS_WIDTH = 16
_NARROWEST_BESIDE_PANEL = 20
# Larger cells, in rows and columns. These two look about square.
_SQUARE_CELLS = ((3, 5), (1, 2))
# A field that was dealt to fill a screen has that screen's shape, so it may also grow evenly.
_SCREEN_CELLS = ((3, 5), (3, 3), (2, 2), (1, 2))
# Cells that are square already grow by whole multiples.
_MULTIPLIED_CELLS = ((4, 8), (3, 6), (2, 4))
_STANDARD_SCREEN = 24, 80
_HARDWARE_SCREEN = 25, 80  # the largest that is usual for a terminal on a line
_ROWS_AROUND = 2  # the figures above a field, and the news below


class Presentation(NamedTuple):
    """The symbols, words, keys and screen parts of one chase game. None affects the rules."""

    player: str = "$"
    robot: str = "%"
    level_name: str = "Level"
    panel_width: int = 0  # of the buttons for the mouse beside the field; 0 if there are none
    side_status: bool = False  # with no row to spare, the status goes beside the field
    keys: KeyMap = USUAL_KEYS


def field_size(variant: Variant, presentation: Presentation, screen: Size) -> Size:
    """The size of a new game's field. A screen that is too small counts as SMALLEST_SCREEN."""
    rows, columns = max(screen[0], SMALLEST_SCREEN[0]), max(screen[1], SMALLEST_SCREEN[1])
    if largest := variant.largest_screen:
        return _cells_in((min(rows, largest[0]), min(columns, largest[1])), (1, variant.pitch))
    rows, columns = rows - 3, columns - 2
    if presentation.panel_width:
        columns = max(columns - presentation.panel_width, _NARROWEST_BESIDE_PANEL)
    if variant.size and variant.shrinks:
        return min(rows, variant.size[0]), min(columns, variant.size[1])
    return variant.size or (rows, columns)


def window_field_size(variant: Variant, presentation: Presentation, window: Size) -> Size:
    """The size of a new game's field in a window, which may be too large for `field_size` to fill.

    Such a window is filled with doubled cells, once it holds as many as the standard field has.
    """
    if variant.largest_screen and not fits(window, variant.largest_screen):
        doubled = _cells_in(window, (2, 2 * variant.pitch))
        standard = field_size(variant, presentation, _STANDARD_SCREEN)
        if prod(doubled) >= prod(standard) and fits(SMALLEST_SCREEN, window):
            return doubled
    return field_size(variant, presentation, window)


def _cells_in(screen: Size, cell: Size) -> Size:
    """The cells that fit inside the walls, with the last row and the last column left free."""
    return (screen[0] - 3) // cell[0], (screen[1] - 3) // cell[1]


class FieldLayout(NamedTuple):
    """Where the box of walls lies on the screen, and the size of one cell in it."""

    top: int
    left: int
    height: int
    width: int
    cell: Size
    beside: bool = False  # the figures are beside the box
    above: bool = False  # or above it; otherwise they share the last row with the news

    def corner(self, row: int, column: int) -> tuple[int, int]:
        """The top left position of a cell."""
        return self.top + 1 + row * self.cell[0], self.left + 1 + column * self.cell[1]


def box(rules: ChaseRules, cell: Size) -> FieldLayout:
    """The layout with cells of this size, in the top left corner of the screen."""
    high, wide = cell
    # In these cells each piece is right of centre, so one more column balances it.
    width = rules.field.columns * wide + 2 + (cell == (1, 2))
    return FieldLayout(0, 0, rules.field.rows * high + 2, width, cell)


def _larger_cells(variant: Variant) -> Iterable[Size]:
    if variant.size:
        return _SQUARE_CELLS
    return _SCREEN_CELLS if variant.pitch == 1 else _MULTIPLIED_CELLS


def arrange(
    rules: ChaseRules, presentation: Presentation, screen: Size, *, slow: bool
) -> FieldLayout:
    """The largest layout that fits, centred.

    On a slow line it is the smallest instead, which takes the fewest bytes to draw. For the same
    reason it is then in the top left corner, unless the screen is a large one.
    """
    rows, columns = screen
    layout = box(rules, (1, rules.variant.pitch))
    if slow and fits(screen, _HARDWARE_SCREEN):
        return layout._replace(beside=rows == layout.height)
    if not slow:
        larger = (box(rules, cell) for cell in _larger_cells(rules.variant))
        room = rows - 1, columns - presentation.panel_width
        layout = next((b for b in larger if fits((b.height, b.width), room)), layout)
    spare_rows = rows - layout.height
    spare_columns = max(0, columns - layout.width - presentation.panel_width)
    if spare_rows >= _ROWS_AROUND:
        return layout._replace(top=spare_rows // 2, left=spare_columns // 2, above=True)
    if not spare_rows or (spare_columns >= SIDE_STATUS_WIDTH and not presentation.panel_width):
        # With no spare row the news is also beside the field, so the field goes to the far left.
        left = (spare_columns - SIDE_STATUS_WIDTH) // 2 if spare_rows else 0
        return layout._replace(left=left, beside=True)
    return layout._replace(left=spare_columns // 2)
