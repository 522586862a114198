"""The log: the screen's rows as text, and the codes that the emulator did not know."""

import contextlib
import os
from pathlib import Path
from typing import BinaryIO

from ..crt import CrtError
from ..crt.errors import printable
from ..crt.textfile import cause
from ..emulator.emulator import Emulator


class ScreenLog:
    """A text file to which the rows that the emulator reports are added, while logging is on."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self.failures: list[str] = []  # a message for each log that is incomplete
        self._file: BinaryIO | None = None
        self._unwritten: list[str] = []
        self._emulator: Emulator | None = None  # while it reports its rows

    def start(self, path: Path) -> None:
        try:
            if path.is_fifo():
                raise CrtError(f"{path} is a pipe, which could stop the program; name a file")
            self._file = path.open("ab")
        except OSError as error:
            raise CrtError(f"cannot write the log {path}: {cause(error)}") from None
        self.path = path

    def unknown(self, code: bytes) -> None:
        """Record a control sequence that the emulator did not know."""
        if self._file:
            self._unwritten.append(f"[unknown: {printable(code.decode(errors='replace'))}]")

    def feed(self, emulator: Emulator, data: bytes) -> str:
        """Feed the emulator, and log what it shows. Returns what went wrong, if anything."""
        if self._file and not self._emulator:
            self._emulator = emulator
            emulator.start_reporting(self._unwritten.append)
        emulator.feed(data)
        try:
            self._flush()
        except OSError as error:
            return self._fail(cause(error))
        return ""

    def close(self) -> str:
        """Log the cursor's row, and stop. Returns what went wrong, if anything."""
        if not (self._file and self.path):
            return ""
        self._stop_reporting()
        try:
            self._flush()
            written = os.fstat(self._file.fileno())
            self._file.close()  # A network file system may report a failed write only now.
            if not (self.path.exists() and os.path.samestat(written, self.path.stat())):
                return self._fail("it was moved or deleted")
        except OSError as error:
            return self._fail(cause(error))
        self._file = self.path = None
        return ""

    def _flush(self) -> None:
        if self._file and self._unwritten:
            text = "".join(f"{line}\n" for line in self._unwritten)
            self._unwritten.clear()
            self._file.write(text.encode())
            self._file.flush()

    def _stop_reporting(self) -> None:
        if self._emulator:
            self._emulator.stop_reporting()
            self._emulator = None

    def _fail(self, reason: str) -> str:
        """Stop logging, and return the message that says why."""
        failure = printable(f"The log has stopped: cannot write {self.path}: {reason}")
        self.failures.append(failure)
        self._stop_reporting()
        self._unwritten.clear()
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = self.path = None
        return failure
