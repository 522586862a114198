"""The log of a spy:// port. pyserial keeps one only of its own reads and writes."""

import contextlib
import sys
from collections.abc import Callable, Mapping

from serial.urlhandler.protocol_spy import FormatHexdump, FormatRaw

from ..errors import CrtError
from ..private import open_private
from .channel import Channel
from .line import Line


class SpiedChannel(Channel):
    """A channel whose bytes are logged. A file is added to, as a port may be opened again."""

    def __init__(self, channel: Channel, options: Mapping[str, str]) -> None:
        self._channel = channel
        self.reader, self.writer = channel.reader, channel.writer
        self.why_ended = channel.why_ended
        self.port = channel.port
        self._name = options.get("file", "standard error")
        try:
            self._log = open(  # noqa: SIM115
                options.get("file") or sys.stderr.fileno(),
                "a",
                encoding="latin-1",
                newline="",
                closefd="file" in options,
                opener=open_private,
            )
        except OSError as error:
            channel.close()
            raise self._unwritable(error) from None
        self._raw = "raw" in options
        self._format = (FormatRaw if self._raw else FormatHexdump)(self._log, "color" in options)
        self._broken = False

    def _unwritable(self, error: OSError) -> CrtError:
        return CrtError(
            f"cannot write the log {self._name} ({error.strerror}); name another with ?file="
        )

    def _note(self, log: Callable[..., None], data: bytes) -> None:
        if data and not self._broken:
            try:
                log(data.decode("latin-1") if self._raw else data)
            except OSError as error:
                self._broken = True  # The closing bytes must still go out.
                raise self._unwritable(error) from None

    def read(self) -> bytes:
        data = self._channel.read()
        self._note(self._format.rx, data)
        return data

    def write(self, data: bytes) -> int:
        sent = self._channel.write(data)
        self._note(self._format.tx, data[:sent])
        return sent

    def queued(self) -> int:
        return self._channel.queued()

    def discard(self) -> None:
        self._channel.discard()

    def send_break(self) -> bool:
        return self._channel.send_break()

    def actual_line(self, asked: Line) -> Line:
        return self._channel.actual_line(asked)

    def modem_line(self, name: str) -> bool | None:
        return self._channel.modem_line(name)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._log.close()
        self._channel.close()
