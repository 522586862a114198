"""A TCP or Unix connection as a channel."""

import contextlib
import ipaddress
import socket

from ..errors import LineError
from .channel import Channel

_CONNECT_SECONDS = 5


def connect(url: str, host: str, port: int) -> socket.socket:
    try:
        return socket.create_connection((host, port), _CONNECT_SECONDS)
    except OSError as error:
        raise LineError(explain_no_connection(url, error)) from None


def explain_no_connection(url: str, error: BaseException | None) -> str:
    cause = getattr(error, "strerror", None) or "no answer"
    return f"cannot open {url} ({cause}); check the address and that the server is running"


def parse_ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Raises ValueError. An IPv6 address's zone can be any text, so it is left out."""
    return ipaddress.ip_address(text.partition("%")[0])


class SocketChannel(Channel):
    """A connected socket. pyserial's own drops what a server says first, and sleeps on closing."""

    why_ended = "the other end closed the connection"

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        connection.setblocking(False)
        if connection.family in (socket.AF_INET, socket.AF_INET6):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self.reader: int = connection.fileno()
        self.writer = self.reader

    def read(self) -> bytes:
        return self._socket.recv(4096)

    def write(self, data: bytes) -> int:
        return self._socket.send(data)

    def close(self) -> None:
        with self._socket, contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            # Closing with input unread resets the connection, which can lose our last bytes.
            self._socket.recv(65536)
