"""Choosing the cheapest way to a frame.

There are three: move what is there and write the rest, just write what differs, or clear and
repaint. Each is planned unless it cannot win.
"""

from .frame import Frame
from .row import blanks
from .scrolling import with_scrolling
from .shifting import with_shifting
from .spans import estimate
from .steps import Plan
from .style import Style
from .writing import write_cells


def cheapest(start: Plan, moved: Plan | None, wanted: Frame) -> Plan:
    """The cheapest complete plan. `moved` is the result of `with_moves`."""
    candidates = [moved, start] if moved else [start]
    if start.controls.has("clear"):
        candidates.append(start.branch())
        candidates[-1].clear(start.controls.pen(start.pen, Style.PLAIN))
    best, *others = candidates
    write_cells(best, wanted)
    for other in others:
        if other.cost + _cells_to_write(other.frame, wanted) < best.cost:
            write_cells(other, wanted)
            best = other if other.cost < best.cost else best
    return best


def with_moves(start: Plan, wanted: Frame) -> Plan | None:
    """The plan with what is on the screen scrolled, shifted and erased, if any of that may pay."""
    if start.controls.absolute:
        return None  # On a noisy line, one wrong byte must not shift the whole screen.
    moved = _with_erasing_below(with_shifting(with_scrolling(start, wanted), wanted), wanted)
    return moved if moved is not start and _can_correct_last_cell(moved, wanted) else None


def _cells_to_write(shown: Frame, wanted: Frame) -> int:
    """A lower bound on the bytes still needed."""
    count = 0
    for number in range(wanted.rows):
        old, new = shown.row(number), wanted.row(number)
        if old != new:
            changed = int.from_bytes(old.differences(new))
            count += (changed & int.from_bytes(new.non_blank())).bit_count()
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
    overwriting = sum(estimate(start.controls, start.frame.row(row), empty) for row in dirty[1:])
    if overwriting <= len(erase):
        return start
    erasing, place = start.branch(), (dirty[0], 0)
    erasing.add(erasing.step_at(place, erase, lambda frame: frame.erase_from(*place)))
    return erasing
