"""Which saved games a sitting may see."""

from pathlib import Path

from . import log
from .log import RecordError
from .match import AnyMatch


class Saves:
    """Every game in the user's folder. Listing raises RecordError."""

    def keep(self, match: AnyMatch) -> AnyMatch:
        """Have a new match saved."""
        return match.keep()

    def games(self) -> list[Path]:
        """The one played last comes first."""
        return log.all_games()

    def unfinished(self) -> list[Path]:
        return list(filter(log.can_go_on, self.games()))

    def boards_folder(self) -> Path | None:
        """Where the menu keeps the player's own boards, if the player may have any."""
        return log.games_folder().with_name("boards")

    def explain(self, error: RecordError) -> str:
        """What the player is told of a file that cannot be used."""
        return str(error)
