"""Watching a saved game, and exporting it as an asciicast."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..crt import Frame, Terminal, find, update
from ..crt.input.keys import Key
from ..games.catalog import BOARD_GAMES, TITLES
from ..records.log import END
from ..records.match import HINT, Match
from .instructions import REPLAY
from .loop import Scene, Size, folded
from .pages import Pager
from .view import view_for

SLOWEST, FASTEST = 1 / 16, 64
_MOVE_SECONDS = 0.25
_BOARD_MOVE_SECONDS = 0.8
_TICK_SECONDS = 0.05
_PAUSE_SECONDS = 1.5


class Moment(NamedTuple):
    state: Any
    after: float  # seconds since the moment before, at normal speed


class Recording:
    """A saved game, checked from end to end."""

    def __init__(self, path: Path) -> None:
        self.moments: list[Moment] = []
        for move, match in Match.replay(path):
            if move not in (HINT, END):
                self.moments.append(Moment(match.state, _seconds(match.setup.game, move)))
        self.match = match


def _seconds(game: str, move: str) -> float:
    if move == "next":
        return _PAUSE_SECONDS
    if game in BOARD_GAMES:
        return _TICK_SECONDS if move == "tick" else _BOARD_MOVE_SECONDS
    return _MOVE_SECONDS


class ReplayScene(Scene):
    def __init__(
        self, terminal: Terminal, scenes: list[Scene], recording: Recording, speed: float
    ) -> None:
        self._terminal, self._scenes, self._speed = terminal, scenes, speed
        self._moments = recording.moments
        self._view = view_for(recording.match.setup, recording.match.rules, terminal.has_colour)
        self._at, self._last = 0, len(self._moments) - 1
        self._paused = False

    def needs(self, screen: Size) -> Size:
        return self._view.needs(screen)

    def draw(self, frame: Frame) -> None:
        doing = "Paused" if self._paused else f"Replay x{self._speed:g}"
        doing = "End; q leaves" if self._at == self._last else doing
        message = f"{doing} {self._at}/{self._last} ?=help"
        self._view.draw(frame, self._moments[self._at].state, message)

    def period(self) -> float | None:
        if self._paused or self._at == self._last:
            return None
        return self._moments[self._at + 1].after / self._speed

    def tick(self) -> None:
        self._at += 1

    def press(self, key: Key) -> None:
        key = folded(key)
        jumps = {"right": 1, ".": 1, "left": -1, ",": -1, "end": self._last, "home": -self._last}
        if key in jumps:
            self._at, self._paused = max(0, min(self._at + jumps[str(key)], self._last)), True
        elif key in (" ", "p"):
            self._paused = not self._paused
        elif key in ("+", "=", "up", "-", "down"):
            factor = 0.5 if key in ("-", "down") else 2
            self._speed = max(SLOWEST, min(self._speed * factor, FASTEST))
        elif key == "?":
            self._scenes.append(Pager(REPLAY, self._leave_help, self._terminal.redraw))
        elif key == "r":
            self._terminal.redraw()
        elif key == "q":
            self._scenes.clear()

    def _leave_help(self) -> None:
        self._scenes.pop()


def asciicast(recording: Recording, speed: float = 1) -> Iterator[str]:
    """The lines of an asciicast v2 file."""
    setup = recording.match.setup
    view = view_for(setup, recording.match.rules, colour=True)
    rows, columns = (max(pair) for pair in zip(view.needs((24, 80)), (24, 80), strict=True))
    xterm = find("xterm-256color")
    xterm = replace(xterm, output={n: s for n, s in xterm.output.items() if n != "init"})
    header = {"version": 2, "width": columns, "height": rows, "title": TITLES[setup.game]}
    yield json.dumps({**header, "env": {"TERM": xterm.name}})
    shown, clock = None, 0.0
    for moment in recording.moments:
        frame = Frame(rows, columns)
        view.draw(frame, moment.state)
        clock += moment.after / speed if shown else 0
        yield json.dumps([round(clock, 4), "o", update(xterm, shown, frame).decode()])
        shown = frame
