"""Descriptions made from terminfo and termcap, which infocmp and tic read for us."""

import re
import subprocess
import tempfile
from pathlib import Path

from ..errors import CrtError, printable
from ..links.host import system
from ..textfile import read_text
from .description import NAME, Description
from .escapes import unescape
from .importing import from_capabilities
from .source import Entry, Source, label

MAX_SOURCE_BYTES = 8 * 1024 * 1024
_TOOL_SECONDS = 30
# tic only warns of some faults, and goes on without the capability.
_FAULT = re.compile("Illegal|Missing separator|wrong type|resolution of")


class MissingToolError(CrtError):
    """infocmp or tic is not installed."""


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
            f"{command[0]} is needed to read terminfo; {system.TERMINFO_CURE}"
        ) from None
    except subprocess.TimeoutExpired:
        raise CrtError(f"{command[0]} did not finish in {_TOOL_SECONDS} seconds") from None


def system_entry(name: str) -> Description | None:
    """The terminfo entry of this name, or None where there is none."""
    if not NAME.fullmatch(name):
        return None
    result = _run("infocmp", "-1", "-x", name)
    return None if result.returncode else _parse(name, result.stdout)


def source_entry(path: Path, name: str | None = None) -> Description:
    """An entry of a terminfo or termcap source file. A lone entry needs no name."""
    source = Source(read_text(path, MAX_SOURCE_BYTES))
    try:
        entry = source.pick(name)
        listing = _compile(source, entry)
    except MissingToolError:
        raise
    except CrtError as error:
        raise CrtError(f"{path} {error}") from None
    if name is None or name == entry.code or not NAME.fullmatch(name):
        name = entry.name
    return _parse(printable(name[:65]), listing, entry.title)


def _compile(source: Source, entry: Entry) -> str:
    """What infocmp lists for an entry, once tic has compiled it."""
    text, used = source.extract(entry)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "source")
        file.write_bytes(text.encode("latin-1", errors="replace"))
        compiled = _run("tic", "-x", "-o", folder, str(file))
        listed = _run("infocmp", "-1", "-x", "-A", folder, label(entry))
    said = compiled.stderr.strip().split("\n")
    fault = next(filter(_FAULT.search, said), None)
    if not (fault or compiled.returncode or listed.returncode):
        return listed.stdout
    # Columns are dropped, since the labels have moved them.
    cause = re.sub(r", col \d+", "", (fault or said[-1]).replace(f'"{file}", ', ""))[:200]
    for each in used:
        cause = cause.replace(label(each), each.name[:64])
    raise CrtError(
        f"is not sound terminfo or termcap source: {printable(cause) or 'tic cannot compile it'}"
    )


def _parse(name: str, listing: str, title: str | None = None) -> Description:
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
    if title is None:
        title = names.rstrip(",").split("|")[-1]
    return from_capabilities(name, title, numbers, strings)
