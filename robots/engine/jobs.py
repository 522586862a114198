"""Where the bots' work is done. A server has it done in other processes."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from ..games.ricochet.board import Puzzle
    from ..games.ricochet.solver import Progress, Solution

Answer = TypeVar("Answer")

_SOLVER_SECONDS = 15
_USUAL_SECONDS = 0.05  # most puzzles are solved in this, which spares the screen a change


class Job(Generic[Answer]):
    """Work that has been asked for. Whoever asked looks for the answer now and then."""

    def __init__(self, answer: Answer | None = None) -> None:
        self.answer = answer
        self.progress: Progress | None = None  # of a hard puzzle
        self.cancelled = threading.Event()


class JobRunner:
    """Thinks in this process."""

    def ask(self, question: Callable[[], Answer]) -> Job[Answer]:
        """For a fraction of a second's work. It must pickle, and may be given copies."""
        return Job(question())

    def solve(self, puzzle: "Puzzle") -> "Job[Solution]":
        from ..games.ricochet.solver import solve

        thought: Job[Solution] = Job()

        def note(progress: "Progress") -> None:
            thought.progress = progress

        def work() -> None:
            cancelled = thought.cancelled.is_set
            thought.answer = solve(puzzle, _SOLVER_SECONDS, cancelled=cancelled, report=note)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        thread.join(_USUAL_SECONDS)
        return thought


HERE = JobRunner()
