"""A plan's steps, and what a terminal is believed to show after each."""

from collections.abc import Callable
from typing import NamedTuple

from .controls import Controls
from .frame import Frame, Position
from .motion import MotionPlanner
from .row import styled
from .style import Style

_UNKNOWN = "\0"  # a cell that no frame can hold
Change = Callable[[Frame], object]


class Step(NamedTuple):
    """Bytes that must be sent whole, and their effect. A plan can be dropped after any step."""

    data: bytes
    cursor: Position | None
    pen: int = Style.PLAIN
    change: Change | None = None
    result: Frame | None = None  # the whole screen afterwards, which spares working it out
    pending_wrap: bool | None = None  # as in BelievedScreen; None if the step leaves that as it was


class BelievedScreen:
    """What a terminal is believed to show. A cursor of None could be anywhere."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame.copy()
        self._changes: list[Change] = []  # not made until the frame is needed
        self.cursor: Position | None = None if frame.cursor_hidden else frame.cursor
        self.pen: int = Style.PLAIN
        # Whether the last character may have been printed in the last column. A VT100 remembers
        # that wherever its cursor goes, and wraps the next character if it is in that column too.
        self.pending_wrap = True

    @property
    def frame(self) -> Frame:
        for change in self._changes:
            change(self._frame)
        self._changes.clear()
        return self._frame

    def advance(self, step: Step) -> None:
        if step.result:
            self._frame, self._changes = step.result.copy(), []
        elif step.change:
            self._changes.append(step.change)
        self.cursor, self.pen = step.cursor, step.pen
        if step.pending_wrap is not None:
            self.pending_wrap = step.pending_wrap


class Plan(BelievedScreen):
    """A list of steps that is being built, and the screen that they would leave."""

    def __init__(self, controls: Controls, start: BelievedScreen, whole_screen: bool) -> None:
        """Unless it is the `whole_screen`, the terminal's edges may lie beyond the frame's."""
        super().__init__(start.frame)
        self.cursor, self.pen, self.pending_wrap = start.cursor, start.pen, start.pending_wrap
        self.controls = controls
        self.whole_screen = whole_screen
        self.steps: list[Step] = []
        self.cost = 0

    def add(self, step: Step) -> None:
        self.advance(step)
        self.steps.append(step)
        self.cost += len(step.data)

    def branch(self) -> "Plan":
        """A copy, in which something can be tried."""
        twin = Plan(self.controls, self, self.whole_screen)
        twin.steps, twin.cost = self.steps.copy(), self.cost
        return twin

    def step_at(self, place: Position, action: bytes, change: Change) -> Step:
        """A step that goes to `place` and acts there with the plain pen, as erasing needs."""
        motions = MotionPlanner(self.controls, self.frame, self.frame)
        travel = motions.travel(self.cursor, self.pen, place, Style.PLAIN)
        return Step(travel + action, place, change=change)

    def clear(self, lead: bytes) -> None:
        """Add a step that sends `lead` and clears the screen."""
        if clear := self.controls.get("clear"):
            cursor = (0, 0) if self.controls.description.clear_homes else None
            self.add(Step(lead + clear, cursor, change=lambda frame: frame.erase_from(0, 0)))
        else:
            self.add(Step(lead, None, change=_forget))


def _forget(frame: Frame) -> None:
    """With no way to clear, every cell is unknown and is written over."""
    for row in range(frame.rows):
        frame.set_row(row, styled((_UNKNOWN,) * frame.columns, Style.PLAIN))
    frame.put(frame.rows - 1, frame.columns - 1, " ")
