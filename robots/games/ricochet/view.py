"""How Ricochet Robots looks, and what each position has to say."""

from collections.abc import Mapping

from ...crt import Click, Frame
from ...crt.draw.abilities import Abilities
from ...ui.theme import Theme
from ..tabletop.layout import Area
from ..tabletop.rules import counted, puzzle_points
from ..tabletop.view import BoardView
from .board import ANY, COLOURS, Move, cell_name
from .form import Form
from .forms import forms_for
from .picture import Picture, picture_of
from .rules import FirstRicochet, State
from .text import format_moves


class RicochetView(BoardView[State]):
    title = "Ricochet Robots"

    def __init__(self, rules: FirstRicochet, abilities: Abilities) -> None:
        self._rules, self._forms = rules, forms_for(Theme(abilities))
        super().__init__(rules, abilities, [form.size for form in self._forms])
        # A scene sets these. They are no part of a game's state.
        self.chosen: int | None = None
        self.advice: Move | None = None
        self.lag = 0  # the cells that the last slide has still to go

    @property
    def form(self) -> Form:
        return self._forms[self.layout.form]

    def cell_at(self, click: Click) -> int | None:
        return self.form.cell_at(self.layout.board, click)

    def draw_board(self, frame: Frame, state: State) -> None:
        picture = Picture(self._rules.board)  # While dealing, robots would only flicker.
        if self.veiled:
            picture = Picture(self._rules.board, state.robots)
        elif state.phase != "deal":
            puzzle = self._rules.puzzle(state)
            picture = picture_of(puzzle, state.route, self.chosen, self.lag, self.advice)
        self.form.draw(frame, self.layout.board, picture)

    def draw_extras(self, frame: Frame, area: Area, state: State) -> int:
        """Which piece is to go where, as they look on the board."""
        if state.phase == "deal" or area.rows < 2:
            return 0
        if self.veiled:
            return 2
        marks, column = self.form.marks, area.left
        width = min(self.form.width, 3)
        for robot in self._rules.puzzle(state).target.takers(state.robots):
            mark = marks.robot(robot, width)
            column = frame.write(area.top + 1, column, mark.text, mark.style)
        column = frame.write(area.top + 1, column, " to ")
        mark = marks.live_target(width)
        frame.write(area.top + 1, column, f"{mark.text:^{width}}", mark.style)
        return 2

    def task(self, state: State) -> str:
        if state.phase == "deal":
            return ""
        target = self._rules.puzzle(state).target
        task = f"Target: {target.colour} at {cell_name(target.cell)}"
        if state.rerolled is not None:
            walled_off = self._rules.board.targets[state.rerolled]
            return f"{task} ({cell_name(walled_off.cell)} cannot be reached)"
        return task if self._rules.must_turn else f"{task} (no turn needed)"

    def remarks(self, state: State) -> Mapping[int, str]:
        return {} if self._rules.solo else {seat: f"bid {moves}" for moves, seat in state.bids}

    def story(self, state: State) -> list[str]:
        return [f"Route ({len(state.route)}): {format_moves(state.route)}"] if state.route else []

    def news(self, state: State) -> str:
        if state.phase != "show":
            return ""
        puzzle, (bid, seat) = self._rules.puzzle(state), state.bids[0]
        early, news = puzzle.taker_on_target(state.route), []
        if early is not None:
            whose = "the" if puzzle.target.colour == ANY else "its"
            news.append(f"{COLOURS[early].capitalize()} is on {whose} target, but must turn first")
        if len(state.route) == bid:
            news.append(f"The bid of {counted(bid)} is used up")
            if seat in self.keyboard.seats:
                news[-1] += ": z goes back, t starts again, p gives up"
        return ". ".join(news)

    def prompt(self, state: State) -> str:
        rules = self._rules
        if state.phase == "deal":
            wanted = f" of {rules.least} moves or more" if rules.least > 1 else ""
            return f"Dealing a puzzle{wanted}"
        if state.phase == "bid":
            return self.invitation("Bid: {}, a number, Return")
        if state.phase == "show":
            moves, seat = state.bids[0]
            verb = "to show" if seat in self.keyboard.seats else "is showing"
            return (
                "Your move" if rules.solo else f"{rules.seats[seat].name} {verb} {counted(moves)}"
            )
        if state.phase == "over":
            return self.final_words(state)
        return f"{self._verdict(state)}. Press Return"

    def _verdict(self, state: State) -> str:
        if state.winner is None:
            return "Not solved"
        if not self._rules.solo:
            return f"A chip for {self._rules.seats[state.winner].name}"
        points = counted(puzzle_points(len(state.route), state.par, state.hints), "point")
        helped = f" with {counted(state.hints, 'hint')}" if state.hints else ""
        return f"Solved in {counted(len(state.route))}{helped}: {points}"
