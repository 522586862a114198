"""CONFIG, as its users meet it."""

import os
import select
import termios
import threading

import pytest

from robots.crt import find
from robots.crt.describe.description_file import load
from robots.crt.stored import settings
from tests.support.screens import run

CONFIG = "cpm-robots-config"


def pipe(*answers):
    return run(CONFIG, stdin="\n".join(answers) + "\n")


class User:
    """Waits for CONFIG's questions on a screen, and types the answers."""

    def __init__(self, screen):
        self.screen, self._seen, self.answers = screen, 0, 0

    def expect(self, text):
        def find_it():
            self.screen.pump()
            return self.screen.received.find(text.encode(), self._seen) + 1

        self._seen = self.screen.until(find_it) + len(text) - 1

    def answer(self, question, text=""):
        self.expect(question)
        self.expect("? ")
        self.screen.type(text + "\r")
        self.answers += 1


@pytest.mark.parametrize(
    ("model", "size"), [("vt52", (24, 80)), ("vt100", (24, 80)), ("vt220", (30, 100))]
)
def test_detect_names_xterms_modes(xterm_screens, model, size):
    result = run(CONFIG, "detect", "--port", xterm_screens(model, *size).port)
    assert (
        f"as {model} (DEC {model.upper()}), with {size[0]} rows and {size[1]} columns"
        in result.stdout
    )


def test_detect_on_the_console(tmux_screens):
    tmux_screens(30, 100).start_console(CONFIG, "detect").wait("30 rows and 100 columns")


def test_detect_tries_the_rates(screens):
    line, done = screens(), threading.Event()

    def vt52_at_4800():
        while not done.is_set():
            if select.select([line.master], [], [], 0.05)[0]:
                asked = b"\x1bZ" in os.read(line.master, 99)
                if asked and termios.tcgetattr(line.slave)[5] == termios.B4800:
                    line.type("\x1b/K")

    thread = threading.Thread(target=vt52_at_4800)
    thread.start()
    result = run(CONFIG, "detect", "--port", line.port)
    done.set()
    thread.join()
    assert "No answer to ESC Z or ESC [ c at 19200 baud" in result.stdout
    assert f"use vt52 --port {line.port} --baud 4800" in result.stdout


@pytest.mark.in_process
def test_detect_tries_families_on_a_silent_terminal_and_ends(screens):
    result = run(CONFIG, "detect", "--port", screens().port, stdin="19200\n" + "n\n" * 10)
    assert result.returncode == 1
    assert "Tried adm3a, vt52, vt100" in result.stdout


def test_detect_tries_families_on_a_silent_console(screens):
    screen = screens().start_console(CONFIG, "detect")
    for name, text in (("adm3a", "n"), ("vt52", "n"), ("vt100", "y")):
        screen.wait(f"[{name}]")
        assert ("  A B C D E".ljust(80) in screen.lines()) == (text == "y")
        screen.type(text + "\r")
    screen.wait("use vt100")


@pytest.mark.in_process
def test_bare_config_picks_a_terminal_a_port_and_settings(screens):
    port = screens().port
    result = pipe(
        "", "?", "nonesuch", "ADM 3A", port, "fast", "back", port, "1200 7e1 none", "", ""
    )
    saved = settings.load()
    assert (result.returncode, saved.lines[-1].terminal) == (0, "adm3a")
    assert str(saved.line) == f"{port} at 1200 baud, 7E1, flow none"
    for said in ("A name such as", "unknown terminal nonesuch", "as in: 1200 7E1 none"):
        assert said in result.stdout


@pytest.mark.in_process
def test_the_dialogue_over_the_port_in_capitals(screens):
    screen = screens()
    user = User(screen.start_beside(CONFIG, "--port", screen.port, "--baud", 115200))
    user.answer("LOWER CASE", "N")
    user.answer("COMMAND (", "PICX\x7fK VT-100")
    for question in ("WHERE IS", "RATE", "USE VT100", "COMMAND ("):
        user.answer(question)
    assert screen.exit_status() == 0
    assert screen.received == screen.received.upper()
    assert settings.load().line.port == screen.port


def test_ctrl_c_and_end_of_input_store_nothing(screens, home):
    result = pipe("create", "mine", "", "^Z", "ESC = r c")
    assert (result.returncode, "Where is" in result.stdout) == (0, True)
    user = User(screens().start_console(CONFIG))
    user.answer("Command (", "copy vt100")
    user.expect("Short name")
    user.screen.type("\x03")
    assert user.screen.exit_status() == 0
    assert not home.exists()


@pytest.mark.slow
@pytest.mark.in_process
def test_copy_edit_search_and_delete():
    pipe(
        "copy adm3a", "mine", "", "edit", "rows", "back", "size = 12x80", "", "save", "here", "y",
        "y",
    )  # fmt: skip
    assert settings.console_terminal().name == "mine"
    mine = settings.find_terminal("mine")
    assert (mine.rows, mine.output) == (12, find("adm3a").output)
    # The console's terminal is untested, so it does not count as known.
    result = pipe("y", "search mine", "delete vt100", "delete mine", "y")
    assert "(yours)" in result.stdout
    assert "not one of yours" in result.stdout
    assert "mine" not in run(CONFIG, "list").stdout
    assert settings.load().consoles == {}


@pytest.mark.parametrize("options", [(), ("--quick",)], ids=["test", "quick"])
@pytest.mark.in_process
def test_a_right_description_passes_in_one_piped_answer(screens, options):
    line = "--port", screens().port, "--baud", 115200
    assert "The test passed" in run(CONFIG, "test", "adm3a", *options, *line, stdin="\n").stdout


@pytest.mark.in_process
def test_the_test_pattern_in_the_emulator(screens):
    screen = screens().start_console(CONFIG, "test", "--emulate", "adm3a", "--baud", 115200)
    screen.wait("[X]").wait("(none)?").type("stop\r")
    assert screen.exit_status() == 0


@pytest.mark.in_process
def test_list_show_check_import_and_use(tmp_path, ncurses_term):
    assert "tvi925" in run(CONFIG, "list", "Tele", "Video").stdout
    path = tmp_path / "mine.toml"
    path.write_text(run(CONFIG, "show", "VT-100").stdout)
    assert run(CONFIG, "check", path).stdout.startswith("OK: vt100, 24x80")
    assert run(CONFIG, "import", "wy85", "-o", path).returncode == 0
    assert (load(path).name, load(tmp_path / "mine.toml.bak").name) == ("wy85", "vt100")
    run(CONFIG, "use", path, check=True)
    path.unlink()
    assert settings.console_terminal().name == "wy85"
