"""How the pieces of a chase game move. No chance comes in, so bots may use all of it."""

from typing import NamedTuple

from .field import DIRECTIONS, Field
from .variants import Variant


class Position(NamedTuple):
    """The player's cell, and three sets of cells."""

    player: int
    slow: int
    fast: int
    obstacles: int

    @property
    def weight(self) -> int:
        """The robots, a fast one counting twice."""
        return self.slow.bit_count() + 2 * self.fast.bit_count()


class Physics:
    def __init__(self, variant: Variant, field: Field) -> None:
        self.variant = variant
        self.field = field
        self.directions = [
            name for name, step in DIRECTIONS.items() if not (variant.real_time and all(step))
        ]

    def walk(self, position: Position, direction: str) -> Position | None:
        """The position after the player's step alone; None if a wall or a heap is in the way."""
        player, slow, fast, obstacles = position
        cell = self.field.neighbour(player, direction)
        if cell is None:
            return None
        if self.variant.heaps and obstacles >> cell & 1:
            beyond = self.field.neighbour(cell, direction)
            if not self.variant.pushing or beyond is None or obstacles >> beyond & 1:
                return None
            heap = 1 << beyond
            return Position(cell, slow & ~heap, fast & ~heap, obstacles ^ 1 << cell | heap)
        return Position(cell, slow, fast, obstacles)

    def chase(self, player: int, slow: int, fast: int, obstacles: int) -> tuple[int, int, int, int]:
        """The robots' turn: slow, fast, obstacles, and the weight of any on the player."""
        field = self.field
        near = field.near(player)
        caught = 0
        if slow & near:
            caught, slow = (slow & near).bit_count(), slow & ~near
        slow, crashed = field.step(slow, player)
        if not fast:
            return *self._settle(slow, 0, obstacles, crashed), caught
        for _ in range(2):
            caught += 2 * (fast & near).bit_count()
            fast, shared = field.step(fast & ~near, player)
            slow, fast, obstacles = self._settle(
                slow, fast, obstacles, crashed | shared | slow & fast
            )
            if caught:
                break
        return slow, fast, obstacles, caught

    def _settle(self, slow: int, fast: int, obstacles: int, crashed: int) -> tuple[int, int, int]:
        if self.variant.heaps:
            obstacles = deadly = obstacles | crashed
        elif self.variant.real_time:
            deadly = obstacles
        else:
            deadly = obstacles | crashed
            obstacles ^= obstacles & slow
        return slow ^ slow & deadly, fast and fast ^ fast & deadly, obstacles

    def is_struck(self, position: Position) -> bool:
        """Whether the player stands on a robot or a mine."""
        return bool((position.slow | position.fast | position.obstacles) >> position.player & 1)

    def turn(self, position: Position, direction: str) -> Position | None:
        """The position after a step and the robots' answer; None if blocked or fatal."""
        moved = self.walk(position, direction)
        if moved is None or self.is_struck(moved):
            return None
        slow, fast, obstacles, caught = self.chase(*moved)
        return None if caught else Position(moved.player, slow, fast, obstacles)

    def wait_out(self, position: Position) -> bool:
        """Whether standing still to the end is survived."""
        player, slow, fast, obstacles = position
        while slow or fast:
            slow, fast, obstacles, caught = self.chase(player, slow, fast, obstacles)
            if caught:
                return False
        return True

    def empty_cells(self, position: Position) -> int:
        taken = position.slow | position.fast | position.obstacles | 1 << position.player
        return self.field.everywhere ^ taken

    def safe_cells(self, position: Position) -> int:
        """The empty cells that no robot can reach in one turn."""
        spread = self.field.spread
        reach = spread(position.slow | (position.fast and spread(position.fast)))
        return self.empty_cells(position) & ~reach
