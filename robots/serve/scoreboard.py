"""The server's score table: a copy in memory, and the marking of practised daily puzzles."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..engine import scores
from ..engine.jobs import JobRunner
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError
from ..engine.scores import BEST, PRACTISED, ScoreEntry
from ..menu.daily import puzzle_of, saved_tries

Tables = dict[tuple[str, str], list[ScoreEntry]]


class _ScoreFile(NamedTuple):
    tables: Tables
    entries: int
    warnings: list[str]


class Scoreboard:
    def __init__(self, max_entries: int, disk: JobRunner, report: Callable[[str], None]) -> None:
        self._max_entries, self._disk, self._report = max_entries, disk, report
        self.tables: Tables = {}  # by game and field: the best ten
        self._count = 0
        self._version: object = None
        self._update(self._read([]))

    def qualifies(self, entry: ScoreEntry) -> bool:
        """Whether it would stand among the best ten, and the file has room."""
        best = self.tables.get((entry.game, entry.field), [])
        room = self._count < self._max_entries
        return room and entry.score > (best[-1].score if len(best) >= BEST else 0)

    def add(self, entry: ScoreEntry, then: Callable[[], None] = lambda: None) -> None:
        def added(contents: _ScoreFile | None) -> None:
            self._update(contents)
            then()

        self._count += 1
        self._disk.submit(lambda: self._read(scores.add(entry)), added)

    def refresh(self) -> None:
        """Notice what other processes have entered."""
        self._disk.submit(lambda: self._read([]), self._update)

    def _read(self, warnings: list[str]) -> _ScoreFile | None:
        try:
            status = scores.table_file().stat()
            version: object = status.st_mtime_ns, status.st_size
        except OSError:
            version = None
        if version == self._version and not warnings:
            return None
        self._version = version
        try:
            entries = scores.load()
        except StoredFileError as error:
            return _ScoreFile({}, 0, [*warnings, str(error)])
        best = {name: table[:BEST] for name, table in scores.tables(entries).items()}
        return _ScoreFile(best, len(entries), warnings)

    def _update(self, contents: _ScoreFile | None) -> None:
        if contents:
            self.tables, self._count = contents.tables, contents.entries
            for warning in contents.warnings:
                self._report(warning)


class DailyAttempts:
    """The daily games that one visit has played or watched, under whatever code."""

    def __init__(self) -> None:
        self._puzzles: dict[str, str] = {}  # by game, as an entry's id names it

    def add(self, match: AnyMatch) -> None:
        if match.path and (puzzle := puzzle_of(match)):
            self._puzzles[match.path.stem] = puzzle

    def marked(
        self, entry: ScoreEntry, saves: Iterable[Path], same_initials: Sequence[ScoreEntry]
    ) -> ScoreEntry:
        """`same_initials` are those in the entry's table that bear its initials."""
        games = {game for game, puzzle in self._puzzles.items() if puzzle == entry.field}
        games.update(path.stem for path in saved_tries(entry.field, saves))
        games.update(other.id for other in same_initials)
        if games <= {entry.id} or PRACTISED in entry.marks:
            return entry
        return entry._replace(marks=(*entry.marks, PRACTISED))
