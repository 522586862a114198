"""What a server allows. docs/serve.md states each figure."""

from typing import NamedTuple

from ..engine.jobs import SearchLimits

# This is too little memory for the search that uses NumPy, which alone would double the server's.
SEARCH_LIMITS = SearchLimits(seconds=8, megabytes=50)


class Limits(NamedTuple):
    callers: int = 100
    callers_per_address: int = 8
    calls_per_second: float = 100
    rows: int = 60
    columns: int = 200
    bytes_per_second: float = 1000  # of input; the rest is dropped
    flood_bytes: int = 256 * 1024  # dropped, before a caller is cut off
    backlog_bytes: int = 32 * 1024  # of output, left with the system for a caller
    stall_seconds: float = 30  # for which a caller may take no output
    greeting_seconds: float = 60  # to say what terminal it is
    idle_seconds: float = 180  # before a visitor is asked whether anyone is there
    answer_seconds: float = 30
    attract_seconds: float = 300  # for which a caller may only watch attract mode
    disk_bytes: int = 100_000_000
    games_per_visit: int = 10
    moves_per_game: int = 20_000
    scores: int = 5000
    tables: int = 12  # shared games, with those that wait for players
    tables_per_address: int = 3
    reclaim_seconds: float = 300  # for which a deserted table is kept, when its place is wanted
    deserted_seconds: float = 86_400  # and when it is not
    shared_games_kept: int = 50  # of those that are over
    watchers: int = 20
    wrong_codes: int = 5  # from one line or address, and then one for each `code_seconds`
    code_seconds: float = 60
    wrong_codes_of_callers: int = 20  # from all of them together, in each `code_seconds`


class TokenBucket:
    """An amount that is earned at a steady rate, up to a limit. It can be overdrawn."""

    def __init__(self, per_second: float, most: float) -> None:
        self._per_second, self._most = per_second, most
        self._full_at = float("-inf")

    def left(self, now: float) -> float:
        return self._most - max(0, self._full_at - now) * self._per_second

    def spend(self, amount: float, now: float) -> None:
        self._full_at = max(self._full_at, now) + amount / self._per_second

    def ready_at(self, amount: float = 0) -> float:
        """When that much will be left."""
        return self._full_at - (self._most - amount) / self._per_second
