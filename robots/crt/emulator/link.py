"""The link behind the games' --emulate: an emulated terminal, shown on the console."""

import contextlib
import time

from ..describe.description import Description
from ..draw.frame import Frame
from ..errors import CrtError
from ..input.keys import PASTE_END, PASTE_START, Paste, is_extra_key
from ..links import console
from ..links.line import Line
from ..links.link import Link
from ..terminal import Terminal
from ..widgets.runner import draw_too_small
from .bezel import Bezel, caption_for, phosphor_for
from .emulator import Emulator


class EmulatedLink(Link):
    """A link whose far end is an emulator, which is drawn on the console.

    `real` describes the console. Its keys are received in the emulated terminal's codes.
    """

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
            # Check first, since making an emulator costs in proportion to its screen.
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
            draw_too_small(frame, (screen.rows, screen.columns))
            self._bezel.end_caption()
            return frame
        size = self._host.rows, self._host.columns
        return self._bezel.picture(self._emulator.snapshot(), size, time.monotonic())

    def send(self, data: bytes) -> int:
        self._emulator.feed(data)
        return len(data)

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        self._host.show(self._picture(), mouse=self._mouse, bracketed_paste=True)
        redraws = self._host.redraws
        if (ends := self._bezel.caption_ends) is not None:
            left = max(0.0, ends - time.monotonic())
            timeout = left if timeout is None else min(timeout, left)
        key = self._host.read(timeout, until_redraw=True)
        if self._host.redraws != redraws:
            self.alerts.append("redraw")
        if key is None or (is_extra_key(key) and key not in self._description.keys):
            return b""
        if key in ("q", "Q") and not self._fits():
            key = "ctrl-c"  # The program leaves, and keeps its game.
        self._bezel.end_caption()
        if isinstance(key, Paste):  # Our own decoder knows the markers, whatever is emulated.
            return PASTE_START + self._emulator.keyboard.encode_text(key.text) + PASTE_END
        return self._emulator.keyboard.encode_key(key, self._bezel.corner)

    def close(self) -> None:
        self._cleanup.close()
