"""The score file, which holds every score table and is shared safely between processes.

Any JSON layout is read. The file is written with one entry on each line, sorted, and with a CRC-32
of those lines. If the CRC matches, the file is known to be valid and sorted, so a binary search
parses only the few lines that it needs.
"""

import contextlib
import json
import os
import threading
import time
import zlib
from bisect import bisect_left, insort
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
_LARGE_BYTES = 256 * 1024
_DAILY_PREFIX = "daily "
_SEPARATOR, _CLOSING = b",\n", b"\n]}\n"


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
    """The scores that were taken out of the table, and the file that now holds them."""

    entries: list[ScoreEntry]
    kept_in: Path


class _DamagedError(StoredFileError):
    """The score file is not a valid table. `add` renames such a file and starts a new one."""


def table_file() -> Path:
    return data_folder() / "scores.json"


def lock_file() -> Path:
    return table_file().with_suffix(".lock")


def load() -> list[ScoreEntry]:
    """Every entry, best first."""
    return sorted(_parse(_read()), key=lambda entry: -entry.score)


def ranking(game: str, field: str, own_id: str) -> list[Ranked]:
    """The best entries of one table, and also the entry `own_id`, whatever its rank."""
    lines = _lines(_read())
    first = bisect_left(lines, (game, field), key=lambda line: _line_key(line)[:2])
    end = bisect_left(lines, True, first, key=lambda line: _line_key(line)[:2] != (game, field))
    own = _line_ending(own_id)
    return [
        Ranked(rank, _entry(json.loads(line)))
        for rank, line in enumerate(lines[first:end], 1)
        if rank <= BEST or line.endswith(own)
    ]


def add(entry: ScoreEntry) -> list[str]:
    """Add a score. A failure must not stop the game, so it is returned as a warning."""
    path, warnings = table_file(), []
    try:
        with locked(lock_file()):
            try:
                lines = _lines(_read())
            except _DamagedError:
                renamed = path.rename(_new_aside_file("damaged"))
                warnings.append(f"Damaged scores set aside as {renamed.name}")
                lines = []
            replaced = _line_ending(entry.id)
            lines = [line for line in lines if not line.endswith(replaced)]
            insort(lines, _line(entry), key=_line_key)
            _write(path, lines)
    except (OSError, StoredFileError) as error:
        warnings.append(f"{_NOT_SAVED}: {getattr(error, 'strerror', None) or error}")
    return warnings


def remove(choose: Callable[[list[ScoreEntry]], list[ScoreEntry]]) -> Removal | None:
    """Move the entries that `choose` picks to a new score file. Returns None if it picks none.

    Raises StoredFileError, and then the table is as it was.
    """
    try:
        with locked(lock_file()):
            entries = sorted(_parse(_read()), key=_sort_key)
            chosen = choose(entries)
            if not chosen:
                return None
            kept_in, gone = _new_aside_file("removed"), set(chosen)
            _write(kept_in, [_line(entry) for entry in entries if entry in gone])
            try:
                _write(table_file(), [_line(entry) for entry in entries if entry not in gone])
            except OSError:
                kept_in.unlink()
                raise
            return Removal(chosen, kept_in)
    except OSError as error:
        raise StoredFileError(
            f"cannot write to {data_folder()}: {error.strerror}; nothing was removed"
        ) from None


def _new_aside_file(kind: str) -> Path:
    """A name beside the table that no file has. The caller must hold the lock."""
    while True:
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        path = table_file().with_name(f"{ASIDE_PREFIX}{kind}-{stamp}.json")
        if not os.path.lexists(path):
            return path


def failure_in(warnings: Iterable[str]) -> str:
    """The warning from `add` that says that the score was not entered, or ""."""
    return next((warning for warning in warnings if warning.startswith(_NOT_SAVED)), "")


def prepare() -> None:
    """Rewrite a large file in our own layout, in a thread, so that a later `add` is quick."""
    with contextlib.suppress(OSError):
        if table_file().stat().st_size > _LARGE_BYTES:
            threading.Thread(target=_reformat).start()


def _reformat() -> None:
    # `add` will report these errors.
    with contextlib.suppress(OSError, StoredFileError), locked(lock_file()):
        data = _read()
        if data is not None and _checked_body(data) is None:
            _write(table_file(), _lines(data))


def _read() -> bytes | None:
    try:
        return table_file().read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StoredFileError(f"cannot read {table_file()}: {error.strerror}") from None


def _write(path: Path, lines: list[bytes]) -> None:
    body = _SEPARATOR.join(lines)
    write_atomically(path, b"".join((_first_line(body), body, _CLOSING)))


def _first_line(body: bytes) -> bytes:
    return b'{"format": %d, "check": "%08x", "scores": [\n' % (FORMAT, zlib.crc32(body))


def _checked_body(data: bytes) -> bytes | None:
    """The entries' lines, if the file is as `_write` left it."""
    body = data[data.find(b"\n") + 1 : -len(_CLOSING)]
    return body if data.endswith(_CLOSING) and data.startswith(_first_line(body)) else None


def _lines(data: bytes | None) -> list[bytes]:
    """A line for each entry, by game and field, best first."""
    if data and (body := _checked_body(data)):
        return body.split(_SEPARATOR)
    return [_line(entry) for entry in sorted(_parse(data), key=_sort_key)]


def _parse(data: bytes | None) -> list[ScoreEntry]:
    if data is None:
        return []
    try:
        table = json.loads(data)
        if table["format"] > FORMAT:
            raise StoredFileError(f"{table_file()} has a newer format; upgrade cpm-robots")
        return [_entry(fields) for fields in table["scores"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _DamagedError(f"{table_file()} is damaged; the next game will set it aside") from None


def _entry(fields: dict[str, Any]) -> ScoreEntry:
    entry = ScoreEntry(**{**fields, "marks": tuple(fields["marks"])})
    texts = (entry.game, entry.field, entry.name, entry.date, entry.id, *entry.marks)
    if not isinstance(entry.score, int) or set(map(type, texts)) != {str}:
        raise TypeError
    if not isinstance(entry.level, int | None):
        raise TypeError
    return entry


def _line(entry: ScoreEntry) -> bytes:
    fields = {name: value for name, value in entry._asdict().items() if value is not None}
    fields["id"] = fields.pop("id")  # It comes last, for `_line_ending`.
    return json.dumps(fields).encode()


def _line_ending(entry_id: str) -> bytes:
    return f', "id": {json.dumps(entry_id)}}}'.encode()


def _sort_key(entry: ScoreEntry) -> tuple[str, str, int]:
    return entry.game, entry.field, -entry.score


def _line_key(line: bytes) -> tuple[str, str, int]:
    return _sort_key(_entry(json.loads(line)))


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
