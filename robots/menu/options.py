"""A game's page of options. A choice made there applies to every later game."""

from functools import partial

from ..crt.widgets.menu import Item
from ..crt.widgets.pages import Pager
from ..engine.rules import GivenOptions
from ..ui.game import AnyGame, Form, FormChoices
from .host import MenuHost, push_menu
from .instructions import instructions
from .learn import show_front_page

_NEXT_GAME = "From the next game; not the one in progress"


def form_for(host: MenuHost, game: AnyGame, options: GivenOptions) -> Form | None:
    """The game's set-up form; None if it has none, or if the options leave nothing to ask."""
    choices = FormChoices(host.choices.values(game), partial(_choose, host, game))
    return game.form(options, partial(host.try_to_start, game), choices)


def show_options(host: MenuHost, game: AnyGame) -> None:
    # The user has asked for the form, so if the options name the players, it starts from none.
    form = form_for(host, game, host.options_for(game)) or form_for(host, game, {})
    if form:
        show_front_page(host, game, host.options_for(game), form)
    else:
        push_menu(host, game.title, partial(_items, host, game))


def _items(host: MenuHost, game: AnyGame) -> list[Item]:
    options = host.options_for(game)
    values = {**options, **host.choices.values(game)}
    items = [Item("Start", partial(host.try_to_start, game, options), game.about)]
    for name, option in host.choices.offered(game).items():
        value = values.get(name, option.values[0])
        label = f"{option.label} {option.in_words(value):>{19 - len(option.label)}}"
        about = option.about
        if name in game.options and _differs_from_game(host, game, name, value):
            about = _NEXT_GAME
        items.append(Item(label, partial(_choose, host, game, name, option.after(value)), about))
    return [*items, Item("Instructions", partial(_show_instructions, host, game), key="?")]


def _differs_from_game(host: MenuHost, game: AnyGame, name: str, value: object) -> bool:
    """Whether a match of this game is in progress, and may have another value for the option."""
    match = host.in_progress()
    if match is None or match.setup.game != game.name:
        return False
    if name not in game.options:
        return True
    return value != match.setup.options.get(name, game.menu_options[name].values[0])


def _choose(host: MenuHost, game: AnyGame, name: str, value: object) -> str | None:
    """Set an option, and return what the user must know about that."""
    notes = [host.choices.choose(game, name, value)]
    if _differs_from_game(host, game, name, value):
        notes.insert(0, "This cannot change the game in progress. It applies from the next one.")
    return " ".join(filter(None, notes))


def _show_instructions(host: MenuHost, game: AnyGame) -> None:
    with_undo = bool(host.options_for(game).get("practice"))
    text = instructions(game, with_undo, hints=host.allows_hints)
    host.scenes.append(Pager(text, host.close_top, host.display))
