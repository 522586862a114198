"""Reading text files as people really save them."""

import codecs
import errno
import os
import re
import stat
from pathlib import Path
from typing import Any

from .errors import CrtError

MAX_TOML_BYTES = 256 * 1024
MAX_NESTING = 16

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


def read_text(path: Path, limit: int) -> str:
    """The file's text, whatever its encoding, line ends and CP/M padding."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise CrtError(f"{path} is a folder; name a file in it")
        if stat.S_ISCHR(mode):
            raise CrtError(f"{path} is a device; name a text file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise CrtError(f"cannot read {path}: {cause(error)}") from None
    if len(data) > limit:
        raise CrtError(f"{path} is over the limit of {limit // 1024} KB; is it the right file?")
    # CP/M ends a text with ^Z and leaves the rest of the 128-byte record as it was.
    text = re.sub(
        r"(?:(?<=[\r\n])\x1a.{0,127}|\x1a[\x1a\0\s]{0,512})\Z", "", _decode(data), flags=re.S
    )
    text = text.rstrip("\x1a\0").replace("\ufeff", "").replace("\u200b", "")
    if "\0" in text:
        raise CrtError(f"{path} is a binary file; save it as plain text")
    return re.sub("[\xa0\u202f]", " ", re.sub(r"\r+\n|\r", "\n", text))


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    start = data[:64]
    if encoding == "utf-8" and start.count(0) > len(start) // 3:
        encoding = "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    text = read_text(path, MAX_TOML_BYTES)
    # The parser recurses on nesting, and takes quadratic time over a long dotted key.
    deep = (
        rf"(?:[\[{{][^\[\]{{}}'\"#]*){{{MAX_NESTING}}}|^[^#=\n.]*(?:\.[^#=\n.]*){{{MAX_NESTING}}}"
    )
    too_deep = CrtError(f"{path} is nested more than {MAX_NESTING} deep; is it the right file?")
    if re.search(deep, re.sub(r"(?m)^\s*#.*", "", text)[:MAX_TOML_BYTES], re.MULTILINE):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise CrtError(f"{path}{_explain(str(error), text)}") from None


def _explain(message: str, text: str) -> str:
    lines = text.split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    if not place:
        return f": {message[:80]}"
    number = int(place[1] or len(text.rstrip().split("\n")))
    line, message = lines[number - 1], message[: place.start()]
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        message = "curly quotes, from a word processor; use straight ones (')"
    elif re.search(r'=\s*\[?\s*"[^"]*\\', line):
        message = "a backslash in double quotes; use single quotes, as in '\\E[H'"
    elif message.startswith("Invalid value"):
        message = "not a value; put text in single quotes, and write true or false in lower case"
    elif message.startswith(("Invalid statement", "Expected '='")):
        message = "not of the form key = value; remove it, or start a comment with #"
    elif message.startswith("Cannot overwrite"):
        message = "this key is given twice; remove one"
    return f", line {number}: {message}"
