"""The score table, shared safely between processes.

It is JSON in any layout. We write an entry to a line, in order, under a check value. While that
value holds, the file is known to be sound, and only the few lines that matter are parsed.
"""

import contextlib
import json
import os
import threading
import time
import zlib
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..settings import data_folder, write_atomically
from .savefile import StoredFileError

FORMAT = 1
MAX_NAME = 16
BEST = 10  # how many entries a table shows
ASIDE_PREFIX = "scores-damaged-"
_LOCK_SECONDS = 20
_LARGE_BYTES = 256 * 1024
_DAILY = "daily "
_SEPARATOR, _CLOSING = b",\n", b"\n]}\n"


class ScoreEntry(NamedTuple):
    game: str
    field: str  # its size, as 21x78, or what `daily_field` gives
    score: int
    name: str
    date: str
    marks: tuple[str, ...]
    id: str  # the game's file; a resumed game replaces its earlier entry
    level: int | None = None  # the one reached; an entry may lack it


class Ranked(NamedTuple):
    rank: int
    entry: ScoreEntry


class _DamagedError(StoredFileError):
    pass


def table_file() -> Path:
    return data_folder() / "scores.json"


def lock_file() -> Path:
    return table_file().with_suffix(".lock")


def load() -> list[ScoreEntry]:
    """Every entry, best first."""
    return sorted(_parse(_read()), key=lambda entry: -entry.score)


def ranking(game: str, field: str, own_id: str) -> list[Ranked]:
    """The best of one table, and the entry `own_id` wherever it stands."""
    lines = _lines(_read())
    first = bisect_left(lines, (game, field), key=lambda line: _order(line)[:2])
    end = bisect_left(lines, True, first, key=lambda line: _order(line)[:2] != (game, field))
    own = _line_ending(own_id)
    return [
        Ranked(rank, _entry(json.loads(line)))
        for rank, line in enumerate(lines[first:end], 1)
        if rank <= BEST or line.endswith(own)
    ]


def add(entry: ScoreEntry) -> list[str]:
    """Enter a score. Nothing stops the game: what went wrong is returned as warnings."""
    path, warnings = table_file(), []
    try:
        with _locked():
            try:
                lines = _lines(_read())
            except _DamagedError:
                stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
                aside = path.rename(path.with_name(f"{ASIDE_PREFIX}{stamp}.json"))
                warnings.append(f"Damaged scores set aside as {aside.name}")
                lines = []
            replaced = _line_ending(entry.id)
            lines = [line for line in lines if not line.endswith(replaced)]
            insort(lines, _line(entry), key=_order)
            _write(lines)
    except (OSError, StoredFileError) as error:
        warnings.append(f"Score not saved: {getattr(error, 'strerror', None) or error}")
    return warnings


def prepare() -> None:
    """Lay a large table out while the game is played, so that its end need not wait for that."""
    with contextlib.suppress(OSError):
        if table_file().stat().st_size > _LARGE_BYTES:
            threading.Thread(target=_lay_out).start()


def _lay_out() -> None:
    with contextlib.suppress(OSError, StoredFileError), _locked():  # `add` will report these.
        data = _read()
        if data is not None and _checked_body(data) is None:
            _write(_lines(data))


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    from filelock import FileLock  # slow to import, and only writers need it

    lock_file().parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock_file(), timeout=_LOCK_SECONDS):
        yield


def _read() -> bytes | None:
    try:
        return table_file().read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StoredFileError(f"cannot read {table_file()}: {error.strerror}") from None


def _write(lines: list[bytes]) -> None:
    body = _SEPARATOR.join(lines)
    write_atomically(table_file(), b"".join((_opening(body), body, _CLOSING)))


def _opening(body: bytes) -> bytes:
    return b'{"format": %d, "check": "%08x", "scores": [\n' % (FORMAT, zlib.crc32(body))


def _checked_body(data: bytes) -> bytes | None:
    """The entries' lines, if the file is as `_write` left it."""
    body = data[data.find(b"\n") + 1 : -len(_CLOSING)]
    return body if data.endswith(_CLOSING) and data.startswith(_opening(body)) else None


def _lines(data: bytes | None) -> list[bytes]:
    """A line for each entry, by game and field, best first."""
    if data and (body := _checked_body(data)):
        return body.split(_SEPARATOR)
    return [_line(entry) for entry in sorted(_parse(data), key=_place)]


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


def _place(entry: ScoreEntry) -> tuple[str, str, int]:
    return entry.game, entry.field, -entry.score


def _order(line: bytes) -> tuple[str, str, int]:
    return _place(_entry(json.loads(line)))


def tables(entries: Iterable[ScoreEntry]) -> dict[tuple[str, str], list[ScoreEntry]]:
    """The entries by game and field size."""
    grouped: dict[tuple[str, str], list[ScoreEntry]] = {}
    for entry in entries:
        grouped.setdefault((entry.game, entry.field), []).append(entry)
    return grouped


def daily_field(date: str) -> str:
    """Each day's puzzle has a table of its own."""
    return _DAILY + date


def is_daily(field: str) -> bool:
    return field.startswith(_DAILY)


def field_in_words(field: str) -> str:
    return f"puzzle of {field.removeprefix(_DAILY)}" if is_daily(field) else f"field {field}"


def row(rank: int, entry: ScoreEntry, stage: str = "level") -> str:
    level = "" if entry.level is None else f" {stage} {entry.level}"
    marks = f" ({', '.join(entry.marks)})" if entry.marks else ""
    name = f"{entry.name[:MAX_NAME]:{MAX_NAME}}"
    return f"{rank:3} {entry.score:6}  {name} {entry.date}{level}{marks}"


DAILY = "daily"  # the mark of a day's puzzle
PRACTISED = "practised"  # and of any try at it but the first
