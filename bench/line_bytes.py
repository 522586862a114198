"""Our line time over ncurses' for the same screens, counting fill and pauses on both sides."""

import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from robots.crt import Frame, Line, find
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import system_entry
from robots.crt.draw.abilities import Abilities, abilities_of
from robots.crt.draw.controls import PAUSE
from robots.crt.draw.painter import Painter
from robots.crt.pacer import controls_for

from . import ncurses_peer
from .frames import ROUNDS, round_frames

# Bundled terminals that terminfo lacks, and the entry that takes the same codes.
STAND_INS = {
    "adm3a-upper": "adm3a",
    "kaypro4": "kaypro",
    "kaypro84": "kaypro",
    "osborne52": "osborne",
    "pcw": "h19",
    "minicom": "vt102",
    "syncterm": "ansi",
}
WITHOUT_ENTRY = ("compucolor2", "cromemco3102", "isc8001", "netx", "sol", "vucom4", "xitex", "xt52")
# The bundled terminals that have an entry or a stand-in.
COMPARABLE = [path.stem for path in files() if path.stem not in WITHOUT_ENTRY]
TARGETS = {"vt100": 0.65, "adm3a": 0.708, "vt52": 0.77}  # The last two are ce707e8's ratios.
LINE = Line(baud=9600)  # It states no flow control, so each terminal has its default.


class Cost(NamedTuple):
    """The line time of drawing some games, in seconds."""

    first: float  # of first screens
    turns: float  # of all turns
    count: int  # turns
    planning: float = 0  # processor time, for the turns


def cost_of(games, planning=0):
    """`games` holds each game's list of seconds, one for each frame."""
    turns = [seconds for game in games for seconds in game[1:]]
    return Cost(sum(game[0] for game in games), sum(turns), len(turns), planning)


def unstyled(frame):
    plain = Frame(frame.rows, frame.columns)
    for row, line in enumerate(frame.lines()):
        plain.put(row, 0, line)
    plain.cursor = frame.cursor
    return plain


def games_for(name, seeds, line=LINE):
    """The frames that the game draws for this terminal on this line."""
    description = find(name)
    size = min(description.rows, 24), min(description.columns, 80)
    own = abilities_of(controls_for(description, line))
    # Only what affects these frames is kept, so that most terminals share them.
    abilities = Abilities(min(own.colours, 8), slow=True, cheap_bold=own.cheap_bold)
    return [
        round_frames(*size, level, seed, abilities=abilities)
        for level in ROUNDS
        for seed in range(seeds)
    ]


def ncurses_bytes(name, games, line=LINE):
    """The bytes of each frame of each game.

    Without `npc`, ncurses sends as fill the delays that it would sleep, so they are counted.
    """
    if "colour" not in find(name).output or name == "minicom":
        games = [[unstyled(frame) for frame in game] for game in games]
    name = STAND_INS.get(name, name)
    source = subprocess.check_output(["infocmp", "-x", name], text=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "source")
        file.write_text(re.sub(r"(?<=\s)npc,", "", source))
        subprocess.run(["tic", "-x", "-o", folder, file], check=True, capture_output=True)
        drawn = [ncurses_peer.draw(name, game, folder, line.baud) for game in games]
    return [[len(data) for data in game] for game in drawn]


def theirs(name, games, line=LINE):
    drawn = ncurses_bytes(name, games, line)
    return cost_of([[count * line.byte_seconds for count in game] for game in drawn])


def line_time(painter, frame):
    """The seconds that the pacer takes to send a frame, at its pace and with its pauses."""
    controls, data = painter.controls, b""
    painter.show(frame)
    while painter.has_work:
        data += painter.step()
    pauses = data.count(PAUSE) if controls.pause_seconds else 0
    return (len(data) - pauses) * controls.byte_seconds + pauses * controls.pause_seconds


def ours(name, games, line=LINE, absolute=False, description=None):
    controls = controls_for(description or find(name), line, absolute=absolute)
    times, planning = [], 0
    for first, *turns in games:
        painter = Painter(controls)
        times.append([line_time(painter, first)])
        began = time.process_time()
        times[-1] += [line_time(painter, frame) for frame in turns]
        planning += time.process_time() - began
    return cost_of(times, planning)


def main():
    print("line time at 9600 baud, with fill and pauses, and each terminal's default flow control")
    print("terminal  ms a turn  ncurses  ratio  target  first screen  --absolute  like for like")
    bars, timings = {}, []
    for name, target in TARGETS.items():
        games = games_for(name, 8)
        peer, own = theirs(name, games), ours(name, games)
        bars[name] = own.turns / own.count * 1000, peer.turns / peer.count * 1000
        absolute = ours(name, games, absolute=True).turns / peer.turns
        alike = ours(name, games, description=system_entry(name)).turns / peer.turns
        print(
            f"{name:9}{bars[name][0]:10.0f}{bars[name][1]:9.0f}{own.turns / peer.turns:7.3f}"
            f"{target:8}{own.first / peer.first:14.3f}{absolute:12.2f}{alike:15.3f}"
        )
        for baud in (1200, 9600, 19200):
            games = games_for(name, 8, Line(baud=baud))
            peer = theirs(name, games, Line(baud=baud))
            lines = {"default": Line(baud=baud)}
            if name == "vt100":
                lines["none"] = Line(baud=baud, flow="none")
            for flow, line in lines.items():
                own = ours(name, games, line)
                timings.append(
                    f"{name:9}{baud:6}  {flow:8}{own.turns / peer.turns:6.3f}"
                    f"{own.planning / own.count * 1000:13.1f}"
                    f"{(own.planning + own.turns) / peer.turns:15.2f}"
                )
    print("\nterminal   baud  flow     ratio  planning ms  with planning", *timings, sep="\n")
    ratios = {}
    for name in COMPARABLE:
        games = games_for(name, 2)
        ratios[name] = ours(name, games).turns / theirs(name, games).turns
    print("\nevery bundled terminal, turns at 9600 baud (target: below 1)")
    print(
        ", ".join(
            f"{name} {ratio:.2f}" for name, ratio in sorted(ratios.items(), key=lambda r: r[1])
        )
    )
