"""The scores subcommand."""

import argparse

from ..engine import scores as score_table
from ..engine.scores import BEST, MAX_NAME, ScoreEntry
from ..games import catalog
from .command import say


def scores(args: argparse.Namespace) -> None:
    entries = [entry for entry in score_table.load() if args.game in (None, entry.game)]
    if not entries:
        say(f"No scores yet{f' for {args.game}' if args.game else ''}.")
    tables = score_table.tables(entries)
    days = sorted(field for _, field in tables if score_table.is_daily(field))
    earlier_days = set() if args.all else set(days[:-1])
    for (game, field), table in sorted(tables.items()):
        if field in earlier_days:
            continue
        say(f"{game}, {score_table.field_in_words(field)}")
        level_name = catalog.level_name_of(game).lower()
        shown = enumerate(table if args.all else table[:BEST], 1)
        say("\n".join(format_row(rank, entry, level_name) for rank, entry in shown))
        if len(table) > BEST and not args.all:
            say(f"    and {len(table) - BEST} more; --all shows them")
    if earlier_days:
        say("--all shows the puzzles of earlier days.")


def format_row(rank: int, entry: ScoreEntry, level_name: str) -> str:
    level = "" if entry.level is None else f" {level_name} {entry.level}"
    marks = f" ({', '.join(entry.marks)})" if entry.marks else ""
    name = f"{entry.name[:MAX_NAME]:{MAX_NAME}}"
    return f"{rank:3} {entry.score:6}  {name} {entry.date}{level}{marks}".replace("\n", " ")
