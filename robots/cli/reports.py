"""The subcommands that print figures: scores and autoplay."""

import argparse
import json
import os
import statistics
import sys

from ..games.base import Setup, SetupError
from ..games.variants import VARIANTS
from ..records import scores as score_table
from .running import say

_USUAL_SCREEN = (24, 80)


def scores(args: argparse.Namespace) -> None:
    entries = [entry for entry in score_table.load() if args.game in (None, entry.game)]
    if not entries:
        say(f"No scores yet{f' for {args.game}' if args.game else ''}.")
    for (game, field), table in sorted(score_table.tables(entries).items()):
        say(f"{game}, field {field}")
        for rank, entry in enumerate(table if args.all else table[: score_table.BEST], 1):
            say(score_table.row(rank, entry).replace("\n", " "))
        if len(table) > score_table.BEST and not args.all:
            say(f"    and {len(table) - score_table.BEST} more; --all shows them")


def autoplay(args: argparse.Namespace) -> None:
    from ..bots.autoplay import play_all
    from ..ui.chase_view import field_size

    if args.game not in VARIANTS:
        raise SetupError(f"autoplay is for the chase games; try: cpm-robots solve {args.game}")
    seed = int.from_bytes(os.urandom(4)) if args.seed is None else args.seed
    size = field_size(args.game, _USUAL_SCREEN)
    setups = [Setup(args.game, seed + n, *size, {}) for n in range(args.games)]
    points, levels = [], []
    progress = sys.stderr.isatty()
    try:
        for result in play_all(setups):
            points.append(result.score)
            levels.append(result.level)
            if progress:
                line = f"{len(points)}/{args.games} games, mean {sum(points) / len(points):.0f}"
                print(f"\r{line}  ", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        if not points:
            raise
    finally:
        if progress:
            print(file=sys.stderr)
    mean = statistics.fmean(points)
    error = statistics.stdev(points) / len(points) ** 0.5 if len(points) > 1 else None
    if args.json:
        summary = {"game": args.game, "seed": seed, "mean": mean, "standard_error": error}
        print(json.dumps({"scores": points, "levels": levels, **summary}))
    else:
        spread = "" if error is None else f" (standard error {error:.0f})"
        say(
            f"{args.game}, {len(points)} games from seed {seed}: "
            f"mean {mean:.0f}{spread}, best {max(points)}"
        )
