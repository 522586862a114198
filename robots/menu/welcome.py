"""The first screen for someone who has played before. It must be drawn without delay."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..crt.widgets.menu import Item, Menu
from ..engine.jobs import Job
from ..engine.savefile import game_named_by, is_resumable
from ..games import catalog
from .host import MenuHost
from .streak import DailyHistory, history_item
from .summary import summarise
from .unfinished import resume_or_repair

_LONGEST_BYTES = 8 * 1024  # of a save that is replayed to find its round and score
_POLL_SECONDS = 0.05


class Welcome(Menu):
    """A menu of the unfinished game, today's puzzle and a new game.

    A long streak is slow to count, so that is done in the background, after the first drawing.
    """

    def __init__(self, host: MenuHost, recent: Sequence[Path]) -> None:
        super().__init__(host.display, "ROBOTS", self._items, host.close_top, 0, host.show_menu)
        self._host = host
        self._has_played_default = catalog.DEFAULT in map(game_named_by, recent)
        left = next(filter(catalog.was_played, filter(is_resumable, recent)), None)
        self._unfinished = {left: self._resume_item(left)} if left else {}
        self._counting: Job[str] | None = None
        self._about_today = ""

    def _resume_item(self, path: Path) -> Item:
        summary = summarise(path, longest_bytes=_LONGEST_BYTES)
        title = catalog.find(summary.game).title if summary.game in catalog.NAMES else "the game"
        resume = partial(resume_or_repair, self._host, path)
        return Item(f"Resume {title}", resume, f"Unfinished: {summary.progress}", "r")

    def _items(self) -> list[Item]:
        """Return chooses the first. The unfinished game can be discarded while this is open."""
        host = self._host
        return [
            *(item for path, item in self._unfinished.items() if is_resumable(path)),
            Item("New game", self._start, catalog.find(catalog.DEFAULT).title, "n"),
            Item("Today's puzzle", host.choose_daily, self._about_today, "t"),
            Item(""),
            Item("Menu", host.show_menu, "Other games, options and replays", "m"),
            Item("Scores", self._show_scores, "The best ten of each game", "s"),
            history_item(host),
        ]

    def _start(self) -> str | None:
        game = catalog.find(catalog.DEFAULT)
        if self._has_played_default:  # They have seen its instructions.
            return self._host.try_to_start(game, self._host.options_for(game))
        return self._host.choose_game(game)

    def _show_scores(self) -> str | None:
        from .home import show_scores  # which is slow to import

        return show_scores(self._host)

    def _describe_today(self, _: Job[str]) -> str:
        history, today = DailyHistory(self._host.daily_tries()), catalog.today()
        return f"{history.result(today).words}. Streak: {history.streak(today)}"

    def deadline(self) -> float | None:
        return None if self._about_today else self.clock + _POLL_SECONDS

    def advance(self, now: float) -> None:
        self._counting = self._counting or self._host.jobs.submit_long(self._describe_today, 1)
        self._about_today = self._counting.result or ""
