"""The autoplay subcommand."""

import argparse
import contextlib
import json
import os
import statistics
import sys

from ..crt.opening.command import UnfinishedError, say
from ..engine.rules import Setup, SetupError
from ..engine.workers import WorkerError
from ..games import catalog
from ..games.chase.autoplay import Result, play_all

_USUAL_SCREEN = (24, 80)


def autoplay(args: argparse.Namespace) -> None:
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
        _print_summary(args, seed, results)
    if failure:
        rest = f"--seed {seed + len(results)} --games {args.games - len(results)}"
        raise UnfinishedError(f"{failure}; {rest} plays the rest")


def _print_summary(args: argparse.Namespace, seed: int, results: list[Result]) -> None:
    points, levels = [each.score for each in results], [each.level for each in results]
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
