"""The emulator's public interface, which joins the parser, the state and the key encoder."""

from collections.abc import Callable, Sequence

from ..describe.description import Description
from ..describe.library import find
from ..draw.frame import Frame, Size
from ..draw.row import Row
from ..draw.style import Style
from ..draw.window_modes import Reporting
from .compiler import TableCompiler
from .keyboard import KeyEncoder
from .parser import CodeParser
from .pen import with_ice_colours
from .printer import PrinterFilter
from .screen import Screen, as_row
from .state import TerminalState
from .traits import Traits, matching_entry


def modern_description() -> Description:
    """The terminal that is emulated when none is named. It takes UTF-8."""
    return find("xterm-256color")


class Emulator:
    """An emulated terminal. It is fed a program's bytes, and gives the frame that they draw.

    Its `keyboard` gives the bytes that it sends for a key. It does no I/O once it is made.
    """

    def __init__(
        self,
        description: Description,
        *,
        size: Size | None = None,
        log: Callable[[bytes], None] | None = None,
    ) -> None:
        """`log` is given each sequence that is not understood."""
        size = size or (description.rows, description.columns)
        self._screen, self._log = Screen(*size), log
        self._build(description, size)

    def _build(self, description: Description, size: Size) -> None:
        self.description = description
        entry = matching_entry(description)
        traits = Traits(description, entry, size)
        self._tables = TableCompiler(traits, size, entry).compile(description)
        self._state = TerminalState(self._screen, traits, self._log)
        self._parser = CodeParser(self._state, self._tables)
        self.modes = self._state.modes
        self.colours = self._state.colours
        self.keyboard = KeyEncoder(description, entry, self._state)
        self._printer = PrinterFilter()

    def switch(self, description: Description, size: Size) -> None:
        """Become another terminal. The text that fits, the scrollback and the line ends stay."""
        screen, shown = self._screen, self.frame
        kept = self.newline, self.keyboard.return_text, self.unknown_count
        self._build(description, size)
        self.newline, self.keyboard.return_text, self._state.unknown_count = kept
        screen.use_alternate(False)
        screen.double_rows.clear()
        screen.frame.paste(0, 0, shown)
        screen.reset_modes(self._state.traits.auto_wrap)
        screen.resize(*size)
        screen.reset_tabs()

    def feed(self, data: bytes) -> None:
        self._parser.feed(self._printer.for_screen(data) if self._state.traits.modern else data)

    @property
    def newline(self) -> str:
        """CR or LF, to have it do the work of both, except inside a code. Empty for neither."""
        return self._state.newline

    @newline.setter
    def newline(self, char: str) -> None:
        self._state.newline = char

    def reset(self) -> None:
        """Go back to the state at power-on, but keep the screen's text in the scrollback."""
        self._screen.clear_into_scrollback()
        self._state.full_reset()
        self._printer = PrinterFilter()
        self._parser = CodeParser(self._state, self._tables)  # It forgets any unfinished code.

    def start_reporting(self, on_row: Callable[[str], None]) -> None:
        """Give `on_row` the text of each row as it is left, scrolled away or erased.

        Of the rows that are on the screen already, only the cursor's counts as new.
        """
        self._screen.on_row, self._screen.row_changed = on_row, True

    def stop_reporting(self) -> None:
        """Report the cursor's row if it has new text, and then no more."""
        self._screen.report_row()
        self._screen.on_row = None

    @property
    def frame(self) -> Frame:
        """The screen as it looks now."""
        return self._screen.render()

    def snapshot(self, room: int = 0) -> Frame:
        """The frame to display, in reverse video if that is on. A bell is in only one snapshot.

        A status line is added below it if there is `room` for one row more.
        """
        frame = self.frame
        self._screen.frame.bell = False
        if self._state.traits.modern:
            frame.cursor_look = self.modes.cursor_look
        status = self.status_line
        if status and 1 in status.non_blank() and room > frame.rows:
            frame = frame.with_row(status)
        if self.colours.changed:
            _restyle(frame, self.colours.recoloured)
        if self.modes.ice_colours:
            _restyle(frame, with_ice_colours)
        if self.modes.reverse_screen:
            _restyle(frame, lambda style: style ^ Style.REVERSE)
        return frame

    @property
    def status_line(self) -> Row | None:
        """The row below the screen, on a terminal that has one and while it is on."""
        line = self._state.status_line
        return line.render().row(0) if line else None

    @property
    def reporting(self) -> Reporting:
        """What the real terminal must report. Pastes are always marked, to tell them from keys."""
        focus = self.modes.focus_reports and self._state.traits.modern
        return Reporting(self.modes.mouse, bracketed_paste=True, focus=focus)

    def take_replies(self) -> bytes:
        """The terminal's answers to the program since the last call."""
        return self._state.take_replies()

    @property
    def size(self) -> Size:
        """The screen's rows and columns. A program can change the columns."""
        return self._screen.frame.size

    def resize(self, rows: int, columns: int) -> None:
        self._parser.commit()
        self._screen.resize(rows, columns)

    @property
    def scrollback(self) -> Sequence[Row]:
        """The rows that have left the top of the screen, oldest first."""
        return list(map(as_row, self._screen.scrollback))

    @property
    def unknown_count(self) -> int:
        return self._state.unknown_count


def _restyle(frame: Frame, change: Callable[[int], int]) -> None:
    for number in range(frame.rows):
        frame.set_row(number, frame.row(number).restyled(change))
