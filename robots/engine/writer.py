"""Adding to a saved game, which is locked for as long as it is played."""

import contextlib
import errno
import os
from pathlib import Path
from typing import Self

from ..crt.links.host import system
from . import locks, log


class Writer:
    """Appends to a log, unbuffered. Its methods raise OSError."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        """Raises BlockingIOError if the game is being played."""
        self.path = path
        self._content = bytearray()
        self._encoding = "utf-8"
        self._descriptor = system.open_to_append(path, new=new)
        try:
            if not locks.claim(self._descriptor):
                raise BlockingIOError(errno.EAGAIN, "it is in use")
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(
        cls, path: Path, content: bytes, encoding: str = "utf-8", *, sync: bool = True
    ) -> Self:
        """A new log, which gets its name only once it is whole and locked."""
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.tmp")
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(draft.unlink, missing_ok=True)
            writer = cls(draft, new=True)
            on_failure.callback(writer.close)
            writer._write(content)
            if sync:
                os.fsync(writer._descriptor)
            system.replace(draft, path)
            on_failure.pop_all()
        writer.path, writer._encoding = path, encoding
        return writer

    @property
    def content(self) -> bytes:
        """What the file should hold."""
        return bytes(self._content)

    def go_on_from(self, saved: log.Log) -> None:
        """Drop a torn record and any padding, and write as the file is written."""
        self._encoding = saved.encoding
        self._content = bytearray(log.encode(saved.text, saved.encoding))
        if os.fstat(self._descriptor).st_size > len(self._content):
            os.ftruncate(self._descriptor, len(self._content))
        ended = (saved.text + saved.comments).endswith(("\n", "\r"))
        self._write(log.encode(saved.comments + ("" if ended else "\n"), saved.encoding))

    def append(self, line: bytes) -> None:
        self._write(line.decode().encode(self._encoding))

    def _write(self, data: bytes) -> None:
        self._content += data
        while data:
            data = data[os.write(self._descriptor, data) :]

    def is_intact(self, *, thorough: bool = False) -> bool:
        """Whether the path still names our file, at our length. Only `thorough` reads it."""
        try:
            named = os.stat(self.path)
            return (
                os.path.samestat(named, os.fstat(self._descriptor))
                and named.st_size == len(self._content)
                and (not thorough or self.path.read_bytes() == self._content)
            )
        except OSError:
            return False

    def close(self) -> None:
        locks.release(self._descriptor)
        os.close(self._descriptor)
