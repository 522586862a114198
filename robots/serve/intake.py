"""Limiting how much of a terminal's input is looked at."""

from .limits import TokenBucket

_BURST_SECONDS = 1.0
_LEAST_READ_SECONDS = 0.05  # A flood is read no more often than this.


class InputLimiter:
    def __init__(self, bytes_per_second: float) -> None:
        self._allowance = TokenBucket(bytes_per_second, bytes_per_second * _BURST_SECONDS)
        self._least = bytes_per_second * _LEAST_READ_SECONDS
        self.dropped = 0

    @property
    def ready_at(self) -> float:
        """When reading is next worth while."""
        return self._allowance.ready_at(self._least)

    def admit(self, data: bytes, now: float) -> bytes:
        admitted = data[: max(0, int(self._allowance.left(now)))]
        self._allowance.spend(len(admitted), now)
        self.dropped += len(data) - len(admitted)
        return admitted
