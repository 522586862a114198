"""Waiting for output to drain. `tcdrain` can block for ever, so the time is worked out."""

import math
import time

from .channel import Channel
from .line import Line

_FIFO = 64  # bytes allowed for in a UART; the driver's queue falls by that many at a time
_LAST_BYTES = 13  # always waited for; paced output is never further ahead of a slow line
_MOST_HIDDEN = 1024  # bytes allowed for in an adapter or a server
_ADAPTER_SECONDS = 0.02  # allowed for a USB adapter to pass bytes on
_STALL_SECONDS = 1.0  # how long a terminal may hold CTS down before we stop waiting
_POLL_SECONDS = 0.01


class DrainTimer:
    """Estimates when the bytes written to a channel have left the line, and waits for that."""

    def __init__(self, channel: Channel, line: Line | None) -> None:
        self._channel = channel
        self._byte_seconds = line.byte_seconds if line else 0.0
        self._can_stall = line is not None and line.flow == "rtscts"
        self._written = 0
        self._done_at = float("-inf")  # when the line will be idle, if nothing stops it

    def wrote(self, count: int) -> None:
        now = time.perf_counter()
        self._written += count
        self._done_at = max(self._done_at, now) + count * self._byte_seconds

    def is_stuck(self) -> bool:
        """Whether the driver still has bytes that should have left by now."""
        overdue = time.perf_counter() > self._done_at + _ADAPTER_SECONDS
        return overdue and self._channel.queued() > 0

    def wait_out(self, deadline: float = math.inf) -> None:
        """Return once all is sent. What a stopped line will not take by `deadline` is dropped."""
        last_due = min(self._done_at, time.perf_counter() + _LAST_BYTES * self._byte_seconds)
        deadline = max(deadline, last_due + _ADAPTER_SECONDS)
        if not self._wait_for_driver(deadline):
            self._channel.discard()
            return
        left = min(self._done_at, deadline) - time.perf_counter()
        left = min(left, _MOST_HIDDEN * self._byte_seconds)
        if self._byte_seconds and (left := left + self._byte_seconds + _ADAPTER_SECONDS) > 0:
            time.sleep(left)

    def _wait_for_driver(self, deadline: float) -> bool:
        timeout = _STALL_SECONDS + _FIFO * self._byte_seconds
        fewest, give_up = float("inf"), 0.0
        while queued := self._channel.queued():
            now = time.perf_counter()
            if queued < fewest:
                fewest, give_up = queued, now + timeout
            if now > min(give_up, deadline):
                return False
            time.sleep(_POLL_SECONDS)
            if self._can_stall:
                # The line may be behind our count, with a full FIFO before the queue.
                unsent = min(queued + _FIFO, self._written)
                latest = time.perf_counter() + unsent * self._byte_seconds
                self._done_at = max(self._done_at, latest)
        return True
