"""Visitors' saved games: a folder for each visit, named by its code, within a limit on the disk."""

import contextlib
import math
import os
import re
import secrets
import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from ..crt.stored.folders import data_folder
from ..engine.jobs import JobRunner
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError, game_named_by, is_resumable
from ..engine.saves import Saves, all_games
from ..menu.daily import ANY_PUZZLE, saved_tries
from .limits import Limits

# Codes have no vowels, so they spell no words, and no characters that are easily confused.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 6
# A path in a message may have been cut short, or have had its backslashes doubled.
_CODE_IN_PATH = re.compile(rf"(visitors[/\\]+)[{CODE_LETTERS}]+")
_LIKE_A_CODE = re.compile(rf"\b[{CODE_LETTERS}]{{{CODE_LENGTH}}}\b")
_BLOCK_BYTES = 4096


def visitors_folder() -> Path:
    return data_folder() / "visitors"


def tables_folder() -> Path:
    return data_folder() / "tables"


def saves_in(folder: Path) -> list[Path]:
    """The latest played first. A folder that cannot be read has none."""
    try:
        return all_games(folder)
    except StoredFileError:
        return []


def remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def is_code(text: str) -> bool:
    return len(text) == CODE_LENGTH and set(text) <= set(CODE_LETTERS)


def random_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def hide_codes_in_paths(text: str) -> str:
    return _CODE_IN_PATH.sub(r"\1CODE", text)


def hide_codes(text: str) -> str:
    """For text that could hold anything. It also hides a word such as FT232R."""
    return _LIKE_A_CODE.sub("CODE", text)


class _Usage(NamedTuple):
    """When a file or a code's folder was last written to, and the disk space that it takes."""

    used_at: float
    size: int
    path: Path


def _measure(path: Path) -> _Usage:
    with contextlib.suppress(OSError):
        is_folder = path.is_dir()
        files = [file.lstat() for file in (path.iterdir() if is_folder else [path])]
        blocks = is_folder + sum(math.ceil(file.st_size / _BLOCK_BYTES) for file in files)
        used_at = max((file.st_mtime for file in files), default=0)
        return _Usage(used_at, blocks * _BLOCK_BYTES, path)
    return _Usage(0, 0, path)


class Storage:
    """The files of visits and shared games, of which the oldest are deleted to limit their size."""

    def __init__(self, limits: Limits, disk: JobRunner, in_use: Collection[str]) -> None:
        """`in_use` is a live view of the codes whose folders must not be deleted."""
        self.limits, self.disk, self._in_use = limits, disk, in_use
        self.is_full = False  # over the limit, even with all that is not in use deleted
        self.games_since_sweep = 0  # that have been closed

    def knows(self, code: str) -> bool:
        return is_code(code) and (code in self._in_use or os.path.isdir(visitors_folder() / code))

    def has_room(self) -> bool:
        return not self.is_full

    def sweep(self, shared_in_use: Callable[[], Collection[Path | None]]) -> bool:
        """Delete the least recently used games, until the rest are within the limit.

        This runs in the disk's thread. Returns whether there were too many.
        """
        usages = [_measure(p) for p in visitors_folder().glob("*") if is_code(p.name)]
        usages += map(_measure, tables_folder().glob("*"))
        excess = sum(usage.size for usage in usages) - self.limits.disk_bytes
        was_over = excess > 0
        for usage in sorted(usages):
            if excess > 0 and usage.path not in shared_in_use() and self._remove(usage.path):
                excess -= usage.size
        self.is_full = excess > 0
        return was_over

    def _remove(self, path: Path) -> bool:
        """Delete a past visit's folder or a finished shared game. Returns whether it is gone."""
        if is_code(path.name) and path.name not in self._in_use:
            shutil.rmtree(path, ignore_errors=True)
        elif path.suffix == ".game" and not is_resumable(path):
            remove(path)
        return not os.path.lexists(path)


class CodedSaves(Saves):
    """The saved games of one resume code. Its error messages show none of the host's paths."""

    def __init__(self, storage: Storage, code: str, offers: Callable[[str], bool]) -> None:
        self._storage, self._folder, self._offers = storage, visitors_folder() / code, offers

    def offered(self, paths: list[Path]) -> list[Path]:
        """Saves of the other games are neither listed nor deleted to make room for these."""
        return [path for path in paths if self._offers(game_named_by(path))]

    def autosave(self, match: AnyMatch) -> AnyMatch:
        return match.autosave(self._folder, sync=False, has_room=self._storage.has_room)

    def games(self) -> list[Path]:
        return saves_in(self._folder)

    def boards_folder(self) -> None:
        return None

    def explain(self, error: StoredFileError) -> str:
        return "That cannot be opened now"

    def sync_later(self, path: Path) -> None:
        """Have the disk's thread sync a game that was just closed, and delete the oldest games."""
        self._storage.games_since_sweep += 1
        self._storage.disk.submit(lambda: self._sync_and_prune(path))

    def _sync_and_prune(self, path: Path) -> None:
        with contextlib.suppress(OSError), path.open("r+b") as file:
            os.fsync(file.fileno())
        old = self.offered(self.games())[self._storage.limits.games_per_visit :]
        # The streak is counted from the first try at each day's puzzle.
        for each in set(old) - set(saved_tries(ANY_PUZZLE, old, first_only=True)):
            remove(each)
