"""Adding to a saved game, which is locked for as long as it is played."""

import contextlib
import errno
import os
from pathlib import Path
from typing import Self

from ..crt.links.host import system
from . import locks


class Writer:
    """Appends to a log, unbuffered. Its methods raise OSError."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        """Raises BlockingIOError if the game is being played."""
        self._encoding = "utf-8"
        self._descriptor = system.open_to_append(path, new=new)
        try:
            if not locks.claim(self._descriptor):
                raise BlockingIOError(errno.EAGAIN, "it is in use")
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, header: bytes) -> Self:
        """A new log, which gets its name only once it is whole and locked."""
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.tmp")
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(draft.unlink, missing_ok=True)
            writer = cls(draft, new=True)
            on_failure.callback(writer.close)
            writer.append(header)
            os.fsync(writer._descriptor)
            system.replace(draft, path)
            on_failure.pop_all()
        return writer

    def go_on_from(self, length: int, encoding: str) -> None:
        """Drop what follows the last record, and write as the file is written."""
        self._encoding = encoding
        if os.fstat(self._descriptor).st_size > length:
            os.ftruncate(self._descriptor, length)

    def append(self, line: bytes) -> None:
        data = line.decode().encode(self._encoding)
        while data:
            data = data[os.write(self._descriptor, data) :]

    def close(self) -> None:
        os.close(self._descriptor)
