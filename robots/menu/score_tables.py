"""The menu of score tables and their pages, which follow the scores while they are open."""

from collections.abc import Mapping, Sequence
from functools import partial

from ..crt.widgets.menu import Item, Menu
from ..engine import scores
from ..engine.scores import BEST, PRACTISED, Ranked, ScoreEntry
from ..games import catalog
from ..ui.score_page import GO_BACK, ScorePage, ScoreReport, ScoreScene
from .host import MenuHost

Tables = Mapping[tuple[str, str], Sequence[ScoreEntry]]  # by game and field, best first
_NO_SCORES = "No scores yet"


class _TablesMenu(Menu, ScoreScene):
    """The menu of score tables, which names each one's best player."""


def best_of(tables: Tables, game: str, field: str) -> list[Ranked]:
    return [Ranked(*each) for each in enumerate(tables.get((game, field), ())[:BEST], 1)]


def table_report(title: str, tables: Tables, game: str, field: str) -> ScoreReport:
    best = best_of(tables, game, field)
    return ScoreReport(title, [] if best else [_NO_SCORES], best, catalog.level_name_of(game))


def show_tables(host: MenuHost, tables: Tables) -> str | None:
    """Show a menu of score tables. They may change while it is open."""
    if not tables:
        return _NO_SCORES

    def rows() -> list[Item]:
        names = sorted(tables, key=lambda name: (scores.is_daily(name[1]), name))
        return [_table_item(host, tables, *name) for name in names] or [Item(_NO_SCORES)]

    host.scenes.append(
        _TablesMenu(host.display, "Scores", rows, host.close_top, 0, host.close_menus)
    )
    return None


def _table_item(host: MenuHost, tables: Tables, game: str, field: str) -> Item:
    best = tables[game, field][0]
    # The label's column has more room for the note about earlier rules.
    words, comma, note = catalog.table_in_words(game, field).partition(", ")
    about = f"{words}; best {best.score}, by {best.name}"
    if PRACTISED in best.marks:
        about += f" ({PRACTISED})"
    return Item(game + comma + note, partial(_show_table, host, tables, game, field), about)


def _show_table(host: MenuHost, tables: Tables, game: str, field: str) -> None:
    title = f"{game}, {catalog.table_in_words(game, field)}"
    report = partial(table_report, title, tables, game, field)
    actions = dict.fromkeys(("enter", " ", "q", "escape"), host.close_top)
    host.scenes.append(ScorePage(host.display, report, GO_BACK, actions))
