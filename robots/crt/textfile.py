"""Reading a file of limited size, as bytes or as text in whatever form an editor saved it."""

import codecs
import errno
import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

from .errors import CrtError

# CP/M ends a text with ^Z. The rest of the 128-byte record holds whatever was there before:
# more ^Z, NULs, old text, or the E5 bytes of a newly formatted disk. Old text counts as padding
# only after a ^Z that starts a line, since a ^Z inside a line may belong to a terminal's string.
_PADDING = re.compile(r"(?:(?<=[\r\n])\x1a.{0,127}|\x1a[\x1a\0\s\xe5]{0,512})\Z", re.DOTALL)
_LONGEST_PADDING = 513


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


def _decode(data: bytes) -> str:
    from ftfy import guess_bytes  # It is slow to import, and many runs read no file of the user's.

    return guess_bytes(data)[0]


def read_text(
    path: Path | None,
    limit: int,
    *,
    allow_pipe: bool = True,
    decode: Callable[[bytes], str] = _decode,
) -> str:
    """A file's text with \\n for line ends, and without CP/M's padding or invisible characters."""
    data, name = read_bytes(path, limit, allow_pipe=allow_pipe), path or "standard input"
    # Padding would spoil UTF-8, so it goes first. In UTF-16, a ^Z or NUL may be half a character.
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = _without_padding(data.decode("latin-1")).encode("latin-1")
    try:
        text = _without_padding(decode(data)).replace("\ufeff", "").replace("\u200b", "")
    except UnicodeDecodeError:
        raise CrtError(f"{name} is damaged UTF-16; save it again as UTF-8") from None
    if "\0" in text:
        raise CrtError(f"{name} is a binary file; save it as plain text, in UTF-8")
    # Any number of returns before a line feed are one line end; others are one each.
    text = re.sub(r"(?<!\r)\r++\n", "\n", text).replace("\r", "\n")
    return re.sub("[\xa0\u202f]", " ", text)


def _without_padding(text: str) -> str:
    if padding := _PADDING.search(text, max(0, len(text) - _LONGEST_PADDING)):
        text = text[: padding.start()]
    return text.rstrip("\x1a\0")
