"""The score file, which holds every score table and is shared safely between processes."""

import json
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..crt.stored.files import locked, write_atomically
from ..crt.stored.folders import data_folder
from ..crt.textfile import read_text
from .savefile import StoredFileError

FORMAT = 1
MAX_NAME = 16
BEST = 10  # how many entries a table shows
ASIDE_PREFIX = "scores-"  # starts the name of a damaged file, or of one with removed scores
DAILY = "daily"  # the mark on the score of a daily puzzle
PRACTISED = "practised"  # the further mark on every try at that puzzle after the first
_MOST_RESTORED_BYTES = 64 << 20  # over 300,000 scores
_NOT_SAVED = "Score not saved"
_DAILY_PREFIX = "daily "


class ScoreEntry(NamedTuple):
    """One game's score."""

    game: str
    field: str  # the field's size, as in 21x78, or the result of `daily_field`
    score: int
    name: str
    date: str
    marks: tuple[str, ...]
    id: str  # the stem of the save's name, by which a resumed game replaces its earlier entry
    level: int | None = None  # the level reached; optional in the file


class Ranked(NamedTuple):
    """A score with its position in its table, counting from 1."""

    rank: int
    entry: ScoreEntry


class Removal(NamedTuple):
    """The scores that were taken out of the score file, and the file that now holds them."""

    entries: list[ScoreEntry]
    kept_in: Path


class Restoration(NamedTuple):
    """The outcome of restoring a file's scores."""

    entries: list[ScoreEntry]  # those that came back
    present: int  # how many others were in the score file already
    warnings: list[str]


class _DamagedError(StoredFileError):
    """The score file is not valid. Adding a score renames such a file and starts a new one."""


def score_file() -> Path:
    return data_folder() / "scores.json"


def lock_file() -> Path:
    return score_file().with_suffix(".lock")


def rank_order(entry: ScoreEntry) -> tuple[int, str, str]:
    """The sort key of a table. Of equal scores the earlier is first: an id starts with its time.

    A score's place in the file plays no part, so a restored score regains its rank.
    """
    return -entry.score, entry.date, entry.id


def load() -> list[ScoreEntry]:
    """Every entry, best first."""
    return sorted(_read(), key=rank_order)


def add(entry: ScoreEntry) -> list[str]:
    """Add a score. A failure must not stop the game, so it is returned as a warning."""
    warnings: list[str] = []
    try:
        with locked(lock_file()):
            entries = _read_or_set_aside(warnings)
            _write(score_file(), [*(other for other in entries if other.id != entry.id), entry])
    except (OSError, StoredFileError) as error:
        warnings.append(f"{_NOT_SAVED}: {getattr(error, 'strerror', None) or error}")
    return warnings


def remove(choose: Callable[[list[ScoreEntry]], list[ScoreEntry]]) -> Removal | None:
    """Move the entries that `choose` picks to a new score file. Returns None if it picks none.

    Raises StoredFileError, and then the score file is as it was.
    """
    try:
        with locked(lock_file()):
            entries = sorted(_read(), key=_sort_key)
            chosen = choose(entries)
            if not chosen:
                return None
            kept_in, gone = _new_aside_file("removed"), set(chosen)
            _write(kept_in, [entry for entry in entries if entry in gone])
            try:
                _write(score_file(), [entry for entry in entries if entry not in gone])
            except OSError:
                kept_in.unlink()
                raise
            return Removal(chosen, kept_in)
    except OSError as error:
        raise StoredFileError(
            f"cannot write to {data_folder()}: {error.strerror}; nothing was removed"
        ) from None


def read_copy(path: Path) -> list[ScoreEntry]:
    """The entries of a score file that the user names. Raises CrtError or StoredFileError."""
    text = read_text(path, _MOST_RESTORED_BYTES)
    try:
        return _parse(text, path)
    except _DamagedError as error:
        raise StoredFileError(
            f"{path} is not a score file, or is damaged: {error}\n"
            f"Removed scores are in {score_file().with_name(f'{ASIDE_PREFIX}removed-*.json')}"
        ) from None


def restore(entries: list[ScoreEntry]) -> Restoration:
    """Put entries back. A game that has an entry keeps the later one. Raises StoredFileError."""
    warnings: list[str] = []
    try:
        with locked(lock_file()):
            current = _read_or_set_aside(warnings)
            reached = {entry.id: (entry.date, entry.score) for entry in current}
            new = [e for e in entries if e.id not in reached or (e.date, e.score) > reached[e.id]]
            if new:
                replaced = {entry.id for entry in new}
                _write(score_file(), [*(e for e in current if e.id not in replaced), *new])
            return Restoration(new, len(entries) - len(new), warnings)
    except OSError as error:
        raise StoredFileError(
            f"cannot write to {data_folder()}: {error.strerror}; nothing was restored"
        ) from None


def _new_aside_file(kind: str) -> Path:
    """A name beside the score file that no file has. The caller must hold the lock."""
    while True:
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        path = score_file().with_name(f"{ASIDE_PREFIX}{kind}-{stamp}.json")
        if not os.path.lexists(path):
            return path


def failure_in(warnings: Iterable[str]) -> str:
    """The warning from `add` that says that the score was not entered, or ""."""
    return next((warning for warning in warnings if warning.startswith(_NOT_SAVED)), "")


def _write(path: Path, entries: list[ScoreEntry]) -> None:
    """Each entry gets a line, so that the file is easy to edit."""
    lines = ",\n".join(map(_line, sorted(entries, key=_sort_key)))
    write_atomically(path, f'{{"format": {FORMAT}, "scores": [\n{lines}\n]}}\n'.encode())


def _read_or_set_aside(warnings: list[str]) -> list[ScoreEntry]:
    """The caller must hold the lock."""
    try:
        return _read()
    except _DamagedError:
        renamed = score_file().rename(_new_aside_file("damaged"))
        warnings.append(f"Damaged scores set aside as {renamed.name}")
        return []


def _read() -> list[ScoreEntry]:
    try:
        return _parse(score_file().read_bytes(), score_file())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise StoredFileError(f"cannot read {score_file()}: {error.strerror}") from None
    except _DamagedError:
        raise _DamagedError(f"{score_file()} is damaged; the next game will set it aside") from None


def _parse(text: str | bytes, path: Path) -> list[ScoreEntry]:
    try:
        content = json.loads(text)
        if content["format"] > FORMAT:
            raise StoredFileError(f"{path} has a newer format; upgrade cpm-robots")
        if not isinstance(content["scores"], list):
            raise TypeError
    except json.JSONDecodeError as error:
        raise _DamagedError(f"line {error.lineno} is not valid JSON") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _DamagedError("it lacks a format number or a list of scores") from None
    entries = []
    for number, fields in enumerate(content["scores"], 1):
        try:
            entries.append(_entry(fields))
        except (LookupError, TypeError):
            raise _DamagedError(f"score {number} has a missing or wrong value") from None
    return entries


def _entry(fields: dict[str, Any]) -> ScoreEntry:
    entry = ScoreEntry(**{**fields, "marks": tuple(fields["marks"])})
    texts = (entry.game, entry.field, entry.name, entry.date, entry.id, *entry.marks)
    if not isinstance(entry.score, int) or set(map(type, texts)) != {str}:
        raise TypeError
    if not isinstance(entry.level, int | None) or not isinstance(fields["marks"], list):
        raise TypeError
    return entry


def _line(entry: ScoreEntry) -> str:
    return json.dumps({name: value for name, value in entry._asdict().items() if value is not None})


def _sort_key(entry: ScoreEntry) -> tuple[str, str, int]:
    return entry.game, entry.field, -entry.score


def daily_field(date: str) -> str:
    """The `field` of a daily puzzle's scores, which gives each day a table of its own."""
    return _DAILY_PREFIX + date


def is_daily(field: str) -> bool:
    return field.startswith(_DAILY_PREFIX)


def day_of(field: str) -> str:
    """The date of a daily puzzle's `field`, or "" for any other."""
    return field.removeprefix(_DAILY_PREFIX) if is_daily(field) else ""
