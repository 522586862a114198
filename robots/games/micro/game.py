"""The record of Micro Robots."""

from functools import partial

from ...engine.options import option_names
from ...ui.game import Game
from ..tabletop.form import MARKED_OPTIONS, PACE, chip_counts, fill_seats, form_for
from ..tabletop.rules import MOST_SEATS
from .board import SIDE
from .editor import MicroEditor
from .help import HELP
from .referee import MicroReferee
from .rules import MicroOptions, MicroRulesV1, MicroRulesV2, MicroState
from .scene import MicroScene
from .text import format_board, parse_board
from .view import MicroView

_SWITCHES = {"expert": "Expert game", "practice": "Forgive bad steps"}

GAME: Game[MicroRulesV1, MicroState, MicroReferee, MicroView] = Game(
    "micro",
    "Micro Robots",
    rules={1: MicroRulesV1, 2: MicroRulesV2},
    options=option_names(MicroOptions),
    marked_options={**MARKED_OPTIONS, "expert": False},
    field_size=lambda screen: (SIDE, SIDE),
    referee=MicroReferee,
    view=MicroView,
    scene=MicroScene,
    help=HELP,
    pace=PACE,
    about="Leap by colour or number; find the way first",
    level=lambda state: state.round,
    tally=lambda state: chip_counts(state.chips),
    seat=fill_seats,
    form=partial(form_for, _SWITCHES),
    clean_board=lambda text: format_board(parse_board(text)),
    editor=MicroEditor,
    seats=MOST_SEATS,
    switches=_SWITCHES,
)
GAMES = {GAME.name: GAME}
