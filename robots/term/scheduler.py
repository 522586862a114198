"""Deciding when to take a snapshot of the emulated screen and draw it."""

import math

_SETTLE_SECONDS = 0.002
_LONGEST_SETTLE_SECONDS = 0.03
_FRAME_SECONDS = 1 / 30  # as often as the eye can use
_SLOW_FRAME_SECONDS = 0.1
# While the line is still busy with the last screen, a newer one interrupts it only this often,
# or else the rows that are drawn last would never be reached.
_BUSY_GAP_SECONDS, _BUSY_FLOOD_SECONDS = 0.25, 1.0
_FLOOD_BYTES = 32 * 1024  # More than this for one frame goes by too fast to be read.
_LONG_PASTE_BYTES = 512  # More than this in one write is a part of a long paste.
_LONGEST_ECHO = 4  # bytes: one character in UTF-8


class FrameScheduler:
    """Chooses the screens that are worth drawing. It does no I/O and reads no clock.

    The echo of a key is drawn at once. A burst of output is drawn when it has settled, that is,
    when no more has come for a moment. Continuous output is drawn at intervals, which are longer
    in a flood.
    """

    def __init__(self, byte_seconds: float) -> None:
        self._settle = min(max(_SETTLE_SECONDS, 4 * byte_seconds), _LONGEST_SETTLE_SECONDS)
        self._interval = _SLOW_FRAME_SECONDS if byte_seconds else _FRAME_SECONDS
        self._taken_at = self._last_change = -math.inf
        self._first_change: float | None = None  # since the last snapshot
        self._bytes_fed = 0  # since the last snapshot
        self._expects_echo = False
        self._is_pasting = False  # since the last snapshot
        self._urgent = True

    def key_sent(self, byte_count: int = 1) -> None:
        """Record that keys were sent. The echo of a long paste is drawn as a flood is."""
        self._is_pasting = byte_count > _LONG_PASTE_BYTES
        self._expects_echo = not self._is_pasting

    def changed(self, data: bytes, now: float) -> None:
        """Record that the emulator was fed `data`."""
        if self._first_change is None:
            self._first_change = now
            is_text = len(data) <= _LONGEST_ECHO and min(data) >= 32
            self._urgent |= self._expects_echo and is_text
        self._last_change = now
        self._bytes_fed += len(data)

    def request_frame(self) -> None:
        self._urgent = True

    def due(self, busy: bool) -> float | None:
        """When to take the next screen. `busy` says that the last is still being drawn."""
        if self._urgent:
            return -math.inf
        if self._first_change is None:
            return None
        is_flood = (self._is_pasting or self._bytes_fed > _FLOOD_BYTES) and not self._expects_echo
        interval = _SLOW_FRAME_SECONDS if is_flood else self._interval
        gap = 0 if self._expects_echo else _BUSY_GAP_SECONDS if busy else interval / 2
        settled = max(self._last_change + self._settle, self._taken_at + gap)
        return min(settled, self._first_change + (_BUSY_FLOOD_SECONDS if busy else interval))

    def taken(self, now: float) -> None:
        """Record that a snapshot was taken."""
        self._expects_echo &= self._first_change is None
        self._taken_at, self._first_change, self._urgent = now, None, False
        self._bytes_fed, self._is_pasting = 0, False
