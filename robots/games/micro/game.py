"""The record of Micro Robots."""

from ...ui.game import Game
from ..tabletop.game import common_fields
from .board import SIDE
from .editor import MicroEditor
from .help import HELP
from .lessons import lessons
from .referee import MicroReferee
from .rules import OPTIONS, MicroRulesV1, MicroRulesV2, MicroRulesV3, MicroState
from .scene import MicroScene
from .text import format_board, parse_board
from .view import MicroView

GAME: Game[MicroRulesV1, MicroState, MicroReferee, MicroView] = Game(
    "micro",
    "Micro Robots",
    rules={1: MicroRulesV1, 2: MicroRulesV2, 3: MicroRulesV3},
    referee=MicroReferee,
    view=MicroView,
    scene=MicroScene,
    help=HELP,
    lessons=lessons,
    about="Leap by colour or number; find the way first",
    clean_board=lambda text: format_board(parse_board(text)),
    editor=MicroEditor,
    **common_fields(SIDE, OPTIONS),
)
GAMES = {GAME.name: GAME}
