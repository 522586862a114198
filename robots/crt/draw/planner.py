"""The update planner: (what is shown, what is wanted) -> bytes. It does no I/O."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..describe.description import Description
from .controls import Controls
from .frame import Frame, Position, Style
from .motion import Router
from .tour import Savings, best_order

_PIECE = 8  # characters per step, so that a slow line can be interrupted inside a long run
# Moves examined per stop: in proportion to a byte's time on the line, within bounds.
_WORK_AT_ONE_BAUD = 1_200_000
_MOST_WORK_PER_STOP = 600
_FASTEST_PLANNED_BAUD = 115_200
_NONZERO = bytes([0] + [1] * 255)


class Step(NamedTuple):
    """Bytes to be sent whole, and their effect: `text` in `style` from cell `at` onwards."""

    data: bytes
    cursor: Position | None
    pen: int = Style.PLAIN
    at: int = 0
    text: bytes = b""
    style: int = Style.PLAIN


class Shown:
    """What a terminal is believed to show. A cursor of None could be anywhere."""

    def __init__(self, frame: Frame) -> None:
        self.chars = bytearray(frame.chars)
        self.styles = bytearray(frame.styles)
        self.cursor: Position | None = frame.cursor
        self.pen: int = Style.PLAIN

    def advance(self, step: Step) -> None:
        end = step.at + len(step.text)
        self.chars[step.at : end] = step.text
        self.styles[step.at : end] = bytes([step.style]) * len(step.text)
        self.cursor, self.pen = step.cursor, step.pen


class _Stop(NamedTuple):
    """A run of cells to be written, or erased, in one pen."""

    entry: Position
    exit: Position | None
    pen: int
    length: int
    erase: bool = False


def update(
    description: Description, old: Frame | None, new: Frame, baud: int | None = None
) -> bytes:
    """The bytes that turn a screen showing `old` into `new`. None is an unknown screen."""
    return update_with(Controls(description, baud), old, new)


def update_with(controls: Controls, old: Frame | None, new: Frame) -> bytes:
    same_size = old is not None and (old.rows, old.columns) == (new.rows, new.columns)
    shown = Shown(controls.showable(old)) if old is not None and same_size else None
    return b"".join(step.data for step in plan(controls, shown, new))


def plan(controls: Controls, shown: Shown | None, frame: Frame) -> list[Step]:
    """The steps from `shown` to `frame`. They end with a plain pen, at the frame's cursor."""
    wanted = controls.showable(frame)
    blank = Shown(Frame(wanted.rows, wanted.columns))
    if shown is None:
        lead = controls.cancel() + controls.get("init") + controls.plain()
        return _from_blank(controls, lead, blank, wanted)
    changed = _changed(shown, wanted)
    clear = controls.get("clear")
    changes = changed.count(1)
    if not clear or changes <= len(clear) or changes <= _changed(blank, wanted).count(1):
        return _paint(controls, shown, wanted, changed)
    afresh = _from_blank(controls, controls.pen(shown.pen, Style.PLAIN), blank, wanted)
    if changes > _cost(afresh) * 2:
        return afresh
    return min(_paint(controls, shown, wanted, changed), afresh, key=_cost)


def _cost(steps: list[Step]) -> int:
    return sum(len(step.data) for step in steps)


def _from_blank(controls: Controls, lead: bytes, blank: Shown, wanted: Frame) -> list[Step]:
    clear = controls.get("clear")
    if not clear:
        # With no way to clear, every cell is unknown and is written over.
        blank.chars[:-1] = bytes(len(blank.chars) - 1)
    blank.cursor = (0, 0) if clear and controls.description.clear_homes else None
    first = Step(lead + clear, blank.cursor, text=bytes(blank.chars))
    return [first, *_paint(controls, blank, wanted, _changed(blank, wanted))]


def _changed(shown: Shown, wanted: Frame) -> bytes:
    """1 for each cell that differs, 0 for the others. Big integers compare at C speed."""
    difference = int.from_bytes(shown.chars) ^ int.from_bytes(wanted.chars)
    difference |= int.from_bytes(shown.styles) ^ int.from_bytes(wanted.styles)
    return difference.to_bytes(len(wanted.chars)).translate(_NONZERO)


def _paint(controls: Controls, shown: Shown, wanted: Frame, changed: bytes) -> list[Step]:
    kept = int.from_bytes(wanted.chars) & ~(int.from_bytes(changed) * 255)
    router = Router(controls, wanted, kept.to_bytes(len(changed)))
    stops = list(_stops(controls, wanted, changed))
    if len(stops) > 1 and controls.baud and controls.baud <= _FASTEST_PLANNED_BAUD:
        if controls.styled:
            stops = _share_pen_with_blanks(stops, wanted)
        # Stop 0 closes the cycle: it is left from the cursor now, and entered at its last place.
        stops.insert(0, _Stop(wanted.cursor, shown.cursor, shown.pen, 0))
        work = min(_WORK_AT_ONE_BAUD // controls.baud, _MOST_WORK_PER_STOP) * len(stops)
        stops = [stops[index] for index in best_order(_savings(router, stops), work)[1:]]
    steps: list[Step] = []
    cursor, pen = shown.cursor, shown.pen
    for stop in stops:
        steps += _write(controls, wanted, stop, router.travel(cursor, pen, stop.entry, stop.pen))
        cursor, pen = stop.exit, stop.pen
    if last := router.travel(cursor, pen, wanted.cursor, Style.PLAIN):
        steps.append(Step(last, wanted.cursor))
    return steps


def _stops(controls: Controls, wanted: Frame, changed: bytes) -> Iterator[_Stop]:
    columns = wanted.columns
    erase = controls.get("erase_line")
    at = changed.find(1)
    while at >= 0:
        row = at // columns
        start, end = row * columns, (row + 1) * columns
        if erase:
            used = max(
                len(wanted.chars[start:end].rstrip()), len(wanted.styles[start:end].rstrip(b"\0"))
            )
            tail = changed.find(1, start + used, end)
            # Apart, each cell would cost its blank and at least one byte of motion.
            cells, gaps = changed.count(1, tail, end), changed.count(b"\0\1", tail, end)
            if tail >= 0 and cells + gaps > len(erase):
                place = row, tail - start
                yield _Stop(place, place, Style.PLAIN, end - tail, erase=True)
                end = tail
        for run in _RUN.finditer(changed, at, end):
            for part in _SAME.finditer(wanted.styles, *run.span()):
                leaving = _after_writing(controls, wanted, row, part.end() - start)
                yield _Stop((row, part.start() - start), leaving, part[0][0], len(part[0]))
        at = changed.find(1, start + columns)


_RUN = re.compile(b"\1+")
_SAME = re.compile(rb"(.)\1*", re.DOTALL)


def _after_writing(controls: Controls, wanted: Frame, row: int, column: int) -> Position | None:
    # Wrapping is often a switch, so after the last column the cursor could be anywhere.
    return (row, column) if column < wanted.columns else None


def _share_pen_with_blanks(stops: list[_Stop], wanted: Frame) -> list[_Stop]:
    """A blank looks the same in any colour, so write blanks in the commonest pen."""

    def is_blank(stop: _Stop) -> bool:
        at = stop.entry[0] * wanted.columns + stop.entry[1]
        return not (stop.erase or stop.pen or wanted.chars[at : at + stop.length].strip())

    pens = Counter(s.pen for s in stops if not is_blank(s) and not s.pen & Style.HIGHLIGHT)
    pen = max(pens, key=pens.__getitem__, default=Style.PLAIN)
    return [stop._replace(pen=pen) if pen and is_blank(stop) else stop for stop in stops]


def _savings(router: Router, stops: list[_Stop]) -> Savings:
    """For each stop, its likely successors and what each saves over the dearest way there."""
    pens = [Style.PLAIN, *(stop.pen for stop in stops[1:])]
    dearest = [
        len(router.travel(None, Style.PLAIN, stop.entry, pen))
        for stop, pen in zip(stops, pens, strict=True)
    ]
    putting_down = {
        stop.pen: len(router.travel((0, 0), stop.pen, (0, 0), Style.PLAIN)) for stop in stops
    }
    neighbours = _Neighbours(stops)
    savings: Savings = []
    for index, stop in enumerate(stops):
        row = {}
        for other in neighbours.of(index):
            cost = len(router.travel(stop.exit, stop.pen, stops[other].entry, pens[other]))
            saved = dearest[other] + putting_down[stop.pen] - cost
            if saved > 0 and other != index:
                row[other] = saved
        savings.append(row)
    return savings


class _Neighbours:
    """Finds the few stops that a relative move might reach cheaply."""

    _ROWS = ((0, 2, 3), (1, 2, 2), (-1, 2, 2), (2, 1, 1), (-2, 1, 1), (3, 1, 1), (4, 1, 1))

    def __init__(self, stops: list[_Stop]) -> None:
        self._stops = stops
        self._by_row: dict[int, list[tuple[int, int]]] = {}
        self._by_column: dict[int, list[tuple[int, int]]] = {}
        self._next_in_pen: dict[int, int] = {}
        latest: dict[int, int] = {}
        for (row, column), index in sorted((s.entry, i) for i, s in enumerate(stops)):
            self._by_row.setdefault(row, []).append((column, index))
            self._by_column.setdefault(column, []).append((row, index))
            if pen := stops[index].pen:
                self._next_in_pen[latest.get(pen, index)] = latest[pen] = index

    def of(self, index: int) -> set[int]:
        found = {self._next_in_pen.get(index, 0)}
        place = self._stops[index].exit
        if place is None:
            return found
        row, column = place
        for down, before, after in self._ROWS:
            if line := self._by_row.get(row + down):
                at = bisect_left(line, (column, 0))
                found.update([i for _, i in line[max(0, at - before) : at + after]])
                if line[0][0] < 4:  # within reach of a carriage return
                    found.add(line[0][1])
        for across in (-2, -1, 0, 1):
            if line := self._by_column.get(column + across):
                at = bisect_left(line, (row, 0))
                found.update([i for _, i in line[max(0, at - 1) : at + 1]])
        return found


def _write(controls: Controls, wanted: Frame, stop: _Stop, lead: bytes) -> Iterator[Step]:
    row, column = stop.entry
    at = row * wanted.columns + column
    if stop.erase:
        yield Step(lead + controls.get("erase_line"), stop.exit, at=at, text=b" " * stop.length)
        return
    for done in range(0, stop.length, _PIECE):
        text = bytes(wanted.chars[at + done : at + min(done + _PIECE, stop.length)])
        cursor = _after_writing(controls, wanted, row, column + done + len(text))
        yield Step(lead + text, cursor, stop.pen, at + done, text, wanted.styles[at])
        lead = b""
