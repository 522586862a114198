"""Setting up a board game: who is seated, and the menu that asks for the options."""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from ...engine.rules import GivenOptions
from ...ui.game import Form, Start
from ...ui.menu import Item
from .rules import LEVELS, MOST_SEATS

Value = TypeVar("Value")

_SEATING = ("players", "computer", "solo")
_CHIPS = (0, 1, 2, 3, 5, 8, 25)  # 0 is the game's usual number


def numbered_players(count: int) -> list[str]:
    return [f"Player{n}" for n in range(1, count + 1)]


def _is_seated(options: GivenOptions) -> bool:
    return any(name in options for name in _SEATING)


def solo_options(options: GivenOptions) -> GivenOptions:
    """The options with any other players left out."""
    return {name: options[name] for name in options if name not in _SEATING} | {"solo": True}


def fill_seats(options: GivenOptions, player: str, demo: bool) -> GivenOptions:
    """The options with seats filled: two computers in a demo, or by default one easy opponent."""
    if demo:
        return {**options, "players": [], "computer": ["hard", "medium"], "solo": False}
    opponent = {} if _is_seated(options) else {"computer": ["easy"]}
    return {"players": [player], **opponent, **options}


def form_for(switches: Mapping[str, str], options: GivenOptions, start: Start) -> Form | None:
    """The set-up menu; None if the options already say who plays.

    `switches` are the game's own yes-or-no options, with their labels.
    """
    return None if _is_seated(options) else _TableForm(switches, options, start).items


class Setting(Generic[Value]):
    """A menu item that steps through a list of values, one each time that it is chosen."""

    def __init__(
        self, label: str, values: Sequence[Value], given: Value | None = None, zero: str = "0"
    ) -> None:
        self._label, self._values, self._zero = label, values, zero
        self.value = values[0] if given is None else given

    def item(self) -> Item:
        shown = str(self.value or self._zero)
        if isinstance(self.value, bool):
            shown = "yes" if self.value else "no"
        return Item(f"{self._label:20}{shown}", self._change)

    def _change(self) -> None:
        values, now = self._values, self.value
        self.value = values[(values.index(now) + 1) % len(values) if now in values else 0]


class _TableForm:
    """The menu that asks for a board game's players and options, and then starts it."""

    def __init__(self, switches: Mapping[str, str], options: GivenOptions, start: Start) -> None:
        self._options, self._start = options, start
        self._people = Setting("People", range(1, MOST_SEATS + 1))
        self._computers = Setting("Computers", (1, 2, 3, 0))
        self._skill = Setting("Their level", LEVELS)
        # Each of these sets the option of the same name.
        self._others: dict[str, Setting[object]] = {
            "least": Setting("Least moves", range(1, 9), options.get("least")),
            "chips": Setting("Chips or puzzles", _CHIPS, options.get("chips"), zero="usual"),
        }
        for name, label in switches.items():
            self._others[name] = Setting(label, (False, True), options.get(name))

    def items(self) -> list[Item]:
        seating = self._people.item(), self._computers.item(), self._skill.item()
        others = (setting.item() for setting in self._others.values())
        solo = Item("Solo", self._begin_solo, "Puzzles at your own pace, for points")
        race = Item("Race", self._begin_race, "Find a route before the players below do")
        return [solo, race, Item(""), *seating, *others]

    def _chosen(self) -> dict[str, object]:
        options = {**self._options, **{name: each.value for name, each in self._others.items()}}
        return {name: value for name, value in options.items() if value}

    def _begin_solo(self) -> str | None:
        return self._start(solo_options(self._chosen()))

    def _begin_race(self) -> str | None:
        people, computers = self._people.value, self._computers.value
        options = self._chosen()
        options["computer"] = [self._skill.value] * computers
        options["solo"] = (people, computers) == (1, 0)
        if people > 1:
            options["players"] = numbered_players(people)
        return self._start({name: value for name, value in options.items() if value})
