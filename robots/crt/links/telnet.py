"""Telnet on a socket, for either end.

telnetlib3 is used only as a state machine. Its asyncio client drops unread input when the server
closes, and our server must limit a caller's input before it is parsed.
"""

import logging
import socket
from collections.abc import Collection
from typing import Any

from telnetlib3 import telopt
from telnetlib3.stream_writer import TelnetWriter

from .address import TELNET_FORM, Address, AddressError, parse
from .channel_link import ChannelLink
from .sockets import SocketChannel, connect

_USUAL_PORT = 23
_MOST_UNSENT = 64 * 1024
_LONGEST_SUBNEGOTIATION = 128
_ALL_OPTIONS = {bytes([number]) for number in range(256)}
_RETURN = 13

logging.getLogger("telnetlib3").addHandler(logging.NullHandler())  # or it prints on our screen


class _Transport:
    """A buffer with as much of asyncio's transport and protocol as TelnetWriter uses."""

    def __init__(self) -> None:
        self.unsent = bytearray()

    def write(self, data: bytes) -> None:
        if len(self.unsent) < _MOST_UNSENT:
            self.unsent += data

    def is_closing(self) -> bool:
        return False

    def get_extra_info(self, _name: str, default: object = None) -> object:
        return default


class TelnetLink(ChannelLink):
    """One end of a telnet connection. No method waits.

    Outside binary mode, a CR travels as CR NUL (RFC 854). Only a server sends CR LF, since a
    server such as BusyBox's takes that pair for Return, and drops the LF.
    """

    def __init__(
        self,
        connection: socket.socket,
        *,
        server: bool,
        ours: Collection[bytes],
        theirs: Collection[bytes],
    ) -> None:
        """It agrees to the options in `ours` and `theirs`, and refuses all others."""
        super().__init__(self.name, SocketChannel(connection), None)
        # A server's caller may be a raw socket, which must get no NUL after CR.
        self.speaks_telnet = not server
        self._data = bytearray()
        self._after_return = False
        self._subnegotiated = 0
        self._transport = _Transport()
        stand_in: Any = self._transport
        self._telnet = telnet = TelnetWriter(stand_in, stand_in, client=not server, server=server)
        telnet.compression = False
        telnet.always_wont, telnet.always_dont = _ALL_OPTIONS - {*ours}, _ALL_OPTIONS - {*theirs}

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        data = self.interpret(self.receive_raw())
        self._flush()  # The answers to its commands go at once.
        return data

    def interpret(self, received: bytes) -> bytes:
        """Obey the telnet commands, and return the rest."""
        for code in received:
            if self._is_data(code):
                if code or not self._after_return:
                    self._data.append(code)
                self._after_return = code == _RETURN and not self._receives_binary()
        data = bytes(self._data)
        self._data.clear()
        return data

    def _receives_binary(self) -> bool:
        return self._telnet.remote_option.enabled(telopt.BINARY)

    def _is_data(self, code: int) -> bool:
        telnet = self._telnet
        is_data = self._feed(bytes([code]))
        self.speaks_telnet |= not is_data
        self._subnegotiated = self._subnegotiated + 1 if telnet.cmd_received == telopt.SB else 0
        if self._subnegotiated > _LONGEST_SUBNEGOTIATION and not telnet.iac_received:
            # Noise can begin one, which would swallow all that follows. Any other command ends it.
            self._feed(telopt.IAC)
            self._feed(telopt.NOP)
        return is_data

    def _feed(self, byte: bytes) -> bool:
        try:
            return self._telnet.feed_byte(byte)
        except Exception:  # A malformed command makes the library raise almost anything.
            return False

    def send(self, data: bytes) -> int:
        if self.held():
            return 0
        self.write(data)
        return len(data)

    def write(self, data: bytes) -> None:
        """Send `data` after whatever waits."""
        if self.speaks_telnet and not self._telnet.local_option.enabled(telopt.BINARY):
            data = data.replace(b"\r", b"\r\0")
            if self._telnet.server:
                data = data.replace(b"\r\0\n", b"\r\n")
        self._transport.unsent += data.replace(telopt.IAC, telopt.IAC * 2)
        self._flush()

    def held(self) -> bool:
        self._flush()
        return bool(self._transport.unsent)

    def _flush(self) -> None:
        """Send as much of what waits as the socket takes."""
        unsent = self._transport.unsent
        try:
            while unsent:
                del unsent[: self._channel.write(bytes(unsent))]
        except BlockingIOError:
            pass
        except OSError as error:
            unsent.clear()
            raise self.lost(error) from None


class TelnetClient(TelnetLink):
    """A connection to telnet://HOST[:PORT], which gives the server a terminal's type and size."""

    def __init__(
        self,
        url: str,
        terminal: str,
        size: tuple[int, int],
        connection: socket.socket | None = None,
    ) -> None:
        """With a `connection` nothing is dialled, and `url` is only its name in messages."""
        # We refuse line editing, our environment, compression and the MUDs' extensions.
        ours = telopt.BINARY, telopt.SGA, telopt.TTYPE, telopt.NAWS
        theirs = telopt.BINARY, telopt.SGA, telopt.ECHO
        if connection is None:
            address = telnet_address(url)
            connection = connect(url, address.host, address.number)
        super().__init__(connection, server=False, ours=ours, theirs=theirs)
        self.name, self.terminal, self._size = url, terminal, size
        self._telnet.set_ext_send_callback(telopt.TTYPE, lambda: self.terminal)
        self._telnet.set_ext_send_callback(telopt.NAWS, lambda: self._size)
        # File transfers need every byte to pass unchanged.
        self._telnet.iac(telopt.WILL, telopt.BINARY)
        self._telnet.iac(telopt.DO, telopt.BINARY)
        self._flush()

    def resize(self, size: tuple[int, int]) -> None:
        self._size = size
        if self._telnet.local_option.enabled(telopt.NAWS):
            self._telnet.handle_do(telopt.NAWS)  # which sends the size
            self._flush()

    def send_break(self) -> bool:
        self._telnet.send_iac(telopt.IAC + telopt.BRK)
        self._flush()
        return True


def telnet_address(url: str) -> Address:
    place = url.partition("://")[2].removesuffix("/")
    if ":" not in place.rpartition("]")[2]:
        place += f":{_USUAL_PORT}"
    try:
        return parse(f"socket://{place}")
    except AddressError:
        raise AddressError(
            f"cannot open {url[:200]}; check the address against {TELNET_FORM}"
        ) from None
