"""Stations follow the score file while the host removes scores."""

import threading

import pytest

from robots.cli import main
from robots.cli.scores import id_of
from robots.engine import savefile, scores
from tests.serve.test_daily import ROUTE, _one_day, arrive, give_up, open_puzzle  # noqa: F401
from tests.support.server import MENU

ANN = scores.ScoreEntry("cpm", "21x78", 30, "ANN", "2026-01-01", (), "one")
BAD = ANN._replace(score=40, name="BAD", id="two")


def within_seconds(harness, condition):
    """Run for less time than attract mode shows a scene, and let the disk's thread keep up."""
    for _ in range(6):
        harness.run(0.5, tick=0.1)
        harness.context.wait_for_disk()
    return condition()


def test_open_pages_and_attract_mode_follow_a_removal_and_a_reset(harness):
    scores.add(ANN)
    scores.add(BAD)
    menu = arrive(harness.start()).press("s", "by BAD")
    page = arrive(harness).press("s", "by BAD").press("a", "ANN")
    harness.context.demos.get = lambda setup: None  # The scores then follow the title.
    idle = harness.call()
    harness.until(lambda: harness.run(0.5, tick=0.1) or "BAD" in idle.text(), idle.text)
    ends = menu, page, idle
    assert main(["scores", "--remove", id_of(BAD)]) == 0
    assert within_seconds(harness, lambda: not any("BAD" in end.text() for end in ends))
    assert all("ANN" in end.text() for end in ends)
    assert main(["scores", "--reset", "--yes"]) == 0
    assert within_seconds(harness, lambda: all("No scores yet" in e.text() for e in (menu, page)))
    page.press("\r", "[q back]").type("\r+a\x1b[B").press("q", MENU)


@pytest.mark.exhaustive
def test_a_score_leaves_its_game_over_page_and_does_not_come_back(harness):
    caller = open_puzzle(arrive(harness.start()))
    caller.press(ROUTE, "Press Return").press("\r", "You scored 10").press("\r", "Initials")
    caller.press("bad\r", "Play again?").wait("BAD")
    assert main(["scores", "--remove", id_of(scores.load()[0])]) == 0
    assert within_seconds(harness, lambda: "BAD" not in caller.text())
    caller.press("n", MENU)
    harness.context.scoreboard.add(ANN, lambda _: None)
    harness.stop()
    assert scores.load() == [ANN]


@pytest.mark.exhaustive
def test_the_loop_reads_no_save_to_begin_or_score_the_daily_puzzle(harness, monkeypatch):
    caller = give_up(open_puzzle(arrive(harness.start())))
    readers = set()

    def read(path, read=savefile.read):
        readers.add(threading.current_thread())
        return read(path)

    monkeypatch.setattr(savefile, "read", read)
    open_puzzle(caller).press(ROUTE, "Press Return").press("\r", "You scored 10")
    caller.press("\r", "Initials").press("ann\r", "practised")
    assert readers
    assert threading.current_thread() not in readers


def test_a_running_server_sees_a_restored_score(harness):
    scores.add(ANN)
    scores.add(BAD)
    kept_in = scores.remove(lambda _: [BAD]).kept_in
    page = arrive(harness.start()).press("s", "by ANN").press("a", "Field")
    assert main(["scores", "--restore", str(kept_in)]) == 0
    assert within_seconds(harness, lambda: "BAD" in page.text())


def test_initials_are_earned_among_all_fields_but_only_in_the_scores_own_table(harness):
    for number in range(11):
        scores.add(ANN._replace(field=f"{number + 9}x38 1984", id=str(number)))
    scoreboard = harness.start().context.scoreboard
    assert [len(table) for table in scoreboard.tables.values()] == [10]
    tie = ANN._replace(field="21x38 1984", date="2026-01-02")
    assert not scoreboard.qualifies(tie)
    assert scoreboard.qualifies(tie._replace(score=31))
    assert scoreboard.qualifies(tie._replace(marks=("hints",)))
    assert scoreboard.qualifies(tie._replace(game="unix"))
