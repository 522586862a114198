"""Running a match of Micro Robots."""

from collections.abc import Mapping
from typing import ClassVar

from ..tabletop.opponents import SeatedMove, micro_move
from ..tabletop.referee import TableReferee
from .rules import Micro, State


class MicroReferee(TableReferee[Micro, State]):
    _demo_moves: ClassVar[Mapping[str, str]] = {"lay": "shuffle", "result": "next"}

    def set_up(self) -> None:
        if self.state.phase == "lay" and not self.match.ended:
            self.play(None, "shuffle")

    def _computer_move(self, later: int = 0) -> SeatedMove | None:
        return micro_move(self.rules, self.state._replace(seconds=self.state.seconds + later))
