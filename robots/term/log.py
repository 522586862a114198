"""The log: the screen's rows as text, and the codes that the emulator did not know."""

import contextlib
import re
from pathlib import Path
from typing import BinaryIO

from ..crt import CrtError, Frame
from ..crt.errors import printable
from ..crt.textfile import cause
from ..emulator.emulator import Emulator

# Output is fed in pieces, and the screen is compared after each. A line feed is a piece by itself,
# and the others are too short for a row to appear and scroll away within one.
_PIECE = re.compile(rb"\n|[^\n]{1,256}")


class ScreenLog:
    """A text file to which the emulated screen's rows are added, while logging is on.

    A row is written when the cursor leaves it, so a corrected line is logged in its final form.
    """

    def __init__(self) -> None:
        self.path: Path | None = None
        self._file: BinaryIO | None = None
        self._unwritten: list[str] = []
        self._screen: Frame | None = None  # as last seen; only the cursor's row is not logged yet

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
        if not self._file:
            emulator.feed(data)
            return ""
        for piece in _PIECE.findall(data):
            before = self._screen or emulator.frame
            emulator.feed(piece)
            self._screen = after = emulator.frame
            if piece == b"\n":
                self._add(before, before.cursor[0])
            else:
                self._add_new_rows(before, after)
        return self._flush()

    def _add(self, frame: Frame, row: int) -> None:
        self._unwritten.append("".join(frame.row(row).cells).rstrip())

    def _add_new_rows(self, before: Frame, after: Frame) -> None:
        # Rows are shared between frames, so one that has only moved is still the same object.
        logged = {id(before.row(n).cells) for n in range(before.rows) if n != before.cursor[0]}
        for number in range(after.rows):
            cells = after.row(number).cells
            if id(cells) not in logged and number != after.cursor[0] and "".join(cells).strip():
                self._add(after, number)

    def _flush(self) -> str:
        lines, self._unwritten = self._unwritten, []
        try:
            if self._file and lines:
                self._file.write("".join(f"{line}\n" for line in lines).encode())
                self._file.flush()
        except OSError as error:
            failure = f"The log has stopped: cannot write {self.path}: {cause(error)}"
            self._stop()
            return failure
        return ""

    def _stop(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = self.path = self._screen = None

    def close(self) -> None:
        if self._screen and self._screen.lines()[self._screen.cursor[0]].strip():
            self._add(self._screen, self._screen.cursor[0])
        self._flush()
        self._stop()
