"""Files that the server reads again when they change."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from ..crt import CrtError
from ..engine.jobs import JobRunner
from .loop import LoopTask

Content = TypeVar("Content")

_POLL_SECONDS = 0.5


class WatchedFile(Generic[Content]):
    """A file or folder, its content as last adopted, and the means to tell if it has changed."""

    def __init__(self, path: Path, read: Callable[[], Content]) -> None:
        """Calls `read` at once. That may raise CrtError."""
        self._path, self._read = path, read
        self.content = self.read()

    def _current_version(self) -> object:
        try:
            status = self._path.stat()
        except OSError as error:
            return error.errno
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size

    def has_changed(self) -> bool:
        return self._current_version() != self._version

    def read(self) -> Content:
        """Read it now. If that fails, it still counts as unchanged until the next edit."""
        self._version = self._current_version()
        return self._read()


@dataclass(eq=False)
class FilePoller(LoopTask, Generic[Content]):
    """A task that keeps a watched file's content up to date, and reads in the disk's thread."""

    file: WatchedFile[Content]
    disk: JobRunner
    report: Callable[[str], None]
    on_change: Callable[[Content], None]
    _polling = _change_seen = False

    def turn(self, now: float, readable: bool) -> None:
        self.due = now + _POLL_SECONDS
        if not self._polling:  # Polls must not pile up behind a slow disk.
            self._polling = True
            self.disk.submit(self._poll, self._adopt)

    def _poll(self) -> Content | CrtError | None:
        self._polling = False
        # While an editor saves, the file may be empty or missing, so it is read one poll later.
        if not self._change_seen:
            self._change_seen = self.file.has_changed()
            return None
        self._change_seen = False
        try:
            return self.file.read() if self.file.has_changed() else None
        except CrtError as error:
            return error

    def _adopt(self, outcome: Content | CrtError | None) -> None:
        if isinstance(outcome, CrtError):
            self.report(f"the edit is ignored: {outcome}".replace("\n", " "))
        elif outcome is not None:
            self.file.content = outcome
            self.on_change(outcome)
