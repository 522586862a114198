"""Reading text files as people really save them."""

import codecs
import errno
import os
import re
import stat
from pathlib import Path

from .errors import CrtError

# CP/M ends a text with ^Z and leaves the rest of the 128-byte record as it was.
_PADDING = re.compile(r"(?:(?<=[\r\n])\x1a.{0,127}|\x1a[\x1a\0\s]{0,512})\Z", re.DOTALL)
_LONGEST_PADDING = 513
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def cause(error: OSError) -> str:
    """Why a file could not be used, in words for its owner."""
    if error.errno == errno.ELOOP:
        return "its symbolic links form a loop (ls -l shows where they lead)"
    return error.strerror or str(error)


def is_loop(path: str | Path) -> bool:
    """Whether symbolic links on this path go round, so that it only seems not to exist."""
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


def read_text(path: Path | None, limit: int, *, allow_pipe: bool = True) -> str:
    """A file's text, whatever its encoding, line ends and CP/M padding. None is standard input."""
    name = path or "standard input"
    text = _decode(read_bytes(path, limit, allow_pipe=allow_pipe))
    if padding := _PADDING.search(text, max(0, len(text) - _LONGEST_PADDING)):
        text = text[: padding.start()]
    text = text.rstrip("\x1a\0").replace("\ufeff", "").replace("\u200b", "")
    if "\0" in text:
        raise CrtError(f"{name} is a binary file; save it as plain text")
    # Any number of returns before a line feed are one line end; others are one each.
    text = "\n".join(line.rstrip("\r") for line in text.split("\n")).replace("\r", "\n")
    return re.sub("[\xa0\u202f]", " ", text)


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    start = data[:64]
    if encoding == "utf-8" and start.count(0) > len(start) // 3:
        encoding = "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
