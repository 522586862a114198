"""The update planner: (what is shown, what is wanted) -> bytes. It does no I/O.

There are three ways to a frame: move what is there and write the rest, just write what differs,
or clear and repaint. Each is planned unless it cannot win, and the cheapest is sent.
"""

from collections.abc import Iterator
from functools import partial

from ..describe.description import Description
from ..errors import CrtError
from .controls import Controls
from .frame import Frame, Size
from .haste import can_hasten, write_in_haste
from .row import blanks, styled
from .steps import Plan, Shown, Step
from .stops import estimate
from .style import Style
from .writing import write_cells

_UNKNOWN = "\0"  # a cell that no frame can hold


def update(
    description: Description,
    old: Frame | None,
    new: Frame,
    baud: int | None = None,
    *,
    utf8: bool = False,
) -> bytes:
    """The bytes that turn a screen showing `old` into `new`. None is an unknown screen."""
    if not isinstance(description, Description):
        raise CrtError('update needs a Description, such as find("vt100")')
    return update_with(Controls(description, baud, utf8=utf8), old, new)


def update_with(
    controls: Controls, old: Frame | None, new: Frame, screen: Size | None = None
) -> bytes:
    shown = Shown(controls.showable(old)) if old is not None and old.size == new.size else None
    data = b"".join(step.data for step in plan(controls, shown, new, screen))
    return controls.without_pauses(data + controls.get("bell") * new.bell)


def plan(
    controls: Controls, shown: Shown | None, frame: Frame, screen: Size | None = None
) -> list[Step]:
    """The steps from `shown` to `frame`. They end with a plain pen, at the frame's cursor.

    `screen` is the terminal's size, where it is known. Hardware is as large as its description.
    """
    wanted, description = controls.showable(frame), controls.description
    if screen is None and not description.emulator:
        screen = description.rows, description.columns
    start = Plan(controls, shown or Shown(Frame(*frame.size)), screen == frame.size)
    if shown is None:
        _clear(start, controls.set_up(frame.rows))
    if wanted.cursor_hidden and not start.frame.cursor_hidden:
        start.add(Step(controls.get("hide_cursor"), start.cursor, start.pen, _hide_cursor))
    effort = controls.effort
    moved = _with_moves(start, wanted) if shown and not effort.hasty else None
    hasty = effort.hasty or not (effort.short_motions or moved)
    if hasty and can_hasten(controls) and write_in_haste(start, wanted):
        return start.steps
    best: Plan | None = None
    for candidate in _beginnings(start, moved) if shown else [start]:
        if best is None or candidate.cost + _cells_to_write(candidate.frame, wanted) < best.cost:
            write_cells(candidate, wanted)
            if best is None or candidate.cost < best.cost:
                best = candidate
    assert best is not None
    return best.steps


def _with_moves(start: Plan, wanted: Frame) -> Plan | None:
    """The plan with what is on the screen scrolled, slid and erased, if any of that may pay."""
    # Not loaded until now, since a first screen has nothing to move.
    from .scrolling import with_scrolling
    from .sliding import with_sliding

    if start.controls.absolute:
        return None  # On a noisy line, one wrong byte must not shift the whole screen.
    moved = _with_erasing_below(with_sliding(with_scrolling(start, wanted), wanted), wanted)
    return moved if moved is not start and _can_mend_corner(moved, wanted) else None


def _beginnings(start: Plan, moved: Plan | None) -> Iterator[Plan]:
    controls = start.controls
    if moved:
        yield moved
    yield start.branch()
    if controls.has("clear"):
        afresh = start.branch()
        _clear(afresh, controls.pen(start.pen, Style.PLAIN))
        yield afresh


def _cells_to_write(shown: Frame, wanted: Frame) -> int:
    """A lower bound on the bytes still needed."""
    count = 0
    for number in range(wanted.rows):
        old, new = shown.row(number), wanted.row(number)
        if old == blanks(wanted.columns):
            count += new.inked().count(1)
        elif old != new:
            count += (
                int.from_bytes(old.differences(new)) & int.from_bytes(new.inked())
            ).bit_count()
    return count


def _can_mend_corner(moved: Plan, wanted: Frame) -> bool:
    """Whether anything that was pushed into the bottom-right cell can be rubbed out again."""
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
    erasing.add(Step(start.travel(place) + erase, place, change=partial(_erase_from, dirty[0])))
    return erasing


def _erase_from(row: int, frame: Frame) -> None:
    frame.erase_from(row, 0)


def _forget(frame: Frame) -> None:
    """With no way to clear, every cell is unknown and is written over."""
    for row in range(frame.rows):
        frame.set_row(row, styled((_UNKNOWN,) * frame.columns, Style.PLAIN))
    frame.put(frame.rows - 1, frame.columns - 1, " ")


def _clear(start: Plan, lead: bytes) -> None:
    clear = start.controls.get("clear")
    cursor = (0, 0) if clear and start.controls.description.clear_homes else None
    start.add(Step(lead + clear, cursor, change=partial(_erase_from, 0) if clear else _forget))


def _hide_cursor(frame: Frame) -> None:
    frame.cursor_hidden = True
