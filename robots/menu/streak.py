"""A player's results at the daily puzzle, their streak, and the lines that they can share.

All of it comes from the saves. A score would not do: it can be removed, and it counts no hints.
"""

import contextlib
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from ..crt.widgets.menu import Item
from ..crt.widgets.pages import Pager
from ..engine import savefile
from ..engine.match import HINT
from ..engine.savefile import StoredFileError
from ..engine.scores import PRACTISED
from ..games import catalog
from ..games.tabletop.rules import PERFECT_POINTS, counted
from .host import MenuHost

_TITLE = "Streak and past days"


class DayResult(NamedTuple):
    """How a player's first try at one day's puzzle went."""

    words: str
    is_solved: bool = False
    is_open: bool = False  # whether it can still be solved


@lru_cache(4096)
def _replayed(path: Path, _size: int) -> DayResult:
    """The file's size is part of the cache's key, since a move changes it."""
    try:
        moments = list(catalog.replay(path))
    except StoredFileError:
        return DayResult("Cannot be read", is_open=True)
    match = moments[-1][1]
    if points := match.rules.score(match.state):
        hints = sum(move == HINT for move, _ in moments)
        aid = counted(hints, "hint") if hints else "no hints"
        return DayResult(f"Solved: {points}/{PERFECT_POINTS}, {aid}", is_solved=True)
    return DayResult("Not solved") if match.ended else DayResult("Unfinished", is_open=True)


def _day_before(day: str) -> str:
    return str(date.fromisoformat(day) - timedelta(1))


class DailyHistory:
    """One player's tries at the daily puzzles. Only the first at each counts.

    A try is replayed when its result is first wanted.
    """

    def __init__(self, tries: Iterable[Path]) -> None:
        self._first: dict[str, Path | None] = {}  # by date; None if only practice is saved
        for path in sorted(tries):  # Their names begin with the time at which they were started.
            with contextlib.suppress(StoredFileError, ValueError, OverflowError):
                header = savefile.read(path).header
                day = str(date.fromisoformat(catalog.date_of(header.setup.seed)))
                if self._first.get(day) is None:
                    self._first[day] = None if PRACTISED in header.marks else path

    def result(self, day: str) -> DayResult:
        if path := self._first.get(day):
            with contextlib.suppress(OSError):
                return _replayed(path, path.stat().st_size)
        if day in self._first:
            return DayResult("Only practised")
        return DayResult("Not tried", is_open=True)

    def streak(self, day: str) -> str:
        """The days in a row that were solved, up to this one. It breaks none while it is open."""
        days = 0
        if self.result(day).is_open:
            day = _day_before(day)
        while self.result(day).is_solved:
            days, day = days + 1, _day_before(day)
        return counted(days, "day")

    def to_share(self, day: str) -> list[str]:
        """It has no count of moves, since even the length of a route is a help."""
        title = f"cpm-robots daily {day}"
        return [title, self.result(day).words, f"Streak: {self.streak(day)}"]

    def text(self) -> str:
        """Today's lines to share, and then every other day that was tried, the latest first."""
        today = catalog.today()
        days = sorted(self._first.keys() - {today}, reverse=True)
        past = "\n".join(f"{day} {self.result(day).words}" for day in days)
        return "\n".join([*self.to_share(today), "", past or "No past days yet"])


def fetch_lines_to_share(host: MenuHost, day: str, use: Callable[[list[str]], None]) -> None:
    """After practice, they are still the first try's. One that could not be saved has none."""

    def lines() -> list[str]:
        history = DailyHistory(host.daily_tries())
        heading = "Your first try, to share:"
        return [] if history.result(day).is_open else ["", heading, *history.to_share(day), ""]

    host.fetch("Your streak", lines, use, _TITLE)


def history_item(host: MenuHost) -> Item:
    return Item(_TITLE, partial(_show_history, host), "Your results at the daily puzzle", "u")


def _show_history(host: MenuHost) -> None:
    def show(text: str) -> None:
        host.scenes.append(Pager(f"{_TITLE}\n{text}", host.close_top, host.display))

    host.fetch("Your streak", lambda: DailyHistory(host.daily_tries()).text(), show, _TITLE)
