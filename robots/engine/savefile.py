"""The move log: a header line, then a line per move, each ending in a check value."""

import contextlib
import errno
import json
import os
import re
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from ..crt.errors import CrtError
from ..crt.links.host import system
from ..crt.textfile import read_bytes
from ..settings import data_folder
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


class StoredFileError(Exception):
    """A stored file that cannot be used. It is left as it is."""


class Header(NamedTuple):
    setup: Setup
    rules_version: int
    player: str
    marks: tuple[str, ...]


class MoveLine(NamedTuple):
    move: str
    check: int | None  # None if the line has none
    at: int  # its place in the text


class SavedGame(NamedTuple):
    header: Header
    first_check: int
    text: str  # up to any torn record
    encoding: str
    torn: bool
    comments: str = ""  # those that follow a torn record

    @property
    def moves(self) -> list[tuple[str, int | None]]:
        """Each move with its check value."""
        return [(record.move, record.check) for record in self.scan()]

    def scan(self) -> Iterator[MoveLine]:
        """The records one by one, so that damage in a huge file is met before the rest is split."""
        lines = _lines(self.text)
        next(lines)  # the header
        return (MoveLine(*_split(line[0]), line.start()) for line in lines)

    def line_number(self, record: MoveLine) -> int:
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


def checked_line(text: str, check: int) -> bytes:
    return f"{text} {check:08x}\n".encode()


def header_line(header: Header) -> tuple[bytes, int]:
    facts = header.setup._asdict() | {
        "rules": header.rules_version,
        "player": header.player,
        "marks": header.marks,
    }
    text = f"{MAGIC} {FORMAT} {json.dumps(facts)}"
    check = chain(0, text, b"")
    return checked_line(text, check), check


def read(path: Path) -> SavedGame:
    try:
        return parse(path, read_bytes(path, MAX_BYTES))
    except CrtError as error:
        raise StoredFileError(str(error)) from None


def parse(path: Path, data: bytes) -> SavedGame:
    text, encoding = _decode(data)
    text = _without_padding(text)
    first = next(_lines(text), None)
    header, check = _parse_header(path, first[0] if first else "")
    last = re.match(_LAST_LINE, text)
    if last is None or not _is_torn(last["line"].rstrip(), ended=bool(last["end"])):
        return SavedGame(header, check, text, encoding, torn=False)
    return SavedGame(header, check, text[: last.start("line")], encoding, True, text[last.end() :])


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


def damaged(path: Path, line: int) -> StoredFileError:
    return StoredFileError(
        f"{path} is damaged at line {line}; it was left as it is. "
        "Delete that line and all after it to go on from there."
    )


def damaged_header(path: Path) -> StoredFileError:
    return StoredFileError(f"{path} is damaged in its header; it was left as it is")


def _split(line: str) -> tuple[str, int | None]:
    text, _, check = line.rstrip().rpartition(" ")
    try:
        return text, int(check, 16)
    except ValueError:
        return text, None


def _parse_header(path: Path, line: str) -> tuple[Header, int]:
    magic, version, *_ = [*line.split(" ", 2), ""]
    if magic != MAGIC:
        raise StoredFileError(f"{path} is not a saved game; they are in {games_folder()}")
    if not line.isascii():
        raise damaged_header(path)
    if version != str(FORMAT):
        raise StoredFileError(f"{path} has a newer format, {version[:9]}; upgrade cpm-robots")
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


def is_resumable(path: Path) -> bool:
    try:
        with path.open("rb", buffering=0) as file:
            if is_claimed(file.fileno()):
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
    except StoredFileError:
        return True  # so that resuming it says what is wrong


_PATIENCE_SECONDS = 5
_RETRY_SECONDS = 0.002


def is_claimed(descriptor: int) -> bool:
    """Whether somebody else has claimed the file. Looking takes a shared lock for a moment."""
    if not system.try_lock(descriptor, exclusive=False):
        return True
    system.unlock(descriptor)
    return False


def claim(descriptor: int) -> bool:
    """Take the file for oneself, unless it is claimed. Those who only look are waited for."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not system.try_lock(descriptor, exclusive=True):
        if is_claimed(descriptor) or time.monotonic() > deadline:
            return False
        time.sleep(_RETRY_SECONDS)
    return True


def release(descriptor: int) -> None:
    """Closing is not enough: a process that is just being started has a copy of the descriptor."""
    with contextlib.suppress(OSError):  # Windows objects if there was no lock.
        system.unlock(descriptor)


class SaveWriter:
    """Appends to a log, unbuffered. Its methods raise OSError."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        """Raises BlockingIOError if the game is being played."""
        self.path = path
        self._content = bytearray()
        self._encoding = "utf-8"
        self._descriptor = system.open_to_append(path, new=new)
        try:
            if not claim(self._descriptor):
                raise BlockingIOError(errno.EAGAIN, "it is in use")
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(
        cls, path: Path, content: bytes, encoding: str = "utf-8", *, sync: bool = True
    ) -> Self:
        """A new log, which gets its name only once it is whole and locked."""
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.tmp")
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(draft.unlink, missing_ok=True)
            writer = cls(draft, new=True)
            on_failure.callback(writer.close)
            writer._write(content)
            if sync:
                os.fsync(writer._descriptor)
            system.replace(draft, path)
            on_failure.pop_all()
        writer.path, writer._encoding = path, encoding
        return writer

    @property
    def content(self) -> bytes:
        """What the file should hold."""
        return bytes(self._content)

    def go_on_from(self, saved: SavedGame) -> None:
        """Drop a torn record and any padding, and write as the file is written."""
        self._encoding = saved.encoding
        self._content = bytearray(encode(saved.text, saved.encoding))
        if os.fstat(self._descriptor).st_size > len(self._content):
            os.ftruncate(self._descriptor, len(self._content))
        ended = (saved.text + saved.comments).endswith(("\n", "\r"))
        self._write(encode(saved.comments + ("" if ended else "\n"), saved.encoding))

    def append(self, line: bytes) -> None:
        self._write(line.decode().encode(self._encoding))

    def _write(self, data: bytes) -> None:
        self._content += data
        while data:
            data = data[os.write(self._descriptor, data) :]

    def is_intact(self, *, thorough: bool = False) -> bool:
        """Whether the path still names our file, at our length. Only `thorough` reads it."""
        try:
            named = os.stat(self.path)
            return (
                os.path.samestat(named, os.fstat(self._descriptor))
                and named.st_size == len(self._content)
                and (not thorough or self.path.read_bytes() == self._content)
            )
        except OSError:
            return False

    def close(self) -> None:
        release(self._descriptor)
        os.close(self._descriptor)


def rescue(old: SaveWriter) -> SaveWriter:
    """Close `old` for a writer whose file holds the whole game. Raises OSError.

    An edited copy is gone on with, for the sake of its comments. Any other file in the
    save's place is left alone, and the game gets a new name.
    """
    old.close()
    path, game = old.path, parse(old.path, old.content)
    if os.path.lexists(path):
        with contextlib.suppress(OSError, StoredFileError):
            if path.is_file() and (adopted := _adopt(path, game)):
                return adopted
    else:
        with contextlib.suppress(OSError):
            return SaveWriter.create(path, old.content, game.encoding)
    return SaveWriter.create(new_path(game.header.setup.game), old.content, game.encoding)


def _adopt(path: Path, game: SavedGame) -> SaveWriter | None:
    """A writer for a file that holds the start of `game`, with the rest added."""
    with contextlib.ExitStack() as on_failure:
        writer = SaveWriter(path)
        on_failure.callback(writer.close)
        copy, ours = read(path), game.moves
        theirs = copy.moves
        if copy.first_check != game.first_check or theirs != ours[: len(theirs)]:
            return None
        writer.go_on_from(copy)
        for move, check in ours[len(theirs) :]:
            writer.append(checked_line(move, check or 0))
        on_failure.pop_all()
    return writer
