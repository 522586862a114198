from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.engine.rules import Refused, Setup, SetupError
from robots.games.ricochet.board import (
    ANY,
    CENTRE,
    COLOURS,
    Board,
    Target,
    random_puzzle,
    wall_beside,
)
from robots.games.ricochet.rules import RicochetRulesV2
from robots.games.ricochet.solver import solve
from robots.games.ricochet.text import Diagram, format_diagram, parse_diagram

TEXT = (Path(__file__).parents[2] / "samples/ricochet.txt").read_text()


def start(**options):
    rules = RicochetRulesV2(
        Setup("ricochet", 1, 16, 16, {"players": ["a", "b", "c"], "timer": 2, **options})
    )
    return rules, rules.start()


def play(rules, state, *moves):
    for move in moves:
        state = rules.apply(state, move)
    return state


def solution(rules, state):
    return [f"go {robot} {way}" for robot, way in solve(rules.puzzle(state)).moves]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_boards_have_17_targets_in_corners_and_survive_printing(seed):
    board, robots, target, *_ = random_puzzle(seed, 4 + seed % 2)
    assert sorted(Counter(each.colour for each in board.targets).values()) == [1, 4, 4, 4, 4]
    for _, cell in board.targets:
        assert [sum(board.is_walled(cell, side) for side in axis) for axis in ("NS", "EW")] == [
            1,
            1,
        ]
    read = parse_diagram(format_diagram(Diagram(board, robots, target)))
    assert (read.board.walls, read.board.targets, *read[1:]) == (
        board.walls,
        board.targets,
        robots,
        target,
    )


def test_the_lowest_and_earliest_bid_shows_first_and_then_the_next():
    rules, state = start()
    state = play(rules, state, "tick", "bid 0 30", "bid 2 20", "tick", "bid 1 20")
    with pytest.raises(Refused, match="only lower"):
        rules.apply(state, "bid 2 21")
    state = play(rules, state, "tick", "go 0 S", "pass")
    assert (state.bids, state.route) == (((20, 1), (30, 0)), ())
    won = play(rules, state, *solution(rules, state))
    assert won.chips == (0, 1, 0)
    assert rules.apply(won, "next").robots == rules.puzzle(won).after(won.route) != state.robots


def test_a_route_may_not_exceed_its_bid():
    rules, state = start()
    moves = solution(rules, state)
    with pytest.raises(Refused, match="No moves left"):
        play(rules, state, f"bid 0 {len(moves) - 1}", "tick", "tick", *moves)


@pytest.mark.slow
def test_the_game_ends_with_the_last_chip():
    rules, state = start()
    while not rules.is_over(state):
        state = play(
            rules,
            state,
            f"bid {state.round % 3} 99",
            "tick",
            "tick",
            *solution(rules, state),
            "next",
        )
    assert state.chips == (5, 6, 6)


def test_a_walled_off_target_is_drawn_again():
    shut_in, free = Target("red", 17), Target("blue", 15)
    board = Board([wall_beside(17, side) for side in "NESW"], [shut_in, free])
    rules, state = start(board=format_diagram(Diagram(board, (40, 41, 42, 43), shut_in)))
    assert (rules.puzzle(state).target, board.targets[state.rerolled]) == (free, shut_in)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Y.", " .", "yellow robot is missing"),
        ("Y.", "R.", "R at N6 clashes with the one at O2"),
        ("Y.", "Q.", "line 4: 'Q' does not belong in O2"),
        ("Y.", "Y..", "line 4: row 2 has 49 characters"),
        ("at G14", "at G13", "one place"),
        ("Target: red", "Target: pink", "not 'pink'"),
        ("B2", "B22", "off the board"),
    ],
)
def test_a_fault_in_a_typed_board_is_named(old, new, message):
    with pytest.raises(SetupError, match=message):
        parse_diagram(TEXT.replace(old, new))


CELLS = st.sampled_from([cell for cell in range(256) if cell not in CENTRE])
TARGETS = st.builds(Target, st.sampled_from([*COLOURS[:4], ANY]), CELLS)


@given(
    st.lists(st.tuples(st.integers(0, 255), st.sampled_from("ES")), max_size=200),
    st.lists(CELLS, min_size=4, max_size=5, unique=True),
    st.lists(TARGETS, min_size=1, unique=True),
    st.sampled_from(["none", "apart", "under a robot"]),
)
@pytest.mark.slow
def test_any_layout_reads_back(walls, robots, targets, place):
    if place == "under a robot":
        targets[0] = targets[0]._replace(cell=robots[0])
    board = Board(walls, set(targets))
    target = None if place == "none" else targets[0]
    read = parse_diagram(format_diagram(Diagram(board, tuple(robots), target)))
    assert (read.robots, read.target) == (tuple(robots), target)
    assert set(read.board.targets) == set(targets)
    for way in "NESW":
        assert all(read.board.is_walled(n, way) == board.is_walled(n, way) for n in range(256))


@pytest.mark.parametrize("filler", [" ", "\t", "1", "a"], ids=repr)
@pytest.mark.slow
def test_a_long_line_is_passed_over(filler):
    layout = parse_diagram(filler * 500_000 + "?\n" + TEXT)
    assert format_diagram(layout) == format_diagram(parse_diagram(TEXT))


def test_a_hint_costs_a_point():
    rules, state = start(players=["a"], solo=True)
    route = solution(rules, state)
    assert play(rules, state, f"par {len(route)}", "advice", "advice", *route).points == 8


@pytest.mark.parametrize("solved", [True, False])
@pytest.mark.parametrize("no_turn", [True, False])
def test_a_lone_target_is_dealt_afresh(solved, no_turn):
    board = format_diagram(Diagram(Board([], []), (17, 90, 92, 94), Target("red", 0)))
    rules, first = start(players=["a"], solo=True, board=board, no_turn=no_turn)
    second = play(rules, first, "par 2", *(solution(rules, first) if solved else ["pass"]), "next")
    assert (second.phase, second.round) == ("deal", 2)
    assert second.robots[0] != 0
    assert second.robots != first.robots


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_the_way_on_counts_the_turns_already_made(seed):
    puzzle = random_puzzle(seed)
    moves = solve(puzzle).moves
    for done in range(1, len(moves)):
        rest = solve(puzzle.rest_after(moves[:done])).moves
        assert len(rest) == len(moves) - done
        assert puzzle.is_solved_by(moves[:done] + rest)
