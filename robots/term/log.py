"""The log, which keeps the screen's rows as text, and the capture, which keeps the peer's bytes."""

import contextlib
import os
from pathlib import Path
from typing import BinaryIO

from ..crt import CrtError
from ..crt.emulator.emulator import Emulator
from ..crt.errors import printable
from ..crt.private import open_private
from ..crt.textfile import cause


class RecordingFile:
    """A file that is added to between `start` and `close`, or until a write fails."""

    noun: str  # in messages

    def __init__(self) -> None:
        self.path: Path | None = None
        self.failures: list[str] = []  # a message for each file that is incomplete
        self._file: BinaryIO | None = None

    def start(self, path: Path, beside: "RecordingFile | None" = None) -> None:
        """`beside` is another recording, whose file this one must not share."""
        try:
            if path.is_fifo():
                raise CrtError(f"{path} is a pipe, which could stop the program; name a file")
            if beside and beside._is_at(path):
                raise CrtError(f"{path} is the {beside.noun}; name another file")
            # A BBS may echo a password.
            self._file = open(path, "ab", opener=open_private)  # noqa: SIM115
        except OSError as error:
            raise CrtError(f"cannot write the {self.noun} {path}: {cause(error)}") from None
        self.path = path

    def write(self, data: bytes) -> str:
        """Add bytes, if it has been started. Returns what went wrong, if anything."""
        if self._file and data:
            try:
                self._file.write(data)
                self._file.flush()
            except OSError as error:
                return self._fail(cause(error))
        return ""

    def close(self) -> str:
        """Stop. Returns what went wrong, if anything."""
        if not (self._file and self.path):
            return ""
        try:
            if not self._is_at(self.path):
                return self._fail("it was moved or deleted")
            self._file.close()  # A network file system may report a failed write only now.
        except OSError as error:
            return self._fail(cause(error))
        self._file = self.path = None
        return ""

    def _is_at(self, path: Path) -> bool:
        if not (self._file and path.exists()):
            return False
        return os.path.samestat(os.fstat(self._file.fileno()), path.stat())

    def _fail(self, reason: str) -> str:
        """Stop, and return the message that says why."""
        failure = printable(f"The {self.noun} has stopped: cannot write {self.path}: {reason}")
        self.failures.append(failure)
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = self.path = None
        return failure


class Capture(RecordingFile):
    """A recording of the peer's bytes, exactly as they came."""

    noun = "capture"


class ScreenLog(RecordingFile):
    """A recording of the rows that the emulator reports, and of the codes that it did not know."""

    noun = "log"

    def __init__(self) -> None:
        super().__init__()
        self._unwritten: list[str] = []
        self._emulator: Emulator | None = None  # while it reports its rows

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
        return self._flush()

    def close(self) -> str:
        """Log the cursor's row, and stop. Returns what went wrong, if anything."""
        self._stop_reporting()
        return self._flush() or super().close()

    def _flush(self) -> str:
        text = "".join(f"{line}\n" for line in self._unwritten)
        self._unwritten.clear()
        return self.write(text.encode())

    def _stop_reporting(self) -> None:
        if self._emulator:
            self._emulator.stop_reporting()
            self._emulator = None

    def _fail(self, reason: str) -> str:
        self._stop_reporting()
        self._unwritten.clear()
        return super()._fail(reason)
