"""The options that choose a line and a terminal, and opening that terminal."""

import argparse
import os
from dataclasses import replace
from typing import TYPE_CHECKING

from ..describe.description import Description
from ..describe.library import find_file
from ..errors import CrtError, LineError, suggest
from ..links.host import system
from ..links.line import Line
from ..opening.terminals import open_console, open_serial
from ..stored import settings
from ..stored.folders import terminals_folder
from ..terminal import Terminal
from .command import note, say

if TYPE_CHECKING:
    from ..links.link import Link


def add_line_options(
    parser: argparse.ArgumentParser, *, to_save: bool = False, emulate_apart: bool = False
) -> None:
    """Add --port and the line's settings.

    `to_save` leaves out the options that make no sense for a saved line. With `emulate_apart`, the
    caller adds its own --emulate, which can be combined with a port.
    """
    group = parser.add_argument_group("the line")
    where = group.add_mutually_exclusive_group()
    where.add_argument(
        "--port", metavar="DEVICE|URL|NAME", help="a serial port, a pyserial URL or a saved line"
    )
    if to_save:
        parser.set_defaults(serial=False, emulate=None, phosphor=None)
    else:
        where.add_argument("--serial", action="store_true", help="the line that CONFIG saved last")
        if not emulate_apart:
            where.add_argument(
                "--emulate", metavar="NAME", help="an emulated terminal inside this one"
            )
        group.add_argument(
            "--phosphor",
            type=str.lower,
            choices=("green", "amber", "white", "none"),
            help="the emulated screen's colour (its own)",
        )
    group.add_argument("--baud", type=int, metavar="N", help="the rate (9600)")
    group.add_argument("--framing", metavar="8N1", help="data bits, parity and stop bits (8N1)")
    group.add_argument(
        "--flow",
        metavar="xonxoff|rtscts|none",
        help="flow control (xonxoff, if the terminal has it)",
    )


def has_line_settings(args: argparse.Namespace) -> bool:
    return (args.baud, args.framing, args.flow) != (None, None, None)


def line_from(args: argparse.Namespace, base: Line | None = None) -> Line:
    """The line that the options describe. What they leave out comes from `base`."""
    given = {name: getattr(args, name) for name in ("port", "baud", "framing", "flow")}
    if given["port"] == "":
        raise CrtError(f"--port is empty; name a device such as {system.EXAMPLE_PORT}")
    return replace(base or Line(), **{n: v for n, v in given.items() if v is not None})


def saved_line(args: argparse.Namespace) -> settings.SavedLine | None:
    """The saved line that --port or --serial means, if there is one."""
    if args.port:
        return settings.load().find_line(args.port)
    if not args.serial:
        return None
    if not (lines := settings.load().lines):
        raise CrtError("no line is saved; run: cpm-robots-config use NAME --port DEVICE")
    return lines[-1]


def refuse_mistyped_line(port: str) -> None:
    """Raise LineError if `port` does not exist and is close to the name of a saved line."""
    if not settings.is_relative(port) or os.path.dirname(port) or os.path.lexists(port):
        return
    if near := suggest(port, [saved.name.lower() for saved in settings.load().lines if saved.name]):
        raise LineError(f"there is no port or saved line {port[:64]}.{near}")


def saved_line_named(name: str) -> settings.SavedLine | None:
    """The saved line with this name, unless there is also a terminal with the name."""
    if find_file(name, [terminals_folder()]):
        return None
    try:
        settings.find_terminal(name)
    except CrtError:
        return next((saved for saved in settings.load().lines if saved.is_named(name)), None)
    return None


def named_terminal(name: str) -> Description:
    """The terminal with this name. If it is a saved line's name, the error suggests --port."""
    try:
        return settings.find_terminal(name)
    except CrtError:
        if (saved := saved_line_named(name)) is None:
            raise
    its = f", or {saved.terminal} for its terminal" if saved.terminal else ""
    raise CrtError(f"{saved.name} is a saved line, not a terminal; give --port {saved.name}{its}")


def chosen_line(args: argparse.Namespace) -> tuple[Line | None, str]:
    """The port to use, if any, and the terminal that CONFIG saved for it."""
    saved = saved_line(args)
    if saved is None:
        if args.port and not getattr(args, "force", False):
            refuse_mistyped_line(args.port)
        return (None if args.port is None else line_from(args)), ""
    line = line_from(args, saved.line)
    if saved.is_named(line.port):
        line = replace(line, port=saved.line.port)
    return line, saved.terminal


def line_for_terminal(args: argparse.Namespace, line: Line, description: Description) -> Line:
    """The line, with XON/XOFF turned off if the terminal does not support it.

    The flow control is left alone if --flow was given, or if the line was saved for this same
    terminal.
    """
    if args.flow is not None or line.flow != "xonxoff":
        return line
    saved = saved_line(args)
    if saved and saved.terminal == description.name:
        return line
    return replace(line, flow=description.default_flow)


def chosen_terminal(args: argparse.Namespace, line: Line | None, saved_name: str) -> Description:
    """The description to use, given what `chosen_line` returned."""
    if name := args.terminal or args.emulate:
        return named_terminal(name)
    if saved_name:
        return settings.find_terminal(saved_name)
    if line is None:
        return settings.console_terminal()
    note("No terminal is named for this port, so a VT100 is assumed; --terminal names another.")
    if saved := settings.load().find_line(line.port):
        note(f"To choose one for good: {use_command(saved)}")
    return settings.find_terminal(settings.ASSUMED_TERMINAL)


def use_command(saved: settings.SavedLine) -> str:
    """The CONFIG command that chooses a terminal for a saved line."""
    return f"cpm-robots-config use NAME --port {system.quote(saved.label)}"


def emulated_link(
    args: argparse.Namespace, emulated: Description, host: Description | None = None
) -> "Link":
    from ..emulator.link import EmulatedLink

    line = line_for_terminal(args, line_from(args), emulated)
    return EmulatedLink(host or settings.console_terminal(), emulated, line, args.phosphor)


def open_terminal(args: argparse.Namespace) -> Terminal:
    """The terminal that a game's options ask for."""
    line, saved_name = chosen_line(args)
    if line is None:
        from ..links.console import require_terminal

        if args.reconnect:
            raise CrtError("--reconnect is for a port; add --port or --serial")
        require_terminal()
    if args.emulate:
        # Here --terminal describes the window in which the emulated terminal is shown.
        host = named_terminal(args.terminal) if args.terminal else None
        description = named_terminal(args.emulate)
        return Terminal(emulated_link(args, description, host), description, absolute=args.absolute)
    description = chosen_terminal(args, line, saved_name)
    if line is None:
        stated = (
            line_for_terminal(args, line_from(args), description)
            if has_line_settings(args)
            else None
        )
        return open_console(description, stated, absolute=args.absolute)
    line = line_for_terminal(args, line, description)
    reconnect = note if args.reconnect else None
    terminal = open_serial(description, line, absolute=args.absolute, reconnect=reconnect)
    say(f"Playing on {line}, as {description.name}.\nCtrl-C, here or there, stops the game.")
    return terminal
