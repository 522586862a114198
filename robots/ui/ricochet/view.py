"""How Ricochet Robots looks."""

from ...crt import Click, Frame, Style
from ...crt.draw.abilities import Abilities
from ...games.ricochet.board import COLOURS, SIDE, cell_name
from ...games.ricochet.rules import Ricochet, State
from ...games.ricochet.text import CELL_WIDTH, LETTERS, MARGIN, format_moves, grid
from ..loop import Size
from ..table import view as table_view
from ..view import View

_TOP = 2
_PANEL = MARGIN + SIDE * CELL_WIDTH + 2
_BELOW = _TOP + SIDE
NOTE_ROW = _BELOW + 2
# Blue is drawn in cyan, as in Micro Robots. The dark blue is for the floor's dots.
_STYLES = {
    "red": Style.RED, "green": Style.GREEN, "blue": Style.CYAN, "yellow": Style.YELLOW,
    "clear": Style.WHITE, "any": Style.MAGENTA,
}  # fmt: skip


def spot(cell: int) -> tuple[int, int]:
    return _TOP + cell // SIDE, MARGIN + cell % SIDE * CELL_WIDTH


class RicochetView(View[State]):
    def __init__(self, rules: Ricochet, abilities: Abilities) -> None:
        self._rules, self._colour = rules, bool(abilities.colours)

    def needs(self, screen: Size) -> Size:
        return _BELOW + 5, 51

    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        rules = self._rules
        if state.phase == "deal":
            table_view.draw_lines(frame, 0, [], message or self.prompt(state), None)
            return
        puzzle = rules.puzzle(state)
        robots, target = puzzle.after(state.route), puzzle.target
        for row, line in enumerate(grid(rules.board, robots, target)):
            frame.put(row, 0, line)
            frame.plot([(row, at) for at, char in enumerate(line) if char == "."], ".", Style.BLUE)
        frame.put(*spot(target.cell), "*", _STYLES[target.colour] | Style.BOLD * self._colour)
        for robot, cell in enumerate(robots):
            frame.put(*spot(cell), LETTERS[robot], _STYLES[COLOURS[robot]] | Style.HIGHLIGHT)
        bids = {seat: moves for moves, seat in state.bids}
        table_view.draw_players(frame, _PANEL, _BELOW + 3, rules, state, bids)
        task = f"Target: {target.colour} at {cell_name(target.cell)}"
        if state.rerolled is not None:
            task += f" ({cell_name(rules.board.targets[state.rerolled].cell)} cannot be reached)"
        elif not rules.must_turn:
            task += " (no turn needed)"
        route = f"Route ({len(state.route)}): {format_moves(state.route)}" if state.route else ""
        prompt = message or self.prompt(state)
        table_view.draw_lines(frame, _BELOW, [task, route], prompt, rules.seconds_left(state))

    def prompt(self, state: State) -> str:
        rules = self._rules
        if state.phase == "deal":
            return "Dealing a puzzle"
        if state.phase == "bid":
            return table_view.invitation(rules, "Bid: {}, a number, Return")
        if state.phase == "show":
            moves, seat = state.bids[0]
            return "Your move" if rules.solo else f"{rules.seats[seat].name} to show {moves}"
        if state.phase == "over":
            return table_view.final_words(rules, state)
        if state.winner is None:
            return "Not solved. Press Return"
        chip = f"A chip for {rules.seats[state.winner].name}"
        return f"{f'Solved in {len(state.route)}' if rules.solo else chip}. Press Return"

    def cell_at(self, click: Click) -> int | None:
        row, column = click.row - _TOP, (click.column - MARGIN) // CELL_WIDTH
        return row * SIDE + column if 0 <= row < SIDE and 0 <= column < SIDE else None
