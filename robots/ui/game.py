"""The one record of a game. Nothing else knows one game from another."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from ..crt.draw.abilities import Abilities
from ..engine.jobs import JobRunner
from ..engine.match import GameRules, Match
from ..engine.rules import GivenOptions, Setup, State
from .game_scene import GameHost, GameReferee, GameView
from .scene import Scene, Size

if TYPE_CHECKING:
    from .board_editor import BoardEditor
    from .menu import Item

Start = Callable[[GivenOptions], str | None]  # starts a game, or says why it cannot
Form = Callable[[], Sequence["Item"]]  # a menu's items, as they now stand


class Pace(NamedTuple):
    """Seconds before a move in a replay."""

    move: float
    tick: float


class Game(NamedTuple, Generic[GameRules, State, GameReferee, GameView]):
    name: str
    title: str
    # By version. A new game gets the highest, and a saved one keeps its own.
    rules: Mapping[int, Callable[[Setup], GameRules]]
    options: tuple[str, ...]  # the fields of its rules' options that apply to it
    field_size: Callable[[Size], Size]  # for a new game on a screen of this size
    referee: Callable[[Match[GameRules, State], bool, JobRunner], GameReferee]  # is it a demo?
    view: Callable[[GameRules, Abilities], GameView]
    scene: Callable[[GameHost, GameReferee, GameView], Scene]
    help: str  # a line is a paragraph
    pace: Pace
    about: str  # a line for the menu, of at most 45 characters
    level: Callable[[State], int]  # how far a game has got
    level_name: str = "Round"  # what its levels are called
    chips: Callable[[State], Sequence[int]] = lambda state: ()  # by seat, where there is no score
    autoplays: bool = False
    # The options with the seats filled, given the player's name and whether it is a demo.
    seat: Callable[[GivenOptions, str, bool], GivenOptions] = lambda options, player, demo: options
    # A menu that asks for what the options leave open, if they leave anything.
    form: Callable[[GivenOptions, Start], Form | None] = lambda options, start: None
    # A typed board in the form that a save keeps. Raises SetupError.
    clean_board: Callable[[str], str] = lambda text: text
    editor: "Callable[[], BoardEditor[Any]] | None" = None
    seats: int = 1  # the most who can share a match
    switches: Mapping[str, str] = {}  # the yes-or-no options of a table, with their labels


AnyGame = Game[Any, Any, Any, Any]  # its parts fit one another, whichever they are
