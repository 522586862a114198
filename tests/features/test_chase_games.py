"""Every chase game, and the bot's help."""

import json
from pathlib import Path

import pytest

from robots.engine import savefile, saves
from robots.games import catalog
from robots.games.chase.bot import ChaseBot
from robots.games.chase.variants import VARIANTS
from tests.support.oracle import GameOracle
from tests.support.screens import QUICK, need, run


def logged():
    return [each.move for path in saves.all_games()[:1] for each in savefile.read(path).scan()]


@pytest.mark.slow
@pytest.mark.parametrize("game", [name for name in VARIANTS if name != "minefield"])
@pytest.mark.in_process
def test_a_level_is_cleared_and_the_player_dies(anywhere, game):
    screen, oracle = anywhere(game, *QUICK), GameOracle(game)
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.clear_level())
    screen.wait("cleared!")
    screen.type(oracle.play("next"))
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.die())
    screen.wait("You died")
    screen.type("\r")
    screen.wait(f"Your score: {oracle.state.score}")
    screen.type("n")
    assert screen.exit_status() == 0


def minefield_won_by_standing():
    def wins(seed):
        oracle = GameOracle("minefield", seed)
        return oracle.rules.physics.wait_out(oracle.state.position)

    return next(filter(wins, range(200))), next(s for s in range(200) if not wins(s))


@pytest.mark.in_process
def test_minefield_is_won_and_lost_on_the_clock(anywhere):
    for seed, ending in zip(minefield_won_by_standing(), ("You win!", "You died"), strict=True):
        screen = anywhere("minefield", "--no-intro", "--seed", seed, "--tick", 0.02).wait(
            "Robots 4"
        )
        screen.type("j")
        screen.wait(ending)


@pytest.mark.parametrize(
    ("stop", "go"), [("?", "\r"), ("o", "q"), ("p", "p"), ("q", "n"), ("\x13", "\x11")]
)
@pytest.mark.parametrize("link", ["console", "serial"])
@pytest.mark.in_process
def test_the_minefield_clock_stops(request, link, stop, go):
    screen = request.getfixturevalue(link)("minefield", *QUICK, "--tick", 0.2).wait("Robots 4")
    screen.pump(0.3)
    assert logged() == []  # It starts with the first move.
    screen.type("j" + stop)
    screen.until(logged)
    screen.pump(0.7)
    assert logged() == ["stay"]
    screen.type(go)
    screen.until(lambda: "tick" in logged())


@pytest.mark.in_process
def test_a_slow_redraw_costs_no_time_in_minefield(serial):
    screen = serial("minefield", *QUICK, "--tick", 0.1, baud=1200).wait("#")
    screen.type("j")
    screen.until(lambda: len(screen.text()) > 0 and len(screen.received) > 150)
    assert logged() == ["stay"]


@pytest.mark.in_process
def test_the_menu_switches_games_and_resumes_them(anywhere):
    screen, oracle = anywhere(*QUICK).wait("Round"), GameOracle()
    screen.type(oracle.step() + "ocx")
    screen.wait("Sonic Screwdriver")
    screen.type("o")
    screen.wait("Resume cpm")
    screen.type("i")
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_the_menu_says_what_a_game_needs(console):
    screen = console(*QUICK, size=(12, 32)).wait("#")
    screen.type("oe")
    screen.wait("bsd needs 24 rows")


@pytest.mark.in_process
def test_cyleth_by_mouse(console):
    screen, oracle = console("cyleth", *QUICK).wait("[Pass]"), GameOracle("cyleth")
    for text, move in (("f Fast", "fast"), ("[ < ]", "w"), ("#", "nw")):
        screen.click(text)
        oracle.play(move)
        screen.wait_for_exactly(oracle.lines())
    screen.click("s Sonic")
    screen.wait("No robot in reach")


@pytest.mark.in_process
def test_mouse_and_arrows_obey_safe(console):
    def fatal_to_stand(seed):
        oracle = GameOracle("cyleth", seed, level=9)
        turn, position = oracle.rules.physics.turn, oracle.state.position
        return not turn(position, "stay") and not turn(position, "n") and turn(position, "s")

    seed = next(filter(fatal_to_stand, range(500)))
    for press in (lambda s: s.click("[Pass]"), lambda s: s.type("\x1b[A")):
        screen = console("cyleth", "--no-intro", "--safe", "--level", 9, "--seed", seed).wait(
            "[Pass]"
        )
        press(screen)
        screen.wait("That would be fatal")
        assert logged() == []


@pytest.mark.parametrize(("keys", "steps"), [("3l", 3), ("L", None), ("xl", None)])
@pytest.mark.in_process
def test_bsd_counts_and_runs(console, keys, steps):
    screen, oracle = (
        console("bsd", "--no-intro", "--seed", 3, "--jump").wait("Level"),
        GameOracle("bsd", 3),
    )
    screen.type(keys)
    made = 0
    while made != steps and oracle.rules.physics.turn(oracle.state.position, "e"):
        made += len(oracle.play("e"))
    screen.wait_for_exactly(oracle.lines())
    assert logged() == ["e"] * made
    assert made >= 3


@pytest.mark.in_process
def test_capitals_only_step_in_bsd(console):
    screen = console("bsd", "--no-intro", "--seed", 3, "--emulate", "adm3a-upper", "--baud", 115200)
    screen.wait("LEVEL").type("lq")
    screen.wait("REALLY QUIT")
    assert logged() == ["e"]


@pytest.mark.in_process
def test_auto_teleport(console):
    seed = next(
        s for s in range(999) if (t := GameOracle("unix", s, level=4)).rules.is_trapped(t.state)
    )
    screen = console("unix", "--no-intro", "--seed", seed, "--level", 4, "--auto-teleport")
    assert screen.until(logged)[0] == "teleport"


@pytest.mark.in_process
def test_a_hint_says_whether_there_is_a_win_and_marks_the_game(console):
    screen = console("--no-intro", "--seed", 2, "--level", 9).wait("Round")
    screen.type("a")
    screen.wait("in found. Try ")
    screen.type("wj")
    screen.wait("Press Return")
    screen.type("qy")
    screen.exit_status()
    assert "seeded, late start, hints" in run("cpm-robots", "scores").stdout


@pytest.mark.in_process
def test_fair_deals_only_what_the_bot_can_win(console):
    def unfair(seed):
        oracle = GameOracle(seed=seed)
        return not ChaseBot(oracle.rules.physics).advise(oracle.state).wins

    screen = console("--no-intro", "--fair", "--seed", next(filter(unfair, range(99)))).wait(
        "Round"
    )
    assert set(logged()) == {"redeal"}
    *_, (_, match) = catalog.replay(saves.all_games()[0])
    oracle = GameOracle()
    oracle.rules, oracle.state = match.rules, match.state
    keys = oracle.clear_level()
    assert " " not in keys
    screen.type(keys)
    screen.wait("Round cleared!")


@pytest.mark.in_process
def test_practice_undoes_even_a_death(console):
    screen, oracle = console(*QUICK, "--practice").wait("Round"), GameOracle()
    screen.type(oracle.step() + "wj")
    screen.wait("You died").type("zz")
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_the_demo_plays_on_and_keeps_nothing(console, home):
    screen = console("--demo", "--seed", 2, size=(12, 80)).wait("Demonstration")
    screen.wait("Round 2").type("qy")
    assert screen.exit_status() == 0
    assert not home.exists()


@pytest.mark.in_process
def test_a_key_in_the_demo_starts_a_game_that_is_kept(console):
    screen = console("--demo", "--seed", 2, "--no-intro").wait("Demonstration")
    screen.type("x")
    screen.until(lambda: "Demonstration" not in screen.text())
    screen.type("5\x03")
    assert screen.wait("'cpm-robots resume' goes on").exit_status() == 0


def test_ctrl_c_ends_autoplay_with_the_games_so_far(console):
    screen = console("autoplay", "bsd", "--games", 9999).wait("/9999 games")
    workers = run(need("pgrep"), "-P", screen.process.pid, "-f", "spawn_main").stdout.split()
    screen.type("\x03")
    assert screen.wait("games from seed").exit_status() == 0
    assert workers and not any(Path(f"/proc/{worker}").exists() for worker in workers)


@pytest.mark.slow
def test_autoplay_is_repeatable_and_shows_progress(console):
    words = "autoplay", "unix", "--games", 3, "--seed", 5
    first, second = (json.loads(run("cpm-robots", *words, "--json").stdout) for _ in range(2))
    assert first == second
    assert len(first["scores"]) == 3
    console(*words).wait("3/3 games").wait(f"best {max(first['scores'])}")
