"""A command's pty behaves as a line does: it has a rate, loses nothing, and may be raw."""

import os
import signal
import sys
from pathlib import Path

import pytest

from robots.crt import Line
from robots.crt.emulator.state import MOST_REPLY_BYTES
from robots.crt.links.host import system
from robots.crt.links.link import wait_for_any
from robots.term.command import Command
from tests.support.programs import shell
from tests.support.screens import PATIENCE, eventually


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Starts a command on a line whose time passes only in `shown`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(system, "clock", lambda: shown.now)
    shown.now, started = 0.0, []

    def start(*words, baud=None, **options):
        line = Line(baud=baud) if baud else None
        started.append(Command(list(words), dict(os.environ), (24, 80), b"\b", line, **options))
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


def test_a_flood_keeps_to_the_rate_and_a_key_shows_all_that_waited(command):
    peer = command("sh", "-c", "printf %0200000d 1; exec yes", baud=1200)
    data = b""
    while peer.links_to_read() and shown.now < 4 * PATIENCE:
        data += shown(peer, 0.02)
    assert 0 < len(data) <= 120 * shown.now
    assert not peer.links_to_read()  # or `yes` would fill the memory
    peer.catch_up()
    assert (data + shown(peer, 1.2)).startswith(b"1".zfill(200000))


def test_a_key_skips_the_wait_for_a_large_write_and_nothing_is_lost(command):
    peer = command("sh", "-c", "printf %03000d 1; exec cat", baud=1200)
    data = shown_until(peer, b"0") + shown(peer, 0.5)
    assert len(data) < 70
    peer.catch_up()
    data += shown(peer, 0.6)
    assert data.startswith(b"1".zfill(3000))


# It turns non-blocking while its first line is on its way. A write that fails ends it.
NON_BLOCKING = """
import os, select, sys, tty
tty.setraw(0)
os.write(1, b"%0999d " % 0)
os.read(0, 1)
os.set_blocking(1, False)
for n in range(1, int(sys.argv[1])):
    assert os.write(1, b"%0999d " % n) == 1000
    open(f"wrote{n}", "w").close()
    select.select([0], [], [])
    os.read(0, 1)
os.write(1, b"end")
"""


@pytest.mark.slow
@pytest.mark.parametrize("writes", [40, 600])  # more than a pty holds, and than is ever delayed
def test_a_command_that_writes_without_blocking_loses_nothing(command, writes):
    peer = command(sys.executable, "-Sc", NON_BLOCKING, str(writes), baud=300)
    data = shown_until(peer, b"0")
    for number in range(1, writes):
        peer.write(b"k")
        eventually(Path(f"wrote{number}").exists)
        data += shown(peer, 0.02)
    assert len(data) < 1000 if writes == 40 else len(data) > 50000
    peer.write(b"k")
    peer.catch_up()
    data += shown_until(peer, b"end")
    assert data == b"".join(b"%0999d " % number for number in range(writes)) + b"end"


# Like a CP/M emulator, it writes a byte at a time. Like G-Kermit, it makes its input non-blocking.
COUNTING = """
import os
os.set_blocking(0, False)
count = os.open("count", os.O_WRONLY | os.O_CREAT)
for n in range(3000):
    assert os.write(1 + n % 2, b"%d" % (n % 10)) == 1
    os.write(count, b".")
os.write(1, b"end")
"""


def test_a_held_command_keeps_to_each_rate_and_loses_nothing(command):
    peer = command(sys.executable, "-Sc", COUNTING, hold=True, baud=1200)
    data = shown_until(peer, b"0")
    for baud in (300, 2400):
        peer.change("baud", str(baud))
        data += (part := shown(peer, 0.5))
        assert len(part) <= baud / 10 * (0.5 + 1 / 30)  # with part of a byte at the old rate
        assert Path("count").stat().st_size < len(data) + 50
    peer.change("baud", "none")
    while not peer.ended:
        data += peer.read(bool(wait_for_any(peer.links_to_read(), 0.01)))
    assert data == b"0123456789" * 300 + b"end"


def test_hold_can_be_turned_on_while_the_command_runs(command):
    script = COUNTING.replace("os.set_blocking(0, False)", "input()").replace("3000", "100_000")
    peer = command(sys.executable, "-Sc", script, baud=300)
    peer.change("hold", "on")
    peer.write(b"\r")
    data = shown_until(peer, b"0")
    for _ in range(200):
        wait_for_any([], 0.005)  # real time, in which it could run ahead
        data += shown(peer, 0.02)
    # A busy computer can let it fill the pty once. With no hold, it has written all by now.
    assert Path("count").stat().st_size < 80_000
    peer.change("baud", "none")
    while not peer.ended:
        data += peer.read(bool(wait_for_any(peer.links_to_read(), 0.01)))
    assert data == b"\r\n" + b"0123456789" * 10_000 + b"end"


@pytest.mark.parametrize("hold", [False, True])
def test_raw_changes_while_the_command_runs(command, hold):
    peer = command("sh", "-c", "echo 1; read a; echo 2; read a", raw=True, hold=hold)
    assert shown_until(peer, b"\n") == b"1\n"
    peer.change("raw", "off")
    peer.write(b"k\r")
    assert shown_until(peer, b"2\r\n") == b"k\r\n2\r\n"
    assert peer.settings() == {"baud": "none", "raw": "off"}


def test_a_key_typed_while_output_waits_is_echoed_before_the_answer(command):
    peer = command("sh", "-c", "printf %040d 1; read a; echo answer; exec cat", baud=1200)
    shown_until(peer, b"0")
    peer.write(b"k\r")
    shown_until(peer, b"1k\r\nanswer")


def test_stty_ixon_still_pauses_a_paced_command(command):
    peer = command("sh", "-c", "stty ixon; printf %09000d 1; exec cat", baud=4800)
    shown_until(peer, b"0")
    peer.write(b"\x13")
    peer.catch_up()
    assert not shown(peer, 1)
    peer.write(b"\x11")
    peer.catch_up()
    assert 40 < len(shown(peer, 0.1)) < 50


def test_the_command_inherits_no_ignored_or_blocked_signal(command):
    numbers = signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP, signal.SIGCHLD
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in numbers}
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGWINCH])
    script = f"""
import signal as s
ignored = [n for n in {list(map(int, numbers))} if s.getsignal(n) == s.SIG_IGN]
print(ignored, s.pthread_sigmask(s.SIG_BLOCK, []), "end")
raise SystemExit(3)
"""
    try:
        peer = command(sys.executable, "-Sc", script)
        assert shown_until(peer, b"end").startswith(b"[] set() end")
        assert peer.exit_status() == 3
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for number, handler in handlers.items():
            signal.signal(number, handler)


@pytest.mark.slow
def test_unread_answers_are_limited_and_keys_are_not(term):
    script = """
import os, tty
tty.setraw(0)
for _ in range(100):
    os.write(1, b"\\x1b[5n" * 1000)
os.write(1, b"asked")
open("fifo").close()
data = b""
while not data.endswith(b"k"):
    data += os.read(0, 65536)
print(f" got {len(data)} bytes")
input()
"""
    os.mkfifo("fifo")
    screen = term("--", sys.executable, "-Sc", script).wait("asked")
    screen.type("k")
    Path("fifo").write_text("")
    count = int(screen.wait("bytes").text().split()[2])
    assert MOST_REPLY_BYTES < count < MOST_REPLY_BYTES + 72 * 1024  # The pty holds some too.


@pytest.mark.slow
def test_a_key_is_answered_ahead_of_minutes_of_output(term):
    script = "printf %09000d 1; read key; echo; echo done; cat"
    screen = term("--emulate", "vt52", "--baud", 300, *shell(script)).wait("000")
    screen.type("\r")
    screen.wait("done")


@pytest.mark.parametrize(("options", "second_row"), [([], "two"), (["--raw"], "   two")])
@pytest.mark.exhaustive_except("options1-*")
def test_raw_keeps_a_bare_line_feed(term, options, second_row):
    screen = term(*options, *shell(r"printf 'one\ntwo'; cat")).wait("two")
    assert screen.lines()[1].rstrip() == second_row
