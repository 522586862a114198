"""The options and commands of cpm-robots-config."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from robots.crt import CrtError, Description, Line, LineError
from robots.crt.describe.description_file import dumps, load
from robots.crt.errors import RefusedSettingError, suggest
from robots.crt.opening.arguments import LINE_SETTINGS, PORT, add_line_options
from robots.crt.opening.command import CommandParser, VersionAction, note, run_command, say
from robots.crt.opening.lines import LineRequest, find, resolve, saved_line, saved_line_named
from robots.crt.stored import profiles, settings, user_library
from robots.crt.stored.files import edit_lock

from .stored import choices
from .stored.choices import find_terminal

_NAME = "cpm-robots-config"


def _list(args: argparse.Namespace) -> None:
    nothing = f"None matches. '{_NAME} import NAME' takes one from terminfo."
    say("\n".join(user_library.listing(" ".join(args.word))) or nothing)


def _check(args: argparse.Namespace) -> None:
    from robots.crt.widgets.scene import SMALLEST_SCREEN, fits, too_small

    path = Path(args.file) if os.path.exists(args.file) else user_library.stored_file(args.file)
    found = load(path or args.file)
    size = found.rows, found.columns
    say(f"OK: {found.name}, {found.rows}x{found.columns}, {len(found.output)} capabilities.")
    if not fits(SMALLEST_SCREEN, size):
        say(f"Note: {too_small('the game', SMALLEST_SCREEN, size)}.")


def _use(args: argparse.Namespace) -> None:
    from robots.crt.links.serial_line import check_port

    name = " ".join(args.name)
    found = find(name)
    line = _line_to_save(args, found)
    if line is None and not _confirm_for_console(found, name, force=args.force):
        raise CrtError("nothing was saved; add --port DEVICE for a terminal on a line")
    if line and not args.force:
        try:
            check_port(line)
        except (LineError, RefusedSettingError) as error:
            raise type(error)(f"{error}\nNothing was saved; --force saves it as it is.") from None
    with edit_lock():
        line = _line_to_save(args, found)  # Another process may have changed its saved settings.
        report = choices.use(found, line, args.line_name or "")
    say(report)
    if found.untested:
        from robots.crt.opening.untested import offer_test

        offer_test(LineRequest(line.port if line else None), found)


def _line_to_save(args: argparse.Namespace, description: Description) -> Line | None:
    request = LineRequest.from_args(args)
    if args.port is None:
        if not request.has_settings and not args.line_name:
            return None
        if not settings.load().lines:
            raise CrtError("line settings need a port; add --port DEVICE")
        return resolve(request._replace(serial=True), description)
    saved = saved_line(request)
    if saved and not saved.is_named(args.port) and saved.terminal != description.name:
        # The saved settings matched the switches of another terminal, so they are not kept.
        request = request._replace(port=settings.SavedLine(Line(args.port)))
    return resolve(request, description)


def _confirm_for_console(description: Description, given_name: str, *, force: bool) -> bool:
    """Warn of a choice that does not suit this window. At a keyboard, ask before garbling it."""
    from .dialogue.prompter import BackRequested, StreamPrompter

    warning = choices.console_warning(description, given_name)
    if force or not warning:
        return True
    note(warning)
    if not sys.stdin.isatty() or not choices.would_garble(description):
        return True
    try:
        question = "Use it here all the same"
        return StreamPrompter().confirm(question, "Say yes if TERM is wrong.", "no")
    except (EOFError, BackRequested):
        return False


def _export(args: argparse.Namespace) -> None:
    from .stored.exporting import write_export

    write_export(find_terminal(args.name), args.format, args.output, saved_line_named(args.name))


def _import(args: argparse.Namespace) -> None:
    found = user_library.imported(args.source, args.entry)
    if args.output == Path("-"):
        say(dumps(found).rstrip())
    elif not args.output:
        say(user_library.save(found))
    elif report := user_library.write(args.output, found):
        say(report)


def _interactive(args: argparse.Namespace) -> None:
    from .interactive import COMMANDS

    COMMANDS[args.command](args)


# Each command's purpose, and the function that runs it.
_COMMANDS: dict[str, tuple[str, Callable[[argparse.Namespace], None]]] = {
    "list": ("list the known terminals", _list),
    "show": ("print a description", lambda args: say(dumps(find_terminal(args.name)).rstrip())),
    "check": ("check a description file", _check),
    "use": ("choose the terminal for this console, or for a port", _use),
    "lines": ("list the saved lines and consoles", lambda _: say(choices.listing())),
    "profiles": ("list the profiles of cpm-robots-term", lambda _: say(profiles.listing())),
    "forget": (
        "forget a saved line, a profile, or this console's choice",
        lambda args: say(choices.forget(" ".join(args.which))),
    ),
    "import": ("make a description from terminfo or termcap", _import),
    "export": ("write a description as terminfo or termcap source", _export),
    "test": ("show the test pattern, and correct the codes that fail", _interactive),
    "detect": ("ask the terminal what it is", _interactive),
}


def _parser() -> CommandParser:
    parser = CommandParser(
        prog=_NAME,
        description="Describe a terminal and set up its line. With no command, it asks questions. "
        "If you give a line, they appear on that terminal too.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=VersionAction, nargs=0, help="show the version")
    parser.set_defaults(run=_interactive)
    add_line_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    parsers = {}
    for name, (purpose, run) in _COMMANDS.items():
        parsers[name] = commands.add_parser(name, help=purpose, description=purpose)
        parsers[name].set_defaults(run=run)
    parsers["list"].add_argument("word", nargs="*", metavar="WORD", help="part of a name or maker")
    parsers["check"].add_argument("file", metavar="FILE", help="a file, or a terminal's name")
    for name in ("show", "export"):
        parsers[name].add_argument("name", metavar="NAME|FILE", help="a terminal or its file")
    add = parsers["use"].add_argument
    add("name", nargs="+", metavar="NAME|FILE", help="a terminal, its maker and model, or its file")
    add("--force", action="store_true", help="save even if the port will not open or TERM differs")
    add("--name", dest="line_name", metavar="NAME", help="a name for the line, which --port takes")
    parsers["forget"].add_argument(
        "which", nargs="+", metavar="WHICH", help="PORT, NAME, console, or profile NAME"
    )
    add_line_options(parsers["use"], [PORT], LINE_SETTINGS)
    add = parsers["export"].add_argument
    add(
        "--format",
        choices=("terminfo", "termcap"),
        help="by default terminfo, or termcap if FILE ends in .termcap, .tc or .cap",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output")
    add = parsers["import"].add_argument
    add("source", metavar="NAME|SOURCE", help="a terminfo name, or a terminfo or termcap file")
    add("--entry", metavar="NAME", help="which entry of a source file")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not among your terminals")
    add = parsers["test"].add_argument
    add("name", nargs="?", metavar="NAME|FILE", help="by default, the one in use")
    add("--terminal", metavar="NAME|FILE", help="another way to give NAME or FILE")
    add("--quick", action="store_true", help=argparse.SUPPRESS)  # It is the only test now.
    for name in ("test", "detect"):
        add_line_options(parsers[name])
    return parser


def _dispatch(words: list[str]) -> None:
    parser = _parser()
    is_mistyped = words and not words[0].startswith("-") and words[0] not in _COMMANDS
    if is_mistyped and (near := suggest(words[0], list(_COMMANDS))):
        parser.error(f"there is no command {words[0]}.{near}")
    args = parser.parse_args(words)
    if args.command and words[0].startswith("-"):
        parser.error("put the options after the command")
    args.run(args)


def run(words: list[str]) -> int:
    return run_command(_NAME, lambda: _dispatch(words))
