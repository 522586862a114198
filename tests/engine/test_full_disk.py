"""Saving a match and its score on a disk that fills up and is emptied."""

import random

import pytest

from robots.engine import savefile, scores
from robots.engine.rules import Setup
from robots.games import catalog
from tests.support.oracle import GameOracle

FULL = "Game not saved: No space left on device"


def new_match():
    return catalog.new_match(Setup("cpm", 2, 21, 78, {"practice": True}), "ann").autosave()


def moves_in(path):
    return [move for move, _ in catalog.replay(path)][1:] if path.exists() else []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_wherever_the_room_ends_saved_is_true_and_the_file_catches_up(disk, seed):
    chance, match, played = random.Random(seed), new_match(), []
    for move in ["relocate", "hint", "undo"] * 6:
        disk.room = chance.choice([None, 0, chance.randrange(40), chance.randrange(300)])
        if chance.random() < 0.15:
            match.path.unlink(missing_ok=True)
        match.play(move)
        played.append(move)
        on_disk = moves_in(match.path)
        assert on_disk == played[: len(on_disk)]
        assert match.saved == (on_disk == played)
        assert match.warnings == ([] if match.saved else [FULL])
        assert match.saved or disk.room is not None
    disk.room = None
    match.close()
    assert (match.saved, match.warnings, moves_in(match.path)) == (True, [], played)
    assert list(savefile.games_folder().iterdir()) == [match.path]


def test_a_game_lost_on_a_full_disk_does_not_resume_alive(disk):
    match = catalog.new_match(Setup("cpm", 2, 21, 78, {}), "ann").autosave()
    match.play("hint")
    disk.room = 3
    while not match.over:
        match.play("stay")
    disk.room = None
    match.close()
    assert moves_in(match.path)[-1] == "end" and not savefile.is_resumable(match.path)


def test_a_game_that_is_resumed_on_a_full_disk_catches_up(disk):
    match = new_match()
    match.play("hint")
    match.close()
    match.path.write_bytes(match.path.read_bytes().rstrip())
    disk.room = 0
    resumed = catalog.resume(match.path)
    resumed.play("relocate")
    assert resumed.warnings == [FULL]
    disk.room = None
    resumed.close()
    assert (resumed.warnings, moves_in(match.path)) == ([], ["hint", "relocate"])


@pytest.mark.in_process
def test_the_player_sees_what_is_not_saved_and_leaving_saves_it(console, disk, run_mode):
    if run_mode != "in_process":
        pytest.skip("the disk is simulated in this process")
    screen = console("--no-intro", "--seed", 1).wait("Round")
    disk.room = 0
    screen.type(GameOracle().clear_level()[:1])
    screen.wait(FULL).type("wj")
    screen.wait("Score not saved").type("\r")
    screen.wait("Play again?").wait(FULL).wait("Score not saved")
    disk.room = None
    screen.type("n")
    screen.wait("replay' shows the game")
    assert len(scores.load()) == 1
