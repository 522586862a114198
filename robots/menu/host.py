"""The interface through which the menus use the session, which imports them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from ..crt.widgets.menu import Item, Menu, MenuRow
from ..crt.widgets.pages import Pager
from ..crt.widgets.scene import Display, Scene
from ..engine.jobs import JobRunner, Result
from ..engine.match import AnyMatch
from ..engine.rules import GivenOptions
from ..engine.saves import Saves
from ..ui.game import AnyGame
from ..ui.key_layout import LAYOUTS
from .choices import Choices
from .instructions import instructions

Form = Callable[[], Sequence[Item]]  # returns a menu's items, showing their current values


class MenuHost(Protocol):
    """The part of a session that the menus may use. `Session` documents the methods."""

    display: Display
    allows_hints: bool
    scenes: list[Scene]
    saves: Saves | None
    jobs: JobRunner
    match: AnyMatch | None
    choices: Choices
    on_close: list[Callable[[], list[str]]]  # each saves unsaved work, and returns notes on where

    def options_for(self, game: AnyGame) -> GivenOptions: ...
    def in_progress(self) -> AnyMatch | None: ...
    def close_top(self) -> None: ...
    def close_menus(self) -> None: ...
    def show_menu(self) -> None: ...
    def resume(self, match: AnyMatch) -> None: ...
    def daily_tries(self) -> list[Path]: ...
    def fetch(
        self, what: str, load: Callable[[], Result], use: Callable[[Result], str | None], title: str
    ) -> None: ...

    # Each of these returns None, or the reason why it failed.
    def attempt(self, work: Callable[[], str | None]) -> str | None: ...
    def leave_match(self, work: Callable[[], str | None]) -> str | None: ...
    def choose_game(self, game: AnyGame) -> str | None: ...
    def choose_daily(self) -> str | None: ...
    def choose_save(self, path: Path) -> str | None: ...
    def try_to_start(self, game: AnyGame, options: GivenOptions) -> str | None: ...


def push_menu(
    host: MenuHost,
    title: str,
    rows: Callable[[], Sequence[MenuRow]],
    selected: int = 0,
    banner: Callable[[], Sequence[str]] = tuple,
) -> None:
    menu = Menu(host.display, title, rows, host.close_top, selected, host.close_menus, banner)
    host.scenes.append(menu)


def show_instructions(
    host: MenuHost, game: AnyGame, *, with_undo: bool = False, saving: bool = True
) -> None:
    keys = LAYOUTS[host.choices.keys]
    text = instructions(game, with_undo, saving=saving, hints=host.allows_hints, keys=keys)
    host.scenes.append(Pager(text, host.close_top, host.display))


def ask_to_leave(host: MenuHost, match: AnyMatch, leave: Callable[[], str | None]) -> None:
    """Ask whether to leave the game in progress. No key that moves a player answers yes."""
    if match.save_error or match.path is None:
        title, outcome = "Not saved. Leave this game?", "Its unsaved moves will be lost"
    else:
        title, outcome = "Leave this game?", "It is kept, and the menu can resume it"
    rows = [Item("Continue", host.close_menus, "Back to the game", "o")]
    rows.append(Item("Leave it", leave, outcome, "x"))
    push_menu(host, title, lambda: rows)
