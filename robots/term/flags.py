"""The records of cpm-robots-term's options, which its parser, its profiles and its menu share."""

import argparse
import re
from pathlib import Path

from ..crt import CrtError
from ..crt.opening import arguments
from ..crt.opening.option import Option
from .transfer import PROTOCOLS

NEWLINES = {"lf": "\n", "cr": "\r", "crlf": ""}
RETURNS = {"cr": "\r", "lf": "\n", "crlf": "\r\n"}
_MILLISECONDS = 0, 10_000
# What --cpm stands for: always, and for a command. The rate is never that of a port.
CPM = ("--emulate=kaypro", "--backspace=bs")
CPM_COMMAND = ("--raw", "--hold")
CPM_BAUD = 4800  # term-reference.md has the measurements


def _control_key(text: str) -> bytes:
    if text.lower() == "none":
        return b""
    named = re.fullmatch(r"(?:\^|CTRL[-+]|C-)([@-_])", text.upper())
    if not named or named[1] in "[MQS":
        raise argparse.ArgumentTypeError(
            "must be none or a control key, such as ^A; not ^[, ^M, ^Q or ^S"
        )
    return bytes([ord(named[1]) & 31])


def _key_mapping(text: str) -> object:
    from .keyboard import parse_key_mapping

    try:
        return parse_key_mapping(text)
    except CrtError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


COMMAND = (
    Option("directory", "the folder in which it runs", Path, metavar="DIR"),
    Option("raw", "do not turn its LF into CR LF; for CP/M emulators", letter="o"),
    Option("hold", "make it wait for the rate; its output is then no tty", letter="h"),
)
MACHINE = (
    Option("connect", "a port, socket://, rfc2217:// or telnet://", str, metavar="DEVICE|URL"),
    Option("reconnect", "wait for any lost line, not only an unplugged port"),
    Option("dtr", "DTR, once the port is open (on)", str, choices=("on", "off"), letter="d"),
    Option("rts", "RTS, once the port is open (on)", str, choices=("on", "off"), letter="r"),
)
TERMINALS = (
    Option("cpm", f"{' '.join(CPM)}; for a command, {' '.join(CPM_COMMAND)} at {CPM_BAUD} baud"),
    Option(
        "emulate",
        "what the program talks to (a modern terminal)",
        str,
        metavar="NAME|FILE",
        label="Terminal, such as vt100, kaypro or modern",
        letter="t",
    ),
    Option(
        "newline",
        "the machine's line end (crlf)",
        str,
        choices=tuple(NEWLINES),
        label="The machine's lines end in",
        letter="n",
    ),
    arguments.TERMINAL._replace(help="the real terminal, on which it is shown"),
    arguments.ABSOLUTE,
)
PLACES = (arguments.PORT, arguments.SERIAL)
LINE = (arguments.PHOSPHOR, *arguments.LINE_SETTINGS)
KEYBOARD = (
    Option("escape", "the menu's key (^])", bytes, b"\x1d", "KEY", parse=_control_key),
    Option(
        "return",
        "what Return sends (cr)",
        str,
        choices=tuple(RETURNS),
        label="Return sends",
        letter="e",
    ),
    Option(
        "backspace",
        "what Backspace sends",
        str,
        choices=("bs", "del"),
        letter="k",
        cycle=("usual", "bs", "del"),
    ),
    Option(
        "arrows",
        "wordstar: the arrows send ^E ^X ^S ^D. always: a Left arrow that sends ^H, as on "
        "an ADM-3A, moves instead of erasing",
        str,
        choices=("wordstar", "always"),
        letter="a",
        cycle=("usual", "wordstar", "always"),
    ),
    Option(
        "key",
        "what a key sends, such as f1=^KD; may be repeated",
        str,
        metavar="KEY=TEXT",
        parse=_key_mapping,
        repeats=True,
    ),
    Option("echo", "show what is typed, for a half-duplex machine"),
)
FILES = (
    Option("log", "add the text and unknown codes to this file", Path, metavar="FILE"),
    Option("capture", "add the machine's exact bytes to this file", Path, metavar="FILE"),
    Option(
        "protocol", "how the menu sends and receives files", str, "xmodem", choices=tuple(PROTOCOLS)
    ),
    Option(
        "char_delay", "pause after each character (10)", int, metavar="MS", bounds=_MILLISECONDS
    ),
    Option("line_delay", "pause after each line (100)", int, metavar="MS", bounds=_MILLISECONDS),
)
BY_FLAG = {
    option.flag: option
    for option in COMMAND + MACHINE + TERMINALS + PLACES + LINE + KEYBOARD + FILES
}
