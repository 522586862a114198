"""Showing a robot's slide a few cells at a time, in play and in replays."""

from .board import Move, Puzzle
from .picture import steps_of

_FRAME_SECONDS = 0.025
_MOST_FRAMES = 8


class SlideAnimation:
    """The timing of a robot's slide on the screen. The move itself has already been made."""

    def __init__(self) -> None:
        self._route: tuple[Move, ...] | None = None
        self._cells = 0
        self._began = 0.0
        self.lag = 0  # the cells still to go
        self.deadline: float | None = None

    def follow(self, puzzle: Puzzle, route: tuple[Move, ...], now: float) -> None:
        """Start if `route` has grown by a move, and stop at once on any other change."""
        if route != self._route:
            grown = bool(route) and route[:-1] == self._route
            self._cells = len(steps_of(puzzle.rest_after(route[:-1]), route[-1:])) if grown else 0
            self._route, self._began = route, now
        frames = min(self._cells, _MOST_FRAMES)
        shown = 1 + int((now - self._began) / _FRAME_SECONDS + 1e-6)
        if shown >= frames:
            self.lag, self.deadline = 0, None
        else:
            self.lag = self._cells - self._cells * shown // frames
            self.deadline = self._began + shown * _FRAME_SECONDS
