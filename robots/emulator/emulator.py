"""An emulator of any described terminal: bytes in, a frame out, and keys back."""

from collections.abc import Callable, Sequence

from ..crt.describe.description import Description
from ..crt.describe.library import find
from ..crt.draw.frame import Frame, Size
from ..crt.draw.row import Row
from ..crt.draw.style import Style
from ..crt.input.keys import Press
from .keyboard import Keyboard
from .learning import learn
from .machine import TerminalState
from .model import agreeing_entry, model_of
from .reader import Reader
from .screen import Screen
from .state import Modes, Outbox


def modern_description() -> Description:
    """The terminal that is emulated when none is named. It takes UTF-8."""
    return find("xterm-256color")


class Emulator:
    def __init__(
        self,
        description: Description,
        *,
        size: Size | None = None,
        log: Callable[[bytes], None] | None = None,
    ) -> None:
        """`log` is given each sequence that is not understood."""
        self.description = description
        self.modes = Modes()
        self._outbox = Outbox(log)
        size = size or (description.rows, description.columns)
        entry = agreeing_entry(description)
        model = model_of(description, entry, size)
        self._screen = Screen(*size)
        self._machine = TerminalState(self._screen, self.modes, self._outbox, model)
        self._reader = Reader(self._machine, learn(description, entry, model, size))
        self._keyboard = Keyboard(description, entry, model, self.modes)

    def feed(self, data: bytes) -> None:
        self._reader.feed(data)

    @property
    def frame(self) -> Frame:
        """The screen as it looks now."""
        return self._screen.picture()

    def snapshot(self, room: int = 0) -> Frame:
        """The same, but a bell that has rung is in only one snapshot.

        A status line is added below it if there is `room` for one row more.
        """
        frame = self.frame
        self._screen.frame.bell = False
        status = self.status_line
        if status and 1 in status.non_blank() and room > frame.rows:
            frame = frame.with_row(status)
        if self.modes.reverse_screen:
            for number in range(frame.rows):
                cells, styles = frame.row(number)
                frame.set_row(number, Row(cells, tuple(style ^ Style.REVERSE for style in styles)))
        return frame

    @property
    def status_line(self) -> Row | None:
        """The row below the screen, on a terminal that has one and while it is on."""
        line = self._machine.status_line
        return line.picture().row(0) if line else None

    def take_replies(self) -> bytes:
        """The terminal's answers to the program since the last call."""
        return self._outbox.take_replies()

    def key_bytes(self, press: Press) -> bytes:
        """What this terminal sends for a key or click, in its present modes."""
        return self._keyboard.encode(press)

    def resize(self, rows: int, columns: int) -> None:
        self._reader.settle()
        self._screen.resize(rows, columns)

    @property
    def scrollback(self) -> Sequence[Row]:
        """The rows that have left the top of the screen, oldest first."""
        return self._screen.scrollback

    @property
    def unknown_count(self) -> int:
        return self._outbox.unknown_count
