"""What the emulated terminal is plugged into. Its bytes are raw, both ways."""

import contextlib
import re
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ..crt import Line, LineError
from ..crt.draw.frame import Size
from ..crt.links.host import system
from ..crt.links.link import Link
from .timing import Backoff, earliest

if TYPE_CHECKING:
    from ..crt.links.telnet_client import TelnetChannel

MOST_UNSENT = 4 * 1024 * 1024
_PIECE = 1024
_RETRY_SECONDS = 0.5
_XON, _XOFF = b"\x11", b"\x13"


class Peer(ABC):
    """A command, or a computer on a line. No method waits for it."""

    def __init__(self, link: Link | None, line: Line | None) -> None:
        self.link = link
        self.line = line
        self.ended = False
        self.transferring = False  # then every byte is data, ^S and ^Q too
        self.stopped = False  # by an XOFF
        self.trouble = ""  # why nothing can be heard from it for now
        self.unsent = bytearray()
        self._backoff = Backoff()

    def write(self, data: bytes) -> None:
        if self.link and len(self.unsent) < MOST_UNSENT:
            self.unsent += data
            self.send()

    def send(self) -> None:
        """Send what the link takes of all that was written."""
        count = 0
        if self.link and self.unsent and not self.stopped:
            try:
                count = self.link.send(bytes(self.unsent[:_PIECE]))
            except LineError:
                count = len(self.unsent)  # It shows again in `read`, after the last input.
            del self.unsent[:count]
        self._backoff.note(bool(self.unsent) and not self.stopped, moved=bool(count))

    def watched(self) -> list[Link]:
        """The link, if its input is wanted now."""
        return [self.link] if self.link and not self.ended else []

    def deadline(self) -> float | None:
        """When to call `send` and `read` again, even if nothing comes."""
        return self._backoff.retry_at()

    @abstractmethod
    def read(self, ready: bool) -> bytes:
        """A bounded piece of its output. `ready` says that the link has something."""

    @abstractmethod
    def resize(self, size: Size) -> None: ...

    @abstractmethod
    def outcome(self) -> int:
        """Once it has ended, the exit status. Raises LineError if it was lost."""

    def close(self) -> None:
        link, self.link = self.link, None
        self.unsent.clear()
        if link:
            link.close()


class Connection(Peer):
    """A computer on a port or across a network. If `patient`, it is waited for when lost."""

    def __init__(self, line: Line, terminal: str, size: Size, *, patient: bool) -> None:
        super().__init__(None, line)
        self._settings = line
        self._terminal = terminal
        self._size = size
        self._patient = patient
        self._telnet: TelnetChannel | None = None
        self._retry_at: float | None = None
        self._loss: LineError | None = None
        if line.port.lower().startswith(("telnet://", "socket://")):
            self.line = None  # Its rate is not ours to set.
        self._connect()

    def _connect(self) -> None:
        from ..crt.links.address import AddressError

        try:
            self.link = self._open()
        except LineError as error:
            if not self._patient or isinstance(error, AddressError):
                raise
            self._wait(error)
        else:
            self.trouble, self.stopped, self._retry_at = "", False, None

    def _open(self) -> Link:
        from ..crt.links.serial_line import open_line

        port = self._settings.port
        if not port.lower().startswith("telnet://"):
            return open_line(self._settings)
        from ..crt.links.channel_link import ChannelLink
        from ..crt.links.telnet_client import dial

        self._telnet = dial(port, self._terminal, self._size)
        return ChannelLink(port, self._telnet, None)

    def _wait(self, error: LineError) -> None:
        self.trouble = self.trouble or f"Waiting: {error}"
        self._retry_at = system.clock() + _RETRY_SECONDS

    def deadline(self) -> float | None:
        return earliest(super().deadline(), self._retry_at)

    def read(self, ready: bool) -> bytes:
        if self._retry_at is not None and system.clock() >= self._retry_at:
            self._connect()
        if not (ready and self.link):
            return b""
        try:
            data = self.link.receive(0)
        except LineError as error:
            self.close()
            if self._patient:
                self._wait(error)
            else:
                self.ended, self._loss = True, error
            return b""
        if self._settings.flow == "xonxoff" and not self.transferring:
            if codes := re.findall(b"[\x11\x13]", data):
                self.stopped = codes[-1] == _XOFF
                return data.translate(None, _XON + _XOFF)
        return data

    def resize(self, size: Size) -> None:
        self._size = size
        if self._telnet and self.link:
            with contextlib.suppress(OSError):
                self._telnet.resize(size)

    def outcome(self) -> int:
        if self._loss:
            raise self._loss
        return 0
