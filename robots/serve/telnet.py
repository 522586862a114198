"""A caller's connection. telnetlib3 speaks the protocol, with no event loop."""

import socket
from typing import Any

from telnetlib3 import telopt
from telnetlib3.stream_writer import TelnetWriter

from ..crt import LineError
from ..crt.draw.frame import Size
from ..crt.links.link import Link
from ..crt.links.sockets import close_gently
from ..crt.links.telnet_client import ALL_OPTIONS, Outbox, feed
from .limits import Limits

# We echo, and need no go-ahead: together that is character mode (RFC 857 and 858).
_OURS = (telopt.ECHO, telopt.SGA, telopt.BINARY)
_ASKED = (telopt.TTYPE, telopt.NAWS)
_THEIRS = {*_ASKED, telopt.SGA, telopt.BINARY}
_LONGEST_SUBNEGOTIATION = 128
_RETURN, _INTERRUPT = 13, 3


class CallerLink(Link):
    """`receive` gives the bytes as they came, so that they can be rationed before `interpret`."""

    def __init__(self, connection: socket.socket, limits: Limits) -> None:
        super().__init__()
        self._socket, self._limits = connection, limits
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.backlog_bytes // 2)
        self.terminal: str | None = None  # the name that it gives
        self.negotiates = False
        self._size: Size | None = None
        self._data = bytearray()
        self._after_return = False
        self._subnegotiated = 0
        self._outbox = Outbox()
        stand_in: Any = self._outbox
        self._telnet = telnet = TelnetWriter(stand_in, stand_in, server=True)
        telnet.compression = False
        telnet.slc_simulated = False
        telnet.always_wont, telnet.always_dont = ALL_OPTIONS - set(_OURS), ALL_OPTIONS - _THEIRS
        telnet.set_ext_callback(telopt.TTYPE, self._hear_terminal)
        telnet.set_ext_callback(telopt.NAWS, self._hear_size)
        telnet.set_iac_callback(telopt.IP, lambda _: self._data.append(_INTERRUPT))
        telnet.set_iac_callback(telopt.AYT, lambda _: None)  # Its answer would spoil the screen.
        for option in _OURS:
            telnet.iac(telopt.WILL, option)
        for option in _ASKED:
            telnet.iac(telopt.DO, option)

    def _hear_terminal(self, name: str) -> None:
        self.terminal = name

    def _hear_size(self, rows: int, columns: int) -> None:
        # RFC 1073: 0 says that there is no value.
        limited = min(rows, self._limits.rows), min(columns, self._limits.columns)
        self._size = limited if rows and columns else None

    @property
    def refuses_its_type(self) -> bool:
        return self._telnet.remote_option.get(telopt.TTYPE) is False

    def size(self) -> Size | None:
        return self._size

    def descriptors(self) -> list[int]:
        return [self._socket.fileno()]

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        """It never waits."""
        try:
            data = self._socket.recv(4096)
        except BlockingIOError:
            return b""
        except OSError as error:
            raise LineError(f"lost ({error.strerror})") from None
        if not data:
            raise LineError("hung up")
        return data

    def interpret(self, received: bytes) -> bytes:
        """Obey the telnet commands, and return the rest. CR NUL is a CR (RFC 854)."""
        for code in received:
            if self._is_data(code):
                if code or not self._after_return:
                    self._data.append(code)
                self._after_return = code == _RETURN
        data = bytes(self._data)
        self._data.clear()
        return data

    def _is_data(self, code: int) -> bool:
        telnet = self._telnet
        is_data = feed(telnet, bytes([code]))
        self.negotiates |= not is_data
        self._subnegotiated = (self._subnegotiated + 1) * (telnet.cmd_received == telopt.SB)
        if self._subnegotiated > _LONGEST_SUBNEGOTIATION and not telnet.iac_received:
            # Noise can begin one, which would swallow every key. Any other command drops it.
            feed(telnet, telopt.IAC)
            feed(telnet, telopt.NOP)
        return is_data

    def send(self, data: bytes) -> int:
        if self.held():
            return 0
        self.write(data)
        return len(data)

    def write(self, data: bytes) -> None:
        """Send `data` after whatever waits."""
        if self.negotiates and not self._telnet.local_option.enabled(telopt.BINARY):
            data = data.replace(b"\r", b"\r\0").replace(b"\r\0\n", b"\r\n")
        self._outbox.data += data.replace(telopt.IAC, telopt.IAC * 2)
        self.held()

    def held(self) -> bool:
        """Send what waits, and return whether any is left."""
        waiting = self._outbox.data
        try:
            while waiting:
                del waiting[: self._socket.send(waiting)]
        except BlockingIOError:
            return True
        except OSError as error:
            raise LineError(f"lost ({error.strerror})") from None
        return False

    def close(self) -> None:
        close_gently(self._socket)
