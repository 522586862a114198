"""The scores subcommand."""

import argparse

from ..engine import scores as score_table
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
        stage = catalog.level_name_of(game).lower()
        shown = enumerate(table if args.all else table[: score_table.BEST], 1)
        say("\n".join(score_table.row(*each, stage).replace("\n", " ") for each in shown))
        if len(table) > score_table.BEST and not args.all:
            say(f"    and {len(table) - score_table.BEST} more; --all shows them")
    if earlier_days:
        say("--all shows the puzzles of earlier days.")
