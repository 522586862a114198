"""What playing the two board games shares: one keyboard for all, buzzers and hints."""

from abc import abstractmethod
from typing import Any, TypeVar

from ...crt import Click
from ...crt.input.keys import Key
from ...games.table import TableState
from ...records.match import HINT
from ...records.referees.table import TableReferee
from ..game_scene import GameScene, GameView, Host
from ..loop import folded
from .view import BUZZERS

Referee = TypeVar("Referee", bound=TableReferee[Any, Any])


class TableScene(GameScene[Referee, GameView]):
    mouse = True

    def __init__(self, host: Host, referee: Referee, view: GameView) -> None:
        super().__init__(host, referee, view)
        self._people = [n for n, seat in enumerate(referee.rules.seats) if not seat.level]
        self.lone_person: int | None = self._people[0] if len(self._people) == 1 else None
        self.typed = ""
        self._phase_seen = self._state.phase
        self._hints_given = (0, 0)  # in which round, and how many

    @property
    @abstractmethod
    def _state(self) -> TableState: ...

    @abstractmethod
    def hints(self) -> list[str]:
        """This round's hints, the slightest first."""

    @abstractmethod
    def phase_key(self, key: Key) -> None: ...

    def play(self, move: str) -> bool:
        """Make a move for whoever is showing. With nobody showing, it is the whole table's."""
        return self.play_as(self.referee.rules.seat_showing(self._state), move)

    def catch_up(self) -> None:
        super().catch_up()
        if self._state.phase != self._phase_seen:
            self._phase_seen, self.typed, self.message = self._state.phase, "", ""

    def play_key(self, key: Key) -> None:
        key, phase = folded(key), self._state.phase
        if phase == "result":
            if key == "enter" or isinstance(key, Click):
                self.play("next")
        elif self.referee.computer_is_showing():
            if key == "enter":
                self.referee.hurry()
        elif key == "a" and phase in (self.referee.rules.thinking, "show"):
            self._hint()
        elif phase != "over":
            self.phase_key(key)

    def buzzer(self, key: Key) -> int | None:
        """The seat whose buzzer this is."""
        if isinstance(key, Click):
            return self.lone_person
        return next((n for n in self._people if BUZZERS[n] == key), None)

    def type_number(self, key: Key) -> int | None:
        """Add to the number being typed, and return it once Return is pressed."""
        if key in ("backspace", "left"):
            self.typed = self.typed[:-1]
        elif isinstance(key, str) and key.isdecimal():
            self.typed = (self.typed + key)[-2:]
        elif key == "enter" and self.typed:
            number, self.typed = int(self.typed), ""
            return number
        return None

    def _hint(self) -> None:
        hints = self.hints()
        round_number, given = self._hints_given
        given = given if round_number == self._state.round else 0
        if hints and self.play(HINT):
            self._hints_given = self._state.round, given + 1
        self.message = hints[min(given, len(hints) - 1)] if hints else "No route found yet"
