"""How one keyboard takes part in a board game: its seats, their buzzers, and their moves."""

from collections.abc import Collection, Sequence
from typing import Any

from ...crt.input.keys import Key
from ...engine.rules import Mover
from .dialog import Dialog
from .referee import TableReferee
from .rules import Seat

BUZZERS = "slxmeidk"


class KeyboardSeats:
    def __init__(self, seats: Sequence[Seat], only: Collection[int] | None = None) -> None:
        """It speaks for all the people at the table, unless `only` names its seats."""
        people = [number for number, seat in enumerate(seats) if not seat.level]
        self.seats = tuple(people if only is None else (n for n in people if n in only))

    @property
    def lone_seat(self) -> int | None:
        """The only seat, if there is just one. It needs no buzzer to be known by."""
        return self.seats[0] if len(self.seats) == 1 else None

    def buzzer_of(self, seat: int) -> str:
        """Empty for a seat that is played elsewhere."""
        return BUZZERS[self.seats.index(seat)] if seat in self.seats else ""

    def seat_buzzing(self, key: Key) -> int | None:
        return next((seat for seat in self.seats if self.buzzer_of(seat) == key), None)

    def buzzers_in_words(self) -> str:
        keys = [self.buzzer_of(seat).upper() for seat in self.seats]
        return (" or " if len(keys) < 3 else " ").join(keys)


class SeatInput:
    """That of the only keyboard, which speaks for the whole table."""

    shared = False  # with people at other terminals; the match's clock is then not this screen's

    def __init__(self, referee: TableReferee[Any, Any]) -> None:
        self._referee = referee

    def play(self, seat: Mover, move: str) -> None:
        """Raises Refused."""
        self._referee.play(seat, move)

    def go_on(self) -> None:
        """From a round's result."""
        self._referee.play(None, "next")

    def stop_thinking(self) -> None:
        self._referee.stop_thinking()

    def hurry(self) -> None:
        self._referee.hurry()

    def adjust_dialog(self, dialog: Dialog) -> Dialog:
        """The last word on what the screen says."""
        return dialog
