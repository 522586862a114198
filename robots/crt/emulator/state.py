"""A terminal's state apart from its cells, and what each effect of a description does to it."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from ..draw.frame import CursorLook, Position
from ..draw.row import Row, blanks, styled
from ..draw.style import Rgb, Style, rendition
from ..draw.window_modes import MouseTracking
from . import pixels
from .colours import ColourTable
from .pen import ALL_STYLES, ATTRIBUTE_CELL, CELL_FLAGS, HIDDEN, PROTECTED
from .screen import FROM_CURSOR, TO_CURSOR, WHOLE, Screen
from .traits import Traits

_Handler = Callable[..., object]  # takes the TerminalState, then the code's values

MOST_REPLY_BYTES = 8192  # enough for the whole palette
_STYLES = {
    "highlight": Style.HIGHLIGHT, "bold": Style.BOLD, "dim": Style.DIM,
    "underline": Style.UNDERLINE, "blink": Style.BLINK, "hidden": HIDDEN,
}  # fmt: skip
# As in TeleVideo's and Wyse's ESC G (Kermit 95, ckowys.c).
_ATTRIBUTE_BITS = {1: HIDDEN, 2: Style.BLINK, 4: Style.REVERSE, 8: Style.UNDERLINE, 64: Style.DIM}
# terminfo's setf and setb count blue as 1 and red as 4.
_FROM_BLUE_FIRST = (0, 4, 2, 6, 1, 5, 3, 7)
_CAPITALS = {code: code - 32 for code in range(96, 127)}


@dataclass
class Modes:
    """The modes that change what the keyboard and mouse send, or how the whole screen looks."""

    application_cursor: bool = False
    application_keypad: bool = False
    new_line: bool = False  # Return sends CR LF, and a line feed returns the carriage
    vt52: bool = False
    bracketed_paste: bool = False
    mouse: MouseTracking = MouseTracking.OFF
    focus_reports: bool = False
    cursor_shape: int = 0  # as in CursorLook
    cursor_blinks: bool = False  # whatever its shape says
    cursor_colour: Rgb | None = None
    decimal_mouse: bool = False
    reverse_screen: bool = False
    allows_column_mode: bool = False  # an emulator ignores DECCOLM without this, as xterm does
    ice_colours: bool = False  # blinking text has a bright background instead
    ansi: bool = False  # a terminal with codes of its own has been switched to ECMA-48

    def reset(self) -> None:
        vars(self).update(vars(Modes()))

    @property
    def cursor_look(self) -> CursorLook:
        shape = self.cursor_shape
        if self.cursor_blinks and shape % 2 == 0:
            shape = max(1, shape - 1)
        return CursorLook(shape, self.cursor_colour)


class TerminalState:
    """A screen with the modes, attributes and replies that a description's codes change.

    Most methods are the effects in ACTIONS that take more than one call on the screen.
    """

    def __init__(
        self, screen: Screen, traits: Traits, log: Callable[[bytes], None] | None = None
    ) -> None:
        self.main, self.traits = screen, traits
        self.modes, self.colours = Modes(), ColourTable()
        self._replies = b""  # that wait for the program
        self._log, self.unknown_count = log, 0
        self.newline = ""  # CR or LF, if the user says that it alone ends a line; resets keep it
        screen.auto_wrap, screen.delayed_wrap = traits.auto_wrap, traits.delayed_wrap
        screen.erases_in_colour = traits.erases_in_colour
        self._set_defaults()

    def _set_defaults(self) -> None:
        self.screen = self.main  # or the status line, while the cursor is there
        self.status_line: Screen | None = None
        self.auto_line_feed = self.auto_return = self.protect_mode = False
        self.protected_look: int = Style.DIM
        self.text_to_insert: int | None = None  # characters printed since `insert_text`
        self._protecting = False
        self._attributes: int = Style.PLAIN  # the pen's, without those of protection
        self._running: int = Style.PLAIN  # those of the last attribute cell
        self._just_ended = False  # the last thing printed was a cell that ends all attributes
        self._cookies_take_no_room = False  # see _write_attribute_cells
        self._saved: Position = (0, 0)
        self.video_mode = False  # whether a block takes two bytes
        self._first_byte = 0  # of such a block, until the second comes
        if self.traits.has_pixels:
            self.use_status_line(False)

    def full_reset(self) -> None:
        self._set_defaults()
        self.modes.reset()
        self.colours.changed.clear()
        self.main.reset_modes(self.traits.auto_wrap)
        self.main.reset_contents()

    def reply(self, data: bytes) -> None:
        if len(self._replies) + len(data) <= MOST_REPLY_BYTES:
            self._replies += data

    def take_replies(self) -> bytes:
        replies, self._replies = self._replies, b""
        return replies

    def unknown(self, code: bytes) -> None:
        self.unknown_count += 1
        if self._log:
            self._log(code)

    def print(self, text: str) -> None:
        self._just_ended = False
        if self.screen.graphics:
            text = text.translate(self.traits.glyphs)
        if not self.traits.lower_case:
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
        """Open a blank cell, and insert the text that comes before the next code."""
        self.screen.insert_characters(1)
        self.text_to_insert = 0

    def repeat(self, byte: int, count: int) -> None:
        char = self.traits.glyphs.get(byte, chr(byte)) if byte > 127 else chr(byte)
        if count and char.isprintable():
            self.print(char * count)

    @property
    def cursor(self) -> Position:
        return self.screen.row if self.screen is self.main else self.main.rows, self.screen.column

    def address(self, row: int, column: int) -> None:
        """Move the cursor. The row after the last is the status line, if that is on.

        Unless a quirk says otherwise, any other row that is off the screen leaves the cursor in its
        row, and such a column is taken for the last.
        """
        target = self.status_line if self.status_line and row == self.main.rows else self.main
        if quirks := self.traits.quirks:
            rows, columns = self.main.frame.size
            if "address_wraps" in quirks:
                row, column = row % rows, column % columns
            elif "bad_column_ignored" in quirks and column >= columns:
                column = self.screen.column
            elif "bad_address_ignored" in quirks and (
                column >= columns or (row >= rows and target is self.main)
            ):
                return
        if target is not self.screen:
            target.pen, target.graphics = self.screen.pen, self.screen.graphics
            self.screen = target
        target.move_to(row if row < target.frame.rows else target.row, column)

    def use_status_line(self, wanted: bool) -> None:
        """A terminal with pixels always has one, and this keeps it from clearing and scrolling."""
        if not (wanted or self.traits.has_pixels):
            self.address(*self.main.cursor)
            self.status_line = None
        elif self.status_line is None:
            self.status_line = Screen(1, self.main.columns)
            self.status_line.auto_wrap, self.status_line.has_flags = False, True
        self.main.below = None if wanted else self.status_line

    def use_video_mode(self, wanted: bool) -> None:
        self.video_mode, self._first_byte = wanted, 0

    def print_block(self, byte: int) -> None:
        """Print seven pixels. In video mode, the lowest bit of the byte before gives the eighth."""
        if self.video_mode and not self._first_byte:
            self._first_byte = byte
            return
        pen = self.screen.pen
        block = byte if self._first_byte & 1 else pixels.as_seen(byte & 0x7F, pen)
        self.screen.pen = pen & ~Style.REVERSE
        self.screen.print(pixels.CHARACTERS[block])
        self.screen.pen, self._first_byte = pen, 0

    def draw(self, *values: int) -> None:
        """Draw a pixel (y, x, lit) or a line (y1, x1, y2, x2, lit). Coordinates start at 32."""
        ends, lit = [(value - 32) % 256 for value in values[:-1]], bool(values[-1])
        for y, x in pixels.line(*ends[:2], *ends[-2:]):
            if y < 4 * self.main.rows:
                pixels.plot(self.main, y, x, lit)
            elif self.status_line:
                pixels.plot(self.status_line, y - 4 * self.main.rows, x, lit)

    def save_cursor(self) -> None:
        self._saved = self.cursor

    def restore_cursor(self) -> None:
        self.address(*self._saved)

    def report_cursor(self) -> None:
        if self.traits.cursor_report:
            report = self.traits.cursor_report.expand(*self.cursor)
            self.reply(report.translate(self.traits.mask))

    def carriage_return(self) -> None:
        self.screen.carriage_return()
        if self.auto_line_feed:
            self.screen.index()

    def linefeed(self) -> None:
        scrolls = self.screen.row == self.screen.bottom
        self.screen.index()
        if self.auto_return or (scrolls and "scroll_returns" in self.traits.quirks):
            self.screen.carriage_return()

    def up(self, count: int = 1) -> None:
        screen = self.screen
        if "top_wraps" in self.traits.quirks:
            screen.move_to((screen.row - count) % screen.rows, screen.column)
        else:
            screen.move_by(-count, 0)

    def right(self, count: int = 1) -> None:
        screen = self.screen
        if "right_wraps" in self.traits.quirks and screen.column == screen.columns - 1:
            screen.next_line()
        else:
            screen.move_by(0, count)

    def left_wrapping(self) -> None:
        screen = self.screen
        if screen.column or not (screen.row or "top_wraps" in self.traits.quirks):
            screen.move_by(0, -1)
        else:
            screen.move_to((screen.row - 1) % screen.rows, screen.columns - 1)

    def tab(self) -> None:
        screen = self.screen
        stops_ahead = range(screen.column + 1, screen.columns)
        if "tab_steps" in self.traits.quirks and screen.tabs.isdisjoint(stops_ahead):
            screen.move_by(0, 1)
        else:
            screen.tab()

    def insert_lines(self, count: int = 1) -> None:
        screen, quirks = self.screen, self.traits.quirks
        (row, column), old = screen.cursor, screen.frame.row(screen.row)
        screen.insert_lines(count)
        if "insert_keeps_top_row" in quirks and row == 0:
            screen.put(row, 0, old)
        elif "insert_splits_row" in quirks and column:
            screen.put(row, 0, old.part(0, column))
            if row + count < screen.rows:
                screen.put(row + count, 0, old.deleted(0, column, Style.PLAIN))
            screen.move_to(row, column)

    def delete_characters(self, count: int = 1) -> None:
        screen = self.screen
        screen.delete_characters(count)
        if "delete_spills" in self.traits.quirks and screen.row + 1 < screen.rows:
            screen.put(screen.row + 1, 0, blanks(1))

    def erase_underscore(self) -> None:
        """Blank an underscore under the cursor, which the firmware takes for the cursor itself."""
        if self.screen.frame.cell(*self.screen.cursor).text == "_":
            self.screen.put(*self.screen.cursor, blanks(1))

    def clear(self) -> None:
        if self.traits.has_pixels:  # It also leaves the status line, and ends the attributes.
            self.screen, self.main.pen = self.main, Style.PLAIN
        self.screen.erase_rows(0, self.screen.rows)
        self.screen.move_to(0, 0)
        self._cookies_take_no_room |= self._just_ended
        if self.traits.toggles:  # No other code could bring toggled modes to a known state.
            self._running = self.screen.pen = Style.PLAIN
            self.screen.inserting = False

    def clear_unprotected(self) -> None:
        if self.protect_mode:
            self.clear_where(PROTECTED, 0)
        else:
            self.clear()

    def clear_where(self, bit: int, value: int) -> None:
        """Clear only the cells whose style has this value in this bit."""
        self.screen.report_row()
        frame = self.screen.frame
        for number in range(frame.rows):
            pairs = zip(*frame.row(number), strict=True)
            kept = [(" ", 0) if style & bit == value else (cell, style) for cell, style in pairs]
            frame.set_row(number, Row(*zip(*kept, strict=True)))
        self.screen.move_to(0, 0)

    def change_attributes(self, off: int, on: int, cells: int | None = None) -> None:
        """Turn attributes off, then on. The change takes `cells`, by default the terminal's."""
        cells = self.traits.attribute_cells if cells is None else cells
        if cells:
            self._running = self._running & ~off | on
            self._write_attribute_cells(cells)
        else:
            # Read the pen itself where possible, since SGR also changes it.
            before = self._attributes if self._protecting else self.screen.pen
            self._attributes = before & ~off | on
            self._set_pen()

    def _write_attribute_cells(self, cells: int) -> None:
        """Print the magic cookies for a change of attributes.

        On such a terminal ncurses never starts an attribute, but it still sends the code that ends
        them, and expects the cursor to stay. Only ncurses begins with that code directly followed
        by a clear. After that pair, and until an attribute is started, an ending marks the cell
        under the cursor and takes no room.
        """
        screen, style = self.screen, self._running | ATTRIBUTE_CELL
        self.main.has_flags = True
        self._just_ended = not self._running
        self._cookies_take_no_room &= self._just_ended
        if self._cookies_take_no_room:
            char = screen.frame.cell(*screen.cursor).text
            screen.frame.put_cells(*screen.cursor, styled((char,), style))
        else:
            pen, screen.pen = screen.pen, style
            screen.print(" " * cells)
            screen.pen = pen

    def toggle_attribute(self, bit: int) -> None:
        now = self._running if self.traits.attribute_cells else self.screen.pen
        self.change_attributes(bit, Style.PLAIN if self._cookies_take_no_room else bit & ~now)
        self._just_ended = bool(self.traits.attribute_cells)

    def set_attribute_bits(self, number: int, cells: int) -> None:
        style = sum(style for bit, style in _ATTRIBUTE_BITS.items() if number & bit)
        self.change_attributes(ALL_STYLES, style, cells)

    def set_colour(self, **colours: int | None) -> None:
        pen = self.screen.pen
        coloured = rendition(pen & ~CELL_FLAGS)._replace(**colours)  # type: ignore[arg-type]
        self.screen.pen = coloured.style | pen & CELL_FLAGS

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
        self.main.has_flags |= bool(self.screen.pen & CELL_FLAGS)


def _switch(name: str, path: str) -> dict[str, _Handler]:
    """The actions `name`_on and `name`_off, for the flag at this path in a TerminalState."""
    owner, _, flag = path.rpartition(".")

    def set_flag(state: TerminalState, on: bool) -> None:
        setattr(attrgetter(owner)(state) if owner else state, flag, on)

    return {
        f"{name}_on": lambda t: set_flag(t, True),
        f"{name}_off": lambda t: set_flag(t, False),
    }


def _attribute(name: str) -> dict[str, _Handler]:
    return {
        name: lambda t: t.change_attributes(Style.PLAIN, _STYLES[name]),
        f"{name}_off": lambda t: t.change_attributes(_STYLES[name], Style.PLAIN),
    }


def _red_first(colour: int) -> int:
    return colour & 0xF8 | _FROM_BLUE_FIRST[colour & 7]


def _select(state: TerminalState, style: int, graphics: int) -> None:
    """Set every attribute and the line-drawing set at once, as terminfo's sgr does."""
    state.change_attributes(ALL_STYLES, style)
    state.screen.graphics = bool(graphics)


def _toggle_cursor(state: TerminalState) -> None:
    state.main.frame.cursor_hidden = not state.main.frame.cursor_hidden


_MOTION: dict[str, _Handler] = {
    "address": TerminalState.address,
    "home": lambda t: t.address(0, 0),
    "last_row": lambda t: t.address(t.main.rows - 1, 0),
    "to_row": lambda t, row: t.address(row, t.screen.column),
    "to_column": lambda t, column: t.screen.move_to(t.screen.row, column),
    "carriage_return": TerminalState.carriage_return,
    "new_line": lambda t: t.screen.next_line(),
    "up": TerminalState.up,
    "down": lambda t, count=1: t.screen.move_by(count, 0),
    "left": lambda t, count=1: t.screen.move_by(0, -count),
    "right": TerminalState.right,
    "left_wrapping": TerminalState.left_wrapping,
    "tab": TerminalState.tab,
    "back_tab": lambda t: t.screen.tab(-1),
    "set_tab": lambda t: t.screen.tabs.add(t.screen.column),
    "clear_tab": lambda t: t.screen.tabs.discard(t.screen.column),
    "clear_tabs": lambda t: t.screen.tabs.clear(),
    "save_cursor": TerminalState.save_cursor,
    "restore_cursor": TerminalState.restore_cursor,
}
_MOTION |= {f"{way}_by": _MOTION[way] for way in ("up", "down", "left", "right")}

_EDITING: dict[str, _Handler] = {
    "clear": TerminalState.clear,
    "clear_unprotected": TerminalState.clear_unprotected,
    "clear_bold": lambda t: t.clear_where(Style.BOLD, Style.BOLD),
    "erase_screen": lambda t: t.screen.erase_in_display(WHOLE),
    "erase_below": lambda t: t.screen.erase_in_display(FROM_CURSOR),
    "erase_above": lambda t: t.screen.erase_in_display(TO_CURSOR),
    "erase_line": lambda t: t.screen.erase_in_line(FROM_CURSOR),
    "erase_line_start": lambda t: t.screen.erase_in_line(TO_CURSOR),
    "erase_whole_line": lambda t: t.screen.erase_in_line(WHOLE),
    "erase_characters": lambda t, n: t.screen.erase_columns(t.screen.column, t.screen.column + n),
    "scroll_up": TerminalState.linefeed,
    "scroll_down": lambda t: t.screen.reverse_index(),
    "scroll_up_by": lambda t, count: t.screen.scroll(count),
    "scroll_down_by": lambda t, count: t.screen.scroll(-count),
    "region": lambda t, top, bottom: t.main.set_margins(top, bottom),
    "insert_line": TerminalState.insert_lines,
    "delete_line": lambda t, count=1: t.screen.delete_lines(count),
    "insert_character": lambda t, count=1: t.screen.insert_characters(count),
    "delete_character": TerminalState.delete_characters,
    "insert_text": TerminalState.insert_text,
    "repeat": TerminalState.repeat,
    "repeat_last": lambda t, total: t.screen.repeat(total - 1),
    "print_nul": lambda t: t.print("␀"),
    "block": TerminalState.print_block,
    "draw": TerminalState.draw,
    "video_mode": TerminalState.use_video_mode,
    "graphic": lambda t, byte: t.screen.print(t.traits.glyphs.get(byte, " ")),
}
_EDITING |= {
    f"{edit}_{part}s": _EDITING[f"{edit}_{part}"]
    for edit in ("insert", "delete")
    for part in ("line", "character")
}

PEN: dict[str, _Handler] = {
    **{key: handler for name in _STYLES for key, handler in _attribute(name).items()},
    **_switch("graphics", "screen.graphics"),
    "plain": lambda t: t.change_attributes(ALL_STYLES, Style.PLAIN),
    "only_underline": lambda t: t.change_attributes(~Style.UNDERLINE, Style.PLAIN),
    "toggle_highlight": lambda t: t.toggle_attribute(Style.HIGHLIGHT),
    "toggle_underline": lambda t: t.toggle_attribute(Style.UNDERLINE),
    "select": _select,
    "attributes": lambda t, number: t.set_attribute_bits(number, cells=0),
    "attribute_cell": lambda t, number: t.set_attribute_bits(number, cells=1),
    "colour": lambda t, colour: t.set_colour(foreground=colour % 256),
    "background": lambda t, colour: t.set_colour(background=colour % 256),
    "blue_first_colour": lambda t, colour: t.set_colour(foreground=_red_first(colour)),
    "blue_first_background": lambda t, colour: t.set_colour(background=_red_first(colour)),
    "own_colours": lambda t: t.set_colour(foreground=None, background=None),
    "protected_on": lambda t: t.protect(True),
    "protected_off": lambda t: t.protect(False),
    "protected_dim": lambda t: t.set_protected_look(Style.DIM),
    "protected_highlight": lambda t: t.set_protected_look(Style.HIGHLIGHT),
    "protected_plain": lambda t: t.set_protected_look(Style.PLAIN),
}

_OTHERS: dict[str, _Handler] = {
    **_switch("insert", "main.inserting"),
    **_switch("wrap", "main.auto_wrap"),
    **_switch("protect_mode", "protect_mode"),
    **_switch("auto_line_feed", "auto_line_feed"),
    **_switch("auto_return", "auto_return"),
    **_switch("reverse_screen", "modes.reverse_screen"),
    **_switch("keypad", "modes.application_keypad"),
    **_switch("ansi", "modes.ansi"),
    "status_line_on": lambda t: t.use_status_line(True),
    "status_line_off": lambda t: t.use_status_line(False),
    "hide_cursor": lambda t: setattr(t.main.frame, "cursor_hidden", True),
    "show_cursor": lambda t: setattr(t.main.frame, "cursor_hidden", False),
    "toggle_insert": lambda t: setattr(t.main, "inserting", not t.main.inserting),
    "toggle_cursor": _toggle_cursor,
    "bell": lambda t: setattr(t.main.frame, "bell", True),
    "ask_identity": lambda t: t.reply(t.traits.identity),
    "ask_cursor": TerminalState.report_cursor,
    "full_reset": TerminalState.full_reset,
    "ignore": lambda t, *_: None,
}

# The names are the effects of a description, and a few more for terminfo's strings and quirks.
ACTIONS = _MOTION | _EDITING | PEN | _OTHERS
