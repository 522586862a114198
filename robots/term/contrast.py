"""Finding the parts of a screen whose background stands out from their surroundings.

The page and each window are surfaces, whatever their colours. Any other background stands out.
Shape decides this, and area does not, so a selection can grow without reversing the screen.
"""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ..crt.draw import palette
from ..crt.draw.frame import Frame
from ..crt.draw.style import Colour, Style, rendition

BORDERS = frozenset("│┃║├┤╟╢╠╣┌┐└┘╭╮╰╯╔╗╚╝┏┓┗┛")  # what a row of a box begins and ends with
_WINDOW_ROWS, _WINDOW_COLUMNS = 3, 8  # the smallest window that has no border
_STATUS_ROWS = 2  # A program may leave this many rows out of its page's colour.


class Run(NamedTuple):
    """Adjacent cells of one row that have the same background."""

    row: int
    start: int
    end: int
    colour: Colour  # None for the terminal's own, which is taken to be black


Region = list[Run]  # runs of one colour that touch, in reading order


@lru_cache(4096)
def _painted_background(style: int) -> Colour:
    """The colour that the program has put behind the text, even if it is black."""
    attributes, front, back = rendition(style)
    if attributes & Style.REVERSE:
        return palette.WHITE if front is None else front
    return back


def _is_black(colour: Colour) -> bool:
    return colour is None or not palette.brightness(colour)


@lru_cache(4096)
def background(style: int) -> Colour:
    """The colour that is seen behind the text. Black is None."""
    colour = _painted_background(style)
    return None if _is_black(colour) else colour


@lru_cache(4096)
def is_tagged(style: int) -> bool:
    """Whether it is bright yellow on a colour, as the files that are tagged in mc are."""
    _, front, back = rendition(style)
    return front == Style.YELLOW + palette.BRIGHT and back is not None


@lru_cache(1024)
def runs_of(
    row: int, styles: tuple[int, ...], colour_of: Callable[[int], Colour] = background
) -> tuple[Run, ...]:
    """A row, divided wherever `colour_of` its styles changes."""
    runs, start = [], 0
    for colour, cells in groupby(map(colour_of, styles)):
        runs.append(Run(row, start, start + len(list(cells)), colour))
        start = runs[-1].end
    return tuple(runs)


class Contrast:
    """Finds the runs that stand out in each frame. It remembers only the page's colour."""

    def __init__(self) -> None:
        self.page: Colour = None

    def standing_out(self, frame: Frame) -> list[Run]:
        """The runs, in reading order."""
        rows = [runs_of(number, frame.row(number).styles) for number in range(frame.rows)]
        self._follow_page(frame, rows)
        if all(run.colour == self.page for runs in rows for run in runs):
            return []
        tall = [region for region in _regions(rows) if region[0].row != region[-1].row]
        in_tall = {run for region in tall for run in region}
        chosen, unchosen = _pop_up_items(frame)
        surfaces = {None, self.page, *(run.colour for run in unchosen)}
        surfaces |= {region[0].colour for region in tall if _is_window(frame, region)}
        # Black is otherwise a surface, but vim uses it for the chosen item.
        found = {run._replace(colour=None) for run in chosen if _is_black(run.colour)}
        for number, runs in enumerate(rows):
            if _is_menu_bar(rows, number) and runs[0].colour not in surfaces:
                found.add(runs[1])
                continue
            for index, run in enumerate(runs):
                if run.colour not in surfaces:
                    if run not in in_tall or not _is_gutter(frame, run):
                        found.add(run)
                # A button may have the colour of another surface, as dialog's has the page's.
                elif run not in in_tall and run not in unchosen and 0 < index < len(runs) - 1:
                    left, right = runs[index - 1], runs[index + 1]
                    if left.colour == right.colour and left.colour in surfaces and left in in_tall:
                        found.add(run)
        return sorted(found, key=lambda run: (run.row, run.start))

    def _follow_page(self, frame: Frame, rows: list[tuple[Run, ...]]) -> None:
        """The page's colour is that of the right margin, which selected text seldom reaches."""
        margin = Counter(
            runs[-1].colour for runs in rows if frame.row(runs[-1].row).cells[-1] == " "
        )
        if margin[self.page] <= _STATUS_ROWS:
            colours = (colour for colour, count in margin.items() if 2 * count > frame.rows)
            self.page = next(colours, self.page if margin[self.page] else None)


def text_of(frame: Frame, run: Run) -> str:
    return "".join(frame.row(run.row).cells[run.start : run.end])


def _is_gutter(frame: Frame, run: Run) -> bool:
    """Whether it is one blank beside text, as in fzf. Alone, it is a selected empty line."""
    return text_of(frame, run) == " " and set(frame.row(run.row).cells) != {" "}


def _regions(rows: list[tuple[Run, ...]]) -> list[Region]:
    region_of = {run: [run] for runs in rows for run in runs}
    for upper, lower in pairwise(rows):
        i = j = 0
        while i < len(upper) and j < len(lower):  # This visits each pair of runs that overlap.
            above, below = upper[i], lower[j]
            if above.colour == below.colour and region_of[above] is not region_of[below]:
                smaller, larger = sorted((region_of[above], region_of[below]), key=len)
                larger += smaller
                region_of.update(dict.fromkeys(smaller, larger))
            i += above.end <= below.end
            j += below.end <= above.end
    return [sorted(region) for run, region in region_of.items() if run is region[0]]


def _is_window(frame: Frame, region: Region) -> bool:
    """Whether it has a border, or is a rectangle with no words in its first or last row."""
    rows = [list(runs) for _, runs in groupby(region, lambda run: run.row)]
    if len(rows) < _WINDOW_ROWS:
        return False
    texts = ["".join(text_of(frame, run) for run in runs) for runs in rows]
    # Another window may cover a part of the border. A selected line ends with a blank instead.
    if sum(text[-1:] in BORDERS for text in texts) >= _WINDOW_ROWS:
        return True
    (start, end), *other_extents = {(runs[0].start, runs[-1].end) for runs in rows}
    if other_extents or end - start < _WINDOW_COLUMNS:
        return False
    edges = [text for text in (texts[0], texts[-1]) if not any(map(str.isalnum, text))]
    # Whole rows that begin or end with an empty one are an editor's selection.
    return any(end - start < frame.columns or text.strip() for text in edges)


def _pop_up_items(frame: Frame) -> tuple[set[Run], set[Run]]:
    """The chosen and the other items of all pop-up lists.

    Such a list is a stack of runs as wide as each other, of which one has a colour of its own.
    """
    chosen: set[Run] = set()
    others: set[Run] = set()
    stacks: dict[Run, list[Run]] = {}  # by the last run, without its colour
    for number in range(frame.rows):
        for run in runs_of(number, frame.row(number).styles, _painted_background):
            if run.colour is not None:
                above = stacks.pop(Run(number - 1, run.start, run.end, None), [])
                stacks[run._replace(colour=None)] = [*above, run]
    for stack in stacks.values():
        if len(stack) != 2:
            usual = Counter(run.colour for run in stack).most_common(1)[0][0]
            differing = [run for run in stack if run.colour != usual]
        elif _is_beside_cursor(frame, stack):  # Two rows have no majority; vim's choice is black.
            differing = [run for run in stack if _is_black(run.colour)]
        else:
            continue
        if len(differing) == 1:
            chosen.update(differing)
            others.update(stack)
    return chosen, others - chosen


def _is_beside_cursor(frame: Frame, stack: list[Run]) -> bool:
    """Whether the cursor shows just above or below it, as it does at a list of completions."""
    row, column = frame.cursor
    is_adjacent = row in (stack[0].row - 1, stack[-1].row + 1)
    return is_adjacent and stack[0].start <= column <= stack[0].end and not frame.cursor_hidden


def _is_menu_bar(rows: list[tuple[Run, ...]], number: int) -> bool:
    """Whether the row is a bar of one colour, one row high, in which one item has another."""
    runs = rows[number]
    if len(runs) != 3 or runs[0].colour != runs[2].colour:
        return False
    beside = rows[max(0, number - 1) : number] + rows[number + 1 : number + 2]
    return all(runs[0].colour not in (other[0].colour, other[-1].colour) for other in beside)
