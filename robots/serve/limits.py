"""The server's limits, and the rate limiters that enforce some of them."""

from typing import NamedTuple

from ..engine.jobs import SearchLimits

# The memory is too little for the heavy search, whose NumPy would take half of the server's own.
SEARCH_LIMITS = SearchLimits(seconds=8, megabytes=50)
_BURST_SECONDS = 1.0
_LEAST_READ_SECONDS = 0.05  # A flood is read no more often than this.


class Limits(NamedTuple):
    """The limits on what callers and visitors may use. docs/serve-reference.md states each."""

    callers: int = 100
    callers_per_address: int = 8
    calls_per_second: float = 100
    rows: int = 60
    columns: int = 200
    bytes_per_second: float = 1000  # of input; the rest is dropped
    flood_bytes: int = 256 * 1024  # dropped, before a caller is cut off
    backlog_bytes: int = 32 * 1024  # of output, left with the system for a caller
    stall_seconds: float = 30  # for which a caller may take no output
    negotiation_seconds: float = 60  # to say what terminal it is
    idle_seconds: float = 180  # before a visitor is asked whether anyone is there
    answer_seconds: float = 30  # to answer that question
    attract_seconds: float = 300  # for which a caller may only watch attract mode
    disk_bytes: int = 100_000_000
    games_per_visit: int = 10
    moves_per_game: int = 20_000
    scores: int = 5000
    tables: int = 12  # shared games, including those that wait for players
    tables_per_address: int = 3
    reclaim_seconds: float = 300  # before a deserted table may be ended to make room
    deserted_seconds: float = 86_400  # before a deserted table is ended in any case
    shared_games_kept: int = 50  # of those that are over
    watchers: int = 20
    wrong_codes: int = 5  # from one line, address or call, and then one for each `code_seconds`
    code_seconds: float = 60
    wrong_codes_of_callers: int = 20  # from all of them together, in each `code_seconds`


class TokenBucket:
    """A token bucket: a budget that refills at a steady rate up to `most`, and can be overdrawn."""

    def __init__(self, per_second: float, most: float) -> None:
        self._per_second, self._most = per_second, most
        self._full_at = float("-inf")

    def left(self, now: float) -> float:
        return self._most - max(0, self._full_at - now) * self._per_second

    def spend(self, amount: float, now: float) -> None:
        self._full_at = max(self._full_at, now) + amount / self._per_second

    def ready_at(self, amount: float = 0) -> float:
        """The time at which the bucket will hold `amount`."""
        return self._full_at - (self._most - amount) / self._per_second


class InputLimiter:
    """A rate limit on one terminal's input, which drops and counts the excess bytes."""

    def __init__(self, bytes_per_second: float) -> None:
        self._bucket = TokenBucket(bytes_per_second, bytes_per_second * _BURST_SECONDS)
        self._least = bytes_per_second * _LEAST_READ_SECONDS
        self.dropped = 0

    @property
    def ready_at(self) -> float:
        """The time at which enough bytes will be admitted to make a read worthwhile."""
        return self._bucket.ready_at(self._least)

    def admit(self, data: bytes, now: float) -> bytes:
        admitted = data[: max(0, int(self._bucket.left(now)))]
        self._bucket.spend(len(admitted), now)
        self.dropped += len(data) - len(admitted)
        return admitted
