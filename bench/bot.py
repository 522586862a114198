"""Our bot beside BSD's own under bsd rules; win rates; hints; resuming; a large score table."""

import contextlib
import itertools
import json
import os
import re
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import pyte

from robots.engine import scores as score_table
from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.chase.autoplay import Autopilot, play_all
from robots.games.chase.bot import HINT_SECONDS, ChaseBot
from robots.games.chase.rules import ChaseRules
from robots.games.chase.variants import VARIANTS
from robots.menu.rankings import tables_of

from .console import on_pty


def summary(scores):
    error = statistics.stdev(scores) / len(scores) ** 0.5
    return f"mean {statistics.mean(scores):.0f}, standard error {error:.0f}, {len(scores)} games"


def autobot_game(program):
    screen = pyte.Screen(80, 24)
    stream = pyte.ByteStream(screen)
    with (
        tempfile.NamedTemporaryFile() as scores,
        on_pty(program, "-Aj", scores.name, term="vt100") as (master, _),
        contextlib.suppress(OSError),  # which is how a pty says that the game has ended
    ):
        while data := os.read(master, 65536):
            stream.feed(data)
    # Its death cry can cover the score, so the score table is read too; 0 is never entered there.
    found = re.search(r"(\d+) \S+ +\(autobot\)|Score: (\d+)", "\n".join(screen.display))
    return int(found[1] or found[2]) if found else 0


def hints():
    slowest = 0
    for game in VARIANTS:
        for seed, level in enumerate((1, 2, 4, 9, 29)):
            rules = ChaseRules(
                Setup(game, seed, *catalog.find(game).field_size((50, 160)), {"level": level})
            )
            state, began = rules.start(), time.perf_counter()
            ChaseBot(rules.physics).advise(state, HINT_SECONDS)
            slowest = max(slowest, time.perf_counter() - began)
    print(f"slowest hint, any game at 50x160: {slowest:.2f} s (target 0.2)")


def deals(game, screen, level, count):
    size = catalog.find(game).field_size(screen)
    return (ChaseRules(Setup(game, seed, *size, {"level": level})) for seed in range(count))


def clears(rules):
    pilot, state = Autopilot(rules), rules.start()
    while state.phase == "playing":
        state = rules.apply(state, pilot.choose(state))
    return state.phase == "cleared"


def win_rates(screens=((24, 80), (50, 160)), count=200):
    for game, level in itertools.product(("unix", "cyleth"), (1, 5)):
        rates = []
        for rows, columns in screens:
            wins = sum(map(clears, deals(game, (rows, columns), level, count)))
            rates.append(f"{wins / count:.1%} at {rows}x{columns}")
        print(f"{game} level {level} won: {', '.join(rates)} (target: 10 points apart)", flush=True)


def hinted_wins(count=200):
    for rows, columns in ((24, 80), (50, 160)):
        wins = sum(
            ChaseBot(rules.physics).advise(rules.start(), HINT_SECONDS).wins
            for rules in deals("cpm", (rows, columns), 1, count)
        )
        print(f"the hint finds a win in cpm's round 1 at {rows}x{columns}: {wins / count:.1%}")


def cpm_games(count=100):
    results = play_all([Setup("cpm", seed, 21, 38, {}) for seed in range(count)])
    reached = sum(result.level >= 14 for result in results)
    print(f"cpm games that reach round 14: {reached} of {count} (target 95)")


def resuming():
    match = catalog.new_match(
        Setup("cpm", 1, *catalog.find("cpm").field_size((24, 80)), {})
    ).autosave()
    pilot = Autopilot(match.rules)
    for _ in range(10_000):
        match.play(pilot.choose(match.state))
    match.close()
    began = time.perf_counter()
    catalog.resume(match.path).close()
    print(
        f"resuming 10,000 moves, to round {match.state.level}: "
        f"{time.perf_counter() - began:.2f} s (target 1)"
    )


def scoring():
    entry = score_table.ScoreEntry("cpm", "21x78", 0, "ann", "2026-01-01", (), "own")
    score_table.score_file().parent.mkdir(parents=True, exist_ok=True)
    for count in (100, 5000, 100_000):
        entries = [entry._replace(score=n % 5000, id=f"{n:026}")._asdict() for n in range(count)]
        score_table.score_file().write_text(json.dumps({"format": 1, "scores": entries}))
        began = time.process_time()
        score_table.add(entry._replace(score=10))
        tables_of(score_table.load())
        print(f"entering and ranking a score among {count:,}: {time.process_time() - began:.3f} s")


def main():
    hints()
    hinted_wins()
    cpm_games()
    win_rates()
    win_rates(screens=((35, 120),), count=40)
    resuming()
    scoring()
    began = time.perf_counter()
    ours = [result.score for result in play_all([Setup("bsd", n, 22, 59, {}) for n in range(1000)])]
    print(
        f"our bot: {summary(ours)}, in {time.perf_counter() - began:.0f} s (target 1,150 in 480 s)"
    )
    program = shutil.which("robots", path="/usr/games:" + os.environ["PATH"])
    if not program:
        raise SystemExit("install bsdgames for the comparison with robots -Aj")
    # It sleeps between moves, so many games run at once.
    with ThreadPoolExecutor(80) as pool:
        theirs = list(pool.map(autobot_game, [program] * 320))
    print(
        f"robots -Aj: {summary(theirs)}; "
        f"ours is {statistics.mean(ours) / statistics.mean(theirs):.2f} times that"
    )
