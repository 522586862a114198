"""The server's copy of the best scores."""

from collections.abc import Callable

from ..engine import scores
from ..engine.jobs import Callback, JobRunner
from ..engine.savefile import StoredFileError
from ..engine.scores import BEST, ScoreEntry
from ..menu.rankings import TableKey, key_of, tables_of
from .watched_file import WatchedFile

_Tables = dict[TableKey, list[ScoreEntry]]  # the best ten of each
_Snapshot = tuple[_Tables, int]  # with the number of entries in the whole file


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
        self.tables: _Tables = {}  # Open pages hold this, so the loop changes it in place.
        self._count = 0
        self.file = WatchedFile(scores.score_file(), self._read)
        self.adopt(self.file.content)

    def qualifies(self, entry: ScoreEntry) -> bool:
        """Whether the score would be among the best ten of its table."""
        best = self.tables.get(key_of(entry), [])
        has_place = len(best) < BEST or scores.rank_order(entry) < scores.rank_order(best[-1])
        return entry.score > 0 and has_place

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
        tables, self._count = snapshot
        if tables != self.tables:
            self.tables.clear()
            self.tables.update(tables)
            self._on_change()

    def _read(self) -> _Snapshot:
        try:
            entries = scores.load()
        except StoredFileError as error:
            entries = []
            self._report(str(error))
        offered = [entry for entry in entries if self._offers(entry.game)]
        best = {key: table[:BEST] for key, table in tables_of(offered).items()}
        return best, len(entries)
