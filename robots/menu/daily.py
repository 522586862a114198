"""Recognising daily puzzles, and finding the saved tries at one."""

from collections.abc import Iterable
from pathlib import Path

from ..engine import savefile, scores
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError
from ..engine.scores import DAILY, PRACTISED
from ..games import catalog

ANY_PUZZLE = ""  # in place of one day's


def puzzle_of(game: AnyMatch | savefile.Header) -> str | None:
    """The `field` of a daily puzzle's score table, or None for any other game."""
    return scores.daily_field(catalog.date_of(game.setup.seed)) if DAILY in game.marks else None


def saved_tries(
    puzzle: str, saves: Iterable[Path], player: str | None = None, *, first_only: bool = False
) -> list[Path]:
    """The saves that are tries at `puzzle`: those of `player`, or everybody's if that is None."""

    def is_try(path: Path) -> bool:
        try:
            header = savefile.read(path).header
        except StoredFileError:
            return False
        if first_only and PRACTISED in header.marks:
            return False
        found = puzzle_of(header)
        return (
            found is not None and puzzle in (found, ANY_PUZZLE) and player in (None, header.player)
        )

    return [p for p in saves if savefile.game_named_by(p) == catalog.DAILY_GAME and is_try(p)]
