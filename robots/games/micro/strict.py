"""Version 2 of the rules.

A forbidden step fails a demonstration, hints cost points, and long puzzles do not come twice.
"""

from ...engine.rules import Setup
from ..tabletop import rules as table
from .board import CELLS, links
from .rules import Micro, State, Task


class StrictMicro(Micro):
    """It has one more move, advice."""

    checked = (*Micro.checked, "forbidden", "hints")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._forgives_steps = self.solo or self._practice
        if self.solo:
            self.moves["show", table.ADVICE] = lambda state, _: state._replace(
                hints=state.hints + 1
            )

    def _roll(self, state: State) -> State:
        rolled = super()._roll(state)
        if self.least == 1:
            return rolled
        # Long routes are few, and the likeliest is the last one backwards.
        task = Task(rolled.start, rolled.target, rolled.via)
        return rolled._replace(spent=state.spent | {task, task.backwards()})

    def _go(self, state: State, cell: str) -> State:
        here = state.route[-1]
        # To name the robot's own cell is no step at all.
        if self._forgives_steps or cell not in CELLS or cell in (here, *links(state.board)[here]):
            return super()._go(state, cell)
        return self._fail(state._replace(forbidden=cell), "wrong")
