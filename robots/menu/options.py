"""A game's page of options, or its form. A choice made there applies to every later game."""

from functools import partial
from textwrap import wrap

from ..crt.opening.option_rows import option_rows
from ..crt.widgets.menu import Item
from ..engine.rules import GivenOptions
from ..games.tabletop.form import is_seated, solo_options
from ..ui.game import AnyGame
from ..ui.key_layout import LAYOUTS
from .choices import family_of
from .host import Form, MenuHost, push_menu, show_instructions
from .learn import show_front_page

_NEXT_GAME = "From the next game; not the one in progress"


def form_for(host: MenuHost, game: AnyGame, options: GivenOptions) -> Form | None:
    """The game's set-up form; None if it has none, or if the options leave nothing to ask."""
    if game.seats == 1 or is_seated(options):
        return None

    def start(*, solo: bool) -> str | None:
        firsts = {name: option.values[0] for name, option in game.menu_options.items()}
        values = {name: host.choices.values(game).get(name, firsts[name]) for name in firsts}
        chosen = {**options, **values, **game.seating(values)}
        chosen = {name: value for name, value in chosen.items() if value and name in game.options}
        return host.try_to_start(game, solo_options(chosen) if solo else chosen)

    return lambda: [
        Item("Solo", partial(start, solo=True), "Puzzles at your own pace, for points"),
        Item("Race", partial(start, solo=False), "Find a route before the players below do"),
        Item(""),
        *option_rows(
            game.menu_options.values(), {**host.choices.values(game)}, partial(_choose, host, game)
        ),
    ]


def show_options(host: MenuHost, game: AnyGame) -> None:
    # The user has asked for the form, so if the options name the players, it starts from none.
    form = form_for(host, game, host.options_for(game)) or form_for(host, game, {})
    if form:
        show_front_page(host, game, host.options_for(game), form)
    else:
        title = host.choices.row_of(game).title
        push_menu(host, title, lambda: _items(host, game_of_row(host, game)))


def game_of_row(host: MenuHost, game: AnyGame) -> AnyGame:
    """The game itself, or the chosen one of the rule sets that share its row."""
    return host.choices.rule_set(family_of(game.name), host.match.setup.game if host.match else "")


def show_keyboards(host: MenuHost) -> None:
    def choose(name: str) -> str | None:
        failure = host.choices.choose_keys(name)
        if not failure:
            host.close_top()
        return failure

    def rows() -> list[Item]:
        return [
            Item(
                f"{name} (in use)" if name == host.choices.keys else name,
                partial(choose, name),
                f"{layout.about}; move with {' '.join(wrap(layout.steps, 3))}",
            )
            for name, layout in LAYOUTS.items()
        ]

    push_menu(host, "Keyboard", rows, list(LAYOUTS).index(host.choices.keys))


def _items(host: MenuHost, game: AnyGame) -> list[Item]:
    options = host.options_for(game)
    values = {**options, **host.choices.values(game)}
    items = [Item("Start", partial(host.try_to_start, game, options), game.about)]
    family = family_of(game.name)
    if len((sets := host.choices.rule_sets(family)).choices) > 1:
        items += option_rows([sets], {sets.name: game.name}, partial(host.choices.choose, family))
        items[-1] = items[-1]._replace(about="Each has its own options and scores")
    offered = host.choices.offered(game)
    rows = option_rows(offered.values(), values, partial(_choose, host, game))
    for (name, option), row in zip(offered.items(), rows, strict=True):
        value = values.get(name, option.values[0])
        is_deferred = name in game.options and _differs_from_game(host, game, name, value)
        about = _NEXT_GAME if is_deferred else option.help[0].upper() + option.help[1:]
        items.append(row._replace(about=about))
    instructions = partial(show_instructions, host, game, with_undo=bool(options.get("practice")))
    return [*items, Item("Instructions", instructions, key="?")]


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
    notes = [host.choices.choose(game.name, name, value)]
    if _differs_from_game(host, game, name, value):
        notes.insert(0, "This cannot change the game in progress. It applies from the next one.")
    return " ".join(filter(None, notes))
