"""xterm's 256 colours, and the nearest of them to any other."""

import math

from .style import Rgb

# xterm's defaults, from its XTerm-col.ad and 256colres.pl (unchecked). Users change the first 16.
_FIRST = (
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 "
    "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
)
_LEVELS = (0, 95, 135, 175, 215, 255)
_CUBE, _GREYS = 16, 232
_GREY_SPREAD = 40  # a colour whose parts are this close together is a grey
BLACK, WHITE, DARK_GREY, BRIGHT = 0, 7, 8, 8


def rgb_of(colour: int | Rgb) -> Rgb:
    if isinstance(colour, Rgb):
        return colour
    if colour < _CUBE:
        return Rgb(*bytes.fromhex(_FIRST.split()[colour]))
    if colour < _GREYS:
        number = colour - _CUBE
        return Rgb(_LEVELS[number // 36], _LEVELS[number // 6 % 6], _LEVELS[number % 6])
    level = 8 + 10 * (colour - _GREYS)
    return Rgb(level, level, level)


def brightness(colour: int | Rgb) -> float:
    red, green, blue = rgb_of(colour)
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255


def _nearest(wanted: Rgb, numbers: list[int]) -> int:
    return min(numbers, key=lambda number: math.dist(wanted, rgb_of(number)))


def nearest_of_256(colour: Rgb) -> int:
    red, green, blue = (min(range(6), key=lambda n: abs(_LEVELS[n] - part)) for part in colour)
    grey = min(23, max(0, round((sum(colour) / 3 - 8) / 10)))
    return _nearest(colour, [_CUBE + 36 * red + 6 * green + blue, _GREYS + grey])


def nearest_of_16(colour: Rgb) -> int:
    """The hue is kept, since plain distance would turn every pale colour grey."""
    low, high = min(colour), max(colour)
    if high - low < _GREY_SPREAD:
        return _nearest(colour, [BLACK, DARK_GREY, WHITE, WHITE + BRIGHT])
    hue = sum(1 << bit for bit, part in enumerate(colour) if part > (low + high) / 2)
    return _nearest(colour, [hue, hue + BRIGHT])
