"""How Micro Robots looks."""

from typing import NamedTuple

from ...crt import Click, Frame
from ...crt.draw.abilities import Abilities
from ...ui.theme import Theme
from ..tabletop.layout import Area
from ..tabletop.rules import counted
from ..tabletop.view import BoardView
from . import board as micro_board
from . import words
from .geometry import Geometry, geometries
from .picture import CHOSEN, Picture, Pieces
from .rules import Micro, State
from .tray import Tray

_ROWS_TO_KEEP_DICE = 16


class Hand(NamedTuple):
    """The tile that is about to be laid."""

    tile: int
    turns: int


class MicroView(BoardView[State]):
    title = "Micro Robots"

    def __init__(self, rules: Micro, abilities: Abilities) -> None:
        self._geometries = geometries(Theme(abilities))
        super().__init__(rules, abilities, [each.size for each in self._geometries])
        self._rules, self._tray = rules, Tray(self.theme)
        # What only the scene knows.
        self.hand: Hand | None = None
        self.hinted = ""
        self._spare_tiles: dict[int, Area] = {}

    @property
    def _geometry(self) -> Geometry:
        return self._geometries[self.layout.form]

    def draw_board(self, frame: Frame, state: State) -> None:
        picture, board = Picture(self.theme, self._geometry), Frame(*self._geometry.size)
        self._spare_tiles = {}
        if self.veiled:
            picture.draw(board, state.board, Pieces((state.start,)))
        elif state.phase != "lay":
            pieces = Pieces(state.route, state.target, state.via, state.forbidden, self.hinted)
            picture.draw(board, state.board, pieces)
        elif self.hand is None:
            picture.draw_cells(board, micro_board.lay(state.side, state.tiles))
        else:
            picture.draw_cells(board, micro_board.lay(state.side, (*state.tiles, self.hand)))
            quarter = self._geometry.quarter(len(state.tiles))
            picture.ring(board, quarter, CHOSEN, picture.faces.robot_style)
        frame.paste(self.layout.board.top, self.layout.board.left, board)

    def draw_extras(self, frame: Frame, area: Area, state: State) -> int:
        if state.phase != "lay":
            rolls = [cell for cell in (state.target, state.via) if cell and not self.veiled]
            if state.verdict and area.rows < _ROWS_TO_KEEP_DICE:
                rolls = []  # There is more to say now.
            stock = None if self._rules.solo else self._rules.stock(state)
            return self._tray.draw_rolls(frame, area, rolls, stock)
        taken = dict((*state.tiles, self.hand) if self.hand else state.tiles)
        spare = {n: micro_board.tile(state.side, n, 0) for n in range(4) if n not in taken}
        self._spare_tiles = self._tray.draw_tiles(frame, area, spare)
        return max((at.top + at.rows - area.top for at in self._spare_tiles.values()), default=0)

    def task(self, state: State) -> str:
        if state.phase == "lay":
            return f"Side {state.side}" + (f", tile {self.hand.tile + 1}" if self.hand else "")
        return f"From {state.start} to {state.target}" + (f" via {state.via}" if state.via else "")

    def story(self, state: State) -> list[str]:
        return [f"Route: {' '.join(state.route)}"] if len(state.route) > 1 else []

    def remarks(self, state: State) -> dict[int, str]:
        return {state.seat: f"says {state.claim}"} if state.claim else {}

    def news(self, state: State) -> str:
        if state.phase in ("lay", "over"):
            return ""
        if state.verdict:
            return words.reason(self._rules, state)
        return words.progress(self._rules, state)

    def prompt(self, state: State) -> str:
        rules = self._rules
        name, ours = rules.seats[state.seat].name, state.seat in self.keyboard.seats
        move = len(state.route)
        if state.phase == "lay":
            return "Lay the tiles"
        if state.phase == "think":
            return self.invitation("Buzz with {} when you have a route")
        if state.phase == "announce":
            return f"{name}, how many moves? " if ours else f"{name} has buzzed"
        if state.phase == "show" and rules.solo:
            return f"Move {move}, to cell: "
        if state.phase == "show":
            theirs = f"{name} shows {counted(state.claim)}"
            return f"{name}, move {move} of {state.claim}: " if ours else theirs
        if state.phase == "over":
            return self.final_words(state)
        return f"{words.verdict(rules, state)}. Press Return"

    def index_at(self, click: Click) -> int | None:
        board = self.layout.board
        return self._geometry.index_at(Click(click.row - board.top, click.column - board.left))

    def tile_at(self, click: Click) -> int | None:
        return next((tile for tile, area in self._spare_tiles.items() if area.holds(click)), None)
