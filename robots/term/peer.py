"""The peer: what the emulated terminal exchanges bytes with. The manual calls it the machine."""

import contextlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

from ..crt import Line, LineError
from ..crt.draw.frame import Size
from ..crt.emulator.state import MOST_REPLY_BYTES
from ..crt.errors import RefusedSettingError
from ..crt.links.address import TELNET_FORM, AddressError, parse
from ..crt.links.link import Backoff, Link

_MOST_SENT_AT_ONCE = 1024
_MODEM_LINES = ("dtr", "rts")
NO_LIMIT = "none"  # the "baud" of a command that is not paced
XON, XOFF = b"\x11", b"\x13"


def changed(line: Line, name: str, value: str) -> Line:
    """The line with "baud", "framing" or "flow" as typed. Raises CrtError if that is wrong."""
    if name == "baud":
        return replace(line, baud=int(value) if value.isdecimal() else 0)
    return replace(line, framing=value) if name == "framing" else replace(line, flow=value)


class Peer(ABC):
    """A command or a remote computer, with which raw bytes are exchanged. No method blocks."""

    def __init__(self, link: Link | None, line: Line | None) -> None:
        self.link = link
        self.line = line
        self.ended = False
        self.transferring = False  # then every byte is data, ^S and ^Q too
        self.stopped = False  # by an XOFF
        self.reconnect_notice = ""  # what to show while reconnecting; empty at other times
        self.refusal = ""  # the settings that were refused at opening, until that is shown
        self.unsent = bytearray()
        self._unsent_replies = 0  # at most this many of those bytes are the emulator's replies
        # `read` gives this its bytes before it removes or changes any.
        self.on_received: Callable[[bytes], None] = lambda _: None
        self._backoff = Backoff()

    @property
    def byte_seconds(self) -> float:
        """The time that a byte takes on its line, or 0 if that is unknown."""
        return self.line.byte_seconds if self.line else 0.0

    def write(self, data: bytes) -> None:
        """Queue bytes and start to send them. They are dropped while reconnecting."""
        if not self.reconnect_notice:
            self.unsent += data
            self.send()

    def reply(self, data: bytes) -> None:
        """Queue the emulator's replies, unless too many are unread. Keys are never dropped."""
        waiting = min(self._unsent_replies, len(self.unsent)) + len(data)
        if waiting <= MOST_REPLY_BYTES:
            self._unsent_replies = waiting
            self.write(data)

    def send(self) -> None:
        """Send as much of the queue as the link will take."""
        count = 0
        if self.link and self.unsent and not self.stopped:
            try:
                count = self.link.send(bytes(self.unsent[:_MOST_SENT_AT_ONCE]))
            except LineError:
                count = len(self.unsent)  # `read` meets the error too, after the last input.
            del self.unsent[:count]
        self._backoff.update(bool(self.unsent) and not self.stopped, moved=bool(count))

    def obey_flow_codes(self, data: bytes) -> None:
        """Stop or resume sending, as the last XON or XOFF in its output says."""
        if XON in data or XOFF in data:
            self.stopped = data.rfind(XOFF) > data.rfind(XON)

    def links_to_read(self) -> list[Link]:
        """The link, if its input is wanted now."""
        return [self.link] if self.link and not self.ended else []

    def catch_up(self) -> None:  # noqa: B027
        """Stop delaying old output, so that the answer to a key is seen soon."""

    def edits_lines(self) -> bool:
        """Whether it is known to be reading lines, so that ^D would end its input."""
        return False

    def deadline(self) -> float | None:
        """When to call `send` and `read` again, even if nothing comes."""
        return self._backoff.retry_at()

    def settings(self) -> dict[str, str]:
        """Those that it has of "baud", "framing", "flow", "dtr", "rts", "raw" and "hold"."""
        return {"baud": str(self.line.baud), "framing": self.line.framing} if self.line else {}

    @abstractmethod
    def change(self, name: str, value: str) -> None:
        """Change a setting. Raises CrtError if the value is wrong or refused."""

    @abstractmethod
    def set_terminal(self, name: str) -> str:
        """Pass on that another terminal is emulated. Returns what the user should know of that."""

    @abstractmethod
    def read(self, ready: bool) -> bytes:
        """A bounded piece of its output. `ready` says that the link has something."""

    @abstractmethod
    def resize(self, size: Size) -> None: ...

    @abstractmethod
    def exit_status(self) -> int:
        """Once it has ended, the exit status. Raises LineError if it was lost."""

    def close(self) -> None:
        link, self.link = self.link, None
        self.unsent.clear()
        if link:
            link.close()


class Connection(Peer):
    """A peer on a serial port or a network. With `reconnect`, a lost link is opened again."""

    def __init__(
        self, line: Line, terminal: str, size: Size, modem: dict[str, bool], reconnect: bool | None
    ) -> None:
        """`modem` has the states of "dtr" and "rts" that were asked for.

        If `reconnect` is None, only an unplugged port is waited for.
        """
        super().__init__(None, line)
        self._modem = modem
        self._settings = line
        self._terminal = terminal
        self._size = size
        is_port = not line.port.lower().startswith(("telnet://", "socket://", "rfc2217://"))
        self._reconnect = is_port if reconnect is None else reconnect
        self._loss: LineError | None = None  # why it has ended, or has not been open yet
        if line.port.lower().startswith(("telnet://", "socket://")):
            self.line = None  # Its rate is not ours to set.
        try:
            self._adopt(self._open())
        except LineError as error:
            # A port that is there is busy or forbidden, and waiting would not cure that.
            waits = reconnect or (self._reconnect and not os.path.exists(line.port))
            if not waits or isinstance(error, AddressError):
                raise
            self._loss = error
            self._start_reconnecting(error)

    def write(self, data: bytes) -> None:
        # The name may be mistyped. Once the machine has been there, ^C is one of its keys.
        self.ended |= bool(self._loss) and data == b"\x03"
        super().write(data)

    def _open(self) -> Link:
        if self._settings.port.lower().startswith("telnet://"):
            from ..crt.links.telnet import TelnetClient

            return TelnetClient(self._settings.port, self._terminal, self._size)
        from ..crt.links.serial_line import open_line

        parse(self._settings.port, [TELNET_FORM])  # The error of `open_line` would omit telnet.
        return open_line(self._settings, dict(self._modem))

    def _adopt(self, link: Link) -> None:
        """Start to use a link, with its modem lines and any settings changed while it opened."""
        self.link, self.reconnect_notice, self._loss = link, "", None
        wanted, refusals = self._settings, []
        if self.line:
            self.line = self._settings = link.line or wanted
        elif wanted.flow == "rtscts":
            self._settings = replace(wanted, flow="none")
        names = ("baud", "framing", "flow") if self.line else ("flow",)
        asked = {name: str(getattr(wanted, name)) for name in names}
        asked |= {name: "on" if on else "off" for name, on in self._modem.items()}
        for name, value in asked.items():
            try:
                if self.settings().get(name) != value:
                    self.change(name, value)
            except RefusedSettingError as error:
                refusals.append(str(error))
        self.refusal = "; ".join(refusals)

    def settings(self) -> dict[str, str]:
        """While reconnecting, they are those that will be asked for."""
        values = super().settings() | {"flow": self._settings.flow}
        for name in _MODEM_LINES:
            on = self.link.modem_line(name) if self.link else None
            if self.line and self.reconnect_notice:
                on = self._modem.get(name, True)
            if on is not None:
                values[name] = "on" if on else "off"
        return values

    def change(self, name: str, value: str) -> None:
        link = None if self.reconnect_notice else self.link
        if not self.line and (
            name != "flow" or changed(self._settings, name, value).flow == "rtscts"
        ):
            raise RefusedSettingError(f"{name} {value} needs a port or rfc2217://")
        if name in _MODEM_LINES:
            if link:
                link.set_modem_line(name, value == "on")
            self._modem[name] = value == "on"
            return
        line = changed(self._settings, name, value)
        if self.line:
            if link:
                link.configure(line)
            self.line = line
        self._settings, self.stopped = line, False  # An XOFF at the wrong rate was only noise.

    def _start_reconnecting(self, error: LineError) -> None:
        from ..crt.links.reconnector import Reconnector

        def failed(cause: object) -> None:
            self.reconnect_notice = f"Waiting: {cause}" + (". Ctrl-C quits." if self._loss else "")

        failed(error)
        self.stopped = False
        self.unsent.clear()
        self.link = Reconnector(self._open, error, lost=self.link, failed=failed)

    def read(self, ready: bool) -> bytes:
        if not (ready and self.link):
            return b""
        try:
            data = self.link.receive(0)
        except LineError as error:
            if self._reconnect:
                self._start_reconnecting(error)
            else:
                self.close()
                self.ended, self._loss = True, error
            return b""
        self.on_received(data)
        if opened := self.link.replacement():
            self._adopt(opened)
        if self._settings.flow == "xonxoff" and not self.transferring:
            self.obey_flow_codes(data)
            return data.translate(None, XON + XOFF)
        return data

    def set_terminal(self, name: str) -> str:
        self._terminal = name  # for the next connection
        if self.link and hasattr(self.link, "terminal"):  # Only telnet has a terminal type.
            self.link.terminal = name
            return "The server is told when it next asks."
        return ""

    def resize(self, size: Size) -> None:
        self._size = size
        if self.link:
            with contextlib.suppress(LineError):  # `read` meets the error too.
                self.link.resize(size)

    def exit_status(self) -> int:
        if self._loss:
            raise self._loss
        return 0
