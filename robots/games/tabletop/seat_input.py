"""How one keyboard reaches a board game's match."""

from typing import Any

from ...engine.rules import Mover
from .dialog import Talk
from .referee import TableReferee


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

    def amend(self, talk: Talk) -> Talk:
        """The last word on what the screen says."""
        return talk
