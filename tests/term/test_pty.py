"""A command's pty behaves as a line does: it holds the command back, and may be raw."""

import os
import sys
from pathlib import Path

import pytest

from robots.crt import Line
from robots.crt.links.host import system
from robots.crt.links.link import wait_for_any
from robots.term.command import Command
from tests.support.programs import shell
from tests.support.screens import PATIENCE, eventually

# It counts its writes in the size of a file. Its pause keeps a busy computer from spoiling a test.
WRITER = """
import os, time
count = os.open("count", os.O_WRONLY | os.O_CREAT)
while True:
    os.write(1, b"x" * 48)
    os.write(count, b"x" * 48)
    time.sleep(0.005)
"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Starts a command on a line whose time passes only in `shown`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(system, "clock", lambda: shown.now)
    shown.now, started = 0.0, []

    def start(*words, baud):
        started.append(Command(list(words), dict(os.environ), (24, 80), b"\b", Line(baud=baud)))
        return started[-1]

    yield start
    for peer in started:
        peer.close()


def shown(peer, seconds, step=0.02):
    """What the line carries in that time, which passes at up to four times the real rate."""
    data = b""
    for _ in range(round(seconds / step)):
        shown.now += step
        data += peer.read(bool(wait_for_any(peer.links_to_read(), step / 4)))
    return data


def shown_until(peer, text):
    data = b""
    for _ in range(int(PATIENCE * 200)):
        if text in (data := data + shown(peer, 0.02)):
            return data
    pytest.fail(f"no {text} in {data}")


@pytest.mark.slow
def test_the_command_is_never_a_second_ahead(command):
    peer = command(sys.executable, "-Sc", WRITER, baud=4800)
    count = len(shown_until(peer, b"x" * 100))
    for _ in range(15):
        count += len(shown(peer, 0.1))
        assert Path("count").stat().st_size - count < 480
    assert count > 300


def test_a_key_skips_the_wait_for_a_large_write_and_nothing_is_lost(command):
    peer = command("sh", "-c", "printf %03000d 1; touch written; exec cat", baud=1200)
    eventually(Path("written").exists)  # or it could be held between two parts of its output
    data = shown_until(peer, b"0") + shown(peer, 0.5)
    assert len(data) < 70
    peer.catch_up()
    data += shown(peer, 0.6)
    assert data.startswith(b"1".zfill(3000))


@pytest.mark.slow
def test_a_command_that_writes_without_blocking_loses_nothing(command):
    script = """
import os, time
os.set_blocking(1, False)
for n in range(100):
    try:
        os.write(1, b"%9d" % n)
    except BlockingIOError:
        pass
    time.sleep(0.002)
os.set_blocking(1, True)
print("end")
"""
    data = shown_until(command(sys.executable, "-Sc", script, baud=4800), b"end")
    assert data.split(b"end")[0] == b"".join(b"%9d" % n for n in range(100))


def test_a_key_typed_while_the_command_is_held_is_echoed_before_the_answer(command):
    peer = command("sh", "-c", "printf %040d 1; read a; echo answer; exec cat", baud=1200)
    shown_until(peer, b"0")
    peer.write(b"k\r")
    shown_until(peer, b"1k\r\nanswer")


def test_stty_ixon_still_pauses_a_held_command(command):
    peer = command("sh", "-c", f"stty ixon; exec {sys.executable} -Sc '{WRITER}'", baud=4800)
    shown_until(peer, b"x")
    peer.write(b"\x13")
    shown(peer, 1)
    assert not shown(peer, 0.3)
    peer.write(b"\x11")
    shown_until(peer, b"x")


@pytest.mark.slow
def test_a_key_is_answered_ahead_of_minutes_of_output(term):
    script = "stty -echo; printf %09000d 1; read key; echo; echo done; cat"
    screen = term("--emulate", "vt52", "--baud", 300, *shell(script)).wait("000")
    screen.type("\r")
    # The command may be held partway through its output, and each key skips what it has written.
    screen.until(lambda: screen.type("x") or "done" in screen.text())


@pytest.mark.parametrize(("options", "second_row"), [([], "two"), (["--raw"], "   two")])
@pytest.mark.exhaustive_except("options1-*")
def test_raw_keeps_a_bare_line_feed(term, options, second_row):
    screen = term(*options, *shell(r"printf 'one\ntwo'; cat")).wait("two")
    assert screen.lines()[1].rstrip() == second_row
