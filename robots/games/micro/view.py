"""Drawing a game of Micro Robots, and wording its prompts and news."""

from typing import NamedTuple

from ...crt import Frame
from ...crt.draw.abilities import Abilities
from ..tabletop.layout import Area
from ..tabletop.rules import counted
from ..tabletop.view import BoardView
from .board import lay_tiles, tile_cells, why_not_linked
from .renderers import CHOSEN, MicroRenderer, TrayRenderer, renderers_for
from .rules import MicroRulesV1, MicroState, spare_tiles

_ROWS_TO_KEEP_DICE = 16


class HeldTile(NamedTuple):
    """The tile that is about to be laid, and its quarter turns clockwise."""

    tile: int
    turns: int


class MicroView(BoardView[MicroRulesV1, MicroState]):
    """Draws a state of Micro Robots."""

    title = "Micro Robots"
    how_to_call = "Buzz with {} when you have a route"
    renderer: MicroRenderer

    def __init__(self, rules: MicroRulesV1, abilities: Abilities) -> None:
        super().__init__(rules, abilities, renderers_for)
        self._tray = TrayRenderer(self.theme)
        # The scene sets these two. They are no part of a game's state.
        self.held_tile: HeldTile | None = None
        self.hinted = ""

    def draw_board(self, frame: Frame, state: MicroState) -> None:
        renderer = self.renderer
        if self.task_hidden:
            bare = MicroState(state.phase, state.chips, board=state.board, route=(state.start,))
            renderer.draw(frame, bare)
        elif state.phase != "lay":
            renderer.draw(frame, state, self.hinted)
        elif self.held_tile is None:
            renderer.draw_cells(frame, lay_tiles(state.side, state.tiles))
        else:
            renderer.draw_cells(frame, lay_tiles(state.side, (*state.tiles, self.held_tile)))
            quarter = renderer.geometry.quarter(len(state.tiles))
            renderer.ring(frame, quarter, CHOSEN, renderer.faces.robot_style)

    def draw_extras(self, frame: Frame, area: Area, state: MicroState) -> int:
        if state.phase != "lay":
            rolls = [cell for cell in (state.target, state.via) if cell and not self.task_hidden]
            if state.verdict and area.rows < _ROWS_TO_KEEP_DICE:
                rolls = []  # The dialog needs their rows for the result.
            stock = None if self.rules.solo else self.rules.stock(state)
            return self._tray.draw_rolls(frame, area, rolls, stock)
        held = self.held_tile.tile if self.held_tile else None
        spare = {n: tile_cells(state.side, n, 0) for n in spare_tiles(state) if n != held}
        return self._tray.draw_tiles(frame, area, spare)

    def task(self, state: MicroState) -> str:
        if state.phase == "lay":
            return f"Side {state.side}" + (
                f", tile {self.held_tile.tile + 1}" if self.held_tile else ""
            )
        return f"From {state.start} to {state.target}" + (f" via {state.via}" if state.via else "")

    def route_lines(self, state: MicroState) -> list[str]:
        return [f"Route: {' '.join(state.route)}"] if len(state.route) > 1 else []

    def seat_notes(self, state: MicroState) -> dict[int, str]:
        return {state.seat: f"says {state.claim}"} if state.claim else {}

    def news(self, state: MicroState) -> str:
        if state.phase in ("lay", "over"):
            return ""
        if state.verdict:
            return self._reason(state)
        return self._notice(state)

    def phase_prompt(self, state: MicroState) -> str:
        name, ours = self.rules.seats[state.seat].name, state.seat in self.keyboard.seats
        move = len(state.route)
        if state.phase == "lay":
            return "Lay the tiles"
        if state.phase == "announce":
            return f"{name}, how many moves? " if ours else f"{name} has buzzed"
        if self.rules.solo:
            return f"Move {move}, to cell: "
        theirs = f"{name} shows {counted(state.claim)}"
        return f"{name}, move {move} of {state.claim}: " if ours else theirs

    def verdict(self, state: MicroState) -> str:
        name = self.rules.seats[state.seat].name
        if state.verdict == "right":
            solved = f"Solved in {counted(len(state.route) - 1)}"
            return solved if self.rules.solo else f"Right! A chip for {name}"
        if state.verdict == "passed":
            return "Passed"
        outcome = "Too late" if state.verdict == "late" else "Wrong"
        if state.paid is None:
            return f"{outcome}, but {name} has no chip to pay"
        return f"{outcome}: {name} pays {self.rules.seats[state.paid].name}"

    def _reason(self, state: MicroState) -> str:
        """A sentence that explains the verdict; empty if it needs none."""
        name = self.rules.seats[state.seat].name
        moves, here = len(state.route) - 1, state.route[-1]
        if state.verdict == "right" and self.rules.solo:
            hints = f", after {counted(state.hints, 'hint')}" if state.hints else ""
            return f"That earns {counted(self.rules.points_for(state), 'point')}{hints}."
        if state.verdict == "late":
            return "" if state.claim else f"{name} announced no number."
        if state.verdict != "wrong":
            return ""
        if state.forbidden:
            return f"{why_not_linked(state.board, here, state.forbidden)}."
        if moves < state.claim:
            return f"{name} gave up."
        missed = f"without visiting {state.via}" if here == state.target else f"on {here}"
        return f"The claim of {counted(moves)} is used up, {missed}."

    def _notice(self, state: MicroState) -> str:
        """A sentence about whatever may surprise a player during a round; usually empty."""
        moves, least = len(state.route) - 1, self.rules.least
        if not moves and least > 1 and len(self.rules.shortest(state)) <= least:
            return f"This board has no new puzzle of {counted(least)}, so this one is shorter."
        if not moves and state.rerolled:
            return f"{state.rerolled} cannot be reached, so the dice were rolled again."
        if state.route[-1] != state.target:
            return ""
        if state.via and state.via not in state.route:
            return f"On the target, but {state.via} must be visited first."
        return f"On the target, but the claim has {counted(state.claim - moves)} to go."
