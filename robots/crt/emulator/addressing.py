"""Cursor addresses and margins, as DEC's modes for them have it."""

from .screen import Screen


class CursorAddressing:
    """Moves a screen's cursor and sets its margins, under origin mode, DECLRMM and reverse wrap."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.reset()

    def reset(self) -> None:
        self.origin = False  # whether addresses count from the corner of the scrolling region
        self.allows_side_margins = False
        self.reverse_wrap: set[int] = set()  # which of its modes are set

    def address(self, row: int, column: int) -> None:
        """Move the cursor. In origin mode, places count from the scrolling region's corner."""
        if self.origin:
            self.move_to(self._screen.top + row, self._screen.left + column)
        else:
            self._screen.move_to(row, column)

    def move_to(self, row: int, column: int) -> None:
        """Move the cursor to a place on the screen. In origin mode it stays within the margins."""
        screen = self._screen
        if self.origin:
            row = max(screen.top, min(row, screen.bottom))
            column = max(screen.left, min(column, screen.right))
        screen.move_to(row, column)

    def cursor_position(self, row: int, column: int) -> None:
        """Move the cursor to a row and column that count from 1 (CUP)."""
        self.address(max(0, row - 1), column - 1)

    def column_absolute(self, column: int) -> None:
        self.move_to(self._screen.row, column - 1 + (self._screen.left if self.origin else 0))

    def row_absolute(self, row: int) -> None:
        self.move_to(row - 1 + (self._screen.top if self.origin else 0), self._screen.column)

    def move_back(self, count: int = 1) -> None:
        if self.reverse_wrap and self._screen.auto_wrap:
            self._screen.move_back_wrapping(count)
        else:
            self._screen.move_by(0, -count)

    def back_tab(self, count: int) -> None:
        self._screen.tab(-count)
        self.move_to(*self._screen.cursor)

    def set_margins(self, top: int, bottom: int) -> None:
        if self._screen.set_margins(max(0, top - 1), (bottom or self._screen.rows) - 1):
            self.address(0, 0)

    def set_side_margins(self, left: int, right: int) -> None:
        if self._screen.set_side_margins(max(0, left - 1), (right or self._screen.columns) - 1):
            self.address(0, 0)

    def allow_side_margins(self, on: bool) -> None:
        """DECLRMM. No row has double width while it is set."""
        self.allows_side_margins = on
        if on:
            self._screen.double_rows.clear()
        else:
            self._screen.reset_side_margins()

    def lock_memory(self) -> None:
        """Keep the rows above the cursor from scrolling, as an HP terminal does."""
        self._screen.set_margins(self._screen.row, self._screen.bottom)

    def unlock_memory(self) -> None:
        self._screen.set_margins(0, self._screen.bottom)
