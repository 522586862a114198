"""The move log: a header line, then a line per move, each ending in a check value."""

import contextlib
import fcntl
import json
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..games.base import Setup
from ..settings import data_folder, write_atomically

FORMAT = 1
MAGIC = "cpm-robots-game"
MAX_BYTES = 32 * 1024 * 1024
END = "end"


class RecordError(Exception):
    """A stored file that cannot be used. It is left as it is."""


class Header(NamedTuple):
    setup: Setup
    rules_version: int
    player: str
    marks: tuple[str, ...]


class Log(NamedTuple):
    header: Header
    records: list[tuple[str, int]]  # each move with its check value
    first_check: int
    whole_length: int  # bytes up to the end of the last whole record
    torn: bool


def games_folder() -> Path:
    return data_folder() / "games"


def new_path(game: str) -> Path:
    return games_folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{game}-{os.urandom(3).hex()}.game"


def label(path: Path) -> str:
    """The game and its starting time, read back from a name that `new_path` made."""
    name = path.stem
    game = "-".join(name.split("-")[2:-1])
    return f"{game} of {name[4:6]}-{name[6:8]} {name[9:11]}:{name[11:13]}"


def chain(previous: int, move: str, fingerprint: bytes) -> int:
    """A check value that covers every move and position so far."""
    return zlib.crc32(fingerprint, zlib.crc32(move.encode(), previous))


def record_line(text: str, check: int) -> bytes:
    return f"{text} {check:08x}\n".encode()


def header_line(header: Header) -> tuple[bytes, int]:
    facts = header.setup._asdict() | {
        "rules": header.rules_version,
        "player": header.player,
        "marks": header.marks,
    }
    text = f"{MAGIC} {FORMAT} {json.dumps(facts)}"
    check = chain(0, text, b"")
    return record_line(text, check), check


def read(path: Path) -> Log:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise RecordError(f"{path} is over the limit of {MAX_BYTES >> 20} MB for a game")
    whole = data.rfind(b"\n") + 1
    first, *lines = data[:whole].decode("utf-8-sig", errors="replace").rstrip().split("\n")
    header, check = _parse_header(path, first)
    records = [_split(path, number, line) for number, line in enumerate(lines, 2)]
    return Log(header, records, check, whole, torn=whole < len(data))


def damaged(path: Path, line: int) -> RecordError:
    return RecordError(f"{path} is damaged at line {line}; it was left as it is")


def _split(path: Path, number: int, line: str) -> tuple[str, int]:
    text, _, check = line.rstrip().rpartition(" ")
    try:
        return text, int(check, 16)
    except ValueError:
        raise damaged(path, number) from None


def _parse_header(path: Path, line: str) -> tuple[Header, int]:
    magic, version, *_ = [*line.split(" ", 2), ""]
    if magic != MAGIC:
        raise RecordError(f"{path} is not a saved game; they are in {games_folder()}")
    if version != str(FORMAT):
        raise RecordError(f"{path} has a newer format, {version[:9]}; upgrade cpm-robots")
    text, check = _split(path, 1, line)
    if check != chain(0, text, b""):
        raise damaged(path, 1)
    try:
        facts = json.loads(text.split(" ", 2)[2])
        seed, rows, columns = (int(facts[key]) for key in ("seed", "rows", "columns"))
        setup = Setup(str(facts["game"]), seed, rows, columns, dict(facts["options"]))
        marks = tuple(map(str, facts["marks"]))
        return Header(setup, int(facts["rules"]), str(facts["player"]), marks), check
    except (ValueError, LookupError, TypeError, RecursionError):
        raise damaged(path, 1) from None


def all_games() -> list[Path]:
    """Every saved game, the one played last first."""
    dated = []
    for path in games_folder().glob("*.game"):
        with contextlib.suppress(OSError):
            dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def unfinished_games() -> Iterator[Path]:
    """Those that have no end record and that nobody is playing."""
    for path in all_games():
        with contextlib.suppress(OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            file.seek(max(0, path.stat().st_size - 32))
            last = file.read().split(b"\n")[-2:][0]
            fcntl.flock(file, fcntl.LOCK_UN)
            if not last.startswith(END.encode() + b" "):
                yield path


class Writer:
    """Appends to a log, unbuffered, and holds a lock on it. Its methods raise OSError."""

    def __init__(self, path: Path, header: bytes = b"") -> None:
        """With a `header`, the file is new."""
        if header:
            write_atomically(path, header)
        self._descriptor = os.open(path, os.O_WRONLY | os.O_APPEND)
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise

    def truncate(self, length: int) -> None:
        os.ftruncate(self._descriptor, length)

    def append(self, line: bytes) -> None:
        while line:
            line = line[os.write(self._descriptor, line) :]

    def close(self) -> None:
        os.close(self._descriptor)
