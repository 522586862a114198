"""The main menu: the games, today's puzzle, scores, replays and the unfinished games."""

import contextlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from ..crt.widgets.menu import Item, MenuRow
from ..engine import scores
from ..engine.savefile import StoredFileError
from ..engine.saves import Saves
from ..games import catalog
from .boards import show_boards
from .host import MenuHost, push_menu
from .options import show_options
from .rankings import tables_of
from .replay import Recording, start_replay
from .score_tables import show_tables
from .summary import MENU_DATE, summarise


def game_items(host: MenuHost, names: Sequence[str] = catalog.NAMES) -> list[Item]:
    games = [
        Item(
            game.title,
            partial(host.choose_game, game),
            game.about,
            options=partial(show_options, host, game),
        )
        for game in map(catalog.find, names)
    ]
    if catalog.DAILY_GAME not in names:
        return [*games, Item("")]
    today = f"The same for everyone on {catalog.today()}"
    return [*games, Item(""), Item("Today's puzzle", host.choose_daily, today, "t")]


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


def show_home(host: MenuHost, selected_game: str) -> None:
    first = continue_items(host)
    rows: list[MenuRow] = [*first, *game_items(host), scores_item(partial(_show_scores, host))]
    if host.saves:
        show_replays = partial(_show_replays, host, host.saves)
        rows.append(Item("Replays", partial(host.attempt, show_replays), "Watch a saved game", "r"))
        if folder := host.saves.boards_folder():
            about = "Enter a Micro or Ricochet board, and play it"
            rows.append(Item("Your own boards", partial(show_boards, host, folder), about, "y"))
        with contextlib.suppress(StoredFileError):  # New games can still be played.
            if paths := catalog.played(host.saves.unfinished()):
                rows += [Item(""), Item(f"Unfinished games: {len(paths)}")]
                rows += [_save_row("Resume", path, host.choose_save) for path in paths]
    selected = 0 if first else catalog.NAMES.index(selected_game)
    push_menu(host, "ROBOTS and its relatives", lambda: rows, selected)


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


def _show_scores(host: MenuHost) -> str | None:
    return host.attempt(lambda: show_tables(host, tables_of(scores.load())))
