"""The interface through which the menus use the session, which imports them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from ..engine.jobs import JobRunner
from ..engine.rules import GivenOptions
from ..engine.saves import Saves
from ..ui.game import AnyGame
from ..ui.menu import Menu, MenuRow
from ..ui.scene import Display, Scene


class MenuHost(Protocol):
    """The part of a session that the menus may use. `Session` documents the methods."""

    display: Display
    scenes: list[Scene]
    saves: Saves | None
    jobs: JobRunner
    chosen_options: dict[str, GivenOptions]  # by game
    on_close: list[Callable[[], list[str]]]  # each saves unsaved work, and returns notes on where

    def options_for(self, game: AnyGame) -> GivenOptions: ...
    def close_top(self) -> None: ...

    # Each of these returns None, or the reason why it failed.
    def attempt(self, work: Callable[[], str | None]) -> str | None: ...
    def choose_game(self, game: AnyGame) -> str | None: ...
    def choose_daily(self) -> str | None: ...
    def choose_save(self, path: Path) -> str | None: ...
    def try_to_start(self, game: AnyGame, options: GivenOptions) -> str | None: ...


def push_menu(
    host: MenuHost, title: str, rows: Callable[[], Sequence[MenuRow]], selected: int = 0
) -> None:
    host.scenes.append(Menu(host.display, title, rows, host.close_top, selected))
