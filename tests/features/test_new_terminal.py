"""A terminal that is not bundled is described in a dozen answers, tested, and played on."""

import io
import re
from dataclasses import replace
from pathlib import Path

import pytest

from robots.crt import find
from robots.crt.stored import settings, user_library
from robots_config.cli import main
from tests.features.test_config import CONFIG, User, pipe
from tests.support.oracle import GameOracle
from tests.support.screens import QUICK, Pyte, run

TEST = "Which are wrong"
# For each terminal: its clear code, the pattern of its address, and the number of the top left.
BINARY = b"\x0c", rb"\x1bY(?P<row>.)(?P<column>.)", 32
DECIMAL = b"\x1b+", rb"\x1ba(?P<row>\d+)R(?P<column>\d+)C", 1
COLUMN_FIRST = b"\x1bE", rb"\x1bX(?P<column>.)(?P<row>.)", 32


class UnknownTerminal(Pyte):
    """A terminal with a few codes of its own, which pyte carries out. It wraps at once."""

    def __init__(self, clear, address, origin):
        super().__init__()
        self._clear, self._address, self._origin = clear, re.compile(address, re.DOTALL), origin
        self._pending = b""

    def feed(self, data):
        self.received += data
        for byte in data.replace(b"\0", b""):
            self._pending += bytes([byte])
            if self._obey(self._pending):
                self._pending = b""

    def _obey(self, code):
        """Returns whether the code is complete."""
        screen = self.screen
        if code == self._clear:
            self.stream.feed(b"\x1b[H\x1b[2J")
        elif code == b"\x1bK":
            screen.erase_in_line()
        elif place := self._address.fullmatch(code):
            number = int if self._origin == 1 else ord
            screen.cursor_position(
                *(number(place[n]) - self._origin + 1 for n in ("row", "column"))
            )
        elif code.startswith(b"\x1b"):
            return len(code) > 1 and code[1:2] != self._address.pattern[4:5]
        elif code >= b" " or code in b"\r\n\b":
            self.stream.feed(code)
            if screen.cursor.x == screen.columns:
                self.stream.feed(b"\r\n")
        return True

    def marks_are_right(self):
        """Whether each numbered label has its [X], and the corners are reached."""
        picture, lines = self.text(), self.lines()
        labels = re.findall(r"\d [A-Za-z]{4}", picture)
        in_corners = "BOTTOM" in lines[-1] and any(line.endswith("EDGE [X]") for line in lines)
        return in_corners and picture.count("[X]") == len(labels) and "WRONG" not in picture


@pytest.fixture
def unknown():
    made = []
    yield lambda codes: made.append(UnknownTerminal(*codes)) or made[-1]
    for terminal in made:
        terminal.close()


def describe(screens, terminal, clear, address, command="new"):
    user = User(screens().start_console(CONFIG))
    for question, text in (
        ("Command (", command), ("Short name", "mine"), ("Rows and columns", ""),
        ("Clear the screen", clear), ("Cursor address", address), ("Where is", terminal.port),
        ("Rate", "115200"),
    ):  # fmt: skip
        user.answer(question, text)
    user.expect(TEST)
    return user


def leave_and_play(user, terminal):
    user.expect("Play with: cpm-robots --serial")
    user.answer("Add codes")
    user.answer("Command (quit)")
    assert user.screen.exit_status() == 0
    oracle = GameOracle()
    terminal.start_beside("cpm-robots", "--serial", *QUICK).wait_for_exactly(oracle.lines())
    terminal.type(oracle.step())
    terminal.wait_for_exactly(oracle.lines())


@pytest.mark.parametrize(
    ("codes", "command", "clear", "address"),
    [
        (BINARY, "new", "CTRL-L", "ESC Y row+20h col+20h"),
        (DECIMAL, "create", "ESC +", "ESC a 5 R 10 C"),
        (COLUMN_FIRST, "new", "1Bh 45h", "ESC X c r"),
    ],
    ids=["binary", "decimal", "column-first"],
)
@pytest.mark.exhaustive_except("decimal")
def test_right_codes_are_saved_after_8_answers(screens, unknown, codes, command, clear, address):
    terminal = unknown(codes)
    user = describe(screens, terminal, clear, address, command)
    terminal.until(terminal.marks_are_right)
    assert user_library.stored_file("mine") is None
    user.answer("")
    assert user.answers == 8
    leave_and_play(user, terminal)


@pytest.mark.parametrize(
    ("codes", "typed", "mark", "right"),
    [
        (BINARY, ("^Z", "ESC Y r c"), "clear", "^L"),
        (DECIMAL, ("ESC +", "ESC a row R col C from 0"), "address", "ESC a row R col C"),
        (COLUMN_FIRST, ("ESC E", "ESC X row+32 col+32"), "all", "ESC X col+32 row+32"),
    ],
    ids=["binary", "decimal", "column-first"],
)
@pytest.mark.exhaustive_except("binary")
def test_a_wrong_code_is_mended_within_12_answers(screens, unknown, codes, typed, mark, right):
    terminal = unknown(codes)
    user = describe(screens, terminal, *typed)
    assert not terminal.marks_are_right()
    user.answer("", mark)
    user.answer("Clear the screen" if mark == "clear" else "Cursor address", right)
    user.expect(TEST)
    terminal.until(terminal.marks_are_right)
    user.answer("")
    leave_and_play(user, terminal)
    assert user.answers == 12  # These include declining the extras, and leaving CONFIG.


def test_extras_are_filled_in_a_form_and_tested_before_they_are_saved(screens, unknown):
    terminal = unknown(BINARY)
    user = describe(screens, terminal, "^L", "ESC Y r c")
    user.answer("")
    user.expect("address of 4 bytes")
    user.answer("Add codes", "codes")
    user.screen.wait("Leave blank").type("999\r")
    user.screen.wait("no character code").type("\x151B 4B" + "\r" * 8)
    user.screen.wait("looks like hex").type("n")
    user.screen.wait("Leave blank").type("\x15ESC K" + "\r" * 8)
    user.screen.wait("ESC K  (hex 1B 4B)").type("y")
    user.expect(TEST)
    terminal.wait("ERASE").until(terminal.marks_are_right)
    assert "erase_line" not in settings.find_terminal("mine").output
    user.answer("")
    user.expect("Add codes")
    assert settings.find_terminal("mine").output["erase_line"] == b"\x1bK"


@pytest.mark.in_process
def test_the_widgets_appear_on_a_port_once_its_terminal_has_passed(screens):
    terminal = screens(24, 80)
    user = User(terminal.start_beside(CONFIG, "--port", terminal.port, "--baud", 115200))
    user.answer("LOWER CASE", "y")
    user.answer("Command (", "add vt100")
    user.answer("Add codes", "delays")
    for _ in range(3):
        user.answer("Delay after")
    user.answer("Add codes")
    user.answer("Command (", "test")
    user.answer(TEST)
    user.answer("Command (", "show")
    terminal.wait("Return: more").type("q")
    user.answer("Command (", "add")
    user.answer("Add codes", "delays")
    terminal.wait("Leave blank").type("\r\r\r")
    user.expect("Add codes")


def test_the_manual_shows_the_whole_dialogue(screens, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/config.md").read_text()
    shown = re.search(r"```\n(CONFIG for ROBOTS.*?)```", page, re.DOTALL)[1]
    port = screens().port
    ports = [(port, "FT232R USB UART")]
    monkeypatch.setattr("robots_config.dialogue.location.available_ports", lambda: ports)
    answers = re.findall(r"(?m)^(?!Return takes).*\?(?: (.*))?$", shown)
    typed = "".join(f"{answer}\n" for answer in answers)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
    assert main([]) == 0
    printed = capsys.readouterr().out.replace(port, "/dev/ttyUSB0")
    printed = re.sub(r"(?s)Saved\s.*?\.toml", "Saved FILE", printed)
    assert printed.split() == re.sub(r"Saved \S*\.toml", "Saved FILE", shown).split()
    assert len(answers) <= 12


@pytest.mark.parametrize(
    "answers",
    [("copy vt52", "mine", ""), ("edit clear = ESC *", "vt52"), ("import wy85",)],
    ids=["copy", "edit", "import"],
)
@pytest.mark.in_process
def test_nothing_is_saved_if_the_test_is_stopped(screens, home, answers, ncurses_term):
    said = pipe(*answers, "save", screens().port, "115200", "stop").stdout
    assert "Nothing was saved" in said
    assert not list(home.rglob("*.toml"))


@pytest.mark.parametrize("where", [("none",), ("emulator",), ("here", "y", "n")])
@pytest.mark.in_process
def test_a_terminal_out_of_reach_is_saved_as_untested(where):
    said = pipe("new", "mine", "", "^Z", "ESC = r c", *where).stdout
    assert "mine is UNTESTED" in said
    assert "format = 4" in user_library.stored_file("mine").read_text()
    assert settings.find_terminal("mine").untested


@pytest.fixture
def untested(screens):
    """A port on which an untested VT100 is saved."""
    terminal = screens()
    user_library.save(replace(find("vt100"), name="mine", aliases=(), untested=True))
    result = run(CONFIG, "use", "mine", "--port", terminal.port, "--baud", 115200, check=True)
    assert f"cpm-robots-config test --port={terminal.port}" in result.stderr
    return terminal


@pytest.mark.parametrize(
    ("words", "then"),
    [
        (("cpm-robots", "--serial", *QUICK), "Round"),
        (("cpm-robots-term", "--serial", "--", "sh", "-c", "echo HELLO; cat"), "HELLO"),
        ((CONFIG, "use", "mine", "--baud", 115200), ""),
    ],
    ids=["game", "term", "use"],
)
@pytest.mark.exhaustive_except("game")
def test_the_first_use_offers_the_test(screens, untested, words, then):
    user = User(screens().start_console(*words))
    user.answer("Test it now")
    user.answer(TEST)
    user.expect("Saved")
    untested.wait(then)
    assert not settings.find_terminal("mine").untested


@pytest.mark.in_process
def test_pick_offers_the_test_until_it_has_passed(untested):
    assert "UNTESTED" in pipe("pick mine", "", "", "n", "").stdout
    assert "The test passed" in pipe("pick mine", "", "", "y", "", "").stdout
    assert "never been tested" not in pipe("pick mine", "", "", "").stdout


@pytest.mark.in_process
def test_an_inherited_code_that_begins_like_the_new_lead_in_is_queried():
    said = pipe("new vt52", "mine", "", "", "ESC J r c", "", "none").stdout
    assert "erase_below is inherited as ESC J" in said
    output = settings.find_terminal("mine").output
    assert "erase_below" not in output and output["erase_line"] == find("vt52").output["erase_line"]
    assert "is inherited" not in pipe("new vt100", "mine2", "", "", "ESC [ r ; c f", "none").stdout


@pytest.mark.in_process
def test_a_known_name_is_queried():
    assert "vt52 is known already" in pipe("new", "VT52").stdout


@pytest.mark.parametrize(("term", "is_asked"), [("xterm-256color", False), ("nonesuch", True)])
@pytest.mark.in_process
def test_lower_case_is_asked_about_only_on_an_unknown_screen(screens, term, is_asked):
    screen = screens().start_console(CONFIG, term=term).wait(")?")
    assert ("LOWER CASE" in screen.text()) == is_asked
