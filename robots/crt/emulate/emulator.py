"""An emulator of any described terminal: bytes in, a frame out, and keys back."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..describe.description import Description
from ..describe.library import find
from ..draw.frame import Frame, Size
from ..draw.row import Row
from ..input.keys import Press
from .ecma import Ecma, Model
from .ecma_parser import Parser
from .keyboard import Keyboard
from .screen import Screen
from .state import Modes, Outbox
from .table import Table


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
        self._screen = screen = Screen(*(size or (description.rows, description.columns)))
        self._keyboard = Keyboard(description, self.modes)
        self._table = None
        if description.emulator and description.ansi:
            screen.erases_in_colour = True
            self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            model = Model(colour=True, modern=True)
            self._parser = Parser(Ecma(screen, self.modes, self._outbox, model))
        else:
            self._table = Table(replace(description, rows=screen.rows, columns=screen.columns))

    def feed(self, data: bytes) -> None:
        if self._table:
            self._table.feed(data)
        else:
            self._parser.feed(self._decode(data))

    @property
    def frame(self) -> Frame:
        """The screen as it looks now."""
        if self._table:
            return self._table.frame.copy()
        bell = self._screen.frame.bell
        frame = self._screen.snapshot()
        self._screen.frame.bell = bell
        return frame

    def snapshot(self) -> Frame:
        """The same, but a bell that has rung is in only one snapshot."""
        frame = self.frame
        (self._table or self._screen).frame.bell = False
        return frame

    def take_replies(self) -> bytes:
        """The terminal's answers to the program since the last call."""
        return self._outbox.take_replies()

    def key_bytes(self, press: Press) -> bytes:
        """What this terminal sends for a key or click, in its present modes."""
        return self._keyboard.encode(press)

    def resize(self, rows: int, columns: int) -> None:
        self._screen.resize(rows, columns)

    @property
    def scrollback(self) -> Sequence[Row]:
        """The rows that have left the top of the screen, oldest first."""
        return self._screen.scrollback

    @property
    def unknown_count(self) -> int:
        return self._outbox.unknown_count
