"""Describing a terminal with few answers, on the right screen."""

import os
import re
import select
import sys
import threading

import pytest

from robots.crt import find
from robots.crt.stored import settings
from robots_config.patterns import marks
from tests.features.test_config import CONFIG, VT52, User, box_holds_x, pipe
from tests.support.screens import need, run


class CountingUser(User):
    """A user who counts the answers."""

    answers = 0

    def answer(self, question, text=""):
        self.answers += 1
        super().answer(question, text)


def start(screens, *words):
    user = CountingUser(screens().start_console(CONFIG, *words))
    user.answer("LOWER CASE")
    return user


def all_marks_are_right(screen, capabilities):
    """The offsets and wrapping have a mark each, and the last column two, on every terminal."""

    def is_drawn():
        text = screen.text()
        return "FIVE" in text and text.partition("[all]")[0]

    picture = screen.until(lambda: "[all]" in screen.text() and is_drawn())
    assert picture.count("[X]") == picture.count("X") == capabilities + 4, picture
    assert not re.search("JUNK|#", picture), picture
    assert picture.startswith("ONE".ljust(77) + "TWO"), picture
    assert [line[77:] for line in picture.split("\n")[1:3]] == ["[X]", "[X]"], picture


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


def test_a_terminal_is_described_in_20_answers_and_curses_draws_from_its_export(
    screens, xterm_screens, tmp_path
):
    xterm, user = xterm_screens("vt52"), start(screens)
    for question, text in (
        ("Command (", "new"), ("Which family", "adm3a"), ("Short name", "myvt52"),
        ("Maker", "My VT52"), ("Rows and columns", ""), ("XON/XOFF", "yes"),
        ("Change which", "lead-in = ESC Y"), ("Change which", "clear = <ESC>H <ESC>J"),
        ("Change which", r"home = \EH"), ("Change which", "up = 1Bh A"),
        ("Change which", "right = 27 C"), ("Change which", "erase line = ESC K"),
        ("Change which", ""), ("Where is", xterm.port), ("9600 8N1 xonxoff", ""),
    ):  # fmt: skip
        user.answer(question, text)
    all_marks_are_right(xterm, 6)  # scrolling, four motions and erasing
    user.answer("[all]")
    user.answer("arrow keys")
    for way in ("Up", "Down", "Left", "Right"):
        user.expect(f"Press {way.lower()}")
        xterm.press(way)
    user.answer("Use myvt52")
    user.answer("Command (quit)")
    assert user.screen.exit_status() == 0
    assert user.answers <= 20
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


def test_a_wrong_inheritance_is_found_and_dropped(screens, xterm_screens):
    xterm, user = xterm_screens("vt52"), start(screens)
    user.answer("Command (", "new h19")
    for question, text in (
        ("Short name", "mine"), ("Maker", ""), ("Rows and", "80 by 24"), ("XON/XOFF", "n"),
        ("Change which", ""), ("Where is", xterm.port), ("none)", "115200"),
    ):  # fmt: skip
        user.answer(question, text)
    xterm.wait("[all]")
    assert xterm.text().count("[X]") < xterm.text().partition("[all]")[0].count("X")
    user.answer("[all]", "n")
    user.answer("[clear]")
    while True:
        asked = user.screen.until(
            lambda: user.screen.pump() or re.search(rb"\[([a-z ]+)\] |Every", unread(user))
        )
        if not asked[1]:
            break
        name = asked[1].decode()
        lacks = name.startswith(("insert", "delete", "highlight", "hide"))
        if name == "delete line":
            xterm.wait("[ ]")
        user.answer(f"[{name}]", "n" * lacks)
        if lacks:
            user.answer("drop it")
    user.answer("arrow keys", "n")
    user.answer("Use mine")
    user.expect("flow none")
    saved = settings.find_terminal("mine")
    assert not [name for name in saved.output if name.startswith(("insert", "delete"))]
    assert (saved.rows, saved.output["erase_below"]) == (24, b"\x1bJ")
    assert b"never proved" not in user.screen.received


def unread(user):
    return user.screen.received[user._seen :]


def test_the_combined_pattern_on_a_real_xterm(screens, xterm_screens):
    xterm = xterm_screens("vt420")
    screens().start_console(CONFIG, "test", "xterm", "--quick", "--port", xterm.port)
    drawn = [name for name in find("xterm").output if name in marks.MARKS]
    all_marks_are_right(xterm, len(drawn))


@pytest.mark.in_process
def test_what_is_inherited_and_never_proved_is_named():
    result = pipe("y", "new wy60", "mine", "", "", "", "", "here", "y", "save", "n")
    assert "no screen here" in result.stdout
    assert re.search(r"never proved.*insert_line", result.stdout, re.DOTALL)
    assert settings.find_terminal("mine").output["address"] == find("wy60").output["address"]
    assert "never proved" in pipe("y", "copy vt100", "", "", "save", "none").stdout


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
    user.expect("[clear]")
    terminal.wait("ABCDEFGHIJ").type("n")
    terminal.wait("[clear]").type("\r")
    terminal.wait("Something is wrong").type("stop\r")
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
    user.screen.wait("[clear]").wait("ABCDEFGHIJ").type("n\rstop\r")
    assert user.screen.exit_status() == 0


@pytest.mark.parametrize("offset", ["0", "64"])
def test_wrong_order_and_offsets_together_lead_to_the_fix(screens, xterm_screens, offset):
    xterm, user = xterm_screens("vt52"), User(screens().start_console(CONFIG))
    wrong = {"comes first": "column", "first row": offset, "first column": offset}
    user.describe_vt52(xterm.port, **wrong)
    for question, text in (("arrow keys", "n"), ("keypad keys", "n"), ("Command (", "test")):
        user.answer(question, text)
    user.answer("[clear]")
    user.expect("[order]")
    assert "A B C D E" not in xterm.text()
    user.answer("", "neither")
    user.answer("(try)")
    user.expect("[row first, from 32]")
    box_holds_x(xterm)
    user.answer("", "y")
    xterm.wait("A B C D E")


@pytest.mark.in_process
def test_edit_changes_one_answer_and_completes_a_pair():
    result = pipe(
        "y", "copy adm3a", "mine", "", "edit clear = ESC *", "edit insert on", "ESC q", "ESC r",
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
    user.answer("lead-in (", "ESC = r c")
    user.answer("Keep it as ESC = r c")
    user.answer("lead-in (ESC Y)", "ESC =")
    user.expect("hex 1B 3D)")


@pytest.mark.in_process
def test_piped_answers_are_asked_the_same_questions_as_typed_ones():
    answers = [
        "y", "edit up = 1B 41", "vt52", "", "edit", "", "save", "here", "y", "", "quit",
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
    result = pipe("y", "craete", "quit")
    assert "Did you mean create?" in result.stdout
    assert result.stderr == ""


@pytest.mark.in_process
def test_lines_are_saved_named_and_forgotten_in_the_dialogue(screens):
    one, two = screens().port, screens().port
    result = pipe(
        "y", "adm3a", one, "1200", "", "", "", "name den", "vt100", two, "", "", "", "", "lines"
    )
    assert f"den: adm3a on {one} at 1200 baud, 8N1, flow none" in result.stdout
    assert f"vt100 on {two} at 9600 baud, 8N1, flow xonxoff" in result.stdout
    pipe("y", "forget den")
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


def test_create_asks_about_xon_xoff_and_then_where_the_terminal_is(screens):
    terminal, user = screens(), start(screens)
    user.answer("Command (", "create")
    for question, text in VT52.items():
        user.answer(question, text)
    user.answer("Has it XON/XOFF", "no")
    user.answer("Where is", terminal.port)
    user.answer("(9600 8N1 none)", "38400 7e1")
    terminal.wait("arrow keys").type("n\r")
    for question in ("keypad keys", "Command (save)", "Use myvt52"):
        user.answer(question)
    user.expect("Play with")
    assert str(settings.load().line) == f"{terminal.port} at 38400 baud, 7E1, flow none"


def test_the_quick_pattern_is_tried_again_once_addressing_is_mended(screens):
    terminal, user = screens(), start(screens)
    for question, text in (
        ("Command (", "copy vt100"), ("Short name", "mine"), ("Maker", ""),
        ("Command (", "edit order = column"), ("Command (", "quick"), ("Where is", terminal.port),
        ("Rate", "115200"), ("[all]", "n"), ("[clear]", ""), ("[order]", "down"),
        ("row or column (row)", ""), ("[order]", ""), ("[offsets]", ""), ("[all]", ""),
        ("Command (save)", ""), ("Use mine", ""),
    ):  # fmt: skip
        user.answer(question, text)
    user.expect("EXPORT writes it")
    assert settings.find_terminal("mine").template("address").expand(3, 9) == b"\x1b[4;10H"
