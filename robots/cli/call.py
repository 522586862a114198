"""The call subcommand, which joins this terminal to a server's socket and does nothing else."""

import argparse
import contextlib
import os
import re
from pathlib import Path

from ..crt import CrtError, Frame, LineError
from ..crt.draw.painter import Painter
from ..crt.draw.window_modes import MouseTracking, Reporting
from ..crt.endpoint import controls_on
from ..crt.links.console import ConsoleLink, require_terminal
from ..crt.links.link import Link, wait_for_any
from ..crt.links.sockets import parse_ip
from ..crt.links.unix_socket import REFUSED, SocketCall, connect_to

_TERMINAL_TYPE = re.compile(r"[!-~]{1,64}")
_UNKNOWN_TYPE, _UNKNOWN_SIZE = "unknown", (0, 0)
_STALL_SECONDS = 30  # for which either end may take nothing
_RETRY_SECONDS = 0.05


def _address_from_sshd() -> str:
    """A gateway that was started from an SSH login inherits its variables, but not its terminal."""
    with contextlib.suppress(OSError, KeyError):
        if os.path.samestat(os.stat(os.environ["SSH_TTY"]), os.fstat(0)):
            return os.environ["SSH_CONNECTION"].partition(" ")[0]
    return ""


def _callers_address(given: str | None) -> str:
    """The address from --from or from sshd, or "" if it is not known."""
    try:
        return str(parse_ip(_address_from_sshd() if given is None else given))
    except ValueError:
        if given is None:
            return ""
        raise CrtError("--from takes an IP address, such as 192.0.2.7 or 2001:db8::7") from None


def _pass_on(data: bytes, link: Link) -> None:
    if not link.send_all(data, _STALL_SECONDS):
        raise link.lost("it takes nothing more")


def _relay(console: Link, server: SocketCall) -> None:
    while not server.ending:
        ready = wait_for_any([console, server], _RETRY_SECONDS if server.held() else None)
        if server in ready:
            _pass_on(server.receive(0), console)
        if console in ready:
            keys = console.receive(0)
            if console.alerts:
                console.alerts.clear()
                server.resize(console.size() or _UNKNOWN_SIZE)
            _pass_on(keys, server)


def _leave_screen_modes(console: Link, terminal: str) -> None:
    """Undo what the server may have set, since it did not get to do so."""
    from ..serve.terminals import KnownTerminals

    if description := KnownTerminals(folders=[]).find(terminal):
        rows, columns = console.size() or (description.rows, description.columns)
        painter = Painter(controls_on(console, description))
        painter.show(Frame(rows, columns), Reporting(MouseTracking.CLICKS, bracketed_paste=True))
        painter.step()  # A painter undoes only what it believes it has sent.
        with contextlib.suppress(LineError):
            console.send_all(painter.controls.without_pauses(painter.leave(rows)))


def _talk(path: Path, terminal: str, address: str) -> bytes | None:
    """Make the call, and return the command with which the server ended it."""
    with connect_to(path) as connection, contextlib.closing(ConsoleLink()) as console:
        server = SocketCall(connection, terminal, console.size() or _UNKNOWN_SIZE, address)
        try:
            _relay(console, server)
        finally:
            if not server.ending:
                _leave_screen_modes(console, terminal)
    return server.ending


def call(args: argparse.Namespace) -> None:
    address = _callers_address(args.address)
    terminal = os.environ.get("TERM", "")
    if not _TERMINAL_TYPE.fullmatch(terminal):
        terminal = _UNKNOWN_TYPE
    require_terminal("run this in one (ssh needs -t)")
    try:
        ending = _talk(args.file, terminal, address)
    except LineError:
        if args.explain:
            raise
        # The cause names the host's files, and is nothing that a caller can cure.
        raise LineError("the table is closed; please try again later") from None
    if ending == REFUSED:
        raise LineError("the server refused the call")
