"""The record of each chase game."""

from functools import partial

from ...engine.match import HINT, UNDO
from ...engine.savefile import END
from ...ui.game import EarlierRules, Game, Pace
from .earlier import EARLIER_CPM_RULES, first_version
from .help import ADVICE, BSD, CPM, CYLETH, EARLIER_CPM, MINEFIELD, UNIX, gnome_help
from .presentation import SONIC_KEYS, VI_KEYS, Presentation, field_size, window_field_size
from .referee import ChaseReferee
from .rules import ChaseRules, ChaseState, options_of
from .scene import ChaseScene
from .variants import VARIANTS
from .view import ChaseView

ChaseGame = Game[ChaseRules, ChaseState, ChaseReferee, ChaseView]

_NOT_THE_PLAYERS = ("relocate", "redeal", "tick", HINT, UNDO, END)
_USUAL = Presentation()


def _game(
    name: str, title: str, about: str, help_text: str, presentation: Presentation = _USUAL
) -> ChaseGame:
    return Game(
        name,
        title,
        rules={1: first_version(VARIANTS[name]), 2: ChaseRules},
        options=options_of(VARIANTS[name]),
        field_size=partial(field_size, VARIANTS[name], presentation),
        window_field_size=partial(window_field_size, VARIANTS[name], presentation),
        referee=ChaseReferee,
        view=lambda rules, abilities: ChaseView(rules, presentation, abilities),
        scene=ChaseScene,
        help=help_text + ADVICE,
        pace=Pace(0.25, {"next": 1.5}),
        about=about,
        is_players_move=lambda setup, move: move not in _NOT_THE_PLAYERS,
        level=lambda state: state.level,
        level_name=presentation.level_name,
        field_suffix=lambda rules: " scaled" if rules.is_scaled else "",
        autoplays=True,
    )


def _gnome(name: str, title: str, about: str) -> ChaseGame:
    return _game(name, title, about, gnome_help(VARIANTS[name]))


_ALL = (
    _game(
        "cpm",
        "ROBOTS for CP/M",
        "The original: lure the robots onto mines",
        CPM,
        Presentation(level_name="Round"),
    )._replace(
        rules={**EARLIER_CPM_RULES, 3: ChaseRules},
        earlier=EarlierRules(before_version=3, suffix=" 1984", help=EARLIER_CPM + ADVICE),
    ),
    _game("unix", "Unix robots (Daleks)", "Make them collide, and teleport when trapped", UNIX),
    _game(
        "cyleth",
        "Cyleth",
        "With fast teleports and a sonic screwdriver",
        CYLETH,
        Presentation(panel_width=21, keys=SONIC_KEYS),
    ),
    _game(
        "minefield",
        "Robot Minefield",
        "In real time: four robots that will not wait",
        MINEFIELD,
    ),
    # Its walls take 24 rows, which leaves none for a status line on the usual screen.
    _game(
        "bsd",
        "BSD robots",
        "As robots(6) plays, with vi's keys",
        BSD,
        Presentation("@", "+", side_status=True, keys=VI_KEYS),
    ),
    _gnome("gnome", "GNOME Robots", "Fast robots, and heaps that can be pushed"),
    _gnome("gnome-classic", "GNOME classic", "Ten more robots on each level, and no aids"),
    _gnome("gnome-safe", "GNOME safe moves", "Classic, but waiting earns safe teleports"),
    _gnome("gnome-easy", "GNOME easy", "A free safe teleport on each level"),
    _gnome("gnome-nightmare", "GNOME nightmare", "Nearly every robot is fast"),
)
GAMES = {game.name: game for game in _ALL}
