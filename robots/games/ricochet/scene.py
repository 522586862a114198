"""The screen on which Ricochet Robots is played."""

from collections.abc import Sequence

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...crt.pacer import earliest
from ...ui.game_scene import GameHost
from ...ui.key_layout import KeyLayout
from ..tabletop.dialog import Button, Dialog, button, number_buttons
from ..tabletop.rules import counted
from ..tabletop.scene import BoardScene
from .board import COLOURS, SIDE, Move
from .referee import RicochetReferee
from .rules import HIGHEST_BID, RicochetState
from .text import LETTERS, format_moves
from .view import RicochetView

_BIDS_BY_MOUSE = range(1, 21)


def _directions(keys: KeyLayout) -> dict[str, str]:
    """The way that each key slides a robot."""
    blocks = ("up", "left", "right", "down"), "8462", keys.steps[1::2]
    return {key: way for block in blocks for key, way in zip(block, "NWES", strict=True)}


class RicochetScene(BoardScene[RicochetReferee, RicochetView, RicochetState]):
    """Turns keys and clicks into the moves of Ricochet Robots: bids and slides."""

    def __init__(self, host: GameHost, referee: RicochetReferee, view: RicochetView) -> None:
        super().__init__(host, referee, view)
        self._buzzed: list[int] = []  # in order; the first is typing a bid
        self._before = referee.state
        self._choose_eligible_robot()
        self._follow_slide()

    def _choose_eligible_robot(self) -> None:
        self._robot = self.referee.puzzle.target.eligible_robots(self.state.robots)[0]

    def _name(self, seat: int) -> str:
        return self.referee.rules.seats[seat].name

    def _is_moving(self) -> bool:
        return self.state.phase == "show" and not self.is_watching()

    def catch_up(self) -> None:
        super().catch_up()
        before, state = self._before, self.referee.state
        self._before = state
        turn, last_turn = ((each.draws, each.phase, each.bids[:1]) for each in (state, before))
        if turn != last_turn and not self.retry:
            self._choose_eligible_robot()
        if state.phase != "bid" and self._buzzed:
            self.message = f"Time ran out before {self._name(self._buzzed[0])} had bid"
            self._buzzed = []
        elif before.phase == "show" and state.bids == before.bids[1:]:
            moves, seat = before.bids[0]
            if not self.referee.rules.solo:
                self.message = f"{self._name(seat)} did not do it in {counted(moves)}"
        elif state.phase == "bid" and (fresh := set(state.bids) - set(before.bids)):
            moves, seat = min(fresh)
            self.message = f"{self._name(seat)} has bid {counted(moves)}"
        self._follow_slide()

    def _follow_slide(self) -> None:
        self._next_frame_at = self.view.animate(self.on_board, self.clock)

    def question(self) -> object:
        return super().question(), tuple(self._buzzed)

    def deadline(self) -> float | None:
        return earliest(super().deadline(), self._next_frame_at)

    def draw(self, frame: Frame) -> None:
        view = self.view
        view.chosen = self._robot if self._is_moving() else None
        view.advice = self._remaining_route()[0] if self.next_move_is_hinted else None
        super().draw(frame)
        # Without reverse video, the cursor is the strongest mark that there is.
        if self._is_moving() and not (view.renderer.symbols.solid or self.asked):
            cell = self.referee.puzzle.after(self.state.route)[self._robot]
            row, column = view.renderer.spot(cell)
            frame.cursor = view.layout.board.top + row, view.layout.board.left + column

    def dialog(self) -> Dialog:
        dialog = super().dialog()
        if self.state.phase != "deal" or dialog.news:
            return dialog
        news = f"{counted(self.referee.deals_rejected, 'deal')} tried"
        if self.host.allows_hints and (proved := self.referee.solver.progress.lower_bound):
            news += f"; this one needs {proved} or more"
        return dialog._replace(news=news)

    def usual_prompt(self) -> str:
        if self._buzzed:
            first, *waiting = map(self._name, self._buzzed)
            queue = f"(Next: {', '.join(waiting)}) " if waiting else ""
            return f"{queue}{first} bids: {self.editor.text}"
        if self._is_moving():
            lead = "Just for fun" if self.retry else self.view.prompt(self.state)
            return f"{lead}; moving {COLOURS[self._robot]} (arrows)"
        return super().usual_prompt()

    def phase_buttons(self) -> Sequence[Button]:
        state = self.state
        if state.phase == "deal":
            return [button("enter", "take an easier one")] if self.referee.may_settle else []
        if state.phase == "show":
            robots = Button("/".join(LETTERS[: len(state.robots)].lower()), "robot", (" ",))
            return [button("z", "back"), button("t", "again"), button("p", "give up"), robots]
        buzzers = [button(self.keyboard.buzzer_of(n), self._name(n)) for n in self.keyboard.seats]
        if self._buzzed:
            return [*number_buttons(_BIDS_BY_MOUSE), button("escape", "no bid"), *buzzers]
        return [*buzzers, button("enter", "no more bids") if state.bids else button("p", "pass")]

    def position(self) -> object:
        return self.state.route

    def _remaining_route(self) -> list[Move]:
        solution = self.referee.solution_after(self.state.route)
        return (solution and solution.moves) or []

    def hints(self) -> list[str] | None:
        route = self.state.route
        solution = self.referee.solution_after(route)
        if solution is None:
            return None
        if not solution.moves:
            self.message = "No route from here is known" + ("; t starts again" if route else "")
            return []
        movers = ", ".join(COLOURS[each] for each in sorted(dict(solution.moves)))
        kind = "shortest" if solution.optimal else "best known"
        return [
            f"The {kind} route {'from here ' if route else ''}has {counted(len(solution.moves))}",
            f"The robots that move: {movers}",
            f"{'Next comes' if route else 'It begins'} {format_moves(solution.moves[:1])}",
        ]

    def give_hint(self) -> None:
        """Also choose the robot that the hint moves."""
        super().give_hint()
        if self.next_move_is_hinted:
            self._robot = self._remaining_route()[0][0]

    def shortest_steps(self) -> Sequence[RicochetState]:
        moves = tuple((self.referee.solution and self.referee.solution.moves) or ())
        steps = range(len(moves) + 1) if moves else ()
        return [self.referee.state._replace(route=moves[:count]) for count in steps]

    def shortest_in_words(self) -> str:
        solution = self.referee.solution
        if solution is None:
            return "Looking for the shortest route"
        if solution.moves is None:
            unknown = f"No route found; it needs at least {counted(solution.lower_bound)}"
            return "That target cannot be reached" if solution.optimal else unknown
        lead = "Shortest" if solution.optimal else "Best found"
        return f"{lead} ({len(solution.moves)}): {format_moves(solution.moves)}"

    def fresh_attempt(self) -> RicochetState:
        self._choose_eligible_robot()
        self._buzzed = []
        bids = ((HIGHEST_BID, 0),)
        return self.referee.state._replace(phase="show", bids=bids, route=(), winner=None)

    def was_solved(self) -> bool:
        return self.state.winner is not None

    def moves_made(self) -> int:
        return len(self.state.route)

    def call_out(self, seat: int, moves: int) -> None:
        self.play_as(seat, f"bid {seat} {moves}")

    def phase_key(self, key: Key) -> None:
        if self.state.phase == "bid":
            self._bid_key(key)
        elif self.state.phase == "deal":
            if key in ("enter", "escape"):
                self.referee.settle_for_any_deal()
        elif isinstance(key, Click):
            self._click(key)
        elif direction := _directions(self.host.keys).get(key):
            self.play(f"go {self._robot} {direction}")
        elif key.upper() in tuple(LETTERS[: len(self.state.robots)]):
            self._robot = LETTERS.index(key.upper())
        elif key == " ":
            self._robot = (self._robot + 1) % len(self.state.robots)
        elif key == "t":
            while self.state.route and self.play("back"):
                self.message = "The robots are back where they started"
        elif key in ("z", "backspace"):
            self._robot = self.state.route[-1][0] if self.state.route else self._robot
            self.play("back")
        elif key == "p":
            self.give_up()

    def _bid_key(self, key: Key) -> None:
        seat = self.keyboard.seat_buzzing(key)
        if not self._buzzed and (isinstance(key, Click) or key.isdecimal()):
            seat = self.keyboard.lone_seat  # A keyboard's only player needs no buzzer.
        if seat is not None and seat not in self._buzzed:
            self._buzzed.append(seat)
        if self._buzzed:
            bidder, moves = self._buzzed[0], self.type_number(key)
            if key in ("enter", "escape"):
                self._buzzed, self.editor.text = self._buzzed[1:], ""
            if seat is not None or key in ("enter", "escape"):
                self.message = ""  # The key did something, though it typed no digit.
            if moves is not None:
                self.call_out(bidder, moves)
        elif key in ("p", "enter") and self.state.bids:
            self.seat_input.stop_thinking()
        elif key == "p":
            self.pass_round()
        elif self.state.bids:
            self.message = "The robots move once the bidding has ended"
        else:
            self.explain_calling("Bid before moving: press {}, then how many moves you need")

    def _click(self, click: Click) -> None:
        """A click on a robot chooses it; one in line with the chosen robot slides it that way."""
        cell = self.view.renderer.cell_at(click)
        robots = self.referee.puzzle.after(self.state.route)
        if cell is None:
            return
        start = robots[self._robot]
        if cell in robots:
            self._robot = robots.index(cell)
        elif cell // SIDE == start // SIDE:
            self.play(f"go {self._robot} {'E' if cell > start else 'W'}")
        elif cell % SIDE == start % SIDE:
            self.play(f"go {self._robot} {'S' if cell > start else 'N'}")
        else:
            self.message = f"Click a robot, or a cell in line with {COLOURS[self._robot]}"
