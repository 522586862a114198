"""The record of Ricochet Robots."""

from ...ui.game import Game
from ..tabletop.game import common_fields
from .board import SIDE
from .editor import RicochetEditor
from .help import HELP
from .lessons import lessons
from .referee import RicochetReferee
from .rules import OPTIONS, RicochetRulesV1, RicochetRulesV2, RicochetState
from .scene import RicochetScene
from .text import format_diagram, parse_diagram
from .view import RicochetView

GAME: Game[RicochetRulesV1, RicochetState, RicochetReferee, RicochetView] = Game(
    "ricochet",
    "Ricochet Robots",
    rules={1: RicochetRulesV1, 2: RicochetRulesV2},
    referee=RicochetReferee,
    view=RicochetView,
    scene=RicochetScene,
    help=HELP,
    lessons=lessons,
    about="Slide robots to a target in the fewest moves",
    clean_board=lambda text: format_diagram(parse_diagram(text)),
    editor=RicochetEditor,
    **common_fields(SIDE, OPTIONS),
)
GAMES = {GAME.name: GAME}
