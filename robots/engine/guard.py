"""Keeping an export from overwriting what the program stores."""

import contextlib
import os
from fnmatch import fnmatch
from pathlib import Path

from ..settings import settings_file, terminals_folder
from . import log, scores


def stored_at(path: Path) -> str | None:
    """What is kept at `path`, under whatever name or link, if anything. Raises OSError."""
    if log.is_saved_game(path):
        return "a saved game"
    table, settings = scores.table_file(), settings_file()
    places = (
        ("a saved game", log.games_folder(), "*.game"),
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
