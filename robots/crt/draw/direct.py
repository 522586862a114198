"""An update with no search, for a link where bytes take no time: each change is addressed."""

import re
from itertools import groupby

from .controls import Controls
from .frame import Frame
from .steps import Plan, Step
from .style import Style

_RUN = re.compile(b"\1+(?:\0{1,4}\1+)*")  # A short gap is cheaper to write than to skip.
_SHORTEST_ERASURE = 8


def can_write_directly(controls: Controls) -> bool:
    description = controls.description
    erases = controls.has("clear") and controls.has("erase_line")
    return description.ansi and description.move_in_attributes and erases


def write_directly(plan: Plan, wanted: Frame) -> bool:
    """Add one step that writes each changed run by its address, unless a character is wide."""
    controls, shown, pen = plan.controls, plan.frame, plan.pen
    address, change_pen, encode = controls.address, controls.pen, controls.encode
    pieces = []
    for number in range(wanted.rows):
        old, new = shown.row(number), wanted.row(number)
        if old == new:
            continue
        if not (all(old.cells) and all(new.cells)):  # A wide character's right half is empty.
            return False
        changed, (cells, styles) = old.differences(new), new
        used = len(cells)
        has_tail = cells[-1] == " " and not styles[-1]
        # Erasing is of no use unless the last change leaves a plain blank.
        if has_tail and not styles[changed.rfind(1)] and changed.count(1) >= _SHORTEST_ERASURE:
            used = new.non_blank().rfind(1) + 1
        for run in _RUN.finditer(changed, 0, used):
            start, end = run.span()
            if 0 < start == len(cells) - 1:
                start -= 1  # Printing in another column clears a pending wrap.
            pieces.append(address(number, start))
            for style, same in groupby(styles[start:end]):
                end = start + len(list(same))
                pieces += change_pen(pen, style), encode(cells[start:end])
                start, pen = end, style
        if (tail := changed.find(1, used)) >= 0:
            pieces += address(number, tail), change_pen(pen, 0), controls.get("erase_line")
            pen = Style.PLAIN
    pieces.append(change_pen(pen, Style.PLAIN))
    if pieces != [b""] or plan.cursor != wanted.cursor:
        pieces.append(address(*wanted.cursor))
    if shown.cursor_hidden and not wanted.cursor_hidden:
        pieces.append(controls.get("show_cursor"))
    plan.add(Step(b"".join(pieces), wanted.cursor, result=wanted, pending_wrap=True))
    return True
