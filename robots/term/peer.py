"""What the emulated terminal is plugged into. Its bytes are raw, both ways."""

import contextlib
import re
from abc import ABC, abstractmethod

from ..crt import Line, LineError
from ..crt.draw.frame import Size
from ..crt.links.address import AddressError
from ..crt.links.link import Backoff, Link

MOST_UNSENT = 4 * 1024 * 1024
_PIECE = 1024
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
        if not self.trouble and len(self.unsent) < MOST_UNSENT:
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
        self._backoff.update(bool(self.unsent) and not self.stopped, moved=bool(count))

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
        self._loss: LineError | None = None
        if line.port.lower().startswith(("telnet://", "socket://")):
            self.line = None  # Its rate is not ours to set.
        try:
            self.link = self._open()
        except LineError as error:
            if not patient or isinstance(error, AddressError):
                raise
            self._wait(error)

    def _open(self) -> Link:
        if self._settings.port.lower().startswith("telnet://"):
            from ..crt.links.telnet import TelnetClient

            return TelnetClient(self._settings.port, self._terminal, self._size)
        from ..crt.links.serial_line import open_line

        return open_line(self._settings)

    def _wait(self, error: LineError) -> None:
        from ..crt.links.reconnector import Reconnector

        self.trouble, self.stopped = f"Waiting: {error}", False
        self.unsent.clear()
        self.link = Reconnector(self._open, error, lost=self.link)

    def read(self, ready: bool) -> bytes:
        if not (ready and self.link):
            return b""
        try:
            data = self.link.receive(0)
        except LineError as error:
            if self._patient:
                self._wait(error)
            else:
                self.close()
                self.ended, self._loss = True, error
            return b""
        if opened := self.link.replacement():
            self.link, self.trouble = opened, ""
        if self._settings.flow == "xonxoff" and not self.transferring:
            if codes := re.findall(b"[\x11\x13]", data):
                self.stopped = codes[-1] == _XOFF
                return data.translate(None, _XON + _XOFF)
        return data

    def resize(self, size: Size) -> None:
        self._size = size
        if self.link:
            with contextlib.suppress(LineError):  # It shows again in `read`.
                self.link.resize(size)

    def outcome(self) -> int:
        if self._loss:
            raise self._loss
        return 0
