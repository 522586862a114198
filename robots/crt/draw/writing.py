"""Writing and erasing cells until the screen is as wanted."""

from functools import partial

from .frame import Frame
from .motion import MotionPlanner
from .row import RIGHT_HALF
from .spans import Span, spans_between, written
from .steps import Plan, Step
from .style import SHOWS_ON_BLANK, Style
from .tour import in_order

_PIECE = 8  # characters per step, so that a slow line can be interrupted inside a long run


def write_cells(plan: Plan, wanted: Frame, *, last: bool = True) -> None:
    """Add the steps that make every cell right. The `last` ones end at the wanted cursor."""
    shown = plan.frame.copy()
    motions = MotionPlanner(plan.controls, shown, wanted)
    spans = list(spans_between(plan.controls, shown, wanted))
    keeps_pen = plan.controls.description.move_in_attributes
    for span in in_order(plan, motions, spans, wanted.cursor) if last else spans:
        in_last_column = not span.erase and 0 < span.entry[1] == wanted.columns - 1
        if in_last_column and plan.pending_wrap and plan.controls.may_keep_pending_wrap:
            # Only printing is sure to clear a pending wrap.
            _write_span(plan, wanted, motions, _character_before(span, wanted))
        if span.blank and plan.pen and keeps_pen and not (span.pen or plan.pen & SHOWS_ON_BLANK):
            span = span._replace(pen=plan.pen)
        _write_span(plan, wanted, motions, span)
    if not last:
        return
    # A hidden cursor that was given a place still goes there, since screen readers follow it.
    if wanted.cursor_hidden and wanted.cursor == (0, 0):
        plan.add(Step(plan.controls.pen(plan.pen, Style.PLAIN), plan.cursor, result=wanted))
        return
    data = motions.travel(plan.cursor, plan.pen, wanted.cursor, Style.PLAIN)
    if shown.cursor_hidden and not wanted.cursor_hidden:
        data += plan.controls.get("show_cursor")
    plan.add(Step(data, wanted.cursor, result=wanted))


def _character_before(span: Span, wanted: Frame) -> Span:
    number, end = span.entry
    row = wanted.row(number)
    start = row.start_of_character(end - 1)
    return written(row, number, start, end, row.styles[start])


def _write_span(plan: Plan, wanted: Frame, motions: MotionPlanner, span: Span) -> None:
    number, start = span.entry
    lead = motions.travel(plan.cursor, plan.pen, span.entry, span.pen)
    if span.erase:
        change = partial(_copy, wanted, number, start, start + span.length)
        plan.add(Step(lead + span.erase, span.exit, Style.PLAIN, change))
        return
    row, last = wanted.row(number), start + span.length
    while start < last:
        end, cursor = last, span.exit
        if end - start > _PIECE:
            end = start + _PIECE + (row.cells[start + _PIECE] == RIGHT_HALF)
            cursor = written(row, number, span.entry[1], end, span.pen).exit
        data = lead + plan.controls.encode(row.cells[start:end])
        change = partial(_copy, wanted, number, start, end)
        plan.add(Step(data, cursor, span.pen, change, pending_wrap=end == wanted.columns))
        start, lead = end, b""


def _copy(wanted: Frame, row: int, start: int, end: int, frame: Frame) -> None:
    frame.put_cells(row, start, wanted.row(row).part(start, end))
