"""The server's scores: a copy in memory, and the marking of practised daily puzzles."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..engine import scores
from ..engine.jobs import Callback, JobRunner
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError
from ..engine.scores import BEST, PRACTISED, ScoreEntry
from ..menu.daily import puzzle_of
from .watched_file import WatchedFile


class _Snapshot(NamedTuple):
    """What the server needs of the score file."""

    tables: dict[tuple[str, str], list[ScoreEntry]]
    total: int


class Scoreboard:
    """A copy in memory of the best scores, which follows their file and is never written to it.

    The file is read and written in the disk's thread. A `FilePoller` passes changes to `adopt`.
    """

    name = "scores"

    def __init__(
        self,
        max_entries: int,
        disk: JobRunner,
        report: Callable[[str], None],
        on_change: Callable[[], None],
        offers: Callable[[str], bool],
    ) -> None:
        self._max_entries, self._disk, self._report = max_entries, disk, report
        self._on_change, self._offers = on_change, offers
        # The best ten, by game and field. Open pages hold this, so the loop changes it in place.
        self.tables: dict[tuple[str, str], list[ScoreEntry]] = {}
        self._count = 0
        self.file = WatchedFile(scores.score_file(), self._read)
        self.adopt(self.file.content)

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

        def write() -> tuple[bool, _Snapshot]:
            warnings = scores.add(entry)
            for warning in warnings:
                self._report(f"{warning} {whose}")
            return not scores.failure_in(warnings), self.file.read()

        def written(outcome: tuple[bool, _Snapshot]) -> None:
            entered, snapshot = outcome
            self.adopt(snapshot)
            then(entered)

        if self.is_full:
            self._report(f"Score not saved: the table has {self._count} entries {whose}")
            then(False)
        else:
            self._count += 1
            self._disk.submit(write, written)

    def adopt(self, snapshot: _Snapshot) -> None:
        self._count = snapshot.total
        if snapshot.tables != self.tables:
            self.tables.clear()
            self.tables.update(snapshot.tables)
            self._on_change()

    def _read(self) -> _Snapshot:
        try:
            entries = scores.load()
        except StoredFileError as error:
            entries = []
            self._report(str(error))
        offered = [entry for entry in entries if self._offers(entry.game)]
        best = {name: table[:BEST] for name, table in scores.tables(offered).items()}
        return _Snapshot(best, len(entries))


class DailyAttempts:
    """The games of daily puzzles that one visit has played or watched, under any code."""

    def __init__(self) -> None:
        self._puzzles: dict[str, str] = {}  # by the name of the save, which is also a score's id

    def add(self, match: AnyMatch) -> None:
        if match.path and (puzzle := puzzle_of(match)):
            self._puzzles[match.path.stem] = puzzle

    def marked(self, entry: ScoreEntry, same_initials: Sequence[ScoreEntry]) -> ScoreEntry:
        """The entry, marked as practised if the visitor has seen another game of its puzzle.

        `same_initials` are the entries of its score table that have the visitor's initials. Earlier
        tries under the same code are not looked for: they marked the game when it began.
        """
        games = {game for game, puzzle in self._puzzles.items() if puzzle == entry.field}
        games.update(other.id for other in same_initials)
        if games <= {entry.id} or PRACTISED in entry.marks:
            return entry
        return entry._replace(marks=(*entry.marks, PRACTISED))
