"""The scores subcommand, which lists, removes and restores scores."""

import argparse
import hashlib
import json
import shutil
import textwrap
from functools import partial
from pathlib import Path

from ..crt import CrtError
from ..crt.links.host import system
from ..crt.opening.command import UnfinishedError, agrees, note, say
from ..engine import scores as score_table
from ..engine.scores import BEST, MAX_NAME, Ranked, Removal, ScoreEntry
from ..menu.rankings import TableKey, earlier_days, key_of, tables_of, title_of
from ..ui.score_columns import format_table, marks_in_words

# The length is fixed: the shortest unique prefix could name another score once its own has gone.
_ID_LENGTH = 8
_LONG_ID_LENGTH = 16  # offered if two scores share an ID
_PIPE_WIDTH = 1000  # so that no row is cut or wrapped


def scores(args: argparse.Namespace) -> None:
    changing = args.reset or args.remove is not None or args.restore is not None
    if args.all and changing:
        raise CrtError("--all is for listing; it does not go with --remove, --reset or --restore")
    if args.yes and not changing:
        raise CrtError("--yes goes with --reset")
    if args.reset:
        _reset(args.game, ask=not args.yes)
    elif args.remove is not None:
        _remove(args.remove, args.game)
    elif args.restore is not None:
        _restore(args.restore, args.game)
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
    tables = tables_of(_of_game(args.game, score_table.load()))
    if not tables:
        say(f"No scores yet{_for(args.game)}.")
        _name_the_file()
        return
    width = shutil.get_terminal_size().columns - 1 if system.is_terminal(1) else _PIPE_WIDTH
    width = max(1, width)
    hidden = set() if args.all else set(earlier_days(tables))
    blocks = []
    for key, table in tables.items():
        if key not in hidden:
            shown = table if args.all else table[:BEST]
            lines = _table_lines(key, shown, width)
            if more := len(table) - len(shown):
                lines.append(f"and {more} more; --all shows them")
            blocks.append(lines)
    if hidden:
        blocks.append(textwrap.wrap("--all shows the puzzles of earlier days.", width))
    say("\n\n".join(map("\n".join, blocks)))


def _table_lines(key: TableKey, table: list[ScoreEntry], width: int) -> list[str]:
    ranked = [Ranked(*each) for each in enumerate(table, 1)]
    headings, *rows = format_table(ranked, key.level_name, width, id_of)
    lines = [*textwrap.wrap(key.full_title, width), headings.rstrip()]
    for row, marks in zip(rows, map(marks_in_words, table), strict=True):
        if len(headings) + 2 + len(marks) <= width:
            lines.append(f"{row}  {marks}".rstrip())
        else:
            lines += [row, *(f"     {line}" for line in textwrap.wrap(marks, max(1, width - 5)))]
    return lines


def id_of(entry: ScoreEntry, length: int = _ID_LENGTH) -> str:
    """A hash of the entry. It is not stored, so the files of every release have IDs."""
    fields = [entry.game, entry.field, entry.score, entry.name, entry.date, entry.id]
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:length]


def _describe(entry: ScoreEntry) -> str:
    text = f"{entry.score} by {entry.name[:MAX_NAME]} ({key_of(entry).full_title})"
    return text.replace("\n", " ")


def _for(game: str | None) -> str:
    return f" for {title_of(game)}" if game else ""


def _count(number: int) -> str:
    return f"{number} score{'s' * (number != 1)}"


def _count_of(entries: list[ScoreEntry], game: str | None) -> str:
    return f"{_count(len(entries))} of {title_of(game) if game else 'all games'}"


def _with_id(typed: str, game: str | None, entries: list[ScoreEntry]) -> list[ScoreEntry]:
    """The entry that an ID names, with any copies of it. Raises CrtError."""
    wanted = typed.strip().lower()
    length = max(len(wanted), _ID_LENGTH)
    found = [entry for entry in _of_game(game, entries) if id_of(entry, length) == wanted]
    if not found:
        raise CrtError(
            f"no score{_for(game)} has the ID {typed[:40]!r}\n"
            f"'cpm-robots scores --all' gives each score an ID of {_ID_LENGTH} characters."
        )
    choices = {id_of(entry, _LONG_ID_LENGTH): entry for entry in found}
    if len(choices) > 1:
        rows = [f"  {long_id}  {_describe(entry)}" for long_id, entry in choices.items()]
        raise CrtError("\n".join([f"{len(rows)} scores have the ID {wanted}; give one of:", *rows]))
    return found


def _remove(typed: str, game: str | None) -> None:
    if removal := score_table.remove(partial(_with_id, typed, game)):
        _report(_describe(removal.entries[0]), removal)


def _report(what: str, removal: Removal) -> None:
    command = f"cpm-robots scores --restore {system.quote(str(removal.kept_in))}"
    say(f"Removed {what}.\nTo undo this: {command}")


def _restore(path: Path, game: str | None) -> None:
    entries = _of_game(game, score_table.read_copy(path))
    if not entries:
        say(f"Nothing to restore: {path} has no scores{_for(game)}.")
        return
    restored, present, warnings = score_table.restore(entries)
    for warning in warnings:
        note(warning)
    if restored:
        say(f"Restored {_describe(restored[0]) if len(restored) == 1 else _count(len(restored))}.")
    if present:
        say(f"The tables already had {_count(present)} from that file.")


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
    if entries and ask and not _agrees(f"Remove {_count_of(entries, game)}? A copy is kept."):
        raise UnfinishedError("nothing was removed")
    if entries and (removal := score_table.remove(partial(_of_game, game))):
        _report(_count_of(removal.entries, game), removal)
    else:
        say(f"No scores to remove{_for(game)}.")
        _name_the_file()
