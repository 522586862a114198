"""What playing the two board games shares: the clock, computers' turns, buzzers and hints."""

from abc import abstractmethod

from ...crt import Click
from ...crt.input.keys import Key
from ...records.match import HINT, Match
from ..game_scene import GameScene, Host
from ..loop import folded
from .view import BUZZERS, TableRules, TableState

_DEMO_PAUSE_SECONDS = 3.0
_EVENTUALLY = 10**6


class TableScene(GameScene):
    mouse = True
    _thinking: str  # the phase in which everyone looks for a route

    def __init__(self, host: Host, match: Match, rules: TableRules) -> None:
        super().__init__(host, match)
        self._table = rules
        self._has_computers = any(seat.level for seat in rules.seats)
        self._people = [n for n, seat in enumerate(rules.seats) if not seat.level]
        self.lone_person = self._people[0] if len(self._people) == 1 else None
        self.typed = ""
        self._hints_given = (0, 0)  # in which round, and how many

    @abstractmethod
    def computer_move(self, later: int = 0) -> str | None:
        """What a computer would do now, or `later` seconds from now."""

    @abstractmethod
    def seat_showing(self) -> int | None:
        """Whose turn it is, if it is one player's."""

    @abstractmethod
    def hints(self) -> list[str]:
        """This round's hints, the slightest first."""

    @abstractmethod
    def phase_key(self, key: Key) -> None: ...

    def _computer_is_showing(self) -> bool:
        seat = self.seat_showing()
        return seat is not None and bool(self._table.seats[seat].level)

    def running_period(self) -> float | None:
        state = self.match.state
        if self.host.demo and state.phase in ("lay", "result", "over"):
            return _DEMO_PAUSE_SECONDS
        thinking = self._has_computers and state.phase == self._thinking
        timed = self._table.seconds_left(state) is not None
        return 1.0 if thinking or timed or self._computer_is_showing() else None

    def tick(self) -> None:
        state: TableState = self.match.state
        if state.phase == "over":
            self.host.finish()
        elif state.phase in ("lay", "result"):
            self.play("shuffle" if state.phase == "lay" else "next")
        elif move := self.computer_move():
            self.play(move)
        elif not self._computer_is_showing():
            self.play("tick")

    def play(self, move: str) -> bool:
        phase = self.match.state.phase
        played = super().play(move)
        if self.match.state.phase != phase:
            self.typed, self.message, self.elapsed = "", "", 0
        return played

    def play_key(self, key: Key) -> None:
        key, phase = folded(key), self.match.state.phase
        if phase == "result":
            if key == "enter" or isinstance(key, Click):
                self.play("next")
        elif self._computer_is_showing():
            if key == "enter":
                self.tick()
        elif key == "a" and phase in (self._thinking, "show"):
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

    def stop_thinking(self) -> None:
        """The people have finished: let the clock run on, or pass if nobody will speak."""
        if self._table.seconds_left(self.match.state) is None and not self.computer_move(
            _EVENTUALLY
        ):
            self.play("pass")
        while self.match.state.phase == self._thinking:
            self.tick()

    def _hint(self) -> None:
        hints = self.hints()
        round_number, given = self._hints_given
        given = given if round_number == self.match.state.round else 0
        if hints and self.play(HINT):
            self._hints_given = self.match.state.round, given + 1
        self.message = hints[min(given, len(hints) - 1)] if hints else "No route found yet"
