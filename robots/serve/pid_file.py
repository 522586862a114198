"""The lock that allows one server for each data folder."""

import contextlib
import os
from collections.abc import Iterator

from ..crt.links.host import system
from ..crt.opening.command import UnfinishedError
from ..crt.stored.files import edit_lock
from ..crt.stored.folders import server_pid_file


@contextlib.contextmanager
def server_lock() -> Iterator[None]:
    """Lock the PID file until the block ends or the process dies.

    Raises UnfinishedError if another server has it, or OSError if the file cannot be made.
    """
    path = server_pid_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o666)
    try:
        # Under this lock, nobody reads the file between its being locked and being written.
        with edit_lock(required=False):
            if not system.try_lock(descriptor, exclusive=True):
                pid = os.read(descriptor, 20).strip()
                process = f"process {int(pid)}" if pid.isdigit() else "an unknown process"
                raise UnfinishedError(
                    f"a server is already running on {path.parent}, as {process}; stop it first"
                )
            with contextlib.suppress(OSError):  # On a full disk the lock still holds.
                path.write_text(f"{os.getpid()}\n")
        yield
    finally:
        os.close(descriptor)
