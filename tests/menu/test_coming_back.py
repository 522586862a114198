"""The first screen for a returning player, the streak, and discarding and repairing saves."""

import os
import shutil
from pathlib import Path

import pytest

from robots.engine import savefile, saves, scores
from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.ricochet.solver import solve
from robots.menu import rescue
from robots.menu.streak import DailyHistory
from robots.menu.welcome import Welcome
from tests.support.screens import run
from tests.support.session import HeadlessSession, visitor_saves

SAMPLES = Path(__file__).parents[1] / "samples"
DAY_1, DAY_2, DAY_3 = "2027-02-27", "2027-02-28", "2027-03-01"


def saved(*moves, version=None):
    match = catalog.new_match(Setup("cpm", 1, 21, 38, {}), "ann", version=version).autosave()
    for move in moves:
        match.play(move)
    match.close()
    return match.path


def damaged():
    path = saved("stay", "hint", "stay")
    path.write_bytes(path.read_bytes().replace(b"\nhint", b"\nhunt"))
    return path


def tried(day, *moves, player="ann", practised=False, store=None):
    """A try at a day's puzzle. The move `solve` stands for a shortest route."""
    match = (store or saves.Saves()).autosave(catalog.daily_match(day, player, practised=practised))
    while not (route := solve(match.rules.puzzle(match.state), 0.02).moves):
        match.play("redeal")
    match.play(f"par {len(route)}")
    for move in moves:
        for each in [f"go {robot} {way}" for robot, way in route] if move == "solve" else [move]:
            match.play(each)
    match.close()
    return match.path


@pytest.fixture
def today(monkeypatch):
    def set_date(day):
        monkeypatch.setattr(catalog, "today", lambda: day)

    set_date(DAY_3)
    return set_date


def history(name="ann"):
    return DailyHistory(HeadlessSession(player=name).daily_tries()).text().splitlines()


def welcomed(**details):
    session = HeadlessSession(intro=True, **details)
    session.scenes.append(Welcome(session, saves.all_games()))
    return session


@pytest.mark.in_process
def test_return_goes_on_with_the_unfinished_game(console):
    path = saved("stay")
    saved("stay", "end")
    screen = console().wait("Unfinished: round 1").wait("Not tried. Streak: 0 days")
    assert "> r  Resume ROBOTS" in screen.text()
    screen.type("\r")
    screen.wait("Round 1")
    assert not savefile.is_resumable(path)  # It is locked.


@pytest.mark.in_process
def test_with_nothing_unfinished_return_starts_a_game_without_instructions(console):
    saved("stay", "end")
    screen = console().wait("> n  New game")
    screen.type("\r")
    screen.wait("Round 1")


@pytest.mark.in_process
@pytest.mark.parametrize("words", [["cpm"], ["--seed", 0], ["--level", 2], ["--no-intro"], []])
def test_a_game_that_is_asked_for_starts_as_on_a_first_run(console, words):
    if words:
        saved("stay")
    screen = console(*words).wait("Round 1" if "--no-intro" in words else "Return")
    assert "New game" not in screen.text()


@pytest.mark.parametrize(("terminal", "size"), [("xterm-256color", (24, 80)), ("vt52", (16, 32))])
def test_the_first_screen_leads_everywhere_and_back(terminal, size):
    saved("stay")
    session = welcomed(terminal=terminal, size=size)
    assert "its relatives" in session.click("Menu").text()
    assert "Streak: 0 days" in session.press("q").click("Streak and").text()
    assert "No scores yet" in session.press("enter").click("Scores").text()
    assert not session.press("q").scenes


@pytest.mark.slow
def test_the_streak_counts_first_tries_that_were_solved(today):
    tried(DAY_1, "solve", "next")
    tried(DAY_2, "hint", "advice", "solve")
    tried(DAY_2, "solve", "next", practised=True)
    tried(DAY_3, "solve", "next", player="bob")
    past = [f"{DAY_2} Solved: 9/10, 1 hint", f"{DAY_1} Solved: 10/10, no hints"]
    assert history() == [f"cpm-robots daily {DAY_3}", "Not tried", "Streak: 2 days", "", *past]
    assert history("bob")[1:3] == ["Solved: 10/10, no hints", "Streak: 1 day"]
    first = tried(DAY_3)
    assert history()[1:3] == ["Unfinished", "Streak: 2 days"]
    rescue.discard(first)
    tried(DAY_3, "solve", "next", practised=True)
    assert history()[1:3] == ["Not solved", "Streak: 0 days"]
    first.unlink()
    assert history()[1:3] == ["Only practised", "Streak: 0 days"]
    today("2027-03-03")
    assert history("bob")[1:3] == ["Not tried", "Streak: 0 days"]


@pytest.mark.parametrize("release", ["ce707e8", "7975292"])
def test_a_day_played_with_an_earlier_release_is_listed(release, today):
    savefile.games_folder().mkdir(parents=True)
    path = shutil.copy(SAMPLES / release / "data/games/daily.game", savefile.new_path("ricochet"))
    *_, (_, match) = catalog.replay(path)
    line = history(match.player)[-1]
    assert line.startswith(catalog.date_of(match.setup.seed))
    assert (f"Solved: {match.state.points}/10" in line) == bool(match.state.points)
    assert "Cannot" not in line


@pytest.mark.in_process
def test_the_lines_to_share_end_the_puzzle_and_stay_on_the_shell(console, today):
    tried(DAY_2, "solve", "next")
    path = tried(DAY_3, "solve")
    lines = [f"cpm-robots daily {DAY_3}", "Solved: 10/10, no hints", "Streak: 2 days"]
    screen = console("resume", path).wait("Daily puzzle")
    screen.type("\r\r")
    screen.wait("Your first try, to share")
    assert all(line in screen.text() for line in lines)
    screen.type("n")
    assert screen.exit_status() == 0
    assert screen.text().strip().splitlines()[-3:] == lines
    assert scores.remove(list)
    assert history()[:3] == lines


@pytest.mark.in_process
def test_the_history_is_printed_without_a_screen():
    tried("2020-01-01", "pass", "next")
    lines = run("cpm-robots", "--daily", "--history", "--name", "ann", check=True).stdout
    assert lines.splitlines()[1:] == ["Not tried", "Streak: 0 days", "", "2020-01-01 Not solved"]
    refused = run("cpm-robots", "--history")
    assert (refused.returncode, "add --daily" in refused.stderr) == (2, True)


def test_a_visitor_sees_only_their_own_days(today):
    tried(DAY_1, "pass", "next")
    tried(DAY_2, "pass", "next", store=visitor_saves())
    session = HeadlessSession(saves=visitor_saves())
    session.show_menu()
    text = session.press("u").text()
    assert (DAY_1 in text, f"{DAY_2} Not solved" in text) == (False, True)


def test_the_menu_discards_a_game_only_after_yes():
    path = saved("stay")
    session = welcomed()
    assert "Discard this game?" in session.press("m", "x", "a").text()
    assert "Discard cpm" in session.press("enter", "n").text()
    assert savefile.is_resumable(path)
    text = session.press("a").click("[Yes]").text()
    assert "its relatives" in text and "Unfinished" not in text
    assert "Resume" not in session.press("q").text()
    assert [move for move, _ in catalog.replay(path)] == ["", "stay", "end"]


def test_a_game_that_was_resumed_meanwhile_is_not_discarded():
    path = saved("stay")
    session, before = welcomed().press("m", "x", "a"), path.read_bytes()
    match = catalog.resume(path)
    assert "played" in session.press("y").text()
    match.close()
    assert path.read_bytes() == before


@pytest.mark.in_process
def test_discard_refuses_all_but_an_unfinished_game(tmp_path):
    text, playing = tmp_path / "notes.game", catalog.resume(saved("stay"))
    text.write_text("my notes\n")
    refusals = {text: "not a saved game", playing.path: "being played"}
    for path, reason in {**refusals, saved("stay", "end"): "is finished"}.items():
        before = path.read_bytes()
        refused = run("cpm-robots", "resume", "--discard", path)
        assert (refused.returncode, reason in refused.stderr) == (2, True)
        assert path.read_bytes() == before
    playing.close()
    assert "Discarded cpm, round 1" in run("cpm-robots", "resume", "--discard", check=True).stdout
    assert list(saves.unfinished_games()) == []


@pytest.mark.parametrize(
    ("old", "new"), [(b"\nhint", b"\nhunt"), (b'"seed', b'"sead'), (b"", b"stay 00000000\n")]
)
def test_a_damaged_game_is_discarded_and_its_original_kept(old, new):
    path = saved("stay", "hint", "stay" if old else "end")
    original = path.read_bytes().replace(old, new) if old else path.read_bytes() + new
    path.write_bytes(original)
    rescue.discard(path)
    assert list(saves.unfinished_games()) == []
    assert Path(f"{path}.damaged").read_bytes() == original


def test_the_menu_offers_to_go_on_from_the_last_good_move():
    path = damaged()
    original, earlier_copy = path.read_bytes(), Path(f"{path}.damaged")
    earlier_copy.write_text("earlier")
    session = welcomed()
    assert "damaged at line 3" in session.press("enter").text()
    assert session.press("n").match is None and path.read_bytes() == original
    session.press("enter", "y").close()
    assert (session.match.path, session.match.length) == (path, 1)
    assert Path(f"{path}.damaged1").read_bytes() == original
    assert earlier_copy.read_text() == "earlier"
    assert saves.all_games() == [path]


def test_a_save_is_not_repaired_if_its_original_cannot_be_kept(monkeypatch):
    def fail(*_, **__):
        raise OSError(28, os.strerror(28))

    path = damaged()
    original = path.read_bytes()
    monkeypatch.setattr(rescue, "write_atomically", fail)
    assert "That was not possible" in welcomed().press("enter", "y").text()
    assert path.read_bytes() == original


@pytest.mark.parametrize("answer", ["", "n"])
def test_resume_offers_to_go_on_from_the_last_good_move(console, answer):
    path = damaged()
    original = path.read_bytes()
    screen = console("resume").wait("last good move?")
    screen.type(f"{answer}\r")
    if answer:
        assert (screen.exit_status(), path.read_bytes()) == (1, original)
    else:
        screen.wait("Round 1")
        assert Path(f"{path}.damaged").read_bytes() == original


@pytest.mark.in_process
def test_the_list_labels_a_game_with_earlier_rules():
    old, new = saved("stay", version=2), saved("stay")
    lines = run("cpm-robots", "resume", "--list").stdout.splitlines()
    labelled = {
        path.strip(): "earlier rules" in about
        for about, path in zip(lines[::2], lines[1::2], strict=True)
    }
    assert labelled == {str(old): True, str(new): False}
