"""Which table a score belongs in, and what a player calls that table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..engine import scores
from ..engine.scores import DAILY, ScoreEntry
from ..games import catalog


class TableKey(NamedTuple):
    """What the scores in one table have in common."""

    game: str
    day: str = ""  # the date of a daily puzzle
    earlier_rules: bool = False
    marked: bool = False  # whether they had help, practice, a chosen seed or an option that marks

    @property
    def title(self) -> str:
        return f"Daily puzzle {self.day}" if self.day else title_of(self.game)

    @property
    def kind(self) -> str:
        """What sets it apart from the main table of that title, or "" for the main table."""
        if self.earlier_rules:
            return f"{catalog.EARLIER_RULES}, assisted" if self.marked else catalog.EARLIER_RULES
        if self.marked:
            return "assisted or practised" if self.day else "assisted or custom"
        return ""

    @property
    def full_title(self) -> str:
        return f"{self.title}, {self.kind}" if self.kind else self.title

    @property
    def caption(self) -> str:
        """The line above the table, on a page that has its title."""
        return f"The best scores, {self.kind}:" if self.kind else "The best scores:"

    @property
    def level_name(self) -> str:
        return catalog.find(self.game).level_name if self.game in catalog.NAMES else "Level"


Tables = Mapping[TableKey, Sequence[ScoreEntry]]  # each is best first


def title_of(game: str) -> str:
    """A game's title. The scores may have a game that this release lacks."""
    return catalog.find(game).title if game in catalog.NAMES else game


def key_of(entry: ScoreEntry) -> TableKey:
    earlier = catalog.find(entry.game).earlier if entry.game in catalog.NAMES else None
    return TableKey(
        entry.game,
        scores.day_of(entry.field),
        earlier is not None and not entry.field.endswith(earlier.suffix),
        any(mark != DAILY for mark in entry.marks),
    )


def tables_of(entries: Iterable[ScoreEntry]) -> dict[TableKey, list[ScoreEntry]]:
    """Group the entries, keeping their order. The games are in the menu's order, then the days."""
    grouped: dict[TableKey, list[ScoreEntry]] = {}
    for entry in entries:
        grouped.setdefault(key_of(entry), []).append(entry)
    places = {name: place for place, name in enumerate(catalog.NAMES)}
    keys = sorted(grouped, key=lambda key: (key.day, places.get(key.game, len(places)), key))
    return {key: grouped[key] for key in keys}


def earlier_days(tables: Tables) -> list[TableKey]:
    """The daily puzzles' tables before the latest day's. Lists leave them out until asked."""
    latest = max((key.day for key in tables), default="")
    return [key for key in tables if key.day and key.day != latest]
