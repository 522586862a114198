"""The options of cpm-robots. A subcommand's code is imported only when it runs."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

from ..crt.errors import suggest
from ..crt.opening.arguments import add_arguments
from ..crt.opening.command import CommandParser, VersionAction, run_command
from ..crt.opening.option import Option, add_options
from ..engine.rules import SetupError
from ..engine.savefile import StoredFileError
from ..games.catalog import ALIASES, NAMES, find
from ..ui.key_layout import KEYS

_NAME = "cpm-robots"
_SEED = Option("seed", "deal the same game again", int, bounds=(-(2**63), 2**63))
_JSON = Option("json", "print JSON")
_PLAY = (
    _SEED,
    Option("size", "the field of such a screen, centred; or window", str, metavar="ROWSxCOLUMNS"),
    KEYS,
    Option("defaults", "ignore the options that the menu remembers"),
    Option("name", "your name in the scores (your login)", str),
    Option("no_intro", "skip the instructions"),
    Option("demo", "let the computer play until a key is pressed"),
)


class _HelpAction(argparse.Action):
    """The action of --help where the page draws on the games' records, which are slow to import."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        from .help import page

        topic = (values or "").lower()
        if topic in _SUBCOMMANDS:
            _dispatch([topic, "--help"])
        else:
            print(page(parser, namespace, topic), flush=True)
        parser.exit()


def _game(text: str) -> str:
    name = ALIASES.get(text.lower(), text.lower())
    if name not in NAMES:
        advice = suggest(name, [*NAMES, *ALIASES, *_SUBCOMMANDS])
        advice = advice or f" The games are {', '.join(NAMES)}."
        raise SetupError(f"unknown game {text[:40]}.{advice}")
    return name


def _games(text: str) -> tuple[str, ...]:
    """The games in a list such as cpm,ricochet, in the catalog's order."""
    names = [ALIASES.get(word, word) for word in text.lower().replace(",", " ").split()]
    wrong = [name for name in names if name not in NAMES]
    if wrong or not names:
        fault = f"unknown game {wrong[0][:40]}" if wrong else "no game is named"
        raise SetupError(f"--games: {fault}. The games are {', '.join(NAMES)}.")
    return tuple(name for name in NAMES if name in names)


def _add_game_options(parser: argparse.ArgumentParser, words: list[str]) -> None:
    """Add the games' options that the words use, and list their names in `game_options`.

    A game's record is slow to import, so it is looked at only while a flag is still unknown.
    """
    flags = {word.partition("=")[0] for word in words if word.startswith("--")}
    flags -= parser._option_string_actions.keys()  # argparse has no public way to list them.
    named = [ALIASES.get(word.lower(), word.lower()) for word in words]
    used: list[Option] = []
    for name in sorted(NAMES, key=lambda name: name not in named):
        if flags:
            used += [option for option in find(name).options.values() if option.flag in flags]
            flags -= {option.flag for option in used}
    add_options(parser, used, given_only=True)
    parser.set_defaults(game_options=[option.name for option in used])


def _play_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", type=_game, metavar="GAME")
    parser.add_argument("--version", action=VersionAction, nargs=0, help="show the version")
    add_options(parser, _PLAY)
    add_start = parser.add_mutually_exclusive_group().add_argument
    add_start("--menu", action="store_true", help="start at the menu of games, scores and replays")
    add_start(
        "--daily", action="store_true", help="today's puzzle; with --history, print your streak"
    )
    parser.add_argument("--history", action="store_true", help=argparse.SUPPRESS)
    add_arguments(parser)


def _resume_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Go on with an unfinished game: by default, the one played last."
    parser.usage = "%(prog)s [FILE] [options]"
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a saved game")
    parser.add_argument("--list", action="store_true", help="list the unfinished games")
    parser.add_argument("--json", action="store_true", help="list them as JSON")
    parser.add_argument("--discard", action="store_true", help="give the game up instead")
    add_options(parser, [KEYS])
    add_arguments(parser)


def _replay_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Watch a saved game: by default, the one played last."
    parser.usage = "%(prog)s [FILE] [options]"
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a saved game")
    add_options(
        parser, [Option("speed", "2 is twice as fast", float, 1, "FACTOR", bounds=(0.0625, 64))]
    )
    add("--cast", type=Path, metavar="FILE", help="export as asciicast v2; - is standard output")
    add_arguments(parser)


def _scores_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show the best ten scores of each game."
    parser.add_argument("game", nargs="?", type=_game, metavar="GAME", help="only this game's")
    parser.add_argument("--all", action="store_true", help="show every score")
    change = parser.add_mutually_exclusive_group().add_argument
    change("--json", action="store_true", help="print every score as JSON")
    change("--remove", metavar="ID", help="remove the score that is listed with this ID")
    change("--reset", action="store_true", help="remove every score, or all of GAME's")
    change("--restore", type=Path, metavar="FILE", help="bring back the removed scores in FILE")
    parser.add_argument("--yes", action="store_true", help="reset without asking")


def _autoplay_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Let the bot play a chase game, on the field of a 24x80 screen."
    parser.add_argument("game", type=_game, metavar="GAME", help="one of those below")
    games = Option("games", "how many to play", int, 10, bounds=(1, 1_000_000))
    seed = _SEED._replace(help="the first game's seed; the others count up")
    add_options(parser, [games, seed, _JSON])


def _solve_options(parser: argparse.ArgumentParser) -> None:
    from .solve import RICOCHET_OPTIONS

    parser.description = "Find a shortest route."
    games = parser.add_subparsers(dest="game", required=True)
    micro = games.add_parser("micro", help="on a Micro Robots board")
    micro.set_defaults(function="solve_micro")
    micro.add_argument("board", type=Path, metavar="BOARD", help="six rows of six cells")
    micro.add_argument("--from", dest="start", required=True, metavar="CELL", help="such as w6")
    micro.add_argument("--to", dest="target", required=True, metavar="CELL", help="the target")
    micro.add_argument("--via", metavar="CELL", help="a cell that the route must visit")
    ricochet = games.add_parser("ricochet", help="on a Ricochet Robots board")
    ricochet.set_defaults(function="solve_ricochet")
    source = ricochet.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "board", nargs="?", type=Path, metavar="BOARD", help="a file in the form printed"
    )
    add_options(source, [_SEED._replace(help="a random deal")])
    add_options(ricochet, [*RICOCHET_OPTIONS, _JSON])
    add_options(micro, [_JSON])


def _edit_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Enter or change a board, by keys and mouse, to play with --board."
    parser.usage = "%(prog)s micro|ricochet FILE [options]"
    parser.add_argument("game", type=_game, metavar="micro|ricochet", help="whose board it is")
    parser.add_argument("file", type=Path, metavar="FILE", help="a new file, or a board to change")
    add_arguments(parser)


def _serve_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Serve every line that CONFIG saved, and callers, until it is stopped."
    parser.epilog = (
        "Edits to the banner, the initials and the saved lines take effect while it runs. "
        "At the console, the arrows choose a station, e ends its visit, and m sends a message."
    )
    # Each caller has a socket and a save open, and select() cannot watch descriptors above 1023.
    callers = 1, 400
    socket = "answer 'cpm-robots call' on this Unix socket; its owner and group may call"
    banner = "text for attract mode and the menu: up to 3 lines of 76 columns, in 4 KB"
    initials = "initials that visitors may not use, one to a line, in any case"
    idle = "before asking whether a visitor is there (180)"
    options = (
        Option(
            "telnet", "answer callers; HOST is 127.0.0.1 unless given", str, metavar="[HOST:]PORT"
        ),
        Option("socket", socket, Path, metavar="FILE"),
        Option("callers", "the most at once (100)", int, bounds=callers),
        Option("per_address", "the most callers from one address (8)", int, bounds=callers),
        Option("idle", idle, int, metavar="SECONDS", bounds=(1, 86400)),
        Option("disk", "for visitors' games (100)", int, metavar="MB", bounds=(1, 10**6)),
        Option("log", "log plainly, even on a terminal"),
        Option("games", "offer only these games", tuple, NAMES, "NAME,NAME", parse=_games),
        Option("no_hints", "give no hints, as in a contest"),
        Option("banner", banner, Path, metavar="FILE"),
        Option("refuse_initials", initials, Path, metavar="FILE"),
    )
    add_options(parser, options)


def _call_options(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Join a server from this terminal. It is for sshd and ttyd to run: "
        "it has no escape key, menu or access to files."
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="the socket of 'serve --socket'")
    add("--from", dest="address", help="the caller's IP address (the one in SSH_CONNECTION)")
    add("--explain", action="store_true", help="for the host: say why the table is closed")


# The function that adds each subcommand's options. The subcommand NAME runs the function NAME in
# the module NAME, unless its options set a default called `function`.
_SUBCOMMANDS = {
    "resume": _resume_options,
    "replay": _replay_options,
    "scores": _scores_options,
    "autoplay": _autoplay_options,
    "solve": _solve_options,
    "edit": _edit_options,
    "serve": _serve_options,
    "call": _call_options,
}
_WITH_OWN_HELP = ("play", "replay", "autoplay", "edit")  # The others' pages are argparse's.


def _dispatch(words: list[str]) -> None:
    command = words.pop(0) if words and words[0] in _SUBCOMMANDS else "play"
    parser = CommandParser(
        prog=_NAME if command == "play" else f"{_NAME} {command}",
        allow_abbrev=False,
        add_help=command not in _WITH_OWN_HELP,
    )
    parser.set_defaults(command=command)
    if command == "play":
        parser.add_argument("-h", "--help", action=_HelpAction, nargs="?")
        if words and words[0] in NAMES:
            parser.help_command = f"{_NAME} {words[0]} --help"
    elif not parser.add_help:
        parser.add_argument("-h", "--help", action=_HelpAction, nargs=0, help="show this help")
    _SUBCOMMANDS.get(command, _play_options)(parser)
    if command == "play":
        _add_game_options(parser, words)
    args = parser.parse_args(words)
    module = import_module(f".{command}", __package__)
    getattr(module, getattr(args, "function", command))(args)


def run(words: list[str]) -> int:
    return run_command(_NAME, lambda: _dispatch(words), SetupError, StoredFileError)
