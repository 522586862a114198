"""Clearing the screen, as a step of a plan."""

from functools import partial

from .frame import Frame
from .row import styled
from .steps import Plan, Step
from .style import Style

_UNKNOWN = "\0"  # a cell that no frame can hold


def erase_from(row: int, frame: Frame) -> None:
    frame.erase_from(row, 0)


def _forget(frame: Frame) -> None:
    """With no way to clear, every cell is unknown and is written over."""
    for row in range(frame.rows):
        frame.set_row(row, styled((_UNKNOWN,) * frame.columns, Style.PLAIN))
    frame.put(frame.rows - 1, frame.columns - 1, " ")


def add_clear(start: Plan, lead: bytes) -> None:
    clear = start.controls.get("clear")
    cursor = (0, 0) if clear and start.controls.description.clear_homes else None
    start.add(Step(lead + clear, cursor, change=partial(erase_from, 0) if clear else _forget))
