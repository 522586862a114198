"""Running a match of Ricochet Robots. The solver runs in the background and delays no move."""

from functools import partial

from ...engine.jobs import LOCAL_RUNNER, Job, JobRunner, SearchLimits
from ...engine.match import Match
from ...engine.rules import Mover
from ...engine.scores import DAILY
from ..tabletop.referee import TabletopReferee
from .board import Move, Puzzle
from .bot import ricochet_move
from .rules import RicochetRulesV1, RicochetState
from .solver import Progress, Solution, solve

_POLL_SECONDS = 0.05


def _solve(puzzle: Puzzle, limits: SearchLimits, job: Job[Solution]) -> Solution:
    return solve(puzzle, limits.seconds, limits.megabytes, job.is_cancelled, job.report)


class BackgroundSolver:
    """The search for one puzzle's solution, repeated with each of a runner's limits as needed."""

    def __init__(self, puzzle: Puzzle, jobs: JobRunner) -> None:
        self.puzzle = puzzle
        self.solution: Solution | None = None  # None until the last attempt has ended
        self._jobs, self._limits = jobs, list(jobs.search_limits)
        self._best = Solution(None, optimal=False, lower_bound=0)
        self._start_attempt()

    def _start_attempt(self) -> None:
        limits = self._limits.pop(0)
        work = partial(_solve, self.puzzle, limits)
        self._job = self._jobs.submit_long(work, limits.seconds, self._end_attempt)

    def _end_attempt(self, found: Solution) -> None:
        if found.optimal or found.moves or not self._best.moves:
            self._best = found
        if found.optimal or not self._limits:
            self.solution = self._best
        else:
            self._start_attempt()

    @property
    def progress(self) -> Progress:
        return self._job.progress or Progress(self._best.lower_bound, 0)

    def cancel(self) -> None:
        self._job.cancel()


class RicochetReferee(TabletopReferee[RicochetRulesV1, RicochetState]):
    """The referee of Ricochet Robots, which has each round's puzzle solved as it is played."""

    def __init__(
        self,
        match: Match[RicochetRulesV1, RicochetState],
        demo: bool,
        jobs: JobRunner = LOCAL_RUNNER,
    ) -> None:
        super().__init__(match, demo, jobs)
        self.deals_rejected = 0  # for this solo puzzle
        self._least = self.rules.least
        self._hint_solver: BackgroundSolver | None = None
        self._handled: BackgroundSolver | None = None  # the solver whose solution has been acted on
        self.solver = BackgroundSolver(self.puzzle, self._jobs)
        self._act_on_solution()

    @property
    def puzzle(self) -> Puzzle:
        return self.rules.puzzle(self.state)

    @property
    def solution(self) -> Solution | None:
        """None while the solver is at work."""
        return self.solver.solution

    @property
    def is_solving(self) -> bool:
        return self.solution is None

    @property
    def bids(self) -> object:
        return self.state.bids

    def solution_after(self, route: tuple[Move, ...]) -> Solution | None:
        """The solution from where `route` ends. While it is None, ask again at each deadline."""
        whole = self.solution
        if not route:
            return whole
        if whole and whole.moves and tuple(whole.moves[: len(route)]) == route:
            rest = whole.moves[len(route) :]
            return Solution(rest, whole.optimal, max(0, whole.lower_bound - len(route)))
        puzzle = self.puzzle.rest_after(route)
        if self._hint_solver is None or self._hint_solver.puzzle != puzzle:
            self._cancel_hint()
            self._hint_solver = BackgroundSolver(puzzle, self._jobs)
        return self._hint_solver.solution

    @property
    def may_settle(self) -> bool:
        """Whether a shorter puzzle may be accepted. The daily one must be the same for everyone."""
        return self.state.phase == "deal" and DAILY not in self.match.marks

    def settle_for_any_deal(self) -> None:
        """Stop looking for a long puzzle, this once."""
        if self.may_settle:
            self._least = 1
            if self.solution is None:  # A hard one may take many seconds.
                self.play(None, "redeal")
            self._act_on_solution()

    def close(self) -> None:
        self.solver.cancel()
        self._cancel_hint()

    def _cancel_hint(self) -> None:
        if self._hint_solver:
            self._hint_solver.cancel()
        self._hint_solver = None

    def play(self, seat: Mover, move: str) -> None:
        super().play(seat, move)
        if self.puzzle != self.solver.puzzle:
            self.close()
            self.solver = BackgroundSolver(self.puzzle, self._jobs)
        if move == "next":
            self.deals_rejected, self._least = 0, self.rules.least
            self._act_on_solution()

    def _act_on_solution(self) -> None:
        """Set a solo puzzle's par or deal it again, and pass a round that nobody can win."""
        state, solution = self.state, self.solution
        if solution is None or self.match.ended:
            return
        self._handled = self.solver
        if state.phase == "deal":
            length = len(solution.moves or [])
            self.deals_rejected += length < self._least
            self.play(None, f"par {length}" if length >= self._least else "redeal")
        elif state.phase == "bid" and not state.bids and solution.moves is None:
            if solution.optimal or self.demo:
                self.play(None, "pass")

    def _period(self) -> float | None:
        # The solver may end at any moment, so it is polled until its solution has been handled.
        awaited = self.state.phase == "deal" or self._handled is not self.solver
        return super()._period() or (_POLL_SECONDS if awaited and not self.match.ended else None)

    def _step(self) -> None:
        if super()._period():
            super()._step()
        self._act_on_solution()

    def _computer_move(self, later: int = 0) -> str | None:
        if self.solution is None:
            return None
        state = self.state._replace(seconds=self.state.seconds + later)
        return ricochet_move(self.rules, state, self.solution.moves)
