"""The screen after a game: its score table, and the offer of another."""

from collections.abc import Callable, Mapping, Sequence

from ..crt import Frame, Style
from ..crt.input.keys import Key
from ..records.scores import BEST, Ranked, row
from .loop import Scene, first_fitting, folded


class Ending(Scene):
    def __init__(
        self,
        heading: Sequence[str],
        table: Sequence[Ranked],
        own_id: str,
        actions: Mapping[str, Callable[[], object]],
    ) -> None:
        self._heading, self._table, self._own_id, self._actions = heading, table, own_id, actions

    def draw(self, frame: Frame) -> None:
        for index, line in enumerate(self._heading):
            frame.put(index, 0, line, Style.PLAIN if index else Style.BOLD | Style.GREEN)
        top = len(self._heading) + 1
        room = min(BEST, frame.rows - top - 2)
        ranked = [
            (rank, entry) for rank, entry in self._table if rank <= room or entry.id == self._own_id
        ]
        for index, (rank, entry) in enumerate(ranked, top):
            own = entry.id == self._own_id
            frame.put(index, 0, (">" if own else " ") + row(rank, entry), Style.YELLOW * own)
        prompt = first_fitting(
            frame.columns - 1, "Play again? (y/n, or o for other games)", "Play again? (y/n/o)"
        )
        frame.put(frame.rows - 1, 0, prompt, Style.CYAN)
        frame.cursor = frame.rows - 1, len(prompt)

    def press(self, key: Key) -> None:
        if action := self._actions.get(str(folded(key))):
            action()
