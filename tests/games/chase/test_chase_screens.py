"""What the chase games show and say."""

from itertools import pairwise

import pytest

from robots.crt import Click, Frame, Line, Style, find
from robots.crt.draw.abilities import ALL_ABILITIES, Abilities
from robots.crt.draw.cheapest import with_moves
from robots.crt.draw.controls import Controls, Effort
from robots.crt.draw.steps import BelievedScreen, Plan
from robots.games import catalog
from robots.games.chase import referee as referees
from robots.games.chase.board import Position, bitboard
from robots.games.chase.bot import ChaseBot
from robots.games.chase.variants import VARIANTS
from tests.support.contrast import faint_text
from tests.support.oracle import GameOracle
from tests.support.session import HeadlessSession


def playing(game, **details):
    session = HeadlessSession(**details)
    session.begin(catalog.find(game))
    return session


def set_up(game, slow=(), fast=(), obstacles=(), **details):
    """The player is at (5, 5), and one robot is far away."""
    session = playing(game, **details)
    match, cell = session.match, session.match.rules.field.cell
    sets = (bitboard(cell(*at) for at in group) for group in ([*slow, (12, 12)], fast, obstacles))
    match.state = match.state._replace(position=Position(cell(5, 5), *sets), fresh=False)
    return session


def styles_in(frame):
    return {style for row in range(frame.rows) for style in frame.row(row).styles}


def near(session, down, across):
    frame = session.frame()
    return frame.cell(frame.cursor[0] + down, frame.cursor[1] + across)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "pieces", "key", "words"),
    [
        ("cpm", {"obstacles": [(5, 6)]}, "k", "You died: you stepped on a mine"),
        ("cpm", {"obstacles": [(5, 6)], "slow": [(5, 7)]}, "k", "You died: a robot caught you"),
        ("cpm", {"slow": [(5, 6)]}, "k", "You died: you ran into a robot"),
        ("cpm", {"slow": [(5, 6)]}, "j", "You died: a robot caught you"),
        ("gnome", {"fast": [(5, 7)]}, "j", "You died: caught by a fast robot"),
        ("cpm", {"slow": [(5, 8)], "obstacles": [(5, 7)]}, "j", "1 robot destroyed, +10"),
        ("unix", {"slow": [(4, 8), (6, 8)]}, "j", "2 robots destroyed, +20"),
        ("unix", {}, "t", "Teleported"),
        ("cyleth", {"slow": [(5, 6)]}, "s", "Screwdriver: 1 robot destroyed"),
        ("cyleth", {}, "s", "No robot in reach"),
    ],
)
@pytest.mark.parametrize("terminal", ["xterm-256color", "xterm"])
def test_what_happened_is_said_and_can_be_read(game, pieces, key, words, terminal):
    session = set_up(game, **pieces, terminal=terminal).press(key)
    assert words in session.text()
    assert faint_text(session.frame()) == []


def test_marks_show_where_it_happened_until_the_next_move():
    session = set_up("cpm", [(5, 8)], obstacles=[(5, 7)]).press("j")
    assert near(session, 0, 4).text == "x"
    assert near(session.press("j"), 0, 4).text == " "
    session = set_up("cyleth", [(5, 6)]).press("s")
    assert (near(session, 0, 1).text, near(session, 0, -1).text) == ("x", "~")
    assert session.press("f").frame().cell(6, 6).text == ":"
    session = set_up("gnome", fast=[(5, 9)], obstacles=[(5, 7), (9, 5)]).press("j")
    assert near(session, 0, 2).style != near(session, 4, 0).style


def test_a_line_gets_the_words_but_no_decoration():
    line = {"terminal": "vt100", "line": Line("port", 115200)}
    frame = set_up("cyleth", [(5, 6)], **line).press("s").frame()
    assert "Screwdriver" in frame.lines()[-1]
    assert "~" not in "".join(frame.lines())
    assert styles_in(frame) == {Style.PLAIN, Style.BOLD}


@pytest.mark.parametrize(
    ("terminal", "baud", "style"),
    [
        ("vt100", 9600, Style.BOLD),
        ("vt131", 9600, Style.BOLD),
        ("vt220", 115200, Style.BOLD),
        ("vt100", 4800, Style.PLAIN),
        ("adm3a", 9600, Style.PLAIN),
    ],
)
def test_robots_are_bold_on_a_line_where_that_is_cheap(terminal, baud, style):
    line = {"terminal": terminal, "line": Line("port", baud)}
    session = set_up("cpm", [(5, 8)], obstacles=[(5, 3)], **line)
    assert (near(session, 0, 6), near(session, 0, -4)) == (("%", style), ("*", Style.PLAIN))


@pytest.mark.parametrize("terminal", ["xterm-256color", "xterm"])
def test_a_mine_and_a_heap_differ_on_a_plain_ground(terminal):
    cpm, unix = (set_up(game, obstacles=[(5, 6)], terminal=terminal) for game in ("cpm", "unix"))
    mine, heap = near(cpm, 0, 2), near(unix, 0, 1)
    assert mine.text == heap.text == "*"
    assert mine.style != heap.style
    assert len(set(cpm.frame().row(1).styles[1:78])) == 1
    state = cpm.match.state
    cpm.match.state = state._replace(position=state.position._replace(obstacles=0))
    assert near(cpm, 0, 2) == near(cpm, 1, 2)


def standard_field(game, screen, abilities):
    """The view, state and frame of a game that was dealt for 24x80, on a larger screen."""
    oracle, frame = GameOracle(game), Frame(*screen)
    view = catalog.find(game).view(oracle.rules, abilities)
    view.draw(frame, oracle.state)
    return view, oracle.state, frame


@pytest.mark.parametrize(
    ("screen", "abilities", "box"),
    [
        ((30, 100), ALL_ABILITIES, (23, 79)),
        ((30, 170), ALL_ABILITIES, (23, 79)),
        ((50, 160), ALL_ABILITIES, (44, 154)),
        ((50, 160), Abilities(), (44, 154)),
        ((70, 250), ALL_ABILITIES, (65, 230)),
        ((50, 160), Abilities(slow=True), (23, 79)),
    ],
)
def test_a_standard_field_is_centred_and_grows_unless_on_a_line(screen, abilities, box):
    lines = standard_field("cpm", screen, abilities)[2].lines()
    rows = [number for number, line in enumerate(lines) if "#" in line]
    left, right = lines[rows[1]].index("#"), lines[rows[1]].rindex("#")
    assert (len(rows), right + 1 - left) == box
    assert (rows[0], left) == ((screen[0] - box[0]) // 2, (screen[1] - box[1]) // 2)


@pytest.mark.parametrize("screen", [(50, 160), (50, 130), (70, 250)])
def test_clicks_and_the_panel_work_with_larger_cells(screen):
    view, state, frame = standard_field("cyleth", screen, ALL_ABILITIES)
    lines = frame.lines()
    tile = [
        (row, column)
        for row in range(frame.rows)
        for column, style in enumerate(frame.row(row).styles)
        if style == frame.cell(*frame.cursor).style
    ]
    walls = frame.place_at(*frame.cursor)
    tile = [(row - walls.top, column - walls.left) for row, column in tile]
    assert {view.move_at(Click(*spot), state) for spot in tile} == {"stay"}
    (top, left), (bottom, right) = tile[0], tile[-1]
    assert view.move_at(Click(top - 1, left - 1), state) == "nw"
    assert view.move_at(Click(bottom + 1, right + 1), state) == "se"
    row = next(number for number, line in enumerate(lines) if "s Sonic Screwdriver" in line)
    assert frame.place_at(row, lines[row].index("Sonic")).keys == ("s",)


@pytest.mark.parametrize("game", ["cpm", "unix"])
def test_a_turn_in_a_window_is_not_taken_for_a_scroll_or_a_shift(game):
    controls, oracle = Controls(find("xterm-256color")), GameOracle(game, level=2)
    controls.effort = Effort(short_motions=False)
    view, frames = catalog.find(game).view(oracle.rules, ALL_ABILITIES), []
    for _ in range(4):
        frames.append(Frame(50, 160))
        view.draw(frames[-1], oracle.state)
        frames[-1].erase_from(47, 0)  # The news may well shift.
        oracle.step()
    for old, new in pairwise(frames):
        assert with_moves(Plan(controls, BelievedScreen(old), True), new) is None


def test_a_hint_marks_the_cell_that_it_names():
    session = set_up("cpm", [(5, 6)], obstacles=[(5, 3), (9, 9)])
    frame = session.press("a").frame()
    assert frame.cell(*frame.cursor).text == "o"
    key = session.text().split("(")[-1][0]
    assert session.press(key).frame().cursor == frame.cursor


@pytest.mark.parametrize("size", [(24, 80), (30, 100), (50, 160)])
@pytest.mark.parametrize("game", VARIANTS)
@pytest.mark.slow
def test_a_click_beside_the_player_steps_there(game, size):
    session = set_up(game, size=size)
    row, column = session.frame().cursor
    session.press(Click(row, column + 5))
    assert session.match.last_move == "e"
    assert faint_text(session.frame()) == []
    assert "Today's puzzle" in session.click("o menu").text()


@pytest.mark.parametrize("game", ["bsd", "gnome", "minefield"])
def test_a_fixed_field_grows_and_is_centred(game):
    walls = [line for line in playing(game, size=(50, 160)).frame().lines() if "#" in line]
    left, right = walls[0].index("#"), 159 - walls[0].rindex("#")
    assert abs(left - right) <= 1
    assert 160 - left - right >= 2 * VARIANTS[game].size[1]


def test_a_long_search_for_a_fair_deal_counts_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(ChaseBot, "holds_a_win", lambda self, state: False)
    monkeypatch.setattr(referees, "_DEALING_SECONDS", -1)
    session = playing("cpm", options={"fair": True})
    assert "Deals tried: 3" in session.wait().wait().text()
    assert "Round 1" in session.click("Press Return").text()
    assert session.scenes[-1].deadline() is None
    assert session.press(" ").match.last_move == "relocate"


@pytest.mark.parametrize("game", catalog.NAMES)
def test_a_replay_offers_its_help_once(game):
    session = playing(game)
    session.match.play("hint")
    assert session.press("o", "r", "a").text().count("help") == 1
    session.close()
