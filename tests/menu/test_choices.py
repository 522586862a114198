"""The options that are set in the menu, and the keys that leave a game."""

import json
import string

import pytest

from robots.crt.stored.folders import options_file
from robots.engine import scores
from robots.engine.match import HINT
from robots.games import catalog
from tests.support.screens import run
from tests.support.session import HeadlessSession


def started(game="cpm", **details):
    """A run of the program with no --seed, in its first game."""
    session = HeadlessSession(**{"seed": None, "recall": True, "remember": True, **details})
    session.begin(catalog.find(game))
    return session


def play_again(session):
    session.close_menus()
    session.finish()
    return session.press("y").match.setup


def store(text):
    options_file().parent.mkdir(parents=True, exist_ok=True)
    options_file().write_text(text)


def played(**details):
    session = started("unix", seed=1, **details)
    return session.press("t")


@pytest.mark.parametrize("keys", ["o o", "o enter", "tab tab", "o q", "o + o", "o b enter"])
def test_the_menu_closes_on_the_same_game(keys):
    for _ in range(3):
        played().close()
    session = played()
    match = session.match
    assert session.press(*keys.split()).match is match
    assert len(session.scenes) == 1


def test_no_key_leaves_a_played_game_without_asking():
    for _ in range(3):
        played().close()
    session = played()
    match = session.match
    for keys in [*string.ascii_lowercase, ["+", "enter"]]:
        assert session.press("o", *keys).match is match
        if "Leave this game?" in session.text():
            assert session.press(*"yuihjkbnm123456789").match is match
        session.close_menus()
    assert session.press("o", "a", "x").match.setup.game == "cpm"


def test_a_game_that_was_only_dealt_again_is_left_without_asking():
    assert started().press(" ", "o", "b").match.setup.game == "unix"


def test_going_back_from_a_new_games_form_undoes_the_agreement_to_leave():
    session = started("unix", seed=1, intro=True).press("q", "t")
    assert "People" in session.press("o", "g", "x").text()
    assert "Leave this game?" in session.press("q", "a").text()


def test_o_does_not_end_a_session_that_has_only_the_menu():
    session = HeadlessSession()
    session.show_menu()
    assert "ROBOTS and its relatives" in session.press("o", "tab").text()


def test_an_option_reaches_play_again_and_later_runs_of_that_game_alone():
    session = started().press("o", "+").click("Safe")
    assert "cannot change the game in progress" in session.text()
    assert "From the next game" in session.press("down").text()
    assert session.match.setup.options == {}
    assert play_again(session).options == {"safe": True}
    later = started()
    assert later.match.setup.options == {"safe": True}
    assert "Remembered: Safe yes" in later.text()
    assert started("unix").match.setup.options == {}
    assert play_again(later.press("o", "+").click("Safe")).options == {}
    assert started().match.setup.options == {}


def test_the_command_line_overrules_and_is_not_remembered():
    started().press("o", "+").click("Start at").click("Safe")
    session = started(options={"level": 7})
    assert session.match.setup.options == {"level": 7, "safe": True}
    assert play_again(session.press("o", "+").click("Jump")).options["level"] == 7
    assert started().match.setup.options == {"level": 2, "safe": True, "jump": True}


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("words", "level"), [("", 2), ("--seed 1", 1), ("--defaults", 1), ("--level 1", 1)]
)
def test_which_runs_use_what_was_remembered(console, words, level):
    started().press("o", "+").click("Start at")
    screen = console("--no-intro", *words.split()).wait("#")
    screen.type("o+")
    screen.wait(f"Start at {level:>11}")


def test_a_run_that_ignores_earlier_choices_keeps_them():
    started().press("o", "+").click("Start at")
    session = started(recall=False)
    assert play_again(session.press("o", "+").click("Safe")).options == {"safe": True}
    assert started().match.setup.options == {"level": 2, "safe": True}


def test_a_board_games_form_reaches_play_again_and_later_runs():
    session = started("micro").press("o", "+").click("People").click("Expert")
    assert "cannot change the game in progress" in session.text()
    options = play_again(session).options
    assert (options["players"], options["expert"]) == (["Player1", "Player2"], True)
    session.close()
    later = HeadlessSession(seed=None, recall=True, intro=True)
    later.begin(catalog.find("micro"))
    assert later.click("Race").match.setup.options == {**options, "least": 1}
    later.close()
    without_form = started("micro")
    assert without_form.match.setup.options == options
    without_form.close()


@pytest.mark.parametrize(
    ("game", "name"), [(game.name, name) for game in catalog.games() for name in game.menu_options]
)
@pytest.mark.slow
def test_no_remembered_option_bars_its_game(game, name):
    value = catalog.find(game).menu_options[name].values[-1]
    store(json.dumps({"format": 1, "games": {game: {name: value}}}))
    session = started(game)
    assert play_again(session).game == game
    session.close()


def test_ricochets_least_moves_reach_solo_and_leave_a_race_alone():
    started("ricochet").press("o", "+").click("Least moves in Solo").close()
    for row, least in [("Solo", 2), ("Race", None)]:
        session = started("ricochet", intro=True).click(row)
        assert session.match.setup.options.get("least") == least
        assert ("least" in session.match.marks) is bool(least)
        session.close()


@pytest.mark.in_process
def test_least_on_the_command_line_needs_solo_in_ricochet():
    result = run("cpm-robots", "ricochet", "--least", 3)
    assert (result.returncode, "add --solo" in result.stderr) == (2, True)


@pytest.mark.parametrize("game", catalog.NAMES)
def test_the_question_about_quitting_says_how_to_keep_the_game(game):
    session = started(game, seed=1)
    session.match.play_as(None, HINT)
    words = session.press("q").text().split()
    assert {"resume", "later,", "Ctrl-C."} <= set(words)
    session.close()


def test_the_remembered_size_deals_the_standard_field_where_it_fits():
    session = started(size=(50, 160)).press("o", "+").click("Size")
    assert play_again(session)[2:] == started(size=(24, 80)).match.setup[2:] == (21, 38, {})
    assert started(size=(50, 160)).match.setup[2:4] == (21, 38)
    assert started(size=(20, 100)).match.setup[2:4] == (17, 38)
    assert started(size=(50, 160), options={"size": "window"}).match.setup[2:4] == (23, 39)


def test_a_given_size_is_scored_unmarked_in_that_sizes_table():
    for details in ({}, {"size": (50, 160), "options": {"size": "24x80"}}):
        session = started("unix", **details)
        while not session.match.over:
            session.press("enter" if session.match.state.phase == "cleared" else "5")
    assert [(entry.field, entry.marks) for entry in scores.load()] == [("21x78", ())] * 2


@pytest.mark.in_process
@pytest.mark.parametrize("size", ["", "24", "80x24", "24x80x1", "-1x80", "1001x80", "9" * 5000])
def test_a_wrong_size_is_refused(size):
    result = run("cpm-robots", f"--size={size}")
    assert result.returncode == 2
    assert "--size must" in result.stderr


@pytest.mark.in_process
def test_a_size_larger_than_the_window_is_refused(console):
    console("--size", "30x80").wait("--size 30x80 needs 30 rows and 80 columns")


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 50000, '{"format": 1, "games": {"cpm": 1}}', '{"format": 2}']
)
def test_a_damaged_or_newer_file_is_left_alone_and_the_game_goes_on(text):
    store(text)
    session = started().press("o", "+").click("Safe")
    assert "this run only" in " ".join(session.text().split())
    assert play_again(session).options == {"safe": True}
    assert "Remembered options not used" in session.warnings[0]
    assert options_file().read_text() == text


def test_values_that_the_menu_does_not_offer_are_ignored_and_kept():
    odd = {"level": True, "safe": 1, "size": [], "tick": 2, "new": 1, "jump": True}
    store(json.dumps({"format": 1, "games": {"cpm": odd}}))
    session = started().press("o", "+").click("Fair")
    assert session.match.setup.options == {"jump": True}
    assert json.loads(options_file().read_text())["games"] == {"cpm": {**odd, "fair": True}}


def test_an_unwritable_folder_leaves_the_option_set_for_this_run():
    options_file().parent.parent.mkdir(parents=True, exist_ok=True)
    options_file().parent.write_text("a file in the folder's place")
    session = started().press("o", "+").click("Safe")
    assert "cannot write" in " ".join(session.text().split())
    assert play_again(session).options == {"safe": True}
