"""Running a match of Micro Robots."""

from collections.abc import Mapping
from typing import ClassVar

from ..tabletop.referee import TabletopReferee
from .bot import micro_move
from .rules import MicroRulesV1, MicroState


class MicroReferee(TabletopReferee[MicroRulesV1, MicroState]):
    """Runs a match of Micro Robots in time, and moves for its computer opponents."""

    _demo_moves: ClassVar[Mapping[str, str]] = {"lay": "shuffle", "result": "next"}

    def set_up(self) -> None:
        if self.state.phase == "lay" and not self.match.ended:
            self.play(None, "shuffle")

    def _computer_move(self, later: int = 0) -> str | None:
        return micro_move(self.rules, self.state._replace(seconds=self.state.seconds + later))
