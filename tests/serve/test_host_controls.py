"""Ending a visit, the host's message, codes in the log, and lines that come and go."""

import re
import termios
from dataclasses import replace
from itertools import product

import pytest

from robots.crt.describe.description_file import bundled_folder
from robots.crt.stored import settings
from robots.crt.stored.files import store
from robots.crt.stored.folders import settings_file, terminals_folder
from robots.crt.stored.settings import Settings
from robots.engine.savefile import is_resumable
from robots.serve.loop import describe_fault
from robots.serve.storage import hide_codes_in_paths, visitors_folder
from robots.serve.watched_file import WatchedFile
from tests.serve.test_daily import arrive
from tests.serve.test_full_disk import last_words, visit_of
from tests.serve.test_removed_scores import within_seconds
from tests.support.lobby import enter_code, start_table, wait_for_play
from tests.support.server import INVITATION, MENU


def play_a_move(harness, end):
    """Of gnome, whose safe teleport cannot end the game. Returns the visit."""
    end.play("f").type("s").settled()
    visit = visit_of(harness)
    assert visit.match.length and not visit.match.over
    return visit


def save(*lines):
    settings.save(Settings({}, lines))


def start_following(harness):
    save(*(end.saved for end in harness.ends))
    harness.start().server.follow_settings(WatchedFile(settings_file(), settings.load))


def test_an_ended_visit_keeps_its_game_and_shows_its_code_despite_more_keys(harness):
    line = harness.line()
    visit = play_a_move(harness.start(), line)
    visit.station.end_for_host()
    line.wait("The host has ended your visit").type("5h ").settled()
    assert visit.code in line.text() and not harness.context.visits
    enter_code(line.type("\r"), visit.code).wait("Score")
    assert visit.code not in str(harness.log)


@pytest.mark.exhaustive
def test_a_caller_sent_away_from_a_table_can_come_back(harness):
    ends = harness.start().call(), harness.call()
    table = wait_for_play(harness, start_table(harness, ends))
    table.players[0].visit.station.end_for_host()
    assert f"visit. Your game is kept under the code {ends[0].own_code}." in last_words(ends[0])
    ends[1].wait("Away: ANN")
    enter_code(harness.call(), ends[0].own_code).until(lambda: not table.away)


def test_a_message_takes_no_key_and_leaves_no_trace(harness):
    caller, small = arrive(harness.start()), harness.call(size=(12, 32)).wait(INVITATION)
    menu = caller.settled().text()
    harness.server.announce("The hall closes in ten minutes, so finish\x1b[2J")
    small.wait("Host: The hall closes in ten")
    caller.wait("minutes, so finish?[2J").press("x", "The code").wait("Host:").press("\r", MENU)
    harness.run(8, tick=0.25)
    assert "minutes, so finish" in small.text()
    harness.run(8, tick=0.25)
    assert caller.type("\x1b[B").settled().text() == menu


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("size", "letter"),
    # A small screen lists only the games that fit, so GNOME's letter is an earlier one.
    [*product([(24, 80)], "abcdef"), *product([(16, 64)], "abe"), *product([(12, 32)], "abc")],
)
def test_a_message_hides_no_piece(harness, size, letter):
    before = (caller := harness.start().call(size=size).play(letter)).lines()
    harness.server.announce("Hello")
    after = caller.wait("Host: Hello").settled().lines()
    (hidden,) = (old for old, new in zip(before, after, strict=True) if old != new)
    assert visit_of(harness).match and not set(hidden) & set("$%@&")


@pytest.mark.exhaustive
@pytest.mark.parametrize("size", [(22, 80), (16, 64), (16, 51)])
def test_a_message_hides_no_cell_at_a_table_and_the_buzzer_still_works(harness, size):
    ends = harness.start().call(size=size), harness.call(size=size)
    table = wait_for_play(harness, start_table(harness, ends, "m"))
    cells = set(re.findall(r"[A-Z] ?[1-6]", ends[0].settled().text()))
    harness.server.announce("Hello")
    assert len(cells) >= 36 and cells <= set(
        re.findall(r"[A-Z] ?[1-6]", ends[0].wait("Host").text())
    )
    ends[0].type("s").until(lambda: table.referee.state.phase != table.referee.rules.thinking)


def test_no_code_is_logged_with_a_save_that_fails_or_a_fault(unchecked_harness, disk):
    harness = unchecked_harness.start()
    caller = harness.call()
    visit = play_a_move(harness, caller)
    path = visit.match.path
    disk.room = 0
    caller.press("t", "Not saved")
    visit.station.call_soon(lambda: {}[visit.code])
    caller.wait(INVITATION)
    disk.room = None
    path.write_text("damaged\n")
    caller.press(" ", MENU)
    visit_of(harness).choose_save(path)
    caller.until(lambda: visit_of(harness).station.refresh() or "cannot be opened" in caller.text())
    log = "\n".join(message for _, message in harness.log)
    assert visit.code not in log and "KeyError: 'CODE'" in log
    assert str(visitors_folder() / "CODE" / path.name) in log and "Game not saved" in log


def test_a_code_is_hidden_even_if_the_message_is_cut_within_it():
    assert "BCD" not in describe_fault(ValueError("." * 196 + "BCDFGH"))
    assert hide_codes_in_paths(r"C:\\visitors\\BCDF") == r"C:\\visitors\\CODE"


def test_a_forgotten_line_is_restored_and_a_saved_one_taken_up(harness):
    old, steady = harness.line(), harness.line()
    modes = termios.tcgetattr(old.slave)
    start_following(harness)
    visit = play_a_move(harness, old)
    path, new = visit.match.path, harness.line()
    menu = steady.wait(INVITATION).press(" ", MENU).settled().received[:]
    save(new.saved, steady.saved)
    new.wait(INVITATION)
    old.wait(visit.code).until(lambda: termios.tcgetattr(old.slave) == modes)
    assert is_resumable(path) and steady.received == menu


@pytest.mark.exhaustive
def test_a_changed_line_tells_its_visitor_the_code_at_the_new_rate(harness):
    line = harness.line()
    start_following(harness)
    visit = play_a_move(harness, line)
    save(line.saved._replace(line=replace(line.saved.line, baud=9600)))
    line.wait("Press Return").wait(visit.code).settled()
    assert termios.tcgetattr(line.slave)[5] == termios.B9600
    enter_code(line.type("\r"), visit.code).wait("Score")


def test_damaged_settings_are_logged_once_and_change_nothing(harness):
    line = harness.line()
    start_following(harness)
    code = line.wait(INVITATION).type(" ").code()
    settings_file().write_text("[[line")
    within_seconds(harness, list)
    assert within_seconds(harness, line.code) == code
    (message,) = (message for who, message in harness.log if who == "settings")
    assert "ignored" in message and "settings.toml" in message


@pytest.mark.exhaustive
def test_a_description_stored_after_the_start_serves_lines_and_callers(harness):
    start_following(harness)
    line = harness.line()
    save(line.saved._replace(terminal="mine"))
    harness.until(lambda: "unknown terminal mine" in str(harness.log))
    text = (bundled_folder() / "vt100.toml").read_text().replace("'vt100'", "'mine'")
    store(terminals_folder() / "mine.toml", text)
    line.wait(INVITATION)
    within_seconds(harness, list)
    harness.call("mine").wait(INVITATION)
    assert "called, as mine" in str(harness.log)
