"""The emulated back end: a described terminal, shown in a window on another terminal."""

import contextlib

from .describe.description import Description
from .draw.frame import Frame
from .draw.style import Style
from .emulate.emulator import Emulator
from .errors import CrtError
from .input.keys import Click, Key
from .links.line import Line
from .links.link import Link
from .terminal import Terminal

_PLAIN_KEYS = {"enter": b"\r", "tab": b"\t", "backspace": b"\x7f", "escape": b"\x1b"}


class EmulatedLink(Link):
    """Bytes sent here appear on `host`; keys pressed there come back in the terminal's codes."""

    def __init__(self, host: Terminal, description: Description, line: Line) -> None:
        super().__init__(line)
        self._host = host
        self._description = description
        self._caption = f" {description.title or description.name}, {line.baud} baud "
        self._corner = (0, 0)
        self._mouse = "mouse_on" in description.output
        with contextlib.ExitStack() as cleanup:
            cleanup.enter_context(host)
            # Before the emulator is made, which costs in proportion to its screen.
            if not self._fits():
                raise CrtError(self._too_small())
            self._emulator = Emulator(description)
            self._cleanup = cleanup.pop_all()

    def _fits(self) -> bool:
        screen = self._description
        return self._host.rows >= screen.rows and self._host.columns >= screen.columns

    def _too_small(self) -> str:
        wanted, host = self._description, self._host
        return (
            f"an emulated {wanted.name} needs a window of {wanted.rows}x{wanted.columns}; "
            f"enlarge this one from {host.rows}x{host.columns}"
        )

    def _picture(self) -> Frame:
        screen, frame = self._emulator.snapshot(), self._host.frame()
        if not self._fits():
            frame.put(0, 0, f"Enlarge to {screen.rows}x{screen.columns}")
            return frame
        top, left = (frame.rows - screen.rows) // 2, (frame.columns - screen.columns) // 2
        self._corner = top, left
        if top and left:
            for row in range(top - 1, top + screen.rows + 1):
                frame.put(row, left - 1, " " * (screen.columns + 2), Style.HIGHLIGHT)
            frame.put(top + screen.rows, left + 1, self._caption, Style.HIGHLIGHT)
        frame.paste(top, left, screen)
        frame.cursor_hidden, frame.bell = screen.cursor_hidden, screen.bell
        frame.cursor = top + screen.cursor[0], left + screen.cursor[1]
        return frame

    def send(self, data: bytes) -> int:
        self._emulator.feed(data)
        return len(data)

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        self._host.show(self._picture(), mouse=self._mouse)
        redraws = self._host.redraws
        key = self._host.read(timeout, until_redraw=True)
        if self._host.redraws != redraws:
            self.alerts.append("redraw")
        return b"" if key is None else self._encode(key)

    def _encode(self, key: Key) -> bytes:
        description = self._description
        if isinstance(key, Click):
            row, column = key.row - self._corner[0], key.column - self._corner[1]
            return b"\x1b[<0;%d;%dM" % (column + 1, row + 1) if min(row, column) >= 0 else b""
        if description.keys.get(key):
            return description.keys[key][0]
        if key.startswith("ctrl-"):
            return bytes([ord(key[-1]) & 31])
        if key.startswith("keypad_") or len(key) == 1:
            return (key[-1] if description.lower_case else key[-1].upper()).encode()
        return _PLAIN_KEYS.get(key, b"")

    def close(self) -> None:
        self._cleanup.close()
