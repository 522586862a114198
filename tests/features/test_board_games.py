"""Micro Robots and Ricochet Robots, played to the end."""

import json
import re
from pathlib import Path

import pytest

from robots.bots.ricochet_solver import solve
from robots.games.micro import board as micro_board
from robots.games.ricochet.board import Board, Target
from robots.games.ricochet.text import Layout, format_layout
from robots.records import log
from robots.ui import catalog
from tests.support.screens import QUICK, run

SAMPLES = Path(__file__).parents[1] / "samples"
ARROWS = {"N": "\x1b[A", "S": "\x1b[B", "E": "\x1b[C", "W": "\x1b[D"}


def micro_route(screen, round_number):
    """A shortest route, worked out from what the screen shows."""
    screen.wait(round_number).wait("? for help")

    def read():
        task = re.search(r"From (\w\d) to (\w\d)(?: via (\w\d))?", screen.text())
        marked = task and f"[{task[1]}]" in screen.text() and f"*{task[2]}*" in screen.text()
        cells = re.findall(r"[BYGRPW][1-6]", " ".join(line[:32] for line in screen.lines()[2:13]))
        return (
            marked
            and len(cells) == 36
            and micro_board.shortest_route(tuple(cells), *task.groups(""))
        )

    return screen.until(read)[1:]


def ricochet_route():
    *_, (_, match) = catalog.replay(log.all_games()[0])
    moves = solve(match.rules.puzzle(match.state)).moves
    return len(moves), "".join("rgbyc"[robot] + ARROWS[way] for robot, way in moves)


def test_micro_between_two_players(anywhere):
    screen = anywhere("micro", *QUICK, "--players", "Ann,Bob").wait("Side A, tile 1")
    screen.type("snt ")
    screen.wait("Side B").type("\r")
    for number in range(1, 8):
        route = micro_route(screen, f"Round {number}")
        if number == 2:  # Ann holds a chip and announces too few.
            screen.type("s1\rp\r")
            screen.wait("Wrong: Ann pays Bob")
        else:
            screen.type(f"s{len(route)}\r{''.join(route)}")
            screen.wait("A chip for Ann")
        screen.wait(f"Shortest ({len(route)})").type("\r")
    screen.wait("Winner: Ann").type("\rn")
    assert screen.exit_status() == 0


def test_micro_against_the_computer(anywhere):
    screen = anywhere("micro", *QUICK, "--computer", "hard", "--chips", 2, "--expert").wait(
        "Lay the"
    )
    screen.type("\r")
    for number in (1, 2):
        route = micro_route(screen, f"Round {number}")
        screen.type("p" + "\r" * (len(route) - 1))
        screen.wait("A chip for Bot1").type("\r")
    screen.wait("Winner: Bot1")


def test_micro_time_limit_and_resume(anywhere):
    screen = anywhere("micro", *QUICK, "--players", 2, "--timer", 4).wait("Lay the")
    screen.type("\r")
    route = micro_route(screen, "Round 1")
    screen.type(f"l9\r{route[0]}\x03")
    screen.exit_status()
    anywhere("resume").wait("Player2, move 2 of 9").wait(f"[{route[0]}]").wait("Too late")


def test_micro_solo_on_an_own_board_by_mouse(console):
    words = "--solo", "--least", 4, "--chips", 1, "--board", SAMPLES / "micro.txt"
    screen = console("micro", *QUICK, *words)
    route = micro_route(screen, "Puzzle 1 of 1")
    assert len(route) >= 4
    screen.type("a")
    screen.wait(f"shortest route has {len(route)} moves")
    for cell in route:
        screen.click(cell)
    screen.wait("Solved in").type("\r")
    screen.wait("You scored 10 of 10")


def test_a_board_game_is_set_up_without_a_shell(serial):
    screen = serial("micro").wait("Press Return to go on")
    screen.type("\rbdd")
    screen.wait("hard").type("a\r")
    screen.wait("Player2").wait("Bot1")


def test_ricochet_between_two_players_with_a_resume(anywhere):
    screen = anywhere("ricochet", *QUICK, "--players", "Ann,Bob", "--chips", 2).wait("Round 1")
    screen.type("l1\r")
    screen.wait("bid 1")
    length, keys = ricochet_route()
    screen.type(f"s{length}\r\r")
    screen.wait("Bob to show 1").type("p")
    screen.wait(f"Ann to show {length}").type(keys[:4] + "z" + keys[:4] + "\x03")
    screen.exit_status()
    screen = anywhere("resume").wait("Route (1)")
    screen.type(keys[4:])
    screen.wait("A chip for Ann").wait(f"Shortest ({length})").type("\r")
    screen.wait("Round 2")
    length, keys = ricochet_route()
    screen.type(f"s{length}\r\r{keys}\r")
    screen.wait("Winner: Ann").type("\rn")
    assert screen.exit_status() == 0


def test_ricochet_against_the_computer(anywhere):
    words = "--computer", "hard", "--chips", 1, "--clear-robot"
    screen = anywhere("ricochet", *QUICK, *words).wait("Round 1")
    screen.until(lambda: screen.type("a") or "It begins" in screen.text())
    screen.type("p")
    screen.wait("Bot1 to show").type("\r" * (ricochet_route()[0] - 3))
    screen.wait("A chip for Bot1").type("\r")
    screen.wait("Winner: Bot1")


def test_ricochet_solo_with_hints_by_degrees(console):
    screen = console("ricochet", *QUICK, "--solo", "--least", 7, "--chips", 1).wait("Your move")
    length, keys = ricochet_route()
    assert length >= 7
    for hint in (f"has {length} moves", "The robots that move", "It begins"):
        screen.type("a")
        screen.wait(hint)
    screen.type(keys + "\r")
    screen.wait("You scored 10 of 10")


def test_a_hard_board_does_not_block_the_keyboard(console, tmp_path):
    layout = Layout(Board([], []), (0, 15, 240, 255), Target("red", 3 * 16 + 8))
    (tmp_path / "open").write_text(format_layout(layout))
    screen = console("ricochet", *QUICK, "--board", tmp_path / "open").wait("Target: red at I4")
    screen.type("a")
    screen.wait("No route found yet").type("\x03")
    assert screen.exit_status() == 0


def test_ricochet_by_mouse(console):
    screen = console("ricochet", *QUICK, "--solo").wait("Your move")
    row = next(n for n, line in enumerate(screen.lines()) if n > 1 and "G" in line[:52])
    screen.type(f"\x1b[<0;{screen.lines()[row].index('G') + 1};{row + 1}M\x1b[<0;49;{row + 1}M")
    screen.wait("Route (1): green E")


@pytest.mark.parametrize("game", ["micro", "ricochet"])
def test_board_games_are_clear_in_capitals_on_52_columns(console, game):
    screen = console(game, *QUICK, "--emulate", "osborne52", "--baud", 115200).wait("? for help")
    screen.type("\r")
    screen.wait("Bot1")
    console(game, *QUICK, "--emulate", "adm3a-upper", "--baud", 115200).wait("? FOR HELP")


@pytest.mark.parametrize("game", ["micro", "ricochet"])
def test_the_computers_play_the_demo(console, game):
    console(game, "--demo", "--seed", 1).wait("The computers are thinking").wait("Bot2")


def test_solve_micro():
    words = "cpm-robots", "solve", "micro", SAMPLES / "micro.txt", "--from", "white 6", "--to", "1g"
    route = json.loads(run(*words, "--json").stdout)["route"]
    assert (route[0], route[-1]) == ("W6", "G1")
    assert run(*words).stdout.endswith(f"{len(route) - 1} moves: {' '.join(route)}\n")


def test_solve_ricochet_reads_what_it_prints(tmp_path):
    words = "cpm-robots", "solve", "ricochet"
    board = tmp_path / "board.txt"
    board.write_text(run(*words, "--seed", 4, "--clear-robot").stdout)
    answer = json.loads(run(*words, board, "--json").stdout)
    assert answer == json.loads(run(*words, "--seed", 4, "--clear-robot", "--json").stdout)
    assert answer["optimal"]
    assert [6, 7, "S"] in answer["walls"]
    assert list(answer["robots"]) == ["red", "green", "blue", "yellow", "clear"]
    assert "need not turn" in run(*words, board, "--no-turn").stdout
