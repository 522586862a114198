"""The record that describes a game. Code outside a game's folder learns of the game only here."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from ..crt.draw.abilities import Abilities
from ..crt.widgets.scene import Scene, Size
from ..engine.jobs import JobRunner
from ..engine.match import GameRules, Match
from ..engine.rules import GivenOptions, Setup, State
from .game_scene import GameHost, GameReferee, GameView

if TYPE_CHECKING:
    from ..crt.widgets.menu import Item
    from .board_editor import BoardEditor
    from .lesson import Lesson

Start = Callable[[GivenOptions], str | None]  # starts a game, or returns the reason why it cannot
Form = Callable[[], Sequence["Item"]]  # returns a menu's items, showing their current values


class Pace(NamedTuple):
    """The delays with which a replay shows a game's moves, in seconds."""

    usual: float
    by_move: Mapping[str, float]  # the moves that are shown sooner or later than usual

    def delay(self, move: str) -> float:
        return self.by_move.get(move, self.usual)


class MenuOption(NamedTuple):
    """An option as a game's page of options offers it. Choosing it selects its next value."""

    label: str
    about: str
    values: Sequence[object] = (False, True)  # the default comes first

    def in_words(self, value: object) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)

    def after(self, value: object) -> object:
        """The next value. The default follows the last, and any that is not in the list."""
        values = self.values
        return values[values.index(value) + 1] if value in values[:-1] else values[0]

    def offers(self, value: object) -> bool:
        """Whether it is one of the values. The types are compared too, since 1 equals True."""
        return any(value == each and type(value) is type(each) for each in self.values)


class FormChoices(NamedTuple):
    """What the user has chosen among a game's `menu_options`, and how a form changes that."""

    values: GivenOptions
    choose: Callable[[str, object], str | None]  # takes a name and a value; returns any note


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
    options: tuple[str, ...]  # the names of the options that it accepts
    # The options that change the deal, the rules or the clock, each with its default. A score
    # made with another value is marked, because it cannot be compared with the rest.
    marked_options: Mapping[str, object]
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
    menu_options: Mapping[str, MenuOption] = {}  # the rows of its `form` or page of options
    solo_only: tuple[str, ...] = ()  # the options that its rules refuse without the option `solo`
    # Adds the players to the options, given the user's name and whether it is a demonstration.
    seat: Callable[[GivenOptions, str, bool], GivenOptions] = lambda options, player, demo: options
    # Returns a menu that asks for what the options leave open, or None if they are complete.
    form: Callable[[GivenOptions, Start, FormChoices], Form | None] = lambda *_: None
    # Converts the values of the `menu_options` that say who plays to the game's own options.
    seating: Callable[[GivenOptions], GivenOptions] = lambda values: {}
    lessons: "Callable[[], Sequence[Lesson]]" = tuple  # for Learn, in a game that has a `form`
    # Converts a board that a user typed to the form that a save holds. Raises SetupError.
    clean_board: Callable[[str], str] = lambda text: text
    editor: "Callable[[], BoardEditor[Any]] | None" = None
    seats: int = 1  # the most players in one match
    switches: Mapping[str, str] = {}  # the labels of the yes-or-no options of a shared match
    option_help: Mapping[str, str] = {}  # for --help, where `menu_options` does not explain one

    def marks(self, options: GivenOptions) -> list[str]:
        """The marks that a score gets for having been made with these options."""
        return [
            name.replace("_", "-")
            for name, default in self.marked_options.items()
            if options.get(name, default) != default
        ]


AnyGame = Game[Any, Any, Any, Any]  # for code that serves every game
