"""What the suite's own machinery must get right for other tests to mean anything."""

import os
import select
from pathlib import Path

import pytest

from tests.support.screens import PATIENCE, run

MARKED_TESTS = """
import pytest

@pytest.mark.parametrize("n", range(3))
def test_plain(n): "A socket or a subprocess in its text changes nothing."

def test_on_a_pty(console): ...

@pytest.mark.in_process
def test_feature(anywhere): ...

@pytest.mark.parametrize("n", range(3))
@pytest.mark.exhaustive_except("1")
def test_sweep(n): ...
"""


def collect(folder, source, *options):
    """Have another pytest list the tests in `source`, with our settings and our conftest.py."""
    (folder / "test_marked.py").write_text(source)
    ours = "-c", Path(__file__).parents[2] / "setup.cfg", "-p", "tests.conftest"
    return run("pytest", *ours, "--collect-only", "-q", *options, folder / "test_marked.py")


@pytest.mark.exhaustive
def test_marks_and_fixtures_choose_the_cases_of_each_make_target(tmp_path):
    def cases(marks):
        lines = collect(tmp_path, MARKED_TESTS, "-m", marks).stdout.splitlines()
        return {line.partition("::test_")[2] for line in lines if "::" in line}

    quick = {"plain[0]", "plain[1]", "plain[2]", "feature[in_process]"}
    assert cases("not slow and not exhaustive") == quick
    assert cases("not exhaustive") == {*quick, "on_a_pty", "sweep[1]"}
    real = {"feature[console]", "feature[tmux]", "feature[serial]"}
    assert cases("exhaustive") == {*real, "sweep[0]", "sweep[2]"}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [('exhaustive_except("3")', "test_sweep has no case '3'"), ("slwo", "'slwo' not found")],
)
@pytest.mark.exhaustive
def test_a_mistaken_mark_is_an_error(tmp_path, mistake, message):
    result = collect(tmp_path, MARKED_TESTS.replace('exhaustive_except("1")', mistake))
    assert result.returncode == pytest.ExitCode.INTERRUPTED
    assert message in result.stdout


def test_xterms_on_one_server_each_get_their_own_keys(xterm_screens):
    xterms = {
        "a": xterm_screens("vt100"),
        "b": xterm_screens("vt52"),
        "c": xterm_screens("vt220", 30, 100),
    }
    for key in "acba":
        xterm = xterms[key]
        xterm.type(key)
        assert select.select([xterm.slave], [], [], PATIENCE)[0]
        assert os.read(xterm.slave, 64) == key.encode()
