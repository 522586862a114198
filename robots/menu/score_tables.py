"""The menu of score tables and their pages, which follow the scores while they are open."""

from collections.abc import Callable
from functools import partial

from ..crt.widgets.menu import Item, Menu
from ..ui.score_page import GO_BACK, ScorePage, ScoreReport, ScoreScene
from .host import MenuHost
from .rankings import TableKey, Tables, earlier_days

_NO_SCORES = "No scores yet"


class _TablesMenu(Menu, ScoreScene):
    """A menu of score tables, which names each one's best player."""


def table_report(tables: Tables, key: TableKey) -> ScoreReport:
    table = tables.get(key, ())
    return ScoreReport(key.title, [key.caption if table else _NO_SCORES], table, key.level_name)


def show_tables(host: MenuHost, tables: Tables) -> str | None:
    """Show a menu of score tables. They may change while it is open."""
    if not tables:
        return _NO_SCORES

    def earlier_rows() -> list[Item]:
        latest_first = sorted(earlier_days(tables), key=lambda key: key.day, reverse=True)
        return _table_items(host, tables, latest_first)

    def rows() -> list[Item]:
        earlier = set(earlier_days(tables))
        items = _table_items(host, tables, [key for key in tables if key not in earlier])
        if earlier:
            show = partial(_show_menu, host, "Earlier daily puzzles", earlier_rows)
            items += [Item(""), Item("Earlier daily puzzles", show, "A table for each day")]
        return items

    _show_menu(host, "Scores", rows)
    return None


def _show_menu(host: MenuHost, title: str, items: Callable[[], list[Item]]) -> None:
    def rows() -> list[Item]:
        return items() or [Item(_NO_SCORES)]

    selected = int(rows()[0].action is None)  # past a heading
    menu = _TablesMenu(host.display, title, rows, host.close_top, selected, host.close_menus)
    host.scenes.append(menu)


def _table_items(host: MenuHost, tables: Tables, keys: list[TableKey]) -> list[Item]:
    """The main tables, and then each other kind under a heading."""
    items, kind = [], ""
    for key in sorted(keys, key=lambda key: key.kind):
        if key.kind != kind:
            kind = key.kind
            items.append(Item(kind.capitalize()))
        best = tables[key][0]
        about = f"Best {best.score}, by {best.name}"
        if kind:  # The heading may be on the page before.
            about += f" ({kind})"
        items.append(Item(key.title, partial(_show_table, host, tables, key), about))
    return items


def _show_table(host: MenuHost, tables: Tables, key: TableKey) -> None:
    actions = dict.fromkeys(("enter", " ", "q", "escape"), host.close_top)
    report = partial(table_report, tables, key)
    host.scenes.append(ScorePage(host.display, report, GO_BACK, actions))
