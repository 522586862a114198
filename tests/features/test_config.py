"""CONFIG, as its users meet it."""

import os
import select
import termios
import threading

import pytest

from robots.crt import find
from robots.crt.describe.description_file import load
from robots.crt.stored import settings
from tests.support.oracle import GameOracle
from tests.support.screens import run

CONFIG = "cpm-robots-config"
# A VT52 from its manual: each question and its answer.
VT52 = {
    "Short name": "myvt52", "Maker": "My VT52", "Rows": "24", "Columns": "80", "Has it lower": "y",
    "wrap": "n", "lead-in": "ESC Y", "comes first": "row", "binary": "binary", "Separator": "",
    "Terminator": "", "first row": "20h", "first column": "32", "Clear screen": "<ESC>H <ESC>J",
    "also home": "y", "Home cursor": r"\EH", "Cursor up": "1Bh A", "Cursor down": "^J",
    "Cursor left": "CTRL-H", "Cursor right": "0x1B 67", "Erase to end": "27 K", "Highlight on": "",
    "Init": "", "Reset": "", "a cursor address": "", "after clear": "", "after erase": "",
}  # fmt: skip


def pipe(*answers):
    return run(CONFIG, stdin="\n".join(answers) + "\n")


class User:
    """Waits for CONFIG's questions on a screen, and types the answers."""

    def __init__(self, screen):
        self.screen, self._seen = screen, 0

    def expect(self, text):
        def find_it():
            self.screen.pump()
            return self.screen.received.find(text.encode(), self._seen) + 1

        self._seen = self.screen.until(find_it) + len(text) - 1

    def answer(self, question, text=""):
        self.expect(question)
        self.expect("? ")
        self.screen.type(text + "\r")

    def describe_vt52(self, port, **changes):
        self.answer("LOWER CASE", "y")
        for question, text in (
            ("Command (", "line"),
            ("Port", port),
            ("Baud", "38400"),
            ("Framing", ""),
        ):
            self.answer(question, text)
        self.answer("Flow")
        self.answer("Command (", "create")
        for question, text in (VT52 | changes).items():
            self.answer(question, text)


def box_holds_x(xterm):
    xterm.wait_for_exactly([""] * 4 + [" " * 11 + "[X]"])


def test_a_vt52_is_described_from_its_manual_proved_and_played(screens, xterm_screens):
    xterm = xterm_screens("vt52")
    user = User(screens().start_console(CONFIG))
    user.describe_vt52(xterm.port)
    user.answer("arrow keys", "y")
    for way in ("Up", "Down", "Left", "Right"):
        user.expect(f"Press {way.lower()}")
        xterm.press(way)
    user.expect("= ESC C")
    user.answer("keypad keys", "n")
    user.answer("Command (", "test")
    corners = ["ONE" + " " * 74 + "TWO", *[""] * 21, "THREE", "FOUR" + " " * 71 + "FIVE"]
    box = [""] * 4 + [" " * 11 + "[X]"]
    for name, picture in (
        ("clear", ["ABCDEFGHIJ"]), ("order", ["", "", "  A B C D E"]), ("offsets", box),
        ("size", corners), ("lower case", ["BIG small"]), ("home", ["X<-"]),
        ("carriage return", ["", "", "X<-"]), ("up", box), ("down", box), ("left", box),
        ("right", box), ("erase line", ["", "KEEP", "KEEP"]),
        ("last column", ["", " " * 77 + "[X]", " " * 77 + "[X]"]),
    ):  # fmt: skip
        user.expect(f"[{name}]")
        xterm.wait_for_exactly(picture)
        user.answer("")
    user.expect("Every test passed")
    user.answer("Command (", "save")
    user.answer("Use myvt52")
    user.answer("Command (", "quit")
    assert user.screen.exit_status() == 0
    oracle = GameOracle()
    xterm.start_beside("cpm-robots", "--serial", "--no-intro", "--seed", 1).wait_for_exactly(
        oracle.lines()
    )
    xterm.press("Up")
    oracle.play("n")
    xterm.wait_for_exactly(oracle.lines())


def test_swapped_row_and_column_lead_to_the_fix(screens, xterm_screens):
    xterm = xterm_screens("vt52")
    user = User(screens().start_console(CONFIG))
    user.describe_vt52(
        xterm.port, **{"comes first": "column", "first row": "31", "Cursor up": "ESC B"}
    )
    user.answer("arrow keys", "n")
    user.answer("keypad keys", "n")
    user.answer("Command (", "test")
    user.answer("[clear]")
    xterm.until(lambda: [line.strip() for line in xterm.lines() if line.strip()] == list("ABCDE"))
    user.answer("[order]", "down")
    user.expect("wrong way round")
    user.answer("row or column (row)")
    xterm.wait("A B C D E")
    user.answer("[order]")
    xterm.wait("[ ]")
    for question, text in (
        ("[offsets]", "n"),
        ("change it", ""),
        ("first row (31)", "32"),
        ("first column", ""),
    ):
        user.answer(question, text)
    box_holds_x(xterm)
    for name in ("offsets", "size", "lower case", "home", "carriage return"):
        user.answer(f"[{name}]")
    xterm.wait("[ ]")
    user.answer("[up]", "n")
    user.answer("drop it")
    for name in ("down", "left", "right", "erase line", "last column"):
        user.answer(f"[{name}]")
    user.answer("Command (", "save")
    user.answer("Use myvt52")
    user.expect("Play with")
    saved = settings.find_terminal("myvt52")
    assert saved.template("address").expand(3, 9) == b"\x1bY#)"
    assert "up" not in saved.output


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
        "y",
        "",
        "?",
        "nonesuch",
        "ADM 3A",
        port,
        "fast",
        "300",
        "back",
        "1200",
        "7e1",
        "none",
        "",
        "",
    )
    saved = settings.load()
    assert (result.returncode, saved.lines[-1].terminal) == (0, "adm3a")
    assert str(saved.line) == f"{port} at 1200 baud, 7E1, flow none"
    for said in ("A name such as", "unknown terminal nonesuch", "Give a number", "Baud rate (300)"):
        assert said in result.stdout


@pytest.mark.in_process
def test_the_dialogue_over_the_port_in_capitals(screens):
    screen = screens()
    user = User(screen.start_beside(CONFIG, "--port", screen.port, "--baud", 115200))
    user.answer("LOWER CASE", "N")
    user.answer("COMMAND (", "PICX\x7fK VT-100")
    for question in ("PORT", "BAUD", "FRAMING", "FLOW", "SAVE", "COMMAND ("):
        user.answer(question)
    assert screen.exit_status() == 0
    assert screen.received == screen.received.upper()
    assert settings.load().line.port == screen.port


def test_ctrl_c_and_end_of_input_store_nothing(screens, home):
    result = pipe("y", "create", *VT52.values(), "y", "emulator", "n", "n")
    assert (result.returncode, "Command (save)" in result.stdout) == (0, True)
    user = User(screens().start_console(CONFIG))
    user.answer("LOWER CASE")
    user.answer("Command (", "copy vt100")
    user.expect("Short name")
    user.screen.type("\x03")
    assert user.screen.exit_status() == 0
    assert not home.exists()


@pytest.mark.slow
@pytest.mark.in_process
def test_copy_edit_search_and_delete():
    pipe(
        "y", "copy adm3a", "mine", "", "edit", "all", "", "", "25", "back", "12", *[""] * 24,
        "save", "here", "y", "y",
    )  # fmt: skip
    assert settings.console_terminal().name == "mine"
    mine = settings.find_terminal("mine")
    assert (mine.rows, mine.output) == (12, find("adm3a").output)
    result = pipe("y", "search mine", "delete vt100", "delete mine", "y")
    assert "(yours)" in result.stdout
    assert "not one of yours" in result.stdout
    assert "mine" not in run(CONFIG, "list").stdout
    assert settings.load().consoles == {}


@pytest.mark.parametrize(
    ("options", "answers", "last_check"),
    [((), "", "[last column]"), (("--quick",), "n\n", "[wrap]")],
    ids=["test", "quick"],
)
def test_piped_answers_get_every_check(screens, options, answers, last_check):
    line = "--port", screens().port, "--baud", 115200
    result = run(CONFIG, "test", "adm3a", *options, *line, stdin=answers + "\n" * 20)
    *_, last_question, verdict = result.stdout.partition("passed")[0].splitlines()
    assert (last_question.startswith(last_check), verdict) == (True, "Every test ")
    assert "[last column]" in result.stdout


@pytest.mark.in_process
def test_the_test_pattern_in_the_emulator(screens):
    screen = screens().start_console(CONFIG, "test", "--emulate", "adm3a", "--baud", 115200)
    screen.wait("[clear]").type("\r\r")
    screen.wait("[offsets]").wait("[X]").type("n\rstop\r")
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
