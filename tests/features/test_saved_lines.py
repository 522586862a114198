"""Several terminals, each on its own line, and the choice for the console."""

import termios

import pytest

from robots.crt.stored import settings
from tests.support.oracle import GameOracle
from tests.support.screens import QUICK, run

CONFIG = "cpm-robots-config"


def use(*words):
    return run(CONFIG, "use", *words, check=True)


def test_two_saved_lines_each_play_with_their_own_settings(screens, xterm_screens, tmp_path):
    vt52, vt100 = xterm_screens("vt52"), screens().as_vt100()
    by_id = tmp_path / "usb-FTDI-port0"
    by_id.symlink_to(vt52.port)
    use("vt52", "--port", by_id, "--baud", 19200, "--flow", "none")
    use("vt100", "--port", vt100.port, "--baud", 38400, "--name", "den")
    vt52.start_beside("cpm-robots", "--port", vt52.port, *QUICK)
    vt100.start_beside("cpm-robots", "--port", "DEN", *QUICK)
    for screen, rate, said in (
        (vt52, termios.B19200, "19200 baud, 8N1, flow none, as vt52"),
        (vt100, termios.B38400, "38400 baud, 8N1, flow xonxoff, as vt100"),
    ):
        screen.wait_for_exactly(GameOracle().lines())
        assert termios.tcgetattr(screen.slave)[5] == rate
        assert said in screen.process.stdout.readline()


@pytest.mark.in_process
def test_lines_are_listed_replaced_and_forgotten(screens):
    one, two = screens().port, screens().port
    use("adm3a", "--port", one, "--baud", 1200, "--name", "den")
    use("vt100", "--port", two)
    assert run(CONFIG, "lines").stdout.splitlines() == [
        f"den: adm3a on {one} at 1200 baud, 8N1, flow none",
        f"vt100 on {two} at 9600 baud, 8N1, flow xonxoff (--serial)",
    ]
    assert "already names" in run(CONFIG, "use", "vt100", "--port", two, "--name", "den").stderr
    use("adm3a", "--port", "den", "--framing", "7e1")
    assert run(CONFIG, "lines").stdout.splitlines()[1:] == [
        f"den: adm3a on {one} at 1200 baud, 7E1, flow none (--serial)"
    ]
    assert "Did you mean den?" in run(CONFIG, "forget", "dem").stderr
    run(CONFIG, "forget", "den", check=True)
    assert settings.load().line.port == two
    run(CONFIG, "forget", two, check=True)
    assert "No line is saved" in run(CONFIG, "lines").stdout


@pytest.mark.parametrize(
    ("saved", "words", "flow"),
    [
        ("", "--terminal adm3a", "none"),
        ("", "--terminal adm3a --flow xonxoff", "xonxoff"),
        ("", "--terminal vt100", "xonxoff"),
        ("vt100", "--terminal adm3a", "none"),
        ("adm3a --flow xonxoff", "", "xonxoff"),
        ("vt100 --flow none", "", "none"),
    ],
)
@pytest.mark.in_process
def test_the_terminal_sets_the_default_flow(screens, saved, words, flow):
    screen = screens()
    if saved:
        use(*saved.split(), "--port", screen.port)
    screen.start_beside("cpm-robots", "--port", screen.port, *words.split())
    assert f"flow {flow}," in screen.process.stdout.readline()


def test_a_console_choice_is_warned_of_and_can_be_undone(screens):
    screen = screens().start_console(CONFIG, "use", "wy50").wait("would garble").wait("(no)?")
    screen.type("\r")
    assert (screen.exit_status(), settings.load().consoles) == (2, {})
    screen = screens().start_console(CONFIG, "use", "wy50").wait("(no)?")
    screen.type("y\r")
    screen.wait("forget console")
    assert settings.console_terminal().name == "wy50"
    run(CONFIG, "forget", "console", check=True)
    assert settings.console_terminal().name == "xterm-256color"


@pytest.mark.in_process
def test_a_script_is_warned_but_not_asked():
    assert use("xterm-256color").stderr == ""
    assert "would lose their colour" in use("vt100").stderr
    assert "would garble" in use("wy50").stderr
    assert settings.console_terminal().name == "wy50"


@pytest.mark.in_process
def test_the_game_explains_a_line_name_in_the_wrong_place(screens):
    port = screens().port
    assert "--port den" in use("adm3a", "--port", port, "--name", "den").stdout
    assert "Did you mean den?" in run("cpm-robots", "--port", "dne").stderr
    assert "give --port den" in run("cpm-robots", "--port", port, "--terminal", "den").stderr
