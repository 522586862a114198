"""Nothing is lost: resume, replay and scores, as a user meets them."""

import json

import pyte
import pytest

from robots.engine import saves
from tests.support.oracle import GameOracle
from tests.support.screens import QUICK, run


def play_a_little(console, seed=1):
    screen, oracle = console("--no-intro", "--seed", seed).wait("Round"), GameOracle(seed=seed)
    screen.type(oracle.step() + oracle.step())
    screen.wait_for_exactly(oracle.lines())
    return screen, oracle


@pytest.mark.parametrize("other", ["console", "tmux", "serial"])
@pytest.mark.exhaustive_except("serial")
def test_resume_after_sigkill_on_another_terminal(request, console, other):
    screen, oracle = play_a_little(console)
    screen.process.kill()
    screen.exit_status()
    screen = request.getfixturevalue(other)("resume")
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_a_new_game_keeps_the_unfinished_one(console):
    screen, oracle = play_a_little(console)
    screen.type("\x03")
    screen.wait("'cpm-robots resume' goes on").exit_status()
    screen, _ = play_a_little(console, seed=3)
    screen.type("qy")
    screen.exit_status()
    small = console("resume", size=(20, 80))
    small.wait("Enlarge to").resize(24, 80)
    small.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_a_torn_record_is_noted(console):
    screen, _ = play_a_little(console)
    screen.type("\x03")
    screen.exit_status()
    with saves.all_games()[0].open("ab") as file:
        file.write(b"nw 12")
    console("resume").wait("A torn last move was dropped")


@pytest.mark.parametrize("keys", ["qy", "\x03"])
@pytest.mark.in_process
def test_quitting_keeps_the_score(console, keys):
    screen, oracle = console(*QUICK, "--name", "Zoë\x1b[2J").wait("Round"), GameOracle()
    screen.type(oracle.clear_level() + keys)
    screen.exit_status()
    table = run("cpm-robots", "scores", "cpm").stdout
    assert "ROBOTS for CP/M, assisted or custom\n" in table
    assert "10  Zoë\\x1b[2J  21x38 " in table


@pytest.mark.in_process
def test_an_unwritable_home_gives_a_warning_and_the_game_goes_on(console):
    screen, oracle = (
        console(*QUICK, env={"XDG_DATA_HOME": "/dev/null/data"}).wait("Round"),
        GameOracle(),
    )
    screen.type(oracle.clear_level()[:1])
    screen.wait("Game not saved").type("wj")
    screen.wait("Score not saved").type("\rn")
    assert screen.exit_status() == 0


@pytest.mark.in_process
def test_replay_pauses_steps_and_speeds_up(console, anywhere):
    screen, oracle = console(*QUICK).wait("Round"), GameOracle()
    keys = oracle.clear_level()
    screen.type(keys + "qy")
    screen.exit_status()
    screen = anywhere("replay", "--speed", 0.0625).wait("Replay x0.0625")
    screen.type(" \x1b[H..,")
    screen.wait(f"Paused 1/{len(keys)}")
    screen.type(" " + "+" * 10)
    screen.wait("End; q leaves")
    expected = oracle.lines().on_line if screen.on_line else oracle.lines()
    assert [line.ljust(80) for line in screen.lines()[:23]] == expected[:23]  # tmux trims rows.


@pytest.mark.in_process
def test_asciicast_plays_to_the_last_position_in_pyte(console, tmp_path):
    screen, oracle = play_a_little(console)
    run("cpm-robots", "replay", "--cast", tmp_path / "game.cast", check=True)
    header, *events = map(json.loads, (tmp_path / "game.cast").read_text().splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    pyte.Stream(screen).feed("".join(text for _, _, text in events))
    assert (header["version"], [event[:2] for event in events]) == (
        2,
        [[0, "o"], [0.25, "o"], [0.5, "o"]],
    )
    assert screen.display == oracle.lines()


@pytest.mark.in_process
def test_the_list_has_details_and_a_script_gets_json(console):
    screen, oracle = play_a_little(console)
    screen.type("\x03")
    screen.exit_status()
    details = f"round 1, score {oracle.state.score}"
    [game] = json.loads(run("cpm-robots", "resume", "--json").stdout)["games"]
    assert (game["path"], game["game"]) == (str(saves.all_games()[0]), "cpm")
    assert details in run("cpm-robots", "resume", "--list").stdout
    console("resume", "--list").wait(details)


@pytest.mark.in_process
def test_the_menu_and_the_daily_puzzle_from_the_command_line(console):
    screen = console("--menu").wait("Today's puzzle")
    screen.type("q")
    assert screen.exit_status() == 0
    console("--daily", "--no-intro").wait("Daily puzzle")
    for words in (("--daily", "--seed", 1), ("--menu", "bsd")):
        refused = run("cpm-robots", *words)
        assert (refused.returncode, "leave out" in refused.stderr) == (2, True)
