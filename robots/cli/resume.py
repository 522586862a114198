"""The resume subcommand."""

import argparse
import json
from functools import partial

from ..crt.opening.command import say
from ..engine import saves
from ..engine.savefile import StoredFileError
from ..games import catalog
from ..menu.session import Preferences, Session
from .play import run_session


def resume(args: argparse.Namespace) -> None:
    if args.list or args.json:
        _list_unfinished(as_json=args.json)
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


def _list_unfinished(*, as_json: bool) -> None:
    from ..menu.summary import summarise

    paths = catalog.played(saves.unfinished_games())
    if as_json:
        games = [{"path": str(path), **summarise(path)._asdict()} for path in paths]
        print(json.dumps({"games": games}))
        return
    for path in paths:
        summary = summarise(path)
        say(f"{summary.game:16}{summary.details}\n    {path}")
    if not paths:
        say("There is no unfinished game.")
