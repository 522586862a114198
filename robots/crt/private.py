"""Files and folders that only their owner may read."""

import contextlib
import os
import stat
from pathlib import Path


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`. It also makes a file private that was there already."""
    descriptor = os.open(path, flags, 0o600)
    if stat.S_ISREG(mode := os.fstat(descriptor).st_mode):
        with contextlib.suppress(PermissionError):  # FAT has no permissions.
            os.chmod(path, mode & stat.S_IRWXU)
    return descriptor


def create_private_folder(folder: Path) -> None:
    """Create a folder if it is missing, and any missing parents. Raises OSError."""
    if not folder.parent.exists():
        create_private_folder(folder.parent)
    folder.mkdir(stat.S_IRWXU, exist_ok=True)


def make_private(folder: Path) -> None:
    """Close a folder and those in it to other users, if it exists. Raises OSError."""
    for each in (folder, *folder.glob("*/")):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            each.chmod(each.stat().st_mode & stat.S_IRWXU)
