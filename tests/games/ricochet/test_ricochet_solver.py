import pytest

from bench.solver import plain_search
from robots.games.ricochet.board import STEPS, Board, Puzzle, Target, random_puzzle, wall_beside
from robots.games.ricochet.solver import solve


@pytest.mark.parametrize(("robots", "must_turn"), [(4, True), (4, False), (5, True)])
@pytest.mark.exhaustive_except("4-True")
def test_routes_are_as_short_as_a_plain_search_finds(robots, must_turn):
    compared = []
    for seed in range(45):
        puzzle = random_puzzle(seed, robots, must_turn)
        if seed % 5 == 0:
            puzzle = puzzle._replace(target=puzzle.target._replace(colour="any"))
        solution = solve(puzzle, megabytes=1)
        if solution.optimal and len(solution.moves) <= 10 - robots:
            assert puzzle.is_solved_by(solution.moves)
            assert len(solution.moves) == plain_search(puzzle)
            compared.append(len(solution.moves))
    assert len(compared) > 10 and max(compared) == 10 - robots


@pytest.mark.slow
def test_a_target_one_straight_slide_away_needs_a_turn_and_little_work():
    cases = 0
    for seed in range(4):
        board, robots, *_ = random_puzzle(seed)
        for target in (each for each in board.targets if each.colour == "red"):
            for side in STEPS:
                path = [cell for cell in board.paths[target.cell][side][:1] if cell not in robots]
                if path:
                    puzzle = Puzzle(board, (path[0], *robots[1:]), target)
                    assert len(solve(puzzle._replace(must_turn=False)).moves) == 1
                    # The limit is on positions, so this holds on any machine.
                    solution = solve(puzzle, megabytes=20)
                    assert solution.optimal and len(solution.moves) > 1
                    assert puzzle.is_solved_by(solution.moves)
                    cases += 1
    assert cases > 25


@pytest.mark.slow
def test_at_a_limit_it_reports_what_it_has_proved():
    puzzle = random_puzzle(117)
    limited = solve(puzzle, megabytes=1)
    assert not limited.optimal
    assert 1 < limited.lower_bound <= 13
    assert limited.moves is None or (
        len(limited.moves) >= 13 and puzzle.is_solved_by(limited.moves)
    )
    assert not solve(puzzle, cancelled=lambda: True).optimal


def test_unreachable_targets_are_proved_so():
    box = [wall_beside(17, side) for side in "NESW"]
    assert solve(Puzzle(Board(box, []), (40, 41, 42, 43), Target("red", 17)))[:2] == (None, True)
    # Red is alone in a three by three room, and nothing can stop it in the middle.
    room = [(2 + 16 * n, "E") for n in range(3)] + [(32 + n, "S") for n in range(3)]
    cells = [wall_beside(cell, side) for cell in (90, 92, 94) for side in "NESW"]
    assert solve(Puzzle(Board(room + cells, []), (0, 90, 92, 94), Target("red", 17)))[:2] == (
        None,
        True,
    )
