"""The Micro Robots board editor. A draft is a board whose cells may be empty or repeated."""

import string
from collections import Counter

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...engine.rules import Refused
from ...ui.board_editor import BoardEditor
from .board import CELLS, COLOURS, SIDE, Board, links
from .renderers import CHOSEN, MicroRenderer, renderers_for
from .text import NUMBERS, add_cell_key, format_board, is_cell_key, parse_draft


def _repeated(draft: Board) -> list[str]:
    return [cell for cell, count in Counter(draft).items() if cell and count > 1]


_STEPS = {"left": -1, "right": 1, "up": -SIDE, "down": SIDE, "tab": 1, " ": 1}


class MicroEditor(BoardEditor[Board]):
    """Lets a user enter a Micro Robots board by typing its cells."""

    renderer: MicroRenderer
    pastable = "".join(filter(is_cell_key, string.printable))
    help = """\
Copy your board row by row. Each of the six colours has each number from 1 to 6, once.

w6        type a colour and a number, and the next cell is chosen
arrows    choose a cell; so does a click, and space goes on to the next
x         empty the cell; Backspace empties the one before
"""

    def __init__(self) -> None:
        super().__init__(renderers_for)
        self._typed = ""
        self._ended_cell = False

    def blank(self) -> Board:
        return ("",) * len(CELLS)

    def read(self, text: str) -> Board:
        return parse_draft(text)

    def write(self, draft: Board) -> str:
        return format_board(draft) + "\n"

    def fault(self, draft: Board) -> str:
        missing = [cell for cell in CELLS if cell not in draft]
        if not missing:
            return "" if any(links(draft).values()) else "The robot could not move on this board."
        twice, empty = _repeated(draft), draft.count("")
        faults = [f"More than once: {' '.join(twice)}."] if twice else []
        if empty:
            faults.append("1 cell is empty." if empty == 1 else f"{empty} cells are empty.")
        if len(missing) <= 2 * SIDE:
            faults.append(f"Missing: {' '.join(missing)}.")
        return " ".join(faults)

    def draw(self, frame: Frame, draft: Board) -> None:
        renderer, geometry = self.renderer, self.renderer.geometry
        box = geometry.box(self.at)
        renderer.draw_cells(frame, draft)
        twice = _repeated(draft)
        for index in (index for index, cell in enumerate(draft) if cell in twice):
            renderer.draw_badge(frame, geometry.box(index), "!")
        if self._typed:
            renderer.faces.empty(frame, box, f"{self._typed}?")
        renderer.ring(frame, box, CHOSEN, renderer.faces.robot_style)
        frame.cursor, frame.cursor_hidden = box.middle, True

    def tools(self, draft: Board) -> list[str]:
        colours = (f"{letter.lower()} {name}" for letter, name in COLOURS.items())
        return [*NUMBERS, *colours, "x empty", "arrows move"]

    def press(self, draft: Board, key: Key) -> Board:
        typed, self._typed = self._typed, ""
        ended_cell, self._ended_cell = self._ended_cell, False
        if isinstance(key, Click):
            index = self.renderer.geometry.index_at(key)
            self.at = self.at if index is None else index
        elif is_cell_key(key):
            return self._type(draft, add_cell_key(typed, key))
        elif key in (" ", "enter") and ended_cell:
            pass  # People type a space between cells by habit, and a pasted board has them too.
        elif key in _STEPS:
            self.at = (self.at + _STEPS[key]) % len(CELLS)
        elif key in ("x", "delete", "backspace") and not typed:
            self.at = (self.at - (key == "backspace")) % len(CELLS)
            return self._with(draft, "")
        elif not typed:
            raise Refused("Type a colour and a number, as in W6.")
        return draft

    def _type(self, draft: Board, typed: str) -> Board:
        if typed not in CELLS:
            self._typed = typed
            return draft
        draft = self._with(draft, typed)
        self.at, self._ended_cell = (self.at + 1) % len(CELLS), True
        return draft

    def _with(self, draft: Board, cell: str) -> Board:
        return (*draft[: self.at], cell, *draft[self.at + 1 :])
