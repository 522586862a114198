"""Ricochet Robots, played to the end."""

import json

import pytest

from robots.engine import saves
from robots.games import catalog
from robots.games.ricochet.board import Board, Target
from robots.games.ricochet.solver import solve
from robots.games.ricochet.text import Diagram, format_diagram, parse_diagram
from tests.support.screens import QUICK, run

ARROWS = {"N": "\x1b[A", "S": "\x1b[B", "E": "\x1b[C", "W": "\x1b[D"}


def ricochet_route():
    *_, (_, match) = catalog.replay(saves.all_games()[0])
    moves = solve(match.rules.puzzle(match.state)).moves
    return len(moves), "".join("rgbyc"[robot] + ARROWS[way] for robot, way in moves)


@pytest.mark.slow
@pytest.mark.in_process
def test_ricochet_between_two_players_with_a_resume(anywhere):
    screen = anywhere("ricochet", *QUICK, "--players", "Ann,Bob", "--chips", 2).wait("Round 1")
    screen.type("l1\r")
    screen.wait("bid 1")
    length, keys = ricochet_route()
    screen.type(f"s{length}\r\r")
    screen.wait("Bob to show 1").type("py")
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


@pytest.mark.in_process
def test_ricochet_against_the_computer(anywhere):
    words = "--computer", "hard", "--chips", 1, "--clear-robot"
    screen = anywhere("ricochet", *QUICK, *words).wait("Round 1")
    screen.until(lambda: screen.type("a") or "It begins" in screen.text())
    screen.type("py")
    screen.wait("Bot1 is showing").type("\r" * (ricochet_route()[0] - 3))
    screen.wait("A chip for Bot1").type("\r")
    screen.wait("Winner: Bot1")


@pytest.mark.in_process
def test_ricochet_solo_with_hints_by_degrees(console):
    screen = console("ricochet", *QUICK, "--solo", "--least", 7, "--chips", 1).wait("Your move")
    length, keys = ricochet_route()
    assert length >= 7
    for hint in (f"has {length} moves", "The robots that move", "It begins"):
        screen.type("a")
        screen.wait(hint)
    screen.type(keys + "\r")
    screen.wait("You scored 7 of 10")


@pytest.mark.in_process
def test_a_hard_board_does_not_block_the_keyboard(console, tmp_path):
    diagram = Diagram(Board([], []), (0, 15, 240, 255), Target("red", 3 * 16 + 8))
    (tmp_path / "open").write_text(format_diagram(diagram))
    screen = console("ricochet", *QUICK, "--board", tmp_path / "open").wait("Target: red at I4")
    screen.type("a")
    screen.wait("No route found yet").type("\x03")
    assert screen.exit_status() == 0


@pytest.mark.in_process
def test_ricochet_by_mouse(console):
    screen = console("ricochet", *QUICK, "--solo").wait("Your move")
    row = next(n for n, line in enumerate(screen.lines()) if n > 1 and " G " in line[:52])
    screen.type(f"\x1b[<0;{screen.lines()[row].index(' G ') + 2};{row + 1}M\x1b[<0;49;{row + 1}M")
    screen.wait("Route (1): green right")


@pytest.mark.in_process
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


@pytest.mark.in_process
def test_a_robot_on_its_target_is_told_to_turn_and_one_key_starts_again(anywhere):
    screen = anywhere("ricochet", *QUICK, "--solo", "--seed", 4).wait("Your move")
    screen.type(ARROWS["S"])
    screen.wait("Blue is on its target, but must turn first").type(ARROWS["W"])
    screen.wait("Route (2)").type("t")
    screen.wait("back where they started").type(ARROWS["W"])
    screen.wait("Route (1): blue left")


@pytest.mark.in_process
def test_hints_go_on_from_the_present_position_and_are_paid_for_once(anywhere):
    screen = anywhere("ricochet", *QUICK, "--solo", "--seed", 4).wait("Your move")
    screen.type(ARROWS["S"] + "a")
    screen.wait("route from here has 2 moves (costs 1 point)").type("aa")
    screen.wait("Next comes blue left").type("a" + ARROWS["W"] + "a")
    screen.wait("Next comes blue right").type(ARROWS["E"])
    screen.wait("Solved in 3 moves with 4 hints: 6 points")


@pytest.mark.in_process
def test_a_resumed_puzzle_goes_on_with_the_next_hint(console):
    screen = console("ricochet", *QUICK, "--solo", "--seed", 4).wait("Your move")
    screen.type(ARROWS["S"] + "a")
    screen.wait("route from here has").type("\x03")
    screen.exit_status()
    screen = console("resume").wait("Route (1)")
    screen.type("a")
    screen.wait("The robots that move")


@pytest.mark.in_process
def test_the_shortest_route_is_stepped_through_and_a_second_try_scores_nothing(anywhere):
    screen = anywhere("ricochet", *QUICK, "--solo", "--seed", 4, "--chips", 1).wait("Your move")
    length, keys = ricochet_route()
    screen.type(keys)
    screen.wait("10 points").type(" ")
    screen.wait(f"move {length} of {length}").type(ARROWS["W"])
    screen.wait(f"move {length - 1} of {length}").type("t")
    screen.wait("Just for fun").type(keys)
    screen.wait("Solved, just for fun").type("\r")
    screen.wait("You scored 10 of 10")


@pytest.mark.in_process
def test_a_buzzer_waits_while_another_types_and_a_spent_bid_says_so(anywhere):
    screen = anywhere("ricochet", *QUICK, "--players", "Ann,Bob", "--seed", 4).wait("Round 1")
    screen.type("s1l2")
    screen.wait("(Next: Bob) Ann bids: 12").type("\r1\r")
    screen.wait("Bob has bid 1 move").type("\r")
    screen.wait("Bob to show 1 move;").type(ARROWS["W"])
    screen.wait("The bid of 1 move is used up").type("py")
    screen.wait("Bob did not do it in 1 move").wait("Ann to show 12 moves")


@pytest.mark.in_process
def test_a_round_is_played_by_the_prompts_buttons(console):
    screen = console("ricochet", *QUICK, "--players", "Ann,Bob", "--seed", 4).wait("Round 1")
    for label, answer in (
        (" l  Bob", "Bob bids"),
        (" 17 ", "bid 17"),
        ("no more bids", "Bob to show 17"),
        ("give up", "Give up this puzzle?"),
        ("give up", "Shortest route, move"),
        ("next", "Round 2"),
        ("quit", "Really quit"),
        ("play on", "Bid: S or L"),
    ):
        screen.click(label)
        screen.wait(answer)


@pytest.mark.in_process
def test_a_long_deal_says_so_and_can_be_cut_short(console, tmp_path):
    # A corner is never far away, so no deal is long.
    corner = Diagram(Board([], []), (17, 90, 92, 94), Target("red", 0))
    (tmp_path / "corner").write_text(format_diagram(corner))
    screen = console("ricochet", *QUICK, "--solo", "--least", 10, "--board", tmp_path / "corner")
    screen.wait("Dealing a puzzle of 10 moves or more").wait("deals tried").type("\r")
    screen.wait("Your move")


@pytest.mark.in_process
def test_a_board_is_entered_and_played(console, tmp_path):
    path = tmp_path / "board.txt"
    screen = console("edit", "ricochet", path).wait("It needs a target")
    screen.type(ARROWS["S"] * 2 + ARROWS["E"] * 3 + "6t")
    screen.wait("target (red)").click("wall below")
    screen.type("sq")
    assert screen.exit_status() == 0
    board = parse_diagram(path.read_text()).board
    assert board.walls - Board([], []).walls == {(35, "E"), (35, "S")}
    console("ricochet", *QUICK, "--board", path).wait("Target: red at D3")


@pytest.mark.in_process
def test_solve_names_slides_as_the_game_does_even_in_a_pipe(console):
    words = "solve", "ricochet", "--seed", 1
    console(*words).wait("3 moves: red right down left")
    assert run("cpm-robots", *words).stdout.endswith("3 moves: red right down left\n")
