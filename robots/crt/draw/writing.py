"""Writing and erasing cells until the screen is as wanted."""

from functools import partial

from .frame import Frame
from .motion import Router
from .ordering import in_order
from .row import RIGHT_HALF, Row, blanks
from .steps import Plan, Step
from .stops import Stop, after_writing, stops_between
from .style import SHOWS_ON_BLANK, Style

_PIECE = 8  # characters per step, so that a slow line can be interrupted inside a long run


def write_cells(plan: Plan, wanted: Frame, *, last: bool = True) -> None:
    """Add the steps that make every cell right. The `last` ones end at the wanted cursor."""
    shown = plan.frame.copy()
    router = Router(plan.controls, shown, wanted)
    stops = list(stops_between(plan.controls, shown, wanted))
    for stop in in_order(plan, router, stops, wanted.cursor) if last else stops:
        if stop.blank and not stop.pen and not plan.pen & SHOWS_ON_BLANK:
            if plan.controls.description.move_in_attributes:
                stop = stop._replace(pen=plan.pen)
        _visit(plan, wanted, stop, router.travel(plan.cursor, plan.pen, stop.entry, stop.pen))
    if not last:
        return
    if wanted.cursor_hidden:
        plan.add(Step(plan.controls.pen(plan.pen, Style.PLAIN), plan.cursor, result=wanted))
        return
    data = router.travel(plan.cursor, plan.pen, wanted.cursor, Style.PLAIN)
    data += plan.controls.get("show_cursor") if shown.cursor_hidden else b""
    plan.add(Step(data, wanted.cursor, result=wanted))


def _visit(plan: Plan, wanted: Frame, stop: Stop, lead: bytes) -> None:
    number, start = stop.entry
    if stop.erase:
        change = partial(_put, number, start, blanks(stop.length))
        plan.add(Step(lead + stop.erase, stop.exit, Style.PLAIN, change))
        return
    row, last = wanted.row(number), start + stop.length
    while start < last:
        end = min(start + _PIECE, last)
        end += row.cells[end : end + 1] == (RIGHT_HALF,)
        piece = Row(row.cells[start:end], row.styles[start:end])
        cursor = after_writing(row, number, stop.entry[1], end)
        data = lead + plan.controls.encode(piece.cells)
        plan.add(Step(data, cursor, stop.pen, partial(_put, number, start, piece)))
        start, lead = end, b""


def _put(row: int, column: int, piece: Row, frame: Frame) -> None:
    frame.put_cells(row, column, piece)
