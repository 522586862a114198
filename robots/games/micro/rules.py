"""The rules of Micro Robots, in each version, and their options."""

from functools import cache
from typing import Literal, NamedTuple

from ...engine.options import Option
from ...engine.rules import Dice, Refused, Setup, SetupError
from ..tabletop.rules import (
    ADVICE,
    BOARD,
    CHIPS,
    LEAST,
    PUZZLES,
    SEATING,
    TIMER,
    TabletopRules,
    give,
    number_in,
    puzzle_points,
)
from .board import (
    CELLS,
    TILES,
    Board,
    exact_route,
    lay_tiles,
    links,
    routes_from,
    shortest_route,
    why_not_linked,
)
from .text import parse_board

WINNING_CHIPS = 5
STOCK = 25
DEMONSTRATION_SECONDS = 30
ANNOUNCE_SECONDS = 10
LONGEST_CLAIM = 30

OPTIONS = (
    *SEATING,
    LEAST,
    CHIPS._replace(help=f"the chips that win ({WINNING_CHIPS}), or the solo puzzles ({PUZZLES})"),
    TIMER._replace(help=f"the time to show a route ({DEMONSTRATION_SECONDS})"),
    BOARD,
    Option("expert", "routes must visit a third cell", label="Expert game", marks_score=True),
    # It leaves no mark, since solo puzzles forgive steps even without it.
    Option("practice", "refuse a forbidden step, at no cost", label="Forgive bad steps"),
)


class Task(NamedTuple):
    """What one round asks for: a route from `start` to `target`, perhaps through `via`."""

    start: str
    target: str
    via: str  # empty, except for experts


class MicroState(NamedTuple):
    """Everything about a game of Micro Robots at one moment."""

    phase: Literal["lay", "think", "announce", "show", "result", "over"]
    chips: tuple[int, ...]
    side: str = "A"
    tiles: tuple[tuple[int, int], ...] = ()
    board: Board = ()
    round: int = 0
    start: str = ""
    target: str = ""
    via: str = ""
    rerolled: str = ""  # a target that the dice gave but that could not be reached
    seat: int = 0
    claim: int = 0
    route: tuple[str, ...] = ()
    seconds: int = 0  # spent in this phase
    verdict: Literal["", "right", "wrong", "late", "passed"] = ""
    paid: int | None = None  # who was given the penalty chip
    points: int = 0
    forbidden: str = ""  # the cell of the step that failed the demonstration
    hints: int = 0  # paid for in this round
    spent: frozenset[Task] = frozenset()  # the tasks that are not to be set again


def spare_tiles(state: MicroState) -> list[int]:
    """The tiles that have not been laid yet."""
    return [tile for tile in range(4) if tile not in dict(state.tiles)]


class MicroRulesV1(TabletopRules[MicroState]):
    """Version 1 of the rules of Micro Robots, by which its older saves are replayed.

    The moves are: side A, lay TILE TURNS, shuffle, buzz SEAT, claim N, go CELL, back, tick, pass
    and next.
    """

    thinking = "think"
    seatless_verbs = ("tick",)
    calling_verb = "buzz"
    checked: tuple[str, ...] = (
        "phase", "chips", "side", "tiles", "board", "round", "start", "target", "via",
        "rerolled", "seat", "claim", "route", "seconds", "verdict", "paid", "points",
    )  # fmt: skip

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, OPTIONS)
        options = self.options
        self.goal = options.chips or (PUZZLES if self.solo else WINNING_CHIPS)
        self._timer = options.timer or DEMONSTRATION_SECONDS
        self._expert = options.expert
        self._tasks = cache(self._find_tasks)
        self._own_board = () if options.board is None else parse_board(options.board)
        if self._own_board and not self._tasks(self._own_board):
            raise SetupError("no route can be set on this board; check its cells")
        self.moves = {
            ("lay", "side"): self._choose_side,
            ("lay", "lay"): self._lay,
            ("lay", "shuffle"): self._shuffle,
            ("think", "buzz"): self._buzz,
            ("think", "tick"): self._tick,
            ("think", "pass"): lambda state, _: state._replace(phase="result", verdict="passed"),
            ("announce", "claim"): self._claim,
            ("announce", "tick"): self._tick,
            ("show", "go"): self._go,
            ("show", "back"): self._back,
            ("show", "tick"): self._tick,
            ("show", "pass"): lambda state, _: self._fail(state, "wrong"),
            ("result", "next"): self._next,
        }

    def start(self) -> MicroState:
        state = MicroState("lay", (0,) * len(self.seats), board=self._own_board)
        return self._roll(state) if self._own_board else state

    def seconds_left(self, state: MicroState) -> int | None:
        limit = {"announce": ANNOUNCE_SECONDS, "show": self._timer}.get(state.phase)
        return None if limit is None or self.solo else limit - state.seconds

    def seat_showing(self, state: MicroState) -> int | None:
        return state.seat if state.phase in ("announce", "show") else None

    def shortest(self, state: MicroState) -> list[str]:
        return shortest_route(state.board, state.start, state.target, state.via) or []

    def remaining_route(self, state: MicroState) -> list[str]:
        """A route from the robot that would succeed: the shortest, or one that meets the claim."""
        here, via = state.route[-1], "" if state.via in state.route else state.via
        if not state.claim:
            return shortest_route(state.board, here, state.target, via) or []
        moves = state.claim + 1 - len(state.route)
        return exact_route(state.board, here, state.target, via, moves) or []

    def points_for(self, state: MicroState) -> int:
        """What a solved puzzle earns."""
        shortest = len(self.shortest(state)) - 1
        return puzzle_points(len(state.route) - 1, shortest, state.hints)

    def may_lift(self, state: MicroState) -> bool:
        """Whether the player may take up the tiles, and lay them afresh."""
        return False

    def stock(self, state: MicroState) -> int:
        """The chips that are neither won nor lying on the target."""
        return STOCK - sum(state.chips) - (state.phase in ("think", "announce", "show"))

    def _choose_side(self, state: MicroState, side: str) -> MicroState:
        if side not in TILES or state.tiles:
            raise Refused("All four tiles show the same side")
        return state._replace(side=side)

    def _lay(self, state: MicroState, argument: str) -> MicroState:
        number, _, turns = argument.partition(" ")
        tile = number_in(number, range(4), "Tiles are")
        if tile not in spare_tiles(state):
            raise Refused("That tile is laid already")
        tiles = (*state.tiles, (tile, number_in(turns, range(4), "Turns are")))
        state = state._replace(tiles=tiles)
        if len(tiles) < 4:
            return state
        return self._roll(state._replace(board=lay_tiles(state.side, tiles)))

    def _shuffle(self, state: MicroState, _: str) -> MicroState:
        dice = Dice(self._seed, "tiles")
        spare = spare_tiles(state)
        for tile in dice.sample(spare, len(spare)):
            state = self._lay(state, f"{tile} {dice.below(4)}")
        return state

    def _find_tasks(self, board: Board) -> dict[Task, int]:
        """Every task that can be done, and its shortest length."""
        routes = {cell: routes_from(board, cell) for cell in CELLS}
        tasks = {}
        for start in CELLS:
            for via in routes[start] if self._expert else [start]:
                for target in routes[via]:
                    if target not in (start, via) and (via != start or not self._expert):
                        length = len(routes[start][via]) + len(routes[via][target]) - 2
                        tasks[Task(start, target, via if self._expert else "")] = length
        return tasks

    def _roll(self, state: MicroState) -> MicroState:
        """Start the next round, rolling the dice until they give a task that is allowed.

        It starts from the last round's target, if an allowed task starts there.
        """
        dice = Dice(self._seed, state.round)
        tasks = self._tasks(state.board)
        if state.spent:  # Once all are spent, any may come again.
            tasks = {task: tasks[task] for task in tasks if task not in state.spent} or tasks
        least = min(self.least, max(tasks.values()))
        allowed = {task for task, length in tasks.items() if length >= least}
        starts = sorted({task.start for task in allowed})
        start = state.target if state.target in starts else dice.pick(starts)
        reachable, rerolled = routes_from(state.board, start), ""
        while True:
            target, via = dice.pick(CELLS), dice.pick(CELLS) if self._expert else ""
            if (start, target, via) in allowed:
                break
            rerolled = rerolled if target in reachable else target
        return MicroState(
            "show" if self.solo else "think",
            state.chips,
            board=state.board,
            round=state.round + 1,
            start=start,
            target=target,
            via=via,
            rerolled=rerolled,
            route=(start,),
            points=state.points,
        )

    def _buzz(self, state: MicroState, seat: str) -> MicroState:
        return state._replace(phase="announce", seat=self.seat_in(seat), seconds=0)

    def _claim(self, state: MicroState, moves: str) -> MicroState:
        claim = number_in(moves, range(1, LONGEST_CLAIM + 1), "Announce")
        return state._replace(phase="show", claim=claim, seconds=0)

    def _tick(self, state: MicroState, _: str) -> MicroState:
        state = state._replace(seconds=state.seconds + 1)
        return self._fail(state, "late") if self.seconds_left(state) == 0 else state

    def _go(self, state: MicroState, cell: str) -> MicroState:
        if cell not in links(state.board)[state.route[-1]]:
            raise Refused(why_not_linked(state.board, state.route[-1], cell))
        state = state._replace(route=(*state.route, cell))
        moves = len(state.route) - 1
        arrived = cell == state.target and (not state.via or state.via in state.route)
        if self.solo and arrived:
            points = state.points + self.points_for(state)
            return state._replace(phase="result", verdict="right", points=points)
        if self.solo or moves < state.claim:
            return state
        if not arrived:
            return self._fail(state, "wrong")
        chips = give(state.chips, state.seat)
        return state._replace(phase="result", verdict="right", chips=chips)

    def _back(self, state: MicroState, _: str) -> MicroState:
        if not self.solo or len(state.route) < 2:
            raise Refused("No move can be taken back")
        return state._replace(route=state.route[:-1])

    def _fail(self, state: MicroState, verdict: Literal["wrong", "late"]) -> MicroState:
        state = state._replace(phase="result", verdict="passed" if self.solo else verdict)
        if not state.chips[state.seat]:
            return state
        others = (seat for seat in range(len(self.seats)) if seat != state.seat)
        poorest = min(others, key=state.chips.__getitem__)
        chips = give(give(state.chips, state.seat, -1), poorest)
        return state._replace(chips=chips, paid=poorest)

    def _next(self, state: MicroState, _: str) -> MicroState:
        if self.solo:
            over = state.round >= self.goal
        else:
            over = max(state.chips) >= self.goal or sum(state.chips) >= STOCK
        return state._replace(phase="over") if over else self._roll(state)


class MicroRulesV2(MicroRulesV1):
    """Version 2 of the rules of Micro Robots, by which its older saves are replayed.

    A forbidden step fails a demonstration, the move "advice" costs a solo player points, and a long
    puzzle is not set twice.
    """

    checked = (*MicroRulesV1.checked, "forbidden", "hints")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._forgives_steps = self.solo or self.options.practice
        if self.solo:
            self.moves["show", ADVICE] = lambda state, _: state._replace(hints=state.hints + 1)

    def _roll(self, state: MicroState) -> MicroState:
        rolled = super()._roll(state)
        if self.least == 1:
            return rolled
        # Long tasks are few, and the likeliest next one is this one reversed, so both are spent.
        ends = rolled.start, rolled.target
        both_ways = {Task(start, target, rolled.via) for start, target in (ends, ends[::-1])}
        return rolled._replace(spent=state.spent | both_ways)

    def _go(self, state: MicroState, cell: str) -> MicroState:
        here = state.route[-1]
        # To name the robot's own cell is no step at all.
        if self._forgives_steps or cell not in CELLS or cell in (here, *links(state.board)[here]):
            return super()._go(state, cell)
        return self._fail(state._replace(forbidden=cell), "wrong")


class MicroRulesV3(MicroRulesV2):
    """Version 3 of the rules of Micro Robots, by which new games are played.

    A solo game starts on a dealt board. The move "lift" takes its tiles up, to be laid by hand.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.moves["show", "lift"] = self._lift

    def start(self) -> MicroState:
        state = super().start()
        return self._shuffle(state, "") if self.solo and state.phase == "lay" else state

    def may_lift(self, state: MicroState) -> bool:
        is_untouched = state.round == len(state.route) == 1 and not state.hints
        return self.solo and not self._own_board and state.phase == "show" and is_untouched

    def _lift(self, state: MicroState, _: str) -> MicroState:
        if not self.may_lift(state):
            raise Refused("The tiles are laid only before the first move")
        return MicroState("lay", state.chips)
