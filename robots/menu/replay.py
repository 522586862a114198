"""Watching a saved game, and exporting it as an asciicast."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ..crt import Frame, update
from ..crt.describe.library import find
from ..crt.draw.abilities import ALL_ABILITIES
from ..crt.input.keys import Key
from ..crt.pacer import earliest
from ..crt.widgets.pages import Pager
from ..crt.widgets.scene import Display, Scene, Size, normalise_key
from ..engine.match import HINT
from ..engine.savefile import END
from ..games import catalog
from ..ui.game_scene import View
from ..ui.room import require_room
from .instructions import REPLAY

SLOWEST, FASTEST = 1 / 16, 64
_NARROWEST_WITH_BUTTONS = 50
_STEPS = {"right": 1, ".": 1, ">": 1, "left": -1, ",": -1, "<": -1}


class ReplayStep(NamedTuple):
    """One position of a replay, and how long to wait before showing it."""

    state: object  # opaque to all but its game's view
    delay: float  # seconds after the previous step, at normal speed


class Recording:
    """Every position of a saved game. The constructor checks it all, or raises StoredFileError."""

    def __init__(self, path: Path) -> None:
        self.steps: list[ReplayStep] = []
        for move, match in catalog.replay(path):
            if not self.steps:
                self.game = catalog.find(match.setup.game)
            if move not in (HINT, END):
                self.steps.append(ReplayStep(match.state, self.game.pace.delay(move)))
        self.match = match


class ReplayScene(Scene):
    """A scene that plays a recording, with keys to pause, step and change the speed."""

    click_key, redraw_key = " ", "r"

    def __init__(
        self, display: Display, scenes: list[Scene], recording: Recording, speed: float
    ) -> None:
        self._display, self._scenes, self._speed = display, scenes, speed
        self._steps = recording.steps
        self._view: View[object] = recording.game.view(recording.match.rules, display.abilities)
        self._index, self._last = 0, len(self._steps) - 1
        self._paused = False
        self._shown_at = 0.0
        self._animate()

    def _animate(self) -> None:
        self._next_frame_at = self._view.animate(self._steps[self._index].state, self.clock)

    def needs(self, screen: Size) -> Size:
        return self._view.needs(screen)

    def draw(self, frame: Frame) -> None:
        status = "Paused" if self._paused else f"Replay x{self._speed:g}"
        if self._index == self._last:
            status = "End; q leaves"
        buttons = " [<] [>] [q]" if frame.columns >= _NARROWEST_WITH_BUTTONS else " [q]"
        buttons = "" if self._display.abilities.slow else buttons
        message = f"{status} {self._index}/{self._last}{buttons} ?=help"
        self._view.draw(frame, self._steps[self._index].state, message)

    def deadline(self) -> float | None:
        return earliest(self._next_step_at(), self._next_frame_at)

    def _next_step_at(self) -> float | None:
        if self._paused or self._index == self._last:
            return None
        return self._shown_at + self._steps[self._index + 1].delay / self._speed

    def advance(self, now: float) -> None:
        if (due := self._next_step_at()) is not None and now >= due:
            self._index, self._shown_at = self._index + 1, now
        self._animate()

    def press(self, key: Key) -> None:
        key = normalise_key(key)
        jumps = {**_STEPS, "end": self._last, "home": -self._last}
        if key in jumps:
            self._index, self._paused = max(0, min(self._index + jumps[str(key)], self._last)), True
            self._shown_at = self.clock
            self._animate()
        elif key in (" ", "p"):
            self._paused = not self._paused
        elif key in ("+", "=", "up", "-", "down"):
            factor = 0.5 if key in ("-", "down") else 2
            self._speed = max(SLOWEST, min(self._speed * factor, FASTEST))
        elif key == "?":
            self._scenes.append(Pager(REPLAY, self._scenes.pop, self._display))
        elif key in ("q", "escape"):
            self._scenes.pop()


def start_replay(
    display: Display,
    scenes: list[Scene],
    recording: Recording,
    speed: float,
    *,
    may_wait: bool = False,
) -> None:
    """Push a replay onto the scenes. Raises SetupError if the display is too small for it."""
    scene = ReplayScene(display, scenes, recording, speed)
    require_room("this game", scene.needs, display, may_wait=may_wait)
    scenes.append(scene)


def asciicast(recording: Recording, speed: float = 1) -> Iterator[str]:
    """The lines of an asciicast v2 file."""
    view: View[object] = recording.game.view(recording.match.rules, ALL_ABILITIES)
    rows, columns = (max(pair) for pair in zip(view.needs((24, 80)), (24, 80), strict=True))
    xterm = find("xterm-256color")
    xterm = replace(xterm, output={n: s for n, s in xterm.output.items() if n != "init"})
    header = {"version": 2, "width": columns, "height": rows, "title": recording.game.title}
    yield json.dumps({**header, "env": {"TERM": xterm.name}})
    shown = None
    for clock, state in _moments(recording, view):
        frame = Frame(rows, columns)
        view.draw(frame, state)
        yield json.dumps([round(clock / speed, 4), "o", update(xterm, shown, frame).decode()])
        shown = frame


def _moments(recording: Recording, view: View[object]) -> Iterator[tuple[float, object]]:
    """The time and the state of each frame. The view is ready to draw it when it is yielded."""
    starts = list(accumulate((step.delay for step in recording.steps[1:]), initial=0.0))
    for step, start, end in zip(recording.steps, starts, [*starts[1:], math.inf], strict=True):
        clock: float | None = start
        while clock is not None and clock <= end:
            following = view.animate(step.state, clock)
            yield clock, step.state
            clock = following
