"""Entering a Ricochet Robots board."""

from collections.abc import Sequence

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...engine.rules import Refused
from ...ui.board_editor import BoardEditor, Tool
from ...ui.scene import Size, fits
from ..tabletop.layout import Area
from .board import COLOURS, SIDE, STEPS, is_edge
from .draft import Draft, format_draft, parse_draft
from .form import Form
from .forms import forms_for
from .picture import Picture

_ARROWS = {"up": "N", "down": "S", "left": "W", "right": "E"}
_WALLS = {"8": ("N", "above"), "2": ("S", "below"), "4": ("W", "left"), "6": ("E", "right")}
_ROBOTS = {colour[0]: robot for robot, colour in enumerate(COLOURS)}
_WHOLE = Area(0, 0, 0, 0)  # The board has a frame to itself.


class RicochetEditor(BoardEditor[Draft]):
    help = """\
Copy your board's walls and targets, and put the robots where they start.

arrows    choose a cell; so does a click
8 2 4 6   a wall above, below, left or right, or none; on a large screen, also a click on its line
t         a target: red, green, blue, yellow, any, and none again
*         make this target the one to solve, and the first to be played for
r g b y   bring that robot here; c brings the clear one
x         remove the target, or the clear robot
"""

    def __init__(self) -> None:
        self._at = 0
        self._drawn: Size = 0, 0

    def blank(self) -> Draft:
        return Draft()

    def read(self, text: str) -> Draft:
        return parse_draft(text)

    def write(self, draft: Draft) -> str:
        return format_draft(draft) + "\n"

    def fault(self, draft: Draft) -> str:
        return draft.fault()

    def _form(self, room: Size) -> Form:
        forms = forms_for(self.theme)
        return next((form for form in forms if fits(form.size, room)), forms[-1])

    def size(self, room: Size) -> Size:
        return self._form(room).size

    def draw(self, frame: Frame, draft: Draft) -> None:
        self._drawn = frame.size
        form = self._form(frame.size)
        form.draw(frame, _WHOLE, Picture(draft.board, draft.robots, draft.first, cursor=self._at))
        frame.cursor = form.spot(_WHOLE, self._at)

    def tools(self, draft: Draft) -> Sequence[Sequence[Tool]]:
        target = draft.target_at(self._at)
        return [
            *([Tool(f"{key} wall {where}", key)] for key, (_, where) in _WALLS.items()),
            [Tool(f"t target ({target.colour if target else 'none'})", "t")],
            [Tool("* first", "*"), Tool("x remove", "x")],
            [Tool(f"{key} {COLOURS[robot]}", key) for key, robot in _ROBOTS.items()],
        ]

    def press(self, draft: Draft, key: Key) -> Draft:
        if isinstance(key, Click):
            return self._click(draft, key)
        if key in _ARROWS:
            way = _ARROWS[key]
            self._at += STEPS[way] * (1 - SIDE if is_edge(self._at, way) else 1)
            return draft
        if key in _WALLS:
            return draft.with_wall_toggled(self._at, _WALLS[key][0])
        if key in _ROBOTS:
            return draft.with_robot(_ROBOTS[key], self._at)
        if key == "t":
            return draft.with_next_target(self._at)
        if key == "*":
            return draft.with_first_toggled(self._at)
        if key in ("x", "delete", "backspace"):
            return draft.emptied(self._at)
        raise Refused("The arrows choose a cell, and the keys below change it.")

    def _click(self, draft: Draft, click: Click) -> Draft:
        form = self._form(self._drawn)
        cell = form.cell_at(_WHOLE, click)
        if cell is None:
            return draft
        self._at = cell
        side = form.side_at(_WHOLE, click, cell)
        return draft.with_wall_toggled(cell, side) if side else draft
