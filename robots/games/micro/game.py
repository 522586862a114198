"""The record of Micro Robots."""

from ...engine.options import option_names
from ...ui.game import Game
from ..tabletop.game import MARKED_OPTIONS, common_fields
from ..tabletop.rules import PUZZLES
from .board import SIDE
from .editor import MicroEditor
from .help import HELP
from .lessons import lessons
from .referee import MicroReferee
from .rules import (
    DEMONSTRATION_SECONDS,
    WINNING_CHIPS,
    MicroOptions,
    MicroRulesV1,
    MicroRulesV2,
    MicroState,
)
from .scene import MicroScene
from .text import format_board, parse_board
from .view import MicroView

GAME: Game[MicroRulesV1, MicroState, MicroReferee, MicroView] = Game(
    "micro",
    "Micro Robots",
    rules={1: MicroRulesV1, 2: MicroRulesV2},
    options=option_names(MicroOptions),
    marked_options={**MARKED_OPTIONS, "expert": False},
    referee=MicroReferee,
    view=MicroView,
    scene=MicroScene,
    help=HELP,
    lessons=lessons,
    about="Leap by colour or number; find the way first",
    clean_board=lambda text: format_board(parse_board(text)),
    editor=MicroEditor,
    option_help={
        "practice": "refuse a forbidden step, at no cost",
        "chips": f"the chips that win ({WINNING_CHIPS}), or the solo puzzles ({PUZZLES})",
        "timer": f"the time to show a route ({DEMONSTRATION_SECONDS})",
    },
    **common_fields(SIDE, {"expert": "Expert game", "practice": "Forgive bad steps"}),
)
GAMES = {GAME.name: GAME}
