"""How Micro Robots looks."""

from ...crt import Click, Frame, Style
from ...crt.draw.abilities import Abilities
from ...games.micro import board as micro_board
from ...games.micro.board import SIDE
from ...games.micro.rules import Micro, State
from ..loop import Size
from ..table import view as table_view
from ..view import View

_TOP, _LEFT, _CELL_HEIGHT, _CELL_WIDTH = 2, 1, 2, 5
_PANEL = _LEFT + SIDE * _CELL_WIDTH + 2
_BELOW = _TOP + SIDE * _CELL_HEIGHT
# Blue is drawn in cyan: many terminals' own blue is too dark to read.
_STYLES = {
    "B": Style.CYAN, "Y": Style.YELLOW, "G": Style.GREEN,
    "R": Style.RED, "P": Style.MAGENTA, "W": Style.WHITE,
}  # fmt: skip


class MicroView(View[State]):
    def __init__(self, rules: Micro, abilities: Abilities) -> None:
        self._rules, self._colour = rules, bool(abilities.colours)

    def needs(self, screen: Size) -> Size:
        return _BELOW + 5, 51

    def _put_cell(self, frame: Frame, row: int, column: int, cell: str, marks: str = "  ") -> None:
        if not cell:
            frame.put(row, column, " .. ")
        elif self._colour:
            # A marked cell stands out by being the only one not filled.
            fill = Style.HIGHLIGHT if marks == "  " else Style.BOLD
            frame.put(row, column, marks[0] + cell + marks[1], _STYLES[cell[0]] | fill)
        else:
            frame.put(row, column, marks[0] + cell + marks[1], Style.HIGHLIGHT * (marks == "[]"))

    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        frame.put(0, _LEFT, "Micro Robots", Style.GREEN)
        marks = {state.via: "<>", state.target: "**", **dict.fromkeys(state.route[-1:], "[]")}
        for index, cell in enumerate(state.board or micro_board.lay(state.side, state.tiles)):
            row, column = divmod(index, SIDE)
            place = _TOP + row * _CELL_HEIGHT, _LEFT + column * _CELL_WIDTH
            self._put_cell(frame, *place, cell, marks.get(cell, "  "))
        if state.phase != "lay":
            table_view.draw_players(frame, _PANEL, _BELOW + 3, self._rules, state, {})
        prompt = message or self.prompt(state)
        table_view.draw_lines(
            frame, _BELOW, self._story(state), prompt, self._rules.seconds_left(state)
        )

    def draw_tile(self, frame: Frame, state: State, number: int, turns: int) -> None:
        """The tile in the player's hand."""
        frame.put(0, _PANEL, f"Side {state.side}, tile {number + 1}")
        for index, cell in enumerate(micro_board.tile(state.side, number, turns)):
            place = _TOP + index // 3 * _CELL_HEIGHT, _PANEL + index % 3 * _CELL_WIDTH
            self._put_cell(frame, *place, cell)

    def _story(self, state: State) -> list[str]:
        if state.phase == "lay":
            return [
                "s: other side   n: next tile   t: turn it",
                "space: lay it   Return: lay the rest at random",
            ]
        task = f"From {state.start} to {state.target}" + (f" via {state.via}" if state.via else "")
        if state.rerolled:
            task += f" ({state.rerolled} cannot be reached)"
        lines = [task, f"Route: {' '.join(state.route)}" if len(state.route) > 1 else ""]
        if state.phase in ("result", "over"):
            shortest = self._rules.shortest(state)
            lines.append(f"Shortest ({len(shortest) - 1}): {' '.join(shortest)}")
        return lines

    def prompt(self, state: State) -> str:
        rules = self._rules
        name = rules.seats[state.seat].name
        if state.phase == "lay":
            return "Lay the tiles"
        if state.phase == "think":
            return table_view.invitation(rules, "Buzz with {} when you have a route")
        if state.phase == "announce":
            return f"{name}, how many moves? "
        if state.phase == "show":
            move = f"ove {len(state.route)}"
            return f"M{move}, to cell: " if rules.solo else f"{name}, m{move} of {state.claim}: "
        if state.phase == "over":
            return table_view.final_words(rules, state)
        verdict = {
            "right": f"Solved in {len(state.route) - 1}"
            if rules.solo
            else f"Right! A chip for {name}",
            "wrong": "Wrong",
            "late": "Too late",
        }.get(state.verdict, "Passed")
        if state.paid is not None:
            verdict += f": {name} pays {rules.seats[state.paid].name}"
        return f"{verdict}. Press Return"

    def cell_at(self, click: Click, state: State) -> str | None:
        row, column = (click.row - _TOP) // _CELL_HEIGHT, (click.column - _LEFT) // _CELL_WIDTH
        return state.board[row * SIDE + column] if 0 <= row < SIDE and 0 <= column < SIDE else None
