"""The cheapest way from one cell to another."""

from .controls import Controls
from .frame import Frame, Position
from .row import RIGHT_HALF
from .style import SHOWS_ON_BLANK, Style


class MotionPlanner:
    """Finds the cheapest cursor motion. It may retype cells that are already right."""

    def __init__(self, controls: Controls, shown: Frame, wanted: Frame) -> None:
        self._controls = controls
        self._shown = shown
        self._wanted = wanted
        self._columns = wanted.columns
        self._return = controls.get("carriage_return")
        self._home = controls.get("home")
        self._from_anywhere: dict[tuple[Position, int], bytes] = {}

    def travel(self, start: Position | None, old_pen: int, end: Position, new_pen: int) -> bytes:
        """The bytes that take the cursor to `end` and change the pen. None is anywhere."""
        controls = self._controls
        if not old_pen and not new_pen:
            return self._move(start, end, Style.PLAIN)
        if start == end or controls.description.move_in_attributes:
            return self._move(start, end, old_pen) + controls.pen(old_pen, new_pen)
        move = self._move(start, end, Style.PLAIN)
        return controls.pen(old_pen, Style.PLAIN) + move + controls.pen(Style.PLAIN, new_pen)

    def _move(self, start: Position | None, end: Position, pen: int) -> bytes:
        if start == end:
            return b""
        controls = self._controls
        if controls.absolute:
            return controls.address(*end)
        best = self._from_anywhere.get((end, pen))
        if best is None:
            best = controls.address(*end)
            if self._home:
                best = self._cheaper(best, self._home, 0, 0, end, pen)
            self._from_anywhere[end, pen] = best
        if start is None:
            return best
        row, column = start
        if column < self._columns:
            best = self._cheaper(best, b"", row, column, end, pen)
        if self._return and end[1] < column:
            best = self._cheaper(best, self._return, row, 0, end, pen)
        return best

    def _cheaper(
        self, best: bytes, lead: bytes, row: int, column: int, end: Position, pen: int
    ) -> bytes:
        """`best`, or if shorter, `lead` (which reaches row, column) and relative moves."""
        end_row, end_column = end
        vertical = self._controls.vertical(row, end_row)
        if vertical is None:
            return best
        room = len(best) - len(lead) - len(vertical)
        if room <= 0:
            return best
        across = self._controls.horizontal(column, end_column)
        if across is not None and len(across) < room:
            best, room = lead + vertical + across, len(across)
        distance = end_column - column
        if 0 < distance < room:
            if text := self._retype(end_row, column, distance, pen):
                return lead + vertical + text
            if vertical and (text := self._retype(row, column, distance, pen)):
                return lead + text + vertical
        return best

    def _retype(self, row: int, column: int, count: int, pen: int) -> bytes:
        """The characters that pass over these cells and leave them as they look, if any do."""
        shown, wanted, end = self._shown.row(row), self._wanted.row(row), column + count
        cells, styles = wanted.cells[column:end], wanted.styles[column:end]
        if cells != shown.cells[column:end] or styles != shown.styles[column:end]:
            return b""
        text = "".join(cells)
        if not text.isascii() or RIGHT_HALF in cells:
            return b""
        if styles.count(pen) < count:
            for char, style in zip(cells, styles, strict=True):
                if style != pen and (char != " " or (style | pen) & SHOWS_ON_BLANK):
                    return b""
        return text.encode()
