"""The options of cpm-robots-term."""

import argparse
import re
import signal
from pathlib import Path
from typing import TYPE_CHECKING

from ..crt import CrtError
from ..crt.opening.command import CommandParser, VersionAction, number_between, run_command, say
from ..crt.opening.lines import add_line_options
from ..crt.stored import profiles
from .profile_options import add_profile_options, for_any_folder, parse
from .transfer import PROTOCOLS

if TYPE_CHECKING:
    from .keyboard import KeyMapping

_NAME = "cpm-robots-term"
_INTERRUPTED = 128 + signal.SIGINT
_EPILOG = f"""\
--baud, --framing and --flow apply to the first of these that is in use:
--connect, --port or --serial, --emulate, this console. With --connect, there is
no flow control unless you give --flow.

Ctrl-] opens the menu, and Ctrl-] Q quits. Defaults are in parentheses.

examples:
  {_NAME} --emulate kaypro --raw -- ./RunCPM
  {_NAME} --emulate syncterm --connect telnet://bbs.example.org
  {_NAME} --save-profile rc2014 --connect /dev/ttyUSB0 --baud 115200
  {_NAME} --profile rc2014
  {_NAME} --port /dev/ttyUSB0 --terminal adm3a -- mc"""
_milliseconds = number_between(0, 10_000)


def _control_key(text: str) -> bytes:
    if text.lower() == "none":
        return b""
    named = re.fullmatch(r"(?:\^|CTRL[-+]|C-)([@-_])", text.upper())
    if not named or named[1] in "[MQS":
        raise argparse.ArgumentTypeError(
            "must be none or a control key, such as ^A; not ^[, ^M, ^Q or ^S"
        )
    return bytes([ord(named[1]) & 31])


def _key_mapping(text: str) -> "KeyMapping":
    from .keyboard import parse_key_mapping

    try:
        return parse_key_mapping(text)
    except CrtError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parser() -> CommandParser:
    parser = CommandParser(
        prog=_NAME,
        usage="%(prog)s [options] [-- COMMAND ...]",
        description="Run any program on any emulated terminal, and show it on any real one.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=VersionAction, nargs=0, help="show the version")
    add = parser.add_argument_group("a command").add_argument
    add("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="what to run (your shell)")
    add("--directory", type=Path, metavar="DIR", help="the folder in which it runs")
    add("--raw", action="store_true", help="do not turn its LF into CR LF; for CP/M emulators")
    add = parser.add_argument_group("a machine, in place of a command").add_argument
    add("--connect", metavar="DEVICE|URL", help="a port, socket://, rfc2217:// or telnet://")
    add("--reconnect", action="store_true", help="wait for a missing or lost line")
    add("--dtr", type=str.lower, choices=("on", "off"), help="DTR, once the port is open (on)")
    add("--rts", type=str.lower, choices=("on", "off"), help="RTS, once the port is open (on)")
    add = parser.add_argument_group("the terminals").add_argument
    add("--emulate", metavar="NAME|FILE", help="what the program talks to (a modern terminal)")
    add(
        "--newline",
        type=str.lower,
        choices=("lf", "cr", "crlf"),
        help="the machine's line end (crlf)",
    )
    add("--terminal", metavar="NAME|FILE", help="the real terminal, on which it is shown")
    add("--absolute", action="store_true", help="move the cursor by address only, for noisy lines")
    add_line_options(parser, emulate_apart=True)
    add = parser.add_argument_group("the keyboard").add_argument
    add("--escape", type=_control_key, default=b"\x1d", metavar="KEY", help="the menu's key (^])")
    add("--return", type=str.lower, choices=("cr", "lf", "crlf"), help="what Return sends (cr)")
    add("--backspace", type=str.lower, choices=("bs", "del"), help="what Backspace sends")
    add(
        "--arrows",
        type=str.lower,
        choices=("wordstar", "always"),
        help="wordstar: the arrows send ^E ^X ^S ^D. always: a Left arrow that sends ^H, as on "
        "an ADM-3A, moves instead of erasing",
    )
    add(
        "--key",
        type=_key_mapping,
        action="append",
        default=[],
        metavar="KEY=TEXT",
        help="what a key sends, such as f1=^KD; may be repeated",
    )
    add("--echo", action="store_true", help="show what is typed, for a half-duplex machine")
    add = parser.add_argument_group(
        "files and pastes", "The two delays apply when a text file or a paste is typed."
    ).add_argument
    add("--log", type=Path, metavar="FILE", help="add the text and unknown codes to this file")
    add("--capture", type=Path, metavar="FILE", help="add the machine's exact bytes to this file")
    add(
        "--protocol",
        type=str.lower,
        choices=PROTOCOLS,
        default="xmodem",
        help="how the menu sends and receives files (xmodem)",
    )
    add("--char-delay", type=_milliseconds, metavar="MS", help="pause after each character (10)")
    add("--line-delay", type=_milliseconds, metavar="MS", help="pause after each line (100)")
    add_profile_options(parser)
    return parser


def run(words: list[str]) -> int:
    status = 0

    def work() -> None:
        nonlocal status
        parser = _parser()
        args, profile = parse(parser, words)
        from .launch import check_without_opening, run

        if args.save_profile is not None:
            if not profile.words:
                parser.error("--save-profile needs the options or the command to store")
            check_without_opening(args)
            say(profiles.save(args.save_profile, for_any_folder(parser, profile)))
            return
        status = 0 if args.connect else _INTERRUPTED  # the status if Ctrl-C interrupts `run`
        status = run(args)

    return run_command(_NAME, work) or status
