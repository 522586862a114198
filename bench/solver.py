"""The Ricochet solver beside a plain breadth-first search."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from robots.games.ricochet.board import AXIS, STEPS, TURNED, random_puzzle
from robots.games.ricochet.solver import solve

DEALS = 500
PLAIN_SECONDS = 0.5


def plain_search(puzzle, seconds=float("inf")):
    """The least number of moves, with no bound and no symmetry; None if none is found."""
    deadline = time.monotonic() + seconds
    eligible_robots = puzzle.target.eligible_robots(puzzle.robots)
    level = [(puzzle.robots, (0 if puzzle.must_turn else TURNED,) * len(puzzle.robots))]
    seen, depth = set(level), 0
    while level:
        following = []
        for robots, axes in level:
            if any(robots[n] == puzzle.target.cell and axes[n] == TURNED for n in eligible_robots):
                return depth
        for robots, axes in level:
            if time.monotonic() > deadline:
                return None
            for n in range(len(robots)):
                for direction in STEPS:
                    moved = puzzle.board.slide(robots, n, direction)
                    used = axes[n] | AXIS[direction] if n in eligible_robots else axes[n]
                    state = moved, (*axes[:n], used, *axes[n + 1 :])
                    if moved != robots and state not in seen:
                        seen.add(state)
                        following.append(state)
        level, depth = following, depth + 1
    return None


def timed(search, *arguments):
    began = time.perf_counter()
    return search(*arguments), time.perf_counter() - began


def hardest():
    """In a process of its own, so that the memory is this position's alone."""
    board = Path(__file__).parents[1] / "tests/samples/ricochet-25.txt"
    words = sys.executable, "-m", "robots", "solve", "ricochet", board, "--json"
    began = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        answer = json.load(process.stdout)
        megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    print(
        f"the hardest position: {answer['lower_bound']} moves, proved: {answer['optimal']}, "
        f"in {time.perf_counter() - began:.1f} s and {megabytes:.0f} MB (target 10 s, 400 MB)"
    )


def main():
    hardest()
    puzzles = [random_puzzle(seed) for seed in range(DEALS)]
    ours = [timed(solve, puzzle) for puzzle in puzzles]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    plain = [timed(plain_search, puzzle, PLAIN_SECONDS) for puzzle in puzzles]
    for name, results in (("ours", ours), (f"plain, stopped at {PLAIN_SECONDS} s", plain)):
        times = sorted(seconds * 1000 for _, seconds in results)
        print(
            f"{name}: median {times[DEALS // 2]:.0f} ms, "
            f"95% {times[DEALS * 95 // 100]:.0f} ms, worst {times[-1]:.0f} ms"
        )
    both = [(a, b) for a, b in zip(ours, plain, strict=True) if b[0] is not None]
    print(
        f"ours proved {sum(s.optimal for s, _ in ours)} of {DEALS} optimal, in {megabytes:.0f} MB"
    )
    print(
        f"plain finished {len(both)}; "
        f"lengths agree on {sum(len(a[0].moves) == b[0] for a, b in both)}; "
        f"on those ours took "
        f"{sum(a[1] for a, _ in both) / sum(b[1] for _, b in both):.3f} of its time"
    )
    print("targets: median 50 ms, 95% 2000 ms, 500 MB")
