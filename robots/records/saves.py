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


class VisitorSaves(Saves):
    """Only the games begun through this object, for a player who does not own the folder."""

    def __init__(self) -> None:
        self._paths: list[Path | None] = []

    def keep(self, match: AnyMatch) -> AnyMatch:
        self._paths.append(match.keep().path)
        return match

    def games(self) -> list[Path]:
        return [path for path in reversed(self._paths) if path and path.is_file()]

    def boards_folder(self) -> None:
        return None

    def explain(self, error: RecordError) -> str:
        return "That cannot be opened now"
