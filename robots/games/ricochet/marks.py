"""How each thing on a Ricochet board looks. Letters and shapes say all that the colours do."""

from enum import IntEnum
from typing import NamedTuple

from ...crt import Style
from ...ui import theme
from .board import ANY, CENTRE, COLOURS, SIDE, Target
from .picture import Picture, Step
from .text import LETTERS

HUES = {
    "red": theme.RED, "green": theme.GREEN, "blue": theme.BLUE, "yellow": theme.YELLOW,
    "clear": theme.WHITE, ANY: theme.PINK,
}  # fmt: skip
_ARROWS = dict(zip("NESW", "↑→↓←", strict=True))
_PLAIN_ARROWS = dict(zip("NESW", "^>v<", strict=True))
_OTHER_SQUARE = Style.colour(theme.WHITE.light) | Style.background(Style.colour(235))


class Weight(IntEnum):
    """How much is lost if a wall is drawn over part of the mark."""

    EMPTY = 0
    TRAIL = 1
    SIGN = 3
    PIECE = 5


class Mark(NamedTuple):
    text: str  # no wider than its cell
    style: int
    weight: Weight = Weight.SIGN


class Marks:
    def __init__(self, colours: theme.Theme) -> None:
        self._theme = colours
        abilities = colours.abilities
        self._unicode = abilities.unicode and not abilities.slow
        self.solid = abilities.reverse or colours.coloured

    def of(self, picture: Picture, width: int) -> list[Mark]:
        """A mark for each cell. Later kinds hide earlier ones."""
        marks = [self._empty(cell) for cell in range(SIDE**2)]
        for step in picture.trail:
            if not marks[step.cell].text.isdecimal() or step.ends_move:
                marks[step.cell] = self._step(step, width)
        trodden = {step.cell: step for step in picture.trail}
        for target in picture.board.targets:
            passing = trodden.get(target.cell)
            if not (passing and passing.ends_move):
                marks[target.cell] = self._idle_target(target, width, passing)
        for robot, cell in enumerate(picture.starts):
            marks[cell] = self._start(robot, width)
        for step in picture.advice:
            text = "?" if step.ends_move else self._arrow(step)
            weight = Weight.SIGN if step.ends_move else Weight.TRAIL
            marks[step.cell] = Mark(text, self._wash(theme.WHITE), weight)
        if picture.target:
            marks[picture.target.cell] = self.live_target(width)
        for robot, cell in enumerate(picture.robots):
            arrived = picture.target is not None and cell == picture.target.cell
            marks[cell] = self.robot(robot, width, robot == picture.chosen, arrived)
        if picture.cursor is not None and self._theme.rich:
            text, _, weight = marks[picture.cursor]
            if weight < Weight.PIECE:
                marks[picture.cursor] = Mark(text, self._theme.tint(theme.WHITE), Weight.SIGN)
        for cell in CENTRE:
            marks[cell] = self.block(width)
        return marks

    def block(self, width: int) -> Mark:
        if self._theme.rich:
            return Mark("", self._theme.tint(theme.WHITE), Weight.EMPTY)
        shade = "▒" if self._theme.abilities.line_drawing else "#"
        return Mark(shade * width, self._theme.ground, Weight.EMPTY)

    def robot(self, robot: int, width: int, chosen: bool = False, arrived: bool = False) -> Mark:
        sides = "  " if self.solid else "##"
        if arrived:
            sides = "**"
        elif chosen:
            sides = "▶◀" if self._unicode else "><" if self.solid else "@@"
        text = sides[0] + LETTERS[robot] + sides[1] * (width > 2)
        style = self._theme.solid(HUES[COLOURS[robot]]) if self.solid else Style.PLAIN
        # With eight colours, bold would turn black text grey.
        bold = self._theme.rich or (chosen and self.solid and not self._theme.coloured)
        return Mark(text, style | Style.BOLD * bold, Weight.PIECE)

    def live_target(self, width: int) -> Mark:
        if not self.solid:
            return Mark("*" * width, Style.PLAIN, Weight.PIECE)
        text = "★" if self._unicode else "*" * min(width, 3)
        # No robot is pink, and no wall.
        return Mark(text, self._theme.solid(theme.PINK), Weight.PIECE)

    def _empty(self, cell: int) -> Mark:
        if not self._theme.rich:
            return Mark("", self._theme.ground, Weight.EMPTY)
        odd = sum(divmod(cell, SIDE)) % 2
        return Mark("", _OTHER_SQUARE if odd else self._theme.ground, Weight.EMPTY)

    def _wash(self, hue: theme.Hue) -> int:
        # Of eight colours, a coloured ground would pass for a robot.
        return self._theme.tint(hue) if self._theme.rich else self._theme.ground

    def _arrow(self, step: Step) -> str:
        return (_ARROWS if self._unicode else _PLAIN_ARROWS)[step.direction]

    def _step(self, step: Step, width: int) -> Mark:
        style = self._wash(HUES[COLOURS[step.robot]])
        if step.ends_move:
            return Mark(str(step.ends_move), style | Style.BOLD * self._theme.rich)
        return Mark(self._arrow(step), style, Weight.TRAIL)

    def _start(self, robot: int, width: int) -> Mark:
        text = f"({LETTERS[robot]})" if width > 2 else f"o{LETTERS[robot]}"
        return Mark(text, self._wash(HUES[COLOURS[robot]]))

    def _idle_target(self, target: Target, width: int, passing: Step | None) -> Mark:
        letter, hue = target.colour[0], HUES[target.colour]
        style = self._theme.text(hue) if self._theme.rich else self._theme.ground
        if passing:
            style = self._wash(HUES[COLOURS[passing.robot]])
        return Mark(f"◇{letter}" if self._unicode and width > 3 else letter, style)
