"""Locks on saved games. A lock lasts until it is released, or its process dies."""

import contextlib
import time

from ..crt.links.host import system

_PATIENCE_SECONDS = 5
_RETRY_SECONDS = 0.002


def is_claimed(descriptor: int) -> bool:
    """Whether somebody else has claimed the file. Looking takes a shared lock for a moment."""
    if not system.try_lock(descriptor, exclusive=False):
        return True
    system.unlock(descriptor)
    return False


def claim(descriptor: int) -> bool:
    """Take the file for oneself, unless it is claimed. Those who only look are waited for."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not system.try_lock(descriptor, exclusive=True):
        if is_claimed(descriptor) or time.monotonic() > deadline:
            return False
        time.sleep(_RETRY_SECONDS)
    return True


def release(descriptor: int) -> None:
    """Closing is not enough: a process that is just being started has a copy of the descriptor."""
    with contextlib.suppress(OSError):  # Windows objects if there was no lock.
        system.unlock(descriptor)
