"""Views turn a game's state into a frame. Play, demonstration and replay share them."""

from abc import ABC, abstractmethod
from typing import Any

from ..crt import Frame
from ..games.base import Rules, Setup
from .loop import Size


class View(ABC):
    @abstractmethod
    def needs(self, screen: Size) -> Size:
        """The least rows and columns that this game can be shown in."""

    @abstractmethod
    def draw(self, frame: Frame, state: Any, message: str = "") -> None:
        """`message` takes the place of the usual prompt."""


def view_for(setup: Setup, rules: Rules[Any], colour: bool) -> View:
    from ..games.chase.rules import Chase

    if isinstance(rules, Chase):
        from .chase.view import ChaseView

        return ChaseView(setup.game, rules)
    from ..games.micro.rules import Micro
    from ..games.ricochet.rules import Ricochet
    from .micro.view import MicroView
    from .ricochet.view import RicochetView

    if isinstance(rules, Micro):
        return MicroView(rules, colour)
    assert isinstance(rules, Ricochet)
    return RicochetView(rules, colour)
