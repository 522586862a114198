import pytest

from robots.engine import scores
from robots.games import catalog
from robots.serve.storage import visitors_folder
from tests.support.server import INVITATION, MENU

ROUTE = "y68r4y42g2y48"  # the shortest for that day
FIRST, PRACTISED = ("daily",), ("daily", "practised")


@pytest.fixture(autouse=True)
def _one_day(monkeypatch):
    monkeypatch.setattr(catalog, "today", lambda: "2026-12-25")


def arrive(harness):
    return harness.call().wait(INVITATION).press(" ", MENU)


def open_puzzle(end):
    return end.press("t", "Press Return to go on").press("\r", "Your move")


def give_up(end):
    end.press("py", "Not solved").press("\r", "You scored 0").press("\r", "Play again?")
    return end.press("n", MENU)


def solve(end, initials):
    end.press(ROUTE, "Press Return").press("\r", "You scored 10").press("\r", "Initials")
    end.press("\r", "Type a letter")  # One Return too many costs nothing.
    return end.press(f"{initials}\r" if initials else "\x1b", "Play again?").press("n", MENU)


def marks():
    return sorted((entry.name, entry.marks) for entry in scores.load())


def test_first_tries_are_unmarked_until_the_initials_come_again(harness):
    harness.start()
    for initials in ("ann", "", "", "ann"):
        solve(open_puzzle(arrive(harness)), initials)
    assert marks() == [("???", FIRST), ("???", FIRST), ("ANN", FIRST), ("ANN", PRACTISED)]


def test_a_try_after_seeing_the_answer_is_marked_even_after_a_restart(harness):
    code = give_up(open_puzzle(arrive(harness.start()))).code()
    harness.stop()
    caller = arrive(harness.start()).press(f"x{code}\r", f"{MENU} {code}")
    solve(open_puzzle(caller), "ann")
    assert marks() == [("ANN", PRACTISED)]


def test_a_try_begun_earlier_under_another_code_is_marked_too(harness):
    first = arrive(harness.start())
    code = first.code()
    open_puzzle(first).hang_up()
    solve(give_up(open_puzzle(arrive(harness))).press(f"x{code}\r", "Your move"), "ann")
    assert marks() == [("ANN", PRACTISED)]


def test_watching_anothers_try_marks_only_the_watcher(harness):
    player = open_puzzle(arrive(harness.start()))
    watcher = arrive(harness).press("p", "marks your score").press("a", "Watching a guest")
    solve(player, "ann")
    solve(open_puzzle(watcher.press("q", "No game is being played").press("q", MENU)), "bob")
    assert marks() == [("ANN", FIRST), ("BOB", PRACTISED)]


def test_an_unfinished_try_goes_on_and_is_not_marked(harness):
    caller = open_puzzle(arrive(harness.start()))
    caller.press("o", MENU).press("t", "Your move")
    caller.type("o").begin().press("o", MENU).press("t", "Your move")
    solve(caller, "ann")
    assert marks() == [("ANN", FIRST)]
    assert len(list(visitors_folder().glob("*/*ricochet*"))) == 1
