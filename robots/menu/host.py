"""What the menus may ask of the session."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from ..engine.rules import GivenOptions
from ..engine.savefile import StoredFileError
from ..engine.saves import Saves
from ..ui.game import AnyGame
from ..ui.scene import Display, Scene


class MenuHost(Protocol):
    display: Display
    scenes: list[Scene]
    saves: Saves | None
    chosen_options: dict[str, GivenOptions]  # by game
    on_close: list[Callable[[], list[str]]]  # each keeps unsaved work, and says where

    def options_for(self, game: AnyGame) -> GivenOptions: ...
    def close_top(self) -> None: ...
    def explain(self, error: StoredFileError) -> str: ...

    # These may say why they cannot be done.
    def choose_game(self, game: AnyGame) -> str | None: ...
    def choose_daily(self) -> str | None: ...
    def choose_save(self, path: Path) -> str | None: ...
    def try_to_start(self, game: AnyGame, options: GivenOptions) -> str | None: ...
