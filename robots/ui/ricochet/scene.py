"""Playing Ricochet Robots."""

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...games.ricochet.board import COLOURS
from ...games.ricochet.rules import State
from ...games.ricochet.text import LETTERS, format_moves
from ...records.referees.ricochet import RicochetReferee
from ..game_scene import Host
from ..loop import first_fitting
from ..table.scene import TableScene
from .view import NOTE_ROW, RicochetView, spot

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


class RicochetScene(TableScene[RicochetReferee, RicochetView]):
    def __init__(self, host: Host, referee: RicochetReferee, view: RicochetView) -> None:
        super().__init__(host, referee, view)
        self._bidder: int | None = None
        self._begin_puzzle()

    @property
    def _state(self) -> State:
        return self.referee.state

    def _begin_puzzle(self) -> None:
        self._puzzle = self.referee.puzzle
        self._robot = self._puzzle.target.takers(self._puzzle.robots)[0]

    def catch_up(self) -> None:
        super().catch_up()
        if self._state.phase != "bid":
            self._bidder = None
        if self.referee.puzzle != self._puzzle:
            self._begin_puzzle()

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        state = self._state
        if state.phase == "show" and not self.referee.computer_is_showing():
            frame.cursor = spot(self._puzzle.after(state.route)[self._robot])
        elif state.phase in ("result", "over"):
            frame.put(NOTE_ROW, 0, self._verdict(frame.columns))

    def _verdict(self, width: int) -> str:
        solution = self.referee.solution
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
            usual = f"{self.referee.rules.seats[self._bidder].name} bids: {self.typed}"
        elif self._state.phase == "show" and not self.referee.computer_is_showing():
            usual = f"{self.view.prompt(self._state)}; moving {COLOURS[self._robot]}"
        return super().prompt() or usual

    def hints(self) -> list[str]:
        solution = self.referee.solution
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
                self.play_as(bidder, f"bid {bidder} {moves}")
        elif key == "p" or (key == "enter" and self._state.bids):
            self.referee.stop_thinking()

    def _click(self, click: Click) -> None:
        """A click on a robot chooses it; one in line with the chosen robot slides it that way."""
        cell, robots = self.view.cell_at(click), self._puzzle.after(self._state.route)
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
