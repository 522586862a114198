"""A game's half of the editor."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from ..crt import Frame
from ..crt.draw.abilities import Abilities
from ..crt.input.keys import Key
from .scene import Size
from .theme import Theme

Draft = TypeVar("Draft")  # a board, finished or not; immutable, so that changes can be undone


class Tool(NamedTuple):
    """A key as the panel lists it. The label's first word is the key's cap."""

    label: str
    key: str = ""  # none, for a label that only explains


class BoardEditor(ABC, Generic[Draft]):
    """It keeps the cursor and whatever is half typed. The scene keeps the draft and the file.

    The scene takes the keys s, z, q and ?.
    """

    help: str  # a line is a paragraph
    theme = Theme(Abilities())

    def suit(self, abilities: Abilities) -> None:
        """Called before the first drawing. The file is read before a terminal is opened."""
        self.theme = Theme(abilities)

    @abstractmethod
    def blank(self) -> Draft: ...

    @abstractmethod
    def read(self, text: str) -> Draft:
        """A board as people type it, or any draft that `write` gave. Raises SetupError."""

    @abstractmethod
    def write(self, draft: Draft) -> str:
        """The text form, with its last line end."""

    @abstractmethod
    def fault(self, draft: Draft) -> str:
        """Why it cannot be played yet, in a sentence or two; empty if it can."""

    @abstractmethod
    def size(self, room: Size) -> Size:
        """The largest that the board can be drawn in `room`, or else its smallest."""

    @abstractmethod
    def draw(self, frame: Frame, draft: Draft) -> None:
        """Draw the board, and put the cursor, in a frame of a size that `size` gave."""

    @abstractmethod
    def tools(self, draft: Draft) -> Sequence[Sequence[Tool]]:
        """The keys, in groups, the most needed first."""

    @abstractmethod
    def press(self, draft: Draft, key: Key) -> Draft:
        """The draft after a key in lower case, or a click in the frame last drawn.

        Raises Refused with something to tell the user.
        """
