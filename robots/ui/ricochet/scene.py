"""Playing Ricochet Robots. The solver works in a thread, so it never holds up a key."""

import threading

from ...bots.opponents import ricochet_move
from ...bots.ricochet_solver import Solution, solve
from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...games.ricochet.board import COLOURS, Puzzle
from ...games.ricochet.rules import Ricochet, State
from ...games.ricochet.text import LETTERS, format_moves
from ...records.match import Match
from ..game_scene import Host
from ..loop import first_fitting
from ..table.scene import TableScene
from .view import NOTE_ROW, RicochetView, spot

_SOLVER_SECONDS = 15
_POLL_SECONDS = 0.05
_USUAL_SECONDS = 0.05  # most puzzles are solved in this, which spares the screen a change
_DIRECTIONS = {
    key: direction
    for direction, keys in (
        ("N", "up 8 u"),
        ("S", "down 2 n"),
        ("W", "left 4 h"),
        ("E", "right 6 k"),
    )
    for key in keys.split()
}


class _Solving:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.solution: Solution | None = None
        self.cancelled = threading.Event()
        thread = threading.Thread(target=self._work, daemon=True)
        thread.start()
        thread.join(_USUAL_SECONDS)

    def _work(self) -> None:
        self.solution = solve(self.puzzle, _SOLVER_SECONDS, cancelled=self.cancelled.is_set)


class RicochetScene(TableScene):
    view: RicochetView
    _thinking = "bid"

    def __init__(self, host: Host, match: Match, rules: Ricochet) -> None:
        super().__init__(host, match, rules)
        self.view = RicochetView(rules, host.terminal.has_colour)
        self._rules = rules
        self._bidder: int | None = None
        self._begin_puzzle()
        self._act_on_solution()

    @property
    def _state(self) -> State:
        state: State = self.match.state
        return state

    def _begin_puzzle(self) -> None:
        puzzle = self._rules.puzzle(self._state)
        self._solving = _Solving(puzzle)
        self._robot = puzzle.target.takers(puzzle.robots)[0]

    def close(self) -> None:
        self._solving.cancelled.set()

    def play(self, move: str) -> bool:
        played = super().play(move)
        if self._state.phase != "bid":
            self._bidder = None
        if self._rules.puzzle(self._state) != self._solving.puzzle:
            self.close()
            self._begin_puzzle()
        if move == "next":
            self._act_on_solution()
        return played

    def _act_on_solution(self) -> None:
        state, solution = self._state, self._solving.solution
        if solution is None:
            return
        if state.phase == "deal":
            length = len(solution.moves or [])
            self.play(f"par {length}" if length >= self._rules.least else "redeal")
        elif state.phase == "bid" and not state.bids and solution.moves is None:
            if solution.optimal or self.host.demo:
                self.play("pass")

    def running_period(self) -> float | None:
        period = super().running_period()
        waiting = self._state.phase == "deal" or self._solving.solution is None
        return period or (_POLL_SECONDS if waiting else None)

    def tick(self) -> None:
        if super().running_period():
            super().tick()
        self._act_on_solution()

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        state = self._state
        if state.phase == "show" and not self._computer_is_showing():
            frame.cursor = spot(self._solving.puzzle.after(state.route)[self._robot])
        elif state.phase in ("result", "over"):
            frame.put(NOTE_ROW, 0, self._verdict(frame.columns))

    def _verdict(self, width: int) -> str:
        solution = self._solving.solution
        if solution is None:
            return "Looking for the shortest route"
        if solution.moves is None:
            unknown = f"No route found; it needs at least {solution.lower_bound} moves"
            return "That target cannot be reached" if solution.optimal else unknown
        lead = f"{'Shortest' if solution.optimal else 'Best found'} ({len(solution.moves)}): "
        brief = " ".join(LETTERS[robot] + direction for robot, direction in solution.moves)
        return first_fitting(width, lead + format_moves(solution.moves), lead + brief)

    def prompt(self) -> str:
        usual = ""
        if self._bidder is not None:
            usual = f"{self._rules.seats[self._bidder].name} bids: {self.typed}"
        elif self._state.phase == "show" and not self._computer_is_showing():
            usual = f"{self.view.prompt(self._state)}; moving {COLOURS[self._robot]}"
        return super().prompt() or usual

    def computer_move(self, later: int = 0) -> str | None:
        solution, state = self._solving.solution, self._state
        if solution is None:
            return None
        return ricochet_move(
            self._rules, state._replace(seconds=state.seconds + later), solution.moves
        )

    def seat_showing(self) -> int | None:
        return self._state.bids[0][1] if self._state.phase == "show" else None

    def hints(self) -> list[str]:
        solution = self._solving.solution
        if solution is None or not solution.moves:
            return []
        movers = ", ".join(COLOURS[robot] for robot in sorted(dict(solution.moves)))
        kind = "shortest" if solution.optimal else "best known"
        return [
            f"The {kind} route has {len(solution.moves)} moves",
            f"The robots that move: {movers}",
            f"It begins {format_moves(solution.moves[:1])}",
        ]

    def phase_key(self, key: Key) -> None:
        if self._state.phase == "bid":
            self._bid_key(key)
        elif self._state.phase != "show":
            return
        elif isinstance(key, Click):
            self._click(key)
        elif key in _DIRECTIONS:
            self.play(f"go {self._robot} {_DIRECTIONS[key]}")
        elif key.upper() in tuple(LETTERS[: len(self._state.robots)]):
            self._robot = LETTERS.index(key.upper())
        elif key in ("z", "p"):
            self.play("back" if key == "z" else "pass")

    def _bid_key(self, key: Key) -> None:
        if self._bidder is None and isinstance(key, str) and key.isdecimal():
            self._bidder = self.lone_person  # who needs no buzzer
        if (seat := self.buzzer(key)) is not None and not self.typed:
            self._bidder = seat
        elif self._bidder is not None:
            bidder, moves = self._bidder, self.type_number(key)
            if key in ("enter", "escape"):
                self._bidder, self.typed = None, ""
            if moves is not None:
                self.play(f"bid {bidder} {moves}")
        elif key == "p" or (key == "enter" and self._state.bids):
            self.stop_thinking()

    def _click(self, click: Click) -> None:
        """A click on a robot chooses it; one in line with the chosen robot slides it that way."""
        cell, robots = self.view.cell_at(click), self._solving.puzzle.after(self._state.route)
        if cell is None:
            return
        if cell in robots:
            self._robot = robots.index(cell)
            return
        (row, column), (to_row, to_column) = spot(robots[self._robot]), spot(cell)
        if row == to_row:
            self.play(f"go {self._robot} {'E' if to_column > column else 'W'}")
        elif column == to_column:
            self.play(f"go {self._robot} {'S' if to_row > row else 'N'}")
