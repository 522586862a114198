"""The interface between a game and the board editor's scene."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from ..crt import Frame
from ..crt.draw.abilities import Abilities
from ..crt.input.keys import Key
from ..crt.widgets.scene import Size, fits
from ..crt.widgets.theme import Theme

Draft = TypeVar("Draft")  # a board, finished or not; immutable, so that changes can be undone


class Renderer(Protocol):
    """One of a game's ways to draw its board, in a frame of this size."""

    size: Size


RenderersFor = Callable[[Theme], Sequence[Renderer]]  # gives those that suit it, the best first


class BoardEditor(ABC, Generic[Draft]):
    """The part of the board editor that a game provides: parsing, drawing and editing keys.

    It holds the cursor and any half-typed input. The editor's scene holds the draft and the file,
    and handles the keys s, z, q and ? itself.
    """

    help: str  # each line is a paragraph
    pastable = ""  # as in Scene

    def __init__(self, renderers_for: RenderersFor) -> None:
        self.at = 0  # the cursor's cell
        self._renderers_for = renderers_for
        self.set_abilities(Abilities())

    def set_abilities(self, abilities: Abilities) -> None:
        """Set the theme. This comes late because the file is read before a terminal is opened."""
        self.theme = Theme(abilities)
        self.renderers = self._renderers_for(self.theme)
        self.renderer = self.renderers[-1]  # The scene sets it to the one that fits the screen.

    def largest(self, room: Size) -> Renderer:
        """The largest renderer that fits in `room`, or the smallest if none fits."""
        return next((each for each in self.renderers if fits(each.size, room)), self.renderers[-1])

    @abstractmethod
    def blank(self) -> Draft: ...

    @abstractmethod
    def read(self, text: str) -> Draft:
        """Parse a board that a user typed, or a draft from `write`. Raises SetupError."""

    @abstractmethod
    def write(self, draft: Draft) -> str:
        """The draft as text, ending in a newline."""

    @abstractmethod
    def fault(self, draft: Draft) -> str:
        """The reason why the draft cannot be played yet, or "" if it can."""

    @abstractmethod
    def draw(self, frame: Frame, draft: Draft) -> None:
        """Draw the board and place the cursor. The frame's size is that of `renderer`."""

    @abstractmethod
    def tools(self, draft: Draft) -> list[str]:
        """The buttons, such as "x remove": a key and its meaning, the most important first."""

    @abstractmethod
    def press(self, draft: Draft, key: Key) -> Draft:
        """The draft after a key in lower case, or after a click in the frame last drawn.

        Raises Refused with a message for the user.
        """
