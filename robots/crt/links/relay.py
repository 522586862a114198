"""Threads that let `select` wait on a device that offers only blocking calls."""

import contextlib
import socket
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from .channel import Channel

if TYPE_CHECKING:
    import serial

READ_SECONDS = 0.1  # the longest that a relayed read may block, and so delay closing
_PIECE = 32
_LAST_WRITE_SECONDS = 1.0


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

    def end(self) -> None:
        self._in.close()

    def take(self) -> bytes:
        return self._out.recv(4096)

    def close(self) -> None:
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
        with contextlib.suppress(Exception):
            while self._open:
                self.put(read())
        self.end()

    def close(self) -> None:
        self._open = False
        super().close()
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
        self._changed = threading.Condition()
        self._unsent = bytearray()
        self._in_flight = 0
        self._open = True
        self._writer = threading.Thread(target=self._write_for_ever, daemon=True)
        self._writer.start()

    def _write_for_ever(self) -> None:
        with contextlib.suppress(Exception):
            while piece := self._next_piece():
                self.port.write(piece)
        with self._changed:
            self._open, self._in_flight = False, 0
            self._unsent.clear()

    def _next_piece(self) -> bytes:
        with self._changed:
            self._in_flight = 0
            self._changed.wait_for(lambda: self._unsent or not self._open)
            piece = bytes(self._unsent[:_PIECE])
            del self._unsent[:_PIECE]
            self._in_flight = len(piece)
            return piece

    def read(self) -> bytes:
        return self._input.take()

    def write(self, data: bytes) -> int:
        with self._changed:
            if not self._open:
                raise OSError("it takes no more output")
            self._unsent += data
            self._changed.notify()
        return len(data)

    def queued(self) -> int:
        with self._changed:
            return len(self._unsent) + self._in_flight

    def discard(self) -> None:
        with self._changed:
            self._unsent.clear()
            if self._in_flight and self._cancel_write:
                self._cancel_write()

    def send_break(self) -> bool:
        self.port.send_break()
        return True

    def close(self) -> None:
        with self._changed:
            self._open = False
            self._changed.notify()
        self.discard()
        self._writer.join(_LAST_WRITE_SECONDS)
        self._input.close()
        self.port.close()
