"""A TCP connection as a channel."""

import contextlib
import socket

from .channel import Channel

_CONNECT_SECONDS = 5


class SocketChannel(Channel):
    """pyserial's own would drop what the server says first, and sleep when it closes."""

    why_ended = "the other end closed the connection"

    def __init__(self, host: str, number: int) -> None:
        self._socket = socket.create_connection((host, number), _CONNECT_SECONDS)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self.reader = self.writer = self._socket.fileno()

    def read(self) -> bytes:
        return self._socket.recv(4096)

    def write(self, data: bytes) -> int:
        return self._socket.send(data)

    def close(self) -> None:
        close_gently(self._socket)


def close_gently(connection: socket.socket) -> None:
    with connection, contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
        # Closing with input unread resets the connection, which can lose our last bytes.
        connection.recv(65536)
