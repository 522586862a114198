"""A Ricochet board that is being entered. It always has its robots, but may have no target."""

from functools import lru_cache
from typing import NamedTuple

from ...engine.rules import Refused
from .board import CENTRE, SIDE, STEPS, Board, Puzzle, Robots, Target, Wall, is_edge, wall_beside
from .text import TARGET_COLOURS, Layout, format_layout, parse_layout

_CLEAR = 4


class Draft(NamedTuple):
    walls: frozenset[Wall] = Board((), ()).walls
    targets: frozenset[Target] = frozenset()
    robots: Robots = (0, SIDE - 1, SIDE * (SIDE - 1), SIDE**2 - 1)
    first: Target | None = None  # the one to solve, or to play for first

    @property
    def board(self) -> Board:
        return _board(self.walls, self.targets)

    def target_at(self, cell: int) -> Target | None:
        return min((each for each in self.targets if each.cell == cell), default=None)

    def with_wall_toggled(self, cell: int, side: str) -> "Draft":
        if is_edge(cell, side) or {cell, cell + STEPS[side]} & CENTRE:
            raise Refused("The edge and the centre always have their walls.")
        return self._replace(walls=self.walls ^ {wall_beside(cell, side)})

    def with_robot(self, robot: int, cell: int) -> "Draft":
        _require_open(cell)
        if cell in self.robots and self.robots.index(cell) != robot:
            raise Refused("Another robot is there.")
        return self._replace(robots=(*self.robots[:robot], cell, *self.robots[robot + 1 :]))

    def with_next_target(self, cell: int) -> "Draft":
        """A target of each colour in turn, and then none."""
        _require_open(cell)
        old = self.target_at(cell)
        later = TARGET_COLOURS[TARGET_COLOURS.index(old.colour) + 1 if old else 0 :]
        draft = self._without_target(cell)
        if not later:
            return draft
        new = Target(later[0], cell)
        first = new if self.first and self.first.cell == cell else self.first
        return draft._replace(targets=draft.targets | {new}, first=first)

    def with_first_toggled(self, cell: int) -> "Draft":
        target = self.target_at(cell)
        if target is None:
            raise Refused("Put a target there first, with t.")
        return self._replace(first=None if self.first == target else target)

    def emptied(self, cell: int) -> "Draft":
        """Without the target or the clear robot on this cell."""
        if self.robots[_CLEAR:] == (cell,):
            return self._replace(robots=self.robots[:_CLEAR])
        if cell in self.robots and not self.target_at(cell):
            raise Refused("Only the clear robot can be left out; put this one elsewhere.")
        return self._without_target(cell)

    def _without_target(self, cell: int) -> "Draft":
        targets = frozenset(each for each in self.targets if each.cell != cell)
        return self._replace(targets=targets, first=self.first if self.first in targets else None)

    def fault(self) -> str:
        if not self.targets:
            return "It needs a target: choose a cell and press t."
        if all(Puzzle(self.board, self.robots, each).is_walled_off() for each in self.targets):
            return "Every target is walled off from its robot."
        return ""


@lru_cache(4)
def _board(walls: frozenset[Wall], targets: frozenset[Target]) -> Board:
    return Board(walls, targets)


def _require_open(cell: int) -> None:
    if cell in CENTRE:
        raise Refused("Nothing can stand in the centre.")


def parse_draft(text: str) -> Draft:
    board, robots, first = parse_layout(text, needs_target=False)
    return Draft(board.walls, frozenset(board.targets), robots, first)


def format_draft(draft: Draft) -> str:
    return format_layout(Layout(draft.board, draft.robots, draft.first))
