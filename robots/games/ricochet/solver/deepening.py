"""The search for easy Ricochet positions: iterative deepening, with a table of positions.

It usually ends in a small part of the time that NumPy takes to load.
"""

from collections.abc import Callable, Sequence

from ..board import AXIS, SIDE, STEPS, Move, Puzzle
from .bounds import FAR, SearchLimitError, Slides, lower_bounds, named_moves

BYTES_PER_POSITION = 170  # about 90, and room for the table to double
_CHECK_EVERY = 2048

# A code for each cell, made of its first four powers. The sum of up to four codes identifies
# that set of cells, in whatever order they are added. The low 10 bits are left for the runner.
_CODES = [(c | c**2 << 11 | c**3 << 30 | c**4 << 57) << 10 for c in range(SIDE**2)]


class IterativeDeepening:
    """An iterative-deepening search for a shortest route, with a transposition table.

    The robot that is bound for the target is the runner. The others are helpers, which are
    interchangeable.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        movable: Sequence[int],
        most_positions: int,
        must_stop: Callable[[], bool],
    ) -> None:
        self.puzzle = puzzle
        self.movable = movable
        self.bounds = lower_bounds(puzzle)
        self.depth = 0  # no shorter route exists
        self.tried: dict[int, int] = {}  # position -> moves that were not enough from it
        self._most_positions, self._must_stop = most_positions, must_stop
        # For each cell: the cells crossed as bits, the stop at the wall, the step and the axis.
        self.rays = [
            [
                (sum(1 << crossed for crossed in path), path[-1], STEPS[side], AXIS[side])
                for side, path in paths.items()
                if path
            ]
            for paths in puzzle.board.paths
        ]

    def run(self, deepest: int = FAR - 1) -> list[Move] | None:
        robots = self.puzzle.robots
        starts = []
        for runner in self.puzzle.target.eligible_robots(robots):
            axes = self.puzzle.axes(runner)
            helpers = tuple(robots[n] for n in self.movable if n != runner)
            # Fixed robots count in the key too: they differ from one runner to the next.
            key = sum(_CODES[cell] for n, cell in enumerate(robots) if n != runner)
            if self.bounds[robots[runner] * 4 + axes] < FAR:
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
                        return named_moves(self.puzzle, found[::-1])
            # The bound holds a position back by at most its own range, so if the table has
            # not grown for that long, every position has been seen.
            steady = steady + 1 if len(self.tried) == known else 0
            if steady > max(bound for bound in self.bounds if bound < FAR) + 1:
                return None
            self.depth += 1
        return None

    def _descent(self) -> Callable[[int, tuple[int, ...], int, int, int], Slides | None]:
        # Nearly all the time is spent here, so it is a closure and the slides are written inline.
        rays, bounds, tried, must_stop = self.rays, self.bounds, self.tried, self._must_stop
        countdown = 1

        def descend(
            runner: int, helpers: tuple[int, ...], occupied: int, key: int, left: int
        ) -> Slides | None:
            """A route of `left` moves, in reverse order; None if there is none."""
            nonlocal countdown
            slack = bounds[runner] < left
            if slack:
                if tried.get(key + runner, 0) >= left:
                    return None
                tried[key + runner] = left
                countdown -= 1
                if not countdown:
                    countdown = _CHECK_EVERY
                    if len(tried) > self._most_positions or must_stop():
                        raise SearchLimitError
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
                    if stop != cell:
                        moved, moved_key = without | 1 << stop, rest_key + _CODES[stop]
                        if found := descend(runner, (*rest, stop), moved, moved_key, left):
                            return [*found, (cell, step)]
            return None

        return descend
