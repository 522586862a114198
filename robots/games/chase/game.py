"""The record of each chase game."""

from functools import partial

from ...engine.match import HINT, UNDO
from ...engine.savefile import END
from ...ui.game import EarlierRules, Game, MenuOption, Pace
from .earlier import EARLIER_CPM_RULES, ChaseRulesV1
from .help import ADVICE, BSD, CPM, CYLETH, EARLIER_CPM, MINEFIELD, UNIX, gnome_help
from .presentation import SONIC_KEYS, VI_KEYS, Presentation, field_size, window_field_size
from .referee import ChaseReferee
from .rules import ChaseOptions, ChaseRules, ChaseState
from .scene import ChaseScene
from .variants import VARIANTS, Variant
from .view import ChaseView

ChaseGame = Game[ChaseRules, ChaseState, ChaseReferee, ChaseView]

# The other options leave no mark. `safe` refuses only what a careful player would not do,
# `auto_teleport` makes a move that the player could make, the deals of `race` are as random as any,
# `jump` changes only what is drawn, and with `practice` an undo is marked when it is used.
_MARKED_OPTIONS = {"level": 1, "fair": False, "growth": "exponential", "tick": 1}
_MENU_OPTIONS = {
    "level": MenuOption(
        "Start at", "Begin at a later round or level", (1, 2, 3, 5, 10, 15, 20, 30)
    ),
    "safe": MenuOption("Safe", "Refuse a fatal move while a safe one exists"),
    "practice": MenuOption("Practice", "z takes a move back"),
    "fair": MenuOption("Fair", "Deal only rounds that the computer can win"),
    "growth": MenuOption("Growth", "5, 25, 125 robots, or 5, 10, 15", ("exponential", "linear")),
    "tick": MenuOption("Seconds", "The time between the robots' steps", (1, 0.5, 0.25, 3, 2)),
    "auto_teleport": MenuOption("Auto-teleport", "Teleport when trapped"),
    "jump": MenuOption("Jump", "Skip the frames of a run or a wait"),
    "race": MenuOption("Race", "The same deals however you play; no hints"),
}
_NOT_THE_PLAYERS = ("relocate", "redeal", "tick", HINT, UNDO, END)
_USUAL = Presentation()


def _options(variant: Variant) -> tuple[str, ...]:
    """The names of the options that apply to a variant."""
    applies = {
        "level": not variant.real_time,
        "jump": not variant.real_time,
        "tick": variant.real_time,
        "fair": variant.relocation,
        "growth": variant.multiplies,
        "auto_teleport": variant.teleport,
    }
    return tuple(name for name in ChaseOptions._fields if applies.get(name, True))


def _game(
    name: str, title: str, about: str, help_text: str, presentation: Presentation = _USUAL
) -> ChaseGame:
    options = _options(VARIANTS[name])
    return Game(
        name,
        title,
        rules={1: ChaseRulesV1, 2: ChaseRules},
        options=options,
        marked_options=_MARKED_OPTIONS,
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
        menu_options={key: each for key, each in _MENU_OPTIONS.items() if key in options},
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
