"""Showing a selection on a terminal that has no usable attributes."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ..crt.draw.frame import Frame, Position
from ..crt.draw.row import Row
from ..crt.draw.style import Style
from .contrast import BORDERS, Run, is_tagged, runs_of, text_of

_WIDEST_GAP = 2  # blanks between the parts of one item, such as dialog's tag and its text
_KEY_BAR_ROWS, _KEY_BAR_LABELS = 2, 4  # at the foot of the screen, and the fewest in such a row
_WIDEST_TAB = 12  # columns of a tab's label, such as htop's [Main]
_NAME_COLUMNS = 8  # the narrowest column of file names
_NAME = re.compile(r" \S.*|\S+( \S+)*  +")  # It is at the left of its column, unlike a heading.
_PATCH = re.compile("[ ▀-▟]*")


class MarkedText(NamedTuple):
    """Text in one row that stands out, without the blanks at its ends."""

    row: int
    start: int
    end: int
    run: Run  # with those blanks


class Markers:
    """Puts markers in the blank cells beside what stands out, and an idle cursor on it."""

    def __init__(self) -> None:
        self._runs: set[Run] = set()  # of the last frame's items
        self._newest: Run | None = None  # of the item that appeared last
        self._cursor_then: Position | None = None  # the program's cursor at that time

    def draw(self, frame: Frame, runs: list[Run]) -> None:
        items = _items(frame, runs)
        for row, column in list(_tag_places(frame)):
            frame.put(row, column, "+")
        markers = {item.run: _markers(frame.row(item.row).cells, item) for item in items}
        for item in items:
            for column, marker in markers[item.run].items():
                frame.put(item.row, column, marker)
        if newest := self._follow_newest(items, frame.cursor):
            is_elsewhere = all(item.row != frame.cursor[0] for item in items)
            is_idle = is_elsewhere and frame.cursor == self._cursor_then
            if frame.cursor_hidden or (is_idle and not markers[newest.run]):
                frame.cursor, frame.cursor_hidden = (newest.row, newest.start), False

    def _follow_newest(self, items: list[MarkedText], cursor: Position) -> MarkedText | None:
        """The item that appeared last, which the last key chose. Titles and tabs do not move."""
        by_run = {item.run: item for item in items}
        fresh = [run for run in by_run if run not in self._runs]
        if fresh or self._newest not in by_run:
            # A selection keeps its colour, is as wide as its list, and is below its heading.
            colour = self._newest.colour if self._newest else None
            self._newest = max(
                fresh or by_run,
                key=lambda run: (run.colour == colour, run.end - run.start, run.row),
                default=None,
            )
            self._cursor_then = cursor
        self._runs = set(by_run)
        return by_run[self._newest] if self._newest else None


def _items(frame: Frame, runs: list[Run]) -> list[MarkedText]:
    """What to mark: the runs, joined across small gaps, but not prompts and bars of labels."""
    items: list[MarkedText] = []
    for row, group in groupby(runs, lambda run: run.row):
        cells, in_row = frame.row(row).cells, list(group)
        if _is_key_bar(frame, in_row) or _is_picture(frame, in_row):
            continue
        joined = _joined(cells, in_row)
        marked = (
            run for run in joined if not (_is_prompt(frame, run) or _is_title_bar(frame, run))
        )
        items += _without_idle_buttons(frame.row(row), [_trimmed(cells, run) for run in marked])
    return items


def _trimmed(cells: tuple[str, ...], run: Run) -> MarkedText:
    filled = [column for column in range(run.start, run.end) if cells[column] != " "]
    start, last = (filled[0], filled[-1]) if filled else (run.start, run.end - 1)
    return MarkedText(run.row, start, last + 1, run)


def _without_idle_buttons(row: Row, items: list[MarkedText]) -> list[MarkedText]:
    """In monochrome, all of dialog's buttons stand out, and the chosen one is also bold."""
    buttons = [item for item in items if row.cells[item.start] == "<"]
    idle = [item for item in buttons if not row.styles[item.start] & Style.BOLD]
    return items if idle == buttons else [item for item in items if item not in idle]


def _tag_places(frame: Frame) -> Iterator[Position]:
    """A blank at one end of each tagged name that follows a border."""
    for number in range(frame.rows):
        cells, styles = frame.row(number)
        for _, start, end, tagged in runs_of(number, styles, is_tagged):
            is_column = end - start >= _NAME_COLUMNS and start and cells[start - 1] in BORDERS
            if tagged and is_column and _NAME.fullmatch("".join(cells[start:end])):
                yield number, end - 1 if cells[end - 1] == " " else start


def _is_key_bar(frame: Frame, runs: list[Run]) -> bool:
    """Whether they are at the foot of the screen, and are many or go on to the right margin."""
    fewest = 2 if runs[-1].end == frame.columns else _KEY_BAR_LABELS
    return runs[0].row >= frame.rows - _KEY_BAR_ROWS and len(runs) >= fewest


def _is_picture(frame: Frame, runs: list[Run]) -> bool:
    """Whether the runs are several patches of blanks or block elements, as in ANSI art."""
    return len(runs) > 1 and all(_PATCH.fullmatch(text_of(frame, run)) for run in runs)


def _joined(cells: tuple[str, ...], runs: list[Run]) -> Iterator[Run]:
    groups = [runs[:1]]
    for left, right in pairwise(runs):
        gap = cells[left.end : right.start]
        if len(gap) > _WIDEST_GAP or set(gap) - {" "}:
            groups.append([])
        groups[-1].append(right)
    for group in groups:
        if all(a.colour == b.colour or a.end == b.start for a, b in pairwise(group)):
            yield group[0]._replace(end=group[-1].end)
        else:
            # Of tabs in different colours, as htop's are, any might be the chosen one. Wider runs
            # are the selections of panels that stand side by side.
            yield from (run for run in group if run.end - run.start > _WIDEST_TAB)


def _is_prompt(frame: Frame, run: Run) -> bool:
    """Whether it is the last text on the screen and has the cursor after it, as less's has."""
    if frame.cursor != (run.row, run.end):
        return False
    rest = [*frame.row(run.row).cells[run.end :], *frame.lines()[run.row + 1 :]]
    return not "".join(rest).strip()


def _is_title_bar(frame: Frame, run: Run) -> bool:
    """Whether it is the whole first row, above a box."""
    is_first_row = (run.row, run.start, run.end) == (0, 0, frame.columns)
    return is_first_row and frame.rows > 1 and frame.row(1).cells[0] in BORDERS


def _markers(cells: tuple[str, ...], item: MarkedText) -> dict[int, str]:
    """The marker for each blank cell that should have one."""
    opening, closing = "**" if cells[item.start] == "<" else "><"  # as for dialog's <Yes>
    before = _first_blank(cells, range(item.start - 1, -1, -1))
    after = _first_blank(cells, range(item.end, len(cells)))
    markers = {after: closing, before: opening}
    if before is None:  # A row of a table is then marked after its first field.
        blanks = [column for column in range(item.start, item.end) if cells[column] == " "]
        gaps = [column for column in blanks if column + 1 in blanks]
        if inside := gaps or (blanks if after is None else []):
            markers[inside[0]] = closing
    return {column: marker for column, marker in markers.items() if column is not None}


def _first_blank(cells: tuple[str, ...], columns: range) -> int | None:
    """The first of these columns that is blank, unless a border comes before it."""
    column = next((n for n in columns if cells[n] == " " or cells[n] in BORDERS), None)
    return column if column is not None and cells[column] == " " else None
