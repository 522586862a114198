"""The update planner: (what is shown, what is wanted) -> bytes. It does no I/O."""

from ..describe.description import Description
from ..errors import CrtError
from .controls import Controls
from .direct import can_write_directly, write_directly
from .frame import Frame, Size
from .steps import BelievedScreen, Plan, Step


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
    return update_with(Controls(description, baud, utf8=utf8, paced=False), old, new)


def update_with(
    controls: Controls, old: Frame | None, new: Frame, screen: Size | None = None
) -> bytes:
    shown = BelievedScreen(controls.showable(old)) if old and old.size == new.size else None
    data = b"".join(step.data for step in plan(controls, shown, new, screen))
    return controls.without_pauses(data + controls.get("bell") * new.bell)


def plan(
    controls: Controls, shown: BelievedScreen | None, frame: Frame, screen: Size | None = None
) -> list[Step]:
    """The steps from `shown` to `frame`. They end with a plain pen, at the frame's cursor.

    `screen` is the terminal's size, where it is known. Hardware is as large as its description.
    """
    wanted, description = controls.showable(frame), controls.description
    if screen is None and not description.emulator:
        screen = description.rows, description.columns
    start = Plan(controls, shown or BelievedScreen(Frame(*frame.size)), screen == frame.size)
    if shown is None:
        start.clear(controls.set_up(frame.rows))
    if wanted.cursor_hidden and not start.frame.cursor_hidden:
        start.add(Step(controls.get("hide_cursor"), start.cursor, start.pen, _hide_cursor))
    # The search is imported only where it is used, so that a window's first screen comes sooner.
    effort, moved = controls.effort, None
    if shown and not effort.direct:
        from .cheapest import with_moves

        moved = with_moves(start, wanted)
    direct = effort.direct or not (effort.short_motions or moved)
    if direct and can_write_directly(controls) and write_directly(start, wanted):
        return start.steps
    from .cheapest import cheapest
    from .writing import write_cells

    if shown:
        return cheapest(start, moved, wanted).steps
    write_cells(start, wanted)
    return start.steps


def _hide_cursor(frame: Frame) -> None:
    frame.cursor_hidden = True
