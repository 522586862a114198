"""Describing a terminal with few answers, on the right screen."""

import os
import select
import sys
import threading

import pytest

from robots.crt import find
from robots.crt.stored import settings
from tests.features.test_config import CONFIG, User, pipe
from tests.support.screens import need, run


def start(screens, *words):
    return User(screens().start_console(CONFIG, *words))


CURSES_PROGRAM = """
import curses

def draw(window):
    for row in range(24):
        window.addstr(row, 3 * row, f"row {row}")
    window.getkey()
    window.erase()
    window.addstr(2, 70, "far right")
    key = window.getkey()
    window.addstr(20, 1, "arrow: " + key)
    window.getkey()

curses.wrapper(draw)
"""


def test_a_terminal_is_described_from_another_and_curses_draws_from_its_export(
    screens, xterm_screens, tmp_path
):
    xterm, user = xterm_screens("vt52"), start(screens)
    for question, text in (
        ("Command (", "new adm3a"), ("Short name", "myvt52"), ("Rows and columns", ""),
        ("Clear the screen", "<ESC>H <ESC>J"), ("Cursor address", "ESC Y line+31 column+31"),
        ("Where is", xterm.port), ("9600 8N1 none", ""), ("Which are wrong", "home up right"),
        ("top left", r"\EH"), ("Cursor up", "1Bh A"), ("Cursor right", "27 C"),
        ("Which are wrong", "wrap"), ("Which are wrong", ""), ("Add codes", "keys"),
    ):  # fmt: skip
        user.answer(question, text)
    user.answer("arrow keys")
    for way in ("Up", "Down", "Left", "Right"):
        user.expect(f"Press {way.lower()}")
        xterm.press(way)
    for question in ("keypad keys", "Add codes", "Command (quit)"):
        user.answer(question)
    assert user.screen.exit_status() == 0
    assert b"\x1b" not in user.screen.received

    source = tmp_path / "myvt52.ti"
    source.write_text(run(CONFIG, "export", "myvt52", check=True).stdout)
    run(need("tic"), "-o", tmp_path, source, check=True)
    env = {"TERMINFO": str(tmp_path)}
    xterm.start_console(sys.executable, "-c", CURSES_PROGRAM, term="myvt52", env=env)
    xterm.wait_for_exactly([" " * 3 * row + f"row {row}" for row in range(24)])
    xterm.type(" ")
    xterm.wait("far right").press("Left")
    xterm.wait_for_exactly(["", "", " " * 70 + "far right", *[""] * 17, " arrow: KEY_LEFT"])


def test_both_screens_ask_and_both_keyboards_answer(screens):
    terminal, user = screens(), start(screens)
    user.answer("Command (", "keys vt100")
    user.answer("Where is", terminal.port)
    user.answer("Rate", "115200")
    terminal.wait("Learn the arrow keys").type("y\r")
    terminal.wait("Press up arrow")
    user.expect("Press up arrow")
    user.screen.type("\x1b[A")
    user.expect("not on the computer")
    terminal.type("\x1b[9A")
    user.expect("Press down arrow")
    user.screen.type("\r")
    for way in ("left", "right"):
        terminal.wait(f"Press {way} arrow").type("\r")
    user.answer("keypad keys")
    user.answer("Command (", "test")
    user.expect("Which are wrong")
    terminal.wait("[X]").type("s")
    terminal.wait("Which are wrong").type("top\r")
    user.answer("Command (", "save")
    user.answer("Use vt100")
    user.expect("Play with")
    assert user.screen.received.count(b"Where is") == 1
    assert b"\x1b" not in user.screen.received
    keys = settings.find_terminal("vt100").keys
    assert keys == {**find("vt100").keys, "up": (b"\x1b[9A",)}


def test_the_dialogue_on_a_port_is_also_here(screens):
    terminal = screens()
    user = start(screens, "--port", terminal.port, "--baud", "115200")
    user.answer("LOWER CASE")
    terminal.wait("Command (").type("lines\r")
    user.expect("No line is saved")
    user.answer("Command (", "quit")
    assert user.screen.exit_status() == 0


def test_no_pattern_goes_to_this_window_unasked(screens):
    user = User(screens(30, 100).start_console(CONFIG, "test", "wy50"))
    user.answer("Where is", "here")
    user.expect("would garble")
    user.answer("all the same")
    assert b"\x1b" not in user.screen.received
    user.answer("Where is", "emulator")
    user.screen.wait("[X]").wait("(none)?").type("stop\r")
    assert user.screen.exit_status() == 0


@pytest.mark.in_process
def test_edit_changes_one_answer_and_completes_a_pair():
    result = pipe(
        "copy adm3a", "mine", "", "edit clear = ESC *", "edit insert on", "ESC q", "ESC r",
        "edit hide_cursor = ESC . 0", "", "edit delete lines", r"\E[M", r"\E[%p1%dM", "edit xon",
        "y", "edit claer", "save", "none",
    )  # fmt: skip
    mine = settings.find_terminal("mine")
    changes = {
        "clear": b"\x1b*", "insert_on": b"\x1bq", "insert_off": b"\x1br",
        "delete_lines": b"\x1b[%p1%dM",
    }  # fmt: skip
    assert (mine.output, mine.xon_xoff) == ({**find("adm3a").output, **changes}, True)
    for said in ("hide_cursor is left out", "must use its number", "Did you mean clear"):
        assert said in result.stdout


def test_a_likely_mistaken_answer_is_asked_again(screens):
    user = start(screens)
    user.answer("Command (", "edit vt52")
    user.answer("Change which", "lead-in")
    user.answer("Code before", "ESC = r c")
    user.answer("Keep it as ESC = r c")
    user.answer("Code before", "ESC =")
    user.expect("ESC = row+32 col+32")


@pytest.mark.in_process
def test_piped_answers_are_asked_the_same_questions_as_typed_ones():
    answers = [
        "edit up = 1B 41", "vt52", "", "edit", "", "save", "here", "y", "", "quit",
    ]  # fmt: skip
    piped = pipe(*answers).stdout
    assert "1Bh 41h" in piped and "would garble" in piped
    assert settings.find_terminal("vt52").output["up"] == b"\x1bA"
    assert settings.load().consoles == {}
    for question in ("Take it as", "Change which", "Where is", "on this console (no)?"):
        assert question in piped


@pytest.mark.in_process
def test_a_mistyped_command_suggests_the_nearest():
    assert "Did you mean forget?" in run(CONFIG, "froget").stderr
    result = pipe("craete", "quit")
    assert "Did you mean create?" in result.stdout
    assert result.stderr == ""


@pytest.mark.in_process
def test_lines_are_saved_named_and_forgotten_in_the_dialogue(screens):
    one, two = screens().port, screens().port
    result = pipe("adm3a", one, "1200", "", "name den", "vt100", two, "", "", "lines")
    assert f"den: adm3a on {one} at 1200 baud, 8N1, flow none" in result.stdout
    assert f"vt100 on {two} at 9600 baud, 8N1, flow xonxoff" in result.stdout
    pipe("forget den")
    assert [saved.terminal for saved in settings.load().lines] == ["vt100"]


def test_detect_takes_an_unknown_dec_answer_for_a_vt100(screens):
    line = screens()

    def answer():
        while select.select([line.master], [], [], 60)[0]:
            if b"\x1bZ" in os.read(line.master, 99):
                return line.type("\x1b[?12;7;0;102c")

    thread = threading.Thread(target=answer)
    thread.start()
    result = run(CONFIG, "detect", "--port", line.port)
    thread.join()
    assert "use vt100 --port" in result.stdout


def test_detect_leaves_an_xterm_its_colour(xterm_screens):
    xterm = xterm_screens("vt420")
    assert "keep its colour" in run(CONFIG, "detect", "--port", xterm.port).stdout
    xterm.start_console(CONFIG, "detect").wait("nothing need be chosen")
    assert xterm.exit_status() == 0
    assert "use vt" not in xterm.text()


@pytest.mark.in_process
def test_the_flow_control_that_is_given_says_whether_it_has_xon_xoff(screens):
    port = screens().port
    pipe("create", "mine", "", "^Z", "ESC = r c", port, "38400 7e1 none", "")
    assert str(settings.load().line) == f"{port} at 38400 baud, 7E1, flow none"
    assert not settings.find_terminal("mine").xon_xoff
