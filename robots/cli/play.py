"""The subcommands that take over a screen: play, resume and replay."""

import argparse
import contextlib
import getpass
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from ..crt.errors import printable
from ..engine import saves
from ..engine.rules import GivenOptions, SetupError
from ..engine.savefile import StoredFileError
from ..engine.scores import MAX_NAME
from ..games import catalog
from ..menu.session import Preferences, Session
from ..settings import store
from ..ui.scene import Scene, fits, run, too_small
from .command import note, say
from .lines import open_terminal


def play(args: argparse.Namespace) -> None:
    if args.menu and args.game:
        raise SetupError(f"--menu offers every game; leave out either it or {args.game}")
    game_options = any(getattr(args, name) for name in args.game_options)
    if args.daily and (args.game or game_options or args.demo or args.seed is not None):
        raise SetupError("--daily is the same for everyone; leave out the game and its options")
    preferences = Preferences(
        _options(args), _name(args.name), args.seed, not args.no_intro, args.demo
    )
    if args.menu or args.daily:
        _sit(args, preferences, Session.show_menu if args.menu else Session.begin_daily)
    else:
        game = catalog.find(args.game or catalog.DEFAULT)
        _sit(args, preferences, lambda session: session.begin(game))


def _list_unfinished(*, detailed: bool) -> None:
    from ..menu.summary import summarise

    path = None
    for path in saves.unfinished_games():
        if detailed:
            summary = summarise(path)
            say(f"{summary.game:16}{summary.details}\n    {path}")
        else:
            say(path)
    if path is None:
        say("There is no unfinished game.")


def resume(args: argparse.Namespace) -> None:
    if args.list or args.long:
        _list_unfinished(detailed=args.long or sys.stdout.isatty())  # Scripts get bare paths.
        return
    path = args.file or next(saves.unfinished_games(), None)
    if path is None:
        raise StoredFileError("there is no unfinished game; start one with: cpm-robots")
    try:
        match = catalog.resume(path)
    except StoredFileError as error:
        raise StoredFileError(f"{error}\n'cpm-robots resume --list' shows other games.") from None
    _sit(args, Preferences({}, match.player), lambda session: session.resume(match))


def _sit(
    args: argparse.Namespace, preferences: Preferences, begin: Callable[[Session], None]
) -> None:
    session = None
    try:
        with contextlib.suppress(KeyboardInterrupt), open_terminal(args) as terminal:
            session = Session(terminal, preferences)
            begin(session)
            run(terminal, session.scenes)
    finally:
        # The terminal has been given back by now, so this keeps nobody waiting for it.
        if session:
            session.close()
            for warning in session.warnings:
                note(warning)
    match = session.match if session else None
    if match and match.path and match.saved:
        score = match.rules.score(match.state)
        ending = (
            "'cpm-robots replay' shows the game." if match.ended else "'cpm-robots resume' goes on."
        )
        say(ending if score is None else f"Score {score}. {ending}")


def _name(given: str | None) -> str:
    if not given:
        with contextlib.suppress(OSError, KeyError, ImportError):
            given = getpass.getuser()
    return printable(" ".join((given or "").split()))[:MAX_NAME] or "Player"


def _options(args: argparse.Namespace) -> GivenOptions:
    options = {name: getattr(args, name) for name in args.game_options if getattr(args, name)}
    chosen = args.game or catalog.DEFAULT
    for name in options:
        # In the menu, an option goes to the games that have it. A board suits only one.
        if name not in catalog.find(chosen).options and not (args.menu and name != "board"):
            games = ", ".join(game.name for game in catalog.games() if name in game.options)
            raise SetupError(f"--{name.replace('_', '-')} is not for {chosen}, only for {games}")
    if "computer" in options:
        options["computer"] = args.computer.lower().replace(",", " ").split()
    if "players" in options:
        options["players"] = _players(args.players)
    if "board" in options:
        from .solve import board_text

        options["board"] = board_text(args.game, args.board)
    return options


def _players(text: str) -> list[str]:
    from ..games.tabletop.form import numbered_players
    from ..games.tabletop.rules import MOST_SEATS

    if text.isdecimal():
        return numbered_players(min(int(text[:9]), MOST_SEATS + 1))
    return [_name(name) for name in text.split(",") if name.strip()]


def _export(lines: Iterable[str], path: Path) -> None:
    from ..engine.saves import stored_at

    if path != Path("-") and (kept := stored_at(path)):
        raise StoredFileError(f"--cast would overwrite {kept}; choose another file than {path}")
    if path == Path("-") or _is_standard_output(path):
        for line in lines:
            print(line)
    else:
        store(path, "".join(f"{line}\n" for line in lines))


def _is_standard_output(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def replay(args: argparse.Namespace) -> None:
    from ..menu.replay import Recording, ReplayScene, asciicast

    path = args.file or next(iter(saves.all_games()), None)
    if path is None:
        raise StoredFileError("there is no saved game; start one with: cpm-robots")
    recording = Recording(path)
    for warning in recording.match.warnings:
        note(warning)
    if args.cast:
        _export(asciicast(recording, args.speed), args.cast)
        return
    with open_terminal(args) as terminal:
        scenes: list[Scene] = []
        scenes.append(ReplayScene(terminal, scenes, recording, args.speed))
        screen = terminal.rows, terminal.columns
        if not fits(needed := scenes[0].needs(screen), screen):
            raise SetupError(too_small("this game", needed, screen))
        run(terminal, scenes)
