"""The resume subcommand."""

import argparse
import sys
from functools import partial

from ..crt.opening.command import say
from ..engine import saves
from ..engine.savefile import StoredFileError
from ..games import catalog
from ..menu.session import Preferences, Session
from .play import run_session


def resume(args: argparse.Namespace) -> None:
    if args.list or args.long:
        _list_unfinished(detailed=args.long or sys.stdout.isatty())  # Scripts get bare paths.
        return
    path = args.file or next(filter(catalog.was_played, saves.unfinished_games()), None)
    if path is None:
        raise StoredFileError("there is no unfinished game; start one with: cpm-robots")
    try:
        match = catalog.resume(path)
    except StoredFileError as error:
        raise StoredFileError(f"{error}\n'cpm-robots resume --list' shows other games.") from None
    run_session(
        args,
        Preferences({}, match.player, recall=True, remember=True),
        partial(Session.resume, match=match, may_wait=True),
    )


def _list_unfinished(*, detailed: bool) -> None:
    from ..menu.summary import summarise

    path = None
    for path in filter(catalog.was_played, saves.unfinished_games()):
        if detailed:
            summary = summarise(path)
            say(f"{summary.game:16}{summary.details}\n    {path}")
        else:
            say(path)
    if path is None:
        say("There is no unfinished game.")
