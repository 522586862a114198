"""What is to be seen on a Ricochet board, and the symbol for each thing on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from ...crt import Style
from ...ui import theme
from .board import ANY, CENTRE, COLOURS, SIDE, Board, Move, Puzzle, Robots, Target
from .text import LETTERS


class TrailStep(NamedTuple):
    """A robot's passage into a cell from the one next to it."""

    robot: int
    direction: str
    cell: int
    ends_move: int = 0  # the move's number, if the robot stopped here


@dataclass(frozen=True)
class Picture:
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
    """`lag` is how many cells the last slide has still to go."""
    steps = steps_of(puzzle, route)
    steps = steps[: max(0, len(steps) - lag)]
    robots = list(puzzle.robots)
    for step in steps:
        robots[step.robot] = step.cell
    ahead = steps_of(puzzle.rest_after(route), [advice]) if advice else []
    return Picture(puzzle.board, tuple(robots), puzzle.target, chosen, puzzle.robots, steps, ahead)


HUES = {
    "red": theme.RED, "green": theme.GREEN, "blue": theme.BLUE, "yellow": theme.YELLOW,
    "clear": theme.WHITE, ANY: theme.PINK,
}  # fmt: skip
_ARROWS = dict(zip("NESW", "↑→↓←", strict=True))
_PLAIN_ARROWS = dict(zip("NESW", "^>v<", strict=True))
_OTHER_SQUARE = Style.colour(theme.WHITE.light) | Style.background(Style.colour(235))


class Priority(IntEnum):
    """How much is lost if a wall is drawn over part of the mark."""

    EMPTY = 0
    TRAIL = 1
    SIGN = 3
    PIECE = 5


class Symbol(NamedTuple):
    text: str  # no wider than its cell
    style: int
    priority: Priority = Priority.SIGN


class SymbolSet:
    def __init__(self, colours: theme.Theme) -> None:
        self._theme = colours
        abilities = colours.abilities
        self._unicode = abilities.unicode and not abilities.slow
        self.solid = abilities.reverse or colours.coloured

    def of(self, picture: Picture, width: int) -> list[Symbol]:
        """A mark for each cell. Later kinds hide earlier ones."""
        symbols = [self._empty(cell) for cell in range(SIDE**2)]
        for step in picture.trail:
            if not symbols[step.cell].text.isdecimal() or step.ends_move:
                symbols[step.cell] = self._step(step, width)
        trodden = {step.cell: step for step in picture.trail}
        for target in picture.board.targets:
            passing = trodden.get(target.cell)
            if not (passing and passing.ends_move):
                symbols[target.cell] = self._idle_target(target, width, passing)
        for robot, cell in enumerate(picture.starts):
            symbols[cell] = self._start(robot, width)
        for step in picture.advice:
            text = "?" if step.ends_move else self._arrow(step)
            priority = Priority.SIGN if step.ends_move else Priority.TRAIL
            symbols[step.cell] = Symbol(text, self._wash(theme.WHITE), priority)
        if picture.target:
            symbols[picture.target.cell] = self.live_target(width)
        for robot, cell in enumerate(picture.robots):
            arrived = picture.target is not None and cell == picture.target.cell
            symbols[cell] = self.robot(robot, width, robot == picture.chosen, arrived)
        if picture.cursor is not None and self._theme.rich:
            text, _, priority = symbols[picture.cursor]
            if priority < Priority.PIECE:
                symbols[picture.cursor] = Symbol(text, self._theme.tint(theme.WHITE), Priority.SIGN)
        for cell in CENTRE:
            symbols[cell] = self.block(width)
        return symbols

    def block(self, width: int) -> Symbol:
        if self._theme.rich:
            return Symbol("", self._theme.tint(theme.WHITE), Priority.EMPTY)
        shade = "▒" if self._theme.abilities.line_drawing else "#"
        return Symbol(shade * width, self._theme.ground, Priority.EMPTY)

    def robot(self, robot: int, width: int, chosen: bool = False, arrived: bool = False) -> Symbol:
        sides = "  " if self.solid else "##"
        if arrived:
            sides = "**"
        elif chosen:
            sides = "▶◀" if self._unicode else "><" if self.solid else "@@"
        text = sides[0] + LETTERS[robot] + sides[1] * (width > 2)
        style = self._theme.solid(HUES[COLOURS[robot]]) if self.solid else Style.PLAIN
        # With eight colours, bold would turn black text grey.
        bold = self._theme.rich or (chosen and self.solid and not self._theme.coloured)
        return Symbol(text, style | Style.BOLD * bold, Priority.PIECE)

    def live_target(self, width: int) -> Symbol:
        if not self.solid:
            return Symbol("*" * width, Style.PLAIN, Priority.PIECE)
        text = "★" if self._unicode else "*" * min(width, 3)
        # No robot is pink, and no wall.
        return Symbol(text, self._theme.solid(theme.PINK), Priority.PIECE)

    def _empty(self, cell: int) -> Symbol:
        if not self._theme.rich:
            return Symbol("", self._theme.ground, Priority.EMPTY)
        odd = sum(divmod(cell, SIDE)) % 2
        return Symbol("", _OTHER_SQUARE if odd else self._theme.ground, Priority.EMPTY)

    def _wash(self, hue: theme.Hue) -> int:
        # Of eight colours, a coloured ground would pass for a robot.
        return self._theme.tint(hue) if self._theme.rich else self._theme.ground

    def _arrow(self, step: TrailStep) -> str:
        return (_ARROWS if self._unicode else _PLAIN_ARROWS)[step.direction]

    def _step(self, step: TrailStep, width: int) -> Symbol:
        style = self._wash(HUES[COLOURS[step.robot]])
        if step.ends_move:
            return Symbol(str(step.ends_move), style | Style.BOLD * self._theme.rich)
        return Symbol(self._arrow(step), style, Priority.TRAIL)

    def _start(self, robot: int, width: int) -> Symbol:
        text = f"({LETTERS[robot]})" if width > 2 else f"o{LETTERS[robot]}"
        return Symbol(text, self._wash(HUES[COLOURS[robot]]))

    def _idle_target(self, target: Target, width: int, passing: TrailStep | None) -> Symbol:
        letter, hue = target.colour[0], HUES[target.colour]
        style = self._theme.text(hue) if self._theme.rich else self._theme.ground
        if passing:
            style = self._wash(HUES[COLOURS[passing.robot]])
        return Symbol(f"◇{letter}" if self._unicode and width > 3 else letter, style)
