import contextlib
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from robots.games import catalog
from tests.support import selection
from tests.support.in_process import InProcessScreens
from tests.support.screens import Pyte, Tmux, missing, need, run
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


def pytest_generate_tests(metafunc):
    if selection.is_feature(metafunc.definition):
        ids = pytest.HIDDEN_PARAM, "in_process"
        metafunc.parametrize("in_process", [False, True], indirect=True, ids=ids)


@pytest.hookimpl(tryfirst=True)  # so that -m sees the marks
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if selection.can_run(item)]
    for item in selection.quick_ones(items):
        item.add_marker("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has user folders of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LOGNAME", "ann")
    for name in (
        "NO_COLOR",
        "LINES",
        "COLUMNS",
        "TMUX",
        "PYTHONUNBUFFERED",
        "PYTHONDONTWRITEBYTECODE",
    ):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(autouse=True)
def _one_deal(monkeypatch):
    """Games in this process are dealt alike in every run, even where no seed can be given."""
    monkeypatch.setattr(catalog, "new_seed", lambda: 1)


@pytest.fixture
def ncurses_term():
    need("tput")
    if run(need("infocmp"), "hz1510").returncode:
        missing("ncurses-term")


@pytest.fixture(autouse=True)
def in_process(request, home, monkeypatch):
    """In a feature test's in-process variant, what stands in for processes, ptys and time."""
    if getattr(request, "param", False):
        with contextlib.closing(InProcessScreens(monkeypatch)) as stand_in:
            yield stand_in
    else:
        yield None


@pytest.fixture(scope="session")
def x_server():
    with contextlib.closing(XServer()) as server:
        yield server


@pytest.fixture
def screens(in_process, x_server):
    """Makes screens, and ends all that was started on them."""
    with contextlib.ExitStack() as cleanup:
        # A socket's path must be short.
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))

        def make(kind="pyte", rows=24, columns=80):
            if kind == "pyte":
                screen = in_process.make(rows, columns) if in_process else Pyte(rows, columns)
            elif kind == "tmux":
                screen = Tmux(folder, rows, columns)
            else:
                screen = Xterm(x_server, folder, kind, rows, columns)
            cleanup.callback(screen.close)
            return screen

        yield make


@pytest.fixture
def console(screens):
    """Starts cpm-robots on a pty that pyte reads."""

    def start(*words, size=(24, 80), **options):
        return screens("pyte", *size).start_console("cpm-robots", *words, **options)

    return start


@pytest.fixture
def serial(screens):
    """Starts cpm-robots on a port, with the VT100 model at its end."""

    def start(*words, baud=115200):
        screen = screens().as_vt100()
        line = "--port", screen.port, "--baud", baud, "--terminal", "vt100"
        return screen.start_beside("cpm-robots", *words, *line)

    return start


@pytest.fixture(params=["console", "tmux", "serial"])
def anywhere(request, screens):
    """Starts cpm-robots on each kind of screen in turn."""
    if request.param == "tmux":
        return lambda *words: screens("tmux").start_console("cpm-robots", *words)
    return request.getfixturevalue(request.param)
