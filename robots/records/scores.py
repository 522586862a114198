"""The score table, shared safely between processes."""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..settings import data_folder, write_atomically
from .log import RecordError

FORMAT = 1
MAX_NAME = 16
BEST = 10  # how many entries a table shows
_LOCK_SECONDS = 20


class Entry(NamedTuple):
    game: str
    field: str  # its size, as 21x78
    score: int
    name: str
    date: str
    marks: tuple[str, ...]
    id: str  # the game's file; a resumed game replaces its earlier entry


class _DamagedError(RecordError):
    pass


def table_file() -> Path:
    return data_folder() / "scores.json"


def load() -> list[Entry]:
    """Every entry, best first."""
    path = table_file()
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise RecordError(f"{path} has a newer format; upgrade cpm-robots")
        entries = [Entry(**{**entry, "marks": tuple(entry["marks"])}) for entry in data["scores"]]
        for entry in entries:
            texts = (entry.game, entry.field, entry.name, entry.date, entry.id, *entry.marks)
            if not isinstance(entry.score, int) or not all(isinstance(t, str) for t in texts):
                raise TypeError
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _DamagedError(f"{path} is damaged; the next game will set it aside") from None
    return sorted(entries, key=lambda entry: -entry.score)


def add(entry: Entry) -> list[str]:
    """Enter a score. Nothing stops the game: what went wrong is returned as warnings."""
    from filelock import FileLock  # slow to import, and only writers need it

    path, warnings = table_file(), []
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
            try:
                entries = load()
            except _DamagedError:
                stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
                aside = path.rename(path.with_name(f"scores-damaged-{stamp}.json"))
                warnings.append(f"Damaged scores set aside as {aside.name}")
                entries = []
            kept = [old._asdict() for old in entries if old.id != entry.id]
            data = {"format": FORMAT, "scores": [*kept, entry._asdict()]}
            write_atomically(path, json.dumps(data, indent=1).encode())
    except (OSError, RecordError) as error:
        warnings.append(f"Score not saved: {getattr(error, 'strerror', None) or error}")
    return warnings


def tables(entries: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """The entries by game and field size."""
    grouped: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        grouped.setdefault((entry.game, entry.field), []).append(entry)
    return grouped


def row(rank: int, entry: Entry) -> str:
    marks = f" ({', '.join(entry.marks)})" if entry.marks else ""
    return f"{rank:3} {entry.score:6}  {entry.name[:MAX_NAME]:{MAX_NAME}} {entry.date}{marks}"
