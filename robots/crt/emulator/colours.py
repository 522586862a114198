"""An emulator's palette and default colours, which a program can ask for and change."""

import re
from collections.abc import Callable

from ..draw.palette import BLACK, WHITE, rgb_of
from ..draw.style import Colour, Rendition, Rgb, rendition

# A slot is a number in the palette, or one of the two default colours, which come after it.
PALETTE = range(256)
FOREGROUND, BACKGROUND = 256, 257
# Those of X11's rgb.txt that are most often given to a cursor.
_NAMED = {
    "black": "#000000", "red": "#ff0000", "green": "#00ff00", "yellow": "#ffff00",
    "blue": "#0000ff", "magenta": "#ff00ff", "cyan": "#00ffff", "white": "#ffffff",
    "orange": "#ffa500", "purple": "#a020f0", "gray": "#bebebe", "grey": "#bebebe",
}  # fmt: skip
_SCALED = re.compile(r"rgb:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})")
_HIGH_BITS = re.compile(r"#((?:[0-9a-f]{3}){1,4})")


def parse_colour(text: str) -> Rgb | None:
    """Read X11's `rgb:R/G/B` or `#RGB`, with one to four digits in each part, or a name."""
    text = _NAMED.get(text.lower(), text)
    if scaled := _SCALED.fullmatch(text.lower()):
        return Rgb(*(int((part * 2)[:2], 16) for part in scaled.groups()))
    if high_bits := _HIGH_BITS.fullmatch(text.lower()):
        digits, width = high_bits[1], len(high_bits[1]) // 3
        parts = (digits[at : at + width] for at in range(0, len(digits), width))
        return Rgb(*(int((part + "0")[:2], 16) for part in parts))
    return None


def usual_colour(slot: int) -> Rgb:
    """xterm's palette, and light text on black as on a CRT."""
    return rgb_of({FOREGROUND: WHITE, BACKGROUND: BLACK}.get(slot, slot))


class ColourTable:
    """The colour in each slot: the one that the program set, or else the real screen's."""

    def __init__(self) -> None:
        self.changed: dict[int, Rgb] = {}
        self.real: Callable[[int], Rgb] = usual_colour
        self.shows_direct = True  # whether the real screen has direct colours

    def __getitem__(self, slot: int) -> Rgb:
        return self.changed.get(slot) or self.real(slot)

    def recoloured(self, style: int) -> int:
        """A style with the changed colours in it, since the real terminal's are never changed."""
        attributes, front, back = rendition(style)
        front, back = self._shown(front, FOREGROUND), self._shown(back, BACKGROUND)
        return Rendition(attributes, front, back).style

    def _shown(self, colour: Colour, default_slot: int) -> Colour:
        if isinstance(colour, Rgb):
            return colour
        return self.changed.get(default_slot if colour is None else colour, colour)
