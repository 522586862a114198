"""Our bytes for a turn, beside the 1984 program's and ncurses', on the rounds recorded from it."""

import json
import os
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from robots.crt import Frame, find
from robots.crt.draw.abilities import abilities_of
from robots.crt.draw.painter import Painter
from robots.crt.pacer import controls_for
from robots.engine.rules import Refused, Setup
from robots.games import catalog
from robots.games.chase.board import Position, bitboard
from robots.games.chase.rules import ChaseRules, ChaseState

from .chart import write_chart
from .line_bytes import LINE, line_time, ncurses_bytes

RECORDED = Path(__file__).parents[1] / "tests/samples/original-robots.jsonl"
MOVES = dict(zip("789456123", ("nw", "n", "ne", "w", "stay", "e", "sw", "s", "se"), strict=True))
# The most that a turn may cost, over the original's and over ncurses'.
TARGETS = {"vt100": (0.52, 0.78), "adm3a": (0.68, 0.85), "vt52": (0.70, 0.88)}
_MEASURED_ROUNDS = 42  # rounds 1 to 14 at 24x80, on each of those terminals


class TurnBytes(NamedTuple):
    """The mean bytes of a turn, with fill."""

    ours: float
    original: float
    ncurses: float


def recorded_rounds():
    return [json.loads(line) for line in RECORDED.read_text().splitlines()]


def dealt(record, score=0):
    """Our rules for a recorded round, and the state in which it began."""
    rules = ChaseRules(Setup("cpm", 0, *record["field"], {}))
    cell = rules.field.cell
    robots, mines = (bitboard(cell(*at) for at in record[key]) for key in ("robots", "mines"))
    position = Position(cell(*record["player"]), robots, 0, mines)
    return rules, ChaseState(position, record["round"], score=score)


def _games(name, abilities):
    """For each round on a terminal: our frames, and the original's bytes for each turn or None."""
    score = 0
    for record in recorded_rounds()[:_MEASURED_ROUNDS]:
        if record["terminal"] != name:
            continue
        rules, state = dealt(record, score)
        view, frames = catalog.find("cpm").view(rules, abilities), [Frame(24, 80)]
        view.draw(frames[0], state)
        for turn in record["turns"]:
            message = ""
            try:
                state = rules.apply(state, MOVES[turn["key"]])
            except Refused as refusal:
                message = str(refusal)
            frames.append(Frame(24, 80))
            view.draw(frames[-1], state, message)
        score = state.score
        yield frames, [turn.get("bytes") for turn in record["turns"]]


def turn_bytes(name):
    controls = controls_for(find(name), LINE)
    games = list(_games(name, abilities_of(controls)))
    drawn = ncurses_bytes(name, [frames for frames, _ in games])
    turns = []
    for (frames, original), ncurses in zip(games, drawn, strict=True):
        painter = Painter(controls)
        ours = [line_time(painter, frame) / LINE.byte_seconds for frame in frames]
        turns += zip(ours[1:], original, ncurses[1:], strict=True)
    measured = [turn for turn in turns if turn[1] is not None]
    return TurnBytes(*map(fmean, zip(*measured, strict=True)))


def main():
    print("bytes a turn at 9600 baud, with fill, our score line and bold robots")
    print("terminal  ours  original  ratio  target  ncurses  ratio  target")
    bars = {name: turn_bytes(name) for name in TARGETS}
    for name, (ours, original, ncurses) in bars.items():
        print(
            f"{name:8}{ours:6.1f}{original:10.1f}{ours / original:7.3f}{TARGETS[name][0]:8.2f}"
            f"{ncurses:9.1f}{ours / ncurses:7.3f}{TARGETS[name][1]:8.2f}"
        )
    if chart := os.environ.get("CHART"):
        write_chart(chart, bars)
