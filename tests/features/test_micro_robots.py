"""Micro Robots, played to the end."""

import json
import re
from pathlib import Path

from robots.games.micro import board as micro_board
from tests.support.screens import QUICK, run

SAMPLES = Path(__file__).parents[1] / "samples"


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


def test_solve_micro():
    words = "cpm-robots", "solve", "micro", SAMPLES / "micro.txt", "--from", "white 6", "--to", "1g"
    route = json.loads(run(*words, "--json").stdout)["route"]
    assert (route[0], route[-1]) == ("W6", "G1")
    assert run(*words).stdout.endswith(f"{len(route) - 1} moves: {' '.join(route)}\n")
