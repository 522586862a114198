"""The base class of screens, and helpers for their keys and sizes."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, TypeAlias

from ..draw.frame import Frame
from ..draw.frame import Size as Size
from ..input.keys import Key

if TYPE_CHECKING:  # Commands without a screen import this module too.
    from ..endpoint import Endpoint

SMALLEST_SCREEN = (12, 32)
TURN_THE_PHONE = "On a phone, try turning it"
Display: TypeAlias = "Endpoint"  # A scene asks it for its size and abilities, and does no I/O.


class Scene(ABC):
    """One screen of the program, which draws itself and handles keys.

    Scenes form a stack. Only the top one is drawn, gets keys and has its clock running.
    """

    click_key = ""  # if set, a click that is on no button presses this key
    redraw_key = ""  # a letter that redraws, as Ctrl-R and Ctrl-L do in every scene
    pastable = ""  # the characters of a paste that are typed into it; the rest is ignored
    takes_text = False  # if set, it gets all of a paste, and the keys that `is_extra_key` names
    clock = 0.0  # seconds; it runs only while the scene is on top and has a deadline

    @abstractmethod
    def draw(self, frame: Frame) -> None: ...

    @abstractmethod
    def press(self, key: Key) -> None:
        """Handle a key. A button comes as its keys; only a click on a canvas is a `Click`."""

    def takes_extra_key(self, key: str) -> bool:
        """Whether it wants this one of the keys that `is_extra_key` names."""
        return self.takes_text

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


def size_text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def turning_may_help(needed: Size, screen: Size) -> bool:
    """Whether the screen could be a phone's, held the wrong way round for what is needed."""
    # A cell is about twice as high as it is wide.
    is_upright, needs_upright = (2 * rows >= columns for rows, columns in (screen, needed))
    return needed[1] > screen[1] if is_upright else needs_upright and needed[0] > screen[0]


def too_small(what: str, needed: Size, screen: Size) -> str:
    advice = f". {TURN_THE_PHONE}" if turning_may_help(needed, screen) else ""
    return (
        f"{what} needs {needed[0]} rows and {needed[1]} columns; "
        f"this screen is too small at {size_text(screen)}{advice}"
    )


def normalise_key(key: Key) -> Key:
    """The key in lower case, with a keypad digit turned into the plain digit."""
    return key.lower().removeprefix("keypad_") if isinstance(key, str) else key


def first_fitting(width: int, *texts: str) -> str:
    """The first of the texts that fits the width, or else the last one, truncated."""
    return next((text for text in texts if len(text) <= width), texts[-1][:width])
