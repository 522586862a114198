"""The state of a terminal that has codes of its own, and its less simple actions."""

from ..crt.draw.frame import Position
from ..crt.draw.row import Row, blanks, styled
from ..crt.draw.style import Style, rendition
from .looks import ATTRIBUTE_CELL, HIDDEN, MARKS, PROTECTED
from .model import Model
from .screen import Screen
from .state import Modes, Outbox

# As in TeleVideo's and Wyse's ESC G (Kermit 95, ckowys.c).
_ATTRIBUTE_BITS = {1: HIDDEN, 2: Style.BLINK, 4: Style.REVERSE, 8: Style.UNDERLINE, 64: Style.DIM}
_CAPITALS = {code: code - 32 for code in range(96, 127)}
ALL_STYLES = -1


class TerminalState:
    def __init__(self, screen: Screen, modes: Modes, outbox: Outbox, model: Model) -> None:
        self.main, self.modes, self.outbox, self.model = screen, modes, outbox, model
        screen.auto_wrap, screen.delayed_wrap = model.auto_wrap, model.delayed_wrap
        screen.erases_in_colour = model.erases_in_colour
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.screen = self.main  # or the status line, while the cursor is there
        self.status_line: Screen | None = None
        self.auto_line_feed = self.auto_return = self.protect_mode = False
        self.protected_look: int = Style.DIM
        self.text_to_insert: int | None = None  # how much has come since `insert_text`
        self._protecting = False
        self._attributes: int = Style.PLAIN  # those that go into the pen
        self._running: int = Style.PLAIN  # those of the last attribute cell
        self._just_ended = False  # an attribute cell that ends them all was the last thing shown
        self._is_for_ncurses = False
        self._saved: Position = (0, 0)

    def full_reset(self) -> None:
        self._start_afresh()
        self.modes.reset()
        self.main.reset_modes(self.model.auto_wrap)
        self.main.reset_contents()

    def print(self, text: str) -> None:
        self._just_ended = False
        if self.screen.graphics:
            text = text.translate(self.model.glyphs)
        if not self.model.lower_case:
            text = text.translate(_CAPITALS)
        if self.text_to_insert is None:
            self.screen.print(text)
            return
        for char in text:
            if self.text_to_insert:
                self.screen.insert_characters(1)
            self.text_to_insert += 1
            self.screen.print(char)

    def insert_text(self) -> None:
        self.screen.insert_characters(1)
        self.text_to_insert = 0

    def repeat_last(self, total: int) -> None:
        self.screen.repeat(total - 1)

    def repeat(self, byte: int, count: int) -> None:
        char = self.model.glyphs.get(byte, chr(byte)) if byte > 127 else chr(byte)
        if count and char.isprintable():
            self.print(char * count)

    def graphic(self, byte: int) -> None:
        self.screen.print(self.model.glyphs.get(byte, " "))

    @property
    def cursor(self) -> Position:
        return self.screen.row if self.screen is self.main else self.main.rows, self.screen.column

    def address(self, row: int, column: int) -> None:
        """Below the screen is the status line if there is one, and otherwise the row stays."""
        target = self.status_line if self.status_line and row == self.main.rows else self.main
        if target is not self.screen:
            target.pen, target.graphics = self.screen.pen, self.screen.graphics
            self.screen = target
        target.move_to(row if row < target.frame.rows else target.row, column)

    def use_status_line(self, wanted: bool) -> None:
        if not wanted:
            self.address(*self.main.cursor)
            self.status_line = None
        elif self.status_line is None:
            self.status_line = Screen(1, self.main.columns)
            self.status_line.auto_wrap, self.status_line.has_marks = False, True

    def save_cursor(self) -> None:
        self._saved = self.cursor

    def restore_cursor(self) -> None:
        self.address(*self._saved)

    def report_cursor(self) -> None:
        if self.model.cursor_report:
            report = self.model.cursor_report.expand(*self.cursor)
            self.outbox.reply(report.translate(self.model.mask))

    def carriage_return(self) -> None:
        self.screen.carriage_return()
        if self.auto_line_feed:
            self.screen.line_feed()

    def line_feed(self) -> None:
        self.screen.line_feed()
        if self.auto_return:
            self.screen.carriage_return()

    def left_wrapping(self) -> None:
        screen = self.screen
        if screen.column or not screen.row:
            screen.move_by(0, -1)
        else:
            screen.move_to(screen.row - 1, screen.columns - 1)

    def set_region(self, top: int, bottom: int) -> None:
        self.main.set_region(top, bottom)

    def clear(self) -> None:
        self.screen.erase_rows(0, self.screen.rows)
        self.screen.move_to(0, 0)
        self._is_for_ncurses |= self._just_ended
        if self.model.toggles:  # Nothing else could bring them to a known state.
            self._running = self.screen.pen = Style.PLAIN
            self.screen.inserting = False

    def clear_unprotected(self) -> None:
        if self.protect_mode:
            self.clear_where(PROTECTED, 0)
        else:
            self.clear()

    def clear_where(self, bit: int, value: int) -> None:
        """Clear only the cells whose style has this value in this bit."""
        frame = self.screen.frame
        for number in range(frame.rows):
            row = frame.row(number)
            if any(style & bit != value for style in set(row.styles)):
                pairs = zip(row.cells, row.styles, strict=True)
                kept = [(" ", 0) if style & bit == value else (c, style) for c, style in pairs]
                frame.set_row(number, Row(*zip(*kept, strict=True)))
            else:
                frame.set_row(number, blanks(frame.columns))
        self.screen.move_to(0, 0)

    def change_attributes(self, off: int, on: int, cells: int | None = None) -> None:
        """Turn some off, then some on. It takes as many cells as is usual on this terminal."""
        cells = self.model.attribute_cells if cells is None else cells
        if cells:
            self._running = self._running & ~off | on
            self._write_attribute_cells(cells)
        else:
            # ECMA-48's controls may have changed the pen since.
            before = self._attributes if self._protecting else self.screen.pen
            self._attributes = before & ~off | on
            self._set_pen()

    def _write_attribute_cells(self, cells: int) -> None:
        """ncurses starts no attribute that takes a cell, yet still ends them, and leaves no room
        for that. It is known by its start: it ends them, and at once clears the screen.
        """
        screen, style = self.screen, self._running | ATTRIBUTE_CELL
        self.main.has_marks = True
        self._just_ended = not self._running
        self._is_for_ncurses &= self._just_ended
        if self._is_for_ncurses:
            char = screen.frame.cell(*screen.cursor).text
            screen.frame.put_cells(*screen.cursor, styled((char,), style))
        else:
            pen, screen.pen = screen.pen, style
            screen.print(" " * cells)
            screen.pen = pen

    def toggle_attribute(self, bit: int) -> None:
        now = self._running if self.model.attribute_cells else self.screen.pen
        self.change_attributes(bit, Style.PLAIN if self._is_for_ncurses else bit & ~now)
        self._just_ended = bool(self.model.attribute_cells)

    def set_attribute_bits(self, number: int, cells: int) -> None:
        style = sum(style for bit, style in _ATTRIBUTE_BITS.items() if number & bit)
        self.change_attributes(ALL_STYLES, style, cells)

    def set_colour(self, **colours: int | None) -> None:
        pen = self.screen.pen
        coloured = rendition(pen & ~MARKS)._replace(**colours)  # type: ignore[arg-type]
        self.screen.pen = coloured.style | pen & MARKS

    def protect(self, on: bool) -> None:
        if not self._protecting:
            self._attributes = self.screen.pen
        self._protecting = on
        self._set_pen()

    def set_protected_look(self, style: int) -> None:
        self.protected_look = style
        self.protect(self._protecting)

    def _set_pen(self) -> None:
        protection = PROTECTED | self.protected_look if self._protecting else Style.PLAIN
        self.screen.pen = self._attributes | protection
        self.main.has_marks |= bool(self.screen.pen & MARKS)
