"""The record of Micro Robots."""

from functools import partial

from ...games.micro.board import SIDE, format_board, parse_board
from ...games.micro.rules import Micro, MicroOptions, State
from ...games.micro.strict import StrictMicro
from ...games.options import option_names
from ...games.table import MOST_SEATS
from ...records.referees.micro import MicroReferee
from ..game import Game, Pace
from ..table.form import fill_seats, form_for
from .editor import MicroEditor
from .help import HELP
from .scene import MicroScene
from .view import MicroView

_SWITCHES = {"expert": "Expert game", "practice": "Forgive bad steps"}

GAME: Game[Micro, State, MicroReferee, MicroView] = Game(
    "micro",
    "Micro Robots",
    rules={1: Micro, 2: StrictMicro},
    options=option_names(MicroOptions),
    field_size=lambda screen: (SIDE, SIDE),
    referee=MicroReferee,
    view=MicroView,
    scene=MicroScene,
    help=HELP,
    pace=Pace(move=0.8, tick=0.05),
    about="Leap by colour or number; find the way first",
    level=lambda state: state.round,
    chips=lambda state: state.chips,
    seat=fill_seats,
    form=partial(form_for, _SWITCHES),
    clean_board=lambda text: format_board(parse_board(text)),
    editor=MicroEditor,
    seats=MOST_SEATS,
    switches=_SWITCHES,
)
