"""The console back end: the terminal that started the program, through blessed."""

import contextlib
import io
import os
import re
import signal
import sys
import termios
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import FrameType

from ..describe.description import MAX_SIDE, NAME, Description
from ..describe.library import lookup, unknown
from ..errors import CrtError
from .line import Line
from .link import DescriptorLink

_ALERTS = {signal.SIGWINCH: "redraw", signal.SIGCONT: "continue", signal.SIGTSTP: "suspend"}
_NOT_A_LINE = re.compile(r"/dev/(pts/\d+|ttys?\d+|tty[p-z][0-9a-f]|console|tty)")
_RATES = (50, 75, 110, 150, 300, 600, 1200, 1800, 2400, 4800, 9600, 19200, 38400, 57600, 115200)
_FROM_BLESSED = (
    "cup", "clear", "home", "cr", "cuu1", "cud1", "cub1", "cuf1", "el", "smcup", "rmcup",
    "rev", "setaf", "sgr0", "kmous", "csr",
)  # fmt: skip
_PTY_RATE = 38400  # what a pseudo-terminal claims when nobody has set a rate


def require_terminal() -> None:
    for name, descriptor in (("input", 0), ("output", 1)):
        if not os.isatty(descriptor):
            raise CrtError(
                f"standard {name} is not a terminal; run this in one (ssh needs -t), or use --port"
            )


def describe_console(folders: Sequence[Path] = ()) -> Description:
    """The description for $TERM: from a file, from terminfo, or else from blessed."""
    term = os.environ.get("TERM", "")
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

    from ..describe.terminfo import from_capabilities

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


class ConsoleLink(DescriptorLink):
    """The console, with echo and translation off until it is closed."""

    def __init__(self, line: Line | None = None, *, emulator: bool = False) -> None:
        """A `line` overrides the rate that the console reports."""
        require_terminal()
        import blessed

        # With styling off, blessed sends no queries.
        self._blessed = blessed.Terminal(force_styling=None)
        name = os.ttyname(1)
        on_a_line = not _NOT_A_LINE.fullmatch(name)
        paced = line is not None or on_a_line
        if line is None and (on_a_line or not emulator):
            line = _reported_line(on_a_line)
        try:
            # Our own descriptor can be non-blocking without the shell's becoming so.
            writer = os.open(name, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
        except OSError:
            writer = os.dup(1)
        super().__init__("the terminal", 0, writer, line, paced)
        self._modes = contextlib.ExitStack()
        self._resources = contextlib.ExitStack()
        self._resources.callback(os.close, writer)
        if threading.current_thread() is threading.main_thread():
            self._catch_signals()
        sys.stdout.flush()
        self._modes.enter_context(self._blessed.cbreak())
        self._set_modes()

    def _catch_signals(self) -> None:
        waker, self._alarm = os.pipe()
        self.wakers.append(waker)
        self._resources.callback(os.close, waker)
        self._resources.callback(os.close, self._alarm)
        for number in _ALERTS:
            self._resources.callback(signal.signal, number, signal.signal(number, self._alert))

    def _alert(self, number: int, _: FrameType | None) -> None:
        self.alerts.append(_ALERTS[signal.Signals(number)])
        os.write(self._alarm, b"!")

    def _set_modes(self) -> None:
        modes = termios.tcgetattr(0)
        # Only the decoder can tell parity from UTF-8 and telnet, so it gets every byte as it came.
        modes[0] &= ~(termios.ICRNL | termios.INLCR | termios.IGNCR | termios.ISTRIP)
        modes[0] &= ~(termios.IXON | termios.IXOFF | termios.IXANY | termios.PARMRK)
        # An address byte may equal a line feed, and an arrow key may send ^Z or ^V.
        modes[1] &= ~termios.OPOST
        modes[3] &= ~(termios.ISIG | termios.IEXTEN | termios.ICANON | termios.ECHO)
        termios.tcsetattr(0, termios.TCSANOW, modes)

    def _restore_modes(self) -> None:
        self.drain()
        with contextlib.suppress(termios.error):  # After a hang-up there is nothing to restore.
            self._modes.close()

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        data = super().receive(timeout, until_writable)
        if "continue" in self.alerts:
            self.alerts[:] = ["redraw"]
            with contextlib.suppress(termios.error):
                self._set_modes()
        return data

    def size(self) -> tuple[int, int] | None:
        rows, columns = self._blessed.height, self._blessed.width
        # A serial login reports 0x0.
        return (min(rows, MAX_SIDE), min(columns, MAX_SIDE)) if rows and columns else None

    def can_suspend(self) -> bool:
        try:
            return bool(self.wakers) and os.tcgetpgrp(0) == os.getpgrp()
        except OSError:
            return False

    def suspend(self) -> None:
        self._restore_modes()
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
        self._modes.enter_context(self._blessed.cbreak())
        self._set_modes()
        self.alerts.clear()

    def close(self) -> None:
        self._restore_modes()
        self._resources.close()


def _reported_line(on_a_line: bool) -> Line | None:
    modes = termios.tcgetattr(1)
    baud = next((rate for rate in _RATES if getattr(termios, f"B{rate}") == modes[5]), None)
    if baud is None or (baud >= _PTY_RATE and not on_a_line):
        return None
    bits = 7 if modes[2] & termios.CSIZE == termios.CS7 else 8
    parity = "N" if not modes[2] & termios.PARENB else "O" if modes[2] & termios.PARODD else "E"
    stops = 2 if modes[2] & termios.CSTOPB else 1
    flow = "xonxoff" if modes[0] & termios.IXON else "none"
    return Line("the terminal", baud, f"{bits}{parity}{stops}", flow)
