"""The search for hard Ricochet positions: A*, a whole layer of positions at a time, in NumPy.

A layer holds the positions whose moves so far, plus the bound on the rest, have one sum. Only
finished layers are kept; each new one is worked out from the two before it.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..board import AXIS, SIDE, STEPS, Move, Puzzle
from .bounds import FAR, SearchLimitError, lower_bounds, named_moves

# A position is eight bytes: the moves so far, the helpers' cells in order, and in the last two,
# the axes that the runner has used and its cell. Sorting puts those that differ only in moves
# side by side.
Positions = NDArray[np.uint64]
_Cells = NDArray[np.uint8]
_POSITION = np.dtype("<u8")
_MOVES, _HELPERS, _AXES, _RUNNER = 0, 1, 6, 7
_MOST_MOVES = 255

_CELLS = SIDE**2
_BATCH = 1 << 15  # positions moved at once: few enough to stay in the processor's cache
_POOL = 1 << 21  # new positions that are sorted at once
_BYTES_PER_POSITION = 18  # its own eight, and room for its array to be rebuilt
# Stops to the north and west are stored inverted, so that the nearest is always the least.
_INVERTED = np.array([[255 * (step < 0)] for step in STEPS.values()], np.uint8)
_AXIS = np.array([[AXIS[side]] for side in STEPS], np.uint8)
_NONE: Positions = np.empty(0, _POSITION)


class LayeredAStar:
    """An A* search for a shortest route, which expands whole arrays of positions at once.

    The robot that is bound for the target is the runner. The others are helpers, which are
    interchangeable.
    """

    def __init__(self, puzzle: Puzzle, most_bytes: float, must_stop: Callable[[], bool]) -> None:
        self.depth = 0  # no shorter route exists
        self._puzzle = puzzle
        self._helpers = len(puzzle.robots) - 1
        self._most_positions = most_bytes / _BYTES_PER_POSITION
        self._must_stop = must_stop
        self._stops = _stop_table(puzzle)
        self._bounds = np.array(lower_bounds(puzzle)).reshape(_CELLS, 4)
        self._seen: dict[int, Positions] = {}  # sorted, by their bound

    @property
    def positions(self) -> int:
        return sum(map(len, self._seen.values()))

    def forget(self) -> None:
        """Give the memory back now, without waiting for the collector."""
        self._seen.clear()

    def run(self) -> list[Move] | None:
        """A shortest route, or None if there is none. Raises LimitError."""
        starts = self._starts()
        bounds = self._bounds_of(starts)
        highest = int(self._bounds[self._bounds < FAR].max())
        empty_layers = 0
        # A move adds at most 2 to the sum, so nothing lies beyond two empty layers.
        while empty_layers < 2 or self.depth <= highest:
            before = self.positions
            # Those nearest the target go first, since the last layer is the largest by far.
            for bound in range(min(self.depth, highest) + 1):
                if bound == self.depth:
                    fresh = self._keep(bound, iter([starts[bounds == bound]]))
                else:
                    fresh = self._keep(bound, self._arrivals(self.depth - bound, bound))
                if (goal := self._dive(fresh, bound)) is not None:
                    return self._route_to(goal)
            empty_layers = empty_layers + 1 if self.positions == before else 0
            self.depth += 1
            if self.depth > _MOST_MOVES:
                raise SearchLimitError
        return None

    def _starts(self) -> Positions:
        robots, axes = self._puzzle.robots, self._puzzle.axes
        return _packed(
            [
                _fields(0, [cell for cell in robots if cell != robots[n]], axes(n), robots[n])
                for n in self._puzzle.target.eligible_robots(robots)
            ]
        )

    def _bounds_of(self, positions: Positions) -> NDArray[np.int64]:
        fields = _unpacked(positions)
        bounds: NDArray[np.int64] = self._bounds[fields[_RUNNER], fields[_AXES]]
        return bounds

    def _batches(self, moves: int, bound: int) -> Iterator[Positions]:
        seen = self._seen.get(bound, _NONE)
        return _in_batches(seen[_unpacked(seen)[_MOVES] == moves])

    def _arrivals(self, moves: int, bound: int) -> Iterator[Positions]:
        """What earlier layers lead to, with these moves so far and this bound."""
        for batch in self._batches(moves - 1, bound):
            yield from self._helper_moves(batch)
            yield self._runner_moves(batch, bound)
        for batch in self._batches(moves - 1, bound - 1):
            yield self._runner_moves(batch, bound)

    def _dive(self, positions: Positions, bound: int) -> Positions | None:
        """Follow the moves that keep within this layer. Returns a position on the target."""
        while len(positions) and bound:
            bound -= 1
            nearer = (self._runner_moves(batch, bound) for batch in _in_batches(positions))
            positions = self._keep(bound, nearer)
        return positions[:1] if len(positions) else None

    def _keep(self, bound: int, batches: Iterator[Positions]) -> Positions:
        """Remember the positions that are new, and return them."""
        seen, fresh = self._seen.get(bound, _NONE), _NONE
        for pool in _pooled(batches):
            pool = _distinct(pool)
            fresh = _distinct(np.concatenate((fresh, pool[~_among(seen, pool)])))
            if self._must_stop() or self.positions + len(fresh) > self._most_positions:
                raise SearchLimitError
        if len(fresh):
            self._seen[bound] = merged = np.concatenate((seen, fresh))
            merged.sort()
        return fresh

    def _slide(self, mover: _Cells, others: list[_Cells]) -> _Cells:
        """Where each mover stops, in a row for each direction."""
        base = mover.astype(np.intp) * _CELLS
        stops = [self._stops.take(base + other).view(np.uint8) for other in others]
        nearest: _Cells = np.minimum.reduce(stops).reshape(-1, 4).T.copy() ^ _INVERTED
        return nearest

    def _runner_moves(self, positions: Positions, bound: int | None) -> Positions:
        """The positions after a slide of the runner; only those with this bound, if given."""
        fields = _unpacked(positions).copy()
        stops = self._slide(fields[_RUNNER], list(fields[_HELPERS : _HELPERS + self._helpers]))
        axes = fields[_AXES] | _AXIS
        wanted = stops != fields[_RUNNER]
        if bound is not None:
            wanted &= self._bounds.take(stops.astype(np.intp) * 4 + axes) == bound
        after: Positions = np.broadcast_to(positions, stops.shape)[wanted] + np.uint64(1)
        _unpacked(after)[_AXES], _unpacked(after)[_RUNNER] = axes[wanted], stops[wanted]
        return after

    def _helper_moves(self, positions: Positions) -> Iterator[Positions]:
        fields = _unpacked(positions).copy()
        helpers = list(fields[_HELPERS : _HELPERS + self._helpers])
        for index, mover in enumerate(helpers):
            others = helpers[:index] + helpers[index + 1 :]
            stops = self._slide(mover, [*others, fields[_RUNNER]])
            after = np.tile(positions + np.uint64(1), 4)
            carried = stops
            for place, other in enumerate(others, _HELPERS):  # Put the mover back in order.
                _unpacked(after)[place] = np.minimum(carried, other).ravel()
                carried = np.maximum(carried, other)
            _unpacked(after)[self._helpers] = carried.ravel()
            yield after.compress((stops != mover).ravel())

    def _route_to(self, position: Positions) -> list[Move]:
        slides = []
        while position[0] % 256:
            before = self._predecessor(position)
            (start,) = self._cells(before) - self._cells(position)
            (stop,) = self._cells(position) - self._cells(before)
            step = 1 if start // SIDE == stop // SIDE else SIDE
            slides.append((start, step if stop > start else -step))
            position = before
        return named_moves(self._puzzle, slides[::-1])

    def _cells(self, position: Positions) -> set[int]:
        fields = position.tobytes()
        return {fields[_RUNNER], *fields[_HELPERS : _HELPERS + self._helpers]}

    def _predecessor(self, position: Positions) -> Positions:
        """A position that was seen one move earlier, and that leads to this one."""
        fields, paths = position.tobytes(), self._puzzle.board.paths
        moves, axes, runner = fields[_MOVES] - 1, fields[_AXES], fields[_RUNNER]
        helpers = self._cells(position) - {runner}
        guesses = [
            _fields(moves, list(helpers), earlier_axes, cell)
            for path, earlier_axes in product(paths[runner].values(), range(4))
            for cell in path
        ]
        guesses += [
            _fields(moves, [cell, *helpers - {helper}], axes, runner)
            for helper in helpers
            for path in paths[helper].values()
            for cell in path
        ]
        for guess in _packed(guesses).reshape(-1, 1):
            seen = self._seen.get(int(self._bounds_of(guess)[0]), _NONE)
            at = int(seen.searchsorted(guess[0]))
            if guess[0] in seen[at : at + 1]:
                after = (self._runner_moves(guess, None), *self._helper_moves(guess))
                if position[0] in np.concatenate(after):
                    return guess
        raise AssertionError("every position was reached from one that is kept")


def _stop_table(puzzle: Puzzle) -> NDArray[np.uint32]:
    """For each cell and each place of one other robot, the four stops, a byte each."""
    table = np.empty((_CELLS, _CELLS, 4), np.uint8)
    for cell, paths in enumerate(puzzle.board.paths):
        for way, side in enumerate(STEPS):
            stops = [cell, *paths[side]]
            table[cell, :, way] = stops[-1]
            table[cell, paths[side], way] = stops[:-1]
    return (table ^ _INVERTED.ravel()).view(np.uint32).ravel()


def _fields(moves: int, helpers: list[int], axes: int, runner: int) -> bytes:
    return bytes([moves, *sorted(helpers)]).ljust(_AXES, b"\0") + bytes([axes, runner])


def _packed(positions: list[bytes]) -> Positions:
    return np.frombuffer(b"".join(positions), _POSITION)


def _unpacked(positions: Positions) -> _Cells:
    """A view with a row for each byte."""
    return positions.view(np.uint8).reshape(-1, 8).T


def _in_batches(positions: Positions) -> Iterator[Positions]:
    return (positions[at : at + _BATCH] for at in range(0, len(positions), _BATCH))


def _pooled(batches: Iterator[Positions]) -> Iterator[Positions]:
    pool: list[Positions] = []
    for batch in batches:
        pool.append(batch)
        if sum(map(len, pool)) >= _POOL:
            yield np.concatenate(pool)
            pool.clear()
    if pool:
        yield np.concatenate(pool)


def _distinct(positions: Positions) -> Positions:
    positions.sort()
    first = np.ones(len(positions), bool)
    first[1:] = positions[1:] != positions[:-1]
    return positions.compress(first)


def _among(seen: Positions, positions: Positions) -> NDArray[np.bool_]:
    """Which of these were seen, after as many moves or fewer."""
    if not len(seen):
        return np.zeros(len(positions), bool)
    nearest = seen.take(seen.searchsorted(positions, "right") - 1)
    same: NDArray[np.bool_] = (nearest ^ positions) <= _MOST_MOVES
    return same
