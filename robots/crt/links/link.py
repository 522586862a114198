"""What a back end must do, and the part that those with file descriptors share."""

import contextlib
import fcntl
import os
import select
import struct
import termios
import time
from abc import ABC, abstractmethod

from ..errors import LineError
from .line import Line

_MOST_QUEUED = 64  # bytes left with the driver; more could not be recalled or skipped
_HELD_POLL_SECONDS = 0.05


class Link(ABC):
    """A two-way byte channel to a terminal. Any method may raise LineError."""

    def __init__(self, line: Line | None = None, paced: bool = True) -> None:
        """Without a `line`, output is neither filled nor paced."""
        self.line = line
        self.paced = paced and line is not None
        # "redraw" and "suspend": requests that came some other way than by a key.
        self.alerts: list[str] = []

    @abstractmethod
    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        """Wait for input, an alert or the timeout, and return the input."""

    @abstractmethod
    def send(self, data: bytes) -> int:
        """Send what fits without waiting, and return how much that was."""

    @abstractmethod
    def close(self) -> None:
        """Leave the line as it was found, without waiting for ever."""

    def size(self) -> tuple[int, int] | None:
        """Rows and columns, where the link knows them."""
        return None

    def held(self) -> bool:
        """Whether flow control below this layer has stopped output."""
        return False

    def restart(self) -> None:  # noqa: B027
        """Drop output not yet sent, and undo an XOFF."""

    def hung_up(self, cause: str) -> None:
        """The call has dropped, although the port is still open."""
        raise LineError(f"lost {self.line.port if self.line else 'the terminal'} ({cause})")

    def can_suspend(self) -> bool:
        return False

    def suspend(self) -> None:  # noqa: B027
        """Give the terminal back to the shell until the program is continued."""

    def send_all(self, data: bytes, patience: float = 1.0) -> None:
        """Send `data`, giving up if the line takes none of it for `patience` seconds."""
        deadline = time.monotonic() + patience
        while data and time.monotonic() < deadline:
            if sent := self.send(data):
                data, deadline = data[sent:], time.monotonic() + patience
            else:
                time.sleep(0.01)


class DescriptorLink(Link):
    """A link over file descriptors that do not block."""

    def __init__(
        self, name: str, reader: int, writer: int, line: Line | None, paced: bool = True
    ) -> None:
        super().__init__(line, paced)
        self.name = name
        self.reader = reader
        self.writer = writer
        self.wakers: list[int] = []
        self._is_tty = os.isatty(writer)

    def lost(self, cause: object) -> LineError:
        return LineError(f"lost {self.name} ({getattr(cause, 'strerror', None) or cause})")

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        if until_writable and self._queued() > _MOST_QUEUED:
            # A driver with a backlog still calls itself writable.
            until_writable, timeout = False, min(timeout or 1, _HELD_POLL_SECONDS)
        writers = [self.writer] if until_writable else []
        try:
            ready = select.select([self.reader, *self.wakers], writers, [], timeout)[0]
            for waker in set(ready) & set(self.wakers):
                os.read(waker, 256)
            if self.reader not in ready:
                return b""
            data = os.read(self.reader, 4096)
        except BlockingIOError:
            return b""
        except OSError as error:
            raise self.lost(error) from None
        if not data:
            raise self.lost("unplugged, hung up, or read by another program such as getty")
        return data

    def send(self, data: bytes) -> int:
        try:
            return 0 if self.held() else os.write(self.writer, data)
        except BlockingIOError:
            return 0
        except OSError as error:
            raise self.lost(error) from None

    def _queued(self) -> int:
        if self._is_tty:
            with contextlib.suppress(OSError):
                count = fcntl.ioctl(self.writer, termios.TIOCOUTQ, bytes(4))
                return int(struct.unpack("i", count)[0])
        return 0

    def held(self) -> bool:
        return self._queued() > _MOST_QUEUED or not select.select([], [self.writer], [], 0)[1]

    def restart(self) -> None:
        if not self._is_tty:
            return
        with contextlib.suppress(termios.error):
            if self._queued():
                termios.tcflush(self.writer, termios.TCOFLUSH)
            # Linux honours TCOON only after a TCOOFF of our own.
            termios.tcflow(self.writer, termios.TCOOFF)
            termios.tcflow(self.writer, termios.TCOON)

    def drain(self) -> None:
        """Wait while the driver makes progress; closing a stopped port would block for ever."""
        queued = self._queued()
        while queued:
            time.sleep(max(0.05, 30 / (self.line.baud if self.line else 9600)))
            queued, before = self._queued(), queued
            if queued >= before:
                self.restart()
                return
