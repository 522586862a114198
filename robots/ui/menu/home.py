"""The menu of games, with today's puzzle, scores, replays and every unfinished game."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from ...records import scores
from ...records.log import RecordError
from ...records.marks import PRACTISED
from .. import catalog
from ..ending import GO_BACK, ScorePage, Standings
from ..loop import fits, too_small
from ..pages import Item
from ..replay import Recording, ReplayScene
from ..summary import summarise
from .boards import show_boards
from .options import show_options
from .scene import Menu, Row
from .sitting import Sitting


def game_items(sitting: Sitting) -> list[Item]:
    games = [
        Item(
            game.title,
            partial(sitting.choose_game, game),
            game.about,
            options=partial(show_options, sitting, game),
        )
        for game in catalog.games()
    ]
    today = f"The same for everyone on {catalog.today()}"
    return [*games, Item(""), Item("Today's puzzle", sitting.choose_daily, today, "t")]


def scores_item(show: Callable[[], str | None]) -> Item:
    return Item("Scores", show, "The best ten of each game", "s")


def show_home(sitting: Sitting, marked_game: str) -> None:
    rows: list[Row] = [*game_items(sitting), scores_item(partial(_show_scores, sitting))]
    if sitting.saves:
        rows.append(Item("Replays", partial(_show_replays, sitting), "Watch a saved game", "r"))
        if folder := sitting.saves.boards_folder():
            about = "Enter a Micro or Ricochet board, and play it"
            rows.append(Item("Your own boards", partial(show_boards, sitting, folder), about, "y"))
        with contextlib.suppress(RecordError):  # The other games can be played all the same.
            if paths := sitting.saves.unfinished():
                rows += [Item(""), Item(f"Unfinished games: {len(paths)}")]
                rows += [_Save("Resume", path, sitting.choose_save) for path in paths]
    _show(sitting, "ROBOTS and its relatives", rows, catalog.NAMES.index(marked_game))


def _show(sitting: Sitting, title: str, rows: Sequence[Row], chosen: int = 0) -> None:
    sitting.scenes.append(Menu(sitting.terminal, title, lambda: rows, sitting.close_top, chosen))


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


def _show_replays(sitting: Sitting) -> str | None:
    try:
        paths = sitting.saves.games() if sitting.saves else []
    except RecordError as error:
        return sitting.explain(error)
    if not paths:
        return "No game has been saved yet"
    watch = partial(_watch, sitting)
    _show(sitting, "Replays", [_Save("Watch", path, watch) for path in paths])
    return None


def _watch(sitting: Sitting, path: Path) -> str | None:
    terminal = sitting.terminal
    try:
        scene = ReplayScene(terminal, sitting.scenes, Recording(path), speed=1)
    except RecordError as error:
        return sitting.explain(error)
    screen = terminal.rows, terminal.columns
    if not fits(needed := scene.needs(screen), screen):
        return too_small("this game", needed, screen)
    sitting.scenes.append(scene)
    return None


def _show_scores(sitting: Sitting) -> str | None:
    try:
        return show_tables(sitting, scores.tables(scores.load()))
    except RecordError as error:
        return sitting.explain(error)


def show_tables(
    sitting: Sitting, tables: Mapping[tuple[str, str], Sequence[scores.Entry]]
) -> str | None:
    if not tables:
        return "No scores yet"
    rows = []
    for game, field in sorted(tables, key=lambda name: (scores.is_daily(name[1]), name)):
        best = tables[game, field][: scores.BEST]
        about = f"{scores.field_in_words(field)}; best {best[0].score}, by {best[0].name}"
        if PRACTISED in best[0].marks:
            about += f" ({PRACTISED})"
        rows.append(Item(game, partial(_show_table, sitting, best), about))
    _show(sitting, "Scores", rows)
    return None


def _show_table(sitting: Sitting, best: Sequence[scores.Entry]) -> None:
    game, field = best[0].game, best[0].field
    table = [scores.Ranked(*each) for each in enumerate(best, 1)]
    title = f"{game}, {scores.field_in_words(field)}"
    standings = Standings(title, [], table, catalog.stage_of(game))
    actions = dict.fromkeys(("enter", " ", "q", "escape"), sitting.close_top)
    sitting.scenes.append(ScorePage(sitting.terminal, standings, GO_BACK, actions))
