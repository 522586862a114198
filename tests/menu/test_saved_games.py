"""Which saved games are kept and listed, and how they are resumed and replayed."""

import json
import os

import pytest

from robots.engine import saves
from robots.engine.rules import Setup
from robots.engine.scores import PRACTISED
from robots.games import catalog
from robots.games.ricochet.solver import solve
from robots.menu.replay import Recording, asciicast, start_replay
from tests.support.screens import QUICK, run
from tests.support.session import HeadlessSession

RACE = {"players": ["Ann"], "computer": ["easy"]}
SOLO = {"players": ["Ann"], "solo": True}


def saved(game, moves, options=None, size=(21, 38)):
    """A file as an earlier release, or a killed process, leaves it. Each is newer than the last."""
    match = catalog.new_match(Setup(game, 1, *size, options or {}), "Ann").autosave()
    for move in moves:
        match.play(move)
    match.close()
    seconds = 1_800_000_000 + len(saves.all_games())
    os.utime(match.path, (seconds, seconds))
    return match.path


@pytest.mark.parametrize(
    ("game", "options", "before", "move"),
    [
        ("cpm", {}, ["relocate", "hint", "relocate"], "stay"),
        ("micro", RACE, ["side B", "shuffle", "tick"], "buzz 0"),
        ("micro", RACE, ["shuffle", "buzz 1", "claim 3", "pass"], "next"),
        ("micro", SOLO, ["lift", "shuffle", "advice"], "pass"),
        ("ricochet", RACE, ["tick", "bid 1 9", "tick"], "bid 0 8"),
        ("ricochet", SOLO, ["redeal", "par 5"], "pass"),
    ],
)
def test_a_game_counts_from_a_persons_first_move(game, options, before, move):
    assert not catalog.was_played(saved(game, before, options))
    assert catalog.was_played(saved(game, [*before, move], options))


def test_a_damaged_game_is_still_listed():
    path = saved("cpm", ["relocate"])
    path.write_text(path.read_text() + "st#y 00000000\n")
    assert catalog.was_played(path)


@pytest.mark.in_process
def test_old_files_without_a_move_are_passed_over_and_left_alone(console):
    real, idle = saved("cpm", ["stay"]), saved("micro", ["shuffle"], RACE)
    assert run("cpm-robots", "resume", "--list").stdout.splitlines()[1:] == [f"    {real}"]
    for command, text in (("resume", "Robots"), ("replay", "?=help")):
        screen = console(command).wait(text)
        assert "Micro" not in screen.text()
        screen.type("\x03")
        screen.exit_status()
    screen = console("resume", idle).wait("Micro Robots")
    screen.type("\x03")
    assert screen.exit_status() == 0
    assert idle.exists()


@pytest.mark.in_process
@pytest.mark.parametrize(("keys", "kept"), [("  \x03", 0), (" qy", 0), (" 5\x03", 1)])
def test_only_a_played_game_is_kept_and_promised(console, keys, kept):
    screen = console(*QUICK).wait("Round 1")
    screen.type(keys)
    assert screen.exit_status() == 0
    assert len(saves.all_games()) == kept
    assert screen.text().count("'cpm-robots re") == kept


def test_a_daily_puzzle_that_was_only_seen_is_not_listed_but_is_a_try():
    first = HeadlessSession()
    first.begin_daily()
    if first.match.state.phase == "deal":
        first.match.play("par 6")
    first.close()
    assert catalog.played(saves.all_games()) == []
    second = HeadlessSession()
    second.begin_daily()
    assert second.match.path == first.match.path
    second.quit()
    second.close()
    third = HeadlessSession()
    third.begin_daily()
    third.close()
    assert PRACTISED in third.match.marks


@pytest.mark.in_process
@pytest.mark.parametrize("command", ["resume", "replay"])
def test_a_small_window_is_waited_for_and_a_small_terminal_is_refused(console, serial, command):
    saved("cpm", ["stay"], size=(30, 45))
    screen = console(command).wait("Enlarge to").wait("(now 24x80)")
    screen.resize(50, 160)
    screen.until(lambda: "@" in screen.text() or "Round" in screen.text())
    screen.type("\x03")
    screen.exit_status()
    process = serial(command).process
    assert process.wait() == 2
    assert "too small at 24x80" in process.stderr.read()


def test_rows_of_like_games_differ():
    for moves in (["stay"], ["stay"], ["stay", "stay"]):
        saved("cpm", moves)
    saved("ricochet", ["bid 0 9"], RACE)
    saved("ricochet", ["tick"], RACE)
    session = HeadlessSession()
    session.show_menu()
    lines = session.press("r").text().splitlines()
    rows = [line.partition("Watch")[2].strip() for line in lines if "Watch" in line]
    assert len(set(rows)) == len(rows) == 4
    assert rows[0].endswith("chips 0-0, Ann v easy")
    assert rows[1].endswith("2 moves")


@pytest.mark.slow
def test_a_replay_and_its_export_show_a_slide_cell_by_cell():
    match = catalog.new_match(Setup("ricochet", 1, 16, 16, SOLO))
    route = solve(match.rules.puzzle(match.state)).moves
    moves = [f"par {len(route)}", *(f"go {robot} {way}" for robot, way in route)]
    recording, session = Recording(saved("ricochet", moves, SOLO)), HeadlessSession()
    start_replay(session.display, session.scenes, recording, 1)
    screens = [session.text()]
    while session.scenes[-1].deadline() is not None:
        screens.append(session.wait().text())
    assert len(set(screens)) > len(recording.steps) + len(route)
    assert session.press("home", "end").text() == screens[-1]
    times = [json.loads(line)[0] for line in list(asciicast(recording))[1:]]
    assert len(times) == len(screens)
    assert times == sorted(times)


@pytest.mark.in_process
@pytest.mark.parametrize(("moves", "offered"), [(["stay"], True), (["relocate"], False)])
def test_the_first_screen_offers_only_a_game_that_was_played(console, moves, offered):
    saved("cpm", moves)
    assert ("Resume" in console().wait("New game").text()) is offered
