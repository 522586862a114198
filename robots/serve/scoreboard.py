"""The server's score table: a copy in memory, and the marking of practised daily puzzles."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..engine import scores
from ..engine.jobs import Callback, JobRunner
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError
from ..engine.scores import BEST, PRACTISED, ScoreEntry
from ..menu.daily import puzzle_of, saved_tries


class Scoreboard:
    """A copy in memory of the best scores. Their file is read and written outside the loop."""

    def __init__(self, max_entries: int, disk: JobRunner, report: Callable[[str], None]) -> None:
        self._max_entries, self._disk, self._report = max_entries, disk, report
        # The best ten, by game and field.
        self.tables: dict[tuple[str, str], list[ScoreEntry]] = {}
        self._count = 0
        self._version: object = None  # the file's time and size when it was last read
        self._load()

    def qualifies(self, entry: ScoreEntry) -> bool:
        """Whether the score would be among the best ten."""
        best = self.tables.get((entry.game, entry.field), [])
        return entry.score > (best[-1].score if len(best) >= BEST else 0)

    @property
    def is_full(self) -> bool:
        return self._count >= self._max_entries

    def add(self, entry: ScoreEntry, then: Callback[bool]) -> None:
        """Enter a score, and tell `then` whether that succeeded. A failure is also reported."""
        whose = f"({entry.name}, {entry.score} at {entry.game})"

        def write() -> bool:
            warnings = scores.add(entry)
            for warning in warnings:
                self._report(f"{warning} {whose}")
                self._version = "unknown"  # Reading the file again corrects the count.
            self._load()
            return not scores.failure_in(warnings)

        if self.is_full:
            self._report(f"Score not saved: the table has {self._count} entries {whose}")
            then(False)
        else:
            self._count += 1
            self._disk.submit(write, then)

    def refresh(self) -> None:
        """Load any scores that other processes have entered."""
        self._disk.submit(self._load)

    def _load(self) -> None:
        """Runs in the disk's thread, so it replaces `tables` and never changes it in place."""
        try:
            status = scores.table_file().stat()
            version: object = status.st_mtime_ns, status.st_size
        except OSError:
            version = None
        if version == self._version:
            return
        self._version = version
        try:
            entries = scores.load()
        except StoredFileError as error:
            entries = []
            self._report(str(error))
        self.tables = {name: table[:BEST] for name, table in scores.tables(entries).items()}
        self._count = len(entries)


class DailyAttempts:
    """The games of daily puzzles that one visit has played or watched, under any code."""

    def __init__(self) -> None:
        self._puzzles: dict[str, str] = {}  # by the name of the save, which is also a score's id

    def add(self, match: AnyMatch) -> None:
        if match.path and (puzzle := puzzle_of(match)):
            self._puzzles[match.path.stem] = puzzle

    def marked(
        self, entry: ScoreEntry, saves: Iterable[Path], same_initials: Sequence[ScoreEntry]
    ) -> ScoreEntry:
        """The entry, marked as practised if the visitor has seen another game of its puzzle.

        `same_initials` are the entries of its table that have the visitor's initials.
        """
        games = {game for game, puzzle in self._puzzles.items() if puzzle == entry.field}
        games.update(path.stem for path in saved_tries(entry.field, saves))
        games.update(other.id for other in same_initials)
        if games <= {entry.id} or PRACTISED in entry.marks:
            return entry
        return entry._replace(marks=(*entry.marks, PRACTISED))
