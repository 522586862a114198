"""What each release stored. The samples are never written again."""

import json
import shutil
import zlib
from pathlib import Path

import pytest

from robots.crt.stored.folders import data_folder
from robots.engine import savefile, saves, scores
from robots.games import catalog
from tests.support.released import listed_scores, released_scores
from tests.support.screens import run

SAMPLES = Path(__file__).parents[1] / "samples"
RELEASES = ("released", "ce707e8", "7975292")  # The first is 867eb2c.
SAVES = [
    pytest.param(release, name, expected, id=f"{release}-{name}")
    for release in RELEASES
    for name, expected in json.loads((SAMPLES / release / "data/expected.json").read_text()).items()
]


def install(release):
    return shutil.copytree(SAMPLES / release / "data", data_folder())


def checksum(match):
    return zlib.crc32(match.rules.fingerprint(match.state))


@pytest.mark.parametrize(("release", "name", "expected"), SAVES)
@pytest.mark.slow
def test_a_save_replays_resumes_and_takes_a_move(release, name, expected):
    install(release)
    path = savefile.games_folder() / f"{name}.game"
    assert path in saves.unfinished_games()
    *_, (_, match) = catalog.replay(path)
    assert checksum(match) == expected["state"]
    assert (match.rules.score(match.state), match.marks) == (expected["score"], expected["marks"])
    resumed = catalog.resume(path)
    resumed.play(expected["next"])
    resumed.close()
    *_, (move, again) = catalog.replay(path)
    assert (move, again.state, again.warnings) == (expected["next"], resumed.state, [])
    if "after" in expected:
        assert checksum(again) == expected["after"]


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.slow
def test_the_scores_open_whole_and_outlast_a_new_one(release):
    listing = (install(release) / "scores.txt").read_text()
    shown = run("cpm-robots", "scores", "--all").stdout
    assert listed_scores(shown) == released_scores(listing)
    written = json.loads(scores.score_file().read_text())["scores"]
    before, new = (
        scores.load(),
        scores.ScoreEntry("bsd", "22x59", 5, "bob", "2027-01-01", (), "new"),
    )
    assert set(before) == {scores.ScoreEntry(**e | {"marks": tuple(e["marks"])}) for e in written}
    assert scores.add(new) == []
    assert scores.load() == sorted([*before, new], key=lambda entry: -entry.score)


def test_a_resumed_game_gets_the_mark_that_it_lacked(console):
    install("released")
    screen = console("resume", savefile.games_folder() / "micro-solo-expert.game")
    screen.until(screen.text)
    screen.type("\x03")
    assert screen.exit_status() == 0
    assert "seeded, expert" in run("cpm-robots", "scores", "micro").stdout


@pytest.mark.parametrize("game", ["cpm", "cyleth"])
def test_a_game_from_an_osborne_of_52_columns_goes_on_there(console, tmp_path, game):
    path = shutil.copy(SAMPLES / f"released/osborne52/{game}.game", tmp_path)
    screen = console("resume", path, "--emulate", "osborne52", "--baud", 115200).wait("Score")
    screen.type("k\x03")
    assert screen.exit_status() == 0
    assert [line.move for line in savefile.read(Path(path)).scan()] == ["stay", "e"]
