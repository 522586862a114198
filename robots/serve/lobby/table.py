"""A board game's match, shared. Nobody moves for another, and nobody is waited for without end."""

import math
from collections.abc import Sequence
from typing import Any

from ...engine.jobs import JobRunner
from ...engine.match import HINT, UNDO, AnyMatch
from ...engine.rules import Refused
from ...engine.savefile import END
from ...games.tabletop.referee import TableReferee
from .shared_game import PATIENCE, Player, SharedGame, Stage

_WARNING_SECONDS = 30  # A long wait is counted down only from here, to spare slow lines.


class Table(SharedGame):
    """A player's place in the list is their seat."""

    def __init__(
        self, players: Sequence[Player], match: AnyMatch, jobs: JobRunner, now: float
    ) -> None:
        super().__init__(players, [match], now)
        self.referee: TableReferee[Any, Any] = self.game.referee(match, False, jobs)
        self.referee.set_up()
        self._turn, self._turn_began = self.referee.turn, 0.0
        self._bids = self.referee.bids

    @property
    def is_over(self) -> bool:
        return self.referee.match.over

    @property
    def progress(self) -> str:
        return f"round {self.referee.state.round}"

    def stamp(self) -> object:
        return super().stamp(), self.referee.is_solving

    def play(self, player: Player, move: str) -> None:
        """A move that is this player's alone. Raises Refused."""
        referee = self.referee
        if self.stage is not Stage.PLAYING:
            raise Refused("Not yet")
        if move in (HINT, UNDO, END) or None in referee.rules.movers(referee.state, move):
            raise Refused("That is for the whole table")
        referee.play(self.players.index(player), move)
        self._take_note()

    def _play_on(self) -> None:
        referee = self.referee
        referee.advance(self.clock)
        self._take_note()
        if self.is_over or self.stage is not Stage.PLAYING:
            return
        showing = referee.rules.seat_showing(referee.state)
        late = self._time_left() <= 0
        if showing is not None:
            gone = showing < len(self.players) and not self.players[showing].code
            if (late or gone) and referee.rules.seconds_left(referee.state) is None:
                referee.play(showing, "pass")
        elif referee.state.phase == "result":
            if late or not self.not_ready:
                referee.play(None, "next")
        elif late:
            referee.play(None, "pass")
        elif not self.not_ready:
            referee.stop_thinking()
        self._take_note()

    def _take_note(self) -> None:
        turn, bids = self.referee.turn, self.referee.bids
        if (turn, bids) != (self._turn, self._bids):  # A new bid may change anybody's mind.
            self.ready.clear()
        if turn != self._turn:
            self._turn_began = self.clock
        if turn.round != self._turn.round:
            self._enter(Stage.SETTING)
        self._turn, self._bids = turn, bids

    def _time_left(self) -> float:
        rules, state = self.referee.rules, self.referee.state
        if rules.seconds_left(state) is not None:
            return math.inf
        limits = {rules.thinking: PATIENCE.thinking, "result": PATIENCE.result}
        return self._turn_began + limits.get(state.phase, PATIENCE.showing) - self.clock

    def seconds_left(self) -> int | None:
        left = self._time_left()
        if self.is_over or self.delay or left > _WARNING_SECONDS:
            return None
        return max(0, math.ceil(left))

    def close(self) -> None:
        self.referee.close()
        super().close()
