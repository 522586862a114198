"""The export command: a description as source for other programs, and how to install it."""

import contextlib
import os
import textwrap
from pathlib import Path

from robots.crt import CrtError, Description, Line
from robots.crt.describe.export import export
from robots.crt.errors import printable
from robots.crt.glyphs import transliterate
from robots.crt.links.host import system
from robots.crt.opening.command import note, say
from robots.crt.stored import settings, user_library
from robots.crt.stored.settings import SavedLine

STANDARD_OUTPUT = Path("-")
_TERMCAP_ENDINGS = ("termcap", "tc", "cap")


def write_export(
    description: Description, form: str | None, path: Path | None, line: SavedLine | None = None
) -> None:
    """Write the source to `path`, or to standard output."""
    if path is None or path == STANDARD_OUTPUT:
        text, _ = _source(description, form or "terminfo", line)
        print(text, end="", flush=True)  # `say` would escape its tabs.
    elif report := export_file(description, form, path, line):
        say(report)
        return
    note("Save this as a file; its opening comments say how to install it.")


def export_file(
    description: Description, form: str | None, path: Path, line: SavedLine | None = None
) -> str:
    """Write the source, by default in the form that the file's ending names. Returns a report."""
    ending = path.name.lower().rpartition(".")[2]
    form = form or ("termcap" if ending in _TERMCAP_ENDINGS else "terminfo")
    text, limits = _source(description, form, line)
    report = user_library.write_text(path, text)
    file = printable(system.quote(str(path.absolute())))
    return report and "\n".join([report, *_steps(description, form, file, line), *limits])


def _source(description: Description, form: str, line: SavedLine | None) -> tuple[str, list[str]]:
    """The commented source, and the lines that say what it cannot hold."""
    exported = export(description, form)
    limits = [row for limit in exported.limits for row in _wrapped(limit, "- ")]
    limits = [f"What {form} cannot tell other programs:", *limits] if limits else []
    heading = [f"{description.name} in {form}'s form, written by cpm-robots-config."]
    steps = _steps(description, form, "FILE", line)
    paragraphs = heading + _wrapped(transliterate(description.notes)), steps, limits
    comments = "#\n".join("".join(f"# {row}\n" for row in each) for each in paragraphs if each)
    return comments.encode("ascii", "replace").decode() + exported.source, limits


def _wrapped(text: str, bullet: str = "") -> list[str]:
    return textwrap.wrap(text, 76, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _steps(description: Description, form: str, file: str, line: SavedLine | None) -> list[str]:
    name = description.name
    if form == "terminfo":
        install = [
            "To install it for yourself, in place of any entry of that name:",
            f"    tic -x -o ~/.terminfo {file}",
            "Or for everybody, which getty needs:",
            f"    sudo tic -x {file}",
        ]
    else:
        install = [
            "To install it, put it at the top of /etc/termcap, or give its whole path:",
            f"    export TERMCAP={file}",
            "Programs built on ncurses read only terminfo; export that form for them.",
        ]
    return [
        *install,
        "Then, on the terminal:",
        f"    export TERM={name}",
        *_login_steps(name, line),
    ]


def _login_steps(name: str, line: SavedLine | None) -> list[str]:
    saved = [line] if line else []
    with contextlib.suppress(CrtError):  # Broken settings need not stop an export.
        saved = saved or settings.load().lines_of(name)
    if commands := list(filter(None, (_agetty(each.line, name) for each in saved))):
        return ["For a login on it:", *commands]
    baud = saved[-1].line.baud if saved else Line.baud
    return [
        "For a login on it, with your own port and rate:",
        _agetty(Line("/dev/ttyUSB0", baud), name),
    ]


def _agetty(line: Line, name: str) -> str:
    """The agetty(8) command for this line, in which -h turns on RTS/CTS.

    It is empty for a port outside /dev, since agetty names ports relative to that folder.
    """
    port = line.port
    if not port.startswith("/dev/") and os.path.islink(port):
        port = os.path.realpath(port)
    if not port.startswith("/dev/"):
        return ""
    device = printable(system.quote(port.removeprefix("/dev/")))
    options = "-L -h" if line.flow == "rtscts" else "-L"
    return f"    sudo agetty {options} {device} {line.baud} {name}"
