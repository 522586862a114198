"""The main menu: the games, today's puzzle, scores, replays and the unfinished games."""

import contextlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from ..crt.widgets.menu import Item, MenuRow
from ..engine import scores
from ..engine.savefile import StoredFileError
from ..engine.saves import Saves
from ..games import catalog
from ..ui.game import AnyGame
from .boards import show_boards
from .choices import family_of
from .host import MenuHost, push_menu
from .options import game_of_row, show_keyboards, show_options
from .rankings import tables_of
from .replay import Recording, start_replay
from .score_tables import show_tables
from .streak import history_item
from .summary import MENU_DATE, summarise
from .unfinished import ask_to_discard, resume_or_repair


def _game_item(host: MenuHost, row: AnyGame) -> Item:
    game = game_of_row(host, row)
    options = partial(show_options, host, game)
    return Item(game.title, partial(host.choose_game, game), game.about, options=options)


def game_items(host: MenuHost) -> list[Item]:
    games = [_game_item(host, row) for row in host.choices.rows()]
    if catalog.DAILY_GAME not in host.choices.games:
        return [*games, Item("")]
    today = f"The same for everyone on {catalog.today()}"
    return [
        *games,
        Item(""),
        Item("Today's puzzle", host.choose_daily, today, "t"),
        history_item(host),
    ]


def continue_items(host: MenuHost) -> list[Item]:
    """The rows that head a main menu: Continue, if a game is in progress."""
    match = host.in_progress()
    if match is None:
        return []
    game = catalog.find(match.setup.game)
    options = partial(show_options, host, game)
    return [Item("Continue", host.close_menus, f"Back to {game.title}", "o", options)]


def scores_item(show: Callable[[], str | None]) -> Item:
    return Item("Scores", show, "The best ten of each game", "s")


def keyboard_item(host: MenuHost) -> Item:
    return Item(
        "Keyboard", partial(show_keyboards, host), "QWERTY, QWERTZ, AZERTY or vi's keys", "k"
    )


def show_home(host: MenuHost, selected_game: str) -> None:
    first = continue_items(host)
    rows: list[MenuRow] = [scores_item(partial(show_scores, host)), keyboard_item(host)]
    unfinished: dict[Path, MenuRow] = {}
    if host.saves:
        show_replays = partial(_show_replays, host, host.saves)
        rows.append(Item("Replays", partial(host.attempt, show_replays), "Watch a saved game", "r"))
        if folder := host.saves.boards_folder():
            about = "Enter a Micro or Ricochet board, and play it"
            rows.append(Item("Your own boards", partial(show_boards, host, folder), about, "y"))
        with contextlib.suppress(StoredFileError):  # New games can still be played.
            for path in catalog.played(host.saves.unfinished()):
                unfinished[path] = _save_row("Resume", path, partial(resume_or_repair, host))
    families = [family_of(row.name) for row in host.choices.rows()]
    selected = 0 if first else families.index(family_of(selected_game))

    def all_rows() -> list[MenuRow]:
        return [*first, *game_items(host), *rows, *_unfinished_rows(host, unfinished)]

    push_menu(host, "ROBOTS and its relatives", all_rows, selected)


def _unfinished_rows(host: MenuHost, games: dict[Path, MenuRow]) -> list[MenuRow]:
    if not games:
        return []
    show = partial(_show_discards, host, games)
    discard = Item("Discard a game", show, "Give up an unfinished game", "x")
    return [discard, Item(""), Item(f"Unfinished games: {len(games)}"), *games.values()]


def _show_discards(host: MenuHost, games: dict[Path, MenuRow]) -> None:
    """Offer to discard each of the games. One that is discarded is taken out of `games`."""

    def forget(path: Path) -> None:
        del games[path], rows[path]
        if not games:
            host.close_top()

    def ask(path: Path) -> None:
        ask_to_discard(host, path, partial(forget, path))

    rows = {path: _save_row("Discard", path, ask) for path in games}
    push_menu(host, "Discard a game", lambda: list(rows.values()))


def _save_row(verb: str, path: Path, action: Callable[[Path], str | None]) -> MenuRow:
    """A row for a saved game, which is replayed only when the row first comes into view."""

    @cache
    def item() -> Item:
        summary = summarise(path, MENU_DATE)
        return Item(f"{verb} {summary.game}", partial(action, path), summary.details)

    return item


def _show_replays(host: MenuHost, saves: Saves) -> str | None:
    rows = [
        _save_row("Watch", path, partial(_watch, host)) for path in catalog.played(saves.games())
    ]
    if not rows:
        return "No game has been saved yet"
    push_menu(host, "Replays", lambda: rows)
    return None


def _watch(host: MenuHost, path: Path) -> str | None:
    return host.attempt(lambda: start_replay(host.display, host.scenes, Recording(path), speed=1))


def show_scores(host: MenuHost) -> str | None:
    return host.attempt(lambda: show_tables(host, tables_of(scores.load())))
