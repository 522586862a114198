"""Setting up a board game: who is seated, and the menu that asks for the options."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Generic, TypeVar

from ...crt.widgets.menu import Item
from ...engine.rules import GivenOptions
from ...ui.game import Form, FormChoices, MenuOption, Start
from .rules import LEVELS, MOST_SEATS

Value = TypeVar("Value")

_SEATING = ("players", "computer", "solo")
_SEATING_CHOICES = ("people", "computers", "skill")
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


def menu_options(switches: Mapping[str, str], solo_only: Sequence[str]) -> dict[str, MenuOption]:
    """The form's settings. Those after the three that `seating` reads are the game's options."""
    options = {
        "people": MenuOption("People", "", range(1, MOST_SEATS + 1)),
        "computers": MenuOption("Computers", "", (1, 2, 3, 0)),
        "skill": MenuOption("Their level", "", LEVELS),
        "least": MenuOption("Least moves", "", range(1, 9)),
        "chips": MenuOption("Chips or puzzles", "", _CHIPS),
        **{name: MenuOption(label, "") for name, label in switches.items()},
    }
    for name in solo_only:
        options[name] = options[name]._replace(label=f"{options[name].label} in Solo")
    return options


def seating(values: GivenOptions) -> GivenOptions:
    """The options that seat the people and the computers that were chosen in the form."""
    people, computers = values.get("people", 1), values.get("computers", 1)
    assert isinstance(people, int) and isinstance(computers, int)
    computers = min(computers, MOST_SEATS - people)  # People get the seats first.
    return {
        **({"players": numbered_players(people)} if people > 1 else {}),
        "computer": [values.get("skill", LEVELS[0])] * computers,
        "solo": (people, computers) == (1, 0),
    }


def form_for(
    rows: Mapping[str, MenuOption], options: GivenOptions, start: Start, choices: FormChoices
) -> Form | None:
    """The set-up menu with these rows; None if the options already say who plays."""
    return None if _is_seated(options) else _TableForm(rows, options, start, choices).items


class Setting(Generic[Value]):
    """A menu item that steps through a list of values, one each time that it is chosen."""

    def __init__(
        self,
        label: str,
        values: Sequence[Value],
        given: Value | None = None,
        zero: str = "0",
        on_change: Callable[[Value], str | None] = lambda value: None,
    ) -> None:
        self._on_change = on_change
        self._label, self._values, self._zero = label, values, zero
        self.value = values[0] if given is None else given

    def item(self) -> Item:
        shown = str(self.value or self._zero)
        if isinstance(self.value, bool):
            shown = "yes" if self.value else "no"
        return Item(f"{self._label:22}{shown}", self._change)

    def _change(self) -> str | None:
        values, now = self._values, self.value
        self.value = values[(values.index(now) + 1) % len(values) if now in values else 0]
        return self._on_change(self.value)


class _TableForm:
    """The menu that asks for a board game's players and options, and then starts it."""

    def __init__(
        self,
        rows: Mapping[str, MenuOption],
        options: GivenOptions,
        start: Start,
        choices: FormChoices,
    ) -> None:
        self._options, self._start = options, start
        self._settings = {
            name: Setting(
                option.label,
                option.values,
                choices.values.get(name),
                zero="usual" if name == "chips" else "0",
                on_change=partial(choices.choose, name),
            )
            for name, option in rows.items()
        }

    def items(self) -> list[Item]:
        solo = Item("Solo", self._begin_solo, "Puzzles at your own pace, for points")
        race = Item("Race", self._begin_race, "Find a route before the players below do")
        return [solo, race, Item(""), *(each.item() for each in self._settings.values())]

    def _values(self) -> GivenOptions:
        return {name: each.value for name, each in self._settings.items()}

    def _chosen(self) -> dict[str, object]:
        options = {**self._options, **self._values()}
        return {
            name: value for name, value in options.items() if value and name not in _SEATING_CHOICES
        }

    def _begin_solo(self) -> str | None:
        return self._start(solo_options(self._chosen()))

    def _begin_race(self) -> str | None:
        options = {**self._chosen(), **seating(self._values())}
        return self._start({name: value for name, value in options.items() if value})
