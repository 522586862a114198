"""Showing what a program has selected, on a terminal that lacks the colours which mark it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ..crt.draw import palette
from ..crt.draw.abilities import Abilities
from ..crt.draw.frame import Frame, Position
from ..crt.draw.row import Row
from ..crt.draw.style import Colour, Style, rendition
from .contrast import BORDERS, Contrast, Run, background

_WIDEST_GAP = 2  # blanks between the parts of one item, such as dialog's tag and its text
_KEY_BAR_ROWS, _KEY_BAR_LABELS = 2, 4  # at the foot of the screen, and the fewest in such a row
_NAME_COLUMNS = 8  # the narrowest column of file names
_NAME = re.compile(r" \S.*|\S+( \S+)*  +")  # It is at the left of its column, unlike a heading.
_PATCH = re.compile("[ ▀-▟]*")


class Item(NamedTuple):
    """Text in one row that stands out, without the blanks at its ends."""

    row: int
    start: int
    end: int
    run: Run  # with those blanks


class SelectionDisplay:
    """Redraws what stands out in a frame with reverse video, or with markers and the cursor."""

    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._contrast = Contrast()
        self._runs: set[Run] = set()  # of the last frame's items
        self._newest: Run | None = None  # of the item that appeared last
        self._cursor_then: Position | None = None  # the program's cursor at that time

    def shown(self, frame: Frame) -> Frame:
        abilities = self._abilities
        if abilities.backgrounds and abilities.colours >= 256:
            return frame
        runs = self._contrast.standing_out(frame)
        shown = frame.copy()
        if abilities.backgrounds:
            runs = [run for run in runs if self._is_lost(frame, run)]
        elif abilities.reverse:
            # A row that was drawn for a monochrome screen needs no change.
            coloured = {n for n in range(frame.rows) if _has_backgrounds(frame.row(n).styles)}
            runs = [run for run in runs if run.row in coloured]
            for number in coloured:
                cells, styles = frame.row(number)
                shown.set_row(number, Row(cells, tuple(map(_without_background, styles))))
        else:
            self._mark(shown, _items(frame, runs))
            return shown
        for run in runs:
            cells, styles = shown.row(run.row).part(run.start, run.end)
            shown.put_cells(run.row, run.start, Row(cells, tuple(map(_highlighted, styles))))
        return shown

    def _is_lost(self, frame: Frame, run: Run) -> bool:
        """Whether the terminal has only one colour for this run and its surroundings."""
        styles = frame.row(run.row).styles
        beside = styles[max(0, run.start - 1) : run.start] + styles[run.end : run.end + 1]
        around = [background(style) for style in beside] or [self._contrast.page]
        count = self._abilities.colours
        if styles[run.start] & Style.REVERSE:
            return False
        return all(_reduced(colour, count) == _reduced(run.colour, count) for colour in around)

    def _mark(self, frame: Frame, items: list[Item]) -> None:
        markers = {item.run: _markers(frame.row(item.row).cells, item) for item in items}
        for row, column in list(_tag_places(frame)):
            frame.put(row, column, "+")
        for item in items:
            for column, marker in markers[item.run].items():
                frame.put(item.row, column, marker)
        if newest := self._follow_newest(items, frame.cursor):
            is_elsewhere = all(item.row != frame.cursor[0] for item in items)
            is_idle = is_elsewhere and frame.cursor == self._cursor_then
            if frame.cursor_hidden or (is_idle and not markers[newest.run]):
                frame.cursor, frame.cursor_hidden = (newest.row, newest.start), False

    def _follow_newest(self, items: list[Item], cursor: Position) -> Item | None:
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


@lru_cache(1024)
def _has_backgrounds(styles: tuple[int, ...]) -> bool:
    return any(rendition(style).background is not None for style in set(styles))


@lru_cache(4096)
def _without_background(style: int) -> int:
    attributes, _, back = rendition(style)
    if back is None and not attributes & Style.REVERSE:
        return style
    if _is_tagged(style):
        attributes |= Style.BOLD
    # The text's colour was chosen for that background, and may not show without it.
    return attributes & ~Style.REVERSE


def _highlighted(style: int) -> int:
    return rendition(style).attributes & ~Style.DIM | Style.HIGHLIGHT


@lru_cache(1024)
def _reduced(colour: Colour, count: int) -> int:
    """A background as a terminal with 8 or 16 colours shows it."""
    if colour is None:
        return palette.BLACK
    if not (isinstance(colour, int) and colour < count):
        colour = palette.nearest_of_16(palette.rgb_of(colour))
    return colour % count


def _items(frame: Frame, runs: list[Run]) -> list[Item]:
    """What to mark: the runs, joined across small gaps, but not prompts and bars of labels."""
    items: list[Item] = []
    for row, group in groupby(runs, lambda run: run.row):
        cells, in_row = frame.row(row).cells, list(group)
        if _is_key_bar(frame, in_row) or _is_picture(cells, in_row):
            continue
        joined = _joined(cells, in_row)
        marked = (
            run for run in joined if not (_is_prompt(frame, run) or _is_title_bar(frame, run))
        )
        items += _without_idle_buttons(frame.row(row), [_trimmed(cells, run) for run in marked])
    return items


def _trimmed(cells: tuple[str, ...], run: Run) -> Item:
    filled = [column for column in range(run.start, run.end) if cells[column] != " "]
    start, last = (filled[0], filled[-1]) if filled else (run.start, run.end - 1)
    return Item(run.row, start, last + 1, run)


def _without_idle_buttons(row: Row, items: list[Item]) -> list[Item]:
    """In monochrome, all of dialog's buttons stand out, and the chosen one is also bold."""
    buttons = [item for item in items if row.cells[item.start] == "<"]
    idle = [item for item in buttons if not row.styles[item.start] & Style.BOLD]
    return items if idle == buttons else [item for item in items if item not in idle]


def _tag_places(frame: Frame) -> Iterator[Position]:
    """The last blank in each tagged name that follows a border."""
    for number in range(frame.rows):
        cells, styles = frame.row(number)
        for start, end in _tagged_spans(styles):
            is_name = end - start >= _NAME_COLUMNS and _NAME.fullmatch("".join(cells[start:end]))
            if is_name and start and cells[start - 1] in BORDERS:
                yield number, max(n for n in range(start, end) if cells[n] == " ")


@lru_cache(1024)
def _tagged_spans(styles: tuple[int, ...]) -> list[tuple[int, int]]:
    groups = groupby(range(len(styles)), lambda column: _is_tagged(styles[column]))
    spans = (list(columns) for is_tagged, columns in groups if is_tagged)
    return [(span[0], span[-1] + 1) for span in spans]


@lru_cache(4096)
def _is_tagged(style: int) -> bool:
    """Whether it is bright yellow on a colour, as the files that are tagged in mc are."""
    _, front, back = rendition(style)
    return front == Style.YELLOW + palette.BRIGHT and back is not None


def _is_key_bar(frame: Frame, runs: list[Run]) -> bool:
    """Whether they are at the foot of the screen, and are many or go on to the right margin."""
    fewest = 2 if runs[-1].end == frame.columns else _KEY_BAR_LABELS
    return runs[0].row >= frame.rows - _KEY_BAR_ROWS and len(runs) >= fewest


def _is_picture(cells: tuple[str, ...], runs: list[Run]) -> bool:
    """Whether the runs are several patches of blanks or block elements, as in ANSI art."""
    texts = ("".join(cells[run.start : run.end]) for run in runs)
    return len(runs) > 1 and all(_PATCH.fullmatch(text) for text in texts)


def _joined(cells: tuple[str, ...], runs: list[Run]) -> Iterator[Run]:
    groups = [runs[:1]]
    for left, right in pairwise(runs):
        gap = cells[left.end : right.start]
        if len(gap) > _WIDEST_GAP or set(gap) - {" "}:
            groups.append([])
        groups[-1].append(right)
    for group in groups:
        # Of separate labels in different colours, such as htop's tabs, any might be the chosen one.
        if all(a.colour == b.colour or a.end == b.start for a, b in pairwise(group)):
            yield group[0]._replace(end=group[-1].end)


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


def _markers(cells: tuple[str, ...], item: Item) -> dict[int, str]:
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
