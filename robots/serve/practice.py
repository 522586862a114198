"""Telling a visitor's first try at a day's puzzle from a practised one."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..engine.match import AnyMatch
from ..engine.scores import PRACTISED, ScoreEntry
from ..menu.daily import puzzle_of, saved_tries


class Practice:
    """The daily games that one visit has played or watched, under whatever code."""

    def __init__(self) -> None:
        self._puzzles: dict[str, str] = {}  # by game, as an entry's id names it

    def see(self, match: AnyMatch) -> None:
        if match.path and (puzzle := puzzle_of(match)):
            self._puzzles[match.path.stem] = puzzle

    def marked(
        self, entry: ScoreEntry, saves: Iterable[Path], namesakes: Sequence[ScoreEntry]
    ) -> ScoreEntry:
        """`namesakes` are those in the entry's table that bear its initials."""
        games = {game for game, puzzle in self._puzzles.items() if puzzle == entry.field}
        games.update(path.stem for path in saved_tries(entry.field, saves))
        games.update(other.id for other in namesakes)
        if games <= {entry.id} or PRACTISED in entry.marks:
            return entry
        return entry._replace(marks=(*entry.marks, PRACTISED))
