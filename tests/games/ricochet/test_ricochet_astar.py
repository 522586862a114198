"""The search for hard positions."""

import json
import sys
from pathlib import Path

import pytest

from bench.solver import plain_search
from robots.games.ricochet.board import Board, Puzzle, Target, random_puzzle, wall_beside
from robots.games.ricochet.solver import solve
from robots.games.ricochet.solver.astar import LayeredAStar
from robots.games.ricochet.text import parse_diagram
from tests.support.screens import run

HARDEST = Path(__file__).parents[2] / "samples/ricochet-25.txt"


def sweep(puzzle):
    return LayeredAStar(puzzle, 1e8, lambda: False).run()


@pytest.mark.exhaustive_except("4-True")
@pytest.mark.parametrize(("robots", "must_turn"), [(4, True), (4, False), (5, True)])
def test_routes_are_as_short_as_the_other_searches_find(robots, must_turn):
    lengths = []
    for seed in range(25):
        puzzle = random_puzzle(seed, robots, must_turn)
        if seed % 4 == 0:
            puzzle = puzzle._replace(target=puzzle.target._replace(colour="any"))
        light = solve(puzzle, megabytes=3)
        if light.optimal:
            route = sweep(puzzle)
            assert puzzle.is_solved_by(route)
            assert len(route) == (plain_search(puzzle) if len(route) < 5 else len(light.moves))
            lengths.append(len(route))
    assert len(lengths) > 15 and max(lengths) > 7


def test_an_unreachable_target_is_proved_so():
    room = [(2 + 16 * n, "E") for n in range(3)] + [(32 + n, "S") for n in range(3)]
    cells = [wall_beside(cell, side) for cell in (90, 92, 94) for side in "NESW"]
    assert sweep(Puzzle(Board(room + cells, []), (0, 90, 92, 94), Target("red", 17))) is None


@pytest.mark.slow
def test_limits_and_cancelling_keep_what_was_proved():
    puzzle, reports = Puzzle(*parse_diagram(HARDEST.read_text())), []
    stopped = solve(
        puzzle,
        600,
        cancelled=lambda: any(r.lower_bound > 17 for r in reports),
        report=reports.append,
    )
    assert (stopped.optimal, stopped.lower_bound) == (False, 18)
    assert solve(puzzle, 600, 102, report=reports.append).lower_bound < 20
    assert max(report.positions for report in reports) < 400_000


@pytest.mark.exhaustive
def test_the_hardest_known_position_is_proved():
    words = "cpm-robots", "solve", "ricochet", HARDEST, "--time-limit", 280
    answer = json.loads(run(*words, "--json").stdout)
    assert (answer["optimal"], len(answer["moves"])) == (True, 25)


def test_progress_is_shown_on_a_terminal_and_ctrl_c_stops_it(screens):
    screen = screens().start_console("cpm-robots", "solve", "ricochet", HARDEST)
    screen.wait("moves or more").type("\x03")
    assert screen.wait("having proved that it needs").exit_status() == 0


@pytest.mark.slow
def test_an_easy_position_does_not_load_numpy():
    program = (
        "import sys; from robots.cli import main; main(['solve', 'ricochet', '--seed', '1']);"
        "sys.exit('numpy' in sys.modules)"
    )
    assert run(sys.executable, "-c", program).returncode == 0


@pytest.mark.parametrize("seed", range(4))
def test_turns_already_made_count(seed):
    puzzle = random_puzzle(seed)
    moves = solve(puzzle).moves
    assert len(sweep(puzzle.rest_after(moves[:-1]))) == 1
