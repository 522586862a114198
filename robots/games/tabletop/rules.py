"""What the two board games share: seats, chips, and the scoring of solo puzzles."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from types import SimpleNamespace
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ...engine.options import Option, read_options
from ...engine.rules import Mover, Refused, Setup, SetupError
from ...engine.spelling import spell

MOST_SEATS = 8
LEVELS = ("easy", "medium", "hard")
PUZZLES = 10
PERFECT_POINTS = 10
POINTS_PER_HINT = 1
ADVICE = "advice"  # the move that counts a hint, in rules that charge for them
_POINTS_PER_EXTRA_MOVE = 2

# The options that both board games have. Only solo puzzles are scored, so the seating tells no
# scores apart, and neither does the timer, which they lack.
PLAYERS = Option("players", "the people at the keyboard", tuple, ("You",), "N|NAME,NAME", parse=str)
SEATING = (
    PLAYERS,
    Option(
        "computer",
        "opponents: easy, medium or hard",
        tuple,
        (),
        "LEVEL,LEVEL",
        parse=lambda text: text.lower().replace(",", " ").split(),
    ),
    Option("solo", "puzzles, scored against the shortest route"),
)
LEAST = Option(
    "least",
    "the fewest moves that a puzzle may need",
    int,
    1,
    bounds=(1, 30),
    label="Least moves",
    cycle=range(1, 9),
    marks_score=True,
)
BOARD = Option(
    "board", "your own board, as the edit command saves it", str, metavar="FILE", marks_score=True
)
# Each game adds the help of these two, and has its own number if none is given.
CHIPS = Option(
    "chips",
    kind=int,
    bounds=(1, 99),
    label="Chips or puzzles",
    cycle=(0, 1, 2, 3, 5, 8, 25),
    marks_score=True,
)
TIMER = Option("timer", kind=int, metavar="SECONDS", bounds=(1, 999))


class Seat(NamedTuple):
    """One player at a board game: a person or a computer."""

    name: str
    level: str = ""  # a computer's; empty for a person


def _seats_from(options: SimpleNamespace) -> tuple[Seat, ...]:
    people = [Seat(name) for name in options.players]
    levels = options.computer
    for level in levels:
        if level not in LEVELS:
            raise SetupError(f"a computer's level is {', '.join(LEVELS)}, not {level}")
    seats = (*people, *(Seat(f"Bot{n}", level) for n, level in enumerate(levels, 1)))
    if options.solo:
        if len(seats) != 1 or levels:
            raise SetupError("--solo is for one person; leave out the other players")
    elif not 2 <= len(seats) <= MOST_SEATS:
        raise SetupError(f"this game is for 2 to {MOST_SEATS}; add --computer easy, or use --solo")
    return seats


class TabletopState(Protocol):
    """The fields that the states of both board games have."""

    @property
    def phase(self) -> str: ...

    @property
    def points(self) -> int: ...

    @property
    def round(self) -> int: ...

    @property
    def chips(self) -> tuple[int, ...]: ...

    @property
    def hints(self) -> int: ...


State = TypeVar("State", bound=TabletopState)


class TabletopRules(ABC, Generic[State]):
    """The base of a board game's rules: its seats, and the moves that each phase allows.

    A move is a verb, perhaps followed by a space and an argument.
    """

    allows_undo = False
    thinking: str  # the phase in which everyone looks for a route
    goal: int  # the chips that win, or the number of solo puzzles
    # What each verb does in each phase.
    moves: dict[tuple[str, str], Callable[[State, str], State]]
    seatless_verbs: tuple[str, ...]  # the moves that the match makes itself
    calling_verb: str  # the move that buzzes or bids; its argument begins with the seat
    # The fields that a save's check value covers. Saved games depend on this list.
    checked: tuple[str, ...]

    def __init__(self, setup: Setup, declared: Iterable[Option]) -> None:
        self.options = options = read_options(declared, setup.options)
        self._seed = setup.seed
        self.seats = _seats_from(options)
        self.seat_count = len(self.seats)
        self.solo: bool = options.solo
        self.scored = self.solo  # A lesson turns this off.
        self.least: int = options.least

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def seconds_left(self, state: State) -> int | None:
        """The seconds left on the timer; None while no timer runs."""

    @abstractmethod
    def seat_showing(self, state: State) -> int | None:
        """The seat whose turn it is to show a route; None if it is no one player's turn."""

    def charges_for_hints(self, state: State) -> bool:
        return self.scored and (state.phase, ADVICE) in self.moves

    def movers(self, state: State, move: str) -> Collection[Mover]:
        verb, _, argument = move.partition(" ")
        if verb in self.seatless_verbs:
            return (None,)
        if verb == self.calling_verb:
            return (self.seat_in(argument.partition(" ")[0]),)
        showing = self.seat_showing(state)
        return (None, *range(self.seat_count)) if showing is None else (showing,)

    def seat_in(self, text: str) -> int:
        return number_in(text, range(self.seat_count), "Seats are")

    def apply(self, state: State, move: str) -> State:
        verb, _, argument = move.partition(" ")
        if (state.phase, verb) not in self.moves:
            raise Refused("Not now")
        return self.moves[state.phase, verb](state, argument)

    def is_over(self, state: State) -> bool:
        return state.phase == "over"

    def score(self, state: State) -> int | None:
        return state.points if self.solo else None

    def fingerprint(self, state: State) -> bytes:
        return spell(tuple(getattr(state, name) for name in self.checked)).encode()


RulesType = TypeVar("RulesType", bound=TabletopRules[Any])


def give(chips: tuple[int, ...], seat: int, count: int = 1) -> tuple[int, ...]:
    """The chip counts after a seat has been given `count` more."""
    return tuple(held + count * (index == seat) for index, held in enumerate(chips))


def puzzle_points(moves: int, shortest: int, hints: int = 0) -> int:
    lost = _POINTS_PER_EXTRA_MOVE * (moves - shortest) + POINTS_PER_HINT * hints
    return max(1, PERFECT_POINTS - lost)


def counted(count: int, noun: str = "move") -> str:
    """A number with its noun, as in "1 move" or "2 moves"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def number_in(text: str, allowed: range, what: str) -> int:
    """The number in `text`. Raises Refused, with a message that begins with `what`."""
    if not text.isdecimal() or int(text) not in allowed:
        raise Refused(f"{what} from {allowed[0]} to {allowed[-1]}")
    return int(text)
