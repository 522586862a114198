"""The link that consoles, ports and sockets share."""

import contextlib
import math
import time
from typing import TYPE_CHECKING

from ..errors import CrtError
from .channel import Channel
from .drain import DrainTimer
from .host import system
from .line import Line
from .link import Link

if TYPE_CHECKING:
    from .spy import SpyLog

_MOST_QUEUED = 64  # bytes left with the driver; more could not be recalled or skipped
_MOST_QUEUED_WHEN_LATE = 16  # Paced closing bytes leave fewer, unless a slow line has stalled.
_MOVING_POLL_SECONDS = 0.002
_STUCK_POLL_SECONDS = 0.05


class ChannelLink(Link):
    """A link that reads, writes and finally closes a channel."""

    def __init__(self, name: str, channel: Channel, line: Line | None, paced: bool = True) -> None:
        super().__init__(line, paced)
        self.name = name
        self.spy: SpyLog | None = None
        self._channel = channel
        self._drain = DrainTimer(channel, line if self.paced else None)
        self._closed = False

    def descriptors(self) -> list[int]:
        channel = self._channel
        return [channel.reader] if channel.waker is None else [channel.reader, channel.waker]

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        channel, writers = self._channel, []
        if until_writable and channel.queued() > _MOST_QUEUED:
            # A driver with a backlog still calls itself writable.
            poll = _STUCK_POLL_SECONDS if self._drain.is_stuck() else _MOVING_POLL_SECONDS
            timeout = poll if timeout is None else min(timeout, poll)
        elif until_writable and channel.writer is None:
            timeout = 0
        elif until_writable and channel.writer is not None:
            writers = [channel.writer]
        try:
            ready = system.wait(self.descriptors(), writers, timeout)[0]
            if channel.waker in ready:
                self.alerts.extend(channel.alerts())
        except OSError as error:
            raise self.lost(error) from None
        return self.receive_raw() if channel.reader in ready else b""

    def receive_raw(self) -> bytes:
        """Read the channel once, and return the bytes as they came."""
        try:
            data = self._channel.read()
        except BlockingIOError:
            return b""
        except OSError as error:
            raise self.lost(error) from None
        if not data:
            raise self.lost(self._channel.why_ended)
        if self.spy:
            self.spy.received(data)
        return data

    def send(self, data: bytes) -> int:
        try:
            sent = 0 if self.held() else self._channel.write(data)
        except BlockingIOError:
            return 0
        except OSError as error:
            raise self.lost(error) from None
        self._drain.wrote(sent)
        if self.spy:
            self.spy.sent(data[:sent])
        return sent

    def held(self) -> bool:
        writer = self._channel.writer
        is_late = self.leave_by is not None and time.perf_counter() > self.leave_by
        if self._channel.queued() > (_MOST_QUEUED_WHEN_LATE if is_late else _MOST_QUEUED):
            return True
        return writer is not None and not system.wait([], [writer], 0)[1]

    def restart(self) -> None:
        if self._drain.is_stuck():
            self._channel.discard()

    def send_break(self) -> bool:
        self._drain.wait_out()
        try:
            return self._channel.send_break()
        except TimeoutError:
            raise CrtError(f"{self.name} is stalled, and confirmed no break") from None
        except OSError as error:
            raise self.lost(error) from None

    def _closing_deadline(self) -> float:
        return math.inf

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            # Closing puts the old rate back, which would garble bytes that are still going out.
            self._drain.wait_out(self._closing_deadline())
        finally:
            if self.spy:
                self.spy.close()
            with contextlib.suppress(OSError):
                self._channel.close()
