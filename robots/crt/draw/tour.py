"""Ordering the spans of an update so that the cursor motions between them cost least.

It is a travelling-salesman search. Any span can be reached by an absolute address, so only what a
relative motion saves over that matters, and only near neighbours save anything. That keeps the
work linear in the number of spans.
"""

from bisect import bisect_left
from collections import Counter, deque

from .frame import Position
from .motion import MotionPlanner
from .spans import Span
from .steps import Plan
from .style import SHOWS_ON_BLANK, Style

# Moves examined per span: in proportion to a byte's time on the line, within bounds.
_WORK_AT_ONE_BAUD = 1_200_000
_FASTEST_PLANNED_BAUD = 115_200
Savings = list[dict[int, int]]  # [a][b] is what going from span a to span b saves
_SCAN = 24  # how far along the tour to look for a link that saves nothing


def in_order(plan: Plan, motions: MotionPlanner, spans: list[Span], finish: Position) -> list[Span]:
    """A cheap tour from the plan's cursor to `finish`. With no slow line, a plain order does."""
    baud, effort = plan.controls.baud, plan.controls.effort
    worth_touring = 2 <= len(spans) <= effort.longest_tour
    if not worth_touring or not baud or baud > _FASTEST_PLANNED_BAUD:
        return _in_plain_order(spans)
    # Span 0 closes the cycle: its exit is where the cursor is, and its entry where it must end.
    pen = _commonest_pen(spans)
    spans = [span._replace(pen=pen) if pen and span.blank else span for span in spans]
    spans = [Span(finish, plan.cursor, plan.pen, 0), *spans]
    work = min(_WORK_AT_ONE_BAUD // baud, effort.work_per_span) * len(spans)
    usual_pen = pen if plan.controls.description.move_in_attributes else Style.PLAIN
    if 2 * sum(span.pen == usual_pen for span in spans) < len(spans):
        usual_pen = Style.PLAIN
    order = _OrOpt(_savings(motions, spans, usual_pen), work).best_order()
    return [spans[index] for index in order[1:]]


def _in_plain_order(spans: list[Span]) -> list[Span]:
    """By pen if most are single cells on a background, where a change of pen outweighs a move."""
    scattered = sum(span.length == 1 and bool(span.pen & SHOWS_ON_BLANK) for span in spans)
    return sorted(spans, key=lambda span: span.pen) if 2 * scattered > len(spans) else spans


def _commonest_pen(spans: list[Span]) -> int:
    """The pen to write blanks in: the commonest of those that do not show on a blank."""
    pens = Counter(span.pen for span in spans if not span.blank and not span.pen & SHOWS_ON_BLANK)
    return max(pens, key=pens.__getitem__, default=Style.PLAIN)


def _savings(motions: MotionPlanner, spans: list[Span], usual_pen: int) -> Savings:
    """For each span, its likely successors and the bytes that each saves over an address.

    That address is sent in `usual_pen`, so that two distant spans in it count no change of pen.
    """
    pens = [Style.PLAIN, *(span.pen for span in spans[1:])]
    address_cost = [
        len(motions.travel(None, usual_pen, span.entry, pen))
        for span, pen in zip(spans, pens, strict=True)
    ]
    pen_reset = {
        span.pen: len(motions.travel((0, 0), span.pen, (0, 0), usual_pen)) for span in spans
    }
    neighbours = _Neighbours(spans, usual_pen)
    savings: Savings = []
    for index, span in enumerate(spans):
        row = {}
        for other in neighbours.of(index):
            cost = len(motions.travel(span.exit, span.pen, spans[other].entry, pens[other]))
            saved = address_cost[other] + pen_reset[span.pen] - cost
            if saved > 0 and other != index:
                row[other] = saved
        savings.append(row)
    return savings


class _Neighbours:
    """Finds the few spans that a relative move might reach cheaply."""

    _ROWS = ((0, 2, 3), (1, 2, 2), (-1, 2, 2), (2, 1, 1), (-2, 1, 1), (3, 1, 1), (4, 1, 1))

    def __init__(self, spans: list[Span], usual_pen: int) -> None:
        self._spans = spans
        self._by_row: dict[int, list[tuple[int, int]]] = {}
        self._by_column: dict[int, list[tuple[int, int]]] = {}
        self._next_in_pen: dict[int, int] = {}
        # The tour starts in the plain pen, so it may pay to go to any plain span first.
        self._plain = [i for i, span in enumerate(spans) if usual_pen and not span.pen]
        latest: dict[int, int] = {}
        for (row, column), index in sorted((s.entry, i) for i, s in enumerate(spans)):
            self._by_row.setdefault(row, []).append((column, index))
            self._by_column.setdefault(column, []).append((row, index))
            if (pen := spans[index].pen) != usual_pen:
                self._next_in_pen[latest.get(pen, index)] = latest[pen] = index

    def of(self, index: int) -> set[int]:
        found = {0, self._next_in_pen.get(index, 0)}
        if not index:
            found.update(self._plain)
        place = self._spans[index].exit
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


def _join_greedily(savings: Savings) -> list[int]:
    """Take the best links first, as long as they form paths; then lay the paths end to end."""
    count = len(savings)
    after = [-1] * count
    is_head = [True] * count
    other_end = list(range(count))
    links = sorted((-saved, a, b) for a, row in enumerate(savings) for b, saved in row.items())
    for _, a, b in links:
        if after[a] < 0 and is_head[b] and other_end[a] != b:
            after[a], is_head[b] = b, False
            head, tail = other_end[a], other_end[b]
            other_end[head], other_end[tail] = tail, head
    order = []
    for span in range(count):
        if is_head[span]:
            while span >= 0:
                order.append(span)
                span = after[span]
    return order


class _OrOpt:
    """An Or-opt search, which swaps adjacent stretches of the tour.

    Unlike 2-opt it reverses no stretch, since a motion costs differently in each direction.
    """

    def __init__(self, savings: Savings, work: int) -> None:
        """`work` bounds the moves examined."""
        self.savings = savings
        self.order = order = _join_greedily(savings)
        self.work = work
        self.place = [0] * len(order)
        for index, span in enumerate(order):
            self.place[span] = index
        self.sources: list[list[int]] = [[] for _ in order]
        for a, row in enumerate(savings):
            for b in row:
                self.sources[b].append(a)

    def best_order(self) -> list[int]:
        """A cycle through every span, starting at span 0."""
        # Improve until stuck; while work remains, wander among equal tours and improve again.
        sweep = 0
        moved = True
        while self.work > 0 and (moved or sweep < 2):
            moved = False
            waiting = deque(range(len(self.order)))
            level_moves = len(waiting) if sweep else 0
            while waiting and self.work > 0:
                level_moves -= 1
                touched = self._swap_at(waiting.popleft(), 0 if level_moves >= 0 else 1, sweep)
                waiting.extend(touched)
                moved = moved or bool(touched)
            sweep += 1
        return self.order[self.place[0] :] + self.order[: self.place[0]]

    def _swap_at(self, span: int, least_gain: int, sweep: int) -> tuple[int, ...]:
        """Swap the two stretches after `span`, if some choice of them gains enough.

            span > first ... first_end > second ... second_end > rest
            span > second ... second_end > first ... first_end > rest

        Returns the spans whose successors changed.
        """
        order, place, savings = self.order, self.place, self.savings
        count = len(order)
        first = order[(place[span] + 1) % count]
        saved_now = savings[span].get(first, 0)
        best_gain = least_gain - 1
        best: list[tuple[int, int]] = []
        self.work -= 1
        for second, saved in savings[span].items():
            if saved - saved_now < least_gain or second == first:
                continue
            first_end = order[place[second] - 1]
            from_first_end = savings[first_end]
            gain_so_far = saved - saved_now - from_first_end.get(second, 0)
            room = (place[span] - place[second]) % count  # the second stretch ends before `span`
            for second_end in self._likely_ends(first, first_end, second, room):
                if (place[second_end] - place[second]) % count >= room:
                    continue
                rest, from_second_end = order[(place[second_end] + 1) % count], savings[second_end]
                new_links = from_second_end.get(first, 0) + from_first_end.get(rest, 0)
                gain = gain_so_far + new_links - from_second_end.get(rest, 0)
                if gain > best_gain:
                    best_gain, best = gain, [(first_end, second_end)]
                elif gain == best_gain and best:
                    best.append((first_end, second_end))
        if not best:
            return ()
        first_end, second_end = best[(span + sweep) % len(best)]
        self._swap(*sorted((place[span], place[first_end], place[second_end])))
        return span, first_end, second_end

    def _likely_ends(self, first: int, first_end: int, second: int, room: int) -> list[int]:
        """Ends for the second stretch that make a link that saves, or break one that does not."""
        order, place, savings = self.order, self.place, self.savings
        ends = self.sources[first] + [order[place[rest] - 1] for rest in savings[first_end]]
        for at in range(place[second], place[second] + min(room, _SCAN)):
            end = order[at % len(order)]
            if order[(at + 1) % len(order)] not in savings[end]:
                ends.append(end)
                break
        self.work -= len(ends)
        return ends

    def _swap(self, first: int, middle: int, last: int) -> None:
        order, place = self.order, self.place
        order[first + 1 : last + 1] = order[middle + 1 : last + 1] + order[first + 1 : middle + 1]
        for index in range(first + 1, last + 1):
            place[order[index]] = index
        self.work -= (last - first) // 8
