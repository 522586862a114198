"""What a screen is good for, so that a program can choose the form that suits it."""

from typing import NamedTuple

from .controls import Controls
from .style import Style

_SLOW_BAUD = 38400  # Up to here, a screenful of decoration takes a good part of a second.
_VERY_SLOW_BAUD = 2400  # Up to here, a full screen takes eight seconds or more.
_CHEAP_BOLD_BAUD = 9600  # From here, turning bold on and off takes under a hundredth of a second.


class Abilities(NamedTuple):
    """What a screen can show and how slow its line is. Views choose their form by it."""

    colours: int = 0  # 0, 8, 16 or 256
    backgrounds: bool = False
    unicode: bool = False
    line_drawing: bool = False  # Unicode's, or the terminal's own
    reverse: bool = False
    slow: bool = False  # on a line so slow that decoration causes a visible delay
    very_slow: bool = False  # so slow that even decoration that is drawn only once takes too long
    underline: bool = False  # together with any other attribute
    on_line: bool = False  # on a line of any rate
    cheap_bold: bool = False  # it has bold, which adds little time to an update of scattered cells


ALL_ABILITIES = Abilities(
    256, backgrounds=True, unicode=True, line_drawing=True, reverse=True, underline=True
)


def abilities_of(controls: Controls) -> Abilities:
    appearance = controls.appearance
    moves_in_bold = (
        bool(appearance.attributes & Style.BOLD) and controls.description.move_in_attributes
    )
    return Abilities(
        controls.description.colours if appearance.coloured else 0,
        backgrounds=appearance.has_backgrounds,
        unicode=appearance.utf8,
        line_drawing=appearance.has_line_drawing,
        reverse=bool(appearance.attributes & Style.REVERSE),
        slow=controls.baud is not None and controls.baud <= _SLOW_BAUD,
        very_slow=controls.baud is not None and controls.baud <= _VERY_SLOW_BAUD,
        underline=bool(appearance.attributes & Style.UNDERLINE) and controls.description.ansi,
        on_line=controls.baud is not None,
        cheap_bold=moves_in_bold and (controls.baud is None or controls.baud >= _CHEAP_BOLD_BAUD),
    )
