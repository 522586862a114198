"""Locks on saved games. A lock lasts until its file is closed, or its process dies."""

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
