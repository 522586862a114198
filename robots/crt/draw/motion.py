"""The cheapest way from one cell to another."""

from .controls import Controls
from .frame import Frame, Position, Style


class Router:
    """Finds cursor motions over one screen, on which some cells are known to be right."""

    def __init__(self, controls: Controls, wanted: Frame, settled: bytes) -> None:
        """`settled` holds each cell's character where it is right already, and 0 elsewhere."""
        self._controls = controls
        self._settled = settled
        self._styles = wanted.styles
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
            if text := self._retype(end_row * self._columns + column, distance, pen):
                return lead + vertical + text
            if vertical and (text := self._retype(row * self._columns + column, distance, pen)):
                return lead + text + vertical
        return best

    def _retype(self, at: int, count: int, pen: int) -> bytes:
        """The characters that pass over these cells and leave them as they look, if any do."""
        text = self._settled[at : at + count]
        if 0 in text:
            return b""
        if self._styles.count(pen, at, at + count) == count:
            return text
        for char, style in zip(text, self._styles[at : at + count], strict=True):
            if style != pen and (char != 32 or (style | pen) & Style.HIGHLIGHT):
                return b""
        return text
