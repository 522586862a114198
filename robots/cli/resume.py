"""The resume subcommand."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

from ..crt.opening.command import UnfinishedError, agrees, note, say
from ..engine import saves
from ..engine.match import AnyMatch
from ..engine.savefile import DamagedMoveError, StoredFileError
from ..games import catalog
from ..menu import rescue
from ..menu.session import Preferences, Session
from .play import run_session


def resume(args: argparse.Namespace) -> None:
    if args.list or args.json:
        if args.discard:
            raise StoredFileError("--discard lists nothing; leave out --list and --json")
        _list_unfinished(as_json=args.json)
        return
    path = args.file or next(filter(catalog.was_played, saves.unfinished_games()), None)
    if path is None:
        raise StoredFileError("there is no unfinished game; start one with: cpm-robots")
    if args.discard:
        _discard(path, was_named=args.file is not None)
        return
    try:
        match = _resume_or_repair(path)
    except StoredFileError as error:
        raise StoredFileError(f"{error}\n'cpm-robots resume --list' shows other games.") from None
    run_session(
        args,
        Preferences({"keys": args.keys}, match.player, recall=True, remember=True),
        partial(Session.resume, match=match, may_wait=True),
    )


def _agrees(question: str, *, default: bool) -> bool:
    try:
        return agrees(question, default=default)
    except KeyboardInterrupt:
        return False


def _resume_or_repair(path: Path) -> AnyMatch:
    try:
        return catalog.resume(path)
    except DamagedMoveError as damage:
        if not sys.stdin.isatty():
            raise
        note(f"{path} is damaged at line {damage.line_number}.")
        if not _agrees(rescue.RECOVER, default=True):
            raise UnfinishedError("the save was left as it is") from None
    note(rescue.repair(path))
    return catalog.resume(path)


def _discard(path: Path, *, was_named: bool) -> None:
    """A game that was not named may not be the one that is meant, so a person is asked."""
    from ..menu.summary import summarise

    game = ", ".join(filter(None, summarise(path)))
    if not was_named and sys.stdin.isatty() and not _agrees(f"Discard {game}?", default=False):
        raise UnfinishedError("nothing was discarded")
    kept = rescue.discard(path)
    say(f"Discarded {game}.\n{kept}")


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
