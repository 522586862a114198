"""The console back end: the terminal that started the program."""

import contextlib
import os
import sys
from collections.abc import Iterator

from ..errors import CrtError
from ..limits import MAX_SIDE
from .channel_link import ChannelLink
from .host import system
from .line import Line

_TERMS_WITH_KEY_MODES = ("xterm-kitty", "xterm-ghostty", "foot", "alacritty", "wezterm")


def require_terminal(cure: str = "run this in one (ssh needs -t), or use --port") -> None:
    for name, descriptor in (("input", 0), ("output", 1)):
        if not system.is_terminal(descriptor):
            raise CrtError(f"standard {name} is not a terminal; {cure}")


@contextlib.contextmanager
def usual_keys() -> Iterator[None]:
    """Suspend the kitty keyboard protocol and reset modifyOtherKeys, for the system's line editing.

    That cannot read Ctrl-C in either. Other terminals may misread the codes, and are sent none.
    """
    has_modes = os.environ.get("TERM") in _TERMS_WITH_KEY_MODES or "XTERM_VERSION" in os.environ
    with contextlib.ExitStack() as restore:
        if has_modes and sys.stdout.isatty():
            restore.callback(print, end="\x1b[<u", flush=True)
            print(end="\x1b[>0u\x1b[>4m", flush=True)
        yield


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
        self._drain.wait_out()
        self._console.suspend()
        self.alerts.clear()
