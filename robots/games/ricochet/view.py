"""Drawing a game of Ricochet Robots, and wording its prompts and news."""

from collections.abc import Mapping

from ...crt import Frame
from ...crt.draw.abilities import Abilities
from ..tabletop.layout import Area
from ..tabletop.rules import counted, puzzle_points
from ..tabletop.view import BoardView
from .board import ANY, COLOURS, Move, cell_name
from .picture import Picture, picture_of
from .renderers import RicochetRenderer, renderers_for
from .rules import RicochetRulesV1, RicochetState
from .slide import SlideAnimation
from .text import format_moves


class RicochetView(BoardView[RicochetRulesV1, RicochetState]):
    """Draws a state of Ricochet Robots."""

    title = "Ricochet Robots"
    how_to_call = "Bid: {}, a number, Return"
    renderer: RicochetRenderer

    def __init__(self, rules: RicochetRulesV1, abilities: Abilities) -> None:
        super().__init__(rules, abilities, renderers_for)
        self._slide = SlideAnimation()
        # A scene sets these. They are no part of a game's state.
        self.chosen: int | None = None
        self.advice: Move | None = None

    def animate(self, state: RicochetState, now: float) -> float | None:
        if not self.theme.abilities.slow:
            self._slide.follow(self.rules.puzzle(state), state.route, now)
        return self._slide.deadline

    def draw_board(self, frame: Frame, state: RicochetState) -> None:
        picture = Picture(self.rules.board)  # While dealing, robots would only flicker.
        if self.task_hidden:
            picture = Picture(self.rules.board, state.robots)
        elif state.phase != "deal":
            puzzle = self.rules.puzzle(state)
            picture = picture_of(puzzle, state.route, self.chosen, self._slide.lag, self.advice)
        self.renderer.draw(frame, picture)

    def draw_extras(self, frame: Frame, area: Area, state: RicochetState) -> int:
        """Draw the robots that may take the target, and the target, as they look on the board."""
        if state.phase == "deal" or area.rows < 2:
            return 0
        if self.task_hidden:
            return 2
        symbols, column = self.renderer.symbols, area.left
        width = min(self.renderer.width, 3)
        target = self.rules.puzzle(state).target
        for robot in target.eligible_robots(state.robots):
            symbol = symbols.robot(robot, width)
            column = frame.write(area.top + 1, column, symbol.text, symbol.style)
        column = frame.write(area.top + 1, column, " to ")
        symbol = symbols.current_target(target, width)
        frame.write(area.top + 1, column, f"{symbol.text:^{width}}", symbol.style)
        return 2

    def task(self, state: RicochetState) -> str:
        if state.phase == "deal":
            return ""
        target = self.rules.puzzle(state).target
        task = f"Target: {target.colour} at {cell_name(target.cell)}"
        if state.rerolled is not None:
            walled_off = self.rules.board.targets[state.rerolled]
            return f"{task} ({cell_name(walled_off.cell)} cannot be reached)"
        return task if self.rules.must_turn else f"{task} (no turn needed)"

    def seat_notes(self, state: RicochetState) -> Mapping[int, str]:
        return {} if self.rules.solo else {seat: f"bid {moves}" for moves, seat in state.bids}

    def route_lines(self, state: RicochetState) -> list[str]:
        return [f"Route ({len(state.route)}): {format_moves(state.route)}"] if state.route else []

    def news(self, state: RicochetState) -> str:
        if state.phase != "show":
            return ""
        puzzle, (bid, seat) = self.rules.puzzle(state), state.bids[0]
        early, news = puzzle.robot_on_target(state.route), []
        if early is not None:
            whose = "the" if puzzle.target.colour == ANY else "its"
            news.append(f"{COLOURS[early].capitalize()} is on {whose} target, but must turn first")
        if len(state.route) == bid:
            news.append(f"The bid of {counted(bid)} is used up")
            if seat in self.keyboard.seats:
                news[-1] += ": z goes back, t starts again, p gives up"
        return ". ".join(news)

    def phase_prompt(self, state: RicochetState) -> str:
        rules = self.rules
        if state.phase == "deal":
            wanted = f" of {rules.least} moves or more" if rules.least > 1 else ""
            return f"Dealing a puzzle{wanted}"
        moves, seat = state.bids[0]
        verb = "to show" if seat in self.keyboard.seats else "is showing"
        return "Your move" if rules.solo else f"{rules.seats[seat].name} {verb} {counted(moves)}"

    def verdict(self, state: RicochetState) -> str:
        if state.winner is None:
            return "Not solved"
        if not self.rules.solo:
            return f"A chip for {self.rules.seats[state.winner].name}"
        points = counted(puzzle_points(len(state.route), state.par, state.hints), "point")
        helped = f" with {counted(state.hints, 'hint')}" if state.hints else ""
        return f"Solved in {counted(len(state.route))}{helped}: {points}"
