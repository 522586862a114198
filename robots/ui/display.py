"""What a scene may know of the screen that it is on."""

from typing import Protocol

from ..crt import Description, Frame
from ..crt.draw.abilities import Abilities


class Display(Protocol):
    """A blocking `Terminal`, or one of a server's stations."""

    description: Description
    abilities: Abilities
    rows: int
    columns: int

    def frame(self) -> Frame: ...
    def redraw(self) -> None: ...
