"""Reading TOML files that people edit, with limits, lenient keys and plain error messages."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import CrtError, printable, suggest
from .textfile import read_text

MAX_TOML_BYTES = 256 * 1024
MAX_NESTING = 16

# Each closing quote is optional, so an unclosed string cannot make the search take quadratic time.
_STRING_OR_COMMENT = re.compile(
    r"""  "{3} (?: [^"\\] | \\. | "(?!"") )* "{0,5}
        | '{3} (?: [^'] | '(?!'') )* '{0,5}
        | " (?: [^"\\\n] | \\. )* "?
        | ' [^'\n]* '?
        | \# [^\n]* """,
    re.VERBOSE | re.DOTALL,
)


def read_toml(path: Path) -> dict[str, Any]:
    """A file's top-level table."""
    return _parse(read_text(path, MAX_TOML_BYTES), str(path))


def comments_in(text: str) -> list[str]:
    return [each.rstrip() for each in _STRING_OR_COMMENT.findall(text) if each.startswith("#")]


def reread_toml(text: str) -> dict[str, Any]:
    """Parse text that is about to be saved, under the limits that will apply when it is read."""
    if len(text.encode()) > MAX_TOML_BYTES:
        raise CrtError(f"it is over the limit of {MAX_TOML_BYTES // 1024} KB")
    return _parse(text, "it")


def _parse(text: str, source: str) -> dict[str, Any]:
    import tomllib

    structure = _STRING_OR_COMMENT.sub("", text)
    # The parser recurses on nesting, and takes quadratic time over a long dotted key.
    if _is_too_deep(structure):
        raise CrtError(f"{source} is nested more than {MAX_NESTING} deep; is it the right file?")
    # Python parses a number of any length in these bases, and then refuses to print it.
    if re.search(r"\b0[xob]\w{1000}", structure):
        raise CrtError(f"{source} holds a number of 1000 digits or more; is it the right file?")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise CrtError(f"{source}{_explain(str(error), text)}") from None


def _is_too_deep(structure: str) -> bool:
    depth = dots = 0
    for mark in re.findall(r"[][{}.,=\n]", structure):
        depth += (mark in "[{") - (mark in "]}")
        dots = dots + 1 if mark == "." else 0
        if max(depth, dots + 1) > MAX_NESTING:
            return True
    return False


def _explain(message: str, text: str) -> str:
    """tomllib's message reworded to say what to change. It follows the file's name."""
    lines = text.split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)\Z", message)
    if not place:
        return f": {message[:80]}"
    number = int(place[1] or len(text.rstrip().split("\n")))
    line, message = lines[number - 1], message[: place.start()]
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        message = "curly quotes, from a word processor; use straight ones (')"
    elif re.search(r'=[\s\[]*"[^"]*\\', line):
        message = "a backslash in double quotes; use single quotes, as in '\\E[H'"
    elif message.startswith("Invalid value"):
        message = "not a value; put text in single quotes, and write true or false in lower case"
    elif message.startswith(("Invalid statement", "Expected '='")):
        message = "not of the form key = value; remove it, or start a comment with #"
    elif message.startswith("Cannot overwrite"):
        message = "this key is given twice; remove one"
    return f", line {number}: {message[:120]}"


def as_table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise CrtError(f"{name} must be a table, headed [{name}]")
    return value


def normalise_key(written: str) -> str:
    return re.sub(r"[-\s]", "_", written.strip().lower()).replace("color", "colour")


def as_int(key: str, value: Any) -> int:
    """A whole number, which may be quoted or end in .0."""
    if not (number := re.fullmatch(r"([-+]?[0-9]{1,18})(\.0*)?", str(value).strip())):
        raise CrtError(f"{key}: must be a whole number")
    return int(number[1])


def format_of(data: dict[str, Any], newest: int) -> int:
    """The file's format version. Check it first, since a newer file may have unknown keys."""
    stated = [value for key, value in data.items() if normalise_key(key) == "format"]
    if not stated:
        raise CrtError(f"format is missing: the file starts with format = {newest}")
    version = as_int("format", stated[0])
    if not 1 <= version <= newest:
        raise CrtError(f"format {version} is not 1 to {newest}; a newer file needs a newer release")
    return version


def entries(
    name: str, table: Any, known: list[str], advise: Callable[[str, list[str]], str] = suggest
) -> dict[str, Any]:
    """A table's entries under their normalised keys. An unknown or repeated key is an error.

    `name` is "" for the top level. `advise` words the advice for an unknown key.
    """
    prefix = f"{name}." if name else ""
    found: dict[str, Any] = {}
    for written, value in as_table(name, table).items():
        key = normalise_key(written)
        if key not in known:
            advice = advise(key, known) or f" The keys are {', '.join(known)}."
            raise CrtError(f"unknown key {prefix}{printable(written[:40])}.{advice}")
        if key in found:
            raise CrtError(f"{prefix}{key} is given twice; remove one")
        found[key] = value
    return found
