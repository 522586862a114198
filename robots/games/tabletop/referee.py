"""What the board games' referees share: a clock of seconds, and the computers' turns."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from ...engine.referee import Referee
from ...engine.rules import Mover
from .rules import RulesType, State

_DEMO_PAUSE_SECONDS = 3.0
_EVENTUALLY = 10**6


class Turn(NamedTuple):
    """The round, the phase and the seat that is showing. A change in any begins a new turn."""

    round: int
    phase: str
    seat_showing: int | None


class TabletopReferee(Referee[RulesType, State]):
    """Runs a board game's match in time: it ticks each second and moves for the computers."""

    # The phases that wait for a person, and the move that a demonstration makes in each.
    _demo_moves: ClassVar[Mapping[str, str]] = {"result": "next"}

    @abstractmethod
    def _computer_move(self, later: int = 0) -> str | None:
        """What a computer would do now, or `later` seconds from now."""

    @property
    def is_solving(self) -> bool:
        """Whether the shortest route is still being looked for."""
        return False

    @property
    def turn(self) -> Turn:
        return Turn(self.state.round, self.state.phase, self.rules.seat_showing(self.state))

    @property
    def bids(self) -> object:
        """The bids so far, in a game that has them. A caller only compares them for a change."""
        return None

    def set_up(self) -> None:
        """Make at random the choices that the players would make together before round 1."""

    def computer_is_showing(self) -> bool:
        seat = self.rules.seat_showing(self.state)
        return seat is not None and bool(self.rules.seats[seat].level)

    def play(self, seat: Mover, move: str) -> None:
        phase = self.state.phase
        super().play(seat, move)
        if self.state.phase != phase:
            self._restart_period()

    def hurry(self) -> None:
        """Have a computer that is showing its route make its next move now."""
        if self.computer_is_showing():
            self._step()

    def stop_thinking(self) -> None:
        """End the thinking phase at once, because no person has more to say.

        The remaining seconds are played out. If no timer runs and no computer would ever call, the
        round is passed.
        """
        if self.state.phase != self.rules.thinking:
            return
        if self.rules.seconds_left(self.state) is None and not self._computer_move(_EVENTUALLY):
            self.play(None, "pass")
        while self.state.phase == self.rules.thinking:
            self._step()

    def _period(self) -> float | None:
        phase = self.state.phase
        if self.match.ended:
            return None
        if self.demo and (phase == "over" or phase in self._demo_moves):
            return _DEMO_PAUSE_SECONDS
        thinking = phase == self.rules.thinking and any(seat.level for seat in self.rules.seats)
        timed = self.rules.seconds_left(self.state) is not None
        return 1.0 if thinking or timed or self.computer_is_showing() else None

    def _step(self) -> None:
        phase = self.state.phase
        if phase == "over":
            self.wants_next_game = True
        elif phase in self._demo_moves:
            self.play(None, self._demo_moves[phase])
        elif move := self._computer_move():
            (seat,) = self.rules.movers(self.state, move)
            self.play(seat, move)
        elif not self.computer_is_showing():
            self.play(None, "tick")
