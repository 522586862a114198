"""The w key stops before a fatal turn, unless the game rewards the risk."""

import pytest

from robots.engine.rules import Setup
from robots.games import catalog
from tests.support.session import HeadlessSession


def after_waiting(game, seed=1, size=(24, 80), **options):
    session = HeadlessSession(size=size, seed=seed, options=options)
    session.begin(catalog.find(game))
    session.press(*("wy" if session.match.rules.variant.rewards_waiting else "w"))
    while session.match.state.waiting:
        session.wait()
    return session


@pytest.mark.parametrize("game", ["cpm", "unix", "cyleth", "gnome-classic"])
@pytest.mark.parametrize("options", [{}, {"jump": True}, {"safe": True}])
def test_a_wait_stops_just_before_the_fatal_turn_and_says_why(game, options):
    for seed in range(1, 9 if game == "cpm" and not options else 2):
        # A lone robot may well run onto a mine, which ends the round.
        session = after_waiting(game, seed, **options, level=3 if game == "cpm" else 1)
        assert session.match.state.phase == "playing"
        assert "robot next to you" in session.text()
        assert session.match.rules.physics.turn(session.match.state.position, "stay") is None
        session.close()


def test_a_wait_that_is_fatal_at_once_is_refused():
    session = after_waiting("cpm", size=(12, 32))
    assert "Stopped: robot next to you" in session.text()
    before = session.match.state
    assert "No wait: robot next to you" in session.press("w").text()
    assert session.match.state is before
    session.close()


@pytest.mark.parametrize("game", ["bsd", "gnome", "gnome-safe", "gnome-easy", "gnome-nightmare"])
def test_a_wait_that_earns_something_can_be_fatal(game):
    assert after_waiting(game).match.state.phase == "dead"


def test_one_undo_takes_back_a_stopped_wait_and_the_save_replays():
    session = after_waiting("cpm", practice=True)
    match, stopped = session.match, session.match.state
    assert session.press("z").match.state == match.rules.start() != stopped
    session.close()
    assert stopped in [replayed.state for _, replayed in catalog.replay(match.path)]


def test_a_saved_wait_that_was_fatal_still_replays():
    match = catalog.new_match(Setup("cpm", 1, 21, 78, {})).autosave()
    while not match.over:
        match.play("wait")
    match.close()
    *_, (_, replayed) = catalog.replay(match.path)
    assert replayed.state.phase == "dead"
