"""Descriptions made from terminfo and termcap, which infocmp and tic read for us."""

import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..errors import CrtError, MissingToolError, printable
from ..links.host import system
from ..textfile import read_text
from .description import NAME, Description
from .escapes import unescape
from .importing import from_capabilities
from .source import Extract, SourceEntry, SourceFile

MAX_SOURCE_BYTES = 8 * 1024 * 1024
_TOOL_SECONDS = 30
# tic only warns of some faults, and goes on without the capability.
_FAULT = re.compile("Illegal|Missing separator|wrong type|resolution of")


class _InvalidSourceError(CrtError):
    """The error for an entry that tic cannot compile."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"is not sound terminfo or termcap source: {printable(cause)}")


class Listing(NamedTuple):
    """A terminfo entry's capabilities as infocmp lists them. A flag that is set is a number."""

    title: str
    numbers: dict[str, int]
    strings: dict[str, bytes]


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="latin-1",
            timeout=_TOOL_SECONDS,
            check=False,
        )
    except OSError:
        raise MissingToolError(
            f"{command[0]} is needed to read terminfo; {system.TERMINFO_ADVICE}"
        ) from None
    except subprocess.TimeoutExpired:
        raise CrtError(f"{command[0]} did not finish in {_TOOL_SECONDS} seconds") from None


def system_listing(name: str) -> Listing | None:
    """The terminfo entry of this name, or None where there is none."""
    if not NAME.fullmatch(name):
        return None
    result = _run("infocmp", "-1", "-x", name)
    return None if result.returncode else _parse(result.stdout)


def system_entry(name: str) -> Description | None:
    listing = system_listing(name)
    return from_capabilities(name, *listing) if listing else None


def source_entry(path: Path, name: str | None = None) -> Description:
    """An entry of a terminfo or termcap source file. A lone entry needs no name."""
    source = SourceFile(read_text(path, MAX_SOURCE_BYTES))
    try:
        entry = source.pick(name)
        try:
            compiled = _compile(source.extract(entry), entry)
        except _InvalidSourceError:  # The fault may be in a capability that we do not use.
            compiled = _compile(source.extract(entry, only_needed=True), entry)
    except MissingToolError:
        raise
    except CrtError as error:
        raise CrtError(f"{path} {error}") from None
    name = printable(entry.name[:65])
    found = from_capabilities(name, entry.title, compiled.numbers, compiled.strings)
    return replace(found, aliases=entry.aliases or found.aliases)


def _compile(extract: Extract, entry: SourceEntry) -> Listing:
    """What infocmp lists for an entry, once tic has compiled it."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "source")
        file.write_bytes(extract.text.encode("latin-1", errors="replace"))
        compiled = _run("tic", "-x", "-o", folder, str(file))
        listed = _run("infocmp", "-1", "-x", "-A", folder, entry.label)
    messages = compiled.stderr.strip().split("\n")
    fault = next(filter(_FAULT.search, messages), None)
    if not (fault or compiled.returncode or listed.returncode):
        return _fill_placeholders(_parse(listed.stdout), extract)
    # tic's column numbers are dropped, since renaming the entries has shifted them.
    cause = re.sub(r", col \d+", "", (fault or messages[-1]).replace(f'"{file}", ', ""))[:200]
    for each in extract.entries:
        cause = cause.replace(each.label, each.name[:64])
    raise _InvalidSourceError(cause or "tic cannot compile it")


def _fill_placeholders(listing: Listing, extract: Extract) -> Listing:
    """The listing with the extract's placeholders replaced by their strings.

    A string that could not be translated is dropped, unless it is the cursor address.
    """
    strings = {}
    for name, listed in listing.strings.items():
        string = extract.strings.get(listed, listed)
        if isinstance(string, bytes):
            strings[name] = string
        elif name == "cup":
            raise _InvalidSourceError(str(string))
    return listing._replace(strings=strings)


def _parse(listing: str) -> Listing:
    names, *lines = (line for line in listing.split("\n") if line and line[0] != "#")
    numbers: dict[str, int] = {}
    strings: dict[str, bytes] = {}
    for line in lines:
        match = re.fullmatch(r"\t(\w+)(?:([#=])(.*))?,", line)
        if match and match[2] == "=":
            # ncurses keeps NUL as 0x80, and that is what it sends.
            strings[match[1]] = unescape(match[3]).replace(b"\0", b"\x80")
        elif match:
            numbers[match[1]] = int(match[3] or "1", 0)
    return Listing(names.rstrip(",").split("|")[-1], numbers, strings)
