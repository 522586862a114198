"""What the board games say and show around a round's end."""

import pytest

from robots.crt import Frame
from robots.crt.draw.abilities import Abilities
from robots.crt.widgets.theme import Theme
from robots.games import catalog
from robots.games.micro.board import CELLS, links
from robots.games.tabletop.dialog import Button, Dialog, button, draw_dialog, number_buttons
from robots.games.tabletop.layout import Area
from tests.support.session import HeadlessSession


def dealt(session):
    while session.match.state.phase == "deal":
        session.wait()
    return session


def begun(game, **options):
    session = HeadlessSession(options=options, seed=4)
    session.begin(catalog.find(game))
    return session.press("enter") if session.match.state.phase == "lay" else dealt(session)


@pytest.mark.parametrize("width", range(14, 60))
def test_no_button_runs_over_the_edge(width):
    buttons = [*number_buttons(range(8, 12)), button("right", "step"), Button("", "? for help", ())]
    frame = Frame(12, 80)
    draw_dialog(frame, Area(0, 0, 12, width), Dialog("", buttons=buttons), Theme(Abilities()))
    assert max(len(line.rstrip()) for line in frame.lines()) <= width
    assert "? for help" in "\n".join(frame.lines())


RICOCHET_ROUTE = "red left down right, yellow down, red down, yellow right, red up, yellow left up"


@pytest.mark.parametrize(
    ("line", "width", "shown"),
    [
        (f"Route (9): {RICOCHET_ROUTE}", 45, "Route (9): ... red up, yellow left up"),
        (f"Route (9): {RICOCHET_ROUTE}", 23, "Route (9)"),
        ("Shortest (7): R1 R4 G4 G2 B2 B6 W6 W3", 30, "Shortest (7): ... B2 B6 W6 W3"),
        ("No route found; it needs at least 21 moves", 23, "No route found; it..."),
    ],
)
def test_a_route_cut_to_one_row_keeps_its_label_and_its_last_moves(line, width, shown):
    frame = Frame(2, 80)
    draw_dialog(
        frame, Area(0, 0, 2, width), Dialog("Go on", route_lines=[line]), Theme(Abilities())
    )
    assert [row.rstrip() for row in frame.lines()] == [shown, "Go on"]


@pytest.mark.parametrize(
    ("game", "give_up", "length"), [("ricochet", ["p", "y"], 3), ("micro", ["p", "enter", "y"], 6)]
)
def test_a_second_try_hides_the_answer_and_says_how_to_stop(game, give_up, length):
    session = begun(game, solo=True).press(*give_up)
    while f"Shortest ({length})" not in session.text():
        session.wait()
    text = session.press("t").text()
    assert "Shortest" not in text
    assert f"Aim for {length} moves" in text
    assert f"Shortest ({length})" in session.click("Esc").text()
    session.close()


def test_a_forbidden_step_stays_marked_until_the_shortest_route_is_asked_for():
    session = begun("micro", players=["Ann", "Bob"]).press("s", "3", "enter")
    state = session.match.state
    stray = next(c for c in CELLS if c not in (state.start, *links(state.board)[state.start]))
    assert "NO!" in session.press(*stray).text()
    assert "NO!" not in session.press(" ").text()
    assert "Shortest route, move" in session.text()
    session.close()


def test_the_daily_puzzle_is_named_and_the_game_after_it_is_not(monkeypatch):
    monkeypatch.setattr(catalog, "today", lambda: "2027-01-02")
    session = HeadlessSession()
    session.begin_daily()
    assert "Daily puzzle" in dealt(session).text()
    assert "again deals an ordinary puzzle" in session.press("p", "y", "enter", "enter").text()
    assert "Puzzle 1 of 1" in session.press("y").text()
    session.close()


@pytest.mark.parametrize("key", ["enter", "escape"])
def test_no_key_exchanges_the_daily_puzzle_for_an_easier_one(monkeypatch, key):
    monkeypatch.setattr(catalog, "today", lambda: "2027-01-04")  # Its first deal has two moves.
    session = HeadlessSession()
    session.begin_daily()
    assert "Dealing" in session.text()
    assert "take any" not in session.text()
    assert dealt(session.press(key)).match.state.par == 9
    session.close()


@pytest.mark.parametrize(("least", "told"), [(4, False), (10, True)])
def test_micro_says_when_its_board_has_no_puzzle_that_long(least, told):
    session = begun("micro", solo=True, least=least)
    assert ("This board has no new" in session.text()) == told
    session.close()
