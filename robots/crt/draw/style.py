"""How a cell looks. A style is one number, so that styles join with `|` and compare quickly."""

from functools import lru_cache
from typing import Final, NamedTuple

from ..errors import CrtError

# The seven usual colours have the lowest bits. Any other is a code in a field of its own:
# its number plus one, or _DIRECT with 24 bits of red, green and blue.
_USUAL = 7
_DIRECT = 1 << 24
_FIELD = (1 << 25) - 1
_FOREGROUND_SHIFT, _BACKGROUND_SHIFT = 8, 33


class Rgb(NamedTuple):
    """A direct colour, with each part from 0 to 255."""

    red: int
    green: int
    blue: int


# A number in the palette of 256, a direct colour, or None for the terminal's own.
Colour = int | Rgb | None


class Style:
    """A colour, a background and any attributes, joined by `|`."""

    PLAIN: Final = 0
    BLACK: Final = 1 << _FOREGROUND_SHIFT
    RED: Final = 1
    GREEN: Final = 2
    YELLOW: Final = 3
    BLUE: Final = 4
    MAGENTA: Final = 5
    CYAN: Final = 6
    WHITE: Final = 7
    BOLD: Final = 8
    HIGHLIGHT: Final = 16
    REVERSE: Final = HIGHLIGHT
    DIM: Final = 32
    UNDERLINE: Final = 64
    BLINK: Final = 128
    ITALIC: Final = 1 << 59
    STRIKE: Final = 1 << 60

    @staticmethod
    def colour(number: int) -> int:
        """A colour of xterm's palette: 0 to 7, their bright forms to 15, and others to 255."""
        _check_range(number)
        return Rendition(foreground=number).style

    @staticmethod
    def rgb(red: int, green: int, blue: int) -> int:
        _check_range(red, green, blue)
        return Rendition(foreground=Rgb(red, green, blue)).style

    @staticmethod
    def background(colour: int) -> int:
        """That colour behind the text, as in `Style.background(Style.BLUE)`."""
        if not isinstance(colour, int) or colour & _ATTRIBUTES or colour < 0:
            raise CrtError("a background is a colour, as in Style.background(Style.colour(17))")
        return Rendition(background=rendition(colour).foreground).style


# The cell is in the terminal's line-drawing set. Only frames fitted to a terminal have this.
GRAPHIC: Final = 1 << 58
_ATTRIBUTES = Style.BOLD | Style.HIGHLIGHT | Style.DIM | Style.UNDERLINE | Style.BLINK | GRAPHIC
_ATTRIBUTES |= Style.ITALIC | Style.STRIKE
# A blank looks the same in any two styles that have none of these.
SHOWS_ON_BLANK: Final = (
    Style.HIGHLIGHT | Style.UNDERLINE | Style.STRIKE | GRAPHIC | _FIELD << _BACKGROUND_SHIFT
)


class Rendition(NamedTuple):
    """A style taken apart into its attributes and its two colours."""

    attributes: int = Style.PLAIN
    foreground: Colour = None
    background: Colour = None

    @property
    def style(self) -> int:
        front = self.foreground
        usual = front if isinstance(front, int) and front <= _USUAL else 0
        foreground = usual or _code(front) << _FOREGROUND_SHIFT
        return self.attributes | foreground | _code(self.background) << _BACKGROUND_SHIFT


@lru_cache(4096)
def rendition(style: int) -> Rendition:
    return Rendition(
        style & _ATTRIBUTES,
        style & _USUAL or _colour(style >> _FOREGROUND_SHIFT & _FIELD),
        _colour(style >> _BACKGROUND_SHIFT & _FIELD),
    )


def _code(colour: Colour) -> int:
    if isinstance(colour, Rgb):
        return _DIRECT | int.from_bytes(colour)
    return 0 if colour is None else colour + 1


def _colour(code: int) -> Colour:
    if code & _DIRECT:
        return Rgb(*(code - _DIRECT).to_bytes(3))
    return (code - 1) % 256 if code else None


def _check_range(*numbers: int) -> None:
    if not all(isinstance(number, int) and 0 <= number <= 255 for number in numbers):
        raise CrtError("a colour's numbers must be whole, from 0 to 255")
