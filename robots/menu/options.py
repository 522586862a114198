"""A game's page of options. A chase game keeps what is chosen until the sitting ends."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ..ui.game import AnyGame
from ..ui.menu import Item, Menu
from ..ui.pages import Pager
from .host import MenuHost
from .instructions import instructions


class _Setting(NamedTuple):
    label: str
    about: str
    values: Sequence[object] = (False, True)  # the usual one first


SETTINGS = {
    "level": _Setting("Start at", "Begin at a later round or level", (1, 2, 3, 5, 10, 15, 20, 30)),
    "safe": _Setting("Safe", "Refuse a fatal move while a safe one exists"),
    "practice": _Setting("Practice", "z takes a move back"),
    "fair": _Setting("Fair", "Deal only rounds that the computer can win"),
    "growth": _Setting("Growth", "5, 25, 125 robots, or 5, 10, 15", ("exponential", "linear")),
    "tick": _Setting("Seconds", "The time between the robots' steps", (1, 0.5, 0.25, 3, 2)),
    "auto_teleport": _Setting("Auto-teleport", "Teleport when trapped"),
    "jump": _Setting("Jump", "Skip the frames of a run or a wait"),
    "race": _Setting("Race", "The same deals however you play; no hints"),
}


def show_options(host: MenuHost, game: AnyGame) -> None:
    start = partial(host.try_to_start, game)
    # A game's own form stays away once the players are named, but here it is asked for.
    form = game.form(host.options_for(game), start) or game.form({}, start)
    rows = form or partial(_items, host, game)
    host.scenes.append(Menu(host.display, game.title, rows, host.close_top))


def _items(host: MenuHost, game: AnyGame) -> list[Item]:
    options = host.options_for(game)
    items = [Item("Start", partial(host.try_to_start, game, options), game.about)]
    for name, setting in SETTINGS.items():
        if name in game.options:
            value = options.get(name, setting.values[0])
            shown = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            label = f"{setting.label} {shown:>{19 - len(setting.label)}}"
            items.append(Item(label, partial(_change, host, game, name), setting.about))
    return [*items, Item("Instructions", partial(_instruct, host, game), key="?")]


def _change(host: MenuHost, game: AnyGame, name: str) -> None:
    options, values = dict(host.options_for(game)), SETTINGS[name].values
    now = options.pop(name, values[0])
    if now in values[:-1]:
        options[name] = values[values.index(now) + 1]
    host.chosen_options[game.name] = options


def _instruct(host: MenuHost, game: AnyGame) -> None:
    text = instructions(game, bool(host.options_for(game).get("practice")))
    host.scenes.append(Pager(text, host.close_top, host.display))
