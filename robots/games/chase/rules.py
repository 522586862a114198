"""The rules of all the chase games, their options, and the events of a move."""

from bisect import bisect_left
from operator import attrgetter
from typing import Literal, NamedTuple

from ...engine.options import Option, read_options
from ...engine.rules import Dice, Mover, Refused, Setup, SetupError
from .board import (
    DIRECTIONS,
    Physics,
    Playfield,
    Position,
    StraightStepPlayfield,
    bitboard,
    cells_of,
)
from .variants import VARIANTS, Supply, Variant

KILL_POINTS = 10
MOST_SAFE_TELEPORTS = 10
MOST_LEVEL = 999
PLAYER = 0  # the one seat
_SIDES = range(5, 1001)
# What a save's check value covers, after the position. Saved games depend on this list.
_CHECKED = attrgetter(
    "level", "phase", "score", "fresh", "waiting", "wait_kills",
    "fast_teleports", "sonic_charges", "safe_teleports", "draws",
)  # fmt: skip

# An option that changes the deal, the rules or the clock marks a score. `safe` refuses only what a
# careful player would not do, `auto_teleport` makes a move that the player could make, the deals of
# `race` are as random as any, `jump` changes only what is drawn, and an undo is marked when used.
_OPTIONS = (
    Option(
        "level",
        "begin at a later round or level",
        int,
        1,
        bounds=(1, MOST_LEVEL),
        label="Start at",
        cycle=(1, 2, 3, 5, 10, 15, 20, 30),
        marks_score=True,
    ),
    Option("safe", "refuse a fatal move while a safe one exists", label="Safe"),
    Option("practice", "allow taking a move back", label="Practice"),
    Option("fair", "deal only rounds that the computer can win", label="Fair", marks_score=True),
    Option(
        "growth",
        "5, 25, 125 robots, or 5, 10, 15",
        str,
        "exponential",
        choices=("exponential", "linear"),
        label="Growth",
        marks_score=True,
    ),
    Option(
        "tick",
        "the time between the robots' steps",
        float,
        1,
        "SECONDS",
        bounds=(0.01, 3600),
        label="Seconds",
        cycle=(1, 0.5, 0.25, 3, 2),
        marks_score=True,
    ),
    Option("auto_teleport", "teleport when trapped", label="Auto-teleport"),
    Option("jump", "skip the frames of a run or a wait", label="Jump"),
    Option("race", "the same deals however you play; no hints", label="Race"),
)


def options_of(variant: Variant) -> dict[str, Option]:
    """The options that apply to a variant, by name."""
    applies = {
        "level": not variant.real_time,
        "jump": not variant.real_time,
        "tick": variant.real_time,
        "fair": variant.relocation,
        "growth": variant.multiplies,
        "auto_teleport": variant.teleport,
    }
    return {option.name: option for option in _OPTIONS if applies.get(option.name, True)}


class LastMove(NamedTuple):
    """The move that led to a state, with the position before it and the points that it earned."""

    move: str
    before: Position
    points: int


class ChaseState(NamedTuple):
    """Everything about a chase game at one moment."""

    position: Position
    level: int
    phase: Literal["playing", "cleared", "won", "dead"] = "playing"
    score: int = 0
    fresh: bool = True  # no move has been made on this level
    waiting: bool = False  # the player has chosen to wait to the end
    wait_kills: int = 0
    fast_teleports: int = 0
    sonic_charges: int = 0
    safe_teleports: int = 0
    draws: int = 0  # how many random streams have been used
    last: LastMove | None = None  # only for display; no rule and no check value uses it


class ChaseRules:
    """The rules of one chase variant, on a field of one size.

    A move is a name in DIRECTIONS or in `_actions`, "next" after a cleared level, or "stop" during
    a wait. The referee makes that move, so a save that has a fatal wait in it still replays.
    """

    seat_count = 1

    def __init__(self, setup: Setup, variant: Variant | None = None) -> None:
        """`variant` is for an old save, whose game had other values than it has now."""
        self.options = read_options(_OPTIONS, setup.options)
        self.allows_undo = self.options.practice
        variant = variant or VARIANTS[setup.game]
        if self.options.growth == "linear":
            variant = variant._replace(multiplies=False)
        if setup.rows not in _SIDES or setup.columns not in _SIDES:
            raise SetupError(f"a field of {setup.rows}x{setup.columns} cannot be played")
        self.variant = variant
        field_type = StraightStepPlayfield if variant.straight_steps else Playfield
        self.field = field_type(setup.rows, setup.columns)
        self.physics = Physics(variant, self.field)
        # Whether the number of pieces grows with the field's area.
        self.is_scaled = self.field.area > (variant.usual_area or self.field.area)
        self._seed = setup.seed
        offered = (
            ("relocate", self._jump, variant.relocation),
            ("redeal", lambda state: self._deal(state, again=True), variant.relocation),
            ("teleport", self._teleport, variant.teleport),
            ("fast", self._fast_teleport, variant.fast_teleports),
            ("sonic", self._sonic, variant.sonic_charges),
            ("safe", self._safe_teleport, variant.safe_teleports),
            ("wait", self._wait, not variant.real_time),
            ("tick", self._robots_turn, variant.real_time),
        )
        self._actions = {name: action for name, action, allowed in offered if allowed}

    def offers(self, move: str) -> bool:
        return move in self._actions or move in self.physics.directions

    def start(self) -> ChaseState:
        variant = self.variant
        return self._deal(
            ChaseState(
                Position(0, 0, 0, 0),
                self.options.level,
                fast_teleports=_or_zero(variant.fast_teleports).at_start,
                sonic_charges=_or_zero(variant.sonic_charges).at_start,
                safe_teleports=_or_zero(variant.safe_teleports).at_start,
            )
        )

    def apply(self, state: ChaseState, move: str) -> ChaseState:
        if state.phase == "cleared" and move == "next":
            return self._next_level(state)
        if state.waiting and move == "stop" and not self.variant.rewards_waiting:
            return state._replace(waiting=False, wait_kills=0)
        if state.phase != "playing" or (state.waiting and move != "wait"):
            raise Refused("Not now")
        if not self.offers(move):
            raise Refused("No diagonals here" if move in DIRECTIONS else "Not in this game")
        if move in ("relocate", "redeal") and not state.fresh:
            raise Refused("Only before the first move")
        after = self._actions[move](state) if move in self._actions else self._step(state, move)
        if after.phase == "dead" and move in DIRECTIONS:
            if self.variant.always_safe or (self.options.safe and self._can_survive(state)):
                raise Refused("That would be fatal")
        if move == "redeal":
            return after
        return after._replace(last=LastMove(move, state.position, after.score - state.score))

    def movers(self, state: ChaseState, move: str) -> tuple[Mover]:
        # Once the player has chosen to wait, the turns follow by themselves.
        return (None,) if state.waiting or move in ("tick", "redeal") else (PLAYER,)

    def is_over(self, state: ChaseState) -> bool:
        return state.phase in ("dead", "won")

    def score(self, state: ChaseState) -> int:
        return state.score

    def fingerprint(self, state: ChaseState) -> bytes:
        position = state.position
        sets = position.slow, position.fast, position.obstacles
        pieces = [cells.to_bytes((cells.bit_length() + 7) // 8) for cells in sets]
        figures = " ".join(map(str, (position.player, *_CHECKED(state))))
        return b"/".join([*pieces, figures.encode()])

    def is_trapped(self, state: ChaseState) -> bool:
        """Whether every step, and standing still, is blocked or fatal."""
        return not any(self.physics.turn(state.position, way) for way in self.physics.directions)

    def must_stop_waiting(self, state: ChaseState) -> bool:
        """Whether one more turn of waiting would be fatal, in a game that does not allow that."""
        return not (self.variant.rewards_waiting or self.physics.turn(state.position, "stay"))

    def in_reach(self, state: ChaseState) -> int:
        """The cells of the robots that the sonic screwdriver would destroy."""
        return state.position.slow & self.field.near(state.position.player)

    def _can_survive(self, state: ChaseState) -> bool:
        return self.variant.real_time or not self.is_trapped(state)

    def population(self, level: int) -> tuple[int, int, int]:
        """How many slow robots, fast robots and mines a level has."""
        variant = self.variant
        if variant.robot_count:
            room = (self.field.area - 1) // (1 + variant.mines_per_robot)
            slow = min(variant.robot_count(level, self.field.rows, self.field.columns), room)
            return slow, 0, slow * variant.mines_per_robot
        slow = variant.per_level**level if variant.multiplies else variant.per_level * level
        slow += variant.base
        if self.is_scaled and variant.usual_area:
            slow = (slow * self.field.area + variant.usual_area // 2) // variant.usual_area
        fast = variant.fast_per_level * level
        room = self.field.area // 3 // (1 + variant.mines_per_robot)
        room = min(room, variant.most_robots or room)
        if slow + fast > room:
            fast = fast * room // (slow + fast)
            slow = room - fast
        return slow, fast, slow * variant.mines_per_robot

    def _deal(self, state: ChaseState, *, again: bool = False) -> ChaseState:
        # Each teleport uses up a random stream. Racers must get the same deals however often they
        # teleport, so in a race a level's stream is named after the level.
        stream = f"level {state.level}" if self.options.race and not again else state.draws
        field, dice = self.field, Dice(self._seed, stream)
        slow, fast, mines = self.population(state.level)
        cells = list(cells_of(field.everywhere))
        player = field.cell(field.rows // 2, field.columns // 2)
        if self.variant.random_start:
            player = dice.pick(cells)
        cells.remove(player)
        chosen = dice.sample(cells, slow + fast + mines)
        groups = chosen[:slow], chosen[slow : slow + fast], chosen[slow + fast :]
        return state._replace(
            position=Position(player, *map(bitboard, groups)),
            phase="playing",
            fresh=True,
            draws=state.draws + 1,
            last=None,
        )

    def _next_level(self, state: ChaseState) -> ChaseState:
        variant = self.variant
        safe = state.safe_teleports + _or_zero(variant.safe_teleports).per_level
        return self._deal(
            state._replace(
                level=state.level + 1,
                fast_teleports=state.fast_teleports + _or_zero(variant.fast_teleports).per_level,
                sonic_charges=state.sonic_charges + _or_zero(variant.sonic_charges).per_level,
                safe_teleports=min(safe, MOST_SAFE_TELEPORTS),
            )
        )

    def _step(self, state: ChaseState, direction: str) -> ChaseState:
        moved = self.physics.walk(state.position, direction)
        if moved is None:
            at_wall = self.field.neighbour(state.position.player, direction) is None
            raise Refused("The wall is in the way" if at_wall else "A heap is in the way")
        crushed = state.position.weight - moved.weight if self.variant.pushing else 0
        state = state._replace(
            position=moved, fresh=False, score=state.score + 2 * KILL_POINTS * crushed
        )
        if self.physics.is_struck(moved):
            return state._replace(phase="dead")
        return state if self.variant.real_time else self._robots_turn(state)

    def _robots_turn(self, state: ChaseState) -> ChaseState:
        before = state.position
        slow, fast, obstacles, caught = self.physics.chase(*before)
        after = Position(before.player, slow, fast, obstacles)
        killed = before.weight - after.weight - caught
        if self.variant.real_time:  # Merged robots are fewer, but not dead.
            killed = (self.field.step(before.slow, before.player)[0] & obstacles).bit_count()
        state = state._replace(
            position=after,
            fresh=False,
            score=state.score + KILL_POINTS * killed,
            wait_kills=state.wait_kills + (killed if state.waiting else 0),
        )
        return state._replace(phase="dead", waiting=False) if caught else self._if_cleared(state)

    def _if_cleared(self, state: ChaseState) -> ChaseState:
        if state.position.robots:
            return state
        variant, kills = self.variant, state.wait_kills
        earned = kills // variant.wait_kills_for_one if variant.wait_kills_for_one else 0
        return state._replace(
            phase="won" if variant.real_time else "cleared",
            waiting=False,
            wait_kills=0,
            score=state.score + kills * variant.wait_bonus,
            safe_teleports=min(state.safe_teleports + earned, MOST_SAFE_TELEPORTS),
        )

    def _wait(self, state: ChaseState) -> ChaseState:
        careful = self.options.safe and self.variant.rewards_waiting and not state.waiting
        if careful and not self.physics.wait_out(state.position) and self._can_survive(state):
            raise Refused("That would be fatal")
        return self._robots_turn(state._replace(waiting=True))

    def _jump(self, state: ChaseState, *, safely: bool = False) -> ChaseState:
        """Put the player on a random empty cell; with `safely`, on one that no robot can reach."""
        position = state.position
        cells = self.physics.safe_cells(position) if safely else self.physics.empty_cells(position)
        if not cells:
            raise Refused("There is no safe place")
        # Find the cell that has `rank` others above it by bisection, since listing all the cells
        # of a large field would be slow.
        rank = Dice(self._seed, state.draws).below(cells.bit_count())
        bits = range(cells.bit_length())
        cell = bisect_left(bits, True, key=lambda bit: (cells >> bit + 1).bit_count() <= rank)
        return state._replace(position=position._replace(player=cell), draws=state.draws + 1)

    def _teleport(self, state: ChaseState) -> ChaseState:
        return self._robots_turn(self._jump(state))

    def _fast_teleport(self, state: ChaseState) -> ChaseState:
        if not state.fast_teleports:
            raise Refused("No fast teleports left")
        return self._jump(state._replace(fast_teleports=state.fast_teleports - 1, fresh=False))

    def _safe_teleport(self, state: ChaseState) -> ChaseState:
        if not state.safe_teleports:
            raise Refused("No safe teleports left")
        state = state._replace(safe_teleports=state.safe_teleports - 1)
        return self._robots_turn(self._jump(state, safely=True))

    def _sonic(self, state: ChaseState) -> ChaseState:
        if not state.sonic_charges:
            raise Refused("No sonic charges left")
        position, hit = state.position, self.in_reach(state)
        return self._if_cleared(
            state._replace(
                position=position._replace(slow=position.slow ^ hit),
                score=state.score + KILL_POINTS * hit.bit_count(),
                sonic_charges=state.sonic_charges - 1,
                fresh=False,
            )
        )


def _or_zero(supply: Supply | None) -> Supply:
    return supply or Supply(0, 0)


Death = Literal["mine", "collision", "robot", "fast robot"]

_JUMPS = ("relocate", "teleport", "fast", "safe")
_ROBOTS_STAND = ("relocate", "fast", "sonic")


class MoveEvents(NamedTuple):
    """What the last move did, for the view to mark and for the status line to report."""

    move: str = ""
    points: int = 0
    killed: int = 0
    merged: int = 0
    wrecks: int = 0  # the cells where robots died
    jumped_from: int | None = None
    death: Death | None = None


def events_of(rules: ChaseRules, state: ChaseState) -> MoveEvents:
    """Work out what the last move did, from the positions before and after it."""
    turn, after = state.last, state.position
    if turn is None:
        return MoveEvents()
    before = turn.before
    gone = before.robots.bit_count() - after.robots.bit_count()
    death = _death(rules.physics, before, after) if state.phase == "dead" else None
    gone = 0 if death else gone
    killed = min(gone, turn.points // KILL_POINTS) if rules.variant.real_time else gone
    wrecks = _wrecks(rules.physics, turn, after) if killed else 0
    jumped_from = before.player if turn.move in _JUMPS else None
    return MoveEvents(turn.move, turn.points, killed, gone - killed, wrecks, jumped_from, death)


def _death(physics: Physics, before: Position, after: Position) -> Death:
    if after.robots >> after.player & 1:
        return "collision"
    reached = before.slow & physics.field.near(after.player)
    # The 1984 program blames the robot, if one reaches the mine that the player steps on.
    if physics.is_struck(after) and (physics.variant.real_time or not reached):
        return "mine"
    return "robot" if reached else "fast robot"


def _wrecks(physics: Physics, turn: LastMove, after: Position) -> int:
    """The cells where robots died in the last move."""
    before, player, step = turn.before, after.player, physics.field.step
    if turn.move in _ROBOTS_STAND:
        return before.slow ^ after.slow
    moved = (physics.walk(before, turn.move) if turn.move in DIRECTIONS else None) or before
    crushed = before.slow ^ moved.slow | before.fast ^ moved.fast
    wrecks = crushed | step(moved.slow, player)[0] & ~after.slow
    halfway = step(moved.fast, player)[0]
    arrived = step(halfway & ~after.obstacles, player)[0]
    return wrecks | (halfway | arrived) & after.obstacles | after.obstacles & ~moved.obstacles
