"""A visitor who has only a mouse or a finger, on screens of every shape."""

import re

import pytest

from robots.engine import scores
from robots.games import catalog
from tests.support.lobby import wait_for_play
from tests.support.server import INVITATION, MENU

UPRIGHT, CRAMPED, USUAL, LARGE = (44, 45), (24, 35), (24, 80), (50, 160)


def tap(end, *texts):
    for text in texts:
        end.click(text)
        end.settled()
    return end


def choose(end, label):
    """Click a menu's row, on whichever page it is."""
    for _ in range(4):
        if label in end.settled().text():
            break
        end.click("[>")
    return tap(end, label)


def arrive(harness, size):
    return tap(harness.call("xterm-256color", size), INVITATION).wait(MENU)


def read_through(end):
    while "Return: more" in end.text():
        tap(end, "Return: more")
    return tap(end, "Press Return to go on")


def only_visit(harness):
    (visit,) = harness.context.visits.values()
    return visit


@pytest.mark.parametrize("size", [UPRIGHT, CRAMPED, USUAL, LARGE, (16, 32)], ids=str)
def test_a_game_is_played_and_its_score_is_named(harness, size):
    end = arrive(harness.start(), size)
    read_through(choose(end, catalog.find("unix").title))
    visit = only_visit(harness)
    match, label = visit.match, f"Code {visit.code}"
    tap(end, "hint").wait("Try ")
    assert all(text in end.text() for text in (label, "teleport", "wait", "menu", "quit"))
    read_through(tap(end, "menu", "Continue", "?"))
    while not match.over:
        match.state = match.state._replace(score=70)
        tap(end, "teleport" if match.state.phase == "playing" else "Press Return")
        match.state = match.state._replace(phase="dead") if match.length > 2 else match.state
    visit.station.refresh()
    assert "wait" not in end.wait("go on").settled().text()
    tap(end, "quit", "[Yes]").wait("Initials")
    tap(end, "[Z]", "[X]", "Backspace", "[O]", "[9]", "Return").wait(MENU)
    assert [entry.name for entry in scores.load()] == ["ZO9"]
    tap(choose(end, "Scores"), catalog.find("unix").title).wait("ZO9")
    tap(end, "Press Return", "[q back]").wait(MENU)


@pytest.mark.exhaustive_except("(24, 80)")
@pytest.mark.parametrize("size", [USUAL, UPRIGHT, CRAMPED, (16, 32), (23, 51), LARGE], ids=str)
def test_every_game_that_is_offered_shows_the_code_and_its_buttons(harness, size):
    end = arrive(harness.start(), size)
    visit, played = only_visit(harness), 0
    for name in catalog.NAMES:
        game = catalog.find(name)
        options = {"solo": True} if game.seats > 1 else {}
        if visit.try_to_start(game, options):
            continue
        played += 1
        visit.station.refresh()
        end.wait(f"Code {visit.code}").until(lambda: "Dealing" not in end.settled().text())
        if game.seats > 1:
            tap(end, "hint", "hint")
        frame = visit.station._runner._frame
        keys = {key for place in frame.places for key in place.keys or ()}
        wanted = {key for _, key in visit.scenes[-1].buttons()} or {"?", "o", "q", "a"}
        assert wanted <= keys, f"{name}\n{end.text()}"
        visit.go_home()
    assert played >= 7


@pytest.mark.parametrize("size", [UPRIGHT, USUAL], ids=str)
def test_the_menus_lead_there_and_back(harness, size):
    end = arrive(harness.start(), size)
    tap(choose(end, "Enter a code").wait("The code"), "Esc").wait(MENU)
    tap(choose(end, "Keyboard"), "[q back]").wait(MENU)
    read_through(choose(end, "Streak")).wait(MENU)
    read_through(tap(end, "[+]", "Instructions"))
    tap(end, "[q back]").wait(MENU)
    tap(choose(end, "Play together"), "Replays").wait("No shared game")
    tap(end, "[q back]").wait(MENU)
    tap(end, "[q back]").wait_for_hang_up()


@pytest.mark.parametrize("name", ["micro", "ricochet"])
def test_a_board_game_is_learnt_and_played(harness, name):
    end = arrive(harness.start(), USUAL)
    read_through(tap(choose(end, catalog.find(name).title), "Instructions"))
    tap(end, "Learn").wait("1/3")
    tap(end, "menu", "Solo")
    end.until(lambda: "give up" in end.text())
    tap(end, "hint", "give up")
    if "(y/n)" in end.text():
        tap(end, "y/n")
    tap(end.wait("try again"), "Press Return").wait("Puzzle 2")
    tap(end, "quit", "y/n").wait(MENU)


def test_a_race_is_opened_joined_watched_and_replayed(harness):
    harness.start()
    ann, bob, cy = (arrive(harness, UPRIGHT) for _ in range(3))
    tap(choose(ann, "Play together"), "A race", catalog.find("unix").title, "[A]", "Return:")
    tap(choose(bob, "Play together"), "Join A", "[B]", "Return:")
    tap(ann.wait("A (you) B"), "Start")
    race = wait_for_play(harness, harness.server.lobby.shared_games[0])
    tap(ann, "t teleport")
    assert race.matches[0].last_move == "teleport"
    tap(choose(cy, "Play together"), "Watch A", " B ").wait("Watching B")
    assert not re.search(
        "|".join(player.code for player in race.players), cy.received.decode("latin-1")
    )
    tap(cy, "q leaves", "q leaves").wait("Replays")
    tap(bob, "q quit", "[Yes]").wait(MENU)
    race.clock = 1000
    tap(ann.wait("the race is over"), "Name").wait(MENU)
    harness.until(lambda: harness.server.lobby.finished)
    tap(cy, "Replays", "Watch unix", "[q]", "[q back]", "[q back]").wait(MENU)


def test_a_local_game_keeps_its_buttons_after_a_hint_and_q_leaves_a_small_window(console):
    screen = console("unix", "--no-intro", "--seed", 1).wait("o menu")
    screen.type("a")
    screen.wait("Try ").click("o menu")
    screen.wait("Continue").type("o5")
    screen.wait("Level 1").resize(20, 60)
    screen.wait("(now 20x60)").click("q leaves")
    assert screen.exit_status() == 0 and "'cpm-robots resume' goes on" in screen.text()


def test_q_leaves_an_emulated_terminal_whose_window_has_become_too_small(console):
    screen = console("unix", "--no-intro", "--seed", 1, "--emulate", "h19").wait("Level 1")
    screen.type("t")
    screen.wait("Teleported").resize(20, 60)
    screen.wait("(now 20x60)").wait("24x80").type("q")
    assert screen.exit_status() == 0 and "'cpm-robots resume' goes on" in screen.text()
