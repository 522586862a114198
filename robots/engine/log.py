"""The move log: a header line, then a line per move, each ending in a check value."""

import contextlib
import json
import os
import re
import stat
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..crt.errors import CrtError
from ..crt.textfile import read_bytes
from ..settings import data_folder
from . import locks
from .rules import Setup

FORMAT = 1
MAGIC = "cpm-robots-game"
MAX_BYTES = 32 * 1024 * 1024
MAX_HEADER = 16 * 1024
END = "end"

# Only reading needs these patterns, so a new game does not wait for them to be compiled.
_LINE = r"\S[^\r\n]*"
_WHOLE_RECORD = r" [0-9a-f]{8}\Z"
# Only a move's first word is as long as a check value, so a spoilt check value is no match.
_START_OF_RECORD = r"[a-z_-]+(?: [!-~]{1,7})*"
_LAST_LINE = r"(?s).*[\r\n][^\S\r\n]*+(?P<line>[^\s#][^\r\n]*)(?P<end>\r?\n?)"
_PLAIN_ENDING = rb"\n([a-z][ -~]*) [0-9a-f]{8}\n\Z"
_PADDING = "\x1a\0 \t\r\n"
_CPM_RECORD = 128


class RecordError(Exception):
    """A stored file that cannot be used. It is left as it is."""


class Header(NamedTuple):
    setup: Setup
    rules_version: int
    player: str
    marks: tuple[str, ...]


class Record(NamedTuple):
    move: str
    check: int | None  # None if the line has none
    at: int  # its place in the text


class Log(NamedTuple):
    header: Header
    first_check: int
    text: str  # up to any torn record
    encoding: str
    torn: bool
    comments: str = ""  # those that follow a torn record

    @property
    def records(self) -> list[tuple[str, int | None]]:
        """Each move with its check value."""
        return [(record.move, record.check) for record in self.scan()]

    def scan(self) -> Iterator[Record]:
        """The records one by one, so that damage in a huge file is met before the rest is split."""
        lines = _lines(self.text)
        next(lines)  # the header
        return (Record(*_split(line[0]), line.start()) for line in lines)

    def line_number(self, record: Record) -> int:
        before = self.text[: record.at]
        return 1 + before.count("\n") + before.count("\r") - before.count("\r\n")


def games_folder() -> Path:
    return data_folder() / "games"


def new_path(game: str) -> Path:
    return games_folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{game}-{os.urandom(3).hex()}.game"


def game_named_by(path: Path) -> str:
    """The game that was given to `new_path`, without reading the file."""
    return "-".join(path.stem.split("-")[2:-1])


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
        return parse(path, read_bytes(path, MAX_BYTES))
    except CrtError as error:
        raise RecordError(str(error)) from None


def parse(path: Path, data: bytes) -> Log:
    text, encoding = _decode(data)
    text = _without_padding(text)
    first = next(_lines(text), None)
    header, check = _parse_header(path, first[0] if first else "")
    last = re.match(_LAST_LINE, text)
    if last is None or not _is_torn(last["line"].rstrip(), ended=bool(last["end"])):
        return Log(header, check, text, encoding, torn=False)
    return Log(header, check, text[: last.start("line")], encoding, True, text[last.end() :])


def _lines(text: str) -> Iterator[re.Match[str]]:
    """The header and the records, without blank lines and comments."""
    lines = re.compile(_LINE).finditer(text, text.startswith("\ufeff"))
    return (line for line in lines if not line[0].startswith("#"))


def _is_torn(line: str, ended: bool) -> bool:
    """A crash leaves no line end, but an editor adds one. Then the line must look cut short."""
    if ended:
        return bool(re.fullmatch(_START_OF_RECORD, line))
    return not re.search(_WHOLE_RECORD, line)


def encode(text: str, encoding: str) -> bytes:
    """The bytes that a log's text was read from."""
    return text.encode(encoding, errors="surrogateescape")


def _decode(data: bytes) -> tuple[str, str]:
    """The text, with any byte order mark still in it, and the encoding that gives it back."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    # A comment may be in any code page, and must keep its length in bytes.
    return data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace"), encoding


def _without_padding(text: str) -> str:
    """CP/M ends a text with ^Z and leaves the rest of its record; a power cut can leave NULs."""
    content = text.rstrip(_PADDING)
    mark = content.find("\x1a", -_CPM_RECORD)
    if mark > 0 and content[mark - 1] in "\r\n":
        return content[:mark]
    line_end = re.match(r"[ \t]*\r?\n?", text[len(content) :])
    return content + (line_end[0] if line_end else "")


def is_saved_game(path: Path) -> bool:
    """Whether a file begins as one, whatever its name and however damaged. Raises OSError."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        text, _ = _decode(file.read(MAX_BYTES))
    first = next(_lines(text), None)
    return first is not None and first[0].startswith(MAGIC)


def damaged(path: Path, line: int) -> RecordError:
    return RecordError(
        f"{path} is damaged at line {line}; it was left as it is. "
        "Delete that line and all after it to go on from there."
    )


def damaged_header(path: Path) -> RecordError:
    return RecordError(f"{path} is damaged in its header; it was left as it is")


def _split(line: str) -> tuple[str, int | None]:
    text, _, check = line.rstrip().rpartition(" ")
    try:
        return text, int(check, 16)
    except ValueError:
        return text, None


def _parse_header(path: Path, line: str) -> tuple[Header, int]:
    magic, version, *_ = [*line.split(" ", 2), ""]
    if magic != MAGIC:
        raise RecordError(f"{path} is not a saved game; they are in {games_folder()}")
    if not line.isascii():
        raise damaged_header(path)
    if version != str(FORMAT):
        raise RecordError(f"{path} has a newer format, {version[:9]}; upgrade cpm-robots")
    text, check = _split(line)
    if check is None or len(text) > MAX_HEADER or check != chain(0, text, b""):
        raise damaged_header(path)
    try:
        facts = json.loads(text.split(" ", 2)[2])
        seed, rows, columns = (int(facts[key]) for key in ("seed", "rows", "columns"))
        setup = Setup(str(facts["game"]), seed, rows, columns, dict(facts["options"]))
        marks = tuple(map(str, facts["marks"]))
        return Header(setup, int(facts["rules"]), str(facts["player"]), marks), check
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise damaged_header(path) from None


def all_games() -> list[Path]:
    """Every saved game, the one played last first."""
    folder = games_folder()
    try:
        names = os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise RecordError(f"cannot read {folder}: {error.strerror}") from None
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
    return filter(can_go_on, all_games())


def can_go_on(path: Path) -> bool:
    try:
        with path.open("rb", buffering=0) as file:
            if locks.is_claimed(file.fileno()):
                return False
            file.seek(max(0, file.seek(0, os.SEEK_END) - _CPM_RECORD))
            tail = file.read()
    except OSError:
        return False
    # Only a file that an editor or a crash has touched needs to be read whole.
    if b"\x1a" not in tail and (plain := re.search(_PLAIN_ENDING, tail)):
        return plain[1] != END.encode()
    try:
        last = re.match(_LAST_LINE, read(path).text)
        return last is None or _split(last["line"])[0] != END
    except RecordError:
        return True  # so that resuming it says what is wrong
