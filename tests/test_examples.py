"""The programs in examples/, and the library's widgets, as a stranger's program uses them."""

import re
import sys
import termios
from pathlib import Path

import pytest

from robots import crt

EXAMPLES = Path(__file__).parents[1] / "examples"
UTF8 = {"LC_ALL": "C.UTF-8"}


def read_as_adm3a(screen):
    """Our emulator takes the place of pyte, which cannot read an ADM-3A's codes."""
    emulator = crt.Emulator(crt.find("adm3a"))
    screen.feed = emulator.feed
    screen.lines = lambda: screen.pump() or emulator.frame.lines()


@pytest.fixture(params=["vt100", "adm3a", "xterm-256color"])
def start(request, screens):
    def start(name, *words):
        screen = screens()
        if request.param == "vt100":
            screen.as_vt100()
        elif request.param == "adm3a":
            read_as_adm3a(screen)
        screen.is_window = request.param == "xterm-256color"
        words = sys.executable, EXAMPLES / name, *words, "--terminal", request.param
        return screen.start_console(*words, env=UTF8)

    return start


@pytest.fixture
def program(screens):
    """Runs statements with the terminal as `t`, and then prints their `answer`."""

    def start(code, rows=24, columns=80, opening=""):
        source = (
            f"from robots.crt import *\nwith open_terminal({opening}) as t:\n {code}\n"
            "print('got', ascii(answer))"
        )
        screen = screens(rows, columns)
        screen.modes = termios.tcgetattr(screen.slave)
        return screen.start_console(sys.executable, "-c", source, env=UTF8)

    return start


def answer(screen):
    assert screen.exit_status() == 0, screen.text()
    return re.search(rb"got (.*)\r", screen.received)[1].decode()


def test_the_examples_are_short_and_use_only_public_names():
    for path in EXAMPLES.glob("*.py"):
        text = path.read_text()
        assert len(text.splitlines()) < 60
        assert re.findall(r".*robots.*", text) == ["from robots import crt"]
        assert set(re.findall(r"crt\.(\w+)", text)) <= set(crt.__all__)


def test_the_viewer_keeps_accents_where_it_can_and_sends_no_control_codes(start, tmp_path):
    (path := tmp_path / "notes").write_text("Zoë \x1b[2J\x07\x9b!\n" + "line\n" * 30 + "last")
    screen = start("viewer.py", path).wait("(1/2)")
    screen.wait("Zoë ?[2J??!" if screen.is_window else "Zoe ?[2J??!").type(" ")
    screen.wait("last").type("q")
    assert screen.exit_status() == 0


def test_the_address_form_checks_its_fields(start):
    screen = start("address.py").wait("Town:")
    screen.type("Ann\t\tx\r")
    screen.wait("Type a whole number.").type("\x150\r")
    screen.wait("Numbers start at 1.").type("\x157\rYork\r")
    screen.wait("This is needed.").type("High St\t\t\r")
    screen.wait("address of Ann?").type("Y")
    screen.wait("Ann, 7 High St, York")
    assert screen.exit_status() == 0


def test_the_clock_ticks_in_its_box(start):
    screen = start("clock.py").wait("q leaves")
    first = screen.until(lambda: re.search(r"[│|] (\d\d:\d\d:\d\d) [│|]", screen.text()))[1]
    screen.until(lambda: first not in screen.text())
    screen.type("q")
    assert screen.exit_status() == 0


def test_read_gives_function_keys_alt_and_other_text(program):
    screen = program("t.pause('Go'); answer = [t.read() for _ in range(5)]").wait("Go")
    screen.type(" \x1bOP\x1b[3~\x1bxé中")
    assert answer(screen) == ascii(["f1", "delete", "alt-x", "é", "中"])


def test_a_scene_that_takes_no_text_gets_none_of_those_keys(program):
    screen = program("t.pause('Go'); answer = t.read()").wait("Go")
    screen.type("\x1bOP\x1b[3~\x1bxéab")
    assert answer(screen) == "'b'"


def test_a_wall_clock_timeout_ends_before_a_slow_frame_does(program):
    code = (
        "f = t.frame(); [f.put(n, 0, f'{n} words ' * 8) for n in range(24)]; t.show(f); "
        "answer = t.read(0.05, wall_clock=True)"
    )
    screen = program(code, opening="baud=2400")
    assert answer(screen) == "None"
    assert b"23 words" not in screen.received


def test_esc_gives_none(program):
    calls = "t.ask('One'), t.prompt('Two'), t.menu('Three', ['a']), t.form('Four', [Field('a')])"
    screen = program(f"answer = {calls}")
    for text in "One", "Two", "Three", "Four":
        screen.wait(text).type("\x1b[27u")
    assert answer(screen) == "(None, None, None, None)"


def test_ctrl_c_restores_the_terminal(program):
    screen = program("t.form('Title', [Field('a')])").wait("Title")
    screen.type("\x03")
    screen.wait("KeyboardInterrupt")
    assert termios.tcgetattr(screen.slave) == screen.modes
    assert b"\x1b[?1049l" in screen.received


def test_a_form_takes_clicks_and_pastes_and_survives_resizing_and_noise(program):
    fields = "[Field('Né', 'Zo'), *(Field(f'n{n}', n) for n in range(18)), Field('End')]"
    screen = program(f"answer = t.form('T', {fields}); answer = answer['Né'], answer['n2']")
    screen.wait("End").type("\x1b[200~ë\n" + "中" * 20 + "\x1b[201~")
    screen.click("n2:")
    screen.type("-45")
    screen.wait("-45").resize(16, 32)
    screen.until(lambda: "End" not in screen.text() and "Return: next" in screen.text())
    screen.garble(b"\x1b[2J")
    screen.type("\x12")
    screen.wait("-45").type("\x1b[A" * 4)
    screen.wait("End").wait("Return: done").click("Return")
    assert answer(screen) == ascii(("Zoë" + "中" * 20, -45))


def test_a_prompt_shows_its_refusal_and_the_end_of_a_long_answer(program):
    code = "answer = t.prompt('Why? ' * 200, check=lambda s: 'Too short' if len(s) < 9 else None)"
    screen = program(code, 16, 32).wait("Answer:")
    screen.type("é\r")
    screen.wait("Too short").type("x" * 40 + "END")
    screen.wait("xEND").type("\r")
    assert answer(screen) == ascii("é" + "x" * 40 + "END")


def test_a_pager_loses_no_wide_character(program):
    screen = program("answer = t.page('中' * 40)", 16, 32).wait("Press Return")
    assert screen.text().count("中") == 40
