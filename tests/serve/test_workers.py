import os
import time
from functools import partial
from pathlib import Path

import pytest

from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.chase import bot as chaser
from robots.games.ricochet import solver as ricochet_solver
from robots.games.ricochet.board import Puzzle
from robots.games.ricochet.text import parse_diagram
from robots.serve import demos, workers
from robots.serve.workers import MOST_WAITING, ProcessJobRunner, WorkerError
from tests.support.server import INVITATION, MENU

HARD = Puzzle(*parse_diagram((Path(__file__).parents[1] / "samples/ricochet-25.txt").read_text()))
pytestmark = pytest.mark.slow


@pytest.fixture
def visitor(harness, monkeypatch):
    """A caller at the menu of a server whose own process cannot think."""
    monkeypatch.setattr(chaser, "search", None)
    monkeypatch.setattr(ricochet_solver, "_deepen", None)
    return harness.start().call().wait(INVITATION).press(" ", MENU)


def jobs(harness, failures=None):
    return ProcessJobRunner(
        harness.context.workers, pytest.fail if failures is None else failures.append
    )


def test_a_hint_comes_from_a_worker(visitor):
    visitor.begin().press("a", "Try ")


def test_a_fair_deal_is_judged_by_a_worker_and_hints_follow_its_win(harness, visitor):
    (visit,) = harness.context.visits.values()
    visit.chosen_options["cpm"] = {"fair": True, "level": 4}
    visitor.begin().wait("Round 4").press("a", "Win found")


def test_a_ricochet_puzzle_is_solved_by_a_worker(harness, visitor):
    (visit,) = harness.context.visits.values()
    visitor.begin("t").until(lambda: visit.match.state.phase == "show")
    visitor.press("a", "shortest route has")


def test_askers_take_turns_and_each_has_a_limit(harness):
    harness.start()
    greedy, modest = jobs(harness), jobs(harness)
    first = [greedy.ask(time.monotonic) for _ in range(MOST_WAITING + 1)]
    with pytest.raises(WorkerError):
        greedy.ask(time.monotonic)
    first[-1].cancelled.set()
    second = modest.ask(time.monotonic)
    harness.until(lambda: first[-2].answer)
    assert second.answer < first[2].answer and first[-1].answer is None


def test_a_hard_puzzle_holds_up_no_hint_and_is_dropped_when_nobody_wants_it(harness, monkeypatch):
    monkeypatch.setattr(workers, "GLANCE_SECONDS", 0.001)
    monkeypatch.setattr(workers, "SOLVER_SECONDS", 1000)
    asker, lane = jobs(harness.start()), harness.context.workers.slow
    ready = asker.ask(os.getpid, slow=True)
    pid = harness.until(lambda: ready.answer)
    solving = asker.solve(HARD)
    harness.until(lambda: solving.progress and lane._sent)
    hint, waiting = asker.ask(os.getpid), asker.ask(os.getpid, slow=True)
    assert harness.until(lambda: hint.answer) != pid and not waiting.answer
    solving.cancelled.set()
    assert harness.until(lambda: waiting.answer) == pid and solving.answer is None


def test_a_worker_that_dies_is_replaced(harness):
    failures = []
    asker = jobs(harness.start(), failures)
    asker.ask(partial(os._exit, 1))
    harness.until(lambda: failures)
    thought = asker.ask(os.getpid)
    pid = harness.until(lambda: thought.answer)
    harness.stop()
    assert pid != os.getpid() and not Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("name", catalog.NAMES)
def test_every_game_has_a_demonstration(name):
    game = catalog.find(name)
    demo = demos.record(Setup(name, 1, *game.field_size((24, 80)), game.seat({}, "", True)))
    assert len({id(step.state) for step in demo.steps}) > 3
