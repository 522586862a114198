"""A telnet connection as a channel. telnetlib3 speaks the protocol, with no event loop."""

import logging
from typing import Any

from telnetlib3 import telopt
from telnetlib3.stream_writer import TelnetWriter

from ..errors import LineError
from .address import AddressError, parse
from .sockets import SocketChannel

_USUAL_PORT = 23
_MOST_UNSENT = 64 * 1024
# All else is refused: line editing, our environment, compression and the MUDs' extensions.
_OURS = {telopt.BINARY, telopt.SGA, telopt.TTYPE, telopt.NAWS}
_THEIRS = {telopt.BINARY, telopt.SGA, telopt.ECHO}
ALL_OPTIONS = {bytes([number]) for number in range(256)}

logging.getLogger("telnetlib3").addHandler(logging.NullHandler())  # or it prints on our screen


class Outbox:
    """As much of an asyncio transport, and of a protocol, as TelnetWriter uses."""

    def __init__(self) -> None:
        self.data = bytearray()

    def write(self, data: bytes) -> None:
        if len(self.data) < _MOST_UNSENT:
            self.data += data

    def is_closing(self) -> bool:
        return False

    def get_extra_info(self, _name: str, default: object = None) -> object:
        return default


def feed(telnet: TelnetWriter, byte: bytes) -> bool:
    """Give the protocol a received byte, and return whether it is data."""
    try:
        return telnet.feed_byte(byte)
    except Exception:  # A malformed command makes the library raise almost anything.
        return False


class TelnetChannel(SocketChannel):
    """Outside binary mode, a lone CR travels as CR NUL (RFC 854)."""

    def __init__(self, host: str, number: int, terminal: str, size: tuple[int, int]) -> None:
        super().__init__(host, number)
        self._size = size
        self._after_return = False
        self._outbox = Outbox()
        stand_in: Any = self._outbox
        self._telnet = telnet = TelnetWriter(stand_in, stand_in, client=True)
        telnet.compression = False
        telnet.always_wont, telnet.always_dont = ALL_OPTIONS - _OURS, ALL_OPTIONS - _THEIRS
        telnet.set_ext_send_callback(telopt.TTYPE, lambda: terminal)
        telnet.set_ext_send_callback(telopt.NAWS, lambda: self._size)

    def read(self) -> bytes:
        received = super().read()
        data = bytearray()
        for code in received:
            if feed(self._telnet, bytes([code])):
                if code or not self._after_return:
                    data.append(code)
                binary = self._telnet.remote_option.enabled(telopt.BINARY)
                self._after_return = code == 13 and not binary
        self._flush()
        if received and not data:
            raise BlockingIOError  # Nothing would mean that the other end has gone.
        return bytes(data)

    def write(self, data: bytes) -> int:
        self._flush()
        if self._outbox.data:
            return 0
        binary = self._telnet.local_option.enabled(telopt.BINARY)
        self._telnet.write(data if binary else data.replace(b"\r", b"\r\0"))
        self._flush()
        return len(data)

    def _flush(self) -> None:
        try:
            while self._outbox.data:
                del self._outbox.data[: super().write(bytes(self._outbox.data))]
        except BlockingIOError:
            pass

    def resize(self, size: tuple[int, int]) -> None:
        self._size = size
        if self._telnet.local_option.enabled(telopt.NAWS):
            self._telnet.handle_do(telopt.NAWS)  # which sends the size
            self._flush()

    def send_break(self) -> bool:
        self._telnet.send_iac(telopt.IAC + telopt.BRK)
        self._flush()
        return True


def dial(url: str, terminal: str, size: tuple[int, int]) -> TelnetChannel:
    """Connect to telnet://HOST[:PORT], as this terminal."""
    place = url.partition("://")[2].removesuffix("/")
    if ":" not in place.rpartition("]")[2]:
        place += f":{_USUAL_PORT}"
    try:
        address = parse(f"socket://{place}")
    except AddressError:
        raise AddressError(
            f"cannot open {url[:200]}; check the address against telnet://HOST[:PORT]"
        ) from None
    try:
        return TelnetChannel(address.host, address.number, terminal, size)
    except OSError as error:
        raise LineError(
            f"cannot open {url} ({error.strerror or 'no answer'}); "
            "check the address and that the server is running"
        ) from None
