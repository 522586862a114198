"""What the last move did, worked out from the positions before and after it."""

from typing import Literal, NamedTuple

from .field import DIRECTIONS
from .physics import Physics, Position
from .rules import KILL_POINTS, Chase, State, Turn

Death = Literal["mine", "collision", "robot", "fast robot"]

_JUMPS = ("relocate", "teleport", "fast", "safe")
_ROBOTS_STAND = ("relocate", "fast", "sonic")


class Events(NamedTuple):
    move: str = ""
    points: int = 0
    killed: int = 0
    merged: int = 0
    wrecks: int = 0  # the cells where robots died
    jumped_from: int | None = None
    death: Death | None = None


def events_of(rules: Chase, state: State) -> Events:
    turn, after = state.last, state.position
    if turn is None:
        return Events()
    before = turn.before
    gone = (before.slow | before.fast).bit_count() - (after.slow | after.fast).bit_count()
    death = _death(rules.physics, before, after) if state.phase == "dead" else None
    gone = 0 if death else gone
    killed = min(gone, turn.points // KILL_POINTS) if rules.variant.real_time else gone
    wrecks = _wrecks(rules.physics, turn, after) if killed else 0
    jumped_from = before.player if turn.move in _JUMPS else None
    return Events(turn.move, turn.points, killed, gone - killed, wrecks, jumped_from, death)


def _death(physics: Physics, before: Position, after: Position) -> Death:
    if physics.is_struck(after):
        return "mine" if after.obstacles >> after.player & 1 else "collision"
    return "robot" if before.slow & physics.field.near(after.player) else "fast robot"


def _wrecks(physics: Physics, turn: Turn, after: Position) -> int:
    before, player, step = turn.before, after.player, physics.field.step
    if turn.move in _ROBOTS_STAND:
        return before.slow ^ after.slow
    moved = (physics.walk(before, turn.move) if turn.move in DIRECTIONS else None) or before
    crushed = before.slow ^ moved.slow | before.fast ^ moved.fast
    wrecks = crushed | step(moved.slow, player)[0] & ~after.slow
    halfway = step(moved.fast, player)[0]
    arrived = step(halfway & ~after.obstacles, player)[0]
    return wrecks | (halfway | arrived) & after.obstacles | after.obstacles & ~moved.obstacles
