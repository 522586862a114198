"""The phosphor, the frame and the caption, here and in the games."""

import pytest

from tests.support.programs import shell
from tests.support.screens import QUICK

HELLO = shell("echo Round; cat")


@pytest.fixture(params=["cpm-robots-term", "cpm-robots"])
def emulating(request, screens):
    def start(*options, size=(24, 80), env=None):
        last = HELLO if request.param.endswith("term") else (*QUICK, "--baud", 115200)
        words = request.param, "--emulate", "adm3a", *options, *last
        return screens(*size).start_console(*words, env=env).wait("Round")

    return start


def cells(screen):
    screen.pump()
    pyte = screen.screen
    return [pyte.buffer[y][x] for y in range(pyte.lines) for x in range(pyte.columns)]


@pytest.mark.parametrize(("phosphor", "colour"), [("green", "00d700"), ("AMBER", "ffaf00")])
def test_the_phosphor_is_on_black_to_the_last_cell(emulating, phosphor, colour):
    screen = emulating("--phosphor", phosphor)
    screen.until(lambda: {cell.bg for cell in cells(screen)} == {"000000"})
    assert {cell.fg for cell in cells(screen) if cell.data != " "} == {colour}


@pytest.mark.parametrize(("options", "env"), [((), {"NO_COLOR": "1"}), (("--phosphor=none",), {})])
def test_no_colour(emulating, options, env):
    screen = emulating(*options, env=env)
    assert {(cell.fg, cell.bg) for cell in cells(screen)} == {("default", "default")}


@pytest.mark.exhaustive
def test_with_no_room_the_caption_goes_by_itself(emulating):
    screen = emulating()
    screen.until(lambda: screen.lines() and b"ADM-3A" in screen.received)
    screen.until(lambda: "ADM-3A" not in screen.text())


def test_a_spare_row_has_the_caption_and_more_room_a_frame(emulating):
    screen = emulating(size=(25, 80))
    screen.until(lambda: "ADM-3A" in screen.lines()[24])
    screen = emulating(size=(26, 82), env={"LC_ALL": "C.UTF-8"})
    screen.until(lambda: "ADM-3A" in screen.lines()[25] and screen.lines()[25].endswith("╯"))
    screen.until(lambda: [line[0] for line in screen.lines()] == list("╭" + "│" * 24 + "╰"))


def test_a_small_screen_follows_the_cursor(term):
    script = "echo top; read key; tput cup 22 70; printf corner; read key"
    screen = term("--emulate", "vt100", *shell(script), size=(10, 40))
    screen.wait("top").wait("Part of 24x80").type("\r")
    screen.wait("corner")
    assert "top" not in screen.text()
