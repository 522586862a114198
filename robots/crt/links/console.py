"""The console back end: the terminal that started the program."""

import sys

from ..errors import CrtError
from ..limits import MAX_SIDE
from .channel_link import ChannelLink
from .host import system
from .line import Line


def require_terminal(cure: str = "run this in one (ssh needs -t), or use --port") -> None:
    for name, descriptor in (("input", 0), ("output", 1)):
        if not system.is_terminal(descriptor):
            raise CrtError(f"standard {name} is not a terminal; {cure}")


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
