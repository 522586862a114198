"""A visitor keeps the code, the game and the name of a score, whatever happens."""

import pytest

from robots.engine import scores
from tests.serve.test_visits import begin_game, match_of, score_and_quit
from tests.support.lobby import enter_code, enter_lobby, join_table, start_table, wait_for_play
from tests.support.server import INVITATION, MENU, naws


def lose(harness, end):
    match = match_of(harness)
    match.state = match.state._replace(score=70)
    while not match.over:
        end.type("\r" if match.state.phase == "cleared" else "wj").settled()
    return end


def names():
    return [entry.name for entry in scores.load()]


def test_a_slow_line_is_sent_the_code_once_and_a_watcher_never(harness):
    line = harness.line(baud=2400)
    harness.start()
    code = line.wait(INVITATION).type(" ").code()
    line.begin().wait(f"Code {code}").settled()
    sent = len(line.received)
    watcher = enter_lobby(harness.call()).press("a", "Watching")
    line.type("5").settled()
    assert code.encode() not in line.received[sent:] + watcher.settled().received
    assert f"Code {code}" in line.text()


@pytest.mark.parametrize("way", ["hang up", "restart", "stay"])
def test_a_visitor_who_was_cut_off_names_the_score_on_returning(harness, way):
    caller = harness.start().call()
    code = begin_game(caller)
    score_and_quit(harness, caller, 90).wait("Initials").wait(code)
    if way != "stay":
        caller.hang_up()
        (before,) = harness.until(scores.load)
        scores.add(before._replace(name="TIE", id="9" * 20))
    if way == "restart":
        harness.stop()
        harness.start()
    enter_code(harness.call(), code).wait("90 is among the best").press("ann\r", MENU)
    assert names() == (["ANN"] if way == "stay" else ["ANN", "TIE"])
    assert "Initials" not in enter_code(harness.call(), code).wait(f"{MENU} {code}").text()


def test_leaving_a_finished_game_by_the_menu_asks_for_initials(harness):
    caller = lose(harness, harness.start().call().play("b"))
    caller.press("op", "Initials").press("ann\r", "Replays")
    assert names() == ["ANN"]


def test_a_finished_game_is_named_before_another_code_is_entered(harness):
    caller = lose(harness, harness.start().call().play("b"))
    caller.press("ox", "Initials").press("ann\r", "The code")
    assert names() == ["ANN"]


def test_the_goodbye_says_how_to_name_a_score(harness):
    caller = lose(harness, harness.start().call().play("b"))
    (code,) = harness.context.visits
    caller.type("\x03").wait_for_hang_up()
    assert f"come back and enter the code {code}".encode() in caller.received


def test_entering_a_code_says_where_the_game_in_progress_is_kept(harness):
    other, caller = harness.start().call(), harness.call()
    theirs, own = begin_game(other), begin_game(caller)
    kept = f"is kept under the code {own}"
    caller.press("ox", kept).press(f"{theirs}\r", "The game that you left").wait(kept)
    caller.press(" ", f"Code {theirs}")
    enter_code(harness.call(), own).wait(f"Code {own}").wait("Round 1")


def test_an_upright_phone_is_offered_what_fits_and_told_about_the_rest(harness):
    caller = harness.start().call(size=(44, 45)).wait(INVITATION).press(" ", MENU).settled()
    offered, rest = caller.text().split("Too large for your 44x45:")
    assert "Minefield" in offered and "Ricochet" not in offered
    assert all(text in rest for text in ("23x51 Ricochet", "23x51 Today's", "try turning it"))
    caller.press("t", "needs 23 rows").wait("44x45").press("q", MENU)
    caller.type(naws(24, 90)).until(lambda: "Too large" not in caller.text())


def test_q_leaves_a_screen_that_is_too_small_and_the_game_is_kept(harness):
    caller = harness.start().call()
    code = begin_game(caller)
    caller.press(naws(23, 45), "(now 23x45)").wait("24x79").wait("try turning it")
    caller.press("q", "Resume cpm").press(naws(8, 30), "(now 8x30)").type("q").wait_for_hang_up()
    assert f"code {code}".encode() in caller.received


def test_everyone_is_told_whose_screen_holds_up_the_start(harness):
    harness.start()
    ann = join_table(enter_lobby(harness.call()), "r", "ann")
    bob, cy = (join_table(enter_lobby(harness.call()), "a", name) for name in ("bob", "cy"))
    bob.type(naws(20, 60))
    for end in (ann, bob, cy):
        end.wait("BOB's screen is too small").wait("it is 20x60, and needs 23x51")
    assert not ann.type("s").settled().harness.server.lobby.shared_games
    bob.type(naws(24, 80))
    ann.until(lambda: "it is 20x60, and needs 23x51" not in cy.text())
    ann.type("s").until(lambda: harness.server.lobby.shared_games)


@pytest.mark.parametrize("game", ["m", "cb"])
def test_in_play_the_others_are_told_too_and_q_holds_the_seat(harness, game):
    ann, bob = harness.start().call(), harness.call()
    wait_for_play(harness, start_table(harness, [ann, bob], game))
    bob.press(naws(14, 40), "Too small")
    ann.until(lambda: "small: BOB" in ann.text())
    bob.type("q").wait(MENU).press(naws(24, 80), "Back to your seat").press("r", "Code ")
