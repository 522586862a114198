"""What the chase games show and say."""

import pytest

from robots.crt import Click, Line
from robots.games import catalog
from robots.games.chase import referee as referees
from robots.games.chase.bot import Chaser
from robots.games.chase.field import gather
from robots.games.chase.physics import Position
from robots.games.chase.variants import VARIANTS
from tests.support.contrast import faint_text
from tests.support.session import Sitting


def playing(game, **details):
    sitting = Sitting(**details)
    sitting.begin(catalog.find(game))
    return sitting


def set_up(game, slow=(), fast=(), obstacles=(), **details):
    """The player is at (5, 5), and one robot is far away."""
    sitting = playing(game, **details)
    match, cell = sitting.match, sitting.match.rules.field.cell
    sets = (gather(cell(*at) for at in group) for group in ([*slow, (12, 12)], fast, obstacles))
    match.state = match.state._replace(position=Position(cell(5, 5), *sets), fresh=False)
    return sitting


def near(sitting, down, across):
    frame = sitting.frame()
    return frame.cell(frame.cursor[0] + down, frame.cursor[1] + across)


@pytest.mark.parametrize(
    ("game", "pieces", "key", "words"),
    [
        ("cpm", {"obstacles": [(5, 6)]}, "k", "You died: you stepped on a mine"),
        ("cpm", {"slow": [(5, 6)]}, "k", "You died: you ran into a robot"),
        ("cpm", {"slow": [(5, 6)]}, "j", "You died: a robot caught you"),
        ("gnome", {"fast": [(5, 7)]}, "j", "You died: caught by a fast robot"),
        ("cpm", {"slow": [(5, 8)], "obstacles": [(5, 7)]}, "j", "1 robot destroyed, +10"),
        ("unix", {"slow": [(4, 8), (6, 8)]}, "j", "2 robots destroyed, +20"),
        ("unix", {}, "t", "Teleported"),
        ("cyleth", {"slow": [(5, 6)]}, "s", "Screwdriver: 1 robot destroyed"),
        ("cyleth", {}, "s", "Screwdriver: no robot in reach"),
    ],
)
@pytest.mark.parametrize("terminal", ["xterm-256color", "xterm"])
def test_what_happened_is_said_and_can_be_read(game, pieces, key, words, terminal):
    sitting = set_up(game, **pieces, terminal=terminal).press(key)
    assert words in sitting.text()
    assert faint_text(sitting.frame()) == []


def test_marks_show_where_it_happened_until_the_next_move():
    sitting = set_up("cpm", [(5, 8)], obstacles=[(5, 7)]).press("j")
    assert near(sitting, 0, 2).text == "x"
    assert near(sitting.press("j"), 0, 2).text == " "
    sitting = set_up("cyleth", [(5, 6)]).press("s")
    assert (near(sitting, 0, 1).text, near(sitting, 0, -1).text) == ("x", "~")
    assert sitting.press("f").frame().cell(6, 6).text == ":"
    sitting = set_up("gnome", fast=[(5, 9)], obstacles=[(5, 7), (9, 5)]).press("j")
    assert near(sitting, 0, 2).style != near(sitting, 4, 0).style


def test_a_line_gets_the_words_but_no_decoration():
    line = {"terminal": "vt100", "line": Line("port", 115200)}
    frame = set_up("cyleth", [(5, 6)], **line).press("s").frame()
    assert "Screwdriver" in frame.lines()[-1]
    assert "~" not in "".join(frame.lines())
    assert not any(any(frame.row(row).styles) for row in range(frame.rows))


def test_a_hint_marks_the_cell_that_it_names():
    sitting = set_up("cpm", [(5, 6)], obstacles=[(5, 3), (9, 9)])
    frame = sitting.press("a").frame()
    assert frame.cell(*frame.cursor).text == "o"
    key = sitting.text().split("(")[-1][0]
    assert sitting.press(key).frame().cursor == frame.cursor


@pytest.mark.parametrize("size", [(24, 80), (30, 100), (50, 160)])
@pytest.mark.parametrize("game", VARIANTS)
def test_a_click_beside_the_player_steps_there(game, size):
    sitting = set_up(game, size=size)
    row, column = sitting.frame().cursor
    sitting.press(Click(row, column + 5))
    assert sitting.match.last_move == "e"
    assert faint_text(sitting.frame()) == []
    assert "Today's puzzle" in sitting.click("o menu").text()


@pytest.mark.parametrize("game", ["bsd", "gnome", "minefield"])
def test_a_fixed_field_grows_and_is_centred(game):
    walls = [line for line in playing(game, size=(50, 160)).frame().lines() if "#" in line]
    left, right = walls[0].index("#"), 159 - walls[0].rindex("#")
    assert abs(left - right) <= 1
    assert 160 - left - right >= 2 * VARIANTS[game].size[1]


def test_a_long_search_for_a_fair_deal_counts_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(Chaser, "holds_a_win", lambda self, state: False)
    monkeypatch.setattr(referees, "_DEALING_SECONDS", -1)
    sitting = playing("cpm", options={"fair": True})
    assert "Deals tried: 3" in sitting.wait().wait().text()
    assert "Round 1" in sitting.click("Press Return").text()
    assert sitting.scenes[-1].deadline() is None
    assert sitting.press(" ").match.last_move == "relocate"


@pytest.mark.parametrize("game", catalog.NAMES)
def test_a_replay_offers_its_help_once(game):
    sitting = playing(game)
    sitting.match.play("hint")
    assert sitting.press("o", "r", "a").text().count("help") == 1
    sitting.close()
