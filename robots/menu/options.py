"""A game's page of options. Choices among its `menu_options` last for the whole session."""

from functools import partial

from ..ui.game import AnyGame
from ..ui.menu import Item
from ..ui.pages import Pager
from .host import MenuHost, push_menu
from .instructions import instructions
from .learn import show_front_page


def show_options(host: MenuHost, game: AnyGame) -> None:
    start = partial(host.try_to_start, game)
    # `game.form` returns None if the options already name the players. The user has asked for the
    # form, so in that case it starts from no options.
    form = game.form(host.options_for(game), start) or game.form({}, start)
    if form:
        show_front_page(host, game, host.options_for(game), form)
    else:
        push_menu(host, game.title, partial(_items, host, game))


def _items(host: MenuHost, game: AnyGame) -> list[Item]:
    options = host.options_for(game)
    items = [Item("Start", partial(host.try_to_start, game, options), game.about)]
    for name, option in game.menu_options.items():
        if name in game.options:
            value = options.get(name, option.values[0])
            shown = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            label = f"{option.label} {shown:>{19 - len(option.label)}}"
            items.append(Item(label, partial(_select_next_value, host, game, name), option.about))
    return [*items, Item("Instructions", partial(_show_instructions, host, game), key="?")]


def _select_next_value(host: MenuHost, game: AnyGame, name: str) -> None:
    """After the last value comes the default, for which the option is left out."""
    options, values = dict(host.options_for(game)), game.menu_options[name].values
    current = options.pop(name, values[0])
    if current in values[:-1]:
        options[name] = values[values.index(current) + 1]
    host.chosen_options[game.name] = options


def _show_instructions(host: MenuHost, game: AnyGame) -> None:
    text = instructions(game, bool(host.options_for(game).get("practice")))
    host.scenes.append(Pager(text, host.close_top, host.display))
