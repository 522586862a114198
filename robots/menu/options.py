"""A game's page of options. A chase game keeps what is chosen until the sitting ends."""

from functools import partial

from ..ui.game import AnyGame
from ..ui.menu import Item, Menu
from ..ui.pages import Pager
from .host import MenuHost
from .instructions import instructions


def show_options(host: MenuHost, game: AnyGame) -> None:
    start = partial(host.try_to_start, game)
    # A game's own form stays away once the players are named, but here it is asked for.
    form = game.form(host.options_for(game), start) or game.form({}, start)
    rows = form or partial(_items, host, game)
    host.scenes.append(Menu(host.display, game.title, rows, host.close_top))


def _items(host: MenuHost, game: AnyGame) -> list[Item]:
    options = host.options_for(game)
    items = [Item("Start", partial(host.try_to_start, game, options), game.about)]
    for name, setting in game.menu_options.items():
        if name in game.options:
            value = options.get(name, setting.values[0])
            shown = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            label = f"{setting.label} {shown:>{19 - len(setting.label)}}"
            items.append(Item(label, partial(_change, host, game, name), setting.about))
    return [*items, Item("Instructions", partial(_instruct, host, game), key="?")]


def _change(host: MenuHost, game: AnyGame, name: str) -> None:
    options, values = dict(host.options_for(game)), game.menu_options[name].values
    now = options.pop(name, values[0])
    if now in values[:-1]:
        options[name] = values[values.index(now) + 1]
    host.chosen_options[game.name] = options


def _instruct(host: MenuHost, game: AnyGame) -> None:
    text = instructions(game, bool(host.options_for(game).get("practice")))
    host.scenes.append(Pager(text, host.close_top, host.display))
