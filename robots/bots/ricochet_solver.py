"""The optimal Ricochet solver: iterative deepening, with a lower bound and a table of positions."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..games.ricochet.board import AXIS, SIDE, STEPS, TURNED, Move, Puzzle

DEFAULT_SECONDS = 30.0
DEFAULT_MEGABYTES = 400
_BYTES_PER_POSITION = 170  # about 90, and room for the table to double
_FALLBACK_SHARE = 0.2  # of the time, kept for finding some route when the best is out of reach
_CHECK_EVERY = 2048
_FAR = 1000

# The sums of these identify a set of up to four cells, whichever robots stand on them.
_CODES = [(c | c**2 << 11 | c**3 << 30 | c**4 << 57) << 10 for c in range(SIDE**2)]


class Solution(NamedTuple):
    """`moves` is None if no route was found; with `optimal` that proves there is none."""

    moves: list[Move] | None
    optimal: bool
    lower_bound: int


class _LimitError(Exception):
    pass


def solve(
    puzzle: Puzzle,
    seconds: float = DEFAULT_SECONDS,
    megabytes: float = DEFAULT_MEGABYTES,
    cancelled: Callable[[], bool] = lambda: False,
) -> Solution:
    if puzzle.is_solved_by([]):
        return Solution([], optimal=True, lower_bound=0)
    began = time.monotonic()
    most = int(megabytes * 1e6 / _BYTES_PER_POSITION)
    everyone = range(len(puzzle.robots))
    search = _Search(puzzle, everyone, began + seconds * (1 - _FALLBACK_SHARE), most, cancelled)
    try:
        return Solution(search.run(), optimal=True, lower_bound=search.depth)
    except _LimitError:
        bound = search.depth
    del search
    best: list[Move] | None = None
    # With at most one helper there are few positions, and often a route among them.
    for helpers in ([], *([robot] for robot in everyone)):
        search = _Search(puzzle, helpers, began + seconds, most, cancelled)
        try:
            best = search.run(len(best) - 1 if best else _FAR - 1) or best
        except _LimitError:
            continue
    return Solution(best, optimal=best is not None and len(best) == bound, lower_bound=bound)


def _lower_bounds(puzzle: Puzzle) -> list[int]:
    """Moves needed by a robot that could stop anywhere, for each cell * 4 + axes used so far."""
    bounds = [_FAR] * (SIDE**2 * 4)
    queue = [puzzle.target.cell * 4 + TURNED]
    bounds[queue[0]] = 0
    for state in queue:
        cell, axes = divmod(state, 4)
        for side, path in puzzle.board.paths[cell].items():
            if axes & AXIS[side]:
                for other in path:
                    for before in (other * 4 + axes, other * 4 + (axes ^ AXIS[side])):
                        if bounds[before] == _FAR:
                            bounds[before] = bounds[state] + 1
                            queue.append(before)
    return bounds


class _Search:
    """One robot is the runner, bound for the target. The others are helpers, all alike."""

    def __init__(
        self,
        puzzle: Puzzle,
        movable: Sequence[int],
        deadline: float,
        most_positions: int,
        cancelled: Callable[[], bool],
    ) -> None:
        self.puzzle = puzzle
        self.movable = movable
        self.bounds = _lower_bounds(puzzle)
        self.depth = 0  # no shorter route exists
        self.tried: dict[int, int] = {}  # position -> moves that were not enough from it
        self._must_stop: Callable[[], bool] = lambda: (
            time.monotonic() > deadline or len(self.tried) > most_positions or cancelled()
        )
        # For each cell: the cells crossed as bits, the stop at the wall, the step and the axis.
        self.rays = [
            [
                (sum(1 << crossed for crossed in path), path[-1], STEPS[side], AXIS[side])
                for side, path in paths.items()
                if path
            ]
            for paths in puzzle.board.paths
        ]

    def run(self, deepest: int = _FAR - 1) -> list[Move] | None:
        robots = self.puzzle.robots
        axes = 0 if self.puzzle.must_turn else TURNED
        starts = []
        for runner in self.puzzle.target.takers(robots):
            helpers = tuple(robots[n] for n in self.movable if n != runner)
            # Fixed robots count in the key too: they differ from one runner to the next.
            key = sum(_CODES[cell] for n, cell in enumerate(robots) if n != runner)
            if self.bounds[robots[runner] * 4 + axes] < _FAR:
                starts.append((robots[runner] * 4 + axes, helpers, key))
        if not starts:
            return None
        occupied = sum(1 << cell for cell in robots)
        self.depth = min(self.bounds[start[0]] for start in starts)
        descend = self._descent()
        steady = 0
        while self.depth <= deepest:
            known = len(self.tried)
            for runner, helpers, key in starts:
                if self.bounds[runner] <= self.depth:
                    if found := descend(runner, helpers, occupied, key, self.depth):
                        return self._name_robots(found[::-1])
            # The bound holds a position back by at most its own range, so if the table has
            # not grown for that long, every position has been seen.
            steady = steady + 1 if len(self.tried) == known else 0
            if steady > max(bound for bound in self.bounds if bound < _FAR) + 1:
                return None
            self.depth += 1
        return None

    def _descent(
        self,
    ) -> Callable[[int, tuple[int, ...], int, int, int], list[tuple[int, int]] | None]:
        # A closure, with the slides written out: this is where all the time goes.
        rays, bounds, tried, must_stop = self.rays, self.bounds, self.tried, self._must_stop
        countdown = 1

        def descend(
            runner: int, helpers: tuple[int, ...], occupied: int, key: int, left: int
        ) -> list[tuple[int, int]] | None:
            """A route of `left` moves, backwards, as (cell, step); None if there is none."""
            nonlocal countdown
            slack = bounds[runner] < left
            if slack:
                if tried.get(key + runner, 0) >= left:
                    return None
                tried[key + runner] = left
                countdown -= 1
                if not countdown:
                    countdown = _CHECK_EVERY
                    if must_stop():
                        raise _LimitError
            left -= 1
            cell = runner >> 2
            for ray, stop, step, axis in rays[cell]:
                if hit := ray & occupied:
                    stop = (hit & -hit if step > 0 else hit).bit_length() - 1 - step
                after = stop << 2 | runner & 3 | axis
                if bounds[after] <= left and stop != cell:
                    if not bounds[after]:
                        return [(cell, step)]
                    moved = occupied ^ 1 << cell ^ 1 << stop
                    if found := descend(after, helpers, moved, key, left):
                        return [*found, (cell, step)]
            if not slack:
                return None
            for index, cell in enumerate(helpers):
                rest = helpers[:index] + helpers[index + 1 :]
                without, rest_key = occupied ^ 1 << cell, key - _CODES[cell]
                for ray, stop, step, _ in rays[cell]:
                    if hit := ray & occupied:
                        stop = (hit & -hit if step > 0 else hit).bit_length() - 1 - step
                    if stop != cell and (
                        found := descend(
                            runner,
                            (*rest, stop),
                            without | 1 << stop,
                            rest_key + _CODES[stop],
                            left,
                        )
                    ):
                        return [*found, (cell, step)]
            return None

        return descend

    def _name_robots(self, slides: list[tuple[int, int]]) -> list[Move]:
        directions = {step: side for side, step in STEPS.items()}
        moves: list[Move] = []
        for cell, step in slides:
            moves.append((self.puzzle.after(moves).index(cell), directions[step]))
        return moves
