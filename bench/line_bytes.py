"""Our bytes over ncurses' for the same screens, with padding left out of both."""

import os
import re
import subprocess
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from robots.crt import Frame, find
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import source_entry
from robots.crt.draw.controls import Controls
from robots.crt.draw.planner import update_with

from . import ncurses_peer
from .chart import write_chart
from .frames import ROUNDS, round_frames

# Bundled terminals that terminfo lacks, and the entry that takes the same codes.
STAND_INS = {"adm3a-upper": "adm3a", "osborne52": "osborne", "pcw": "h19", "minicom": "vt102"}
TARGETS = {"vt100": 0.68, "adm3a": 0.77, "vt52": 0.82}


class Cost(NamedTuple):
    first: int  # bytes of first screens
    turns: int  # bytes of all turns
    count: int  # turns
    seconds: float = 0  # spent planning the turns


def unstyled(frame):
    plain = Frame(frame.rows, frame.columns)
    for row, line in enumerate(frame.lines()):
        plain.put(row, 0, line)
    plain.cursor = frame.cursor
    return plain


def games_for(name, seeds, rounds=ROUNDS):
    description = find(name)
    size = min(description.rows, 24), min(description.columns, 80)
    games = [round_frames(*size, n, seed) for n in rounds for seed in range(seeds)]
    if "colour" not in description.output or name == "minicom":
        return [[unstyled(frame) for frame in game] for game in games]
    return games


def theirs(name, games, terminfo=None):
    drawn = [ncurses_peer.draw(STAND_INS.get(name, name), game, terminfo) for game in games]
    turns = [len(data) for game in drawn for data in game[1:]]
    return Cost(sum(len(game[0]) for game in drawn), sum(turns), len(turns))


def ours(name, games, baud=9600, absolute=False, description=None):
    controls = Controls(replace(description or find(name), delays={}), baud, absolute=absolute)
    first = sum(len(update_with(controls, None, game[0])) for game in games)
    pairs = [pair for game in games for pair in pairwise(game)]
    began = time.perf_counter()
    turns = sum(len(update_with(controls, *pair)) for pair in pairs)
    return Cost(first, turns, len(pairs), time.perf_counter() - began)


def like_for_like(name, games):
    """The ratio when both sides have terminfo's entry, with no padding to sway ncurses."""
    source = re.sub(r"\$<[^>]*>", "", subprocess.check_output(["infocmp", name], text=True))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "source")
        file.write_text(source)
        subprocess.run(["tic", "-o", folder, file], check=True)
        own = ours(name, games, description=source_entry(file))
        return own.turns / theirs(name, games, folder).turns


def main():
    print("terminal  bytes a turn  ncurses  ratio  target  first screen  --absolute  like for like")
    bars, timings = {}, []
    for name, target in TARGETS.items():
        games = games_for(name, 8)
        peer, own = theirs(name, games), ours(name, games)
        bars[name] = own.turns / own.count, peer.turns / peer.count
        absolute = ours(name, games, absolute=True).turns / peer.turns
        print(
            f"{name:9}{bars[name][0]:13.0f}{bars[name][1]:9.0f}{own.turns / peer.turns:7.3f}"
            f"{target:8}{own.first / peer.first:14.3f}{absolute:12.2f}"
            f"{like_for_like(name, games):15.3f}"
        )
        for baud in (1200, 9600, 19200):
            own = ours(name, games, baud)
            total = (own.seconds + own.turns * 10 / baud) / (peer.turns * 10 / baud)
            timings.append(f"{name:9}{baud:6}{own.seconds / own.count * 1000:13.1f}{total:10.2f}")
    print(
        "\nterminal   baud  planning ms  with line time, over ncurses' line time",
        *timings,
        sep="\n",
    )
    ratios = {}
    for path in files():
        games = games_for(path.stem, 2)
        ratios[path.stem] = ours(path.stem, games).turns / theirs(path.stem, games).turns
    print("\nevery bundled terminal, turns (target: below 1)")
    print(
        ", ".join(
            f"{name} {ratio:.2f}" for name, ratio in sorted(ratios.items(), key=lambda r: r[1])
        )
    )
    if chart := os.environ.get("CHART"):
        write_chart(chart, bars)
