"""Raw access to a terminal that has no description yet."""

import contextlib
import re
import time
from collections.abc import Iterator
from typing import Self

from robots.crt import Line
from robots.crt.links.link import Link

_PIECE = 8
_TELNET = re.compile(rb"\xff(?:[\xfb-\xfe].|\xfa.*?\xff\xf0|[\xf0-\xf9])", re.DOTALL)
_GAP_SECONDS = 0.15
_STUCK_SECONDS = 10


class Wire:
    """Bytes out at the line's pace, and bytes in. Ctrl-C raises KeyboardInterrupt."""

    def __init__(self, link: Link) -> None:
        self.link = link
        line = link.line
        self.byte_seconds = line.byte_seconds if line else 0.0
        self._input = b""
        self._stopped = False

    def _listen(self, timeout: float | None) -> None:
        for byte in _TELNET.sub(b"", self.link.receive(timeout)):
            byte &= 127
            if byte == 3:
                raise KeyboardInterrupt
            if byte in b"\x11\x13" and (not self.link.line or self.link.line.flow == "xonxoff"):
                self._stopped = byte == 0x13
            elif byte:
                self._input += bytes([byte])

    def write(self, data: bytes) -> None:
        size = _PIECE if self.link.paced else len(data) or 1
        for at in range(0, len(data), size):
            # At a wrong baud rate, noise can pass for an XOFF that no XON will follow.
            give_up = time.monotonic() + _STUCK_SECONDS
            while self._stopped and (left := give_up - time.monotonic()) > 0:
                self._listen(left)
            self._stopped = False
            piece = data[at : at + size]
            self.link.send_all(piece, _STUCK_SECONDS)
            due = time.monotonic() + len(piece) * self.byte_seconds * self.link.paced
            while (left := due - time.monotonic()) > 0:
                self._listen(left)

    def read_byte(self, timeout: float | None = None) -> bytes:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not self._input:
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                break
            self._listen(left)
        byte, self._input = self._input[:1], self._input[1:]
        return byte

    def read_burst(self, timeout: float | None) -> bytes:
        """What one key or one answer sends: bytes until a pause, and not without end."""
        data = self.read_byte(timeout)
        while 0 < len(data) < 128 and (
            byte := self.read_byte(_GAP_SECONDS + 3 * self.byte_seconds)
        ):
            data += byte
        return data

    def discard_input(self) -> None:
        self._listen(0)
        self._input = b""


class Target:
    """The terminal being described: on a port, at the end of a given wire, or the console."""

    def __init__(self, line: Line | None = None, wire: Wire | None = None) -> None:
        self.line = line
        self._wire = wire
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @contextlib.contextmanager
    def open(self) -> Iterator[Wire]:
        if self._wire is None and self.line:
            from robots.crt.links.serial_line import open_line

            # The port stays open, since closing it drops DTR and hangs up a modem.
            self._wire = Wire(self._cleanup.enter_context(contextlib.closing(open_line(self.line))))
        if self._wire:
            yield self._wire
            return
        from robots.crt.links.console import ConsoleLink

        # The console goes back to its own line editing for each question.
        with contextlib.closing(ConsoleLink()) as link:
            yield Wire(link)
