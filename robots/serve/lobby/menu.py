"""A menu whose rows others change."""

from collections.abc import Callable, Sequence

from ...crt import Frame
from ...ui.menu.scene import Menu
from ...ui.pages import Item
from ..house import Guest
from .gathering import Live


class LiveMenu(Menu, Live):
    """A key chooses among the rows as they were last drawn."""

    def __init__(
        self,
        guest: Guest,
        title: str,
        rows: Callable[[], Sequence[Item]],
        leave: Callable[[], None],
    ) -> None:
        self._present_rows, self._shown = rows, rows()
        super().__init__(guest.session.terminal, title, lambda: self._shown, leave)

    def stamp(self) -> object:
        return [(row.label, row.about) for row in self._present_rows()]

    def draw(self, frame: Frame) -> None:
        self._shown, self.drawn = self._present_rows(), self.stamp()
        super().draw(frame)
