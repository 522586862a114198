"""Opening a terminal from a program that is none of ours."""

import argparse
import sys
import termios
from dataclasses import replace

import pytest

from robots import crt
from robots.crt.opening.lines import LineRequest, resolve
from robots.crt.stored import settings, user_library
from robots.crt.stored.settings import SavedLine, Settings
from tests.support.screens import run

PROGRAM = """
import argparse
from robots import crt

parser = argparse.ArgumentParser(prog="notes")
crt.add_arguments(parser)
with crt.open_terminal({}) as terminal:
    frame = terminal.frame()
    frame.put(2, 0, "This is " + terminal.description.name)
    terminal.show(frame)
    terminal.read()
"""


def parsed(*words):
    parser = argparse.ArgumentParser(prog="notes")
    crt.add_arguments(parser)
    return parser.parse_args(words)


def save_den(port, terminal="adm3a", flow="none"):
    settings.save(Settings({}, (SavedLine(crt.Line(port, 1200, flow=flow), terminal, "den"),)))


@pytest.mark.parametrize(
    ("opener", "rate"),
    [
        (lambda: crt.open_terminal(port="den"), termios.B1200),
        (lambda: crt.open_terminal(serial=True, baud=4800), termios.B4800),
        (lambda: crt.open_terminal(parsed("--port", "den")), termios.B1200),
        (lambda: crt.open_serial("adm3a", "den"), termios.B1200),
        (lambda: crt.open_serial("adm3a", crt.Line("den", 2400)), termios.B2400),
    ],
    ids=range(5),
)
def test_a_saved_line_is_found(screens, capsys, opener, rate):
    screen = screens()
    save_den(screen.port)
    with opener() as terminal:
        assert terminal.description.name == "adm3a"
        assert termios.tcgetattr(screen.slave)[5] == rate
    assert "game" not in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("saved", "terminal", "given", "flow"),
    [
        ("vt100 xonxoff", "adm3a", None, "none"),
        ("vt100 xonxoff", "adm3a", "xonxoff", "xonxoff"),
        ("adm3a xonxoff", "adm3a", None, "xonxoff"),
        ("vt100 rtscts", "adm3a", None, "rtscts"),
        ("vt52 none", "vt100", None, "none"),
        ("adm3a none", "vt100", None, "xonxoff"),
    ],
)
def test_the_flow_control_of_a_saved_line(saved, terminal, given, flow):
    save_den("/dev/ttyUSB0", *saved.split())
    line = resolve(LineRequest("den", flow=given), crt.find(terminal))
    assert line == crt.Line("/dev/ttyUSB0", 1200, flow=flow)


@pytest.mark.parametrize(
    ("call", "words", "name"),
    [
        ("parser.parse_args()", ["--emulate", "adm3a"], "adm3a"),
        ("emulate='adm3a', baud=19200", [], "adm3a"),
        ("", [], "mine"),
    ],
)
def test_a_program_runs_emulated_or_as_the_chosen_console(screens, call, words, name):
    user_library.save(replace(crt.find("xterm-256color"), name="mine", aliases=()))
    settings.save(Settings({"xterm-256color": "mine"}))
    assert crt.find("mine").name == "mine"
    screen = screens().start_console(sys.executable, "-c", PROGRAM.format(call), *words)
    screen.wait(f"This is {name}").type("q")
    assert screen.exit_status() == 0


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--port loop:// --terminal vt1000", 2, "unknown terminal vt1000"),
        ("--port dne", 1, "Did you mean den?"),
        ("--port den", 1, "/nowhere/tty"),
        ("--port den --baud 1", 2, "baud rate"),
    ],
)
def test_a_bad_option_ends_the_program_with_its_cause(capsys, words, status, cause):
    save_den("/nowhere/tty")
    with pytest.raises(SystemExit) as ending:
        crt.open_terminal(parsed(*words.split()))
    message = capsys.readouterr().err
    assert ending.value.code == status
    assert message.startswith("notes: ")
    assert cause in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prot": "den"}, "no option prot"),
        ({"port": 3}, "port must be"),
        ({"args": "den"}, "args must be"),
        ({"port": "loop://", "emulate": "adm3a"}, "leave out"),
        ({"port": "loop://", "terminal": "vt1000"}, "Did you mean vt100"),
    ],
)
def test_a_bad_keyword_raises(options, cause):
    with pytest.raises(crt.CrtError, match=cause):
        crt.open_terminal(**options)


def test_importing_the_library_leaves_its_larger_parts_until_they_are_used():
    script = "import sys; from robots.crt import Frame, Terminal; print(*sys.modules)"
    script += "; from robots.crt import *"  # Every public name can be loaded.
    loaded = run(sys.executable, "-c", script, check=True).stdout.split()
    parts = {f"robots.crt.{part}" for part in ("emulator", "stored", "widgets", "opening")}
    assert "robots.crt.terminal" in loaded
    assert not {*parts, "argparse", "blessed", "serial"}.intersection(loaded)


def test_ctrl_c_at_the_announcement_restores_the_port(screens, monkeypatch):
    def interrupt(text):
        raise KeyboardInterrupt

    monkeypatch.setattr("robots.crt.opening.terminals.say", interrupt)
    screen = screens()
    modes = termios.tcgetattr(screen.slave)
    with pytest.raises(KeyboardInterrupt):
        crt.open_terminal(argparse.Namespace(port=screen.port, terminal="vt100", baud=1200))
    assert termios.tcgetattr(screen.slave) == modes
