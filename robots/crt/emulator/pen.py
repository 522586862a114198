"""The pen: the style that text is printed in, and how SGR changes it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Final

from ..draw.style import Colour, Rendition, Rgb, Style, rendition
from .traits import Traits

# The emulator keeps three flags of its own in a style. No frame that it gives out has them.
# An attribute cell is a magic cookie: its attributes last as far as the next such cell.
ATTRIBUTE_CELL: Final = 1 << 61
PROTECTED: Final = 1 << 62
HIDDEN: Final = 1 << 63
CELL_FLAGS: Final = ATTRIBUTE_CELL | PROTECTED | HIDDEN
ALL_STYLES: Final = -1
_MODERN_STYLES = Style.ITALIC | Style.STRIKE  # Only an emulator has these.

_ON = {
    1: Style.BOLD, 2: Style.DIM, 4: Style.UNDERLINE, 5: Style.BLINK, 6: Style.BLINK,
    7: Style.REVERSE, 21: Style.UNDERLINE, 3: Style.ITALIC, 8: HIDDEN, 9: Style.STRIKE,
}  # fmt: skip
_OFF = {
    22: Style.BOLD | Style.DIM, 23: Style.ITALIC, 24: Style.UNDERLINE, 25: Style.BLINK,
    27: Style.REVERSE, 28: HIDDEN, 29: Style.STRIKE,
}  # fmt: skip
_ITALIC_AS_REVERSE = {3: 7, 23: 27}
_FOREGROUND, _BACKGROUND, _UNDERLINE_COLOUR = 38, 48, 58
_INDEXED, _DIRECT = 5, 2
_LARGEST_PARAMETER = 65535
_FONTS = {0: False, 10: False, 11: True, 12: True}


def parameter_value(text: str) -> int:
    """A parameter's value; 0 if it is left out."""
    return min(int(text), _LARGEST_PARAMETER) if text.isdecimal() else 0


@lru_cache(1024)
def apply_sgr(pen: int, graphics: bool, parameters: str, traits: Traits) -> tuple[int, bool]:
    """The pen after SGR on this terminal, and whether the font is then the line-drawing set."""
    attributes, front, back = rendition(pen)
    attributes |= pen & HIDDEN
    fields = iter(parameters.split(";"))
    for field in fields:
        code, *parts = map(parameter_value, field.split(":"))
        if traits.italic_highlights:
            code = _ITALIC_AS_REVERSE.get(code, code)
        if traits.fonts:
            graphics = _FONTS.get(code, graphics)
        if code == 0:
            attributes, front, back = Style.PLAIN, None, None
        elif code in _OFF or (code, parts) == (4, [0]):
            attributes &= ~_OFF.get(code, Style.UNDERLINE)
        elif code in _ON:
            attributes |= _ON[code]
        elif code in (_FOREGROUND, _BACKGROUND, _UNDERLINE_COLOUR):
            # With colons, a direct colour may begin with the number of its colour space.
            parts = [parts[0], *parts[2:]] if len(parts) > 4 else parts
            colour = _extended_colour(iter(parts) if parts else map(parameter_value, fields))
            front = colour if code == _FOREGROUND else front
            back = colour if code == _BACKGROUND else back
        elif code // 10 in (3, 9):
            front = _basic_colour(code)
        elif code // 10 in (4, 10):
            back = _basic_colour(code)
    if not traits.modern:
        attributes &= ~_MODERN_STYLES
    style = Rendition(attributes, front, back).style if traits.colour else attributes
    return style | pen & PROTECTED, graphics


def with_ice_colours(style: int) -> int:
    """The style as it looks where the blink attribute selects a bright background."""
    attributes, front, back = rendition(style)
    if attributes & Style.BLINK and not isinstance(back, Rgb):
        back = (back or 0) | 8 if (back or 0) < 8 else back
    return Rendition(attributes & ~Style.BLINK, front, back).style


def _basic_colour(code: int) -> Colour:
    return None if code % 10 > 7 else code % 10 + (8 if code >= 90 else 0)


def _extended_colour(numbers: Iterator[int]) -> Colour:
    kind = next(numbers, 0)
    values = [min(value, 255) for value in islice(numbers, {_INDEXED: 1, _DIRECT: 3}.get(kind, 0))]
    if kind == _DIRECT and len(values) == 3:
        return Rgb(*values)
    return values[0] if kind == _INDEXED and values else None
