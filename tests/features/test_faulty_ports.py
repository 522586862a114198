"""The four programs on a port that changes its rate, stalls, or is locked."""

import os
import signal
import sys
import termios
import time
from pathlib import Path

import pytest

from robots.crt import Line
from robots.crt.stored import settings
from robots.crt.stored.settings import SavedLine, Settings
from tests.support import faulty_port
from tests.support.programs import MENU
from tests.support.screens import BIN, QUICK

PROGRAMS = pytest.mark.parametrize("program", ["game", "server", "config", "term"])


@pytest.fixture
def locks():
    folder = Path(os.environ["CPM_ROBOTS_LOCK_DIR"])
    folder.mkdir()
    return folder


@pytest.fixture
def start(screens):
    """Starts a program on the port of `far`, and returns its console."""

    def start(program, far, baud=19200, framing="8N1", fault=None):
        settings.save(Settings({}, (SavedLine(Line(far.port, baud, framing), "vt100", "den"),)))
        line = "--baud", baud, "--framing", framing
        name, *words = {
            "game": ("cpm-robots", *QUICK, "--serial"),
            "server": ("cpm-robots", "serve"),
            "config": ("cpm-robots-config", "test", "--serial"),
            "term": ("cpm-robots-term", "--connect", far.port, *line),
        }[program]
        wrapper = (sys.executable, faulty_port.__file__, fault, far.port) if fault else ()
        return screens(24, 250).start_console(*wrapper, BIN / name, *words)

    return start


def wait_for_output(program, console, far):
    if program == "term":
        console.wait("Connected").type("hello")
    far.until(lambda: far.lines() and far.received, console.text)


def leave(program, console):
    """In the terminal program, Ctrl-C belongs to the machine."""
    if program == "term":
        console.type(f"{MENU}q")
    else:
        console.process.send_signal(signal.SIGINT)
    console.exit_status()
    assert "Traceback" not in console.text()


@PROGRAMS
@pytest.mark.exhaustive_except("game")
def test_a_rate_that_the_driver_replaces_is_refused(screens, start, locks, program):
    far = screens()
    before = termios.tcgetattr(far.slave)
    console = start(program, far, 230400, fault="substitute")
    console.wait("refuses baud 230400; its driver set baud 9600")
    if program == "server":  # It goes on serving, and tries again.
        leave(program, console)
    else:
        assert console.exit_status() != 0
        assert termios.tcgetattr(far.slave) == before
    assert (far.text(), list(locks.iterdir())) == ("", [])


@PROGRAMS
@pytest.mark.exhaustive_except("server")
def test_a_pty_works_at_7e1_and_is_locked_until_the_end(screens, start, locks, program):
    far = screens()
    console = start(program, far, 38400, "7E1")
    wait_for_output(program, console, far)
    assert {path.read_text() for path in locks.iterdir()} == {f"{console.process.pid:10}\n"}
    leave(program, console)
    assert list(locks.iterdir()) == []


@PROGRAMS
@pytest.mark.exhaustive_except("config")
def test_the_holder_of_a_lock_is_named(screens, start, locks, program):
    far = screens()
    holder = screens().start_console("cat").process
    lock = locks / f"LCK..{Path(far.port).name}"
    lock.write_text(f"{holder.pid:10}\n")
    console = start(program, far).wait(f"is busy; close cat (process {holder.pid})")
    if program == "server":
        lock.unlink()
        wait_for_output(program, console, far)
    else:
        assert console.exit_status() != 0
        assert list(locks.iterdir()) == [lock]


@PROGRAMS
@pytest.mark.exhaustive_except("term")
def test_a_stalled_port_holds_up_neither_a_break_nor_leaving(screens, start, locks, program):
    far = screens()
    before = termios.tcgetattr(far.slave)
    console = start(program, far, fault="stall")
    wait_for_output(program, console, far)
    if program == "term":
        console.type(f"{MENU}k")
        console.wait("is stalled, and confirmed no break")
    began = time.monotonic()
    leave(program, console)
    assert time.monotonic() - began < 20  # Closing would take 30 s. test_drain.py has exact times.
    assert (termios.tcgetattr(far.slave), list(locks.iterdir())) == (before, [])
