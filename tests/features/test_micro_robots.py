"""Micro Robots, played to the end."""

import json
import re
from pathlib import Path

import pytest

from robots.games.micro import board as micro_board
from tests.support.screens import QUICK, run

SAMPLES = Path(__file__).parents[1] / "samples"


def faces(screen):
    """The cells of a 24x80 screen, by counting their pips."""
    lines = [line.ljust(80) for line in screen.lines()]
    has_grid = sum(len(line[:50].replace(" ", "")) for line in lines[4::4]) > 150
    for top in range(1, 24, 4):
        for left in range(1, 49, 8 if has_grid else 9):
            face = [line[left : left + 7] for line in lines[top : top + 3]]
            letters = re.findall("[BYGRPW]", face[0] + face[1])
            pips = sum(face[r][c] != " " for r in range(3) for c in (1, 3, 5) if r == 1 or c != 3)
            robot = re.search(r"\[(\w\d)\]", face[2])
            yield robot[1] if robot else f"{''.join(letters[:1])}{pips}", (top + 1, left + 3)


def micro_route(screen, round_number):
    """A shortest route, worked out from what the screen shows."""
    screen.wait(round_number).wait("for help")

    def read():
        task = re.search(r"From (\w\d) to (\w\d)(?: via (\w\d))?", screen.text())
        places = dict(faces(screen))
        if not task or f"[{task[1]}]" not in screen.text() or {*places} != {*micro_board.CELLS}:
            return None
        feet = {cell: screen.lines()[row + 1].ljust(80)[at] for cell, (row, at) in places.items()}
        marked = feet[task[2]] in "*★" and {c for c in feet if feet[c] == "I"} == {task[3]} - {None}
        return marked and micro_board.shortest_route(tuple(places), *task.groups(""))

    return screen.until(read)[1:]


def says(screen, text):
    """Wait for words in the panel, wherever their lines break."""

    def panel():
        left = screen.lines()[1].rfind("Round" if "Round" in screen.text() else "Puzzle")
        return " ".join(" ".join(line[left:] for line in screen.lines()).split())

    screen.until(lambda: text in panel())
    return screen


def click_cell(screen, cell):
    row, column = dict(faces(screen))[cell]
    screen.type(f"\x1b[<0;{column + 1};{row + 1}M")


@pytest.mark.in_process
def test_micro_between_two_players(anywhere):
    screen = anywhere("micro", *QUICK, "--players", "Ann,Bob").wait("Side A, tile 1")
    screen.type("snt ")
    screen.wait("Side B").type("\r")
    for number in range(1, 8):
        route = micro_route(screen, f"Round {number}")
        if number == 2:  # Ann holds a chip and announces too few.
            screen.type("s1\rp\ry")
            screen.wait("Wrong: Ann pays Bob")
        else:
            screen.type(f"s{len(route)}\r{''.join(route)}")
            screen.wait("A chip for Ann")
        screen.wait(f"Shortest ({len(route)})").type("\r")
    screen.wait("Winner: Ann").type("\rn")
    assert screen.exit_status() == 0


@pytest.mark.in_process
@pytest.mark.slow
def test_micro_against_the_computer(anywhere):
    screen = anywhere("micro", *QUICK, "--computer", "hard", "--chips", 2, "--expert").wait(
        "Lay the"
    )
    screen.type("\r")
    for number in (1, 2):
        route = micro_route(screen, f"Round {number}")
        screen.type(b"py" + b"\r" * (len(route) - 1))  # Returns that hurry need no pause.
        screen.wait("A chip for Bot1").type("\r")
    screen.wait("Winner: Bot1")


@pytest.mark.in_process
def test_micro_time_limit_and_resume(anywhere):
    screen = anywhere("micro", *QUICK, "--players", 2, "--timer", 4).wait("Lay the")
    screen.type("\r")
    route = micro_route(screen, "Round 1")
    screen.type(f"l9\r{route[0]}\x03")
    screen.exit_status()
    anywhere("resume").wait("Player2, move 2 of 9").wait(f"[{route[0]}]").wait("Too late")


@pytest.mark.in_process
def test_micro_solo_on_an_own_board_by_mouse(console):
    words = "--solo", "--least", 4, "--chips", 1, "--board", SAMPLES / "micro.txt"
    screen = console("micro", *QUICK, *words)
    route = micro_route(screen, "Puzzle 1 of 1")
    assert len(route) >= 4
    screen.type("a")
    says(screen, f"shortest route has {len(route)} moves (costs 1 point)")
    for cell in route:
        click_cell(screen, cell)
        screen.wait(f"[{cell}]")
    screen.wait("Solved in").type("\r")
    screen.wait("You scored 9 of 10")


def stray_cell(screen):
    """One that has neither the robot's colour nor its number."""
    robot = re.search(r"From (\w\d)", screen.text())[1]
    return next(cell for cell in micro_board.CELLS if not {*cell} & {*robot})


@pytest.mark.in_process
def test_a_forbidden_step_fails_and_the_round_can_be_tried_again(console):
    screen = console("micro", *QUICK, "--players", "Ann,Bob", "--least", 3).wait("Lay the")
    screen.type("\r")
    route, stray = micro_route(screen, "Round 1"), stray_cell(screen)
    screen.type(f"s{len(route)}\r{stray}")
    says(says(screen, "Wrong"), f"does not lead to {stray}")
    screen.wait("NO!").type(" ")
    screen.wait(f"[{route[-1]}]").type("\x1b[D")
    screen.wait(f"[{route[-2]}]").type(" ")
    screen.wait("NO!").type("t" + stray + "".join(route))
    says(says(screen, "Solved, just for fun"), "Ann 0").type("\r")
    says(screen.wait("Round 2"), "Ann 0")


@pytest.mark.in_process
def test_practice_forgives_a_forbidden_step(console):
    screen = console("micro", *QUICK, "--players", "Ann,Bob", "--practice").wait("Lay the")
    screen.type("\r")
    route = micro_route(screen, "Round 1")
    screen.type(f"s{len(route)}\r{stray_cell(screen)}")
    says(screen, "does not lead").type("".join(route))
    screen.wait("A chip for Ann")


@pytest.mark.in_process
def test_a_claim_that_is_used_up_says_so(console):
    screen = console("micro", *QUICK, "--players", "Ann,Bob", "--least", 3).wait("Lay the")
    screen.type("\r")
    first = micro_route(screen, "Round 1")[0]
    screen.type(f"l1\r{first}")
    says(screen, f"The claim of 1 move is used up, on {first}.")


@pytest.mark.in_process
def test_hints_go_move_by_move_and_a_second_try_earns_nothing(console):
    screen = console("micro", *QUICK, "--solo", "--least", 3, "--chips", 1)
    route = micro_route(screen, "Puzzle 1")
    screen.type(("y" if route[0][0] == "R" else "r") + route[0])  # a colour, corrected
    screen.wait(f"[{route[0]}]").type("a")
    says(screen, f"From here it takes {len(route) - 1} moves")
    for cell in route[1:]:
        screen.type("a")
        says(screen, f"Go to {cell} next").wait("GO!").type(cell)
    points = 10 - len(route)
    says(screen, f"That earns {points} points, after {len(route)} hints").type("t" + "".join(route))
    says(screen, "Solved, just for fun").type("\r")
    screen.wait(f"You scored {points} of 10")


@pytest.mark.slow
@pytest.mark.in_process
def test_a_whole_round_by_mouse(console):
    screen = console("micro", *QUICK, "--players", "Ann,Bob").wait("Side A, tile 1")
    screen.click("other side")
    screen.wait("Side B").click("G2Y2B5")
    screen.wait("tile 3").click("lay it")
    screen.wait("tile 1").click("at random")
    route = micro_route(screen, "Round 1")
    screen.click("l  Bob")
    screen.wait("Bob, how many").wait("12").click(f"{len(route)}   {len(route) + 1}")
    screen.wait("move 1 of")
    for cell in route:
        click_cell(screen, cell)
        screen.wait(f"[{cell}]")
    screen.wait("A chip for Bob").click("next")
    screen.wait("Round 2")


@pytest.mark.in_process
def test_a_very_slow_line_gets_names_in_place_of_faces(serial):
    serial("micro", *QUICK, "--players", 2, baud=2400).wait("W5     R3     W6")


@pytest.mark.in_process
def test_solve_micro():
    words = "cpm-robots", "solve", "micro", SAMPLES / "micro.txt", "--from", "white 6", "--to", "1g"
    route = json.loads(run(*words, "--json").stdout)["route"]
    assert (route[0], route[-1]) == ("W6", "G1")
    assert run(*words).stdout.endswith(f"{len(route) - 1} moves: {' '.join(route)}\n")
