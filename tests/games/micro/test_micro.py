import itertools
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.cli.solve import board_text
from robots.engine.rules import Refused, Setup, SetupError
from robots.games import catalog
from robots.games.micro.board import CELLS, COLOURS, TILES, lay_tiles, links, routes_from
from robots.games.micro.editor import MicroEditor
from robots.games.micro.rules import MicroRulesV1, MicroRulesV2
from robots.games.micro.text import format_board, parse_board, parse_draft

TEXT = (Path(__file__).parents[2] / "samples/micro.txt").read_text()
BOARD = parse_board(TEXT)
# Each row is one colour and no column repeats a number, so no move leaves a row.
ISLANDS = "\n".join(
    " ".join(f"{c}{(n + r) % 6 + 1}" for n in range(6)) for r, c in enumerate(COLOURS)
)


def start(players=2, version=MicroRulesV1, **options):
    rules = version(Setup("micro", 1, 6, 6, {"players": ["x"] * players, "board": TEXT, **options}))
    return rules, rules.start()


def play(rules, state, *moves):
    for move in moves:
        state = rules.apply(state, move)
    return state


def win(rules, state, seat):
    route = rules.shortest(state)[1:]
    return play(
        rules, state, f"buzz {seat}", f"claim {len(route)}", *(f"go {cell}" for cell in route)
    )


@pytest.mark.parametrize("side", TILES)
@pytest.mark.slow
def test_our_tiles_connect_every_pair_in_every_arrangement(side):
    for order in itertools.permutations(range(4)):
        for turns in itertools.product(range(4), repeat=4):
            # Moves are reversible, so reaching all from one cell connects every pair.
            assert set(
                routes_from(lay_tiles(side, list(zip(order, turns, strict=True))), "W1")
            ) == set(CELLS)


def test_routes_are_legal_and_as_short_as_floyd_warshall_says():
    def linked(a, b):
        (r, c), (s, d) = divmod(BOARD.index(a), 6), divmod(BOARD.index(b), 6)
        return (r == s or c == d) and (a[0] == b[0] or a[1] == b[1])

    far = {(a, b): 0 if a == b else 1 if linked(a, b) else 99 for a in CELLS for b in CELLS}
    for via, a, b in itertools.product(CELLS, repeat=3):
        far[a, b] = min(far[a, b], far[a, via] + far[via, b])
    for a in CELLS:
        for b, route in routes_from(BOARD, a).items():
            assert len(route) - 1 == far[a, b]
            assert all(itertools.starmap(linked, itertools.pairwise(route)))


def test_a_longer_route_counts_if_it_is_as_announced():
    rules, state = start()
    route = [links(BOARD)[state.start][0], *rules.shortest(state)]
    state = play(rules, state, "buzz 1", f"claim {len(route)}", *(f"go {cell}" for cell in route))
    assert state.chips == (0, 1)
    assert rules.apply(state, "next").start == state.target


def test_a_wrong_answer_pays_the_first_of_the_poorest():
    rules, state = start(4, timer=2)
    state = play(rules, state._replace(chips=(2, 1, 0, 0)), "buzz 0", "claim 5", "tick", "tick")
    assert (state.verdict, state.chips) == ("late", (1, 1, 1, 0))


def test_an_illegal_step_is_refused():
    rules, state = start()
    with pytest.raises(Refused, match="does not lead"):
        play(rules, state, "buzz 0", "claim 2", f"go {state.start}")


@pytest.mark.parametrize(
    ("version", "options", "fails"),
    [
        (MicroRulesV2, {}, True),
        (MicroRulesV2, {"practice": True}, False),
        (MicroRulesV1, {}, False),
    ],
)
def test_a_forbidden_step_costs_a_chip_only_in_version_2(version, options, fails):
    rules, state = start(version=version, **options)
    state = play(rules, state._replace(chips=(1, 0)), "buzz 0", "claim 2")
    for cell in {*CELLS} - {state.start, *links(BOARD)[state.start]}:
        if fails:
            after = rules.apply(state, f"go {cell}")
            assert (after.verdict, after.forbidden, after.chips) == ("wrong", cell, (0, 1))
        else:
            with pytest.raises(Refused, match="does not lead"):
                rules.apply(state, f"go {cell}")
    with pytest.raises(Refused, match="there already"):
        rules.apply(state, f"go {state.start}")


@pytest.mark.parametrize(("hints", "points"), [(0, 10), (3, 7), (20, 1)])
def test_hints_cost_points_in_their_own_puzzle(hints, points):
    rules, state = start(1, MicroRulesV2, solo=True)
    state = play(rules, state, *["advice"] * hints, *(f"go {c}" for c in rules.shortest(state)[1:]))
    assert (state.points, rules.apply(state, "next").hints) == (points, 0)


@pytest.mark.parametrize("expert", [False, True])
def test_following_the_hints_meets_a_claim_longer_than_need_be(expert):
    rules, state = start(version=MicroRulesV2, expert=expert, least=3)
    shortest = len(rules.shortest(state)) - 1
    assert rules.remaining_route(play(rules, state, "buzz 0", f"claim {shortest - 1}")) == []
    state = play(rules, state, "buzz 0", f"claim {shortest + 4}")
    while state.phase == "show":
        state = rules.apply(state, f"go {rules.remaining_route(state)[1]}")
    assert state.verdict == "right"


@given(st.lists(st.sampled_from([*CELLS, *[""] * 20]), min_size=36, max_size=36).map(tuple))
def test_any_draft_reads_back_and_is_faulted_unless_it_is_a_board(draft):
    assert parse_draft(format_board(draft)) == draft
    assert bool(MicroEditor().fault(draft)) == ({*draft} != {*CELLS})


@pytest.mark.parametrize(
    ("name", "chips", "points"), [("micro-2", (0, 2), 0), ("micro-2-solo", (0,), 19)]
)
def test_games_saved_under_version_2_replay(name, chips, points):
    *_, (_, match) = catalog.replay(Path(__file__).parents[2] / f"samples/recordings/{name}.game")
    assert (match.ended, match.state.chips, match.state.points) == (True, chips, points)


def test_the_game_also_ends_when_the_chips_run_out():
    rules, state = start(8)
    for number in range(25):
        assert not rules.is_over(state)
        state = rules.apply(win(rules, state, number % 8), "next")
    assert (state.phase, state.chips) == ("over", (4, 3, 3, 3, 3, 3, 3, 3))


def test_the_expert_route_must_visit_its_cell():
    rules, state = start(expert=True)
    while state.via in (direct := routes_from(BOARD, state.start)[state.target]):
        state = play(rules, state, "pass", "next")
    assert win(rules, state, 0).verdict == "right"
    moves = f"claim {len(direct) - 1}", *(f"go {cell}" for cell in direct[1:])
    assert play(rules, state, "buzz 0", *moves).verdict == "wrong"


def test_an_unreachable_target_is_rolled_again():
    rules, state = start(board=ISLANDS)
    rerolled = []
    for _ in range(9):
        assert state.start[0] == state.target[0]
        rerolled.append(state.rerolled)
        state = play(rules, state, "pass", "next")
    assert any(rerolled)


@pytest.mark.parametrize(
    "text",
    [
        TEXT.lower(),
        re.sub(r"(\w)(\d)", r"\2\1", TEXT),
        re.sub(r"(\w)(\d)", lambda m: f"{COLOURS[m[1]]} {m[2]}", TEXT),
        re.sub(r"(\w)(\d)", lambda m: f"{m[2]} {COLOURS[m[1]].title()},", TEXT),
        TEXT.replace(" ", "\t"),
        TEXT.replace(" ", ";"),
        "\ufeffMy board 2, with W6 in it\r\n\r\n" + TEXT.replace("\n", "\r\n\r\n"),
    ],
    ids=range(7),
)
def test_boards_as_people_type_them(tmp_path, text):
    (tmp_path / "board").write_bytes(text.encode())
    assert board_text("micro", tmp_path / "board") == TEXT.strip()


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (
            BOARD[0],
            rf"{BOARD[0]} is at row 1, column 1 .* again at row 2, column 2 .*missing: {BOARD[7]}",
        ),
        ("X9", r"row 2, column 2 \(line 2\): 'X9' is no cell"),
        ("", f"row 2 .* has 5 cells.*missing: {BOARD[7]}"),
    ],
)
def test_a_faulty_cell_is_named_with_its_place(new, message):
    with pytest.raises(SetupError, match=message):
        parse_board(TEXT.replace(BOARD[7], new))


@pytest.mark.slow
@given(st.permutations(CELLS))
def test_any_board_reads_back(cells):
    assert parse_board(format_board(tuple(cells))) == tuple(cells)


@pytest.mark.slow
@pytest.mark.parametrize("filler", [" ", "a", "1", "a 1 "])
def test_a_long_line_is_passed_over(filler):
    assert parse_board(filler * (500_000 // len(filler)) + "\n" + TEXT) == BOARD


@pytest.mark.parametrize("expert", [False, True])
@pytest.mark.parametrize("least", [4, 30])
@pytest.mark.slow
def test_no_long_puzzle_is_set_twice_in_either_direction(least, expert):
    rules, state = start(version=MicroRulesV2, least=least, expert=expert)
    tasks, lengths = set(), []
    for _ in range(20):
        tasks.add((frozenset((state.start, state.target)), state.via))
        lengths.append(len(rules.shortest(state)) - 1)
        state = play(rules, state, "pass", "next")
    assert len(tasks) == 20
    assert min(lengths) >= least or lengths == sorted(lengths, reverse=True)
