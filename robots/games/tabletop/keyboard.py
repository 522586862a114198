"""Which seats one keyboard speaks for, and their buzzers."""

from collections.abc import Collection, Sequence

from ...crt.input.keys import Key
from .rules import Seat

BUZZERS = "slxmeidk"


class Keyboard:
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
