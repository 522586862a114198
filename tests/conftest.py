import contextlib
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.screens import Pyte, Tmux, Xterm, missing, need, run

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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


@pytest.fixture
def ncurses_term():
    need("tput")
    if run(need("infocmp"), "hz1510").returncode:
        missing("ncurses-term")


@pytest.fixture
def screens():
    """Makes screens, and ends all that was started on them."""
    with contextlib.ExitStack() as cleanup:
        # A socket's path must be short.
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))

        def make(kind="pyte", rows=24, columns=80):
            if kind == "pyte":
                screen = Pyte(rows, columns)
            elif kind == "tmux":
                screen = Tmux(folder, rows, columns)
            else:
                screen = Xterm(folder, kind, rows, columns)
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
    """Starts cpm-robots on a port, with pyte as the VT100 at its end."""

    def start(*words, baud=115200):
        screen = screens()
        line = "--port", screen.port, "--baud", baud, "--terminal", "vt100"
        return screen.start_beside("cpm-robots", *words, *line)

    return start


@pytest.fixture(params=["console", "tmux", "serial"])
def anywhere(request, screens):
    """Starts cpm-robots on each kind of screen in turn."""
    if request.param == "tmux":
        return lambda *words: screens("tmux").start_console("cpm-robots", *words)
    return request.getfixturevalue(request.param)
