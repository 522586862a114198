"""What visitors and the host are told when the disk is full, and what --disk counts."""

import os
import shutil
from pathlib import Path

import pytest

from robots.engine import scores
from robots.games import catalog
from robots.serve.storage import tables_folder
from tests.support.lobby import start_table, wait_for_play
from tests.support.server import MENU

FAILED, MARK = "could not be saved", "Not saved"
RECORDING = Path(__file__).parents[1] / "samples/recordings/cpm.game"


def visit_of(harness):
    (visit,) = harness.context.visits.values()
    return visit


def two_at(harness, game):
    ends = harness.call(), harness.call()
    return *ends, wait_for_play(harness, start_table(harness, ends, game))


def last_words(end):
    return " ".join(end.wait_for_hang_up().received[-400:].decode(errors="replace").split())


@pytest.mark.parametrize("letter", "abcdefgh")
@pytest.mark.exhaustive_except("a", "g")
def test_every_game_shows_not_saved_for_as_long_as_it_is_true(harness, disk, letter):
    caller = harness.start().call().play(letter)
    if visit_of(harness).match is None:  # A board game opens on its front page, which q has left.
        caller.type(letter + "b")
    match = caller.until(lambda: visit_of(harness).match)
    disk.room = 0
    match.play("hint")
    assert MARK in caller.type("\x0c\x0c").settled().text()
    disk.room = None
    match.play("hint")
    assert "ot saved" not in caller.type("\x0c").settled().text()


@pytest.mark.parametrize("room", [0, None])
def test_leaving_tries_again_and_says_kept_only_if_that_worked(harness, disk, room):
    caller = harness.start().call().play().type("5").settled()
    match = visit_of(harness).match
    disk.room = 0
    caller.press("5", MARK)
    disk.room = room
    words = last_words(caller.type("\x03"))
    *_, (_, saved) = catalog.replay(match.path)
    kept = room is None
    assert ("is kept" in words, FAILED in words) == (kept, not kept)
    assert (saved.length == match.length) == kept


def test_an_idle_visitor_is_not_promised_an_unsaved_game(harness, disk):
    caller = harness.start(idle_seconds=30).call().play()
    disk.room = 0
    caller.press("5", MARK)
    harness.run(31, tick=0.5)
    assert "kept" not in caller.wait(FAILED).text()


@pytest.mark.parametrize("game", ["r", "ca"])
@pytest.mark.parametrize("room", [0, None])
def test_a_stopping_server_says_kept_only_if_the_table_comes_back(harness, disk, game, room):
    disk.room = 0
    ann, bob, _ = two_at(harness.start(), game)
    bob.wait(MARK)
    disk.room = room
    harness.stop()
    disk.room = None
    harness.start()
    words, kept = last_words(ann), room is None
    assert ("is kept" in words, FAILED in words) == (kept, not kept)
    assert bool(harness.server.lobby.game_of(ann.own_code)) == kept
    assert sum("cannot write" in text for _, text in harness.log) == 1


def test_a_table_catches_up_without_a_move(harness, disk):
    disk.room = 0
    ann, _, table = two_at(harness.start(), "r")
    ann.wait(MARK)
    disk.room = None
    harness.run(6, tick=0.5)
    ann.until(lambda: "ot saved" not in ann.text())
    assert table.path.exists()


def test_a_score_that_cannot_be_entered_is_told_to_the_visitor_and_the_host(harness, disk):
    caller = harness.start().call().play().type("5").settled()
    match = visit_of(harness).match
    match.state = match.state._replace(score=120)
    caller.press("qy", "Initials")
    disk.room = 0
    caller.press("abc\r", "120 could not be entered").press(" ", MENU)
    assert ("scores", "Score not saved: No space left on device (ABC, 120 at cpm)") in harness.log
    assert not scores.load()


def test_the_host_hears_of_a_score_that_is_lost_as_the_server_stops(harness, disk):
    caller = harness.start().call().play().type("5").settled()
    match = visit_of(harness).match
    match.state = match.state._replace(score=120)
    caller.press("qy", "Initials")
    disk.room = 0
    harness.stop()
    assert ("scores", "Score not saved: No space left on device (???, 120 at cpm)") in harness.log


def test_finished_shared_games_give_way_to_the_limit_on_disk(harness):
    tables_folder().mkdir(parents=True)
    for age in range(3):
        os.utime(shutil.copy(RECORDING, tables_folder() / f"{age}.game"), (age, age))
    size = -(-RECORDING.stat().st_size // 4096) * 4096
    lobby = harness.start(disk_bytes=2 * size).server.lobby
    harness.until(lambda: [each.path.stem for each in lobby.finished] == ["2", "1"])
    assert not (tables_folder() / "0.game").exists()


def test_shared_games_in_play_count_and_a_new_one_waits_for_room(harness):
    *_, first = two_at(harness.start(disk_bytes=1000), "r")
    first.matches[0].play("hint")
    harness.run(61, tick=1)
    harness.until(lambda: harness.context.storage.is_full)
    ann, _, second = two_at(harness, "r")
    second.matches[0].play("hint")
    ann.wait(MARK)
    assert first.matches[0].path.exists() and not second.matches[0].path.exists()


def test_leaving_an_unsaved_game_for_another_warns_and_is_not_called_kept(harness, disk):
    caller = harness.start().call().play()
    visit_of(harness).match.play("hint")
    disk.room = 0
    visit_of(harness).match.play("hint")
    caller.press("o", MENU).press("b", "Not saved. Leave this game?").type("xq").settled()
    disk.room = None
    visit_of(harness).match.play("hint")
    words = last_words(caller.type("\x03"))
    assert FAILED in words and "is kept" not in words
    assert any("not saved" in news for _, news in harness.log)
