"""The forms of a Ricochet board that a terminal can show."""

from ...ui import theme
from .compact import Rows, Slabs
from .form import Form
from .grid import Grid


def forms_for(colours: theme.Theme) -> list[Form]:
    """The best first. A slow line has no time for the largest."""
    pitches = [(2, 4)] if colours.abilities.slow else [(4, 8), (3, 6), (2, 4)]
    forms: list[Form] = [Grid(colours, *pitch) for pitch in pitches]
    if colours.coloured and colours.abilities.unicode:
        forms.append(Slabs(colours))
    return [*forms, Rows(colours)]
