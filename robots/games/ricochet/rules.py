"""The rules of Ricochet Robots, in each version, and their options."""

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
from .board import COLOURS, STEPS, Move, Puzzle, Robots, place_robots, random_board
from .text import parse_diagram

BIDDING_SECONDS = 60
HIGHEST_BID = 99
MOST_LEAST = 10

CLEAR_ROBOT = Option("clear_robot", "add the clear robot", label="Clear robot", marks_score=True)
NO_TURN = Option(
    "no_turn", "the target's robot need not turn", label="No turn needed", marks_score=True
)
OPTIONS = (
    *SEATING,
    LEAST._replace(
        help=f"with --solo, {LEAST.help}, at most {MOST_LEAST}",
        bounds=(1, MOST_LEAST),  # Longer routes are rare.
        label="Least moves in Solo",
        needs="solo",
    ),
    CHIPS._replace(help=f"the chips that win at once, or the solo puzzles ({PUZZLES})"),
    TIMER._replace(help=f"the time left after the first bid ({BIDDING_SECONDS})"),
    BOARD,
    CLEAR_ROBOT,
    NO_TURN,
)


class RicochetState(NamedTuple):
    """Everything about a game of Ricochet Robots at one moment."""

    phase: Literal["deal", "bid", "show", "result", "over"]
    chips: tuple[int, ...]
    robots: Robots  # where they stood when the round began
    stock: tuple[int, ...]  # the targets not yet won, by their index on the board
    target: int = 0
    round: int = 0
    draws: int = 0  # how many targets have been drawn
    rerolled: int | None = None  # a target that was drawn but is walled off
    seconds: int = 0  # since the round began
    closes_at: int | None = None  # the second at which the bidding ends
    bids: tuple[tuple[int, int], ...] = ()  # (moves, seat); the one to be shown next is first
    route: tuple[Move, ...] = ()
    winner: int | None = None
    par: int = 0  # the length of a solo puzzle's shortest route
    points: int = 0
    hints: int = 0  # paid for in this round


class RicochetRulesV1(TabletopRules[RicochetState]):
    """Version 1 of the rules of Ricochet Robots, by which its older saves are replayed.

    The moves are: bid SEAT N, tick, go ROBOT DIRECTION, back, pass and next. A solo puzzle begins
    with "par N" or "redeal". The solver's result is recorded as one of those moves, so that a saved
    game does not depend on the solver.
    """

    thinking = "bid"
    seatless_verbs = ("tick", "par", "redeal")
    calling_verb = "bid"
    checked: tuple[str, ...] = (
        "phase", "chips", "robots", "stock", "target", "round", "draws", "rerolled",
        "seconds", "closes_at", "bids", "route", "winner", "par", "points",
    )  # fmt: skip

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, OPTIONS)
        options = self.options
        if self.least > 1 and not self.solo:
            raise SetupError("in ricochet, a least length is for solo puzzles")
        self.must_turn = not options.no_turn
        self._timer = options.timer or BIDDING_SECONDS
        dice = Dice(setup.seed, "board")
        if options.board is not None:
            self.board, placed, self._first_target = parse_diagram(options.board)
        else:
            self.board, placed, self._first_target = random_board(dice), (), None
        self._robots = place_robots(self.board, dice, 4 + options.clear_robot, placed)
        self.goal = options.chips or (PUZZLES if self.solo else len(self.board.targets))
        if self.start().phase == "over":
            raise SetupError("no target on this board can be reached; check its walls")
        self.moves = {
            ("deal", "par"): self._par,
            ("deal", "redeal"): self._redeal,
            ("bid", "bid"): self._bid,
            ("bid", "tick"): self._tick,
            ("bid", "pass"): self._pass_round,
            ("show", "go"): self._go,
            ("show", "back"): self._back,
            ("show", "pass"): self._give_up,
            ("result", "next"): self._next,
        }

    def start(self) -> RicochetState:
        stock = tuple(range(len(self.board.targets)))
        return self._draw(
            RicochetState("deal", (0,) * len(self.seats), self._robots, stock, round=1)
        )

    def seconds_left(self, state: RicochetState) -> int | None:
        running = state.phase == "bid" and state.closes_at is not None
        return (state.closes_at or 0) - state.seconds if running else None

    def seat_showing(self, state: RicochetState) -> int | None:
        return state.bids[0][1] if state.phase == "show" else None

    def puzzle(self, state: RicochetState) -> Puzzle:
        return Puzzle(self.board, state.robots, self.board.targets[state.target], self.must_turn)

    def _draw(self, state: RicochetState) -> RicochetState:
        """Draw the next target that can be played for, or end the game if there is none."""
        order = Dice(self._seed, state.draws).sample(state.stock, len(state.stock))
        if not state.draws and self._first_target:
            order.insert(0, self.board.targets.index(self._first_target))
        fresh = RicochetState(
            "deal" if self.solo else "bid",
            state.chips,
            state.robots,
            state.stock,
            round=state.round,
            draws=state.draws + 1,
            points=state.points,
        )
        for target in order:
            puzzle = self.puzzle(fresh._replace(target=target))
            if puzzle.is_walled_off():
                fresh = fresh._replace(rerolled=target)
            elif not puzzle.is_solved_by(()):
                return fresh._replace(target=target)
        return state._replace(phase="over")

    def _par(self, state: RicochetState, moves: str) -> RicochetState:
        par = number_in(moves, range(1, HIGHEST_BID + 1), "Par is")
        return state._replace(phase="show", par=par, bids=((HIGHEST_BID, 0),))

    def _redeal(self, state: RicochetState, _: str) -> RicochetState:
        robots = place_robots(self.board, Dice(self._seed, f"r{state.draws}"), len(state.robots))
        return self._draw(state._replace(robots=robots))

    def _bid(self, state: RicochetState, argument: str) -> RicochetState:
        who, _, number = argument.partition(" ")
        seat = self.seat_in(who)
        moves = number_in(number, range(1, HIGHEST_BID + 1), "Bid")
        if any(bidder == seat and earlier <= moves for earlier, bidder in state.bids):
            raise Refused("You can only lower your bid")
        bids = [*(bid for bid in state.bids if bid[1] != seat), (moves, seat)]
        return state._replace(
            bids=tuple(sorted(bids, key=lambda bid: bid[0])),
            closes_at=state.closes_at or state.seconds + self._timer,
        )

    def _tick(self, state: RicochetState, _: str) -> RicochetState:
        state = state._replace(seconds=state.seconds + 1)
        return state._replace(phase="show") if self.seconds_left(state) == 0 else state

    def _pass_round(self, state: RicochetState, _: str) -> RicochetState:
        if state.bids:
            raise Refused("There is a bid to be shown")
        return state._replace(phase="result")

    def _go(self, state: RicochetState, argument: str) -> RicochetState:
        number, _, direction = argument.partition(" ")
        robot = number_in(number, range(len(state.robots)), "Robots are")
        puzzle, (bid, seat) = self.puzzle(state), state.bids[0]
        route = (*state.route, (robot, direction))
        if direction not in STEPS or puzzle.after(route) == puzzle.after(state.route):
            raise Refused(f"{COLOURS[robot].capitalize()} cannot move that way")
        if len(route) > bid:
            raise Refused("No moves left: z takes one back, t starts again, p gives up")
        state = state._replace(route=route)
        if not puzzle.is_solved_by(route):
            return state
        state = state._replace(phase="result", winner=seat)
        if self.solo:
            points = puzzle_points(len(route), state.par, state.hints)
            return state._replace(points=state.points + points)
        stock = tuple(target for target in state.stock if target != state.target)
        return state._replace(chips=give(state.chips, seat), stock=stock)

    def _back(self, state: RicochetState, _: str) -> RicochetState:
        if not state.route:
            raise Refused("No move can be taken back")
        return state._replace(route=state.route[:-1])

    def _give_up(self, state: RicochetState, _: str) -> RicochetState:
        return state._replace(
            phase="show" if state.bids[1:] else "result", bids=state.bids[1:], route=()
        )

    def _next(self, state: RicochetState, _: str) -> RicochetState:
        if (state.round if self.solo else max(state.chips)) >= self.goal:
            return state._replace(phase="over")
        robots = self.puzzle(state).after(state.route)
        after = self._draw(state._replace(robots=robots, round=state.round + 1))
        return state._replace(phase="over") if after.phase == "over" else after


class RicochetRulesV2(RicochetRulesV1):
    """Version 2 of the rules of Ricochet Robots, by which new games are played.

    The move "advice" costs a solo player points, and a stale target (see `_is_stale`) is not drawn.
    """

    checked = (*RicochetRulesV1.checked, "hints")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.moves["show", ADVICE] = lambda state, _: state._replace(hints=state.hints + 1)

    def _draw(self, state: RicochetState) -> RicochetState:
        if not state.draws and self._first_target:  # A board's own position is set as it is.
            return super()._draw(state)
        stock = tuple(target for target in state.stock if not self._is_stale(state, target))
        drawn = super()._draw(state._replace(stock=stock))
        if drawn.phase == "over" and stock != state.stock:
            dice = Dice(self._seed, f"s{state.draws}")
            robots = place_robots(self.board, dice, len(state.robots))
            return super()._draw(state._replace(robots=robots))
        return drawn._replace(stock=state.stock)

    def _is_stale(self, state: RicochetState, target: int) -> bool:
        """Whether a target's robot is on it already, or the last round was played for it."""
        just_seen = state.phase == "result" and target == state.target
        return just_seen or self.puzzle(state._replace(target=target)).robot_on_target() is not None
