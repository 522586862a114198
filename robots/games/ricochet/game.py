"""The record of Ricochet Robots."""

from ...engine.options import option_names
from ...ui.game import Game
from ..tabletop.game import MARKED_OPTIONS, common_fields
from ..tabletop.rules import PUZZLES
from .board import SIDE
from .editor import RicochetEditor
from .help import HELP
from .lessons import lessons
from .referee import RicochetReferee
from .rules import (
    BIDDING_SECONDS,
    MOST_LEAST,
    RicochetOptions,
    RicochetRulesV1,
    RicochetRulesV2,
    RicochetState,
)
from .scene import RicochetScene
from .text import format_diagram, parse_diagram
from .view import RicochetView

GAME: Game[RicochetRulesV1, RicochetState, RicochetReferee, RicochetView] = Game(
    "ricochet",
    "Ricochet Robots",
    rules={1: RicochetRulesV1, 2: RicochetRulesV2},
    options=option_names(RicochetOptions),
    marked_options={**MARKED_OPTIONS, "clear_robot": False, "no_turn": False},
    referee=RicochetReferee,
    view=RicochetView,
    scene=RicochetScene,
    help=HELP,
    lessons=lessons,
    about="Slide robots to a target in the fewest moves",
    clean_board=lambda text: format_diagram(parse_diagram(text)),
    editor=RicochetEditor,
    option_help={
        "chips": f"the chips that win at once, or the solo puzzles ({PUZZLES})",
        "least": f"with --solo, the fewest moves that a puzzle may need, at most {MOST_LEAST} (1)",
        "timer": f"the time left after the first bid ({BIDDING_SECONDS})",
    },
    **common_fields(
        SIDE, {"clear_robot": "Clear robot", "no_turn": "No turn needed"}, solo_only=("least",)
    ),
)
GAMES = {GAME.name: GAME}
