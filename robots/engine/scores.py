"""The score file, which holds every score table and is shared safely between processes."""

import json
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..crt.stored.files import locked, write_atomically
from ..crt.stored.folders import data_folder
from .savefile import StoredFileError

FORMAT = 1
MAX_NAME = 16
BEST = 10  # how many entries a table shows
ASIDE_PREFIX = "scores-"  # starts the name of a damaged file, or of one with removed scores
DAILY = "daily"  # the mark on the score of a daily puzzle
PRACTISED = "practised"  # the further mark on every try at that puzzle after the first
_NOT_SAVED = "Score not saved"
_DAILY_PREFIX = "daily "


class ScoreEntry(NamedTuple):
    """One game's score. There is a table for each combination of `game` and `field`."""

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


class _DamagedError(StoredFileError):
    """The score file is not valid. `add` renames such a file and starts a new one."""


def score_file() -> Path:
    return data_folder() / "scores.json"


def lock_file() -> Path:
    return score_file().with_suffix(".lock")


def load() -> list[ScoreEntry]:
    """Every entry, best first."""
    return sorted(_read(), key=lambda entry: -entry.score)


def ranking(game: str, field: str, own_id: str) -> list[Ranked]:
    """The best entries of one score table, and also the entry `own_id`, whatever its rank."""
    ranked = enumerate(tables(load()).get((game, field), []), 1)
    return [Ranked(rank, entry) for rank, entry in ranked if rank <= BEST or entry.id == own_id]


def add(entry: ScoreEntry) -> list[str]:
    """Add a score. A failure must not stop the game, so it is returned as a warning."""
    path, warnings = score_file(), []
    try:
        with locked(lock_file()):
            try:
                entries = _read()
            except _DamagedError:
                renamed = path.rename(_new_aside_file("damaged"))
                warnings.append(f"Damaged scores set aside as {renamed.name}")
                entries = []
            _write(path, [*(other for other in entries if other.id != entry.id), entry])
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


def _read() -> list[ScoreEntry]:
    try:
        content = json.loads(score_file().read_bytes())
        if content["format"] > FORMAT:
            raise StoredFileError(f"{score_file()} has a newer format; upgrade cpm-robots")
        return [_entry(fields) for fields in content["scores"]]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise StoredFileError(f"cannot read {score_file()}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _DamagedError(f"{score_file()} is damaged; the next game will set it aside") from None


def _entry(fields: dict[str, Any]) -> ScoreEntry:
    entry = ScoreEntry(**{**fields, "marks": tuple(fields["marks"])})
    texts = (entry.game, entry.field, entry.name, entry.date, entry.id, *entry.marks)
    if not isinstance(entry.score, int) or set(map(type, texts)) != {str}:
        raise TypeError
    if not isinstance(entry.level, int | None):
        raise TypeError
    return entry


def _line(entry: ScoreEntry) -> str:
    return json.dumps({name: value for name, value in entry._asdict().items() if value is not None})


def _sort_key(entry: ScoreEntry) -> tuple[str, str, int]:
    return entry.game, entry.field, -entry.score


def tables(entries: Iterable[ScoreEntry]) -> dict[tuple[str, str], list[ScoreEntry]]:
    """The entries by game and field size."""
    grouped: dict[tuple[str, str], list[ScoreEntry]] = {}
    for entry in entries:
        grouped.setdefault((entry.game, entry.field), []).append(entry)
    return grouped


def daily_field(date: str) -> str:
    """The `field` of a daily puzzle's scores, which gives each day a table of its own."""
    return _DAILY_PREFIX + date


def is_daily(field: str) -> bool:
    return field.startswith(_DAILY_PREFIX)


def field_in_words(field: str) -> str:
    return f"puzzle of {field.removeprefix(_DAILY_PREFIX)}" if is_daily(field) else f"field {field}"
