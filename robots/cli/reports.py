"""The subcommands that print figures: scores and autoplay."""

import argparse
import contextlib
import json
import os
import statistics
import sys

from ..engine import scores as score_table
from ..engine.rules import Setup, SetupError
from ..games import catalog
from .running import UnfinishedError, say

_USUAL_SCREEN = (24, 80)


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
        stage = catalog.stage_of(game).lower()
        shown = enumerate(table if args.all else table[: score_table.BEST], 1)
        say("\n".join(score_table.row(*each, stage).replace("\n", " ") for each in shown))
        if len(table) > score_table.BEST and not args.all:
            say(f"    and {len(table) - score_table.BEST} more; --all shows them")
    if earlier_days:
        say("--all shows the puzzles of earlier days.")


def autoplay(args: argparse.Namespace) -> None:
    from ..games.chase.autoplay import Result, WorkerError, play_all

    game = catalog.find(args.game)
    if not game.autoplays:
        raise SetupError(f"autoplay is for the chase games; try: cpm-robots solve {args.game}")
    seed = int.from_bytes(os.urandom(4)) if args.seed is None else args.seed
    size = game.field_size(_USUAL_SCREEN)
    setups = (Setup(args.game, seed + n, *size, {}) for n in range(args.games))
    results: list[Result] = []
    total, failure = 0, None
    progress = sys.stderr.isatty()
    try:
        with contextlib.closing(play_all(setups)) as games:
            for result in games:
                results.append(result)
                total += result.score
                if progress:
                    line = f"{len(results)}/{args.games} games, mean {total / len(results):.0f}"
                    print(f"\r{line}  ", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        pass
    except WorkerError as error:
        failure = error
    finally:
        if progress:
            print(file=sys.stderr)
    if results:
        _summarise(args, seed, [each.score for each in results], [each.level for each in results])
    if failure:
        rest = f"--seed {seed + len(results)} --games {args.games - len(results)}"
        raise UnfinishedError(f"{failure}; {rest} plays the rest")


def _summarise(args: argparse.Namespace, seed: int, points: list[int], levels: list[int]) -> None:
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
