"""The command-line options that choose a terminal and its line."""

import argparse
from collections.abc import Sequence

from ..links.line import FLOWS
from .command import CommandParser
from .option import Option, add_options

TERMINAL = Option(
    "terminal", "a description: yours, bundled, or terminfo's", str, metavar="NAME|FILE"
)
ABSOLUTE = Option("absolute", "move the cursor by address only, for noisy lines")
RECONNECT = Option("reconnect", "on a port: wait for a lost line, and redraw")
PORT = Option(
    "port", "a serial port, a pyserial URL or a saved line", str, metavar="DEVICE|URL|NAME"
)
SERIAL = Option("serial", "the line that CONFIG saved last")
EMULATE = Option("emulate", "an emulated terminal inside this one", str, metavar="NAME")
PHOSPHOR = Option(
    "phosphor",
    "the emulated screen's colour (its own)",
    str,
    choices=("green", "amber", "white", "none"),
)
# These three have no defaults, since a saved line supplies those that are left out.
BAUD = Option("baud", "the rate (9600)", int, metavar="N", label="Rate, such as 9600", letter="b")
FRAMING = Option(
    "framing",
    "data bits, parity and stop bits (8N1)",
    str,
    metavar="8N1",
    label="Framing, such as 8N1 or 7E1",
    letter="f",
)
FLOW = Option(
    "flow",
    "flow control (xonxoff, if the terminal has it)",
    str,
    metavar="|".join(FLOWS),
    label="Flow control",
    letter="w",
    cycle=FLOWS,
)
LINE_SETTINGS = (BAUD, FRAMING, FLOW)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --terminal, --port, --emulate and the other options that `open_terminal` reads."""
    add_options(parser.add_argument_group("the terminal"), (TERMINAL, ABSOLUTE, RECONNECT))
    add_line_options(parser)
    if not isinstance(parser, CommandParser):  # `run_command` reports such a parser's errors.
        parser.set_defaults(crt_program=parser.prog)


def add_line_options(
    parser: argparse.ArgumentParser,
    places: Sequence[Option] = (PORT, SERIAL, EMULATE),
    settings: Sequence[Option] = (PHOSPHOR, *LINE_SETTINGS),
) -> None:
    """Add the options of the line. A user may give only one of the `places`."""
    group = parser.add_argument_group("the line")
    add_options(group.add_mutually_exclusive_group(), places)
    add_options(group, settings)
