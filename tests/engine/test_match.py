"""Saving, resuming and replaying a match."""

import errno
import json
from pathlib import Path

import pytest

from robots.engine import savefile, saves
from robots.engine.rules import Setup
from robots.engine.savefile import SaveWriter, StoredFileError
from robots.games import catalog

RECORDINGS = Path(__file__).parents[1] / "samples/recordings"


@pytest.fixture
def match():
    match = catalog.new_match(Setup("cpm", 2, 21, 78, {"practice": True}), "ann").autosave()
    for move in ("relocate", "stay", "hint", "stay", "undo"):
        match.play(move)
    yield match
    match.close()


@pytest.mark.parametrize("game", [*catalog.NAMES, "cpm-3"])
def test_committed_recordings_replay(game):
    *_, (_, match) = catalog.replay(RECORDINGS / f"{game}.game")
    score, chips = json.loads((RECORDINGS / "results.json").read_text())[game]
    assert match.ended
    assert (match.rules.score(match.state), list(getattr(match.state, "chips", []))) == (
        score,
        chips,
    )


def test_a_resumed_game_has_its_state_marks_and_history(match):
    match.close()
    resumed = catalog.resume(match.path)
    assert (resumed.state, resumed.marks) == (match.state, ["hints", "undo"])
    resumed.play("undo")
    assert resumed.state.fresh
    resumed.close()


def test_a_game_in_play_cannot_be_resumed_twice(match):
    assert list(saves.unfinished_games()) == []
    with pytest.raises(StoredFileError, match="being played"):
        catalog.resume(match.path)


def test_a_move_torn_anywhere_is_dropped(match):
    match.close()
    whole = match.path.read_bytes()
    # A line that lacks only its newline is whole.
    for cut in range(2, len("undo 12345678\n")):
        match.path.write_bytes(whole[:-cut])
        resumed = catalog.resume(match.path)
        resumed.play("undo")
        resumed.close()
        assert (resumed.warnings, match.path.read_bytes()) == (
            ["A torn last move was dropped"],
            whole,
        )


def test_damage_anywhere_is_refused_and_left_alone(match):
    match.close()
    whole = match.path.read_bytes()
    for at in range(len(whole) - 1):
        damaged = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
        match.path.write_bytes(damaged)
        with pytest.raises(StoredFileError):
            catalog.resume(match.path)
        assert match.path.read_bytes() == damaged


def test_newer_files_are_refused(match):
    match.close()
    newer_rules = savefile.header_line(savefile.Header(match.setup, 4, "", ()))[0]
    for content in (match.path.read_bytes().replace(b"game 1 ", b"game 2 "), newer_rules):
        match.path.write_bytes(content)
        with pytest.raises(StoredFileError, match="newer"):
            catalog.resume(match.path)


def test_a_save_that_passed_through_windows_opens(match):
    match.close()
    match.path.write_bytes(b"\xef\xbb\xbf" + match.path.read_bytes().replace(b"\n", b"\r\n"))
    *_, (_, replayed) = catalog.replay(match.path)
    assert replayed.state == match.state


def test_a_full_disk_warns_once_and_the_game_goes_on(match, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(SaveWriter, "append", full)
    match.play("undo")
    match.play("undo")
    assert (match.warnings, match.state) == (
        ["Game not saved: No space left on device"],
        match.rules.start(),
    )
