"""Choosing the cheapest way to a frame.

There are three: move what is there and write the rest, just write what differs, or clear and
repaint. Each is planned unless it cannot win.
"""

from collections.abc import Iterator
from operator import methodcaller

from .frame import Frame
from .row import blanks
from .scrolling import with_scrolling
from .shifting import with_shifting
from .spans import estimate
from .steps import Plan, Step, add_clear
from .style import Style
from .writing import write_cells


def cheapest(start: Plan, moved: Plan | None, wanted: Frame) -> Plan:
    """The cheapest complete plan. `moved` is the result of `with_moves`."""
    best: Plan | None = None
    for candidate in _candidates(start, moved):
        if best is None or candidate.cost + _cells_to_write(candidate.frame, wanted) < best.cost:
            write_cells(candidate, wanted)
            if best is None or candidate.cost < best.cost:
                best = candidate
    assert best is not None
    return best


def with_moves(start: Plan, wanted: Frame) -> Plan | None:
    """The plan with what is on the screen scrolled, shifted and erased, if any of that may pay."""
    if start.controls.absolute:
        return None  # On a noisy line, one wrong byte must not shift the whole screen.
    moved = _with_erasing_below(with_shifting(with_scrolling(start, wanted), wanted), wanted)
    return moved if moved is not start and _can_correct_last_cell(moved, wanted) else None


def _candidates(start: Plan, moved: Plan | None) -> Iterator[Plan]:
    controls = start.controls
    if moved:
        yield moved
    yield start.branch()
    if controls.has("clear"):
        afresh = start.branch()
        add_clear(afresh, controls.pen(start.pen, Style.PLAIN))
        yield afresh


def _cells_to_write(shown: Frame, wanted: Frame) -> int:
    """A lower bound on the bytes still needed."""
    count = 0
    for number in range(wanted.rows):
        old, new = shown.row(number), wanted.row(number)
        if old == blanks(wanted.columns):
            count += new.non_blank().count(1)
        elif old != new:
            count += (
                int.from_bytes(old.differences(new)) & int.from_bytes(new.non_blank())
            ).bit_count()
    return count


def _can_correct_last_cell(moved: Plan, wanted: Frame) -> bool:
    """Whether anything that was pushed into the bottom-right cell can be erased again."""
    corner = wanted.rows - 1, wanted.columns - 1
    return (
        moved.frame.cell(*corner) == wanted.cell(*corner)
        or moved.controls.has("erase_line")
        or moved.controls.appearance.shows_last_cell
    )


def _with_erasing_below(start: Plan, wanted: Frame) -> Plan:
    erase, empty = start.controls.get("erase_below"), blanks(wanted.columns)
    if not erase:
        return start
    first = wanted.rows
    while first and wanted.row(first - 1) == empty:
        first -= 1
    dirty = [row for row in range(first, wanted.rows) if start.frame.row(row) != empty]
    if sum(estimate(start.controls, start.frame.row(row), empty) for row in dirty[1:]) <= len(
        erase
    ):
        return start
    erasing, place = start.branch(), (dirty[0], 0)
    erasing.add(Step(start.travel(place) + erase, place, change=methodcaller("erase_from", *place)))
    return erasing
