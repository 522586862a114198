"""The real command, in real time."""

import math
import re
import signal
import socket
import subprocess
import sys
import termios

import pytest

from robots.crt import Line
from robots.crt.stored import settings
from robots.crt.stored.settings import SavedLine, Settings
from tests.support.screens import need, run
from tests.support.server import INVITATION, MENU, hello


def save_lines(*ports):
    lines = (SavedLine(Line(port, 19200), "vt100", f"desk{n}") for n, port in enumerate(ports, 1))
    settings.save(Settings({}, tuple(lines)))


def start(screen, *words):
    """Returns the port that it listens on."""
    screen.start_beside("cpm-robots", "serve", "--telnet", 0, *words)
    return int(re.search(r"listening on 127.0.0.1 port (\d+)", screen.process.stdout.readline())[1])


def make_a_move(screen):
    """Stand still. The deal is random, so relocate first until no robot is next to the player."""

    def pieces(symbol):
        rows = enumerate(screen.lines())
        return [(y, x) for y, line in rows for x, char in enumerate(line) if char == symbol]

    def press(key):
        before = screen.text()
        screen.type(key)
        screen.until(lambda: screen.text() != before and pieces("$"))
        screen.pump(0.1)

    screen.wait("$").pump(0.1)
    while any(math.dist(pieces("$")[0], robot) < 2 for robot in pieces("%")):
        press(" ")
    press("5")


def play(screen):
    screen.wait(INVITATION).type("\r")
    screen.wait(MENU).type("a")
    screen.until(lambda: MENU not in screen.text())
    screen.type("q")
    return screen.wait("Round 1")


def test_debians_telnet_plays_resizes_and_leaves(screens):
    host, caller = screens(), screens(30, 100)
    port = start(host)
    play(caller.start_console(need("telnet"), "127.0.0.1", port))
    caller.resize(10, 30)
    caller.wait("Too small").resize(24, 80)
    make_a_move(caller.wait("Round 1"))
    caller.type("\x03")
    caller.wait("under the code").wait("Connection closed")
    host.process.terminate()
    assert "called, as xterm-256color, 30x100" in host.process.stdout.read()


def test_sigterm_restores_every_terminal_and_keeps_the_games(screens, home):
    one, two, caller = screens(), screens(), screens()
    modes = termios.tcgetattr(one.slave)
    save_lines(one.port, two.port, "/dev/no-such-line")
    with socket.create_connection(("127.0.0.1", start(one))) as call:
        caller.channel = call.fileno()
        caller.type(hello())
        play(caller)
        make_a_move(play(one))
        two.wait(INVITATION).type("\x13")
        one.process.send_signal(signal.SIGTERM)
        assert one.exit_status() == 128 + signal.SIGTERM
        caller.wait("The server is stopping")
    for line in (one, two):
        assert termios.tcgetattr(line.slave) == modes and line.cursor() == (23, 0)
    assert b"\x1b[?1049l" in caller.received[-200:]
    assert len(list(home.glob("data/*/visitors/*/*.game"))) == 1
    log = one.process.stdout.read()
    assert "desk3: waiting: there is no port" in log and "\x1b" not in log
    assert one.process.stderr.read() == ""


def test_the_console_shows_each_station_and_caller(screens):
    host, line, caller = screens(), screens(), screens()
    modes = termios.tcgetattr(host.slave)
    save_lines(line.port, "/dev/no-such-line")
    host.start_console("cpm-robots", "serve", "--telnet", 0).wait("Lines: 1/2")
    port = int(re.search(r"127.0.0.1:(\d+)", host.text())[1])
    with socket.create_connection(("127.0.0.1", port)) as call:
        caller.channel = call.fileno()
        caller.type(hello("vt220-\x1b[2J"))
        play(caller)
        host.until(lambda: re.search(r"127.0.0.1 #1 \w{6} vt220 24x80 .* playing cpm", host.text()))
    assert re.search(r"desk1 +vt100 24x80 19200 +attract mode\n desk2 .* waiting", host.text())
    assert "waiting: there is no port /dev/no" in host.lines()[3]
    assert "waiting: there is no port /dev/no-such" in " ".join(host.text().split())
    assert "is the adapter plugged in?" in " ".join(host.text().split())
    host.type("\x13\x1a")  # Neither holds up a station.
    play(line)
    host.type("\x03")
    assert host.exit_status() == 0 and termios.tcgetattr(host.slave) == modes


@pytest.mark.exhaustive
def test_the_host_sends_a_message_ends_a_visit_and_forgets_a_line(screens):
    host, one, two = screens(), screens(), screens()
    modes = termios.tcgetattr(one.slave)
    save_lines(one.port, two.port)
    host.start_console("cpm-robots", "serve").wait("Lines: 2/2").type("e")
    host.wait("That station has no visitor")
    make_a_move(play(two))
    code = host.until(lambda: re.search(r"desk2 +(\w{6}) vt100", host.text()))[1]
    host.type(f"mTh\xe9 for {code}x\x7f\r")
    for line in (one, two):
        line.wait(f"Host: The for {code}")
    host.wait("said: The for CODE").type("\x1b[Be")
    host.wait(f"End the visit of {code} at desk2?").type("n")
    host.wait("Arrows choose").type("ey")
    two.wait("The host has ended your visit").wait(f"code {code}")
    save_lines(two.port)
    host.wait("Lines: 1/1")
    one.until(lambda: termios.tcgetattr(one.slave) == modes)


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ([], "add --telnet 2323"),
        (["--telnet", "host"], "0.0.0.0:2323"),
        (["--telnet", "70000"], "up to 65535"),
        (["--telnet", "0", "--callers", "401"], "from 1 to 400"),
        (["--games", "cpm,chess"], "unknown game chess. The games are cpm, unix"),
        (["--games", ","], "no game is named"),
        (["--banner", "/no/such"], "cannot read /no/such"),
        (["--refuse-initials", "/"], "is a folder"),
    ],
)
@pytest.mark.slow
def test_a_wrong_call_says_the_cure(words, cure):
    result = run("cpm-robots", "serve", *words)
    assert result.returncode == 2 and cure in result.stderr


@pytest.mark.slow
def test_a_port_in_use_says_the_cure():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("cpm-robots", "serve", "--telnet", taken.getsockname()[1])
    assert result.returncode == 1 and "choose another port" in result.stderr


@pytest.mark.slow
def test_the_game_starts_without_the_server():
    script = "import sys, robots.cli.options, robots.cli.play; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "robots.menu.session" in loaded
    assert not {"asyncio", "telnetlib3", "robots.serve"} & set(loaded)
