import glob
import os
import threading

import pytest

from robots.crt.stored.folders import options_file
from robots.engine import scores
from robots.games import catalog
from robots.serve.storage import visitors_folder
from tests.support.server import INVITATION, MENU

ANYONE = "Is anyone there?"


def match_of(harness):
    (visit,) = harness.context.visits.values()
    return visit.match


def score_and_quit(harness, end, score):
    end.type("5").settled()
    match = match_of(harness)
    match.state = match.state._replace(score=score)
    return end.type("qy")


def saves():
    # Unlike pathlib's, this glob bears with a folder that the server deletes meanwhile.
    found = glob.glob("*/*.game", root_dir=visitors_folder())
    return sorted(visitors_folder() / name for name in found)


def begin_game(end):
    code = end.wait(INVITATION).type(" ").code()
    end.begin().type("5").settled()
    return code


def test_a_good_score_asks_for_initials_and_is_shown_in_attract_mode(harness):
    line = harness.line()
    harness.start()
    score_and_quit(harness, line.play(), 120).wait("Initials").type("a\x1b[Bb!cd\r").wait(MENU)
    assert [(entry.name, entry.score) for entry in scores.load()] == [("ABC", 120)]
    line.press("q", INVITATION)
    # A demonstration comes first if its worker has been quick, so let simulated time pass.
    harness.until(lambda: harness.run(1) or "ABC" in line.text(), line.text)


def test_a_lost_game_asks_for_initials_and_then_shows_the_table(harness):
    caller = harness.start().call().play("b")
    match = match_of(harness)
    match.state = match.state._replace(score=70)
    while not match.over:
        caller.type("\r" if match.state.phase == "cleared" else "wj").settled()
    caller.press("\r", "Initials").press("zed\r", "Play again?").wait("ZED")


def test_a_poor_score_is_not_entered_and_nor_is_any_past_the_limit(harness):
    for number in range(10):
        scores.add(
            scores.ScoreEntry("cpm", "21x38 1984", 100, "ann", "2026-01-01", (), str(number))
        )
    caller = harness.start(scores=11).call().play()
    score_and_quit(harness, caller, 100).settled().wait(MENU)
    score_and_quit(harness, caller.begin(), 110).wait("Initials").press("\x1b", MENU)
    score_and_quit(harness, caller.begin(), 500).wait("could not be entered").press(" ", MENU)
    assert ("scores", "Score not saved: the table has 11 entries (???, 500 at cpm)") in harness.log
    assert [entry.name for entry in scores.load()] == ["???", *["ann"] * 10]


def test_a_good_score_is_kept_when_the_visitor_vanishes_at_the_question(harness):
    caller = harness.start().call().play()
    score_and_quit(harness, caller, 90).wait("Initials").hang_up()
    assert harness.until(scores.load)[0].name == "???"


def test_an_idle_game_asks_and_then_returns_to_attract_mode(harness):
    line = harness.line()
    harness.start()
    code = begin_game(line)
    field = line.text()
    harness.run(175, tick=1)
    assert ANYONE not in line.text()
    harness.run(10, tick=0.1)
    assert ANYONE in line.text() and code in line.text()
    assert line.type("6").settled().text() == field
    harness.run(215, tick=0.5)
    assert not harness.context.visits and code not in line.wait(INVITATION).text()


def test_ctrl_c_ends_the_visit_even_while_it_is_asked_whether_anyone_is_there(harness):
    line = harness.line()
    harness.start(idle_seconds=30)
    code = begin_game(line)
    harness.run(31, tick=0.5)
    line.wait(ANYONE).type("\x03").settled()
    assert not harness.context.visits and f"enter the code {code}" in line.text()


def test_a_line_is_left_with_its_code_when_the_server_stops(harness):
    playing, empty = harness.line(), harness.line()
    harness.start()
    code = begin_game(playing)
    harness.stop()
    playing.pump()
    empty.pump()
    assert f"The server is stopping. Your game is kept under the code {code}." in playing.text()
    assert "The server is stopping." in empty.text() and "kept" not in empty.text()


def test_a_caller_with_only_capitals_is_told_the_code_on_leaving(harness):
    caller = harness.start().call("adm3a-upper").settled()
    for key in " aq5":
        caller.type(key).settled()
    (code,) = harness.context.visits
    caller.type("\x03").wait_for_hang_up()
    assert caller.received.endswith(f"UNDER THE CODE {code}. GOODBYE.\r\n".encode())


def test_a_code_takes_a_game_to_another_station_even_after_a_restart(harness):
    line = harness.line()
    caller = harness.start().call(size=(50, 160))
    code = begin_game(caller)
    state = match_of(harness).state
    harness.stop()
    line.pump()
    line.screen.reset()
    harness.start()
    line.wait(INVITATION).press(" ", MENU).settled()
    assert "Resume" not in line.text()
    line.type(f"x{code.lower()}\r").wait("Round 1")
    assert match_of(harness).state == state
    assert line.type("o").code() == code


def test_a_code_takes_a_game_from_a_station_where_it_was_left_running(harness):
    line = harness.line()
    harness.start()
    code = begin_game(line)
    caller = harness.call().wait(INVITATION).type(f" x{code}\r").wait("Round 1")
    line.wait(INVITATION)
    caller.type("5").settled()
    (save,) = saves()
    assert [move for move, _ in catalog.replay(save)][1:] == ["stay", "stay"]


@pytest.mark.parametrize("fetched", [False, True])
def test_a_game_fetched_for_a_visitor_who_has_gone_can_be_resumed(harness, monkeypatch, fetched):
    caller = harness.start().call()
    code = begin_game(caller)
    caller.type("\x03").wait_for_hang_up()
    go_on = threading.Event()
    harness.context.disk.submit(go_on.wait)
    harness.call().wait(INVITATION).press(f" x{code}\r", "being fetched")
    visit = harness.context.visits[code]
    if fetched:  # The game arrives, but the station gets no turn in which to show it.
        actions = []
        monkeypatch.setattr(visit.station, "call_soon", actions.append)
        go_on.set()
        harness.until(lambda: actions)
    visit.station.end_visit("left")
    go_on.set()
    disk_is_idle = harness.context.disk.submit(lambda: True)
    harness.until(lambda: disk_is_idle.result)
    harness.call().wait(INVITATION).press(f" x{code}\r", "Round 1")


def test_nobody_sees_anothers_games_nor_the_hosts(harness):
    one, two = harness.start().call(), harness.call()
    begin_game(one)
    hosts = catalog.new_match(match_of(harness).setup, "ann").autosave()
    hosts.play("stay")
    hosts.close()
    one.type("o").begin("bx").press("o", "Resume cpm")
    menu = two.wait(INVITATION).press(" ", MENU).settled().text()
    assert "Resume" not in menu and "Replays" not in menu


def test_wrong_codes_are_limited_even_over_several_calls(harness):
    line = harness.line()
    harness.start()
    code = begin_game(line)
    caller = harness.call().wait(INVITATION).type(" x" + "BBBBBB\r" * 4 + "../VISITORS\r")
    caller.wait("no such code").settled().hang_up()
    caller = harness.call().wait(INVITATION).press(f" x{code}\r", "Too many wrong codes")
    harness.run(61, tick=1)
    caller.press(f"{code}\r", "Round 1")


def test_a_damaged_save_is_refused_without_naming_a_file(harness):
    caller = harness.start().call()
    code = begin_game(caller)
    caller.type("\x03").wait_for_hang_up()
    saves()[0].write_text("nonsense\n")
    caller = harness.call().wait(INVITATION).press(f" x{code}\r", "cannot be opened")
    assert b"visitors" not in caller.received
    caller.press(" ", MENU)


def test_the_oldest_visits_give_way_to_the_limit_on_disk(harness):
    for age, code in enumerate(("BBBBBB", "CCCCCC", "DDDDDD")):
        (visitors_folder() / code).mkdir(parents=True)
        (path := visitors_folder() / code / "old.game").write_bytes(bytes(40_000))
        os.utime(path, (age, age))
    harness.start(disk_bytes=100_000).until(lambda: len(saves()) == 2)
    assert [path.parent.name for path in saves()] == ["CCCCCC", "DDDDDD"]


def test_when_present_visitors_fill_the_disk_new_games_are_not_saved(harness):
    caller = harness.start(disk_bytes=1000).call()
    begin_game(caller)
    harness.run(61, tick=1)
    harness.until(lambda: harness.context.storage.is_full)
    caller.type("o").begin("ax").wait("no room is left").type("5").settled()
    assert len(saves()) == 1 and "Not saved" in caller.text()
    harness.context.storage.is_full = False
    assert "Not saved" not in caller.type("5").settled().text() and len(saves()) == 2


def test_the_limits_on_a_visits_games_and_on_a_games_moves(harness):
    caller = harness.start(games_per_visit=2, moves_per_game=3).call().play()
    for _ in range(3):
        caller.type("5o").begin("ax")
    harness.until(lambda: len(saves()) == 2)
    caller.press("   ", "ends after 3 moves").press(" ", MENU)


def test_the_limit_on_a_visits_games_spares_the_first_try_at_each_puzzle(harness):
    caller = harness.start(games_per_visit=1).call().play()
    (visit,) = harness.context.visits.values()
    tries = []
    for practised in (False, True):
        match = visit.saves.autosave(catalog.daily_match("2026-01-01", "A", practised=practised))
        match.play("end")
        match.close()
        os.utime(match.path, (1, 1))
        tries.append(match.path)
    caller.type("5o").begin("ax")
    harness.until(lambda: not tries[1].exists())
    assert tries[0].exists()


def test_the_loop_never_waits_for_the_disk(harness, monkeypatch):
    syncers = []
    monkeypatch.setattr(os, "fsync", lambda _: syncers.append(threading.current_thread()))
    caller = harness.start().call().play()
    score_and_quit(harness, caller, 50).wait("Initials").press("\x1b", MENU)
    harness.until(lambda: len(syncers) >= 2)
    assert threading.main_thread() not in syncers


def test_a_paste_is_ignored_in_play_and_taken_by_a_prompt(harness):
    caller = harness.start().call().play()
    state = match_of(harness).state
    caller.type("\x1b[200~hk\x1b[201~").settled()
    assert match_of(harness).state == state
    score_and_quit(harness, caller, 120).wait("Initials")
    caller.type("\x1b[200~a-b\r\x1b[201~c\r").wait(MENU)
    assert [entry.name for entry in scores.load()] == ["ABC"]


def test_a_visitor_is_asked_before_leaving_and_never_uses_the_hosts_options(harness):
    options_file().parent.mkdir(parents=True, exist_ok=True)
    options_file().write_text(hosts := '{"format": 1, "games": {"cpm": {"level": 5}}}')
    caller = harness.start().call().play().type("5").settled()
    match = match_of(harness)
    assert match.setup.options == {}
    caller.press("o", "> o  Continue").press("p", "Leave this game?").type("o").settled()
    caller.press("o+c", "cannot change the game in progress").type("o").settled()
    assert match_of(harness) is match
    assert options_file().read_text() == hosts


def test_a_visitor_learns_ricochet_and_leaves_no_save(harness):
    caller = harness.start().call().wait(INVITATION).press(" ", MENU)
    caller.press("h", "Learn").press("a", "1/3")
    caller.press("62", "Solved!").press("o", "Three easy puzzles")
    assert (saves(), harness.faults()) == ([], [])
