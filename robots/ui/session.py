"""A sitting at one terminal: starting, switching, resuming and ending games."""

import contextlib
import os
import time
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..crt import Terminal
from ..games.base import Setup, SetupError
from ..games.catalog import BOARD_GAMES, OPTIONS, TITLES
from ..games.chase.rules import Chase
from ..records import log, scores
from ..records.log import END, RecordError
from ..records.marks import option_marks
from ..records.match import Match
from .chase.scene import ChaseScene
from .chase.view import field_size
from .ending import Ending
from .game_scene import GameScene
from .instructions import instructions
from .loop import Scene, Size, fits, too_small
from .pages import Item, Menu, Pager
from .view import view_for

_BOARD_SIZES = {"micro": (6, 6), "ricochet": (16, 16)}
_SEATING = ("players", "computer", "solo")
_RESUMABLE_IN_MENU = 3


class Wishes(NamedTuple):
    """What the user asked for, which holds for every game of the sitting."""

    options: Mapping[str, Any]
    player: str
    seed: int | None = None
    intro: bool = True
    demo: bool = False


class Session:
    def __init__(self, terminal: Terminal, wishes: Wishes) -> None:
        self.terminal = terminal
        self.demo = wishes.demo
        self.scenes: list[Scene] = []
        self.match: Match | None = None
        self.warnings: list[str] = []
        self._wishes = wishes
        self._game_scene: GameScene | None = None
        self._games_begun = 0
        self._recorded: scores.Entry | None = None
        if not self.demo:
            scores.prepare()

    @property
    def _screen(self) -> Size:
        return self.terminal.rows, self.terminal.columns

    def begin(self, game: str, *, from_menu: bool = False) -> None:
        """Go through a game's instructions and set-up to its first field. Raises SetupError."""
        options = {
            name: value
            for name, value in self._wishes.options.items()
            if game in OPTIONS[name] and not (from_menu and name == "board")
        }
        match = self._new_match(game, options)
        self._require_room(match)
        if self.demo or not self._wishes.intro:
            self._enter(match)
            return

        def go_on() -> None:
            if game not in BOARD_GAMES or any(name in options for name in _SEATING):
                # Made again: the window may have changed while the instructions were read.
                self._enter(self._new_match(game, options))
                return
            from .table.form import TableForm

            form = TableForm(game, options, partial(self._try_to_start, game))
            self.scenes[-1] = Menu(TITLES[game], form.items, self._close_top)

        self.scenes.append(Pager(instructions(game, options), go_on, self.terminal.redraw))

    def resume(self, match: Match) -> None:
        self._require_room(match)
        self._enter(match)

    def _new_match(self, game: str, options: Mapping[str, Any]) -> Match:
        wishes = self._wishes
        if game in BOARD_GAMES and self.demo:
            options = {**options, "players": [], "computer": ["hard", "medium"], "solo": False}
        elif game in BOARD_GAMES:
            opponent = {} if any(name in options for name in _SEATING) else {"computer": ["easy"]}
            options = {"players": [wishes.player], **opponent, **options}
        chosen = wishes.seed is not None
        seed = (wishes.seed or 0) + self._games_begun if chosen else int.from_bytes(os.urandom(6))
        setup = Setup(
            game, seed, *(_BOARD_SIZES.get(game) or field_size(game, self._screen)), options
        )
        match = Match(setup, wishes.player, tuple(["seed"] * chosen + option_marks(options)))
        return match if self.demo else match.keep()

    def _require_room(self, match: Match) -> None:
        needed = view_for(match.setup, match.rules, colour=False).needs(self._screen)
        if not fits(needed, self._screen):
            match.close()
            raise SetupError(too_small(match.setup.game, needed, self._screen))

    def _enter(self, match: Match) -> None:
        self.close()
        self.match, self._games_begun = match, self._games_begun + 1
        self._game_scene = self._scene_for(match)
        self.scenes[:] = [self._game_scene]

    def _scene_for(self, match: Match) -> GameScene:
        if isinstance(match.rules, Chase):
            return ChaseScene(self, match, match.rules)
        from ..games.micro.rules import Micro
        from ..games.ricochet.rules import Ricochet
        from .micro.scene import MicroScene
        from .ricochet.scene import RicochetScene

        if isinstance(match.rules, Micro):
            return MicroScene(self, match, match.rules)
        assert isinstance(match.rules, Ricochet)
        return RicochetScene(self, match, match.rules)

    def _try_to_start(self, game: str, options: Mapping[str, Any]) -> str | None:
        try:
            self._enter(self._new_match(game, options))
        except SetupError as error:
            return str(error)
        return None

    def _close_top(self) -> None:
        self.scenes.pop()

    def show_instructions(self) -> None:
        if self.match:
            text = instructions(self.match.setup.game, self.match.setup.options)
            self.scenes.append(Pager(text, self._close_top, self.terminal.redraw))

    def show_menu(self) -> None:
        items = [Item(title, partial(self._choose, game)) for game, title in TITLES.items()]
        with contextlib.suppress(RecordError):  # The other games can be played all the same.
            for path in islice(log.unfinished_games(), 0 if self.demo else _RESUMABLE_IN_MENU):
                items.append(Item(f"Resume {log.label(path)}", partial(self._choose, path)))
        self.scenes.append(Menu("Games", lambda: items, self._close_top))

    def _choose(self, choice: str | Path) -> str | None:
        try:
            if isinstance(choice, Path):
                self.resume(Match.resume(choice))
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
        again = partial(self._try_to_start, match.setup.game, match.setup.options)
        if self.demo:
            again()
            return
        self._end(match)
        field = f"{match.setup.rows}x{match.setup.columns}"
        own_id = match.path.stem if match.path else ""
        heading, table = [f"{TITLES[match.setup.game]}: game over"], []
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

    def _end(self, match: Match) -> None:
        if match.last_move and not match.ended:
            match.play(END)

    def quit(self) -> None:
        if self.match:
            self._end(self.match)
        self.scenes.clear()

    def close(self) -> None:
        """Put the present game away. Unless it has ended, it can be resumed."""
        if self._game_scene:
            self._game_scene.close()
        if self.match:
            self.match.close()
            self.record_score()
            self.warnings += [w for w in self.match.warnings if w not in self.warnings]
