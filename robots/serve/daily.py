"""Telling a visitor's first try at a day's puzzle from a practised one."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..records import log, scores
from ..records.log import RecordError
from ..records.marks import DAILY
from ..records.match import AnyMatch
from ..records.scores import Entry
from ..ui import catalog

PRACTISED = "practised"


def puzzle_of(game: AnyMatch | log.Header) -> str | None:
    """The name of its score table, if it is a day's puzzle."""
    return scores.daily_field(catalog.date_of(game.setup.seed)) if DAILY in game.marks else None


def saved_tries(puzzle: str, saves: Iterable[Path]) -> list[Path]:
    def is_try(path: Path) -> bool:
        try:
            return puzzle_of(log.read(path).header) == puzzle
        except RecordError:
            return False

    return list(filter(is_try, saves))


class Practice:
    """The daily games that one visit has played or watched, under whatever code."""

    def __init__(self) -> None:
        self._puzzles: dict[str, str] = {}  # by game, as an entry's id names it

    def see(self, match: AnyMatch) -> None:
        if match.path and (puzzle := puzzle_of(match)):
            self._puzzles[match.path.stem] = puzzle

    def marked(self, entry: Entry, saves: Iterable[Path], namesakes: Sequence[Entry]) -> Entry:
        """`namesakes` are those in the entry's table that bear its initials."""
        games = {game for game, puzzle in self._puzzles.items() if puzzle == entry.field}
        games.update(path.stem for path in saved_tries(entry.field, saves))
        games.update(other.id for other in namesakes)
        return entry._replace(marks=(*entry.marks, PRACTISED)) if games - {entry.id} else entry
