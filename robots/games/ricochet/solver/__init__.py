"""The optimal Ricochet solver: iterative deepening first, and A* in NumPy if that is not enough."""

import contextlib
import time
from collections.abc import Callable
from typing import NamedTuple

from ..board import Move, Puzzle
from .bounds import FAR, SearchLimitError
from .deepening import BYTES_PER_POSITION, IterativeDeepening

DEFAULT_SECONDS = 30.0
DEFAULT_MEGABYTES = 400
_EASY_POSITIONS = 20_000  # about as long as NumPy takes to load
_ASTAR_OVERHEAD_BYTES = 100e6  # NumPy itself, and the positions that are being sorted
_FALLBACK_SHARE = 0.2  # of the time, kept for finding some route when the best is out of reach


class Solution(NamedTuple):
    """The solver's result: a route, whether it is a shortest one, and a bound on the length.

    `moves` is None if no route was found. If `optimal` is then true, no route exists.
    """

    moves: list[Move] | None
    optimal: bool
    lower_bound: int


class Progress(NamedTuple):
    """How far a search has got: the shortest length still possible, and the positions stored."""

    lower_bound: int
    positions: int


def solve(
    puzzle: Puzzle,
    seconds: float = DEFAULT_SECONDS,
    megabytes: float = DEFAULT_MEGABYTES,
    cancelled: Callable[[], bool] = lambda: False,
    report: Callable[[Progress], object] = lambda _: None,
) -> Solution:
    """Find a shortest route within the limits, or failing that any route.

    `report` is called now and then while a hard position is searched.
    """
    if puzzle.is_solved_by([]):
        return Solution([], optimal=True, lower_bound=0)
    began = time.monotonic()

    def stop_after(share: float) -> Callable[[], bool]:
        return lambda: time.monotonic() > began + seconds * share or cancelled()

    most = int(megabytes * 1e6 / BYTES_PER_POSITION)
    spare_bytes = megabytes * 1e6 - _ASTAR_OVERHEAD_BYTES
    must_stop = stop_after(1 - _FALLBACK_SHARE)
    solution = _deepen(puzzle, _EASY_POSITIONS if spare_bytes > 0 else most, must_stop)
    if not solution.optimal and spare_bytes > 0 and not must_stop():
        solution = _search_in_layers(puzzle, spare_bytes, must_stop, solution.lower_bound, report)
    if solution.optimal:
        return solution
    best = _some_route(puzzle, most, stop_after(1))
    bound = solution.lower_bound
    return Solution(best, optimal=best is not None and len(best) == bound, lower_bound=bound)


def _deepen(puzzle: Puzzle, most_positions: int, must_stop: Callable[[], bool]) -> Solution:
    search = IterativeDeepening(puzzle, range(len(puzzle.robots)), most_positions, must_stop)
    with contextlib.suppress(SearchLimitError):
        return Solution(search.run(), optimal=True, lower_bound=search.depth)
    return Solution(None, optimal=False, lower_bound=search.depth)


def _search_in_layers(
    puzzle: Puzzle,
    most_bytes: float,
    must_stop: Callable[[], bool],
    proved: int,
    report: Callable[[Progress], object],
) -> Solution:
    from .astar import LayeredAStar

    def report_and_ask() -> bool:
        report(Progress(max(proved, search.depth), search.positions))
        return must_stop()

    search = LayeredAStar(puzzle, most_bytes, report_and_ask)
    try:
        return Solution(search.run(), optimal=True, lower_bound=search.depth)
    except SearchLimitError:
        return Solution(None, optimal=False, lower_bound=max(proved, search.depth))
    finally:
        search.forget()


def _some_route(
    puzzle: Puzzle, most_positions: int, must_stop: Callable[[], bool]
) -> list[Move] | None:
    """The best route that moves at most one helper. Such searches are small, and often succeed."""
    best: list[Move] | None = None
    for helpers in ([], *([robot] for robot in range(len(puzzle.robots)))):
        search = IterativeDeepening(puzzle, helpers, most_positions, must_stop)
        with contextlib.suppress(SearchLimitError):
            best = search.run(len(best) - 1 if best else FAR - 1) or best
    return best
