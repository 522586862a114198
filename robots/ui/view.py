"""Views turn a game's state into a frame. Play, demonstration and replay share them."""

from abc import ABC, abstractmethod
from typing import Generic

from ..crt import Frame
from ..engine.rules import State
from .loop import Size


class View(ABC, Generic[State]):
    @abstractmethod
    def needs(self, screen: Size) -> Size:
        """The least rows and columns that this game can be shown in."""

    @abstractmethod
    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        """`message` takes the place of the usual prompt."""
