"""A sitting at one terminal: starting, switching, resuming and ending games."""

import contextlib
import os
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..crt import Terminal
from ..games.base import GivenOptions, Setup, SetupError
from ..records import log, scores
from ..records.log import END, RecordError
from ..records.marks import option_marks
from ..records.match import AnyMatch
from ..records.referees.base import Referee
from . import catalog
from .ending import Ending
from .game import AnyGame
from .instructions import instructions
from .loop import Scene, Size, fits, too_small
from .pages import Item, Menu, Pager

_RESUMABLE_IN_MENU = 3


class Preferences(NamedTuple):
    """What the user asked for, which holds for every game of the sitting."""

    options: GivenOptions
    player: str
    seed: int | None = None
    intro: bool = True
    demo: bool = False


def _game_of(match: AnyMatch) -> AnyGame:
    return catalog.find(match.setup.game)


class Session:
    def __init__(self, terminal: Terminal, preferences: Preferences) -> None:
        self.terminal = terminal
        self.demo = preferences.demo
        self.scenes: list[Scene] = []
        self.match: AnyMatch | None = None
        self.warnings: list[str] = []
        self._preferences = preferences
        self._referee: Referee[Any, Any] | None = None
        self._games_begun = 0
        self._recorded: scores.Entry | None = None
        if not self.demo:
            scores.prepare()

    @property
    def _screen(self) -> Size:
        return self.terminal.rows, self.terminal.columns

    def begin(self, game: AnyGame, *, from_menu: bool = False) -> None:
        """Go through a game's instructions and set-up to its first field. Raises SetupError."""
        options = {
            name: value
            for name, value in self._preferences.options.items()
            if name in game.options and not (from_menu and name == "board")
        }
        match = self._new_match(game, options)
        self._require_room(match)
        if self.demo or not self._preferences.intro:
            self._enter(match)
            return

        def go_on() -> None:
            if form := game.form(options, partial(self._try_to_start, game)):
                self.scenes[-1] = Menu(game.title, form, self._close_top)
            else:
                # Made again: the window may have changed while the instructions were read.
                self._enter(self._new_match(game, options))

        text = instructions(game, match.rules.allows_undo)
        self.scenes.append(Pager(text, go_on, self.terminal.redraw))

    def resume(self, match: AnyMatch) -> None:
        self._require_room(match)
        self._enter(match)

    def _new_match(self, game: AnyGame, options: GivenOptions) -> AnyMatch:
        player, first_seed = self._preferences.player, self._preferences.seed
        options = game.seat(options, player, self.demo)
        marks = option_marks(options)
        if first_seed is None:
            seed = int.from_bytes(os.urandom(6))
        else:
            seed, marks = first_seed + self._games_begun, ["seed", *marks]
        setup = Setup(game.name, seed, *game.field_size(self._screen), options)
        match = catalog.new_match(setup, player, tuple(marks))
        return match if self.demo else match.keep()

    def _require_room(self, match: AnyMatch) -> None:
        needed = _game_of(match).view(match.rules, self.terminal.abilities).needs(self._screen)
        if not fits(needed, self._screen):
            match.close()
            raise SetupError(too_small(match.setup.game, needed, self._screen))

    def _enter(self, match: AnyMatch) -> None:
        self.close()
        self.match, self._games_begun = match, self._games_begun + 1
        game = _game_of(match)
        self._referee = game.referee(match, self.demo)
        view = game.view(match.rules, self.terminal.abilities)
        self.scenes[:] = [game.scene(self, self._referee, view)]

    def _try_to_start(self, game: AnyGame, options: GivenOptions) -> str | None:
        try:
            self._enter(self._new_match(game, options))
        except SetupError as error:
            return str(error)
        return None

    def _close_top(self) -> None:
        self.scenes.pop()

    def show_instructions(self) -> None:
        if self.match:
            text = instructions(_game_of(self.match), self.match.rules.allows_undo)
            self.scenes.append(Pager(text, self._close_top, self.terminal.redraw))

    def show_menu(self) -> None:
        items = [Item(game.title, partial(self._choose, game)) for game in catalog.games()]
        with contextlib.suppress(RecordError):  # The other games can be played all the same.
            for path in islice(log.unfinished_games(), 0 if self.demo else _RESUMABLE_IN_MENU):
                items.append(Item(f"Resume {log.label(path)}", partial(self._choose, path)))
        self.scenes.append(Menu("Games", lambda: items, self._close_top))

    def _choose(self, choice: AnyGame | Path) -> str | None:
        try:
            if isinstance(choice, Path):
                self.resume(catalog.resume(choice))
            else:
                self.begin(choice, from_menu=True)
        except (SetupError, RecordError) as error:
            return str(error)
        return None

    def record_score(self) -> None:
        match = self.match
        score = match.rules.score(match.state) if match else None
        if match is None or match.path is None or score is None or not (score or match.over):
            return
        setup = match.setup
        entry = scores.Entry(
            setup.game,
            f"{setup.rows}x{setup.columns}",
            score,
            match.player,
            time.strftime("%Y-%m-%d"),
            # A saved game may lack a mark that its options earn.
            tuple(dict.fromkeys([*match.marks, *option_marks(setup.options)])),
            match.path.stem,
        )
        if entry != self._recorded:
            self._recorded = entry
            match.warnings += scores.add(entry)

    def finish(self) -> None:
        """After the last position has been seen: the scores, and the offer of another game."""
        match = self.match
        assert match is not None
        game = _game_of(match)
        again = partial(self._try_to_start, game, match.setup.options)
        if self.demo:
            again()
            return
        self._end(match)
        field = f"{match.setup.rows}x{match.setup.columns}"
        own_id = match.path.stem if match.path else ""
        heading, table = [f"{game.title}: game over"], []
        if (score := match.rules.score(match.state)) is not None:
            heading += [f"Your score: {score}", f"Best on a field of {field}:"]
            try:
                table = scores.standings(match.setup.game, field, own_id)
            except RecordError as error:
                heading[-1] = str(error)
        actions: dict[str, Callable[[], object]] = {
            "y": again,
            "enter": again,
            "n": self.quit,
            "q": self.quit,
            "o": self.show_menu,
        }
        self.scenes[:] = [Ending(heading, table, own_id, {**actions, "r": self.terminal.redraw})]

    def _end(self, match: AnyMatch) -> None:
        if match.last_move and not match.ended:
            match.play_as(None, END)

    def quit(self) -> None:
        if self.match:
            self._end(self.match)
        self.scenes.clear()

    def close(self) -> None:
        """Put the present game away. Unless it has ended, it can be resumed."""
        if self._referee:
            self._referee.close()
        if self.match:
            self.match.close()
            self.record_score()
            self.warnings += [w for w in self.match.warnings if w not in self.warnings]
