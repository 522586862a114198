"""The one play loop: key -> scene -> frame."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Protocol

from ..crt import Click, Description, Frame, Terminal
from ..crt.draw.abilities import Abilities
from ..crt.input.keys import Key

Size = tuple[int, int]
SMALLEST_SCREEN = (12, 32)


class Display(Protocol):
    """A blocking `Terminal`, or one of a server's stations."""

    description: Description
    abilities: Abilities
    rows: int
    columns: int

    def frame(self) -> Frame: ...
    def redraw(self) -> None: ...


class Scene(ABC):
    """A screen that takes keys. Only the top scene is drawn, and only its time runs."""

    mouse = False
    clock = 0.0  # seconds for which it has been on top with a deadline

    @abstractmethod
    def draw(self, frame: Frame) -> None: ...

    @abstractmethod
    def press(self, key: Key) -> None: ...

    def needs(self, screen: Size) -> Size:
        """The least rows and columns that it can be drawn in."""
        return SMALLEST_SCREEN

    def deadline(self) -> float | None:
        """When, on its `clock`, it will change by itself. None stops that clock."""
        return None

    def advance(self, now: float) -> None:  # noqa: B027
        """Do whatever is due."""


def fits(needed: Size, screen: Size) -> bool:
    return needed[0] <= screen[0] and needed[1] <= screen[1]


def too_small(what: str, needed: Size, screen: Size) -> str:
    return (
        f"{what} needs {needed[0]} rows and {needed[1]} columns; "
        f"this screen is too small at {screen[0]}x{screen[1]}"
    )


def draw_too_small(frame: Frame, needed: Size) -> None:
    for row, line in enumerate(("Too small.", "Enlarge to", f"{needed[0]}x{needed[1]}")):
        frame.put(row, 0, line)


def run(terminal: Terminal, scenes: list[Scene]) -> None:
    """Run until no scene is left. Scenes change the list themselves."""
    while scenes:
        scene, frame = scenes[-1], terminal.frame()
        screen = frame.rows, frame.columns
        needed = scene.needs(screen)
        if not fits(needed, screen):
            draw_too_small(frame, needed)
            terminal.show(frame)
            terminal.read()
            continue
        scene.draw(frame)
        terminal.show(frame, mouse=scene.mouse)
        deadline, before = scene.deadline(), terminal.clock
        key = terminal.read(None if deadline is None else max(0, deadline - scene.clock))
        if deadline is not None:
            scene.clock += terminal.clock - before
            if key is None:  # Rounding must not leave it a hair short.
                scene.clock = max(scene.clock, deadline)
            scene.advance(scene.clock)
        if key is not None and key != "resize":
            scenes[-1].press(key)


def clicked_key(scene: Scene, terminal: Display, click: Click, keys: Mapping[str, str]) -> str:
    """The key of the label that is under a click, or "". `keys` are by label."""
    frame = terminal.frame()
    scene.draw(frame)
    if not 0 <= click.row < frame.rows:
        return ""
    line = "".join(frame.cell(click.row, column).text[:1] or " " for column in range(frame.columns))
    for label, key in keys.items():
        if label in line[max(0, click.column - len(label) + 1) : click.column + len(label)]:
            return key
    return ""


def normalise_key(key: Key) -> Key:
    """A key without its case, and a keypad digit as the digit."""
    return key.lower().removeprefix("keypad_") if isinstance(key, str) else key


def first_fitting(width: int, *texts: str) -> str:
    return next((text for text in texts if len(text) <= width), texts[-1][:width])
