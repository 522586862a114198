"""Scenes, and the loop that runs a stack of them: key -> scene -> frame."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Protocol

from ..describe.description import Description
from ..draw.abilities import Abilities
from ..draw.frame import Frame
from ..draw.frame import Size as Size
from ..input.keys import Click, Key, Paste
from ..links.host import system
from ..terminal import Terminal
from .return_guard import REPEAT_SECONDS, ReturnGuard

SMALLEST_SCREEN = (12, 32)


class Display(Protocol):
    """The part of a terminal that a scene may use. Both `Terminal` and `Endpoint` provide it."""

    description: Description
    abilities: Abilities
    rows: int
    columns: int

    @property
    def largest_size(self) -> Size: ...
    def frame(self) -> Frame: ...
    def redraw(self) -> None: ...


class Scene(ABC):
    """One screen of the program, which draws itself and handles keys.

    Scenes form a stack. Only the top one is drawn, gets keys and has its clock running.
    """

    mouse = False  # whether it wants clicks
    pastable = ""  # the characters of a paste that are typed into it; the rest is ignored
    clock = 0.0  # seconds; it runs only while the scene is on top and has a deadline

    @abstractmethod
    def draw(self, frame: Frame) -> None: ...

    @abstractmethod
    def press(self, key: Key) -> None: ...

    def needs(self, screen: Size) -> Size:
        """The fewest rows and columns that it can be drawn in, on a screen of this size."""
        return SMALLEST_SCREEN

    def spare_row(self, frame: Frame) -> int | None:
        """The row of the frame just drawn that a message may cover; None if either edge will do."""
        return None

    def question(self) -> object:
        """A value that changes whenever Return comes to mean something else. See `ReturnGuard`."""
        return None

    def deadline(self) -> float | None:
        """The time on its `clock` at which it next changes without a key, or None if never."""
        return None

    def advance(self, now: float) -> None:  # noqa: B027
        """Make the changes that are due at the time `now` on its `clock`."""


def fits(needed: Size, screen: Size) -> bool:
    return needed[0] <= screen[0] and needed[1] <= screen[1]


def too_small(what: str, needed: Size, screen: Size) -> str:
    return (
        f"{what} needs {needed[0]} rows and {needed[1]} columns; "
        f"this screen is too small at {screen[0]}x{screen[1]}"
    )


def draw_too_small(frame: Frame, needed: Size) -> None:
    wanted, present = (f"{rows}x{columns}" for rows, columns in (needed, frame.size))
    lines = "Too small.", "Enlarge to", wanted, f"(now {present})", "Ctrl-C leaves"
    for row, line in enumerate(lines):
        frame.put(row, 0, line)


def run(terminal: Terminal, scenes: list[Scene]) -> None:
    """Run the top scene until the stack is empty. Scenes push and pop the stack themselves."""
    guard = ReturnGuard()
    while scenes:
        scene, frame = scenes[-1], terminal.frame()
        needed = scene.needs(frame.size)
        if not fits(needed, frame.size):
            draw_too_small(frame, needed)
            terminal.show(frame, bracketed_paste=True)
            terminal.read()
            continue
        scene.draw(frame)
        terminal.show(frame, mouse=scene.mouse, bracketed_paste=True)
        guard.watch(scene, scene.question(), system.clock())
        for key in _wait_for_keys(terminal, scenes, guard):
            for each in keys_for(scenes[-1], key) if scenes else ():
                scenes[-1].press(each)


def _wait_for_keys(
    terminal: Terminal, scenes: list[Scene], guard: ReturnGuard
) -> list[Key | Paste]:
    """Run the top scene's clock until a key comes or it must be drawn again."""
    scene, before = scenes[-1], terminal.clock
    deadline = scene.deadline()
    timeout = None if deadline is None else max(0, deadline - scene.clock)
    key = terminal.read(timeout if guard.due is None else REPEAT_SECONDS)
    now, waited = system.clock(), terminal.clock - before
    if waited:
        guard.screen_complete(now - waited)
    if deadline is not None:
        scene.clock += waited
        if key is None and guard.due is None:  # Rounding may have left the clock short.
            scene.clock = max(scene.clock, deadline)
        scene.advance(scene.clock)
        guard.watch(scenes[-1], scenes[-1].question(), now)
    if key is None:
        return guard.release()
    return [] if key == "resize" else guard.admit(key, now)


def keys_for(scene: Scene, key: Key | Paste) -> Sequence[Key]:
    """The key itself, or as much of a paste as this scene should get."""
    if not isinstance(key, Paste):
        return [key]
    return [char for char in key.text if char in scene.pastable]


def clicked_key(scene: Scene, display: Display, click: Click, keys: Mapping[str, str]) -> str:
    """The key for the label under a click, or "" if there is none. `keys` maps labels to keys."""
    frame = display.frame()
    scene.draw(frame)
    if not 0 <= click.row < frame.rows:
        return ""
    line = "".join(frame.cell(click.row, column).text[:1] or " " for column in range(frame.columns))
    for label, key in keys.items():
        if label in line[max(0, click.column - len(label) + 1) : click.column + len(label)]:
            return key
    return ""


def normalise_key(key: Key) -> Key:
    """The key in lower case, with a keypad digit turned into the plain digit."""
    return key.lower().removeprefix("keypad_") if isinstance(key, str) else key


def first_fitting(width: int, *texts: str) -> str:
    """The first of the texts that fits the width, or else the last one, truncated."""
    return next((text for text in texts if len(text) <= width), texts[-1][:width])
