"""How a chase game looks, and how large its field is on a given screen."""

from typing import NamedTuple

from ...crt import Click, Frame, Style
from ...games.chase.field import DIRECTIONS
from ...games.chase.rules import Chase, State
from ...games.chase.variants import Variant
from ..loop import SMALLEST_SCREEN, Size, first_fitting
from ..pages import wrap
from ..view import View
from .keys import USUAL_KEYS, Keys

_PANEL_WIDTH = 21
_NARROWEST_BESIDE_PANEL = 20
_SIDE_STATUS_WIDTH = 16
# The panel: each button's row, column, label and move.
_BUTTONS = (
    (4, 0, "[ \\ ]", "nw"), (4, 6, "[ Up ]", "n"), (4, 13, "[ / ]", "ne"),
    (5, 0, "[ < ]", "w"), (5, 6, "[Pass]", "stay"), (5, 13, "[ > ]", "e"),
    (6, 0, "[ / ]", "sw"), (6, 6, "[Down]", "s"), (6, 13, "[ \\ ]", "se"),
    (8, 0, "[Teleport]", "teleport"),
    (9, 0, "[Fast Teleport]", "fast"),
    (10, 0, "[Sonic Screwdriver]", "sonic"),
)  # fmt: skip


class Look(NamedTuple):
    """How a chase game meets its player."""

    player: str = "$"
    robot: str = "%"
    stage: str = "Level"
    pitch: int = 1  # columns to a cell: a small field looks square with 2
    has_panel: bool = False  # of buttons for the mouse
    side_status: bool = False  # with no row to spare, the status goes beside the field
    keys: Keys = USUAL_KEYS


def field_size(variant: Variant, look: Look, screen: Size) -> Size:
    """The field for a new game. On too small a screen it is the least that the game needs."""
    rows = max(screen[0], SMALLEST_SCREEN[0]) - 3
    columns = max(screen[1], SMALLEST_SCREEN[1]) - 2
    if look.has_panel:
        columns = max(columns - _PANEL_WIDTH, _NARROWEST_BESIDE_PANEL)
    if variant.size and variant.shrinks:
        return min(rows, variant.size[0]), min(columns, variant.size[1])
    return variant.size or (rows, columns)


class ChaseView(View[State]):
    def __init__(self, rules: Chase, look: Look) -> None:
        self.look = look
        self._rules, self._field = rules, rules.field
        self._height = self._field.rows + 2
        self._width = (self._field.columns + 1) * look.pitch + 1

    def needs(self, screen: Size) -> Size:
        if self.look.side_status and screen[0] <= self._height:
            return self._height, self._width + _SIDE_STATUS_WIDTH
        width = self._width + _PANEL_WIDTH * self.look.has_panel
        return self._height + 1, max(width, SMALLEST_SCREEN[1])

    def _spot(self, cell: int) -> tuple[int, int]:
        row, column = self._field.place(cell)
        return row + 1, (column + 1) * self.look.pitch

    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        wall = ("#" + " " * (self.look.pitch - 1)) * (self._field.columns + 1) + "#"
        for row in (0, self._height - 1):
            frame.put(row, 0, wall, Style.CYAN)
        sides = [(row, column) for row in range(self._height) for column in (0, self._width - 1)]
        frame.plot(sides, "#", Style.CYAN)
        player, slow, fast, obstacles = state.position
        pieces = (
            (obstacles, "*", Style.YELLOW),
            (slow, self.look.robot, Style.RED),
            (fast, "&", Style.MAGENTA),
        )
        for cells, char, style in pieces:
            spots = [
                (row + 1, (column + 1) * self.look.pitch)
                for row, column in self._field.places(cells)
            ]
            frame.plot(spots, char, style)
        frame.cursor = self._spot(player)
        frame.put(*frame.cursor, "X" if state.phase == "dead" else self.look.player, Style.GREEN)
        if self.look.has_panel:
            self._draw_panel(frame, state)
        self._draw_status(frame, state, message)

    def _draw_panel(self, frame: Frame, state: State) -> None:
        left = self._width + 1
        frame.put(0, left, f"Level          {state.level}")
        frame.put(1, left, f"Fast teleports {state.fast_teleports}")
        frame.put(2, left, f"Sonic charges  {state.sonic_charges}")
        for row, column, label, _ in _BUTTONS:
            frame.put(row, left + column, label, Style.GREEN)

    def _draw_status(self, frame: Frame, state: State, message: str) -> None:
        robots = state.position.slow.bit_count() + state.position.fast.bit_count()
        figures = [
            f"{self.look.stage} {state.level:<2}",
            f"Robots {robots:<3}",
            f"Score {state.score:<5}",
        ]
        brief = f"{self.look.stage[0]}{state.level} {self.look.robot}{robots} Score {state.score}"
        if self._rules.variant.safe_teleports:
            figures.append(f"Safe {state.safe_teleports:<2}")
            brief += f" Safe {state.safe_teleports}"
        if not message and state.phase != "playing":
            news = {
                "cleared": f"{self.look.stage} cleared!",
                "won": "You win!",
                "dead": "You died.",
            }
            message = f"{news[state.phase]} Press Return"
        if frame.rows == self._height:
            width = frame.columns - self._width - 2
            lines = [*figures, "", *wrap(message or "? for help", width)]
            for row, line in enumerate(lines, 1):
                frame.put(row, self._width + 1, line)
            return
        full, tight = "  ".join(figures), "  ".join(figure.strip() for figure in figures)
        if message:
            choices = [f"{start}  {message}" for start in (full, tight, brief)] + [message]
        else:
            choices = [
                f"{full}  Press ? for help",
                f"{tight}  ? for help",
                f"{brief} ?=help",
                brief,
            ]
        frame.put(frame.rows - 1, 0, first_fitting(frame.columns - 1, *choices))

    def move_at(self, click: Click, state: State) -> str | None:
        """The move that a click asks for: a button's, or a step towards that cell."""
        for row, column, label, move in _BUTTONS * self.look.has_panel:
            if click.row == row and 0 <= click.column - self._width - 1 - column < len(label):
                return move
        if click.row >= self._height or click.column >= self._width:
            return None
        here = self._spot(state.position.player)
        step = tuple((there > now) - (there < now) for there, now in zip(click, here, strict=True))
        return next(name for name, direction in DIRECTIONS.items() if direction == step)
