import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.engine.rules import Refused, Setup
from robots.games.chase.board import Playfield, Position, bitboard
from robots.games.chase.rules import ChaseRules, ChaseState


class Picture:
    """A game set up from rows of `$ % & *` and dots, separated by slashes."""

    def __init__(self, game, picture, options=None, **state):
        rows = picture.split("/")
        self.height, self.width = len(rows), len(rows[0])
        self.rules = ChaseRules(
            Setup(game, 1, max(5, self.height), max(5, self.width), options or {})
        )
        cell = self.rules.field.cell
        found = [
            [
                cell(r, c)
                for r, row in enumerate(rows)
                for c, char in enumerate(row)
                if char == piece
            ]
            for piece in "$%&*"
        ]
        self.state = ChaseState(Position(found[0][0], *map(bitboard, found[1:])), 1, **state)

    def play(self, *moves):
        for move in moves:
            self.state = self.rules.apply(self.state, move)
            while self.state.waiting:
                self.state = self.rules.apply(self.state, "wait")
        return self.state

    def __str__(self):
        player, *sets = self.state.position
        pieces = {player: "$"}
        for cells, char in zip(sets, "%&*", strict=True):
            pieces = {
                self.rules.field.cell(*p): char for p in self.rules.field.places(cells)
            } | pieces
        return "/".join(
            "".join(pieces.get(self.rules.field.cell(r, c), ".") for c in range(self.width))
            for r in range(self.height)
        )


@pytest.mark.slow
@given(
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 7))), st.integers(0, 5), st.integers(0, 7)
)
def test_stepping_all_at_once_equals_stepping_each(robots, row, column):
    field = Playfield(6, 8)
    each = [
        field.cell(r + (row > r) - (row < r), c + (column > c) - (column < c)) for r, c in robots
    ]
    expected = bitboard(each), bitboard(cell for cell in each if each.count(cell) > 1)
    assert (
        field.step(bitboard(field.cell(*robot) for robot in robots), field.cell(row, column))
        == expected
    )


@pytest.mark.parametrize(
    ("game", "before", "move", "after", "phase", "score"),
    [
        ("cpm", "$..*%/.....", "stay", "$..../.....", "cleared", 10),
        ("cpm", "$...%/....%", "stay", "$..%./...%.", "playing", 0),
        ("cpm", "$.%../..%..", "stay", "$..../.....", "cleared", 20),
        ("cpm", "$*..%/.....", "e", ".$..%/.....", "dead", 0),
        ("cpm", "$%.../.....", "e", ".$.../.....", "dead", 0),
        ("unix", "$...%/....%", "stay", "$..*./.....", "cleared", 20),
        ("unix", "$..*%/.....", "stay", "$..*./.....", "cleared", 10),
        ("unix", "%$%../.....", "stay", ".$.../.....", "dead", 0),
        ("cyleth", "%$%.%/.....", "sonic", ".$..%/.....", "playing", 20),
        ("minefield", "$...%/....%", "tick", "$..%./.....", "playing", 0),
        ("minefield", "$..*%/.....", "tick", "$..*./.....", "won", 10),
        ("minefield", "$...%/.....", "e", ".$..%/.....", "playing", 0),
        ("bsd", "$.*.%/.....", "wait", "$.*../.....", "cleared", 11),
        ("gnome", "$...&/.....", "stay", "$.&../.....", "playing", 0),
        ("gnome", "$..*&/.....", "stay", "$..*./.....", "cleared", 20),
        ("gnome", "$..%&/.....", "stay", "$.*../.....", "cleared", 30),
        ("gnome", "$.&../.....", "stay", "$..../.....", "dead", 0),
        ("gnome", "$*%../.....", "e", ".$*../.....", "cleared", 20),
    ],
)
def test_a_turn(game, before, move, after, phase, score):
    picture = Picture(game, before)
    picture.state = picture.state._replace(sonic_charges=1)
    state = picture.play(move)
    assert (str(picture), state.phase, state.score) == (after, phase, score)


@pytest.mark.parametrize(
    ("game", "picture", "move", "message"),
    [
        ("cpm", "$...%", "w", "wall"),
        ("cpm", "$...%", "teleport", "Not in this game"),
        ("unix", "$*..%", "e", "heap"),
        ("gnome", "$**.%", "e", "heap"),
        ("gnome", "%..$*", "e", "heap"),
        ("gnome-safe", "$*..%", "e", "heap"),
        ("gnome", "$...%", "safe", "No safe teleports left"),
        ("cyleth", "$...%", "fast", "No fast teleports left"),
        ("cyleth", "$%...", "sonic", "No sonic charges left"),
        ("minefield", "$...%", "se", "No diagonals"),
        ("bsd", "$%.../%%...", "stay", "fatal"),
    ],
)
def test_refused(game, picture, move, message):
    with pytest.raises(Refused, match=message):
        Picture(game, picture).play(move)


def test_a_safe_teleport_with_no_safe_cell_is_refused():
    with pytest.raises(Refused, match="no safe place"):
        Picture("gnome", "$..../...../..&../...../.....", safe_teleports=1).play("safe")


def test_a_safe_teleport_is_always_survived():
    for draws in range(40):
        picture = Picture(
            "gnome", "$......./.&....../......%./......../........", safe_teleports=1, draws=draws
        )
        assert picture.play("safe")[2:].count("playing") == 1


def test_safe_refuses_death_only_while_there_is_a_way_out():
    for game, move in (("cpm", "stay"), ("gnome", "wait")):
        with pytest.raises(Refused, match="fatal"):
            Picture(game, ".$%..", {"safe": True}).play(move)
    assert Picture("cpm", "$%.../%%...", {"safe": True}).play("stay").phase == "dead"


def test_waiting_earns_safe_teleports_up_to_ten():
    def earned(game, held):
        return Picture(game, "$.*.&/..*.%", safe_teleports=held).play("wait").safe_teleports

    assert (earned("gnome", 0), earned("gnome-nightmare", 0), earned("gnome", 9)) == (3, 1, 10)


def test_a_fast_teleport_moves_no_robot_and_levels_bring_supplies():
    picture = Picture("cyleth", "$%...", fast_teleports=2, sonic_charges=1)
    robots = picture.state.position.slow
    assert picture.play("fast").position.slow == robots
    picture.state = picture.state._replace(phase="cleared")
    state = picture.play("next")
    assert (state.level, state.fast_teleports, state.sonic_charges) == (2, 4, 2)


@pytest.mark.parametrize(
    ("game", "options", "counts"),
    [
        ("cpm", {"level": 1}, (1, 0, 4)),
        ("cpm", {"level": 99}, (192, 0, 768)),
        ("unix", {"level": 3}, (125, 0, 0)),
        ("unix", {"level": 999}, (546, 0, 0)),
        ("unix", {"level": 3, "growth": "linear"}, (15, 0, 0)),
        ("bsd", {"level": 7}, (40, 0, 0)),
        ("minefield", {}, (4, 0, 20)),
        ("gnome-nightmare", {"level": 2}, (4, 16, 0)),
    ],
)
def test_a_deal(game, options, counts):
    player, *sets = ChaseRules(Setup(game, 1, 21, 78, options)).start().position
    assert tuple(cells.bit_count() for cells in sets) == counts
    assert (sets[0] | sets[1] | sets[2] | 1 << player).bit_count() == sum(counts) + 1


@pytest.mark.parametrize("race", [True, False])
def test_only_in_a_race_is_the_next_deal_the_same_after_a_teleport(race):
    rules = ChaseRules(Setup("unix", 1, 21, 60, {"race": race}))
    states = rules.start(), rules.apply(rules.start(), "teleport")
    one, other = (rules.apply(state._replace(phase="cleared"), "next") for state in states)
    assert (one.position == other.position) == race


def test_a_race_can_still_be_dealt_again():
    rules = ChaseRules(Setup("cpm", 1, 21, 60, {"race": True}))
    assert rules.apply(rules.start(), "redeal").position != rules.start().position
