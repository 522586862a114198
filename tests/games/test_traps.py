"""No single key loses a puzzle, a game or a supply by surprise."""

import pytest

from robots.engine.rules import Refused, Setup
from robots.games import catalog
from tests.support.session import HeadlessSession


def playing(name, size=(24, 80), terminal="xterm-256color", **options):
    session = HeadlessSession(terminal, size, options=options, saves=None)
    session.begin(catalog.find(name))
    while session.match.state.phase == "deal":
        session.wait()
    return session


@pytest.mark.parametrize(
    ("name", "options", "keys", "question"),
    [
        ("ricochet", {"solo": True}, ["p"], "Give up this puzzle?"),
        ("micro", {"solo": True}, ["p", "enter"], "Give up this puzzle?"),
        ("ricochet", {"players": ["Ann", "Bob"]}, ["p"], "Pass this round?"),
        ("micro", {"players": ["Ann", "Bob"]}, ["p"], "Pass this round?"),
    ],
)
def test_p_asks_first_and_a_click_can_answer(name, options, keys, question):
    session = playing(name, **options)
    if session.match.state.phase == "lay":
        session.press("enter")
    assert question in session.press(*keys).text()
    assert session.click("[No]").match.state.phase != "result"
    assert question not in session.text()
    assert session.press(*keys, "p").match.state.phase != "result"
    session.press(*keys).click("[Yes]")
    assert session.match.state.phase == "result"


@pytest.mark.parametrize("name", ["bsd", "gnome"])
def test_a_wait_to_the_death_is_labelled_and_asks_until_it_is_agreed(name):
    session = playing(name, practice=True)
    assert "wait to death" in session.text()
    assert "(y/n)" in session.press("w").text()
    assert session.press("w").match.length == 0
    assert session.press("w").click("[Yes]").match.last_move == "wait"
    assert session.press("z").match.state == session.match.rules.start()
    assert session.press("w").match.last_move == "wait"


def test_a_wait_that_stops_for_danger_does_not_ask():
    session = playing("gnome-classic")
    assert "death" not in session.text()
    assert session.press("w").match.last_move == "wait"


def test_the_screwdriver_is_refused_with_no_robot_near_but_an_old_save_replays():
    session = playing("cyleth")
    assert "No robot in reach" in session.press("s").text()
    assert (session.match.length, session.match.state.sonic_charges) == (0, 3)
    old = catalog.new_match(session.match.setup).autosave()
    old.play("sonic")
    old.close()
    *_, (_, replayed) = catalog.replay(old.path)
    assert replayed.state.sonic_charges == 2


@pytest.mark.parametrize("terminal", ["xterm-256color", "adm3a"])
def test_the_narrowest_screen_shows_cyleths_keys(terminal):
    text = playing("cyleth", (12, 43), terminal).text()
    assert all(label in text for label in ("t Teleport", "f Fast Teleport", "s Sonic Screwdriver"))


def test_micros_solo_deals_a_board_and_offers_the_laying():
    session = playing("micro", solo=True)
    dealt = session.match.state
    assert dealt.phase == "show"
    assert session.click("lay the tiles").match.state.phase == "lay"
    laid = session.press("s", *"    ").match.state
    assert laid.phase == "show" and laid.board != dealt.board
    session.press(*session.match.rules.shortest(laid)[1])
    assert "lay the tiles" not in session.text()
    with pytest.raises(Refused):
        session.match.play("lift")


def test_an_older_solo_save_still_starts_with_the_laying():
    assert (
        catalog.new_match(Setup("micro", 1, 6, 6, {"solo": True}), version=2).state.phase == "lay"
    )
