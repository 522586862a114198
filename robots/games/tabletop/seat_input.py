"""How one keyboard takes part in a board game: its seats, their buzzers, and their moves."""

from collections.abc import Collection, Sequence
from typing import Any

from ...crt.input.keys import Key
from ...engine.rules import Mover
from ...ui.key_layout import QWERTY
from .dialog import Dialog
from .referee import TabletopReferee
from .rules import Seat


class KeyboardSeats:
    """The seats that are played from one keyboard, and the buzzer key of each."""

    def __init__(self, seats: Sequence[Seat], only: Collection[int] | None = None) -> None:
        """By default the keyboard has every person's seat. `only` limits it to those seats."""
        self.buzzers = QWERTY.buzzers  # The scene sets those of the player's keyboard.
        people = [number for number, seat in enumerate(seats) if not seat.level]
        self.seats = tuple(people if only is None else (n for n in people if n in only))

    @property
    def lone_seat(self) -> int | None:
        """The keyboard's seat, if it has just one. Its player can call without a buzzer."""
        return self.seats[0] if len(self.seats) == 1 else None

    def buzzer_of(self, seat: int) -> str:
        """A seat's buzzer key; empty for a seat that is not played from this keyboard."""
        return self.buzzers[self.seats.index(seat)] if seat in self.seats else ""

    def seat_buzzing(self, key: Key) -> int | None:
        return next((seat for seat in self.seats if self.buzzer_of(seat) == key), None)

    def buzzers_in_words(self) -> str:
        keys = [self.buzzer_of(seat).upper() for seat in self.seats]
        return (" or " if len(keys) < 3 else " ").join(keys)


class SeatInput:
    """Passes a scene's moves to the referee, when all the people share one keyboard.

    The server replaces it with a subclass for a player who has a terminal of their own.
    """

    # Whether people at other terminals play too. If so, the scene does not run the match's clock.
    shared = False

    def __init__(self, referee: TabletopReferee[Any, Any]) -> None:
        self._referee = referee

    def play(self, seat: Mover, move: str) -> None:
        """Raises Refused."""
        self._referee.play(seat, move)

    def has_save_failed(self) -> bool:
        return bool(self._referee.match.save_error)

    def go_on(self) -> None:
        """Leave a round's result for the next round."""
        self._referee.play(None, "next")

    def stop_thinking(self) -> None:
        self._referee.stop_thinking()

    def hurry(self) -> None:
        self._referee.hurry()

    def adjust_dialog(self, dialog: Dialog) -> Dialog:
        """The dialog to be drawn in place of the scene's own."""
        return dialog
