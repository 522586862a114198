"""Telling a command what it is talking to: its variables, and a terminfo entry if it needs one."""

import contextlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..crt import CrtError, Description
from ..crt.describe.library import lookup
from ..crt.describe.terminfo import MissingToolError, system_entry
from ..crt.links.host import system

# These speak of the real terminal, which the command does not see.
_OF_THE_REAL_TERMINAL = ("LINES", "COLUMNS", "TERMCAP", "TERM_PROGRAM", "VTE_VERSION")


@contextlib.contextmanager
def environment(emulated: Description) -> Iterator[dict[str, str]]:
    variables = {k: v for k, v in os.environ.items() if k not in _OF_THE_REAL_TERMINAL}
    variables["TERM"] = emulated.name
    if not emulated.emulator:
        variables.pop("COLORTERM", None)
        # Hardware knows no UTF-8, and programs go by the locale, not by $TERM.
        locale = next(filter(None, map(variables.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
        if re.search("utf-?8", locale, re.IGNORECASE):
            variables["LC_ALL" if variables.get("LC_ALL") else "LC_CTYPE"] = "C"
    if _system_entry_will_do(emulated):
        yield variables
        return
    with tempfile.TemporaryDirectory(prefix="cpm-robots-term-") as folder:
        _compile(emulated, folder)
        if own := variables.get("TERMINFO"):
            variables["TERMINFO_DIRS"] = f"{own}:{variables.get('TERMINFO_DIRS', '')}"
        yield variables | {"TERMINFO": folder}


def _system_entry_will_do(emulated: Description) -> bool:
    """It does if it is this terminal's, and also where there is no terminfo to put ours in."""
    try:
        entry = system_entry(emulated.name)
    except CrtError as error:
        return isinstance(error, MissingToolError)
    usual = lookup(emulated.name)
    if entry is None or usual is None:
        return False
    if emulated.without_emulated_codes() != usual.without_emulated_codes():
        return False  # The user's own description may share a name with another terminal.
    return (entry.rows, entry.columns) == (emulated.rows, emulated.columns)


def _compile(emulated: Description, folder: str) -> None:
    from ..crt.describe.export import export

    source = Path(folder, "entry.ti")
    source.write_text(export(emulated).source, "ascii")
    try:
        subprocess.run(["tic", "-x", "-o", folder, source], capture_output=True, check=True)
    except OSError:
        raise CrtError(
            f"tic is needed to emulate {emulated.name}; {system.TERMINFO_CURE}"
        ) from None
    except subprocess.CalledProcessError:
        raise CrtError(
            f"tic refuses the entry for {emulated.name}; 'cpm-robots-config export' shows it"
        ) from None
