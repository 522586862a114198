"""A menu whose rows others change."""

from collections.abc import Callable, Sequence

from ...crt import Frame
from ...crt.links.host import system
from ...ui.menu import Item, Menu
from ..context import Guest
from .shared_game import Live

_LOOK_SECONDS = 0.5  # A hundred visitors may each be looking at a hundred rows.


class LiveMenu(Menu, Live):
    """A key chooses among the rows as they were last drawn."""

    def __init__(
        self,
        guest: Guest,
        title: str,
        rows: Callable[[], Sequence[Item]],
        leave: Callable[[], None],
    ) -> None:
        self._present_rows = rows
        self._shown = self._look()
        super().__init__(guest.session.display, title, lambda: self._shown, leave)

    def _look(self) -> Sequence[Item]:
        rows, self._looked_at = self._present_rows(), system.clock()
        self._words = [(row.label, row.about) for row in rows]
        return rows

    def stamp(self) -> object:
        if system.clock() >= self._looked_at + _LOOK_SECONDS:
            self._look()
        return self._words

    def draw(self, frame: Frame) -> None:
        self._shown, self.drawn = self._look(), self._words
        super().draw(frame)
