"""The emulated back end: a described terminal, shown in a window on another terminal."""

import contextlib
import time

from ..crt.describe.description import Description
from ..crt.draw.frame import Frame
from ..crt.errors import CrtError
from ..crt.input.keys import Click, Key
from ..crt.links import console
from ..crt.links.line import Line
from ..crt.links.link import Link
from ..crt.terminal import Terminal
from .bezel import Bezel, caption_for, phosphor_for
from .emulator import Emulator

_PLAIN_KEYS = {"enter": b"\r", "tab": b"\t", "backspace": b"\x7f", "escape": b"\x1b"}


class EmulatedLink(Link):
    """Bytes sent here appear on the console, which is `real`; its keys come back translated."""

    def __init__(
        self, real: Description, description: Description, line: Line, phosphor: str | None = None
    ) -> None:
        super().__init__(line)
        link = console.ConsoleLink(emulator=real.emulator)
        self._host = host = Terminal(link, real, last_cell=True)
        self._description = description
        colours = phosphor_for(description, phosphor) if host.has_colour else None
        self._bezel = Bezel(caption_for(description, line), colours)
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
        if not self._fits():
            frame, screen = self._host.frame(), self._description
            frame.put(0, 0, f"Enlarge to {screen.rows}x{screen.columns}")
            self._bezel.end_caption()
            return frame
        size = self._host.rows, self._host.columns
        return self._bezel.picture(self._emulator.snapshot(), size, time.monotonic())

    def send(self, data: bytes) -> int:
        self._emulator.feed(data)
        return len(data)

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        self._host.show(self._picture(), mouse=self._mouse)
        redraws = self._host.redraws
        if (ends := self._bezel.caption_ends) is not None:
            left = max(0.0, ends - time.monotonic())
            timeout = left if timeout is None else min(timeout, left)
        key = self._host.read(timeout, until_redraw=True)
        if self._host.redraws != redraws:
            self.alerts.append("redraw")
        if key is None:
            return b""
        self._bezel.end_caption()
        return self._encode(key)

    def _encode(self, key: Key) -> bytes:
        description = self._description
        if isinstance(key, Click):
            row, column = key.row - self._bezel.corner[0], key.column - self._bezel.corner[1]
            return b"\x1b[<0;%d;%dM" % (column + 1, row + 1) if min(row, column) >= 0 else b""
        if description.keys.get(key) and key != "enter":  # That is the keypad's, not Return.
            return description.keys[key][0]
        if key.startswith("ctrl-"):
            return bytes([ord(key[-1]) & 31])
        if key.startswith("keypad_") or len(key) == 1:
            return (key[-1] if description.lower_case else key[-1].upper()).encode()
        return _PLAIN_KEYS.get(key, b"")

    def close(self) -> None:
        self._cleanup.close()
