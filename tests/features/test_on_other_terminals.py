"""Every command is right on the model of each terminal whose firmware was tried, at every rate.

No flow control is stated, so each gets its description's.
"""

import contextlib

import pytest

from robots import cli
from robots.crt import Line, find
from robots.crt.endpoint import Endpoint, Policy, controls_on
from robots.crt.links.serial_line import open_line
from robots.crt.stored import settings
from robots.serve.limits import Limits
from robots.serve.server import Server
from robots_config.dialogue.raw_terminal import open_raw
from tests.features.test_on_a_vt100 import page_through, run_configs_test
from tests.support import terminal_models as models
from tests.support.oracle import GameOracle
from tests.support.pattern import whole_marks
from tests.support.server import INVITATION, MENU
from tests.support.simulated_port import PORT, ModelPort

# The id of each set-up, its description, and its model.
SET_UPS = {
    "kaypro": ("kaypro", models.KayproII),
    "kaypro84": ("kaypro84", models.Kaypro84),
    "kaypro4_83": ("kaypro4", models.KayproII),
    "kaypro4_84": ("kaypro4", models.Kaypro84),
    "h19": ("h19", models.H19),
    "h19_ansi": ("h19-a", models.H19),
    "tvi912": ("tvi912", models.TeleVideo912),
    "tvi920": ("tvi920", models.TeleVideo912),
    "osborne": ("osborne", models.Osborne80),
    "osborne52": ("osborne52", models.Osborne1),
    "vt52": ("vt52", models.VT52),
}
IN_MAKE_TEST = "kaypro-19200", "kaypro84-19200", "h19-19200", "tvi912-19200", "osborne-19200"


def at(rates, but=None):
    cases = [
        pytest.param((name, model, baud), id=f"{key}-{baud}")
        for key, (name, model) in SET_UPS.items()
        for baud in rates(model.RATES)
        if key != but
    ]
    return pytest.mark.parametrize("port", cases, indirect=True)


def three(rates):
    return 1200, *rates[-2:]


every_rate, three_rates = at(tuple), at(three)


@pytest.fixture
def port(request, monkeypatch):
    name, model, baud = request.param
    with contextlib.closing(ModelPort(monkeypatch, model(), baud)) as port:
        port.terminal = name
        # As an earlier program may leave it.
        port.model.holds_screen = isinstance(port.model, models.VT52)
        yield port


@every_rate
@pytest.mark.slow
@pytest.mark.exhaustive_except(*IN_MAKE_TEST, "vt52-9600")
def test_a_whole_game(port):
    """Each key's screen is checked against the frame, and the field also against the oracle."""
    size = 24, find(port.terminal).columns
    oracle = GameOracle(size=size)

    def shows_the_field():
        return [line[: size[1]] for line in port.model.lines()] == oracle.lines().on_line

    words = "--seed", 1, *port.options, "--terminal", port.terminal
    port.start(cli.main, *words, threads_take_no_time=True).wait("robots")
    for _ in range(10):  # the pages of the instructions
        if not shows_the_field():
            port.press("\r")
    assert shows_the_field(), port.text()
    port.press(*oracle.clear_level()).wait("Round cleared!").press(oracle.play("next"))
    port.model.cells[5][5:12] = "GARBAGE"
    port.press("\x12")
    assert shows_the_field(), port.text()
    port.press(*oracle.die()).until(shows_the_field).press("\r").wait("Play again?")
    before = port.model.lines()
    assert port.type("\x03").exit_status() == 0
    assert port.model.lines() == [*before[:-1], " " * 80]


@at(three, but="osborne52")  # The text is 80 columns wide.
@pytest.mark.slow
@pytest.mark.exhaustive_except("kaypro-19200", "osborne-19200", "vt52-9600")
def test_less_under_the_terminal_program(port, tmp_path):
    page_through(port, tmp_path, port.terminal)


@three_rates
@pytest.mark.exhaustive_except(*IN_MAKE_TEST)
def test_configs_pattern(port, monkeypatch, capsys):
    (text,) = run_configs_test(port, monkeypatch, port.terminal, "")
    marks = whole_marks(text.split("\n"))
    assert set(marks) == set(range(1, max(marks) + 1)) and len(marks) > 12, text
    assert "#" not in text.partition("A right mark")[0]
    assert "The test passed" in capsys.readouterr().out
    assert port.text() == ""


@three_rates
@pytest.mark.exhaustive_except("kaypro-19200", "tvi912-19200")
def test_configs_plain_text_on_a_terminal_that_it_does_not_know(port):
    lines = [f"line {number} {'x' * 40}" for number in range(60)]

    def say(_):
        with open_raw(Line(PORT, port.baud)) as terminal:
            terminal.print("\n".join(lines))

    port.model.holds_screen = False
    assert not port.start(say).exit_status()
    assert port.text().split("\n") == lines[-24:]


@three_rates
@pytest.mark.slow
@pytest.mark.exhaustive_except("kaypro-19200", "tvi912-19200")
def test_a_station_of_the_server(port):
    saved, stopping = settings.SavedLine(Line(PORT, port.baud), port.terminal, "den"), []

    def serve(_):
        with Server([saved], [], Limits(), lambda *_: None) as server:
            while not stopping:
                server.loop.step(0.1)

    port.start(serve).wait(INVITATION).press(" ").wait(MENU).press("a", "q").wait("Round 1")
    port.press("5", "5", "\x12", "o").wait(MENU)
    stopping.append(True)
    assert not port.exit_status()


@three_rates
@pytest.mark.exhaustive_except("kaypro-19200")
def test_last_words_that_scroll(port):
    words = " ".join(f"word{number}" for number in range(30))

    def leave(_):
        link = open_line(Line(PORT, port.baud))
        endpoint = Endpoint(link, controls_on(link, find(port.terminal)), Policy())
        endpoint.show(endpoint.frame())
        while not endpoint.is_idle():
            endpoint.send()
            list(endpoint.wait(0.1))
        endpoint.close(words)

    assert not port.start(leave).exit_status()
    assert port.text().split() == words.split()
