"""What is to be seen on a Ricochet board, and the symbol for each thing on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from ...crt import Style
from ...crt.widgets.theme import BLUE, GREEN, PINK, RED, WHITE, YELLOW, Hue, Theme
from .board import ANY, CENTRE, COLOURS, SIDE, Board, Move, Puzzle, Robots, Target
from .text import LETTERS


class TrailStep(NamedTuple):
    """One step of a sliding robot, into a cell from the one next to it."""

    robot: int
    direction: str
    cell: int
    ends_move: int = 0  # the move's number, if the robot stopped here


@dataclass(frozen=True)
class Picture:
    """Everything that is to be shown on a Ricochet board, whichever renderer draws it."""

    board: Board
    robots: Robots = ()
    target: Target | None = None
    chosen: int | None = None
    starts: Robots = ()
    trail: Sequence[TrailStep] = ()
    advice: Sequence[TrailStep] = ()  # a move that has not been made
    cursor: int | None = None  # the editor's cell


def steps_of(puzzle: Puzzle, route: Sequence[Move]) -> list[TrailStep]:
    steps, robots = [], puzzle.robots
    for number, (robot, direction) in enumerate(route, 1):
        path = puzzle.board.paths[robots[robot]][direction]
        robots = puzzle.board.slide(robots, robot, direction)
        steps += [TrailStep(robot, direction, cell) for cell in path[: path.index(robots[robot])]]
        steps.append(TrailStep(robot, direction, robots[robot], number))
    return steps


def picture_of(
    puzzle: Puzzle,
    route: Sequence[Move],
    chosen: int | None = None,
    lag: int = 0,
    advice: Move | None = None,
) -> Picture:
    """The picture after `route`. `lag` is how many cells its last slide has still to go."""
    steps = steps_of(puzzle, route)
    steps = steps[: max(0, len(steps) - lag)]
    robots = list(puzzle.robots)
    for step in steps:
        robots[step.robot] = step.cell
    ahead = steps_of(puzzle.rest_after(route), [advice]) if advice else []
    return Picture(puzzle.board, tuple(robots), puzzle.target, chosen, puzzle.robots, steps, ahead)


HUES = {
    "red": RED, "green": GREEN, "blue": BLUE, "yellow": YELLOW,
    "clear": WHITE, ANY: PINK,
}  # fmt: skip
_ARROWS = dict(zip("NESW", "↑→↓←", strict=True))
_PLAIN_ARROWS = dict(zip("NESW", "^>v<", strict=True))
_OTHER_SQUARE = Style.colour(WHITE.light) | Style.background(Style.colour(235))


class Priority(IntEnum):
    """How much a symbol matters. A wall that has no room of its own covers the lower one."""

    EMPTY = 0
    TRAIL = 1
    SIGN = 3
    PIECE = 5


class Symbol(NamedTuple):
    """The text and the style that show what is in one cell."""

    text: str  # no wider than its cell
    style: int
    priority: Priority = Priority.SIGN
    fills: bool = False  # the text is repeated on every row of a tall cell


class SymbolSet:
    """Chooses the symbol for each thing on a board, to suit a terminal's abilities.

    Letters and shapes say all that the colours do.
    """

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        abilities = theme.abilities
        self._unicode = abilities.unicode and not abilities.slow
        self.solid = abilities.reverse or theme.coloured

    def of(self, picture: Picture, width: int) -> list[Symbol]:
        """A symbol for each cell. Where a cell has several things, the one added last shows."""
        symbols = [self._empty(cell) for cell in range(SIDE**2)]
        for step in picture.trail:
            if not symbols[step.cell].text.isdecimal() or step.ends_move:
                symbols[step.cell] = self._step(step)
        trodden = {step.cell: step for step in picture.trail}
        for target in picture.board.targets:
            passing = trodden.get(target.cell)
            if not (passing and passing.ends_move):
                symbols[target.cell] = self._other_target(target, width, passing)
        for robot, cell in enumerate(picture.starts):
            symbols[cell] = self._start(robot, width)
        for step in picture.advice:
            text = "?" if step.ends_move else self._arrow(step)
            priority = Priority.SIGN if step.ends_move else Priority.TRAIL
            symbols[step.cell] = Symbol(text, self._tint(WHITE), priority)
        if picture.target:
            symbols[picture.target.cell] = self.current_target(picture.target, width)
        for robot, cell in enumerate(picture.robots):
            arrived = picture.target is not None and cell == picture.target.cell
            symbols[cell] = self.robot(robot, width, robot == picture.chosen, arrived)
        if picture.cursor is not None and self._theme.rich:
            text, _, priority, _ = symbols[picture.cursor]
            if priority < Priority.PIECE:
                symbols[picture.cursor] = Symbol(text, self._theme.tint(WHITE))
        for cell in CENTRE:
            symbols[cell] = self.block(width)
        return symbols

    def block(self, width: int) -> Symbol:
        """The symbol for a cell of the board's centre."""
        if self._theme.rich:
            return Symbol("", self._theme.tint(WHITE), Priority.EMPTY)
        shade = "▒" if self._theme.abilities.line_drawing else "#"
        return Symbol(shade * width, self._theme.background, Priority.EMPTY, fills=True)

    def robot(self, robot: int, width: int, chosen: bool = False, arrived: bool = False) -> Symbol:
        sides = "  " if self.solid else "##"
        if arrived:
            sides = "**"
        elif chosen:
            sides = "▶◀" if self._unicode else "><" if self.solid else "@@"
        text = (sides[0] + LETTERS[robot] + sides[1])[:width]
        style = self._theme.solid(HUES[COLOURS[robot]]) if self.solid else Style.PLAIN
        # With eight colours, bold would turn black text grey.
        if self._theme.rich or (chosen and self.solid and not self._theme.coloured):
            style |= Style.BOLD
        return Symbol(text, style, Priority.PIECE)

    def current_target(self, target: Target, width: int) -> Symbol:
        """Stars all over the cell. It has no background, since only a robot is a solid block."""
        theme = self._theme
        text = "★".center(width, "*") if self._unicode else "*" * width
        style = theme.text(HUES[target.colour]) if theme.rich else theme.background
        return Symbol(text, style | Style.BOLD if self.solid else style, Priority.PIECE, fills=True)

    def _empty(self, cell: int) -> Symbol:
        odd = self._theme.rich and sum(divmod(cell, SIDE)) % 2
        return Symbol("", _OTHER_SQUARE if odd else self._theme.background, Priority.EMPTY)

    def _tint(self, hue: Hue) -> int:
        # With only eight colours, a coloured background would be mistaken for a robot.
        return self._theme.tint(hue) if self._theme.rich else self._theme.background

    def _arrow(self, step: TrailStep) -> str:
        return (_ARROWS if self._unicode else _PLAIN_ARROWS)[step.direction]

    def _step(self, step: TrailStep) -> Symbol:
        style = self._tint(HUES[COLOURS[step.robot]])
        if step.ends_move:
            return Symbol(str(step.ends_move), style | Style.BOLD if self._theme.rich else style)
        return Symbol(self._arrow(step), style, Priority.TRAIL)

    def _start(self, robot: int, width: int) -> Symbol:
        text = f"({LETTERS[robot]})" if width > 2 else f"o{LETTERS[robot]}"
        return Symbol(text, self._tint(HUES[COLOURS[robot]]))

    def _other_target(self, target: Target, width: int, passing: TrailStep | None) -> Symbol:
        letter, hue = target.colour[0], HUES[target.colour]
        style = self._theme.text(hue) if self._theme.rich else self._theme.background
        if passing:
            style = self._tint(HUES[COLOURS[passing.robot]])
        return Symbol(f"◇{letter}" if self._unicode and width > 3 else letter, style)
