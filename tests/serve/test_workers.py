import os
import signal
import time
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

from robots.engine import workers
from robots.engine.jobs import ignoring_job
from robots.engine.rules import Setup
from robots.engine.workers import MAX_QUEUED_JOBS, WorkerError
from robots.games import catalog
from robots.games.chase import bot as chaser
from robots.games.ricochet import solver as ricochet_solver
from robots.games.ricochet.board import Puzzle
from robots.games.ricochet.referee import BackgroundSolver
from robots.games.ricochet.text import parse_diagram
from robots.serve import demos
from tests.support.server import INVITATION, MENU

HARD = Puzzle(*parse_diagram((Path(__file__).parents[1] / "samples/ricochet-25.txt").read_text()))
pytestmark = pytest.mark.slow


@pytest.fixture
def visitor(harness, monkeypatch):
    """A caller at the menu of a server whose own process cannot run a search."""
    monkeypatch.setattr(chaser, "search", None)
    monkeypatch.setattr(ricochet_solver, "_deepen", None)
    return harness.start().call().wait(INVITATION).press(" ", MENU)


def new_runner(harness, failures=None):
    return harness.context.new_job_runner(pytest.fail if failures is None else failures.append)


def submit_slow(runner, function):
    return runner.submit_long(partial(ignoring_job, function), 10)


def test_a_hint_comes_from_a_worker(visitor):
    visitor.begin().press("a", "Try ")


def test_a_fair_deal_is_judged_by_a_worker_and_hints_follow_its_win(harness, visitor):
    (visit,) = harness.context.visits.values()
    visit.choices.choose("cpm", "fair", True)
    visit.choices.choose("cpm", "level", 4)
    visitor.begin().wait("Round 4").press("a", "Win found")


def test_a_ricochet_puzzle_is_solved_by_a_worker(harness, visitor):
    (visit,) = harness.context.visits.values()
    # Not `begin`, since a notice comes first while the disk's thread looks for earlier tries.
    visitor.press("t", "Press Return to go on").type("q")
    visitor.until(lambda: visit.match and visit.match.state.phase == "show")
    visitor.press("a", "shortest route has")


def test_runners_take_turns_and_each_has_a_limit(harness):
    harness.start()
    greedy, modest = new_runner(harness), new_runner(harness)
    first = [greedy.submit(time.monotonic) for _ in range(MAX_QUEUED_JOBS + 1)]
    with pytest.raises(WorkerError):
        greedy.submit(time.monotonic)
    first[-1].cancel()
    second = modest.submit(time.monotonic)
    harness.until(lambda: first[-2].result)
    assert second.result < first[2].result and first[-1].result is None


def test_a_hard_puzzle_holds_up_no_hint_and_is_dropped_when_nobody_wants_it(harness):
    runner = new_runner(harness.start())
    quick, slow = runner.search_limits
    runner.search_limits = quick._replace(seconds=0.001), slow._replace(seconds=1000)
    ready = submit_slow(runner, os.getpid)
    pid = harness.until(lambda: ready.result)
    solver = BackgroundSolver(HARD, runner)
    harness.until(lambda: solver.progress.lower_bound)
    hint, waiting = runner.submit(os.getpid), submit_slow(runner, os.getpid)
    assert harness.until(lambda: hint.result) != pid and not waiting.result
    solver.cancel()
    assert harness.until(lambda: waiting.result) != pid and solver.solution is None
    assert not Path(f"/proc/{pid}").exists()


def test_a_worker_that_dies_is_replaced(harness):
    failures = []
    runner = new_runner(harness.start(), failures)
    runner.submit(partial(os._exit, 1))
    harness.until(lambda: failures)
    job = runner.submit(os.getpid)
    pid = harness.until(lambda: job.result)
    harness.stop()
    assert pid != os.getpid() and not Path(f"/proc/{pid}").exists()


def test_a_worker_that_is_killed_while_idle_costs_no_job(harness):
    runner = new_runner(harness.start())
    first = runner.submit(os.getpid)
    os.kill(harness.until(lambda: first.result), signal.SIGKILL)
    second = runner.submit(os.getpid)
    assert harness.until(lambda: second.result) != first.result


def send_half_a_result(marker):
    def send_half(connection, data):
        os.write(connection.fileno(), data[: len(data) // 2])
        marker.touch()
        time.sleep(600)

    Connection._send = send_half
    return "x" * 1000


def test_a_worker_that_is_killed_as_it_sends_its_result_holds_up_no_job(harness, tmp_path):
    runner, marker = new_runner(harness.start()), tmp_path / "sent"
    unwanted = submit_slow(runner, partial(send_half_a_result, marker))
    harness.until(marker.exists)
    unwanted.cancel()
    following = submit_slow(runner, os.getpid)
    assert harness.until(lambda: following.result)


def test_a_worker_imports_nothing_from_the_current_folder(harness, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    Path("multiprocessing.py").write_text("raise SystemExit(1)")
    job = new_runner(harness.start()).submit(partial(divmod, 7, 2))
    assert harness.until(lambda: job.result) == (3, 1)


def test_a_job_that_raises_or_overruns_is_reported_and_the_next_still_runs(harness, monkeypatch):
    failures = []
    runner = new_runner(harness.start(), failures)
    runner.submit(partial(divmod, 1, 0))
    assert "ZeroDivisionError" in str(harness.until(lambda: failures).pop())
    with monkeypatch.context() as patch:
        patch.setattr(workers, "_JOB_TIMEOUT_SECONDS", 0.001)
        runner.submit(partial(time.sleep, 1000))
        assert "died" in str(harness.until(lambda: failures).pop())
    job = runner.submit(partial(divmod, 7, 2))
    assert harness.until(lambda: job.result) == (3, 1)


@pytest.mark.parametrize("name", catalog.NAMES)
def test_every_game_has_a_demonstration(name):
    game = catalog.find(name)
    demo = demos.record(Setup(name, 1, *game.field_size((24, 80)), game.seat({}, "", True)))
    assert len({id(step.state) for step in demo.steps}) > 3
