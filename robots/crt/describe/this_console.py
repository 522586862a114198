"""Finding the description of the terminal that started the program."""

import contextlib
import io
import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from ..errors import CrtError
from ..links.host import system
from .description import NAME, Description
from .library import lookup, unknown

_FROM_BLESSED = (
    "cup", "clear", "home", "cr", "cuu1", "cud1", "cub1", "cuf1", "el", "smcup", "rmcup",
    "rev", "setaf", "sgr0", "kmous", "csr",
)  # fmt: skip


def describe_console(folders: Sequence[Path] = ()) -> Description:
    """The description for $TERM: from a file, from terminfo, or else from blessed."""
    term = os.environ.get("TERM") or system.ASSUMED_TERM
    cure = "Name the terminal with --terminal; most emulators are xterm-256color."
    if not term:
        raise CrtError(f"TERM is not set. {cure}")
    try:
        found = lookup(term, folders)
    except CrtError as error:
        from .terminfo import MissingToolError

        if not isinstance(error, MissingToolError):
            raise
        found = None
    found = found or _from_blessed(term)
    if found is None:
        raise CrtError(f"{unknown(term, folders)}\n{cure}")
    return found


def _from_blessed(term: str) -> Description | None:
    import blessed

    from .importing import from_capabilities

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
