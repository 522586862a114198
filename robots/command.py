"""What the two commands share: line options, opening a terminal, and reporting errors."""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NoReturn

from . import settings
from .crt import CrtError, Description, Line, LineError, Terminal, open_console, open_serial
from .crt.errors import printable
from .crt.signals import orderly_exit
from .games.base import SetupError
from .records.log import RecordError

if TYPE_CHECKING:
    from .crt.link import Link

_ASSUMED_TERMINAL = "vt100"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CrtError(f"{message}\nSee '{self.prog} --help'.")


class Version(argparse.Action):
    """--version, which looks the number up only when asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"{parser.prog} {version('cpm-robots')}")
        parser.exit()


def number_between(low: float, high: float, kind: type = int) -> Callable[[str], float]:
    def convert(text: str) -> float:
        with contextlib.suppress(ValueError):
            value: float = kind(text)
            if low <= value <= high:
                return value
        whole = "whole " if kind is int else ""
        raise argparse.ArgumentTypeError(f"must be a {whole}number from {low} to {high}")

    return convert


def say(text: object) -> None:
    """Print a line of text, whatever control codes a name or a file put in it."""
    for line in str(text).split("\n"):
        print(printable(line), flush=True)


def note(text: object) -> None:
    with contextlib.suppress(OSError):  # The terminal may be gone.
        for line in str(text).split("\n"):
            print(printable(line), file=sys.stderr, flush=True)


def run_command(name: str, work: Callable[[], object]) -> int:
    """Run a command, and turn what stops it into a message and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        with orderly_exit():
            work()
    except KeyboardInterrupt:
        return 0
    except (CrtError, SetupError, RecordError) as error:
        note(f"{name}: {error}")
        return 1 if isinstance(error, LineError) else 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would complain again at exit
    except OSError as error:
        note(f"{name}: {error.filename or 'output'}: {error.strerror}")
        return 2
    return 0


def add_line_options(parser: argparse.ArgumentParser, *, to_save: bool = False) -> None:
    group = parser.add_argument_group("the line")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--port", metavar="DEVICE|URL", help="a serial port, or any pyserial URL")
    if to_save:
        parser.set_defaults(serial=False, emulate=None)
    else:
        where.add_argument("--serial", action="store_true", help="the line that CONFIG saved")
        where.add_argument("--emulate", metavar="NAME", help="an emulated terminal inside this one")
    group.add_argument("--baud", type=int, metavar="N", help="the rate (9600)")
    group.add_argument("--framing", metavar="8N1", help="data bits, parity and stop bits (8N1)")
    group.add_argument("--flow", metavar="xonxoff|rtscts|none", help="flow control (xonxoff)")


def has_line_settings(args: argparse.Namespace) -> bool:
    return (args.baud, args.framing, args.flow) != (None, None, None)


def line_from(args: argparse.Namespace, base: Line | None = None) -> Line:
    """The line that the options describe. What they leave out comes from `base`."""
    given = {name: getattr(args, name) for name in ("port", "baud", "framing", "flow")}
    if given["port"] == "":
        raise CrtError("--port is empty; name a device such as /dev/ttyUSB0")
    return replace(base or Line(), **{n: v for n, v in given.items() if v is not None})


def chosen_line(args: argparse.Namespace) -> tuple[Line | None, str]:
    """The port to use, if any, and the terminal that CONFIG saved for it."""
    if args.port is None and not args.serial:
        return None, ""
    saved = settings.load()
    if args.serial and saved.line is None:
        raise CrtError("no line is saved; run: cpm-robots-config use NAME --port DEVICE")
    if saved.line and (args.serial or args.port == saved.line.port):
        return line_from(args, saved.line), saved.line_terminal
    return line_from(args), ""


def chosen_terminal(args: argparse.Namespace, line: Line | None, saved_name: str) -> Description:
    """The description to use, given what `chosen_line` returned."""
    if name := args.terminal or args.emulate or saved_name:
        return settings.find_terminal(name)
    if line is None:
        return settings.console_terminal()
    note("No terminal is named for this port, so a VT100 is assumed; --terminal names another.")
    return settings.find_terminal(_ASSUMED_TERMINAL)


def emulated_link(
    args: argparse.Namespace, emulated: Description, host: Description | None = None
) -> "Link":
    from .crt.emulated import EmulatedLink

    line = line_from(args)
    return EmulatedLink(open_console(host or settings.console_terminal()), emulated, line)


def open_terminal(args: argparse.Namespace) -> Terminal:
    """The terminal that a game's options ask for."""
    line, saved_name = chosen_line(args)
    if line is None:
        from .crt.console import require_terminal

        if args.reconnect:
            raise CrtError("--reconnect is for a port; add --port or --serial")
        require_terminal()
    if args.emulate:
        # Here --terminal describes the window in which the emulated terminal is shown.
        host = settings.find_terminal(args.terminal) if args.terminal else None
        description = settings.find_terminal(args.emulate)
        return Terminal(emulated_link(args, description, host), description, absolute=args.absolute)
    description = chosen_terminal(args, line, saved_name)
    if line is None:
        stated = line_from(args) if has_line_settings(args) else None
        return open_console(description, stated, absolute=args.absolute)
    reconnect = note if args.reconnect else None
    terminal = open_serial(description, line, absolute=args.absolute, reconnect=reconnect)
    say(f"Playing on {line}, as {description.name}.\nCtrl-C, here or there, stops the game.")
    return terminal
