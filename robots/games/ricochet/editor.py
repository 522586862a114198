"""The Ricochet Robots board editor, and the draft that it changes."""

from functools import lru_cache
from typing import NamedTuple

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...engine.rules import Refused
from ...ui.board_editor import BoardEditor
from .board import (
    CENTRE,
    COLOURS,
    SIDE,
    STEPS,
    Board,
    Puzzle,
    Robots,
    Target,
    Wall,
    is_edge,
    wall_beside,
)
from .picture import Picture
from .renderers import RicochetRenderer, renderers_for
from .text import TARGET_COLOURS, Diagram, format_diagram, parse_diagram

_CLEAR = COLOURS.index("clear")
_board = lru_cache(4)(Board)  # Making a Board works out every path on it, which is slow.


class RicochetDraft(NamedTuple):
    """A Ricochet board that is being entered. It always has robots, but may have no target."""

    walls: frozenset[Wall] = Board((), ()).walls
    targets: frozenset[Target] = frozenset()
    robots: Robots = (0, SIDE - 1, SIDE * (SIDE - 1), SIDE**2 - 1)
    first: Target | None = None  # the one to solve, or to play for first

    @property
    def board(self) -> Board:
        return _board(self.walls, self.targets)

    def target_at(self, cell: int) -> Target | None:
        return min((each for each in self.targets if each.cell == cell), default=None)

    def with_wall_toggled(self, cell: int, side: str) -> "RicochetDraft":
        if is_edge(cell, side) or {cell, cell + STEPS[side]} & CENTRE:
            raise Refused("The edge and the centre always have their walls.")
        return self._replace(walls=self.walls ^ {wall_beside(cell, side)})

    def with_robot(self, robot: int, cell: int) -> "RicochetDraft":
        _require_open(cell)
        if cell in self.robots and self.robots.index(cell) != robot:
            raise Refused("Another robot is there.")
        return self._replace(robots=(*self.robots[:robot], cell, *self.robots[robot + 1 :]))

    def with_next_target(self, cell: int) -> "RicochetDraft":
        """The draft with this cell's target in the next colour, or after the last removed."""
        _require_open(cell)
        old = self.target_at(cell)
        later = TARGET_COLOURS[TARGET_COLOURS.index(old.colour) + 1 if old else 0 :]
        draft = self._without_target(cell)
        if not later:
            return draft
        new = Target(later[0], cell)
        first = new if self.first and self.first.cell == cell else self.first
        return draft._replace(targets=draft.targets | {new}, first=first)

    def with_first_toggled(self, cell: int) -> "RicochetDraft":
        target = self.target_at(cell)
        if target is None:
            raise Refused("Put a target there first, with t.")
        return self._replace(first=None if self.first == target else target)

    def emptied(self, cell: int) -> "RicochetDraft":
        """The draft without the clear robot on this cell, or else without its target."""
        if self.robots[_CLEAR:] == (cell,):
            return self._replace(robots=self.robots[:_CLEAR])
        if cell in self.robots and not self.target_at(cell):
            raise Refused("Only the clear robot can be left out; put this one elsewhere.")
        return self._without_target(cell)

    def _without_target(self, cell: int) -> "RicochetDraft":
        targets = frozenset(each for each in self.targets if each.cell != cell)
        return self._replace(targets=targets, first=self.first if self.first in targets else None)


def _require_open(cell: int) -> None:
    if cell in CENTRE:
        raise Refused("Nothing can stand in the centre.")


_ARROWS = {"up": "N", "down": "S", "left": "W", "right": "E"}
_WALLS = {"8": ("N", "above"), "2": ("S", "below"), "4": ("W", "left"), "6": ("E", "right")}
_ROBOTS = {colour[0]: robot for robot, colour in enumerate(COLOURS)}


class RicochetEditor(BoardEditor[RicochetDraft]):
    """Lets a user enter a Ricochet board by placing walls, targets and robots at a cursor."""

    renderer: RicochetRenderer
    help = """\
Copy your board's walls and targets, and put the robots where they start.

arrows    choose a cell; so does a click
8 2 4 6   a wall above, below, left or right, or none; on a large screen, also a click on its line
t         a target: red, green, blue, yellow, any, and none again
*         make this target the one to solve, and the first to be played for
r g b y   bring that robot here; c brings the clear one
x         remove the target, or the clear robot
"""

    def __init__(self) -> None:
        super().__init__(renderers_for)

    def blank(self) -> RicochetDraft:
        return RicochetDraft()

    def read(self, text: str) -> RicochetDraft:
        board, robots, first = parse_diagram(text, needs_target=False)
        return RicochetDraft(board.walls, frozenset(board.targets), robots, first)

    def write(self, draft: RicochetDraft) -> str:
        return format_diagram(Diagram(draft.board, draft.robots, draft.first)) + "\n"

    def fault(self, draft: RicochetDraft) -> str:
        if not draft.targets:
            return "It needs a target: choose a cell and press t."
        if all(Puzzle(draft.board, draft.robots, each).is_walled_off() for each in draft.targets):
            return "Every target is walled off from its robot."
        return ""

    def draw(self, frame: Frame, draft: RicochetDraft) -> None:
        self.renderer.draw(frame, Picture(draft.board, draft.robots, draft.first, cursor=self.at))
        frame.cursor = self.renderer.spot(self.at)

    def tools(self, draft: RicochetDraft) -> list[str]:
        target = draft.target_at(self.at)
        walls = (f"{key} wall {where}" for key, (_, where) in _WALLS.items())
        robots = (f"{key} {COLOURS[robot]}" for key, robot in _ROBOTS.items())
        colour = target.colour if target else "none"
        return [*walls, f"t target ({colour})", "* first", "x remove", *robots]

    def press(self, draft: RicochetDraft, key: Key) -> RicochetDraft:
        if isinstance(key, Click):
            return self._click(draft, key)
        if key in _ARROWS:
            way = _ARROWS[key]
            self.at += STEPS[way] * (1 - SIDE if is_edge(self.at, way) else 1)
            return draft
        if key in _WALLS:
            return draft.with_wall_toggled(self.at, _WALLS[key][0])
        if key in _ROBOTS:
            return draft.with_robot(_ROBOTS[key], self.at)
        if key == "t":
            return draft.with_next_target(self.at)
        if key == "*":
            return draft.with_first_toggled(self.at)
        if key in ("x", "delete", "backspace"):
            return draft.emptied(self.at)
        raise Refused("The arrows choose a cell, and the keys below change it.")

    def _click(self, draft: RicochetDraft, click: Click) -> RicochetDraft:
        cell = self.renderer.cell_at(click)
        if cell is None:
            return draft
        self.at = cell
        side = self.renderer.side_at(click, cell)
        return draft.with_wall_toggled(cell, side) if side else draft
