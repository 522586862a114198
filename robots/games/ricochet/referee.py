"""Running a match of Ricochet Robots. The solver works elsewhere, so it holds up no move."""

from ...engine.jobs import HERE, JobRunner
from ...engine.match import Match
from ...engine.rules import Mover
from ...engine.scores import DAILY
from ..tabletop.bot import SeatedMove
from ..tabletop.referee import TableReferee
from .board import Move, Puzzle
from .bot import ricochet_move
from .rules import RicochetRulesV1, RicochetState
from .solver import Progress, Solution

_POLL_SECONDS = 0.05


class _Solving:
    def __init__(self, puzzle: Puzzle, jobs: JobRunner) -> None:
        self.puzzle = puzzle
        self.thought = jobs.solve(puzzle)
        self.heard = False  # the referee has acted on the solution


class RicochetReferee(TableReferee[RicochetRulesV1, RicochetState]):
    def __init__(
        self, match: Match[RicochetRulesV1, RicochetState], demo: bool, jobs: JobRunner = HERE
    ) -> None:
        super().__init__(match, demo, jobs)
        self.deals_rejected = 0  # for this solo puzzle
        self._least = self.rules.least
        self._advising: _Solving | None = None
        self._solving = _Solving(self.puzzle, self._jobs)
        self._act_on_solution()

    @property
    def puzzle(self) -> Puzzle:
        return self.rules.puzzle(self.state)

    @property
    def solution(self) -> Solution | None:
        """None while the solver is at work."""
        return self._solving.thought.answer

    @property
    def progress(self) -> Progress:
        return self._solving.thought.progress or Progress(0, 0)

    @property
    def is_solving(self) -> bool:
        return self.solution is None

    @property
    def bids(self) -> object:
        return self.state.bids

    def solution_after(self, route: tuple[Move, ...]) -> Solution | None:
        """The way on from part of an attempt. While it is None, ask again at each deadline."""
        whole = self.solution
        if not route:
            return whole
        if whole and whole.moves and tuple(whole.moves[: len(route)]) == route:
            rest = whole.moves[len(route) :]
            return Solution(rest, whole.optimal, max(0, whole.lower_bound - len(route)))
        puzzle = self.puzzle.rest_after(route)
        if self._advising is None or self._advising.puzzle != puzzle:
            self._stop_advising()
            self._advising = _Solving(puzzle, self._jobs)
        return self._advising.thought.answer

    @property
    def may_settle(self) -> bool:
        """A day's puzzle must be the same for everyone."""
        return self.state.phase == "deal" and DAILY not in self.match.marks

    def settle_for_any_deal(self) -> None:
        """Stop looking for a long puzzle, this once."""
        if self.may_settle:
            self._least = 1
            if self.solution is None:  # A hard one may take many seconds.
                self.play(None, "redeal")
            self._act_on_solution()

    def close(self) -> None:
        self._solving.thought.cancelled.set()
        self._stop_advising()

    def _stop_advising(self) -> None:
        if self._advising:
            self._advising.thought.cancelled.set()
        self._advising = None

    def play(self, seat: Mover, move: str) -> None:
        super().play(seat, move)
        if self.puzzle != self._solving.puzzle:
            self.close()
            self._solving = _Solving(self.puzzle, self._jobs)
        if move == "next":
            self.deals_rejected, self._least = 0, self.rules.least
            self._act_on_solution()

    def _act_on_solution(self) -> None:
        """Set a solo puzzle's par or deal it again, and pass a round that nobody can win."""
        state, solution = self.state, self.solution
        if solution is None or self.match.ended:
            return
        self._solving.heard = True
        if state.phase == "deal":
            length = len(solution.moves or [])
            self.deals_rejected += length < self._least
            self.play(None, f"par {length}" if length >= self._least else "redeal")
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
