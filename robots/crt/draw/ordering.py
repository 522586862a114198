"""The order in which to visit a screen's stops."""

from bisect import bisect_left
from collections import Counter
from operator import attrgetter

from .frame import Position
from .motion import Router
from .steps import Plan
from .stops import Stop
from .style import SHOWS_ON_BLANK, Style
from .tour import Savings, best_order

# Moves examined per stop: in proportion to a byte's time on the line, within bounds.
_WORK_AT_ONE_BAUD = 1_200_000
_FASTEST_PLANNED_BAUD = 115_200
_PEN = attrgetter("pen")


def in_order(plan: Plan, router: Router, stops: list[Stop], finish: Position) -> list[Stop]:
    """A cheap tour from the plan's cursor to `finish`. With no slow line, a plain order does."""
    baud, effort = plan.controls.baud, plan.controls.effort
    worth_touring = 2 <= len(stops) <= effort.longest_tour
    if not worth_touring or not baud or baud > _FASTEST_PLANNED_BAUD:
        return sorted(stops, key=_PEN) if _are_pieces_on_a_ground(stops) else stops
    # Stop 0 closes the cycle: it is left from the cursor now, and entered at its last place.
    stops = [Stop(finish, plan.cursor, plan.pen, 0), *_share_pen_with_blanks(stops)]
    work = min(_WORK_AT_ONE_BAUD // baud, effort.work_per_stop) * len(stops)
    return [stops[index] for index in best_order(_savings(router, stops), work)[1:]]


def _are_pieces_on_a_ground(stops: list[Stop]) -> bool:
    """Then blanks have a pen of their own, and changing pens costs more than moving does."""
    scattered = sum(stop.length == 1 and bool(stop.pen & SHOWS_ON_BLANK) for stop in stops)
    return 2 * scattered > len(stops)


def _share_pen_with_blanks(stops: list[Stop]) -> list[Stop]:
    """A blank looks the same in any colour, so write blanks in the commonest pen."""
    pens = Counter(stop.pen for stop in stops if not stop.blank and not stop.pen & SHOWS_ON_BLANK)
    pen = max(pens, key=pens.__getitem__, default=Style.PLAIN)
    return [stop._replace(pen=pen) if pen and stop.blank else stop for stop in stops]


def _savings(router: Router, stops: list[Stop]) -> Savings:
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

    def __init__(self, stops: list[Stop]) -> None:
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
