"""The pages of --help that are more than a list of options. Imported only to print one."""

import argparse
import shutil
import textwrap

from ..crt.opening.option import add_options
from ..crt.widgets.pages import wrap
from ..games import catalog
from ..games.tabletop.editor import COMMON_HELP
from ..menu.choices import Choices
from ..menu.instructions import REPLAY, instructions
from ..ui.game import AnyGame
from ..ui.key_layout import LAYOUTS

_MEANING_COLUMN = 24
_WITHOUT_GAME = ("menu", "daily", "history")  # These are refused if a game is named.
_GENERAL = """\
usage: cpm-robots [GAME] [options]
ROBOTS, the CP/M game, and its relatives, on any terminal.
games; 'cpm-robots GAME --help' gives each one's options and keys:
{games}

options:
{options}
{terminal}

commands, each with its own --help:
{commands}
cpm-robots-config describes a terminal and sets up a serial line."""
_COMMANDS = {
    "resume [FILE]": "go on with an unfinished game, or discard it",
    "replay [FILE]": "watch a game, or export it",
    "scores [GAME]": "show the best scores",
    "autoplay GAME": "let the bot play a chase game, with no screen",
    "solve micro|ricochet": "find a shortest route",
    "edit GAME FILE": "enter your own micro or ricochet board",
    "serve": "run saved lines and callers, unattended",
    "call FILE": "join a server's socket, for sshd or ttyd",
}


def page(parser: argparse.ArgumentParser, args: argparse.Namespace, topic: str) -> str:
    """The help for the command that `parser` reads. `topic` is the word after --help, if any."""
    name = getattr(args, "game", None) or catalog.ALIASES.get(topic, topic)
    game = catalog.find(name) if name in catalog.NAMES else None
    if args.command == "replay":
        return f"{parser.format_help()}\n{_wrapped(REPLAY)}"
    if args.command == "edit":
        return _edit_page(parser, game)
    if args.command == "autoplay":
        names = ", ".join(each.name for each in catalog.games() if each.autoplays)
        return f"{parser.format_help()}\ngames:\n{_filled(names)}"
    if topic == "terminal":
        rows = (_row(action) for action in _terminal_options(parser))
        return "\n".join(["the terminal and its line, for games, resume, replay and edit:", *rows])
    return _game_page(parser, game, args.keys) if game else _general_page(parser)


def _general_page(parser: argparse.ArgumentParser) -> str:
    shown = ("menu", "daily", "version")  # The row of --daily explains --history.
    return _GENERAL.format(
        games=_filled(", ".join(map(_listed_name, catalog.NAMES))),
        options="\n".join(_row(action) for action in parser._actions if action.dest in shown),
        terminal=_terminal_summary(parser),
        commands="\n".join(_columns(usage, meaning) for usage, meaning in _COMMANDS.items()),
    )


def _listed_name(name: str) -> str:
    aliases = (alias for alias, meant in catalog.ALIASES.items() if meant == name)
    return " or ".join([name, *aliases]) + (" (the default)" if name == catalog.DEFAULT else "")


def _game_page(parser: argparse.ArgumentParser, game: AnyGame, given_keys: str | None) -> str:
    choices = Choices({"keys": given_keys}, recall=True, remember=False, offer_size=False)
    of_some_games = parser.get_default("game_options")
    elsewhere = {*of_some_games, *_WITHOUT_GAME, "game", "help"}
    elsewhere.update(action.dest for action in _terminal_options(parser))
    own = argparse.ArgumentParser(add_help=False)
    add_options(own, game.options.values())
    common = (action for action in parser._actions if action.dest not in elsewhere)
    return "\n".join(
        [
            f"usage: cpm-robots {game.name} [options]\n",
            _wrapped(instructions(game, with_undo=False, keys=LAYOUTS[choices.keys])),
            f"\noptions of {game.name}:",
            *map(_row, own._actions),
            "\noptions of every game:",
            *map(_row, common),
            _terminal_summary(parser),
        ]
    )


def _edit_page(parser: argparse.ArgumentParser, named: AnyGame | None) -> str:
    games = [named] if named and named.editor else catalog.games()
    keys = (f"{each.title}\n\n{each.editor().help}{COMMON_HELP}" for each in games if each.editor)
    return "\n".join([parser.format_help(), _wrapped("\n".join(keys))])


def _terminal_options(parser: argparse.ArgumentParser) -> list[argparse.Action]:
    groups = (each for each in parser._action_groups if each.title in ("the terminal", "the line"))
    return [action for group in groups for action in group._group_actions]


def _terminal_summary(parser: argparse.ArgumentParser) -> str:
    flags = " ".join(action.option_strings[-1] for action in _terminal_options(parser))
    return _columns("--help terminal", f"explain {flags}")


def _row(action: argparse.Action) -> str:
    words = [action.option_strings[-1]]
    if action.nargs != 0:
        words.append("|".join(action.choices or ()) or str(action.metavar or action.dest.upper()))
    return _columns(" ".join(words), (action.help or "").replace("%%", "%"))


def _columns(usage: str, meaning: str) -> str:
    usage, text = f"  {usage}", _filled(meaning, " " * _MEANING_COLUMN)
    if len(usage) + 2 > _MEANING_COLUMN:
        return f"{usage}\n{text}"
    return usage + text[len(usage) :]


def _filled(text: str, indent: str = "  ") -> str:
    return textwrap.fill(
        text, _width(), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _wrapped(text: str) -> str:
    return "\n".join(wrap(text, _width()))


def _width() -> int:
    return max(min(shutil.get_terminal_size().columns, 80) - 1, 2 * _MEANING_COLUMN)
