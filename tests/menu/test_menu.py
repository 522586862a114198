"""The menu, and whose saves it shows."""

import re
import shutil
import time

import pytest

from robots.crt import Click
from robots.engine import saves, scores
from robots.engine.rules import Setup
from robots.games import catalog
from robots.menu import home as home_menu
from robots.menu import summary
from tests.support.contrast import faint_text
from tests.support.session import HeadlessSession, visitor_saves

ROWS = "cpm", "unix", "cyleth", "minefield", "bsd", "gnome", "micro", "ricochet"


def save(game="cpm", move="stay", **options):
    size = catalog.find(game).field_size((24, 80))
    match = catalog.new_match(Setup(game, 1, *size, options), "bob").autosave()
    match.play(move)
    match.close()
    return match.path


def at_menu(**details):
    session = HeadlessSession(**details)
    session.show_menu()
    return session


def test_every_game_has_its_letter_and_its_whole_line():
    lines = at_menu().text().splitlines()
    for letter, game in zip("abcdefgh", map(catalog.find, ROWS), strict=True):
        assert any(f"{letter}  {game.title:21} {game.about}" in line for line in lines)


@pytest.mark.slow
def test_thousands_of_saves_are_all_listed_and_only_those_in_view_are_replayed(monkeypatch):
    first, read = save(level=7), []
    for number in range(2000):
        shutil.copy(first, first.with_name(f"{number}.game"))
    monkeypatch.setattr(
        home_menu, "summarise", lambda p, date: read.append(p) or summary.summarise(p, date)
    )
    session = at_menu()
    assert "Unfinished games: 2001" in session.text()
    assert "round 7, score 30, 1 move" in session.press("end").text()
    assert len(read) < 30
    assert session.press("enter").match.path == saves.all_games()[-1]


@pytest.mark.slow
@pytest.mark.parametrize("size", [(12, 32), (24, 51), (24, 80), (50, 160)])
def test_i_is_the_first_unfinished_game_and_paging_reaches_every_row(size):
    for level in range(1, 31):
        save("minefield", "stay") if level > 29 else save(
            "unix", level=level, growth="linear", practice=True
        )
    session, seen = at_menu(size=size), ""
    for _ in range(50):
        seen += session.press("down").text()
    assert all(f"level {level}," in " ".join(seen.split()) for level in range(1, 30))
    session.press("i")
    assert session.match or "minefield needs" in session.text()


def test_a_damaged_save_is_listed_as_such():
    path = save()
    path.write_text(path.read_text() + "n 00000000\n")
    path.with_name("junk.game").write_text("junk\n")
    text = at_menu().text()
    assert "damaged" in text
    assert "cannot be read" in text


def test_options_are_set_by_mouse_and_hold_for_that_game_alone():
    session = at_menu().click("[+]").click("Safe").click("Fair").click("Fair").click("Start at")
    assert session.click("Start  ").match.setup.options == {"safe": True, "level": 2}
    assert session.press("o", "b").match.setup.options == {}
    assert session.press("o", "a").match.setup.options == {"safe": True, "level": 2}


@pytest.mark.parametrize("game", catalog.games(), ids=catalog.NAMES)
def test_every_value_of_every_option_starts_a_game(game):
    row = game.name.partition("-")[0]
    session = at_menu().press(*["down"] * ROWS.index(row), "+")
    session.press(*"b" * (catalog.NAMES.index(game.name) - catalog.NAMES.index(row)))  # Rule set
    session.press("b" if game.seats > 1 else "a")
    assert session.match.setup.game == game.name
    if game.autoplays:
        for name in game.options:
            for value in game.menu_options[name].values:
                catalog.new_match(Setup(game.name, 1, 21, 45, {name: value}))
    session.close()


def test_scores_show_the_level_and_a_replay_returns_to_the_menu():
    session = at_menu(options={"level": 4}).press("b", "w", "j", "enter")
    assert scores.load()[0].level == 4
    assert "in level 4" in session.text()
    table = session.click("[Other games]").click("Scores").press("a").text()
    assert "Level" in table
    assert re.search(r"ann +21x78 +4 ", table)
    session.click("Press Return").click("[q back]").click("Replays").click("Watch unix")
    assert "1/" in session.click("[>]").text()
    assert "Watch unix" in session.click("[q]").text()


@pytest.mark.slow
def test_the_daily_puzzle_depends_on_the_date_alone(monkeypatch):
    def dealt(date, **details):
        monkeypatch.setattr(catalog, "today", lambda: date)
        session = at_menu(**details).press("t")
        while session.match.state.phase == "deal":
            session.wait()
        deal = session.match.rules.fingerprint(session.match.state)
        session.press("p").close()
        assert session.match.marks == ["daily"]
        return deal

    other = {"size": (50, 160), "options": {"clear_robot": True}, "seed": 9, "player": "bob"}
    assert dealt("2027-01-02") == dealt("2027-01-02", **other) != dealt("2027-01-03")
    assert "daily" in at_menu().text()


def at_daily_puzzle(**details):
    session = at_menu(**details).press("t")
    while session.match.state.phase == "deal":
        session.wait()
    return session


def test_an_unfinished_daily_puzzle_goes_on():
    first = at_daily_puzzle()
    match = first.match
    assert first.press("o", "t").match is match and len(first.scenes) == 1
    first.close()
    second = at_daily_puzzle()
    second.close()
    assert (second.match.path, second.match.marks) == (match.path, ["daily"])


@pytest.mark.slow
def test_a_players_second_try_at_the_daily_puzzle_is_marked():
    for player in ("ann", "bob", "ann"):
        at_daily_puzzle(player=player).press("p", "y", "enter", "enter").close()
    assert sorted((entry.name, entry.marks) for entry in scores.load()) == [
        ("ann", ("daily",)),
        ("ann", ("daily", "practised")),
        ("bob", ("daily",)),
    ]


def test_a_damaged_try_does_not_bar_the_daily_puzzle():
    first = at_daily_puzzle()
    first.close()
    with first.match.path.open("a") as file:
        file.write("pass 00000000\npass 00000000\n")
    second = at_daily_puzzle()
    second.close()
    assert second.match.marks == ["daily", "practised"]


def test_a_long_label_moves_the_whole_column_beside_it():
    save("unix", "teleport")
    save("gnome-nightmare", "teleport")
    lines = at_menu().text().splitlines()
    assert len({line.index(time.strftime("%b %d")) for line in lines if "Resume" in line}) == 1


def test_a_visitor_sees_only_the_games_of_the_visit():
    save("unix", "teleport")
    names = iter(["guest1", "guest2"])
    session = at_menu(saves=visitor_saves(), player=lambda: next(names))
    assert "Resume" not in session.text()
    assert "No game has been saved" in session.press("i", "r").text()
    assert session.press("a", "5").match.player == "guest1"
    own = session.match.path
    text = session.press("o", "c", "x", "o").text()
    assert "Resume cpm" in text
    assert "Resume unix" not in text
    own.write_text("spoilt")
    assert "That cannot be opened now" in session.press("i").text()


def test_with_no_saves_nothing_is_listed_or_kept(home):
    session = at_menu(saves=None)
    assert "Replays" not in session.text()
    session.press("a", "w", "j", "enter").close()
    assert not home.exists()


def test_prompts_can_be_clicked():
    session = at_menu(intro=True, size=(12, 32)).press("a")
    assert "(2/" in session.press(Click(3, 3)).text()
    session.click("q: skip").press("q").click("[No]").press("w", "j").click("Press Return")
    assert "Play again?" in session.text()
    assert not session.click("[Yes]").match.over
    assert session.press("q").click("[Yes]").scenes == []


@pytest.mark.parametrize("terminal", ["xterm-256color", "xterm"])
def test_every_page_can_be_read_on_black_and_on_white(terminal):
    save()
    session = at_menu(terminal=terminal, intro=True)
    for keys in ([], ["+"], ["?"], ["q", "a", "w", "j", "enter"], ["o", "s"], ["a"]):
        assert faint_text(session.press(*keys).frame()) == []


def test_continue_is_marked_in_a_game_and_plus_gives_that_games_options():
    session = at_menu().press("b", "o")
    assert "> o  Continue" in session.text()
    assert "Growth" in session.press("+").text()


@pytest.mark.parametrize(
    ("game", "moves"), [("micro", ["shuffle", "buzz 0"]), ("ricochet", ["bid 0 9"])]
)
def test_a_game_between_players_is_listed_with_its_chips(game, moves):
    size = catalog.find(game).field_size((24, 80))
    match = catalog.new_match(Setup(game, 1, *size, {"players": ["Ann", "Bob"]})).autosave()
    for move in moves:
        match.play(move)
    match.close()
    assert "round 1, chips 0-0" in at_menu().text()


def test_the_lists_say_that_a_daily_try_was_practised(monkeypatch):
    monkeypatch.setattr(catalog, "today", lambda: "2027-01-02")
    match = catalog.daily_match("2027-01-02", "ann", practised=True).autosave()
    match.play_as(None, "par 6")
    match.play_as(0, "pass")
    match.close()
    field = scores.daily_field("2027-01-02")
    scores.add(
        scores.ScoreEntry("ricochet", field, 10, "ann", "2027-01-02", ("daily", "practised"), "id")
    )
    assert "score 0, practised" in at_menu().press("r").text()
    assert "Best 10, by ann (assisted or practised)" in at_menu().press("s").text()


@pytest.mark.parametrize("race", [False, True])
def test_a_race_offers_no_hint(race):
    session = at_menu(size=(40, 120), options={"race": race}).press("a")
    assert ("a hint" in session.text()) != race
    session.close()
