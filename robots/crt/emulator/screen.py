"""The emulated screen: its cells, cursor and scrollback, and the operations that change them."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache

from ..draw.frame import Frame, Position, Size
from ..draw.row import RIGHT_HALF, Row, blanks, styled
from ..draw.style import Rendition, Style, rendition
from ..draw.text import to_cells, with_mark
from .pen import ATTRIBUTE_CELL, CELL_FLAGS, HIDDEN

SCROLLBACK_ROWS = 1000
NARROW, WIDE = 80, 132  # the widths of a DEC terminal
TAB_WIDTH = 8
FROM_CURSOR, TO_CURSOR, WHOLE, _SCROLLBACK = range(4)  # what to erase, as ED and EL number it

cells_of = lru_cache(4096)(to_cells)


class Screen:
    """A grid of cells with a cursor, a pen, tab stops and a scrolling region.

    It knows no codes. Rows and columns count from 0, and no argument can take the cursor off the
    screen.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self.frame = Frame(rows, columns)
        self.scrollback: deque[Row | str] = deque(maxlen=SCROLLBACK_ROWS)
        self._usual_columns = columns  # the width after a reset
        self.row = self.column = 0
        self.pen: int = Style.PLAIN
        self.reset_margins()
        self.reset_tabs()
        self.auto_wrap = True
        self.delayed_wrap = True
        self.pending_wrap = False  # the last column is filled; the next character wraps
        self.inserting = False
        self.erases_in_colour = False
        self.graphics = False  # whether text is in the line-drawing set
        self.has_flags = False  # whether a style may hold one of pen.CELL_FLAGS
        self.double_rows: set[int] = set()  # rows whose characters are twice as wide
        self.last_printed = ""
        self.below: Screen | None = None  # a status line that is cleared and scrolled with this
        self._main: Frame | None = None  # the main screen, while the alternate one is shown
        self._main_row = 0  # the cursor's row on it
        self.main_moved = 0  # how far down resizing has moved its text in that time
        self.on_row: Callable[[str], None] | None = None  # see report_row
        self.row_changed = False  # since it was last reported; only the cursor's row can be

    @property
    def rows(self) -> int:
        return self.frame.rows

    @property
    def columns(self) -> int:
        return self.frame.columns

    @property
    def cursor(self) -> Position:
        return self.row, self.column

    @property
    def on_alternate(self) -> bool:
        return self._main is not None

    @property
    def width(self) -> int:
        """How many characters the cursor's row holds."""
        columns = self.frame.columns
        return max(1, columns // 2) if self.row in self.double_rows else columns

    @property
    def line_end(self) -> int:
        """The column after the last that text and tabs can reach from the cursor."""
        return self.right + 1 if self.has_side_margins and self.column <= self.right else self.width

    @property
    def line_start(self) -> int:
        """The left margin, or the screen's edge if the cursor is left of that margin."""
        return self.left if self.column >= self.left else 0

    @property
    def between_side_margins(self) -> bool:
        return self.left <= self.column <= self.right

    @property
    def blank_style(self) -> int:
        """The style of an erased cell."""
        return self.blank_style_for(self.pen)

    def blank_style_for(self, pen: int) -> int:
        return _background_of(pen) if pen and self.erases_in_colour else Style.PLAIN

    def report_row(self, *, line_feed: bool = False) -> None:
        """Give `on_row` the text of the cursor's row, which is about to be left, moved or erased.

        Text is reported once after each change. A blank row is reported only for a line feed.
        """
        if self.on_row and (self.row_changed or line_feed):
            text = "".join(self._rendered_row().cells).rstrip()
            if (text and self.row_changed) or (line_feed and not text):
                self.on_row(text)
            self.row_changed = False

    def print(self, text: str) -> None:
        """Print text that holds no control code."""
        self.last_printed = text[-1:]
        if text.isascii():
            fits = self.column + len(text) < self.line_end and not self.pending_wrap
            if fits and text:
                self._place(styled(tuple(text), self.pen))
            else:
                self._print_cells(tuple(text))
            return
        cells: list[str] = []
        for char in text:
            if own := cells_of(char):
                cells += own
            else:
                self._print_cells(tuple(cells))
                cells.clear()
                combined = self._combine(char)
        self._print_cells(tuple(cells))
        if not cells:  # The text ends with a mark.
            self.last_printed = combined

    def repeat(self, count: int) -> None:
        """Print the last character again, up to a screenful."""
        if not (self.last_printed and (own := cells_of(self.last_printed[0]))):
            return
        cells = (own[0] + self.last_printed[1:], *own[1:])  # with any marks
        count = min(count, self.rows * self.columns if self.auto_wrap else self.columns)
        # Between side margins, more whole lines than fill the region change nothing.
        per_line = max(1, (self.right + 1 - self.left) // len(cells))
        if self.has_side_margins:
            count -= max(0, (count - self.columns) // per_line - self.rows - 1) * per_line
        self._print_cells(cells * count, is_repeat=True)

    def _print_cells(self, cells: tuple[str, ...], *, is_repeat: bool = False) -> None:
        at = 0
        while at < len(cells):
            if self.pending_wrap and self.auto_wrap:
                self._wrap(len(cells) - at, is_repeat)
            end = min(at + self.line_end - self.column, len(cells))
            if end < len(cells) and cells[end] == RIGHT_HALF:
                end -= 1
            if end == at:  # A wide character does not fit in the last column.
                if self.auto_wrap and self.column != self.left:
                    self._wrap(len(cells) - at, is_repeat)
                else:
                    at += 2
                continue
            self._place(styled(cells[at:end], self.pen))
            at = end

    def _wrap(self, cells_to_come: int, is_repeat: bool) -> None:
        """Go to the next line. Scrolling between side margins is slow, so a repeat does it at once.

        Other text does not, or the rows that are reported would depend on where reads cut it.
        """
        self.next_line()
        if is_repeat and self.has_side_margins and self.row == self.bottom:
            lines = min((cells_to_come - 1) // (self.right + 1 - self.left), self.bottom - self.top)
            if lines:
                self.scroll(lines)
                self.row -= lines

    def _place(self, part: Row) -> None:
        """Write cells that fit in the rest of the row, and move the cursor past them."""
        old = self.frame.row(self.row)
        new = self._with_inserted(part) if self.inserting else old.replaced(self.column, part)
        self.frame.set_row(self.row, new)
        self.row_changed = True
        width = self.line_end if self.double_rows or self.has_side_margins else self.frame.columns
        self.column += len(part.cells)
        self.pending_wrap = self.column >= width
        if self.pending_wrap:
            self.column = width - 1
            if self.auto_wrap and not self.delayed_wrap:
                self.next_line()

    def _with_inserted(self, part: Row) -> Row:
        """The cursor's row with `part` put in. What is pushed past the right margin is lost.

        Outside the side margins it overwrites.
        """
        row = self.frame.row(self.row)
        if not self.has_side_margins:
            return row.inserted(self.column, part)
        start, end = max(self.column, self.left), self.column + len(part.cells)
        if start < end and start <= self.right:
            inside = row.part(0, self.right + 1).inserted(start, blanks(end - start))
            row = row.replaced(0, inside)
        return row.replaced(self.column, part)

    def _combine(self, mark: str) -> str:
        """Add a combining mark to the character before the cursor, and return the two."""
        row = self.frame.row(self.row)
        column = self.column if self.pending_wrap else self.column - 1
        if column > 0 and row.cells[column] == RIGHT_HALF:
            column -= 1
        if column < 0:
            return ""
        cells = list(row.cells)
        cells[column] = with_mark(cells[column], mark)
        self.frame.set_row(self.row, Row(tuple(cells), row.styles))
        self.row_changed = True
        return cells[column]

    def move_to(self, row: int, column: int) -> None:
        frame, self.pending_wrap = self.frame, False
        if not 0 <= row < frame.rows:
            row = max(0, min(row, frame.rows - 1))
        if self.on_row and row != self.row:
            self.report_row()
        self.row = row
        width = self.width if self.double_rows else frame.columns
        self.column = column if 0 <= column < width else max(0, min(column, width - 1))

    def move_by(self, down: int, across: int) -> None:
        """Move the cursor. It stops at the scrolling region's edges, unless it is outside them."""
        highest = self.top if self.row >= self.top else 0
        lowest = self.bottom if self.row <= self.bottom else self.rows - 1
        column = self.column + across
        if self.has_side_margins:
            column = max(self.line_start, min(column, self.line_end - 1))
        self.move_to(max(highest, min(self.row + down, lowest)), column)

    def move_back_wrapping(self, count: int) -> None:
        """Move left, and from the start of a row to the end of the one above.

        The region's top row is followed by its bottom one. A pending wrap counts as one column.
        """
        start = self.line_start
        down, across = divmod(
            self.column + self.pending_wrap - count - start, self.right + 1 - start
        )
        if down >= 0:
            self.move_to(self.row, self.column + self.pending_wrap - count)
            return
        row = self.row + down
        if row < self.top <= self.row:
            row = self.top + (row - self.top) % (self.bottom + 1 - self.top)
        self.move_to(row % self.rows, start + across)

    def carriage_return(self) -> None:
        self.column = self.line_start if self.left else 0
        self.pending_wrap = False

    def index(self) -> None:
        """Move down a row; at the bottom of the scrolling region, scroll up instead."""
        if self.on_row:
            self.report_row(line_feed=True)
        if self.row == self.bottom:
            if not self.has_side_margins or self.between_side_margins:
                self.scroll(1)
            if self.below:
                self.frame.put_cells(self.row, 0, self.below.frame.row(0))
                self.below.erase_rows(0, 1)
            self.pending_wrap = False
        else:
            self.move_to(self.row + 1, self.column)

    def reverse_index(self) -> None:
        """Move up a row; at the top of the scrolling region, scroll down instead."""
        if self.row == self.top:
            if self.between_side_margins:
                self.scroll(-1)
            self.pending_wrap = False
        else:
            self.move_to(self.row - 1, self.column)

    def next_line(self) -> None:
        self.index()  # This is first, as the column decides whether it scrolls.
        self.carriage_return()

    def tab(self, count: int = 1) -> None:
        """Go to a later tab stop, or an earlier one if `count` is negative."""
        if count > 0:
            end = self.line_end
            stops = sorted(stop for stop in self.tabs if self.column < stop < end)
            self.column = stops[count - 1] if count <= len(stops) else end - 1
        else:
            stops = sorted(stop for stop in self.tabs if stop < self.column)
            self.move_to(self.row, stops[count] if -count <= len(stops) else 0)

    def reset_tabs(self) -> None:
        self.tabs = set(range(TAB_WIDTH, max(self.columns, WIDE), TAB_WIDTH))

    def set_margins(self, top: int, bottom: int) -> bool:
        """Set the scrolling region. Returns False, and does nothing, if it has under two rows."""
        bottom = min(bottom, self.rows - 1)
        if not 0 <= top < bottom:
            return False
        self.top, self.bottom = top, bottom
        return True

    def set_side_margins(self, left: int, right: int) -> None:
        self.left, self.right = left, right
        self.has_side_margins = right - left + 1 < self.columns  # whether the region is narrower

    def reset_margins(self) -> None:
        self.top, self.bottom = 0, self.rows - 1  # the scrolling region
        self.set_side_margins(0, self.columns - 1)

    def scroll(self, count: int) -> None:
        """Scroll the region up, or down if `count` is negative."""
        if count > 0 and self.top == 0 and self._main is None and not self.has_side_margins:
            for row in map(self.frame.row, range(min(count, self.bottom + 1))):
                self.scrollback.append(_resolve_flags(row)[0] if self.has_flags else row)
        self._move_rows(self.top, count)

    @property
    def can_scroll_in(self) -> bool:
        """Whether the cursor begins a blank last row of the region, and text wraps as is usual."""
        return (
            self.row == self.bottom
            and self.column == 0
            and self.frame.row(self.row) == blanks(self.columns, self.blank_style)
            and self.columns > 1
            and self.auto_wrap
            and self.delayed_wrap
            and not (self.inserting or self.double_rows or self.has_side_margins)
            and not (self.has_flags and self._flags_are_in_use())
        )

    def _flags_are_in_use(self) -> bool:
        rows = map(self.frame.row, range(self.rows))
        return self.pen >= ATTRIBUTE_CELL or any(max(row.styles) >= ATTRIBUTE_CELL for row in rows)

    def scroll_in(self, rows: list[Row | str]) -> None:
        """Do as if each row were printed and followed by CR LF. It needs `can_scroll_in`."""
        if self.on_row:
            for row in rows:
                self.on_row((row if isinstance(row, str) else "".join(row.cells)).rstrip())
        above = map(self.frame.row, range(self.top, self.bottom))
        region = [*above, *rows, blanks(self.columns, self.blank_style)]
        if self.top == 0 and self._main is None:
            self.scrollback.extend(region[: len(rows)])
        for number, row in enumerate(region[len(rows) :], self.top):
            self.frame.set_row(number, as_row(row))

    def insert_lines(self, count: int) -> None:
        if self.top <= self.row <= self.bottom and self.between_side_margins:
            self._move_rows(self.row, -count)
            self.carriage_return()

    def delete_lines(self, count: int) -> None:
        self.insert_lines(-count)

    def _move_rows(self, top: int, count: int) -> None:
        if self.on_row and top <= self.row <= self.bottom:
            self.report_row()
        before = self.frame.copy() if self.has_side_margins else None
        self.frame.scroll(top, self.bottom, count, self.blank_style)
        if before:  # What is beside the region stays where it was.
            for number in range(top, self.bottom + 1):
                inside = self.frame.row(number).part(self.left, self.right + 1)
                self.frame.set_row(number, before.row(number).replaced(self.left, inside))
        if self.double_rows:
            region = range(top, self.bottom + 1)
            moved = {row - count for row in self.double_rows if row in region}
            self.double_rows = self.double_rows.difference(region) | moved.intersection(region)

    def insert_characters(self, count: int) -> None:
        if self.between_side_margins:
            gap = blanks(min(count, self.right + 1 - self.column), self.blank_style)
            self._edit_row(self._with_inserted(gap))

    def delete_characters(self, count: int) -> None:
        if self.between_side_margins:
            row = self.frame.row(self.row)
            inside = row.part(0, self.right + 1).deleted(self.column, count, self.blank_style)
            self._edit_row(row.replaced(0, inside))

    def put(self, row: int, column: int, part: Row) -> None:
        """Write cells that fit, anywhere. The cursor stays, and so does a pending wrap."""
        new, pending = self.frame.row(row).replaced(column, part), self.pending_wrap
        if row == self.row:
            self._edit_row(new)
            self.pending_wrap = pending
        else:
            self.frame.set_row(row, new)

    def erase_columns(self, start: int, end: int) -> None:
        """Blank the cursor's row from `start` up to, but not including, `end`."""
        gap = blanks(min(end, self.columns) - start, self.blank_style)
        self._edit_row(self.frame.row(self.row).replaced(start, gap))

    def _edit_row(self, row: Row) -> None:
        if self.on_row and row.cells != self.frame.row(self.row).cells:
            if "".join(row.cells).strip():
                self.row_changed = True  # Erasing a part of a row is taken as a correction.
            else:
                self.report_row()
        self.frame.set_row(self.row, row)
        self.pending_wrap = False

    def erase_rows(self, start: int, end: int) -> None:
        if self.on_row and start <= self.row < end:
            self.report_row()
        for row in range(start, end):
            self.frame.set_row(row, blanks(self.columns, self.blank_style))
        if self.below and end == self.rows:
            self.below.erase_rows(0, 1)
        self.double_rows.difference_update(range(start, end))
        self.pending_wrap = False

    def erase_in_line(self, part: int) -> None:
        if part <= WHOLE:
            end = self.column + 1 if part == TO_CURSOR else self.columns
            self.erase_columns(self.column if part == FROM_CURSOR else 0, end)

    def erase_in_display(self, part: int) -> None:
        if part == FROM_CURSOR:
            self.erase_in_line(part)
            self.erase_rows(self.row + 1 if self.column else self.row, self.rows)
        elif part == TO_CURSOR:
            self.erase_in_line(part)
            self.erase_rows(0, self.row)
        elif part == WHOLE:
            self.erase_rows(0, self.rows)
        elif part == _SCROLLBACK:
            self.scrollback.clear()

    def use_alternate(self, wanted: bool) -> None:
        """Switch to a blank alternate screen, or back to the main one."""
        if wanted and self._main is None:
            self._main, self._main_row = self.frame.copy(), self.row
            self.erase_rows(0, self.rows)
        elif not wanted and self._main is not None:
            self.report_row()
            self.frame.paste(0, 0, self._main)
            self._main, self.main_moved = None, 0
            self.double_rows.clear()

    def reset_modes(self, auto_wrap: bool) -> None:
        self.reset_margins()
        self.pen, self.auto_wrap = Style.PLAIN, auto_wrap
        self.inserting = self.graphics = self.frame.cursor_hidden = False

    def clear_into_scrollback(self) -> None:
        self.use_alternate(False)
        self.reset_margins()
        self.scroll(len("\n".join(self.frame.lines()).rstrip().splitlines()))

    def reset_contents(self) -> None:
        self.use_alternate(False)
        self.erase_rows(0, self.rows)
        self.set_columns(self._usual_columns)
        self.move_to(0, 0)
        self.reset_tabs()
        self.last_printed = ""

    def set_columns(self, columns: int) -> None:
        """Change the width until the next reset. Tab stops and the scrolling region are kept."""
        if columns != self.columns:
            kept = set(self.tabs), self.top, self.bottom, self._usual_columns
            self.resize(self.rows, columns)
            self.tabs, self.top, self.bottom, self._usual_columns = kept

    def resize(self, rows: int, columns: int) -> None:
        """Keep the text that fits, and always the cursor's row, on a hidden main screen too."""
        if self.on_row and set(self._rendered_row().cells[columns:]) - {" "}:
            self.report_row()
        self.tabs |= {stop for stop in range(self.columns, columns) if not stop % TAB_WIDTH}
        self._usual_columns = columns
        past = self.scrollback
        if self._main is not None:
            self._main, moved = _resized(self._main, (rows, columns), self._main_row, past)
            self._main_row += moved
            self.main_moved += moved
            past = deque()
        self.frame, moved = _resized(self.frame, (rows, columns), self.row, past)
        self.reset_margins()
        self.double_rows = {row + moved for row in self.double_rows}.intersection(range(rows))
        self.row += moved  # The cursor stays with its text, so it leaves no row.
        pending, column = self.pending_wrap, self.column
        self.move_to(self.row, column + pending)  # A wider row has room for the next character.
        self.pending_wrap = pending and self.column <= column

    def render(self) -> Frame:
        """The screen as it looks: cell flags are resolved, and double-width rows spaced out."""
        frame, running = self.frame.copy(), 0
        frame.cursor = self.row, self.column * (2 if self.row in self.double_rows else 1)
        for number in range(self.rows if self.has_flags else 0):
            row, running = _resolve_flags(frame.row(number), running)
            frame.set_row(number, row)
        for number in self.double_rows:
            frame.set_row(number, _widened(frame.row(number)))
        return frame

    def _rendered_row(self) -> Row:
        """The cursor's row of `render`, without the cost of the others."""
        row, running = self.frame.row(self.row), 0
        if self.has_flags:
            for above in map(self.frame.row, reversed(range(self.row))):
                if any(style & ATTRIBUTE_CELL for style in set(above.styles)):
                    running = _resolve_flags(above)[1]
                    break
            row = _resolve_flags(row, running)[0]
        return _widened(row) if self.row in self.double_rows else row

    def checkpoint(self) -> Callable[[], None]:
        """Return a function that restores the present cells, cursor and pen."""
        saved = vars(self) | {"frame": self.frame.copy()}
        del saved["on_row"], saved["row_changed"]  # A report cannot be taken back.
        return lambda: vars(self).update(saved)


def as_row(row: Row | str) -> Row:
    """A row of plain text may be kept as a string, one character to a cell, until it is shown."""
    return Row(tuple(row), blanks(len(row)).styles) if isinstance(row, str) else row


@lru_cache(1024)
def _background_of(pen: int) -> int:
    return Rendition(background=rendition(pen).background).style


def _resized(old: Frame, size: Size, cursor_row: int, past: deque[Row | str]) -> tuple[Frame, int]:
    """Copy a frame into one of another size. Returns it, and how far down the text has moved.

    Top rows move to `past` if the cursor's row would not fit. They come back when the screen grows
    with the cursor on its last row.
    """
    new = Frame(*size)
    moved = min(0, new.rows - 1 - cursor_row)
    past.extend(_resolve_flags(old.row(number))[0] for number in range(-moved))
    if new.rows > old.rows and cursor_row == old.rows - 1:
        moved = min(new.rows - old.rows, len(past))
    for number in reversed(range(moved)):
        new.put_cells(number, 0, as_row(past.pop()))
    new.paste(moved, 0, old)
    new.cursor_hidden, new.bell = old.cursor_hidden, old.bell
    return new, moved


def _resolve_flags(row: Row, running: int = Style.PLAIN) -> tuple[Row, int]:
    """Return the row as it looks, without cell flags, and the attributes in force at its end.

    `running` holds the attributes of the last attribute cell in the rows above.
    """
    if not running and (not any(row.styles) or max(row.styles) < ATTRIBUTE_CELL):
        return row, running
    cells, styles = [], []
    for cell, own in zip(row.cells, row.styles, strict=True):
        style = own | running
        if own & ATTRIBUTE_CELL:
            running, style = own & ~ATTRIBUTE_CELL, Style.PLAIN
        cells.append(" " if style & HIDDEN else cell)
        styles.append(style & ~CELL_FLAGS)
    return Row(tuple(cells), tuple(styles)), running


def _widened(row: Row) -> Row:
    """A double-width row, as its first half with a space after each character."""
    cells: list[str] = [" "] * len(row.cells)
    styles: list[int] = [Style.PLAIN] * len(row.cells)
    for column in range(len(cells) // 2):
        if row.cells[column] != RIGHT_HALF:
            is_wide = row.cells[column + 1] == RIGHT_HALF
            cells[2 * column : 2 * column + 2] = row.cells[column], RIGHT_HALF if is_wide else " "
            styles[2 * column : 2 * column + 2] = [row.styles[column]] * 2
    return Row(tuple(cells), tuple(styles))
