"""Which saved games a sitting may see."""

import contextlib
import os
import stat
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from ..settings import settings_file, terminals_folder
from . import savefile, scores
from .match import AnyMatch
from .savefile import StoredFileError


class Saves:
    """Every game in the user's folder. Listing raises StoredFileError."""

    def autosave(self, match: AnyMatch) -> AnyMatch:
        """Have a new match saved."""
        return match.autosave()

    def games(self) -> list[Path]:
        """The one played last comes first."""
        return all_games()

    def unfinished(self) -> list[Path]:
        return list(filter(savefile.is_resumable, self.games()))

    def boards_folder(self) -> Path | None:
        """Where the menu keeps the player's own boards, if the player may have any."""
        return savefile.games_folder().with_name("boards")

    def explain(self, error: StoredFileError) -> str:
        """What the player is told of a file that cannot be used."""
        return str(error)


def all_games() -> list[Path]:
    """Every saved game, the one played last first."""
    folder = savefile.games_folder()
    try:
        names = os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise StoredFileError(f"cannot read {folder}: {error.strerror}") from None
    dated = []
    for name in names:
        with contextlib.suppress(OSError):
            if name.endswith(".game") and stat.S_ISREG(
                (facts := os.stat(f"{folder}/{name}")).st_mode
            ):
                dated.append((facts.st_mtime_ns, name))
    return [folder / name for _, name in sorted(dated, reverse=True)]


def unfinished_games() -> Iterator[Path]:
    """Those that have no end record and that nobody is playing."""
    return filter(savefile.is_resumable, all_games())


def stored_at(path: Path) -> str | None:
    """What is kept at `path`, under whatever name or link, if anything. Raises OSError."""
    if savefile.is_saved_game(path):
        return "a saved game"
    table, settings = scores.table_file(), settings_file()
    places = (
        ("a saved game", savefile.games_folder(), "*.game"),
        ("the score table", table.parent, table.name),
        ("the score table's lock", table.parent, scores.lock_file().name),
        ("scores that were set aside", table.parent, f"{scores.ASIDE_PREFIX}*"),
        ("your settings", settings.parent, settings.name),
        ("one of your terminals", terminals_folder(), "*.toml"),
    )
    return next((what for what, folder, names in places if _is_among(path, folder, names)), None)


def _is_among(path: Path, folder: Path, names: str) -> bool:
    for spelling in (path, Path(os.path.realpath(path))):
        in_folder = os.path.realpath(spelling.parent) == os.path.realpath(folder)
        if in_folder and fnmatch(spelling.name, names):
            return True
    if os.path.exists(path):
        for stored in folder.glob(names):
            with contextlib.suppress(OSError):
                if stored.samefile(path):
                    return True
    return False
