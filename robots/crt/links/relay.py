"""Threads that let `select` wait on a device that offers only blocking calls."""

import contextlib
import queue
import socket
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from .channel import Channel

if TYPE_CHECKING:
    import serial

READ_SECONDS = 0.1  # the longest that a relayed read may block, and so delay closing
_PIECE = 32
_LAST_WRITE_SECONDS = 0.1
_BREAK_SECONDS = 1.5  # An RFC 2217 server confirms both its start and its end.
_CLOSE_SECONDS = 0.5


class Mailbox:
    """A socket pair that carries bytes from another thread. Every system can select a socket."""

    def __init__(self) -> None:
        self._out, self._in = socket.socketpair()
        with contextlib.suppress(OSError):  # The pair is TCP only on some systems.
            self._in.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.descriptor = self._out.fileno()

    def put(self, data: bytes) -> None:
        if data:
            self._in.sendall(data)

    def take(self) -> bytes:
        return self._out.recv(4096)

    def close(self) -> None:
        self._in.close()
        self._out.close()


class Relay(Mailbox):
    """A thread that calls a blocking `read` again and again, and posts what it returns."""

    def __init__(self, read: Callable[[], bytes]) -> None:
        super().__init__()
        self._open = True
        self._thread = threading.Thread(target=self._run, args=(read,), daemon=True)
        self._thread.start()

    def _run(self, read: Callable[[], bytes]) -> None:
        # A port that is going away makes pyserial raise almost anything.
        with self._in, contextlib.suppress(Exception):
            while self._open:
                self.put(read())

    def close(self) -> None:
        self._open = False
        self._out.close()  # The thread closes its own end.
        self._thread.join(5 * READ_SECONDS)


class RelayedPort(Channel):
    """A pyserial port that has no descriptor, read and written by threads.

    Its timeout must be READ_SECONDS.
    """

    def __init__(
        self, port: "serial.SerialBase", cancel_write: Callable[[], None] | None = None
    ) -> None:
        self.port: serial.SerialBase = port
        self._cancel_write = cancel_write
        self._input = Relay(lambda: port.read(getattr(port, "in_waiting", 0) or 1))
        self.reader = self._input.descriptor
        # Each piece of output, with the number of bytes up to its end. None ends the thread.
        self._pieces: queue.SimpleQueue[tuple[bytes, int] | None] = queue.SimpleQueue()
        self._accepted = self._written = self._discarded = 0  # counted in the same way
        self._writer = threading.Thread(target=self._write_for_ever, daemon=True)
        self._writer.start()

    def _write_for_ever(self) -> None:
        with contextlib.suppress(Exception):
            for piece, end in iter(self._pieces.get, None):
                if end > self._discarded:
                    self.port.write(piece)
                self._written = end

    def read(self) -> bytes:
        return self._input.take()

    def write(self, data: bytes) -> int:
        if not self._writer.is_alive():
            raise OSError("it takes no more output")
        for start in range(0, len(data), _PIECE):
            piece = data[start : start + _PIECE]
            self._accepted += len(piece)
            self._pieces.put((piece, self._accepted))
        return len(data)

    def queued(self) -> int:
        done = max(self._written, self._discarded)
        return self._accepted - done if self._writer.is_alive() else 0

    def discard(self) -> None:
        self._discarded = self._accepted
        if self._written < self._accepted and self._cancel_write:
            self._cancel_write()

    def send_break(self) -> bool:
        if not _succeeds_within(_BREAK_SECONDS, self.port.send_break):
            raise TimeoutError
        return True

    def close(self) -> None:
        self.discard()
        self._pieces.put(None)
        self._writer.join(_LAST_WRITE_SECONDS)
        self._input.close()
        _succeeds_within(_CLOSE_SECONDS, self.port.close)


def _succeeds_within(seconds: float, call: Callable[[], None]) -> bool:
    """Run a call that may block in a thread, and wait for it only so long."""
    succeeded = threading.Event()

    def run() -> None:
        with contextlib.suppress(Exception):
            call()
            succeeded.set()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    return succeeded.is_set()
