"""The console back end: the terminal that started the program."""

import contextlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from ..describe.description import MAX_SIDE, NAME, Description
from ..describe.library import lookup, unknown
from ..errors import CrtError
from .channel_link import ChannelLink
from .host import system
from .line import Line

_FROM_BLESSED = (
    "cup", "clear", "home", "cr", "cuu1", "cud1", "cub1", "cuf1", "el", "smcup", "rmcup",
    "rev", "setaf", "sgr0", "kmous", "csr",
)  # fmt: skip


def require_terminal() -> None:
    for name, descriptor in (("input", 0), ("output", 1)):
        if not system.is_terminal(descriptor):
            raise CrtError(
                f"standard {name} is not a terminal; run this in one (ssh needs -t), or use --port"
            )


def describe_console(folders: Sequence[Path] = ()) -> Description:
    """The description for $TERM: from a file, from terminfo, or else from blessed."""
    term = os.environ.get("TERM") or system.ASSUMED_TERM
    cure = "Name the terminal with --terminal; most emulators are xterm-256color."
    if not term:
        raise CrtError(f"TERM is not set. {cure}")
    try:
        found = lookup(term, folders)
    except CrtError as error:
        from ..describe.terminfo import MissingToolError

        if not isinstance(error, MissingToolError):
            raise
        found = None
    found = found or _from_blessed(term)
    if found is None:
        raise CrtError(f"{unknown(term, folders)}\n{cure}")
    return found


def _from_blessed(term: str) -> Description | None:
    import blessed

    from ..describe.importing import from_capabilities

    with warnings.catch_warnings(), contextlib.ExitStack() as later:
        warnings.simplefilter("ignore")
        # NO_COLOR would empty blessed's cursor addressing too.
        if "NO_COLOR" in os.environ:
            later.callback(os.environ.update, NO_COLOR=os.environ.pop("NO_COLOR"))
        entry = blessed.Terminal(kind=term, stream=io.StringIO(), force_styling=True)
    # blessed passes off any terminal that it does not know as an xterm.
    if entry.kind != term or not NAME.fullmatch(term):
        return None
    strings = {name: str(getattr(entry, name)).encode("latin-1") for name in _FROM_BLESSED}
    return from_capabilities(term, "", {"am": 1}, {n: s for n, s in strings.items() if s})


class ConsoleLink(ChannelLink):
    """The console, with echo and translation off until it is closed."""

    def __init__(self, line: Line | None = None, *, emulator: bool = False) -> None:
        """A `line` overrides the rate that the console reports."""
        require_terminal()
        sys.stdout.flush()
        self._console = console = system.Console()
        paced = line is not None or console.on_a_line
        if line is None and (console.on_a_line or not emulator):
            line = console.line
        super().__init__("the terminal", console, line, paced)
        self.utf8 = console.utf8

    def size(self) -> tuple[int, int] | None:
        rows, columns = self._console.size()
        # A serial login reports 0x0.
        return (min(rows, MAX_SIDE), min(columns, MAX_SIDE)) if rows and columns else None

    def can_suspend(self) -> bool:
        return self._console.can_suspend()

    def suspend(self) -> None:
        self._outflow.wait_out()
        self._console.suspend()
        self.alerts.clear()
