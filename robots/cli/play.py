"""Playing a game, which is what cpm-robots does without a subcommand."""

import argparse
import contextlib
import getpass
from collections.abc import Callable
from pathlib import Path

from ..crt.errors import printable
from ..crt.opening.command import note, say
from ..crt.opening.terminals import open_terminal
from ..engine.rules import GivenOptions, SetupError
from ..engine.savefile import StoredFileError
from ..engine.saves import all_games
from ..engine.scores import MAX_NAME
from ..games import catalog
from ..menu.choices import WINDOW, parse_size
from ..menu.daily import ANY_PUZZLE, saved_tries
from ..menu.session import Preferences, Session
from ..ui.key_layout import KEYS
from ..ui.room import require_room

_RECENT_SAVES = 100  # The first screen looks at no more; the menu lists the rest.


def play(args: argparse.Namespace) -> None:
    if args.menu and args.game:
        raise SetupError(f"--menu offers every game; leave out either it or {args.game}")
    if args.daily and (args.game or args.game_options or args.demo or args.seed is not None):
        raise SetupError("--daily is the same for everyone; leave out the game and its options")
    if args.history:
        _print_history(args)
        return
    preferences = Preferences(
        _options(args),
        _name(args.name),
        args.seed,
        not args.no_intro,
        args.demo,
        recall=args.seed is None and not args.defaults,  # A seed must always deal the same game.
        remember=True,
    )

    def begin(session: Session) -> None:
        if args.size and (size := parse_size(args.size)):
            require_room(f"--size {size[0]}x{size[1]}", lambda screen: size, session.display)
        if args.menu:
            session.show_menu()
        elif args.daily:
            session.begin_daily()
        elif not _asks_for_a_new_game(args) and (recent := _recent_saves()):
            from ..menu.welcome import Welcome

            session.scenes.append(Welcome(session, recent))
        else:
            session.begin(catalog.find(args.game or catalog.DEFAULT))

    run_session(args, preferences, begin)


def _asks_for_a_new_game(args: argparse.Namespace) -> bool:
    given = args.game, args.game_options, args.size, args.defaults, args.no_intro, args.demo
    return any(given) or args.seed is not None


def _recent_saves() -> list[Path]:
    try:
        return all_games(most=_RECENT_SAVES)
    except StoredFileError:
        return []  # The new game will warn that it cannot be saved.


def _print_history(args: argparse.Namespace) -> None:
    from ..menu.streak import DailyHistory

    if not args.daily:
        raise SetupError("--history is for the daily puzzle; add --daily")
    say(DailyHistory(saved_tries(ANY_PUZZLE, all_games(), _name(args.name))).text())


def run_session(
    args: argparse.Namespace, preferences: Preferences, begin: Callable[[Session], None]
) -> None:
    """Open the terminal, call `begin` to push the first scene, and run until the user leaves."""
    session = None
    try:
        with contextlib.suppress(KeyboardInterrupt), open_terminal(args) as terminal:
            session = Session(terminal, preferences)
            begin(session)
            terminal.run(session.scenes)
    finally:
        # Saving the score can be slow, so it is done after the terminal has been restored.
        if session:
            session.close()
            for warning in session.warnings:
                note(warning)
    match = session.match if session else None
    if match and match.path and match.saved and catalog.was_played(match.path):
        score = match.rules.score(match.state)
        ending = (
            "'cpm-robots replay' shows the game." if match.ended else "'cpm-robots resume' goes on."
        )
        say(ending if score is None else f"Score {score}. {ending}")
    if session and session.daily_date:
        from ..menu.streak import DailyHistory

        history = DailyHistory(session.daily_tries())
        if not history.result(session.daily_date).is_open:
            say("\n".join(["", *history.to_share(session.daily_date)]))


def _name(given: str | None) -> str:
    """A name for the score table: the one given, or else the user's login."""
    if not given:
        with contextlib.suppress(OSError, KeyError, ImportError):
            given = getpass.getuser()
    return printable(" ".join((given or "").split()))[:MAX_NAME] or "Player"


def _options(args: argparse.Namespace) -> GivenOptions:
    options = {name: value for name in args.game_options if (value := getattr(args, name, None))}
    game = catalog.find(args.game or catalog.DEFAULT)
    for name in options:
        # With --menu, an option applies to whichever games accept it. A board suits only one game.
        if name not in game.options and not (args.menu and name != "board"):
            games = ", ".join(each.name for each in catalog.games() if name in each.options)
            raise SetupError(f"--{name.replace('_', '-')} is not for {game.name}, only for {games}")
    for option in game.inapplicable(options):
        raise SetupError(
            f"in {game.name}, {option.flag} is for {option.needs}; add --{option.needs}"
        )
    if args.size is not None:
        size = parse_size(args.size)
        options["size"] = f"{size[0]}x{size[1]}" if size else WINDOW
    if args.keys or args.defaults:
        options["keys"] = args.keys or KEYS.values[0]
    if "players" in options:
        options["players"] = _players(args.players)
    if "board" in args:
        from .solve import board_text

        options["board"] = board_text(game.name, Path(args.board))
    return options


def _players(text: str) -> list[str]:
    from ..games.tabletop.form import numbered_players
    from ..games.tabletop.rules import MOST_SEATS

    if text.isdecimal():
        return numbered_players(min(int(text[:9]), MOST_SEATS + 1))
    return [_name(name) for name in text.split(",") if name.strip()]
