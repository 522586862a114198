"""Start-up, the time from a key to its last byte, and how planning grows with the screen."""

import compileall
import contextlib
import os
import re
import select
import statistics
import subprocess
import sys
import termios
import time
from itertools import pairwise
from operator import ne, truediv
from pathlib import Path

import robots
from robots.crt import find
from robots.crt.draw.controls import Controls
from robots.crt.draw.planner import update_with
from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.chase.bot import ChaseBot

from .frames import round_frames
from .original import MOVES

GAME = str(Path(sys.executable).with_name("cpm-robots"))


@contextlib.contextmanager
def on_pty(*words, term="xterm-256color", size=(24, 80)):
    master, slave = os.openpty()
    termios.tcsetwinsize(slave, size)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
    process = subprocess.Popen(
        words, env={**os.environ, "TERM": term}, start_new_session=True, **streams
    )
    os.close(slave)
    try:
        yield master, process
    finally:
        process.kill()
        process.wait()
        os.close(master)


def read_until(master, text):
    data = b""
    while text not in data:
        data += os.read(master, 65536)


def start_up():
    # pip compiles what it installs, blessed included; a checkout must not be timed without.
    compileall.compile_dir(Path(robots.__file__).parent, quiet=1)
    ours, theirs = [], []
    for _ in range(101):
        began = time.perf_counter()
        with on_pty(GAME, "--no-intro") as (master, _):
            read_until(master, b"help")
            ours.append(time.perf_counter() - began)
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import blessed"], check=True)
        theirs.append(time.perf_counter() - began)
    own, peer = statistics.median(ours), statistics.median(theirs)
    # A shared machine's speed drifts, so each start is held against the import that follows it.
    ratio = statistics.median(map(truediv, ours, theirs))
    print(
        f"first field {own * 1000:.0f} ms, import blessed {peer * 1000:.0f} ms: "
        f"{ratio:.2f} (target 1.35)"
    )


def surviving_keys(level, seed):
    """The bot's first keys in a round. Standing still would soon measure the end of the game."""
    game = catalog.find("cpm")
    match = catalog.new_match(Setup("cpm", seed, *game.field_size((24, 80)), {"level": level}))
    bot, keys = ChaseBot(match.rules.physics), {move: key for key, move in MOVES.items()}
    for _ in range(8):
        match.play(bot.advise(match.state._replace(fresh=False)).move)
        if match.state.phase != "playing":
            return
        yield keys[match.last_move].encode()


def latency(level):
    times = []
    for seed in range(48):
        with on_pty(GAME, "--no-intro", "--level", str(level), "--seed", str(seed)) as (master, _):
            read_until(master, b"help")
            for key in list(surviving_keys(level, seed)):
                began, last = time.perf_counter(), None
                os.write(master, key)
                while select.select([master], [], [], 0.03)[0]:
                    os.read(master, 65536)
                    last = time.perf_counter()
                if last:
                    times.append(last - began)
    print(
        f"key to last byte, round {level}: "
        f"median {statistics.median(times) * 1000:.2f} ms (target 5)"
    )


def growth():
    for rows, columns, level in ((24, 80, 9), (100, 250, 99)):
        controls = Controls(find("vt100"), 9600)
        games = [round_frames(rows, columns, level, seed, turns=4) for seed in range(4)]
        pairs = [pair for game in games for pair in pairwise(game)]
        cells = sum(sum(map(ne, "".join(old.lines()), "".join(new.lines()))) for old, new in pairs)
        began = time.perf_counter()
        for pair in pairs:
            update_with(controls, *pair)
        seconds = time.perf_counter() - began
        words = GAME, "--no-intro", "--level", str(level), "--baud", "115200"
        with on_pty(*words, term="vt100", size=(rows, columns)) as (master, process):
            read_until(master, b"help")
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        print(
            f"{rows}x{columns}, {2 * level + 2} robots: "
            f"{cells / len(pairs):.0f} changed cells a turn, "
            f"{seconds / cells * 1e6:.0f} us a cell; "
            f"the game peaks at {int(peak) / 1024:.0f} MB"
        )


def main():
    start_up()
    latency(7)  # 23 robots
    latency(11)  # 64
    growth()
