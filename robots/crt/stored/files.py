"""Changing the user's files safely: locks, and atomic writes."""

import contextlib
import errno
import os
import select
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import CrtError
from ..links.host import system
from ..private import open_private
from ..textfile import cause
from .folders import edit_lock_file, settings_file

if TYPE_CHECKING:
    from filelock import BaseFileLock

_MAX_SYMLINKS = 40  # as many as Linux follows
_LOCK_SECONDS = 20
# A thread can take a lock that it holds already only through the same object.
_locks: dict[Path, "BaseFileLock"] = {}


@contextlib.contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Exclude other processes and threads from a read-modify-write. It nests. Raises OSError."""
    from filelock import FileLock  # slow to import, and only writers need it

    lock = _locks.setdefault(lock_file, FileLock(lock_file))
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = lock.acquire(timeout=_LOCK_SECONDS)
    except TimeoutError:
        raise TimeoutError(errno.ETIMEDOUT, f"another process holds {lock_file.name}") from None
    with held:
        yield


@contextlib.contextmanager
def edit_lock(*, required: bool = True) -> Iterator[None]:
    """The lock for changing the settings, a description or a board. Raises CrtError.

    It is not `required` for a file elsewhere, which a read-only home must not stop us writing.
    """
    with contextlib.ExitStack() as held:
        try:
            held.enter_context(locked(edit_lock_file()))
        except OSError as error:
            if required:
                raise CrtError(
                    f"cannot write to {settings_file().parent}: {cause(error)}; nothing was changed"
                ) from None
        yield


def descriptor_of(path: Path) -> int | None:
    """The descriptor that a path such as /dev/stdout or /dev/fd/3 names, if it names one."""
    folders = {os.path.realpath(f"{top}/fd") for top in ("/dev", "/proc/self", "/proc/thread-self")}
    for _ in range(_MAX_SYMLINKS):
        folder = os.path.realpath(path.parent)
        if folder in folders and path.name.isdecimal() and len(path.name) < 10:
            return int(path.name)
        if not os.path.islink(path):
            break
        path = Path(folder, os.readlink(path))
    return None


def _write_through(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file's contents in one step. A failure raises OSError and leaves it as it was.

    A descriptor, a device or a named pipe is written to, and never replaced.
    """
    if (descriptor := descriptor_of(path)) is not None:
        _write_through(descriptor, data)  # Opening it anew would lose the shell's >>.
        return
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        path.write_bytes(data)
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name[:48]}.{os.getpid()}.tmp")
    try:
        with open(temporary, "wb", opener=open_private if private else None) as file:
            if mode is not None and not private:
                system.set_permissions(file.fileno(), stat.S_IMODE(mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        system.replace(temporary, path)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def store(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Write a file for the user. Raises CrtError, or BrokenPipeError if its reader has left."""
    data = content.encode() if isinstance(content, str) else content
    try:
        write_atomically(path, data, private=private)
    except BrokenPipeError:
        raise
    except OSError as error:
        outcome = "; nothing was changed" if descriptor_of(path) is None else ""
        raise CrtError(f"cannot write {path}: {cause(error)}{outcome}") from None
