"""The games' colours.

No colour is readable on both a black and a white window, so coloured text always sets its own
background. All other text keeps the window's colours.
"""

from typing import NamedTuple

from ..draw.abilities import Abilities
from ..draw.style import Style


class Hue(NamedTuple):
    """One colour's numbers in each palette. The theme's styles have a contrast of 4.5 or more."""

    light: int  # of 256 colours: text on the dark background, or a background for black text
    dark: int  # of 256 colours: a background for white text
    basic: int  # of 8 colours


RED = Hue(203, 88, 1)
GREEN = Hue(77, 22, 2)
YELLOW = Hue(220, 58, 3)
BLUE = Hue(69, 18, 4)
PINK = Hue(212, 89, 5)
CYAN = Hue(80, 23, 6)
WHITE = Hue(255, 240, 7)
GREY = Hue(247, 237, 7)
SLATE = Hue(110, 24, 4)
HUES = RED, GREEN, YELLOW, BLUE, PINK, CYAN, WHITE, GREY, SLATE

_BACKGROUND, _BORDER, _BLACK, _WHITE = 234, 249, 16, 231
_BASIC_BLACK, _BASIC_WHITE, _BASIC_MAGENTA = 0, 7, 5
_DARK_BASICS = (RED.basic, BLUE.basic)  # These are unreadable as text on black.


def _on(text: int, background: int) -> int:
    return Style.colour(text) | Style.background(Style.colour(background))


class Theme:
    """Turns hues into styles that a terminal can show.

    It is `coloured` if it uses colour at all, and `rich` if it uses 256 colours.
    """

    def __init__(self, abilities: Abilities) -> None:
        self.abilities = abilities
        self.coloured = abilities.backgrounds and not abilities.slow
        self.rich = self.coloured and abilities.colours == 256
        self.background = self.text(WHITE)  # of a board's empty cells, and plain text among them
        self.border = _on(_BORDER, GREY.dark) if self.rich else self.background  # of a board

    def text(self, hue: Hue) -> int:
        """Coloured text on the dark background."""
        if self.rich:
            return _on(hue.light, _BACKGROUND)
        if not self.coloured:
            return Style.PLAIN
        if hue.basic in (*_DARK_BASICS, _BASIC_MAGENTA):
            return self.solid(hue)
        return _on(hue.basic, _BASIC_BLACK)

    def solid(self, hue: Hue) -> int:
        """A block of colour with text on it; reverse video where there is no colour."""
        if self.rich:
            return _on(_BLACK, hue.light)
        if not self.coloured:
            return Style.REVERSE
        if hue.basic == _BASIC_MAGENTA:  # Only bold's brighter white has enough contrast on it.
            return _on(_BASIC_WHITE, hue.basic) | Style.BOLD
        return _on(_BASIC_WHITE if hue.basic in _DARK_BASICS else _BASIC_BLACK, hue.basic)

    def tint(self, hue: Hue) -> int:
        """White text on a dark shade of the colour."""
        return _on(_WHITE, hue.dark) if self.rich else self.text(hue)
