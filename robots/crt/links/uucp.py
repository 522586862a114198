"""UUCP lock files, by which minicom, cu and Kermit claim a port. Import this only on POSIX."""

import sys

assert sys.platform != "win32"

import atexit
import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path

from ..errors import LineError, printable

# The second is _PATH_UUCPLOCK in the BSDs' paths.h.
_USUAL_FOLDER = "/var/lock" if sys.platform == "linux" else "/var/spool/lock"
_DEVICES = Path("/dev")
_held: set[Path] = set()
_changing = threading.Lock()


@contextlib.contextmanager
def port_lock(device: str) -> Iterator[None]:
    """Hold a port's lock files, where they can be made. Raises LineError if it has a holder."""
    folder = Path(os.environ.get("CPM_ROBOTS_LOCK_DIR") or _USUAL_FOLDER)
    with contextlib.ExitStack() as locks:
        for name in _names(device):
            path = folder / f"LCK..{name}"
            with _changing:
                if _take(path):
                    locks.callback(_release, path)
                elif holder := _holder(path):
                    raise LineError(f"{device} is busy; close {holder}, which holds {path}")
        yield


def _names(device: str) -> list[str]:
    """Every name under which another program may lock the device.

    C-Kermit 10.0 follows links, and takes the last part of the path. minicom 2.8 follows none, and
    joins the parts after /dev with underscores.
    """
    target = Path(os.path.realpath(device))
    links = [link for link in _DEVICES.glob("serial/*/*") if os.path.realpath(link) == str(target)]
    names = [
        "_".join(path.relative_to(_DEVICES).parts) if path.is_relative_to(_DEVICES) else path.name
        for path in (target, Path(os.path.abspath(device)), *links)
    ]
    return list(dict.fromkeys([*names, target.name]))


def _take(path: Path) -> bool:
    """Make the lock file, in place of any stale one. False if it is held or cannot be made."""
    try:
        if os.path.lexists(path) and not _holder(path):
            path.unlink()
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644)
    except OSError:
        return False
    _held.add(path)
    with contextlib.suppress(OSError), open(descriptor, "w") as file:  # The disk may be full.
        os.fchmod(descriptor, 0o644)  # Despite the umask, others must see whether it is stale.
        file.write(f"{os.getpid():10}\n")
    return True


def _holder(path: Path) -> str:
    """The live process that a lock file names, in words; empty if there is none."""
    if path in _held:
        return "this program's other use of it"
    try:
        # Anyone can write in the folder, so the file may be a FIFO.
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as file:
            pid = int((file.read(64) or b"").split()[0])
    except PermissionError:
        return "an unknown program" if os.path.lexists(path) else ""
    except (OSError, ValueError, IndexError):
        return ""
    # Our own number was left by an earlier process, as happens in a container.
    if pid <= 0 or pid == os.getpid():
        return ""
    try:
        with contextlib.suppress(PermissionError):  # It is another user's.
            os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return ""
    with contextlib.suppress(OSError):
        name = os.fsdecode(Path(f"/proc/{pid}/comm").read_bytes()).strip()
        return f"{printable(name)} (process {pid})"
    return f"process {pid}"


def _release(path: Path) -> None:
    with _changing, contextlib.suppress(KeyError, OSError):
        _held.remove(path)
        path.unlink()


@atexit.register
def _release_all() -> None:
    """A daemon thread may still be opening or closing a port when the program ends."""
    for path in list(_held):
        _release(path)
