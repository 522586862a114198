"""The save file: its format, and reading, locking, and writing it.

A save is a header line and then a line for each move. Every line ends in a check value, a CRC-32 of
all the moves and positions so far. The reader tolerates what text editors do to a file: comments,
blank lines, other line ends, UTF-16 and CP/M's padding.
"""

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
from ..crt.private import create_private_folder
from ..crt.stored.folders import data_folder
from ..crt.textfile import read_bytes
from .rules import Setup

FORMAT = 1
MAGIC = "cpm-robots-game"
MAX_BYTES = 32 * 1024 * 1024
MAX_HEADER = 16 * 1024
END = "end"  # the last move of a finished game

# Only reading needs these patterns, so a new game does not wait for them to be compiled.
_LINE = r"\S[^\r\n]*"
_CHECK_AT_END = r" [0-9a-f]{8}\Z"
# A move's later words are all shorter than a check value's eight characters. So this matches a line
# that was cut short, but not a whole line with a corrupted check value.
_MOVE_CUT_SHORT = r"[a-z_-]+(?: [!-~]{1,7})*"
_LAST_LINE = r"(?s).*[\r\n][^\S\r\n]*+(?P<line>[^\s#][^\r\n]*)(?P<end>\r?\n?)"
_PLAIN_ENDING = rb"\n([a-z][ -~]*) [0-9a-f]{8}\n\Z"
_PADDING = "\x1a\0 \t\r\n"
_CPM_RECORD = 128  # bytes; CP/M pads a file to a multiple of this
_CLOSED = -1  # in place of a descriptor
_LOCK_SECONDS = 5
_LOCK_RETRY_SECONDS = 0.002


class StoredFileError(Exception):
    """A save file or the score file cannot be used. The file is left as it is."""


class DamagedMoveError(StoredFileError):
    """A save has a bad line after its header. The game can go on from the moves before it."""

    def __init__(self, path: Path, line_number: int, offset: int) -> None:
        super().__init__(
            f"{path} is damaged at line {line_number}; it was left as it is. "
            "Resume it at a terminal to go on from its last good move."
        )
        self.line_number, self.offset = line_number, offset


class DamagedHeaderError(StoredFileError):
    """A save's first line is bad, so nothing of the game can be recovered."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged in its header; it was left as it is")


class Header(NamedTuple):
    """The first line of a save, which holds all that is needed to start the match again."""

    setup: Setup
    rules_version: int
    player: str
    marks: tuple[str, ...]


class MoveLine(NamedTuple):
    """One line of a save, split into its move and its check value."""

    move: str
    check: int | None  # None if the line has none
    offset: int  # where the line starts in the file's text


class SavedGame(NamedTuple):
    """A save file as it was read. Its header has been checked, but its moves have not."""

    path: Path
    header: Header
    first_check: int  # the header's check value
    text: str  # without padding, and without a torn last line
    encoding: str
    torn: bool  # whether the last move's line was cut short, as by a crash
    comments: str = ""  # those that follow the torn line

    def scan(self) -> Iterator[MoveLine]:
        """Parse the moves lazily, so that early damage in a huge file is found quickly."""
        lines = _lines(self.text)
        next(lines)  # the header
        return (MoveLine(*_split(line[0]), line.start()) for line in lines)

    def damaged_at(self, line: MoveLine) -> DamagedMoveError:
        """The error for a bad line, with the line's number as a text editor counts it."""
        before = self.text[: line.offset]
        number = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
        return DamagedMoveError(self.path, number, line.offset)


def games_folder() -> Path:
    return data_folder() / "games"


def new_path(game: str) -> Path:
    return games_folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{game}-{os.urandom(3).hex()}.game"


def game_named_by(path: Path) -> str:
    """The game's name as `new_path` put it in the file name. The file is not read."""
    return "-".join(path.stem.split("-")[2:-1])


def next_check(previous: int, move: str, fingerprint: bytes) -> int:
    """The check value of a line, from the previous line's and the new position."""
    return zlib.crc32(fingerprint, zlib.crc32(move.encode(), previous))


def checked_line(text: str, check: int) -> bytes:
    return f"{text} {check:08x}\n".encode()


def header_line(header: Header) -> tuple[bytes, int]:
    """The header's line and its check value."""
    fields = header.setup._asdict() | {
        "rules": header.rules_version,
        "player": header.player,
        "marks": header.marks,
    }
    text = f"{MAGIC} {FORMAT} {json.dumps(fields)}"
    check = next_check(0, text, b"")
    return checked_line(text, check), check


def read(path: Path) -> SavedGame:
    """Read a save and check its header. Raises StoredFileError."""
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
        return SavedGame(path, header, check, text, encoding, torn=False)
    whole_lines, comments = text[: last.start("line")], text[last.end() :]
    return SavedGame(path, header, check, whole_lines, encoding, torn=True, comments=comments)


def _lines(text: str) -> Iterator[re.Match[str]]:
    """The header's line and the moves' lines, without blank lines and comments."""
    lines = re.compile(_LINE).finditer(text, text.startswith("\ufeff"))
    return (line for line in lines if not line[0].startswith("#"))


def _is_torn(line: str, ended: bool) -> bool:
    """Whether the last line was cut short.

    A crash leaves it without a line end. An editor may have added one since, so a line that is
    `ended` counts as torn only if it looks like the start of a move.
    """
    if ended:
        return bool(re.fullmatch(_MOVE_CUT_SHORT, line))
    return not re.search(_CHECK_AT_END, line)


def _encode(text: str, encoding: str) -> bytes:
    """The inverse of `_decode`."""
    return text.encode(encoding, errors="surrogateescape")


def _decode(data: bytes) -> tuple[str, str]:
    """The text, with any byte order mark still in it, and the name of its encoding."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    # A comment may be in any code page. surrogateescape lets `_encode` restore its exact bytes.
    return data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace"), encoding


def _without_padding(text: str) -> str:
    """Remove CP/M's ^Z and the filler after it, and the NULs that a power cut can leave."""
    content = text.rstrip(_PADDING)
    mark = content.find("\x1a", -_CPM_RECORD)
    if mark > 0 and content[mark - 1] in "\r\n":
        return content[:mark]
    line_end = re.match(r"[ \t]*\r?\n?", text[len(content) :])
    return content + (line_end[0] if line_end else "")


def is_saved_game(path: Path) -> bool:
    """Whether a file starts like a save, whatever its name and however damaged. Raises OSError."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        text, _ = _decode(file.read(MAX_BYTES))
    first = next(_lines(text), None)
    return first is not None and first[0].startswith(MAGIC)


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
        raise DamagedHeaderError(path)
    if version != str(FORMAT):
        raise StoredFileError(f"{path} has a newer format, {version[:9]}; upgrade cpm-robots")
    text, check = _split(line)
    if check is None or len(text) > MAX_HEADER or check != next_check(0, text, b""):
        raise DamagedHeaderError(path)
    try:
        fields = json.loads(text.split(" ", 2)[2])
        seed, rows, columns = (int(fields[key]) for key in ("seed", "rows", "columns"))
        setup = Setup(str(fields["game"]), seed, rows, columns, dict(fields["options"]))
        marks = tuple(map(str, fields["marks"]))
        return Header(setup, int(fields["rules"]), str(fields["player"]), marks), check
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise DamagedHeaderError(path) from None


def is_resumable(path: Path) -> bool:
    """Whether a save holds an unfinished game that nobody is playing."""
    try:
        with path.open("rb", buffering=0) as file:
            if _is_locked(file.fileno()):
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
        return True  # It is listed, so that an attempt to resume it can report the damage.


def _is_locked(descriptor: int) -> bool:
    """Whether a writer has locked the file. The test takes a shared lock for an instant."""
    if not system.try_lock(descriptor, exclusive=False):
        return True
    system.unlock(descriptor)
    return False


def _lock(descriptor: int) -> None:
    """Take the exclusive lock. Raises BlockingIOError if another writer has it.

    A shared lock belongs to another process's `_is_locked`, so that is waited for.
    """
    deadline = time.monotonic() + _LOCK_SECONDS
    while not system.try_lock(descriptor, exclusive=True):
        if _is_locked(descriptor) or time.monotonic() > deadline:
            raise BlockingIOError(errno.EAGAIN, "it is in use")
        time.sleep(_LOCK_RETRY_SECONDS)


class SaveWriter:
    """An open save file, to which moves are appended without buffering.

    The file stays locked until `close`, or until the process dies. The methods raise OSError.
    """

    def __init__(self, path: Path, *, new: bool = False) -> None:
        """Raises BlockingIOError if the game is being played."""
        self.path = path
        self.content = bytearray()  # what the file should hold
        self._size = 0  # how much of that has been written
        self._encoding = "utf-8"
        self._descriptor = system.open_to_append(path, new=new)
        try:
            _lock(self._descriptor)
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(
        cls, path: Path, content: bytes, encoding: str = "utf-8", *, sync: bool = True
    ) -> Self:
        """Create a save. It is written and locked under a temporary name, and then renamed."""
        create_private_folder(path.parent)  # A visitor's folder is named by a secret code.
        temporary = path.with_name(f".{path.name}.tmp")
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(temporary.unlink, missing_ok=True)
            writer = cls(temporary, new=True)
            on_failure.callback(writer.close)
            writer._write(content)
            if sync:
                os.fsync(writer._descriptor)
            system.replace(temporary, path)
            on_failure.pop_all()
        writer.path, writer._encoding = path, encoding
        return writer

    def continue_from(self, saved: SavedGame) -> None:
        """Prepare to append to `saved`: cut off a torn line and padding, and use its encoding."""
        self._encoding = saved.encoding
        kept = _encode(saved.text, saved.encoding)
        ended = (saved.text + saved.comments).endswith(("\n", "\r"))
        ending = _encode(saved.comments + ("" if ended else "\n"), saved.encoding)
        self.content, self._size = bytearray(kept + ending), len(kept)
        if os.fstat(self._descriptor).st_size > self._size:
            os.ftruncate(self._descriptor, self._size)
        self._write(b"")

    def append(self, line: bytes) -> None:
        """Add a line. After a failure none of it is left, so it can be appended again."""
        self._write(line.decode().encode(self._encoding))

    def _write(self, data: bytes) -> None:
        missing = self.content[self._size :] + data
        try:
            while missing:
                missing = missing[os.write(self._descriptor, missing) :]
        except OSError:
            with contextlib.suppress(OSError):  # `is_intact` then finds the torn line.
                os.ftruncate(self._descriptor, self._size)
            raise
        self.content += data
        self._size = len(self.content)

    def is_intact(self, *, thorough: bool = False) -> bool:
        """Whether the path still names the open file, and that has the expected size.

        With `thorough`, the content is compared as well.
        """
        if self._descriptor == _CLOSED:
            return False
        try:
            named = os.stat(self.path)
            return (
                named.st_ino == os.fstat(self._descriptor).st_ino  # Wine's fstat gives no device.
                and named.st_size == self._size
                and (not thorough or self.path.read_bytes() == self.content[: self._size])
            )
        except OSError:
            return False

    def write_again(self, game: str) -> Self:
        """Close this writer, and return one for a new file with the same content.

        Any file that has the save's name is left alone, and the new one is put beside it. After a
        failure, this can be called again.
        """
        self.close()
        path = self.path.with_name(new_path(game).name) if os.path.lexists(self.path) else self.path
        return self.create(path, bytes(self.content), self._encoding)

    def close(self) -> None:
        if self._descriptor == _CLOSED:
            return
        # Closing alone may not unlock: a child that is being started has a copy of the descriptor.
        with contextlib.suppress(OSError):  # Windows raises this if there was no lock.
            system.unlock(self._descriptor)
        descriptor, self._descriptor = self._descriptor, _CLOSED
        os.close(descriptor)


def open_save(path: Path) -> SaveWriter:
    """Lock a save for writing. Raises OSError, or StoredFileError if it is being played."""
    if not path.is_file():
        raise OSError(errno.EINVAL, "not an ordinary file")
    try:
        return SaveWriter(path)
    except BlockingIOError:
        raise StoredFileError(f"{path} is being played on another terminal") from None
