"""The export command: a description as source for other programs, and how to install it."""

import textwrap
from pathlib import Path

from robots.cli.running import note, say
from robots.crt import Description
from robots.crt.describe.export import export
from robots.crt.errors import printable
from robots.crt.links.host import system

from . import user_library


def write_export(description: Description, form: str, path: Path | None) -> None:
    """Write the source to `path`, or to standard output."""
    exported = export(description, form)
    path = None if path == Path("-") else path
    limits = [line for limit in exported.limits for line in _wrapped(limit, "- ")]
    limits = [f"What {form} cannot tell other programs:", *limits] if limits else []
    heading = [f"{description.name} in {form}'s form, written by cpm-robots-config."]
    paragraphs = heading + _wrapped(description.notes), _steps(description, form, "FILE"), limits
    comments = "#\n".join("".join(f"# {line}\n" for line in each) for each in paragraphs if each)
    text = comments.encode("ascii", "replace").decode() + exported.source
    if path is None:
        print(text, end="", flush=True)  # `say` would spell out its tabs.
    elif report := user_library.write_text(path, text):
        file = printable(system.quote(str(path.absolute())))
        say("\n".join([report, *_steps(description, form, file), *limits]))
        return
    note("Save this as a file; its opening comments say how to install it.")


def _wrapped(text: str, bullet: str = "") -> list[str]:
    return textwrap.wrap(text, 76, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _steps(description: Description, form: str, file: str) -> list[str]:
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
        "For a login on it, name it after the port and the rate:",
        f"    agetty -L ttyUSB0 9600 {name}",
    ]
