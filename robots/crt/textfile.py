"""Reading a file of limited size, as bytes or as text in whatever form an editor saved it."""

import errno
import math
import os
import re
import stat
from pathlib import Path

from .errors import CrtError

# CP/M ends a text with ^Z. The rest of the 128-byte record holds whatever was there before:
# more ^Z, NULs, old text, or the E5 bytes of a newly formatted disk. Old text counts as padding
# only after a ^Z that starts a line, since a ^Z inside a line may belong to a terminal's string.
_PADDING = re.compile(r"(?:(?<=[\r\n])\x1a.{0,127}|\x1a[\x1a\0\s\xe5]{0,512})\Z", re.DOTALL)
_LONGEST_PADDING = 513
# cp1252 leaves five bytes undefined. Latin-1 takes a file that has one, such as a comment in a
# DOS code page, which would otherwise be refused.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# These have no byte order mark. They are candidates only for a file with a NUL, as in UTF-16's
# space or line feed: the library scores some ASCII, such as a termcap entry, higher as Chinese.
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]


def cause(error: OSError) -> str:
    """Why a file could not be used, worded for an error message."""
    if error.errno == errno.ELOOP:
        return "its symbolic links form a loop (ls -l shows where they lead)"
    return error.strerror or str(error)


def is_loop(path: str | Path) -> bool:
    """Whether the path's symbolic links form a loop. os.path.exists is False for such a path."""
    try:
        os.stat(path)
    except OSError as error:
        return error.errno == errno.ELOOP
    except ValueError:  # a NUL in the name
        pass
    return False


def read_bytes(path: Path | None, limit: int, *, allow_pipe: bool = True) -> bytes:
    """A file's bytes, or standard input's for None. Raises CrtError if there are over `limit`.

    Opening a named pipe waits for a writer, so a caller that must not block can refuse pipes.
    """
    name = path or "standard input"
    try:
        mode = os.stat(path or 0).st_mode
        if stat.S_ISDIR(mode):
            raise CrtError(f"{name} is a folder; name a file in it")
        if stat.S_ISCHR(mode) or stat.S_ISBLK(mode):
            raise CrtError(f"{name} is a device; name a file")
        if stat.S_ISFIFO(mode) and not allow_pipe:
            raise CrtError(f"{name} is a pipe; name a file")
        with open(path or 0, "rb", closefd=path is not None) as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise CrtError(f"cannot read {name}: {cause(error)}") from None
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit >= 1 << 20 else f"{limit >> 10} KB"
        raise CrtError(f"{name} is over the limit of {size}; is it the right file?")
    return data


def read_text(path: Path | None, limit: int, *, allow_pipe: bool = True, heading: str = "") -> str:
    """A file's text with \\n for line ends, and without CP/M's padding or invisible characters.

    `heading` is how the file starts if this program wrote it. While such a file is plain ASCII,
    it is read without charset-normalizer, whose import would slow every start.
    """
    data = read_bytes(path, limit, allow_pipe=allow_pipe)
    is_ours = heading and data.startswith(heading.encode()) and data.isascii()
    # Padding can outlast decoding, where an editor has converted it to UTF-16 with the text.
    text = _without_padding(data.decode() if is_ours else _decode(data))
    text = text.replace("\ufeff", "").replace("\u200b", "")
    if "\0" in text:
        raise CrtError(f"{path or 'standard input'} is a binary file; save it as plain text")
    # Any number of returns before a line feed are one line end; others are one each.
    text = "\n".join(line.rstrip("\r") for line in text.split("\n")).replace("\r", "\n")
    return re.sub("[\xa0\u202f]", " ", text)


def _without_padding(text: str) -> str:
    if padding := _PADDING.search(text, max(0, len(text) - _LONGEST_PADDING)):
        text = text[: padding.start()]
    return text.rstrip("\x1a\0")


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # In UTF-16 and UTF-32, a NUL or a ^Z may be part of a character, and must not be cut off.
    # Such text has a NUL before the cut, or else one as half of the line feed that ends it.
    length = len(_without_padding(data.decode("latin-1")))
    if b"\0" not in data[:length] and data[-2:].count(0) != 1:
        data = data[:length]
    # The library prefers the encoding that gives the most likely prose, which a board's grid or
    # a terminal's strings are not. So no text is refused, no language is preferred, and only the
    # start is scored, although all of it must decode. It counts any ESC as a sign of a wrong
    # encoding, so it is not shown those.
    matches = from_bytes(
        data.replace(b"\x1b", b" "),
        cp_isolation=_ENCODINGS + _UNMARKED_UTF16 if b"\0" in data else _ENCODINGS,
        threshold=math.inf,
        language_threshold=1,
        steps=1,
        chunk_size=160,
        preemptive_behaviour=False,
    )
    return data.decode(matches[0].encoding)
