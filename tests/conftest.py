"""The fixtures that every test can use, and what the marks do. See docs/testing.md."""

import contextlib
import os
import signal
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from robots.crt.widgets.return_guard import ReturnGuard
from robots.games import catalog
from tests.support.disk import SmallDisk
from tests.support.in_process import InProcessScreens
from tests.support.screens import Pyte, Tmux, missing, need, run
from tests.support.site import sitecustomize
from tests.support.xterm import XServer, Xterm

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell's background job ignores SIGINT, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

# These open real ptys or sockets, so a test that uses one is `slow` unless it runs in process.
SLOW_FIXTURES = {"screens", "tmux_screens", "xterm_screens", "unchecked_harness"}


def pytest_generate_tests(metafunc):
    """Run a test marked `in_process` that way, and in `make test-all` with real processes too."""
    if metafunc.definition.get_closest_marker("in_process"):
        real = ["console", "tmux", "serial"] if "anywhere" in metafunc.fixturenames else ["real"]
        modes = [pytest.param(mode, marks=pytest.mark.exhaustive) for mode in real]
        metafunc.parametrize("run_mode", ["in_process", *modes], indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem():
    """Add the marks that follow from a test's other marks and from its fixtures."""
    cases = yield
    if not (isinstance(cases, list) and cases):
        return cases
    test = cases[0]
    sample = test.get_closest_marker("exhaustive_except")
    is_real = not test.get_closest_marker("in_process")
    if sample or (is_real and SLOW_FIXTURES.intersection(test.fixturenames)):
        for case in cases:
            case.add_marker("slow")
    if sample:
        kept = [case for pattern in sample.args for case in matching_cases(cases, pattern)]
        for case in cases:
            if case not in kept:
                case.add_marker("exhaustive")
    return cases


def matching_cases(cases, pattern):
    """A pattern that matches nothing is an error, since it would drop a check from `make test`."""
    found = [case for case in cases if fnmatchcase(case.callspec.id, pattern)]
    if not found:
        pytest.fail(f"{cases[0].originalname} has no case {pattern!r}", pytrace=False)
    return found


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has user folders of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    # Only a test of the locks makes this folder. Without it, ports are opened unlocked.
    monkeypatch.setenv("CPM_ROBOTS_LOCK_DIR", str(tmp_path / "locks"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LOGNAME", "ann")
    monkeypatch.setenv("PYTHONPATH", str(Path(sitecustomize.__file__).parent), prepend=os.pathsep)
    for name in (
        "NO_COLOR",
        "LINES",
        "COLUMNS",
        "TMUX",
        "XTERM_VERSION",
        "PYTHONUNBUFFERED",
        "PYTHONDONTWRITEBYTECODE",
    ):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def exact_returns():
    """Asked for by a test that makes its own pauses before Return, in simulated time."""


@pytest.fixture(autouse=True)
def _pause_before_returns(request, run_mode, monkeypatch):
    """Does for this process what `sitecustomize` does for others. In process, `type` pauses."""
    if run_mode != "in_process" and "exact_returns" not in request.fixturenames:
        monkeypatch.setattr(ReturnGuard, "admit", sitecustomize.after_a_pause(ReturnGuard.admit))


@pytest.fixture(autouse=True)
def _fixed_seed(monkeypatch):
    """Games in this process are dealt alike in every run, even where no seed can be given."""
    monkeypatch.setattr(catalog, "new_seed", lambda: 1)


@pytest.fixture
def ncurses_term():
    """Needs the full terminfo database, which Debian ships as ncurses-term."""
    need("tput")
    if run(need("infocmp"), "hz1510").returncode:
        missing("ncurses-term")


@pytest.fixture(autouse=True)
def run_mode(request):
    """How this case runs our commands. Only a test marked `in_process` has more than one mode."""
    return getattr(request, "param", "real")


@pytest.fixture(autouse=True)
def _in_process_screens(run_mode, home, monkeypatch):
    """In process, this replaces processes, ptys and time, for `run` as well as for `screens`."""
    if run_mode == "in_process":
        with contextlib.closing(InProcessScreens(monkeypatch)) as in_process:
            yield in_process
    else:
        yield None


@pytest.fixture
def screens(_in_process_screens):
    """Makes ptys that pyte reads. Each can be a command's console or its serial port."""
    new_screen = _in_process_screens.make if _in_process_screens else Pyte
    with contextlib.ExitStack() as cleanup:
        yield lambda rows=24, columns=80: cleanup.enter_context(new_screen(rows, columns))


@pytest.fixture
def tmux_screens():
    """Makes tmux windows, each on a server of its own."""
    # Not tmp_path, because a socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        yield lambda *size: cleanup.enter_context(Tmux(Path(folder), *size))


@pytest.fixture(scope="session")
def x_server():
    with contextlib.closing(XServer()) as server:
        yield server


@pytest.fixture
def xterm_screens(x_server):
    """Makes real xterms, each set to be a DEC model such as "vt52"."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        yield lambda model, *size: cleanup.enter_context(
            Xterm(x_server, Path(folder), model, *size)
        )


@pytest.fixture
def console(screens):
    """Starts cpm-robots on a pty that pyte reads."""

    def start(*words, size=(24, 80), **options):
        return screens(*size).start_console("cpm-robots", *words, **options)

    return start


@pytest.fixture
def serial(screens):
    """Starts cpm-robots on a port, with the VT100 model at its end."""

    def start(*words, baud=115200):
        screen = screens().as_vt100()
        line = "--port", screen.port, "--baud", baud, "--terminal", "vt100"
        return screen.start_beside("cpm-robots", *words, *line)

    return start


@pytest.fixture
def tmux(tmux_screens):
    """Starts cpm-robots in tmux."""
    return lambda *words: tmux_screens().start_console("cpm-robots", *words)


@pytest.fixture
def anywhere(request, run_mode):
    """With the `in_process` mark: `console` in process, then real `console`, `tmux`, `serial`."""
    return request.getfixturevalue("console" if run_mode == "in_process" else run_mode)


@pytest.fixture
def disk(monkeypatch):
    return SmallDisk(monkeypatch)
