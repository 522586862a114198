"""The menu of games, with today's puzzle, scores, replays and every unfinished game."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from ..engine import scores
from ..engine.savefile import StoredFileError
from ..engine.scores import PRACTISED
from ..games import catalog
from ..ui.menu import Item, Menu, Row
from ..ui.scene import fits, too_small
from ..ui.score_page import GO_BACK, ScorePage, ScoreReport
from .boards import show_boards
from .host import MenuHost
from .options import show_options
from .replay import Recording, ReplayScene
from .summary import summarise


def game_items(host: MenuHost) -> list[Item]:
    games = [
        Item(
            game.title,
            partial(host.choose_game, game),
            game.about,
            options=partial(show_options, host, game),
        )
        for game in catalog.games()
    ]
    today = f"The same for everyone on {catalog.today()}"
    return [*games, Item(""), Item("Today's puzzle", host.choose_daily, today, "t")]


def scores_item(show: Callable[[], str | None]) -> Item:
    return Item("Scores", show, "The best ten of each game", "s")


def show_home(host: MenuHost, marked_game: str) -> None:
    rows: list[Row] = [*game_items(host), scores_item(partial(_show_scores, host))]
    if host.saves:
        rows.append(Item("Replays", partial(_show_replays, host), "Watch a saved game", "r"))
        if folder := host.saves.boards_folder():
            about = "Enter a Micro or Ricochet board, and play it"
            rows.append(Item("Your own boards", partial(show_boards, host, folder), about, "y"))
        with contextlib.suppress(StoredFileError):  # The other games can be played all the same.
            if paths := host.saves.unfinished():
                rows += [Item(""), Item(f"Unfinished games: {len(paths)}")]
                rows += [_Save("Resume", path, host.choose_save) for path in paths]
    _show(host, "ROBOTS and its relatives", rows, catalog.NAMES.index(marked_game))


def _show(host: MenuHost, title: str, rows: Sequence[Row], chosen: int = 0) -> None:
    host.scenes.append(Menu(host.display, title, lambda: rows, host.close_top, chosen))


class _Save:
    """A row whose file is read only when it comes into view."""

    def __init__(self, verb: str, path: Path, action: Callable[[Path], str | None]) -> None:
        self._verb, self._path, self._action = verb, path, action
        self._item: Item | None = None

    def __call__(self) -> Item:
        if self._item is None:
            summary, action = summarise(self._path), partial(self._action, self._path)
            self._item = Item(f"{self._verb} {summary.game}", action, summary.details)
        return self._item


def _show_replays(host: MenuHost) -> str | None:
    try:
        paths = host.saves.games() if host.saves else []
    except StoredFileError as error:
        return host.explain(error)
    if not paths:
        return "No game has been saved yet"
    watch = partial(_watch, host)
    _show(host, "Replays", [_Save("Watch", path, watch) for path in paths])
    return None


def _watch(host: MenuHost, path: Path) -> str | None:
    display = host.display
    try:
        scene = ReplayScene(display, host.scenes, Recording(path), speed=1)
    except StoredFileError as error:
        return host.explain(error)
    screen = display.rows, display.columns
    if not fits(needed := scene.needs(screen), screen):
        return too_small("this game", needed, screen)
    host.scenes.append(scene)
    return None


def _show_scores(host: MenuHost) -> str | None:
    try:
        return show_tables(host, scores.tables(scores.load()))
    except StoredFileError as error:
        return host.explain(error)


def show_tables(
    host: MenuHost, tables: Mapping[tuple[str, str], Sequence[scores.ScoreEntry]]
) -> str | None:
    if not tables:
        return "No scores yet"
    rows = []
    for game, field in sorted(tables, key=lambda name: (scores.is_daily(name[1]), name)):
        best = tables[game, field][: scores.BEST]
        about = f"{scores.field_in_words(field)}; best {best[0].score}, by {best[0].name}"
        if PRACTISED in best[0].marks:
            about += f" ({PRACTISED})"
        rows.append(Item(game, partial(_show_table, host, best), about))
    _show(host, "Scores", rows)
    return None


def _show_table(host: MenuHost, best: Sequence[scores.ScoreEntry]) -> None:
    game, field = best[0].game, best[0].field
    table = [scores.Ranked(*each) for each in enumerate(best, 1)]
    title = f"{game}, {scores.field_in_words(field)}"
    standings = ScoreReport(title, [], table, catalog.level_name_of(game))
    actions = dict.fromkeys(("enter", " ", "q", "escape"), host.close_top)
    host.scenes.append(ScorePage(host.display, standings, GO_BACK, actions))
