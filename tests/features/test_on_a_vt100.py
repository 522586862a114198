"""Every command is right on a VT100, at any rate and however its switches are set."""

import contextlib
import io
import itertools
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from robots import cli, term
from robots.crt import Line, find
from robots.crt.describe.description_file import dumps
from robots.crt.endpoint import XOFF_SECONDS
from robots.crt.stored import settings
from robots.crt.stored.folders import terminals_folder
from robots.engine import saves
from robots.games import catalog
from robots.games.ricochet.solver import solve
from robots.serve.limits import Limits
from robots.serve.server import Server
from robots_config import cli as config
from tests.support.judge import check_vt100
from tests.support.oracle import GameOracle
from tests.support.pattern import whole_marks
from tests.support.screens import QUICK, need
from tests.support.server import INVITATION, MENU
from tests.support.simulated_port import PORT, SimulatedPort

SAMPLES = Path(__file__).parents[1] / "samples"
STORED = {
    "released": SAMPLES / "released/config/terminals/vt100.toml",
    "ce707e8": SAMPLES / "ce707e8/config/terminals/vt100.toml",
    "ce707e8-import": SAMPLES / "ce707e8/config/terminals/vt100-terminfo.toml",
}
ARROWS = {"N": "\x1b[A", "S": "\x1b[B", "E": "\x1b[C", "W": "\x1b[D"}
SET_UPS = list(itertools.product([19200, 9600, 1200], ["none", "xonxoff"], [True, False]))


def set_ups(chosen):
    cases = [
        pytest.param(
            (baud, flow, wraparound),
            id=f"{baud}-{flow}-{'wraparound' if wraparound else 'no_wraparound'}",
        )
        for baud, flow, wraparound in chosen
    ]
    return pytest.mark.parametrize("port", cases, indirect=True)


every_set_up = set_ups(SET_UPS)
hardest_set_ups = set_ups([(19200, "none", True), (19200, "xonxoff", True), (9600, "none", False)])
with_xon_xoff = set_ups([(9600, "xonxoff", True), (19200, "xonxoff", False)])
HARDEST = "19200-none-wraparound"


@pytest.fixture
def port(request, monkeypatch):
    baud, flow, wraparound = request.param
    with contextlib.closing(SimulatedPort(monkeypatch, baud, flow, wraparound=wraparound)) as port:
        yield port


def start_game(port, *words, terminal="vt100"):
    words = *words, *QUICK, *port.options, "--terminal", terminal
    return port.start(cli.main, *words, threads_take_no_time=True)


def quit_game(port):
    """Quitting empties the last row, and leaves the others as they were."""
    before = port.vt100.lines()
    assert port.type("\x03").exit_status() == 0
    assert port.vt100.lines() == [*before[:-1], " " * 80]


def play_rounds(port, terminal="vt100"):
    """Win a round, redraw, lose the next, and see the scores."""
    oracle = GameOracle()
    start_game(port, terminal=terminal).wait("Round")
    assert port.vt100.lines() == oracle.lines().on_line
    port.press(*oracle.clear_level()).wait("Round cleared!").press(oracle.play("next"), "\x12")
    assert port.vt100.lines() == oracle.lines().on_line
    port.press(*oracle.die()).until(lambda: port.vt100.lines() == oracle.lines().on_line)
    port.press("\r").wait("Play again?")
    quit_game(port)


@every_set_up
@pytest.mark.exhaustive_except(HARDEST, "9600-xonxoff-no_wraparound")
def test_rounds_of_the_cpm_game(port):
    play_rounds(port)


@every_set_up
@pytest.mark.exhaustive_except(HARDEST)
def test_a_round_of_ricochet(port):
    start_game(port, "ricochet", "--solo", "--chips", 1).wait("Your move")
    *_, (_, match) = catalog.replay(saves.all_games()[0])
    for robot, way in solve(match.rules.puzzle(match.state)).moves:
        port.press("rgbyc"[robot], ARROWS[way])
    port.press("\x12", "\r").wait("You scored 10 of 10")
    quit_game(port)


def page_through(port, folder, terminal="vt100"):
    """Some lines fill their rows, and some are so short that little but scrolling is sent."""
    widths = itertools.cycle([80, 80, 3, 3, 3, 3, 40, 79, 80, 20])
    lines = [f"{n} {f'word{n * n} ' * 20}"[: next(widths)].rstrip() for n in range(1, 100)]
    (folder / "text").write_text("".join(f"{line}\n" for line in lines))
    less = "env", "-u", "LESS", "-u", "LESSOPEN", need("less"), "-Psat %lt.", folder / "text"
    port.start(term.main, *port.options, "--terminal", terminal, "--", *less)
    for keys, top in (("", 1), ("j", 2), ("jjjjjj", 8), (" ", 31), ("k", 30), ("u", 18), ("g", 1)):
        wanted = "\n".join([*lines[top - 1 :][:23], f"at {top}"])
        port.type(keys).until(lambda wanted=wanted: port.text() == wanted)
    assert port.type("q").exit_status() == 0
    assert port.text() == ""


@every_set_up
@pytest.mark.exhaustive_except(HARDEST)
def test_less_under_the_terminal_program(port, tmp_path):
    page_through(port, tmp_path)


def run_configs_test(port, monkeypatch, terminal, *answers):
    """Give these answers, and return the screen as it was at each question."""
    shown = []

    def answer(_):
        port.sleep(0.5)
        shown.append(port.text())
        return answers[len(shown) - 1].encode() + b"\n"

    keyboard = SimpleNamespace(isatty=lambda: True, buffer=SimpleNamespace(readline=answer))
    monkeypatch.setattr(sys, "stdin", keyboard)
    port.start(config.main, "test", terminal, *port.options)
    assert port.exit_status() == 0
    return shown


@every_set_up
@pytest.mark.exhaustive_except(HARDEST)
def test_configs_pattern(port, monkeypatch, capsys):
    (text,) = run_configs_test(port, monkeypatch, "vt100", "")
    assert sorted(whole_marks(text.split("\n"))) == sorted([*range(1, 29), 26]), text
    assert "#" not in text.partition("A right mark")[0]
    assert "LINE───" in text
    assert "The test passed" in capsys.readouterr().out
    assert port.text() == ""


@set_ups([(9600, "xonxoff", True)])
def test_config_mends_the_last_column_fault_of_a_wrong_description(port, monkeypatch):
    # No ANSI description can cause the fault, so this is a VT100 in VT52 mode.
    port.vt100.feed(b"\x1b[?2l")
    wrong = replace(find("vt52"), name="wrong", aliases=(), auto_wrap=True, delayed_wrap=False)
    terminals_folder().mkdir(parents=True)
    (terminals_folder() / "wrong.toml").write_text(dumps(wrong))
    before, after, _ = run_configs_test(port, monkeypatch, "wrong", "last column", "", "y")
    assert "LAST COLUMN [X\n" in before
    assert "LAST COLUMN [X]\n" in after
    assert settings.find_terminal("wrong").delayed_wrap


def start_station(port):
    """Returns what stops the server."""
    saved = settings.SavedLine(Line(PORT, port.baud, flow=port.flow), "vt100", "den")
    stopping, news = [], []

    def serve(_):
        with Server([saved], [], Limits(), lambda _, text: news.append(text)) as server:
            while not stopping:
                server.loop.step(0.1)
        return [text for text in news if text.startswith("fault")]

    port.start(serve).wait(INVITATION).press(" ").wait(MENU).press("a", "q").wait("Round 1")
    return lambda: stopping.append(True)


@every_set_up
@pytest.mark.exhaustive_except(HARDEST)
def test_a_station_of_the_server(port):
    stop = start_station(port)
    port.press("5", "5", "\x12", "o").wait(MENU)
    stop()
    assert port.exit_status() == []


def overrun_then_release(port, overrule):
    """The screen is right again although a repaint went into a terminal that was frozen."""
    port.vt100.press_no_scroll()
    port.settle().type("5").settle()
    overrule()
    port.settle()
    assert port.vt100.lost
    port.vt100.press_no_scroll()
    port.settle()
    check_vt100(port.vt100, port.wanted)


@pytest.mark.slow
@with_xon_xoff
def test_no_scroll_around_ctrl_r(port):
    start_game(port).wait("Round")
    overrun_then_release(port, lambda: port.type("\x12"))


@with_xon_xoff
@pytest.mark.slow
def test_no_scroll_for_longer_than_the_server_waits(port):
    start_station(port)
    overrun_then_release(port, lambda: port.run(XOFF_SECONDS + 1))


@with_xon_xoff
@pytest.mark.slow
def test_no_scroll_around_the_terminal_programs_redraw(port):
    script = "seq 1000 1040; exec cat"
    port.start(term.main, *port.options, "--terminal", "vt100", "--", "sh", "-c", script)
    port.wait("1040")
    overrun_then_release(port, lambda: port.type("\x1dr"))


@with_xon_xoff
def test_no_scroll_alone_loses_nothing(port):
    before = start_game(port).wait("Round").text()
    port.vt100.press_no_scroll()
    assert port.settle().type("5").settle().text() == before
    port.vt100.press_no_scroll()
    assert port.check().text() != before


@hardest_set_ups
def test_a_wrap_left_pending_by_an_earlier_program(port):
    port.vt100.feed(b"\x1b[1;80Hx")
    start_game(port).wait("Round")
    quit_game(port)


@hardest_set_ups
@pytest.mark.exhaustive_except(HARDEST)
def test_smooth_scroll_in_set_up(port, tmp_path):
    port.vt100.feed(b"\x1b[?4h")
    page_through(port, tmp_path)


@hardest_set_ups
@pytest.mark.exhaustive_except(HARDEST)
def test_a_vt100_in_vt52_mode_described_as_a_vt52(port):
    port.vt100.feed(b"\x1b[?2l")
    play_rounds(port.settle(), "vt52")


@pytest.fixture(params=[*STORED, "import"])
def stored(request):
    """The name of a description in the user's folder, which must stay as it is."""
    folder = terminals_folder()
    folder.mkdir(parents=True)
    if request.param in STORED:
        shutil.copy(STORED[request.param], folder)
    else:
        need("infocmp")
        with contextlib.redirect_stdout(io.StringIO()):
            assert not config.main(["import", "vt100", "-o", str(folder / "vt100.toml")])
    (path,) = folder.iterdir()
    before = path.read_bytes()
    yield path.stem
    assert path.read_bytes() == before


@hardest_set_ups
@pytest.mark.exhaustive_except(f"*{HARDEST}*")
def test_the_game_with_a_stored_description(port, stored):
    play_rounds(port, stored)


@hardest_set_ups
@pytest.mark.exhaustive_except(f"*{HARDEST}*")
def test_less_with_a_stored_description(port, stored, tmp_path):
    page_through(port, tmp_path, stored)


@pytest.mark.in_process
def test_ctrl_r_ends_insert_mode_on_a_later_terminal_described_as_a_vt100(screens):
    screen, oracle = screens(), GameOracle()
    line = "--port", screen.port, "--baud", 115200, "--terminal", "vt100"
    screen.start_beside("cpm-robots", *QUICK, *line).wait_for_exactly(oracle.lines())
    screen.garble(b"\x1b[4h\x1b[5;5HGARBAGE")
    screen.type("\x12")
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
