"""Locks on saved games. A lock lasts until its file is closed, or its process dies."""

import fcntl
import time

_PATIENCE_SECONDS = 5
_RETRY_SECONDS = 0.002


def _take(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_claimed(descriptor: int) -> bool:
    """Whether somebody else has claimed the file. Looking takes a shared lock for a moment."""
    if not _take(descriptor, fcntl.LOCK_SH):
        return True
    fcntl.flock(descriptor, fcntl.LOCK_UN)
    return False


def claim(descriptor: int) -> bool:
    """Take the file for oneself, unless it is claimed. Those who only look are waited for."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not _take(descriptor, fcntl.LOCK_EX):
        if is_claimed(descriptor) or time.monotonic() > deadline:
            return False
        time.sleep(_RETRY_SECONDS)
    return True
