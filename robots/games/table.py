"""What the two board games share: seats, chips, and the scoring of solo puzzles."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from .base import Refused, SetupError

MOST_SEATS = 8
LEVELS = ("easy", "medium", "hard")
PUZZLES = 10
PERFECT_POINTS = 10
_POINTS_PER_EXTRA_MOVE = 2


class Seat(NamedTuple):
    name: str
    level: str = ""  # a computer's; empty for a person


def _seats_from(options: Mapping[str, Any]) -> tuple[Seat, ...]:
    people = [Seat(str(name)) for name in options.get("players", ["You"])]
    levels = options.get("computer", [])
    for level in levels:
        if level not in LEVELS:
            raise SetupError(f"a computer's level is {', '.join(LEVELS)}, not {level}")
    seats = (*people, *(Seat(f"Bot{n}", level) for n, level in enumerate(levels, 1)))
    if options.get("solo"):
        if len(seats) != 1 or levels:
            raise SetupError("--solo is for one person; leave out the other players")
    elif not 2 <= len(seats) <= MOST_SEATS:
        raise SetupError(f"this game is for 2 to {MOST_SEATS}; add --computer easy, or use --solo")
    return seats


class _TableState(Protocol):
    @property
    def phase(self) -> str: ...

    @property
    def points(self) -> int: ...

    def __iter__(self) -> Iterator[object]: ...


State = TypeVar("State", bound=_TableState)


class TableGame(Generic[State]):
    """A game in phases. A move is a verb and its argument."""

    # What each verb does in each phase.
    moves: dict[tuple[str, str], Callable[[State, str], State]]

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.seats = _seats_from(options)
        self.solo = bool(options.get("solo"))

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
        return repr(tuple(state)).encode()


def leaders(chips: tuple[int, ...]) -> list[int]:
    return [seat for seat, held in enumerate(chips) if held == max(chips)]


def give(chips: tuple[int, ...], seat: int, count: int = 1) -> tuple[int, ...]:
    return tuple(held + count * (index == seat) for index, held in enumerate(chips))


def puzzle_points(moves: int, shortest: int) -> int:
    return max(1, PERFECT_POINTS - _POINTS_PER_EXTRA_MOVE * (moves - shortest))


def number_in(text: str, allowed: range, what: str) -> int:
    if not text.isdecimal() or int(text) not in allowed:
        raise Refused(f"{what} from {allowed[0]} to {allowed[-1]}")
    return int(text)
