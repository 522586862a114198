"""The best scores, kept in memory. The file is read and written outside the loop."""

from collections.abc import Callable
from typing import NamedTuple

from ..engine import scores
from ..engine.jobs import JobRunner
from ..engine.savefile import StoredFileError
from ..engine.scores import BEST, ScoreEntry

Tables = dict[tuple[str, str], list[ScoreEntry]]


class _Reading(NamedTuple):
    tables: Tables
    entries: int
    warnings: list[str]


class Scoreboard:
    def __init__(self, most: int, disk: JobRunner, report: Callable[[str], None]) -> None:
        self._most, self._disk, self._report = most, disk, report
        self.tables: Tables = {}  # by game and field: the best ten
        self._count = 0
        self._stamp: object = None
        self._take(self._read([]))

    def is_good(self, entry: ScoreEntry) -> bool:
        """Whether it would stand among the best ten, and the file has room."""
        best = self.tables.get((entry.game, entry.field), [])
        room = self._count < self._most
        return room and entry.score > (best[-1].score if len(best) >= BEST else 0)

    def add(self, entry: ScoreEntry, then: Callable[[], None] = lambda: None) -> None:
        def added(reading: _Reading | None) -> None:
            self._take(reading)
            then()

        self._count += 1
        self._disk.submit(lambda: self._read(scores.add(entry)), added)

    def refresh(self) -> None:
        """Notice what other processes have entered."""
        self._disk.submit(lambda: self._read([]), self._take)

    def _read(self, warnings: list[str]) -> _Reading | None:
        try:
            facts = scores.table_file().stat()
            stamp: object = facts.st_mtime_ns, facts.st_size
        except OSError:
            stamp = None
        if stamp == self._stamp and not warnings:
            return None
        self._stamp = stamp
        try:
            entries = scores.load()
        except StoredFileError as error:
            return _Reading({}, 0, [*warnings, str(error)])
        best = {name: table[:BEST] for name, table in scores.tables(entries).items()}
        return _Reading(best, len(entries), warnings)

    def _take(self, reading: _Reading | None) -> None:
        if reading:
            self.tables, self._count = reading.tables, reading.entries
            for warning in reading.warnings:
                self._report(warning)
