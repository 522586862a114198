"""The record of Ricochet Robots."""

from functools import partial

from ...games.options import option_names
from ...games.ricochet.board import SIDE
from ...games.ricochet.rules import FirstRicochet, Ricochet, RicochetOptions, State
from ...games.ricochet.text import format_layout, parse_layout
from ...games.table import MOST_SEATS
from ...records.referees.ricochet import RicochetReferee
from ..game import Game, Pace
from ..table.form import fill_seats, form_for
from .editor import RicochetEditor
from .help import HELP
from .scene import RicochetScene
from .view import RicochetView

_SWITCHES = {"clear_robot": "Clear robot", "no_turn": "No turn needed"}

GAME: Game[FirstRicochet, State, RicochetReferee, RicochetView] = Game(
    "ricochet",
    "Ricochet Robots",
    rules={1: FirstRicochet, 2: Ricochet},
    options=option_names(RicochetOptions),
    field_size=lambda screen: (SIDE, SIDE),
    referee=RicochetReferee,
    view=RicochetView,
    scene=RicochetScene,
    help=HELP,
    pace=Pace(move=0.8, tick=0.05),
    about="Slide robots to a target in the fewest moves",
    level=lambda state: state.round,
    chips=lambda state: state.chips,
    seat=fill_seats,
    form=partial(form_for, _SWITCHES),
    clean_board=lambda text: format_layout(parse_layout(text)),
    editor=RicochetEditor,
    seats=MOST_SEATS,
    switches=_SWITCHES,
)
