"""Drawing a chase game's field, and the marks that the last move left on it."""

from functools import cache

from ...crt import Click, Frame, Style
from ...crt.draw.abilities import Abilities
from ...crt.widgets.scene import SMALLEST_SCREEN, Size
from ...crt.widgets.theme import CYAN, GREEN, PINK, RED, SLATE, WHITE, YELLOW, Hue, Theme
from ...ui.game_scene import NOT_SAVED, View
from .board import DIRECTIONS, nearest_step
from .presentation import SIDE_STATUS_WIDTH, FieldLayout, Presentation, arrange, box
from .rules import ChaseRules, ChaseState, MoveEvents, events_of
from .status import StatusDisplay

# The panel: each button's row, column, label and move.
_BUTTONS = (
    (4, 0, "[ \\ ]", "nw"), (4, 6, "[ Up ]", "n"), (4, 13, "[ / ]", "ne"),
    (5, 0, "[ < ]", "w"), (5, 6, "[Pass]", "stay"), (5, 13, "[ > ]", "e"),
    (6, 0, "[ / ]", "sw"), (6, 6, "[Down]", "s"), (6, 13, "[ \\ ]", "se"),
    (8, 0, "t Teleport", "teleport"),
    (9, 0, "f Fast Teleport", "fast"),
    (10, 0, "s Sonic Screwdriver", "sonic"),
)  # fmt: skip


class _Palette:
    """The style of each thing on a chase game's field."""

    def __init__(self, theme: Theme) -> None:
        abilities = theme.abilities
        uses_bold = abilities.cheap_bold or abilities.colours or not abilities.slow

        def piece(hue: Hue) -> int:
            if theme.coloured:
                return theme.solid(hue)
            return Style.BOLD if uses_bold else Style.PLAIN

        self.robot, self.fast_robot = piece(RED), piece(PINK)
        self.player, self.dead = piece(GREEN), piece(WHITE)
        self.mine, self.wreck = theme.tint(SLATE), theme.tint(YELLOW)
        self.heap = self.button = theme.tint(WHITE)
        self.glow = theme.tint(CYAN)  # around a teleport or the screwdriver
        self.hint = theme.solid(YELLOW) if theme.coloured else Style.PLAIN


@cache
def _picture(char: str, cell: Size, coloured: bool) -> list[str]:
    """The rows of a cell that holds a piece. In colour, its blanks are part of the piece too."""
    high, wide = cell
    if high == wide <= 2:  # Two by two has no centre, so the piece is repeated.
        return [char * wide] * high
    if wide == 2 * high > 2:  # Nor has this.
        return [f" {char * (wide - 2)} "] * high
    dot = " " * (wide // 2) + char + " " * ((wide - 1) // 2)
    if high == 1:
        return [dot]
    return [" " * wide, dot, " " * wide] if coloured else [dot, (char * 3).center(wide), dot]


class ChaseView(View[ChaseState]):
    """Draws a chase game's state, and finds the move that a click on it asks for."""

    def __init__(self, rules: ChaseRules, presentation: Presentation, abilities: Abilities) -> None:
        # A turn changes cells all over the screen, so here even a fast line counts as slow.
        abilities = abilities._replace(slow=abilities.slow or abilities.on_line)
        self.presentation = presentation
        self.keys = presentation.keys  # The scene sets those of the player's keyboard.
        self.theme = Theme(abilities)
        self._rules, self._field = rules, rules.field
        self._slow = abilities.slow
        self._palette = _Palette(self.theme)
        self.status = StatusDisplay(rules, presentation, self.theme)
        self._smallest = box(rules, (1, rules.variant.pitch))
        self._layout = self._smallest  # as last drawn
        # Walls and obstacles seldom change, so they are kept as drawn.
        self._scenery, self._obstacles = Frame(0, 0), 0

    def needs(self, screen: Size) -> Size:
        height, width = self._smallest.height, self._smallest.width
        if self.presentation.side_status and screen[0] <= height:
            return height, width + SIDE_STATUS_WIDTH
        width += self.presentation.panel_width
        # The last column holds only a wall, so a screen that is one column too narrow will do.
        width -= width == screen[1] + 1
        return height + 1, max(width, SMALLEST_SCREEN[1])

    def _spot(self, cell: int) -> tuple[int, int]:
        """Where a cell's piece is drawn."""
        top, left = self._layout.corner(*self._field.place(cell))
        return top + self._layout.cell[0] // 2, left + self._layout.cell[1] // 2

    def draw(self, frame: Frame, state: ChaseState, message: str = "") -> None:
        player, slow, fast, obstacles = state.position
        palette, events = self._palette, events_of(self._rules, state)
        self._draw_scenery(frame, obstacles)
        frame.add_canvas(*self._layout[:4])
        if not self._slow:
            self._draw_marks(frame, state, events)
        self._plot(frame, slow, self.presentation.robot, palette.robot)
        self._plot(frame, fast, "&", palette.fast_robot)
        if state.phase == "dead":
            self._plot(frame, 1 << player, "X", palette.dead)
        else:
            self._plot(frame, 1 << player, self.presentation.player, palette.player)
        frame.cursor = self._spot(player)
        frame.cursor_hidden = self.theme.coloured  # It would invert the player's colours.
        if self.presentation.panel_width:
            self._draw_panel(frame, state)
        self.status.draw(frame, self._layout, state, events, message)

    def _draw_scenery(self, frame: Frame, obstacles: int) -> None:
        if self._scenery.size != frame.size:
            self._layout = arrange(self._rules, self.presentation, frame.size, slow=self._slow)
            self._scenery, self._obstacles = Frame(*frame.size), 0
            self._draw_walls(self._scenery, self._layout)
        style = self._palette.heap if self._rules.variant.heaps else self._palette.mine
        self._plot(self._scenery, self._obstacles & ~obstacles, " ", self.theme.background)
        self._plot(self._scenery, obstacles & ~self._obstacles, "*", style)
        self._obstacles = obstacles
        for row in range(frame.rows):
            frame.set_row(row, self._scenery.row(row))

    def _draw_walls(self, frame: Frame, layout: FieldLayout) -> None:
        top, left, height, width, *_ = layout
        frame.put(top + 1, left, "#" * width, self.theme.border)
        frame.put(top + 1, left + 1, " " * (width - 2), self.theme.background)
        for row in range(top + 2, top + height - 1):
            frame.set_row(row, frame.row(top + 1))
        for row in (top, top + height - 1):
            frame.put(row, left, "#" * width, self.theme.border)

    def _plot(self, frame: Frame, cells: int, char: str, style: int) -> None:
        """Draw the same piece in each of these cells."""
        if cells:
            corners = [self._layout.corner(*place) for place in self._field.places(cells)]
            for down, text in enumerate(_picture(char, self._layout.cell, self.theme.coloured)):
                frame.stamp([(row + down, column) for row, column in corners], text, style)

    def _draw_marks(self, frame: Frame, state: ChaseState, events: MoveEvents) -> None:
        position, palette = state.position, self._palette
        if events.jumped_from is not None or events.move == "sonic":
            empty = self._rules.physics.empty_cells(position)
            halo = self._field.near(position.player) & empty
            self._plot(frame, halo, "~" if events.move == "sonic" else ".", palette.glow)
            if events.jumped_from is not None:
                self._plot(frame, 1 << events.jumped_from & empty, ":", palette.glow)
        self._plot(frame, events.wrecks & ~position.obstacles, "x", palette.wreck)
        self._plot(frame, events.wrecks & position.obstacles, "*", palette.wreck)

    def draw_not_saved(self, frame: Frame) -> None:
        """Write the warning on the top wall, where it hides no piece and no prompt."""
        frame.put(self._layout.top, self._layout.left + 1, f" {NOT_SAVED} ", self._palette.dead)

    def draw_hint(self, frame: Frame, state: ChaseState, move: str) -> None:
        """Mark the cell that a step leads to, over what `draw` has drawn."""
        player = state.position.player
        cell = self._field.neighbour(player, move) if move in DIRECTIONS else None
        if cell is not None:
            char = frame.cell(*self._spot(cell)).text
            is_empty = self._rules.physics.empty_cells(state.position) >> cell & 1
            self._plot(frame, 1 << cell, "o" if is_empty else char, self._palette.hint)
            frame.cursor = self._spot(cell)

    def _draw_panel(self, frame: Frame, state: ChaseState) -> None:
        top, left = self._layout.top, self._layout.left + self._layout.width + 1
        frame.put(top, left, f"Level          {state.level}")
        frame.put(top + 1, left, f"Fast teleports {state.fast_teleports}")
        frame.put(top + 2, left, f"Sonic charges  {state.sonic_charges}")
        for row, column, label, move in _BUTTONS:
            frame.put(top + row, left + column, label, self._palette.button)
            key = self.keys.key_for(move)
            frame.add_button(top + row, left + column, len(label), key)

    def move_at(self, click: Click, state: ChaseState) -> str:
        """The step towards a click, which is counted from the corner of the walls."""
        high, wide = self._layout.cell
        row, column = self._field.place(state.position.player)
        down = (click.row - 1) // high - row
        across = (click.column - 1) // wide - column
        if self._rules.variant.real_time:  # It has no diagonals, so take the nearer line.
            down, across = (down, 0) if abs(down) > abs(across) else (0, across)
        step = (down > 0) - (down < 0), (across > 0) - (across < 0)
        if self._rules.variant.straight_steps:
            step = nearest_step(down, across)
        return next(name for name, direction in DIRECTIONS.items() if direction == step)
