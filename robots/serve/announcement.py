"""Showing a line from the host over one row of a station's screen."""

from ..crt import Frame, Style
from ..crt.endpoint import Endpoint
from ..crt.widgets.banner import wordless_edge, wrap_cells
from ..crt.widgets.theme import YELLOW, Theme
from .loop import NEVER

LONGEST_MESSAGE = 70
_SHOWN_SECONDS = 15


class Announcement:
    """The host's message at one station. It takes no key, and a narrow screen shows it in parts."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.parts: list[str] = []  # those still to be shown
        self.due = NEVER  # when the first of the parts has been shown for long enough

    def begin(self, text: str) -> None:
        endpoint = self._endpoint
        self.parts = wrap_cells(f"Host: {text}", endpoint.columns - 1, endpoint.abilities)
        self._seconds_each, self.due = _SHOWN_SECONDS / len(self.parts), NEVER

    def draw(self, frame: Frame, row: int | None) -> None:
        """`row` is the one that the scene can best spare, if it matters."""
        if row is None:
            row = wordless_edge(frame) or 0
        abilities = self._endpoint.abilities
        style = Style.PLAIN if abilities.slow else Theme(abilities).solid(YELLOW)
        frame.put(row, 0, " " * (frame.columns - 1), style)
        frame.write(row, 0, self.parts[0], style)
        frame.add_button(row, 0, frame.columns)  # The buttons that it hides cannot be clicked.

    def advance(self, now: float) -> bool:
        """Returns whether a part was dropped. Its time starts when the screen is complete."""
        if now >= self.due:
            self.parts, self.due = self.parts[1:], NEVER
            return True
        if self.parts and self.due == NEVER and self._endpoint.is_idle():
            self.due = now + self._seconds_each
        return False
