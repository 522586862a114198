"""Running a match of Ricochet Robots. The solver works in a thread, so it holds up no move."""

import threading

from ...bots.opponents import SeatedMove, ricochet_move
from ...bots.ricochet_solver import Solution, solve
from ...games.base import Mover
from ...games.ricochet.board import Puzzle
from ...games.ricochet.rules import Ricochet, State
from ..match import Match
from .table import TableReferee

_SOLVER_SECONDS = 15
_POLL_SECONDS = 0.05
_USUAL_SECONDS = 0.05  # most puzzles are solved in this, which spares the screen a change


class _Solving:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.solution: Solution | None = None
        self.heard = False  # the referee has acted on the solution
        self.cancelled = threading.Event()
        thread = threading.Thread(target=self._work, daemon=True)
        thread.start()
        thread.join(_USUAL_SECONDS)

    def _work(self) -> None:
        self.solution = solve(self.puzzle, _SOLVER_SECONDS, cancelled=self.cancelled.is_set)


class RicochetReferee(TableReferee[Ricochet, State]):
    def __init__(self, match: Match[Ricochet, State], demo: bool) -> None:
        super().__init__(match, demo)
        self._solving = _Solving(self.puzzle)
        self._act_on_solution()

    @property
    def puzzle(self) -> Puzzle:
        return self.rules.puzzle(self.state)

    @property
    def solution(self) -> Solution | None:
        """None while the solver is at work."""
        return self._solving.solution

    def close(self) -> None:
        self._solving.cancelled.set()

    def play(self, seat: Mover, move: str) -> None:
        super().play(seat, move)
        if self.puzzle != self._solving.puzzle:
            self.close()
            self._solving = _Solving(self.puzzle)
        if move == "next":
            self._act_on_solution()

    def _act_on_solution(self) -> None:
        """Set a solo puzzle's par or deal it again, and pass a round that nobody can win."""
        state, solution = self.state, self.solution
        if solution is None or self.match.ended:
            return
        self._solving.heard = True
        if state.phase == "deal":
            length = len(solution.moves or [])
            self.play(None, f"par {length}" if length >= self.rules.least else "redeal")
        elif state.phase == "bid" and not state.bids and solution.moves is None:
            if solution.optimal or self.demo:
                self.play(None, "pass")

    def _period(self) -> float | None:
        # The solver may end at any moment, so a deadline stands until its answer has been heard.
        awaited = self.state.phase == "deal" or not self._solving.heard
        return super()._period() or (_POLL_SECONDS if awaited and not self.match.ended else None)

    def _step(self) -> None:
        if super()._period():
            super()._step()
        self._act_on_solution()

    def _computer_move(self, later: int = 0) -> SeatedMove | None:
        if self.solution is None:
            return None
        state = self.state._replace(seconds=self.state.seconds + later)
        return ricochet_move(self.rules, state, self.solution.moves)
