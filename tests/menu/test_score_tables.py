"""Which scores share a table, and how the tables read in the menu, after a game and in a list."""

import re

import pytest

from robots.cli import main
from robots.engine import scores
from robots.games import catalog
from robots.menu.rankings import tables_of
from robots.menu.score_tables import show_tables
from tests.support.session import HeadlessSession

ANN = scores.ScoreEntry("cpm", "21x38 1984", 30, "ann", "2026-01-01", (), "ann", 2)


def add(name, **fields):
    scores.add(ANN._replace(name=name, id=name, **fields))


def add_daily(name, day, *marks):
    add(name, game="ricochet", field=scores.daily_field(day), marks=("daily", *marks))


def at_scores(size=(24, 80)):
    session = HeadlessSession(size=size)
    assert show_tables(session, tables_of(scores.load())) is None
    return session


def test_fields_share_a_table_and_all_else_stands_apart():
    add("ann")
    add("big", field="47x158 1984", score=40)
    add("seed", marks=("seed",))
    add("hint", marks=("hints",), field="22x39 1984")
    add("old", field="21x78")
    add("oldhint", field="21x78", marks=("hints",))
    add("unix", game="unix", field="21x78")
    add("scaled", game="unix", field="47x158 scaled")
    add("future", game="chess")
    add_daily("first", "2026-01-01")
    add_daily("again", "2026-01-01", "practised")
    add_daily("next", "2026-01-02")
    tables = tables_of(scores.load()).items()
    assert [(key.full_title, [entry.name for entry in table]) for key, table in tables] == [
        ("ROBOTS for CP/M", ["big", "ann"]),
        ("ROBOTS for CP/M, assisted or custom", ["hint", "seed"]),
        ("ROBOTS for CP/M, earlier rules", ["old"]),
        ("ROBOTS for CP/M, earlier rules, assisted", ["oldhint"]),
        ("Unix robots (Daleks)", ["scaled", "unix"]),
        ("chess", ["future"]),
        ("Daily puzzle 2026-01-01", ["first"]),
        ("Daily puzzle 2026-01-01, assisted or practised", ["again"]),
        ("Daily puzzle 2026-01-02", ["next"]),
    ]


def test_each_game_has_a_table_and_a_title_of_its_own():
    titles = {key.title for key in tables_of(ANN._replace(game=name) for name in catalog.NAMES)}
    assert len(titles) == len(catalog.NAMES)
    assert not titles & set(catalog.NAMES)


@pytest.mark.parametrize("columns", [32, 40, 52, 64, 80, 160])
def test_a_page_keeps_the_score_the_name_and_the_field_at_any_width(columns):
    add("bartholomew-jones", field="47x158 1984", score=14870, marks=("seed", "level", "undo"))
    add("ann", marks=("hints",))
    text = at_scores((16, columns)).press("enter").text()
    assert re.search(r"1 +14870 +bartholo\S* +47x158 ", text)
    assert re.search(r"2 +30 +ann +21x38 ", text)
    assert "ROBOTS for CP/M" in text
    assert "1984" not in text
    marks = {64: "seeded, ...", 80: "seeded, late start, undo"}.get(min(columns, 80), "")
    assert marks in text


@pytest.mark.exhaustive_except("32")
@pytest.mark.parametrize("columns", [32, 52, 80])
def test_the_list_fits_a_terminal_and_keeps_the_ids_and_marks(console, columns):
    add("bartholomew-jones", field="47x158 1984", marks=("seed", "level", "hints", "undo"))
    screen = console("scores", size=(24, columns))
    assert screen.exit_status() == 0
    assert re.search(r"1 +30 +bart\S* +47x158 .*\b[0-9a-f]{8}\b", screen.text())
    assert "seeded, late start, hints, undo" in " ".join(screen.text().split())


def test_earlier_days_are_shown_only_when_asked_for(capsys):
    for day in range(1, 6):
        add_daily(f"day{day}", f"2026-01-0{day}")
    session = at_scores()
    assert re.findall(r"day\d", session.text()) == ["day5"]
    earlier = session.click("Earlier daily puzzles").text()
    assert re.findall(r"day\d", earlier) == ["day4", "day3", "day2", "day1"]
    assert "day2" in session.click("2026-01-02").text()
    for words, count in (([], 1), (["--all"], 5)):
        assert main(["scores", *words]) == 0
        assert capsys.readouterr().out.count("Daily puzzle") == count


def test_the_page_after_a_game_ranks_it_in_its_own_table_however_low():
    add("plain")
    for number in range(11):
        add(f"n{number}", field="9x9 1984", score=9000, marks=("hints",))
    session = HeadlessSession(size=(16, 32))
    session.begin(catalog.find("cpm"))
    while not session.match.over:
        session.press("enter" if session.match.state.phase == "cleared" else "j")
    text = session.press("enter").text()
    session.close()
    assert re.search(r">12 +\d+ +ann", text)
    assert "assisted" in text
    assert "plain" not in text
