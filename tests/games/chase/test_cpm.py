"""cpm plays as the 1984 program does, and keeps its earlier rules only for old saves."""

import hashlib
import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import original
from robots.crt import Click, Line
from robots.engine import scores
from robots.engine.rules import Refused, Setup
from robots.games import catalog
from robots.games.chase.autoplay import Autopilot
from robots.games.chase.board import StraightStepPlayfield, bitboard, nearest_step
from robots.games.chase.bot import ChaseBot, search
from robots.games.chase.rules import events_of
from tests.support.screens import run
from tests.support.session import HeadlessSession

CPM = catalog.find("cpm")
RESULTS = {"playing": "on", "cleared": "won", "collision": "robot"}


def playing(**details):
    session = HeadlessSession(**details)
    session.begin(CPM)
    return session


def test_every_recorded_turn_is_reproduced():
    turns = 0
    for record in original.recorded_rounds():
        rules, state = original.dealt(record)
        assert CPM.field_size(record["screen"]) == tuple(record["field"])
        counts = len(record["robots"]), 0, len(record["mines"])
        assert rules.population(record["round"]) == counts
        for turn in record["turns"]:
            before = state
            try:
                state = rules.apply(state, original.MOVES[turn["key"]])
                outcome = events_of(rules, state).death or state.phase
            except Refused:
                outcome = "refused"
            assert RESULTS.get(outcome, outcome) == turn["result"]
            if outcome in ("playing", "cleared"):
                gone = before.position.obstacles ^ state.position.obstacles
                for cells, key in ((state.position.slow, "robots"), (gone, "mines_gone")):
                    assert rules.field.places(cells) == sorted(map(tuple, turn[key]))
            turns += 1
    assert turns == 2255


@pytest.mark.slow
@given(
    st.sets(st.tuples(st.integers(0, 6), st.integers(0, 8))), st.integers(0, 6), st.integers(0, 8)
)
def test_stepping_all_at_once_equals_stepping_each(robots, row, column):
    field, each = StraightStepPlayfield(7, 9), []
    robots -= {(row, column)}
    for r, c in robots:
        down, across = nearest_step(row - r, column - c)
        each.append(field.cell(r + down, c + across))
    expected = bitboard(each), bitboard(cell for cell in each if each.count(cell) > 1)
    cells = bitboard(field.cell(*robot) for robot in robots)
    assert field.step(cells, field.cell(row, column)) == expected


@pytest.mark.parametrize(("field", "robots"), [((57, 64), 396), ((80, 100), 400), ((5, 5), 4)])
def test_the_most_robots(field, robots):
    state = catalog.new_match(Setup("cpm", 1, *field, {"level": 999})).state
    assert state.position.slow.bit_count() == robots


@pytest.mark.parametrize(
    ("window", "field", "box"),
    [
        ((12, 32), (9, 14), (11, 31)),
        ((16, 32), (13, 14), (15, 31)),
        ((24, 80), (21, 38), (23, 79)),
        ((40, 120), (37, 58), (39, 119)),
        ((60, 132), (57, 64), (59, 131)),
        ((44, 156), (41, 64), (43, 131)),
        ((45, 156), (21, 38), (44, 154)),
        ((50, 200), (23, 49), (48, 198)),
        ((40, 240), (18, 59), (38, 238)),
        ((100, 400), (48, 99), (98, 398)),
    ],
)
def test_the_field_fills_a_window(window, field, box):
    session = playing(size=window)
    walls = [line.strip() for line in session.frame().lines() if "#" in line]
    assert (session.match.setup[2:4], (len(walls), len(walls[0]))) == (field, box)
    assert walls[0] == walls[-1] == "#" * box[1]


def test_a_line_and_a_given_size_get_the_originals_field():
    assert playing(size=(50, 200), line=Line("port", 115200)).match.setup[2:4] == (47, 64)
    assert playing(size=(50, 200), options={"size": "50x200"}).match.setup[2:4] == (47, 64)


def test_on_a_terminal_the_pieces_stand_where_the_originals_did():
    session = playing(terminal="adm3a", line=Line("port", 9600), options={"level": 5})
    lines, (player, robots, _, mines) = session.frame().lines(), session.match.state.position
    for char, cells in (("$", 1 << player), ("%", robots), ("*", mines)):
        places = session.match.rules.field.places(cells)
        assert {lines[row + 1][2 * column + 2] for row, column in places} == {char}
    assert lines[0] == lines[22] == "#" * 79 + " "


@pytest.mark.parametrize(("down", "across", "move"), [(1, 3, "e"), (2, 3, "se"), (-3, 1, "n")])
def test_a_click_steps_as_a_robot_would(down, across, move):
    session = playing()
    match = session.match
    position = match.state.position._replace(player=match.rules.field.cell(10, 10), obstacles=0)
    match.state = match.state._replace(position=position)
    row, column = session.frame().cursor
    assert session.press(Click(row + down, column + 2 * across)).match.last_move == move


def test_a_hint_backtracks_to_a_real_win():
    matches = (catalog.new_match(Setup("cpm", n, 57, 64, {"level": 3})) for n in range(99))
    match = next(m for m in matches if not search(m.rules.physics, m.state.position, 8).wins)
    bot = ChaseBot(match.rules.physics)
    while match.state.phase == "playing":
        advice = bot.advise(match.state, seconds=math.inf)
        assert advice.wins
        match.play(advice.move)
    assert match.state.phase == "cleared"


@pytest.mark.exhaustive
def test_the_bot_reaches_round_14_in_95_of_100_games():
    reached = 0
    for seed in range(100):
        match = catalog.new_match(Setup("cpm", seed, 21, 38, {}))
        pilot = Autopilot(match.rules)
        while not match.over and match.state.level < 14:
            match.play(pilot.choose(match.state))
        reached += not match.over
    assert reached >= 95


@pytest.mark.exhaustive_except("vt100")
@pytest.mark.parametrize("name", original.TARGETS)
def test_a_turn_costs_fewer_bytes_than_the_originals_and_ncurses(ncurses_term, name):
    turn, (over_original, over_ncurses) = original.turn_bytes(name), original.TARGETS[name]
    assert turn.ours / turn.original <= over_original
    assert turn.ours / turn.ncurses <= over_ncurses


# The digest is that of the release that had only version 1 of the rules.
@pytest.mark.parametrize("version", [1, 2])
def test_the_earlier_rules_deal_as_they_did(version):
    deals = hashlib.sha256()
    for field, level in itertools.product([(21, 78), (21, 38), (9, 30)], [1, 5, 40]):
        match = catalog.new_match(Setup("cpm", level, *field, {"level": level}), version=version)
        deals.update(match.rules.fingerprint(match.state))
    assert deals.hexdigest().startswith("77710917a697")


@pytest.mark.in_process
def test_an_old_save_has_its_own_instructions_and_table_and_the_next_game_is_new():
    session = HeadlessSession()
    session.resume(catalog.new_match(Setup("cpm", 1, 21, 38, {}), "old", version=2).autosave())
    assert "Saved with earlier rules" in session.text()
    assert "diagonally if it can" in " ".join(session.press("?").text().split())
    session.press("q")
    for heading in ("scores, earlier rules:", "scores, assisted or custom:"):
        while not session.match.over:
            session.press("enter" if session.match.state.phase == "cleared" else "j")
        assert heading in session.press("enter").text()
        assert session.press("y").match.rules_version == 3
    assert len(scores.load()) == 2
    headings = [line for line in run("cpm-robots", "scores").stdout.splitlines() if "CP/M" in line]
    assert headings == ["ROBOTS for CP/M, assisted or custom", "ROBOTS for CP/M, earlier rules"]
    session.close()
