"""Opening a terminal. Each back end, and its library, is imported only when it is used."""

import argparse
import contextlib
import os
from collections.abc import Callable
from typing import Any

from ..describe.description import Description
from ..errors import CrtError, LineError
from ..links.host import system
from ..links.line import Line
from ..links.link import Link
from ..terminal import Terminal
from .command import note, report, say
from .lines import LineRequest, chosen_terminal, find, resolve, wrong_type

_Report = Callable[[str], None]
_Name = str | os.PathLike[str]


def open_terminal(args: argparse.Namespace | None = None, **options: Any) -> Terminal:
    """The terminal that the options of `add_arguments` ask for, parsed or given as keywords.

    With parsed arguments, a failure is printed and ends the program, as argparse's own errors do.
    """
    if not isinstance(args, argparse.Namespace | None):
        raise wrong_type("args", args, 'parsed arguments (or write port="den")')
    if unknown := options.keys() - LineRequest._fields:
        raise CrtError(f"open_terminal has no option {min(unknown)}")
    if isinstance(options.get("port"), os.PathLike):
        options["port"] = os.fspath(options["port"])
    if not isinstance(options.get("port"), str | None):
        raise wrong_type("port", options["port"], "the name of a port or of a saved line")
    request = LineRequest.from_args(args or argparse.Namespace())._replace(**options)
    reconnect = note if request.reconnect is True else request.reconnect or None
    try:
        return _open(request, reconnect, announce=args is not None)
    except CrtError as error:
        if program := getattr(args, "crt_program", None):
            raise SystemExit(report(program, error)) from None
        raise


def open_console(
    description: Description | _Name | None = None,
    line: Line | None = None,
    *,
    absolute: bool = False,
) -> Terminal:
    """The terminal that started the program. A `line` states its rate and flow control."""
    if not isinstance(line, Line | None):
        raise wrong_type("line", line, "a Line, such as Line(baud=1200)")
    request = _request_for(line) if line else LineRequest()
    terminal = None if description is None else find(description)
    return _open(request._replace(port=None, terminal=terminal, absolute=absolute))


def open_serial(
    description: Description | _Name,
    line: Line | _Name,
    *,
    absolute: bool = False,
    reconnect: _Report | None = None,
) -> Terminal:
    """A terminal on a port. With `reconnect`, a lost line is reported to it and waited for."""
    terminal = find(description)
    if not isinstance(line, Line | str | os.PathLike):
        raise wrong_type("line", line, "a Line or a port's name")
    if line == "" or (isinstance(line, Line) and not line.port):
        raise LineError(f"the port is empty; name a device such as {system.EXAMPLE_PORT}")
    request = _request_for(line) if isinstance(line, Line) else LineRequest(os.fspath(line))
    return _open(request._replace(terminal=terminal, absolute=absolute), reconnect)


def _request_for(line: Line) -> LineRequest:
    return LineRequest(line.port, line.baud, line.framing, line.flow if line.states_flow else None)


def _open(
    request: LineRequest, reconnect: _Report | None = None, *, announce: bool = False
) -> Terminal:
    if reconnect and not callable(reconnect):
        raise wrong_type("reconnect", reconnect, "a function that takes messages, such as print")
    if reconnect and not request.has_port:
        raise CrtError("--reconnect is for a port; add --port or --serial")
    if request.emulate and request.has_port:
        raise CrtError(
            "an emulated terminal is shown on the console; leave out either it or the port"
        )
    link, description = open_link(request, reconnect, offers_test=announce)
    # Until the caller's `with` block begins, nothing else would restore the port.
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(link.close)
        terminal = Terminal(link, description, absolute=request.absolute, reconnect=reconnect)
        if announce and request.has_port:
            say(f"Showing on {link.line}, as {description.name}.\nCtrl-C, here or there, stops it.")
        on_failure.pop_all()
    return terminal


def _chosen(request: LineRequest, offers_test: bool) -> Description:
    description = chosen_terminal(request)
    if not (offers_test and description.untested):
        return description
    from .untested import offer_test

    offer_test(request, description)
    return chosen_terminal(request)  # The test may have corrected it.


def open_link(
    request: LineRequest, reconnect: _Report | None = None, *, offers_test: bool = False
) -> tuple[Link, Description]:
    """Open a port, the emulator or the console. Returns it with the terminal that is on it."""
    if request.has_port:
        from ..links.reconnector import open_port

        description = _chosen(request, offers_test)
        return open_port(resolve(request, description), reconnect), description
    from ..links.console import ConsoleLink, require_terminal

    require_terminal()
    # With --emulate, this is the window in which the emulated terminal is shown.
    console = _chosen(request._replace(emulate=None), offers_test)
    if request.emulate:
        from ..emulator.link import EmulatedLink

        emulated = find(request.emulate)
        line = resolve(request, emulated)
        return EmulatedLink(console, emulated, line, request.phosphor), emulated
    stated = resolve(request, console) if request.has_settings else None
    return ConsoleLink(stated, emulator=console.emulator), console
