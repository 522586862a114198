"""The runs of cells that must be written or erased."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .controls import Controls
from .frame import Frame, Position
from .row import RIGHT_HALF, Row
from .style import SHOWS_ON_BLANK, Style

# The gap between two words is typed over, which leaves far fewer spans in a page of text.
_RUN = re.compile(b"\1+(?:(?<=\1\1)\0\1{2,})*")
_LONG_BLANK = re.compile(b"\0{8,}")
_USUAL_MOTION = 3  # bytes, for estimates


class Span(NamedTuple):
    """A run of cells in one row that is written with one pen, or else erased."""

    entry: Position
    exit: Position | None
    pen: int
    length: int
    erase: bytes = b""
    blank: bool = False  # all blanks, so any pen will do that does not show on a blank


def spans_between(controls: Controls, shown: Frame, wanted: Frame) -> Iterator[Span]:
    for number in range(wanted.rows):
        old, new = shown.row(number), wanted.row(number)
        if old != new:
            has_corner = number == wanted.rows - 1 and not controls.appearance.shows_last_cell
            spans = _row_spans(controls, number, old, new, has_corner)
            yield from sorted(spans, key=lambda span: span.entry)


def _row_spans(
    controls: Controls, number: int, old: Row, new: Row, has_corner: bool
) -> Iterator[Span]:
    changed = bytearray(old.differences(new))
    if RIGHT_HALF in new.cells:
        for column, cell in enumerate(new.cells):
            if cell == RIGHT_HALF:
                changed[column] = changed[column - 1]
    must_erase = has_corner and bool(changed[-1])
    for start, end, erase in _erasures(controls, bytes(changed), new, must_erase):
        yield Span((number, start), (number, start), Style.PLAIN, end - start, erase)
        changed[start:end] = bytes(end - start)
    for run in _RUN.finditer(changed):
        for start, end, pen in _by_pen(new, *run.span()):
            start, end = changed.find(1, start, end), changed.rfind(1, start, end) + 1
            if start >= 0:
                yield written(new, number, start, end, pen)


def _erasures(
    controls: Controls, changed: bytes, new: Row, must_erase: bool
) -> Iterator[tuple[int, int, bytes]]:
    """The stretches that are cheaper to erase than to cover with blanks, and the bytes for each."""

    def overwriting_cost(start: int, end: int) -> int:
        # Apart, each cell would cost its blank and at least one byte of motion.
        return changed.count(1, start, end) + changed.count(b"\0\1", start, end)

    erase_line = controls.get("erase_line")
    if not erase_line and not controls.has("erase_characters"):
        return
    non_blank, end = new.non_blank(), len(changed)
    tail = changed.find(1, non_blank.rfind(1) + 1)
    if erase_line and tail >= 0 and (must_erase or overwriting_cost(tail, end) > len(erase_line)):
        yield tail, end, erase_line
        end = tail
    for gap in _LONG_BLANK.finditer(non_blank, 0, end) if controls.has("erase_characters") else ():
        first, last = changed.find(1, *gap.span()), changed.rfind(1, *gap.span()) + 1
        erase = controls.counted("erase_characters", last - first) if first >= 0 else b""
        if erase and overwriting_cost(first, last) > len(erase) + _USUAL_MOTION:
            yield first, last, erase


def _by_pen(row: Row, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Split a run where the pen must change. A plain blank can go in most pens."""
    styles = row.styles
    pen = styles[start]
    if styles[start:end].count(pen) < end - start:
        only_blanks = not pen and row.cells[start] == " "
        for column in range(start + 1, end):
            style = styles[column]
            if not style and row.cells[column] == " " and not pen & SHOWS_ON_BLANK:
                continue
            if style != pen and (not only_blanks or style & SHOWS_ON_BLANK):
                yield start, column, pen
                start = column
            pen, only_blanks = style, False
    yield start, end, pen


def written(row: Row, number: int, start: int, end: int, pen: int) -> Span:
    """The span that writes these columns. It has an exit only where that is sure."""
    # Wrapping is often a switch, and terminals disagree about the width of some characters.
    cells = row.cells[start:end]
    sure = end < len(row.cells) and RIGHT_HALF not in cells and len("".join(cells)) == len(cells)
    blank = not pen and cells.count(" ") == len(cells)
    return Span((number, start), (number, end) if sure else None, pen, end - start, blank=blank)


def estimate(controls: Controls, old: Row, new: Row) -> int:
    """Roughly the bytes that turn one row into another: enough to pick what is worth planning."""
    if old == new:
        return 0
    changed, used = old.differences(new), new.non_blank().rfind(1) + 1
    tail = _overwriting_cost(changed[used:])
    if erase := controls.get("erase_line"):
        tail = min(tail, len(erase))
    return _USUAL_MOTION + _overwriting_cost(changed[:used]) + tail


def _overwriting_cost(changed: bytes) -> int:
    span = changed.strip(b"\0")
    return min(len(span), span.count(1) + _USUAL_MOTION * span.count(b"\0\1"))
