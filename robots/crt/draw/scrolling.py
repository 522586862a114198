"""Moving rows that are on the screen already, by scrolling or by inserting and deleting lines."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from .frame import Frame, Position
from .row import Row, blanks
from .spans import estimate
from .steps import Plan, Step
from .writing import write_cells

_MOST_SCROLLS = 4  # in one update, as when several windows move at once
_DISTANCES_TRIED = 3
_MOST_COPIES = 3  # of one row, the nearest that are considered as its source
_NEARLY_RIGHT = 1 / 6  # the share of a row's cells that may be wrong

# The bytes that turn a shown row, or a blank one for None, into a wanted row.
_RowCost = Callable[[int | None, int], int]


class Scroll(NamedTuple):
    """A movement of the rows from `top` to `bottom`, which brings in blank rows."""

    top: int
    bottom: int
    distance: int  # rows up; down if negative

    def source(self, row: int) -> int | None:
        """The row that this one shows afterwards; None if it is blank."""
        if not self.top <= row <= self.bottom:
            return row
        return row + self.distance if self.top <= row + self.distance <= self.bottom else None

    def apply(self, frame: Frame) -> None:
        frame.scroll(self.top, self.bottom, self.distance)


def with_scrolling(plan: Plan, wanted: Frame) -> Plan:
    """The plan with any scrolls that look worth their cost."""
    for _ in range(_MOST_SCROLLS):
        better = _best_scroll(plan, wanted)
        if better is None:
            break
        plan = better
    return plan


def _best_scroll(plan: Plan, wanted: Frame) -> Plan | None:
    shown, rows = plan.frame, range(wanted.rows)

    @cache
    def cost(source: int | None, row: int) -> int:
        old = blanks(wanted.columns) if source is None else shown.row(source)
        return estimate(plan.controls, old, wanted.row(row))

    best: tuple[Scroll, Step] | None = None
    best_saving = 0
    for distance in _likely_distances(shown, wanted, thorough=plan.controls.effort.short_motions):
        for scroll in _regions(distance, wanted.rows, cost):
            saving = sum(cost(row, row) - cost(scroll.source(row), row) for row in rows)
            for step in _scrolling_steps(plan, scroll) if saving > best_saving else ():
                if saving - len(step.data) > best_saving:
                    best, best_saving = (scroll, step), saving - len(step.data)
    if best is None:
        return None
    scroll, step = best
    plan = plan.branch()
    feed = plan.controls.get("scroll_up")
    # Rows that are written one by one need a line feed each anyway, so only the rest is a cost.
    extra = (len(feed) - 1) * scroll.distance
    if feed and scroll.distance > 0 and _is_whole(plan, scroll) and extra < len(step.data):
        _scroll_while_writing(plan, wanted, scroll.distance)
    else:
        plan.add(step)
    return plan


def _likely_distances(shown: Frame, wanted: Frame, *, thorough: bool) -> list[int]:
    """Unless it is `thorough`, a row that is nearly right already is no evidence of a scroll."""
    places: dict[Row, list[int]] = {}
    for row in range(shown.rows):
        places.setdefault(shown.row(row), []).append(row)
    votes: Counter[int] = Counter()
    for row in range(wanted.rows):
        old, new = shown.row(row), wanted.row(row)
        if old != new and (sources := places.get(new)):
            length = new.non_blank().count(1)
            if not thorough and old.differences(new).count(1) < _NEARLY_RIGHT * length:
                continue
            nearest = sorted(sources, key=lambda source: abs(source - row))[:_MOST_COPIES]
            # A long row is better evidence than a short one, and a unique row than a common one.
            weight = length // len(sources)
            votes.update({source - row: weight for source in nearest if weight})
    return [distance for distance, _ in votes.most_common(_DISTANCES_TRIED)]


def _regions(distance: int, rows: int, cost: _RowCost) -> set[Scroll]:
    """The stretch of rows that gains most by moving, alone and as far as each edge."""
    first = max(0, -distance)
    best, best_gain, gain = (first, first), 0, 0
    for row in range(first, min(rows, rows - distance)):
        if gain <= 0:
            first, gain = row, 0
        gain += cost(row, row) - cost(row + distance, row)
        if gain > best_gain:
            best, best_gain = (first, row), gain
    top, bottom = best[0] + min(distance, 0), best[1] + max(distance, 0)
    return {Scroll(start, end, distance) for start in (top, 0) for end in (bottom, rows - 1)}


def _is_whole(plan: Plan, scroll: Scroll) -> bool:
    return plan.whole_screen and (scroll.top, scroll.bottom) == (0, plan.frame.rows - 1)


def _scrolling_steps(plan: Plan, scroll: Scroll) -> Iterator[Step]:
    """Each single step that makes this scroll. Any that sets a region also resets it."""
    controls, count, up = plan.controls, abs(scroll.distance), scroll.distance > 0
    name, edge = ("scroll_up", scroll.bottom) if up else ("scroll_down", scroll.top)
    if scroll_bytes := controls.times(name, f"{name}_by", count):
        if _is_whole(plan, scroll):
            place = _place_to_scroll(plan, edge, scroll_bytes == controls.get(name) * count, up)
            yield plan.step_at(place, scroll_bytes, scroll.apply)
        elif whole := controls.whole_region(plan.frame.rows if plan.whole_screen else None):
            if region := controls.counted("region", scroll.top, scroll.bottom):
                data = controls.pen(plan.pen, 0) + region + controls.address(edge, 0) + scroll_bytes
                data += controls.region_scroll_fill(count)
                yield Step(data + whole, None, change=scroll.apply)
    yield from _by_lines(plan, scroll)


def _place_to_scroll(plan: Plan, edge: int, by_steps: bool, up: bool) -> Position:
    """terminfo promises scrolling only from a corner, but a motion scrolls from any column."""
    output = plan.controls.description.output
    motion, scroll = ("down", "scroll_up") if up else ("up", "scroll_down")
    keeps_column = by_steps and output.get(motion) == output.get(scroll)
    return edge, (plan.cursor[1] if keeps_column and plan.cursor and plan.cursor[0] == edge else 0)


def _by_lines(plan: Plan, scroll: Scroll) -> Iterator[Step]:
    """Delete lines at one end of the region, and insert as many at the other."""
    controls, count = plan.controls, abs(scroll.distance)
    delete = controls.times("delete_line", "delete_lines", count)
    insert = controls.times("insert_line", "insert_lines", count)
    top, low, up = (scroll.top, 0), (scroll.bottom - count + 1, 0), scroll.distance > 0
    if plan.whole_screen and scroll.bottom == plan.frame.rows - 1:
        if action := delete if up else insert:
            yield plan.step_at(top, action, scroll.apply)
    elif delete and insert:
        first, second = (top, low) if up else (low, top)
        step = plan.step_at(first, delete + controls.address(*second) + insert, scroll.apply)
        yield step._replace(cursor=second)


def _scroll_while_writing(plan: Plan, wanted: Frame, count: int) -> None:
    """Scroll as a printer does, writing each row while it is at the bottom."""
    bottom = wanted.rows - 1
    for row in range(bottom - count, bottom):
        passing = plan.frame.copy()
        passing.set_row(bottom, wanted.row(row))
        plan.controls.appearance.spare_last_cell(passing)
        write_cells(plan, passing, last=False)
        place = _place_to_scroll(plan, bottom, by_steps=True, up=True)
        plan.add(plan.step_at(place, plan.controls.get("scroll_up"), Scroll(0, bottom, 1).apply))
