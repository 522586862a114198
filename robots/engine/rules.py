"""The interface of a game's rules, and the seeded random numbers that rules use."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar

State = TypeVar("State")
Item = TypeVar("Item")

# Options by name, as the command line or a save gives them. `read_options` gives them their types.
GivenOptions = Mapping[str, object]
# Who makes a move: a seat's number, or None for the match itself, as with a tick or a redeal.
Mover = int | None


class Refused(Exception):  # noqa: N818
    """The rules do not allow a move. Nothing has changed, and the message tells the player why."""


class SetupError(Exception):
    """A game cannot start, because its name, an option, its board or the screen is unsuitable."""


class Setup(NamedTuple):
    """The starting conditions of a match. With the moves, they determine all of it."""

    game: str
    seed: int
    rows: int
    columns: int
    options: GivenOptions


class Rules(Protocol[State]):
    """One version of a game's rules. States are immutable, and a move is a short line of text."""

    seat_count: int
    allows_undo: bool

    def start(self) -> State: ...

    def apply(self, state: State, move: str) -> State:
        """The state after a move. Raises Refused."""

    def movers(self, state: State, move: str) -> Collection[Mover]:
        """The seats that may make a move, assuming that it is legal. May raise Refused."""

    def is_over(self, state: State) -> bool: ...

    def score(self, state: State) -> int | None:
        """The score for the score table, or None in a game between players."""

    def fingerprint(self, state: State) -> bytes:
        """The state as bytes, for a save's check values.

        They come from a fixed list of fields, and must be the same on every machine and in every
        release.
        """


class Dice:
    """A reproducible stream of random numbers, determined by a seed and the name of a draw.

    It uses only `Random.random()`, the one method whose sequence Python promises to keep.
    """

    def __init__(self, seed: int, draw: int | str) -> None:
        self._random = Random(f"{seed}/{draw}").random

    def fraction(self) -> float:
        return self._random()

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        pool = list(items)
        for index in range(count):
            other = index + self.below(len(pool) - index)
            pool[index], pool[other] = pool[other], pool[index]
        return pool[:count]
