"""The user's data folder: listing its saved games, and protecting its files from exports."""

import contextlib
import os
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from ..crt.stored.folders import (
    edit_lock_file,
    options_file,
    server_pid_file,
    settings_file,
    terminals_folder,
)
from . import savefile, scores
from .match import AnyMatch
from .savefile import StoredFileError


class Saves:
    """The saved games that a session may list and add to: all those in the user's folder.

    The server's subclass confines a visitor to a folder of their own. Listing raises
    StoredFileError.
    """

    def autosave(self, match: AnyMatch) -> AnyMatch:
        """Turn saving on for a new match, and return the match."""
        return match.autosave()

    def games(self) -> list[Path]:
        """The saved games, the most recently played first."""
        return all_games()

    def unfinished(self) -> list[Path]:
        return list(filter(savefile.is_resumable, self.games()))

    def boards_folder(self) -> Path | None:
        """The folder of the player's own boards, or None if the player may have none."""
        return savefile.games_folder().with_name("boards")

    def explain(self, error: StoredFileError) -> str:
        """The message that the player sees for a file that cannot be used."""
        return str(error)


def all_games(folder: Path | None = None, most: int | None = None) -> list[Path]:
    """The saves in `folder` or else the user's, the latest played first. Raises StoredFileError."""
    folder = folder or savefile.games_folder()
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise StoredFileError(f"cannot read {folder}: {error.strerror}") from None
    dated = []
    for entry in entries:
        with contextlib.suppress(OSError):
            if entry.name.endswith(".game") and entry.is_file():
                dated.append((os.stat(entry).st_mtime_ns, entry.name))
    return [folder / name for _, name in sorted(dated, reverse=True)[:most]]


def unfinished_games() -> Iterator[Path]:
    """The saves that can be resumed, the most recently played first."""
    return filter(savefile.is_resumable, all_games())


def stored_at(path: Path) -> str | None:
    """Which of our stored files writing to `path` would overwrite, in words. Raises OSError."""
    if savefile.is_saved_game(path):
        return "a saved game"
    patterns = (
        ("a saved game", savefile.games_folder() / "*.game"),
        ("the score table", scores.score_file()),
        ("the score table's lock", scores.lock_file()),
        ("scores that were set aside", scores.score_file().with_name(f"{scores.ASIDE_PREFIX}*")),
        ("your settings", settings_file()),
        ("your remembered options", options_file()),
        ("your settings' lock", edit_lock_file()),
        ("the server's lock", server_pid_file()),
        ("one of your terminals", terminals_folder() / "*.toml"),
    )
    return next((what for what, each in patterns if _is_among(path, each.parent, each.name)), None)


def _is_among(path: Path, folder: Path, pattern: str) -> bool:
    """Whether `path` is a file of `folder` that matches `pattern`, or any kind of link to one."""
    for candidate in (path, Path(os.path.realpath(path))):
        in_folder = os.path.realpath(candidate.parent) == os.path.realpath(folder)
        if in_folder and fnmatch(candidate.name, pattern):
            return True
    if os.path.exists(path):
        for stored in folder.glob(pattern):
            with contextlib.suppress(OSError):
                if stored.samefile(path):
                    return True
    return False
