"""The options of cpm-robots-term."""

import argparse
import signal

from ..crt.opening.arguments import add_line_options
from ..crt.opening.command import CommandParser, VersionAction, run_command, say
from ..crt.opening.option import add_options
from ..crt.stored import profiles
from . import flags
from .profile_options import add_profile_options, for_any_folder, parse

_NAME = "cpm-robots-term"
_INTERRUPTED = 128 + signal.SIGINT
_EPILOG = f"""\
--baud, --framing and --flow apply to the first of these that is in use:
--connect, --port or --serial, --emulate, this console. With --connect, there is
no flow control unless you give --flow.

Ctrl-] opens the menu, and Ctrl-] Q quits. Defaults are in parentheses.

examples:
  {_NAME} --cpm -- ./RunCPM
  {_NAME} --emulate syncterm telnet://bbs.example.org
  {_NAME} --save-profile rc2014 /dev/ttyUSB0 --baud 115200
  {_NAME} --profile rc2014
  {_NAME} --port /dev/ttyUSB0 --terminal adm3a -- mc"""


def _parser() -> CommandParser:
    parser = CommandParser(
        prog=_NAME,
        usage="%(prog)s [options] [DEVICE | URL | -- COMMAND ...]",
        description="Run any program on any emulated terminal, and show it on any real one.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=VersionAction, nargs=0, help="show the version")
    group = parser.add_argument_group
    command = group("a command")
    command.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="COMMAND", help="what to run (your shell)"
    )
    add_options(command, flags.COMMAND)
    add_options(group("a machine, in place of a command"), flags.MACHINE)
    add_options(group("the terminals"), flags.TERMINALS)
    add_line_options(parser, flags.PLACES, flags.LINE)
    add_options(group("the keyboard"), flags.KEYBOARD)
    delays = "The two delays apply when a text file or a paste is typed."
    add_options(group("files and pastes", delays), flags.FILES)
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
            say(profiles.save(args.save_profile, for_any_folder(profile)))
            return
        status = 0 if args.connect else _INTERRUPTED  # the status if Ctrl-C interrupts `run`
        status = run(args)

    return run_command(_NAME, work) or status
