"""Ricochet Robots, played to the end."""

import json

from robots.bots.ricochet_solver import solve
from robots.games.ricochet.board import Board, Target
from robots.games.ricochet.text import Layout, format_layout
from robots.records import log
from robots.ui import catalog
from tests.support.screens import QUICK, run

ARROWS = {"N": "\x1b[A", "S": "\x1b[B", "E": "\x1b[C", "W": "\x1b[D"}


def ricochet_route():
    *_, (_, match) = catalog.replay(log.all_games()[0])
    moves = solve(match.rules.puzzle(match.state)).moves
    return len(moves), "".join("rgbyc"[robot] + ARROWS[way] for robot, way in moves)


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
