"""The record that describes a game. Code outside a game's folder learns of the game only here."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from ..crt.draw.abilities import Abilities
from ..crt.opening.option import Option
from ..crt.widgets.scene import Scene, Size
from ..engine.jobs import JobRunner
from ..engine.match import GameRules, Match
from ..engine.rules import GivenOptions, Setup, State
from .game_scene import GameHost, GameReferee, GameView

if TYPE_CHECKING:
    from .board_editor import BoardEditor
    from .lesson import Lesson


class Pace(NamedTuple):
    """The delays with which a replay shows a game's moves, in seconds."""

    usual: float
    by_move: Mapping[str, float]  # the moves that are shown sooner or later than usual

    def delay(self, move: str) -> float:
        return self.by_move.get(move, self.usual)


class EarlierRules(NamedTuple):
    """How a game keeps apart versions of its rules that played too differently to be compared."""

    before_version: int
    suffix: str  # ends the `field` of every score made with later rules
    help: str  # the instructions for a saved game that has the earlier rules


class Game(NamedTuple, Generic[GameRules, State, GameReferee, GameView]):
    """The record of one game: its names, its classes, and what the menus need to know of it."""

    name: str
    title: str
    # The rules, by version. A new game gets the highest, and a saved one keeps its own.
    rules: Mapping[int, Callable[[Setup], GameRules]]
    options: Mapping[str, Option]  # by name
    field_size: Callable[[Size], Size]  # for a new game on a screen of this size
    # The bool is True for a demonstration.
    referee: Callable[[Match[GameRules, State], bool, JobRunner], GameReferee]
    view: Callable[[GameRules, Abilities], GameView]
    scene: Callable[[GameHost, GameReferee, GameView], Scene]
    help: str  # each line is a paragraph
    pace: Pace
    about: str  # a line for the menu, of at most 45 characters
    level: Callable[[State], int]  # the level that a state has reached
    # False for what clocks and computers do, for choosing a deal, and for hints, undo and the end.
    is_players_move: Callable[[Setup, str], bool]
    level_name: str = "Round"  # what the game calls a level
    # Who has won what, in a few words. Lists show it for a match that has no score.
    tally: Callable[[State], str] = lambda state: ""
    # Follows the field's size in a score table's name, to part scores that cannot be compared.
    field_suffix: Callable[[GameRules], str] = lambda rules: ""
    earlier: EarlierRules | None = None
    window_field_size: Callable[[Size], Size] | None = None  # if it differs from `field_size`
    autoplays: bool = False  # whether `cpm-robots autoplay` can play it
    # Adds the players to the options, given the user's name and whether it is a demonstration.
    seat: Callable[[GivenOptions, str, bool], GivenOptions] = lambda options, player, demo: options
    seating_rows: Sequence[Option] = ()  # the rows of its form that ask who plays
    # Converts the values of those rows to the game's own options.
    seating: Callable[[GivenOptions], GivenOptions] = lambda values: {}
    lessons: "Callable[[], Sequence[Lesson]]" = tuple  # for Learn, in a game with several seats
    # Converts a board that a user typed to the form that a save holds. Raises SetupError.
    clean_board: Callable[[str], str] = lambda text: text
    editor: "Callable[[], BoardEditor[Any]] | None" = None
    seats: int = 1  # the most players in one match

    @property
    def menu_options(self) -> dict[str, Option]:
        """The rows of its form or page of options, by name."""
        options = (*self.seating_rows, *self.options.values())
        return {option.name: option for option in options if option.label}

    def marks(self, options: GivenOptions) -> list[str]:
        """The marks that a score gets for having been made with these options."""
        return [
            name.replace("_", "-")
            for name, option in self.options.items()
            if option.marks_score and options.get(name, option.usual) != option.usual
        ]

    def inapplicable(self, options: GivenOptions) -> list[Option]:
        """Those of the options that are given without the one that they need."""
        given = (option for name, option in self.options.items() if name in options)
        return [option for option in given if option.needs and not options.get(option.needs)]


AnyGame = Game[Any, Any, Any, Any]  # for code that serves every game
