"""The menu that sets up a board game, for those with no shell to give options in."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...games.table import LEVELS, MOST_SEATS
from ..pages import Item

_SWITCHES = {
    "micro": {"expert": "Expert game"},
    "ricochet": {"clear_robot": "Clear robot", "no_turn": "No turn needed"},
}
_CHIPS = (0, 1, 2, 3, 5, 8, 25)  # 0 is the game's usual number


def numbered_players(count: int) -> list[str]:
    return [f"Player{n}" for n in range(1, count + 1)]


class TableForm:
    def __init__(
        self, game: str, options: Mapping[str, Any], start: Callable[[dict[str, Any]], str | None]
    ) -> None:
        self._options, self._start = options, start
        # Each setting: its label, and the values that choosing it goes through.
        self._choices: dict[str, tuple[str, tuple[Any, ...]]] = {
            "people": ("People", tuple(range(1, MOST_SEATS + 1))),
            "computers": ("Computers (0: solo)", (1, 2, 3, 0)),
            "skill": ("Their level", LEVELS),
            "least": ("Least moves", tuple(range(1, 9))),
            "chips": ("Chips or puzzles", _CHIPS),
            **{name: (label, (False, True)) for name, label in _SWITCHES[game].items()},
        }
        self._values = {n: options.get(n, values[0]) for n, (_, values) in self._choices.items()}

    def items(self) -> list[Item]:
        items = [Item("Start", self._begin)]
        for name, (label, _) in self._choices.items():
            value = self._values[name]
            if isinstance(value, bool):
                value = "yes" if value else "no"
            shown = "usual" if (name, value) == ("chips", 0) else value
            items.append(Item(f"{label:20}{shown}", partial(self._change, name)))
        return items

    def _change(self, name: str) -> None:
        values, now = self._choices[name][1], self._values[name]
        self._values[name] = values[(values.index(now) + 1) % len(values) if now in values else 0]

    def _begin(self) -> str | None:
        values = dict(self._values)
        people, computers, skill = (values.pop(n) for n in ("people", "computers", "skill"))
        values["computer"] = [skill] * computers
        values["solo"] = (people, computers) == (1, 0)
        if people > 1:
            values["players"] = numbered_players(people)
        return self._start({n: value for n, value in {**self._options, **values}.items() if value})
