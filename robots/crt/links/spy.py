"""The log of a spy:// port. pyserial keeps one only of its own reads and writes."""

import contextlib
import sys
from collections.abc import Callable, Mapping

from serial.urlhandler.protocol_spy import FormatHexdump, FormatRaw

from ..errors import CrtError
from ..private import open_private


class SpyLog:
    """A log of a link's bytes. A file is added to, as a port may be opened again."""

    def __init__(self, options: Mapping[str, str]) -> None:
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

    def received(self, data: bytes) -> None:
        self._note(self._format.rx, data)

    def sent(self, data: bytes) -> None:
        self._note(self._format.tx, data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._log.close()
