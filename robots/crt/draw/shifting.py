"""Moving the rest of a row sideways, by inserting or deleting characters."""

from collections.abc import Iterator
from operator import methodcaller
from typing import NamedTuple

from .controls import Controls
from .frame import Frame
from .row import RIGHT_HALF, Row, blanks
from .spans import estimate
from .steps import Plan

_SAMPLE = 6  # cells that are looked for elsewhere in the row
_CAPABILITIES = (
    "insert_character", "insert_characters", "insert_on", "delete_character", "delete_characters",
)  # fmt: skip


class _Shift(NamedTuple):
    """An insertion or deletion of characters: its bytes, and the row that results."""

    data: bytes
    result: Row
    advance: int = 0  # how far it takes the cursor


def with_shifting(plan: Plan, wanted: Frame) -> Plan:
    """The plan with a shift in each row where one looks worth its cost."""
    controls = plan.controls
    if not any(map(controls.has, _CAPABILITIES)):
        return plan
    for number in range(wanted.rows):
        old, new = plan.frame.row(number), wanted.row(number)
        if not _may_have_shifted(old.cells, new.cells):
            continue
        column = old.differences(new).find(1)
        costs = {
            shift: len(shift.data) + estimate(controls, shift.result, new)
            for shift in _shifts(controls, old, new, column, plan.whole_screen)
        }
        best = min(costs, key=costs.__getitem__, default=None)
        if best and costs[best] < estimate(controls, old, new):
            plan = plan.branch()
            change = methodcaller("set_row", number, best.result)
            step = plan.step_at((number, column), best.data, change)
            plan.add(step._replace(cursor=(number, column + best.advance)))
    return plan


def _may_have_shifted(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    if old == new or old[-2:] == new[-2:] != (" ", " "):
        return False
    before, after = "".join(old).rstrip(), "".join(new).rstrip()
    # A border that has stayed in place, with a margin beyond it.
    if len(before) == len(after) < len(old) and before[-1:] == after[-1:]:
        return False
    return RIGHT_HALF not in old and RIGHT_HALF not in new


def _shifts(controls: Controls, old: Row, new: Row, column: int, whole: bool) -> Iterator[_Shift]:
    for count in _distances(new, old, column):
        if delete := controls.times("delete_character", "delete_characters", count):
            yield _Shift(delete, old.deleted(column, count))
    for count in _distances(old, new, column):
        # What is pushed past the frame's edge is lost only if that is the screen's edge too.
        if column + count >= len(old.cells) or not (whole or 1 not in old.non_blank()[-count:]):
            continue
        text = new.part(column, column + count)
        text = blanks(count) if any(text.styles) else text
        typed, result = controls.encode(text.cells), old.inserted(column, text)
        if room := controls.times("insert_character", "insert_characters", count):
            yield _Shift(room, old.inserted(column, blanks(count)))
            yield _Shift(room + typed, result, count)
        if controls.has("insert_on"):
            yield _Shift(controls.inserted(text.cells), result, count)


def _distances(near: Row, far: Row, column: int) -> set[int]:
    """How much further right `far` may hold what `near` holds from `column` on."""
    sample = near.cells[column : column + _SAMPLE]
    found = {"".join(far.cells[column + 1 :]).find("".join(sample)) + 1}
    if sample.count(" ") > _SAMPLE // 2:
        found.clear()
    found.add(len("".join(far.cells).rstrip()) - len("".join(near.cells).rstrip()))
    return {count for count in found if 0 < count < len(far.cells) - column}
