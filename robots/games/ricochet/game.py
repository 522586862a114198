"""The record of Ricochet Robots."""

from functools import partial

from ...engine.options import option_names
from ...ui.game import Game
from ..tabletop.form import MARKED_OPTIONS, PACE, chip_counts, fill_seats, form_for
from ..tabletop.rules import MOST_SEATS
from .board import SIDE
from .editor import RicochetEditor
from .help import HELP
from .referee import RicochetReferee
from .rules import RicochetOptions, RicochetRulesV1, RicochetRulesV2, RicochetState
from .scene import RicochetScene
from .text import format_diagram, parse_diagram
from .view import RicochetView

_SWITCHES = {"clear_robot": "Clear robot", "no_turn": "No turn needed"}

GAME: Game[RicochetRulesV1, RicochetState, RicochetReferee, RicochetView] = Game(
    "ricochet",
    "Ricochet Robots",
    rules={1: RicochetRulesV1, 2: RicochetRulesV2},
    options=option_names(RicochetOptions),
    marked_options={**MARKED_OPTIONS, "clear_robot": False, "no_turn": False},
    field_size=lambda screen: (SIDE, SIDE),
    referee=RicochetReferee,
    view=RicochetView,
    scene=RicochetScene,
    help=HELP,
    pace=PACE,
    about="Slide robots to a target in the fewest moves",
    level=lambda state: state.round,
    tally=lambda state: chip_counts(state.chips),
    seat=fill_seats,
    form=partial(form_for, _SWITCHES),
    clean_board=lambda text: format_diagram(parse_diagram(text)),
    editor=RicochetEditor,
    seats=MOST_SEATS,
    switches=_SWITCHES,
)
GAMES = {GAME.name: GAME}
