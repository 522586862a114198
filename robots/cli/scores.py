"""The scores subcommand, which lists and removes scores."""

import argparse
import hashlib
import json
from functools import partial

from ..crt import CrtError
from ..crt.links.host import system
from ..crt.opening.command import UnfinishedError, agrees, say
from ..engine import scores as score_table
from ..engine.scores import BEST, MAX_NAME, ScoreEntry
from ..games import catalog

# The length is fixed: the shortest unique prefix could name another score once its own has gone.
_ID_LENGTH = 8
_LONG_ID_LENGTH = 16  # offered if two scores share an ID


def scores(args: argparse.Namespace) -> None:
    removing = args.reset or args.remove is not None
    if args.all and removing:
        raise CrtError("--all is for listing; it does not go with --remove or --reset")
    if args.yes and not removing:
        raise CrtError("--yes goes with --reset")
    if args.reset:
        _reset(args.game, ask=not args.yes)
    elif args.remove is not None:
        _remove(args.remove, args.game)
    elif args.json:
        entries = _of_game(args.game, score_table.load())
        print(json.dumps({"scores": [{**each._asdict(), "id": id_of(each)} for each in entries]}))
    else:
        _list(args)


def _of_game(game: str | None, entries: list[ScoreEntry]) -> list[ScoreEntry]:
    return [entry for entry in entries if game in (None, entry.game)]


def _name_the_file() -> None:
    """A host who asks under the wrong account must not think that the server's scores are gone."""
    say(f"This user's scores are in {score_table.score_file()}")


def _list(args: argparse.Namespace) -> None:
    entries = _of_game(args.game, score_table.load())
    if not entries:
        say(f"No scores yet{f' for {args.game}' if args.game else ''}.")
        _name_the_file()
    tables = score_table.tables(entries)
    days = sorted(field for _, field in tables if score_table.is_daily(field))
    earlier_days = set() if args.all else set(days[:-1])
    for (game, field), table in sorted(tables.items()):
        if field in earlier_days:
            continue
        say(f"{game}, {catalog.table_in_words(game, field)}")
        level_name = catalog.level_name_of(game).lower()
        shown = table if args.all else table[:BEST]
        for rank, entry in enumerate(shown, 1):
            say(f"{format_row(rank, entry, level_name)}  ID {id_of(entry)}")
        if len(table) > BEST and not args.all:
            say(f"    and {len(table) - BEST} more; --all shows them")
    if earlier_days:
        say("--all shows the puzzles of earlier days.")


def format_row(rank: int, entry: ScoreEntry, level_name: str) -> str:
    level = "" if entry.level is None else f" {level_name} {entry.level}"
    marks = f" ({', '.join(entry.marks)})" if entry.marks else ""
    name = f"{entry.name[:MAX_NAME]:{MAX_NAME}}"
    return f"{rank:3} {entry.score:6}  {name} {entry.date}{level}{marks}".replace("\n", " ")


def id_of(entry: ScoreEntry, length: int = _ID_LENGTH) -> str:
    """A hash of the entry. It is not stored, so the files of every release have IDs."""
    fields = [entry.game, entry.field, entry.score, entry.name, entry.date, entry.id]
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:length]


def _describe(entry: ScoreEntry) -> str:
    table = f"{entry.game}, {catalog.table_in_words(entry.game, entry.field)}"
    return f"{entry.score} by {entry.name[:MAX_NAME]} ({table})".replace("\n", " ")


def _count(entries: list[ScoreEntry], game: str | None) -> str:
    return f"{len(entries)} score{'s' * (len(entries) != 1)} of {game or 'all games'}"


def _with_id(typed: str, game: str | None, entries: list[ScoreEntry]) -> list[ScoreEntry]:
    """The entry that an ID names, with any copies of it. Raises CrtError."""
    wanted = typed.strip().lower()
    length = max(len(wanted), _ID_LENGTH)
    found = [entry for entry in _of_game(game, entries) if id_of(entry, length) == wanted]
    if not found:
        raise CrtError(
            f"no score{f' of {game}' if game else ''} has the ID {typed[:40]!r}\n"
            f"'cpm-robots scores --all' ends each row with an ID of {_ID_LENGTH} characters."
        )
    choices = {id_of(entry, _LONG_ID_LENGTH): entry for entry in found}
    if len(choices) > 1:
        rows = [f"  {long_id}  {_describe(entry)}" for long_id, entry in choices.items()]
        raise CrtError("\n".join([f"{len(rows)} scores have the ID {wanted}; give one of:", *rows]))
    return found


def _remove(typed: str, game: str | None) -> None:
    if removal := score_table.remove(partial(_with_id, typed, game)):
        say(f"Removed {_describe(removal.entries[0])}.\nKept in {removal.kept_in}")


def _agrees(question: str) -> bool:
    try:
        return agrees(question, default=False)
    except KeyboardInterrupt:
        return False


def _reset(game: str | None, *, ask: bool) -> None:
    if ask and not (system.is_terminal(0) and system.is_terminal(2)):
        raise CrtError("--reset has no terminal to ask on; add --yes to remove the scores")
    entries = _of_game(game, score_table.load())
    # The table is not locked during the question, so that games can go on entering scores.
    if entries and ask and not _agrees(f"Remove {_count(entries, game)}? A copy is kept."):
        raise UnfinishedError("nothing was removed")
    if entries and (removal := score_table.remove(partial(_of_game, game))):
        say(f"Removed {_count(removal.entries, game)}.\nKept in {removal.kept_in}")
    else:
        say(f"No scores to remove{f' for {game}' if game else ''}.")
        _name_the_file()
