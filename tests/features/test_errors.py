"""Bad input gets a short error with the cure."""

import errno
import fcntl
import shutil
import subprocess

import pytest

from robots.crt.links.serial_line import _explain
from tests.support.screens import eventually, run


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("cpm-robots", 2, "standard input is not a terminal"),
        ("cpm-robots cylith", 2, "Did you mean cyleth"),
        ("cpm-robots --serial", 2, "cpm-robots-config use NAME --port"),
        ("cpm-robots --port /dev/no-such-port --terminal vt100", 1, "plugged in"),
        ("cpm-robots --port /dev/null --terminal vt100", 1, "not a serial port"),
        ("cpm-robots --port odd://x --terminal vt100", 2, "socket://HOST:PORT"),
        ("cpm-robots --port socket://127.0.0.1 --terminal vt100", 1, "check the address"),
        ("cpm-robots --port /dev/null --terminal vt1000", 2, "Did you mean vt100"),
        ("cpm-robots --port /dev/null --baud 0", 2, "from 50"),
        ("cpm-robots --port /dev/null --framing 9X1", 2, "8N1"),
        ("cpm-robots --level 0", 2, "from 1 to 999"),
        ("cpm-robots minefield --tick nan", 2, "must be a number"),
        ("cpm-robots bsd --fair", 2, "only for cpm"),
        ("cpm-robots resume", 2, "no unfinished game"),
        ("cpm-robots replay /no/file", 2, "cannot read"),
        ("cpm-robots replay /dev/zero", 2, "/dev/zero is a device"),
        ("cpm-robots autoplay micro", 2, "solve micro"),
        ("cpm-robots-config use dumb", 2, "no cursor addressing"),
        ("cpm-robots-config use vt100 --baud 1200", 2, "add --port"),
        ("cpm-robots-config use vt100 --port /dev/no-such-port", 1, "Nothing was saved"),
        ("cpm-robots-config check /no/file.toml", 2, "cannot read"),
        ("cpm-robots-config import nonesuch", 2, "ncurses-term"),
        ("cpm-robots-config show \x1b[2Jx", 2, r"\x1b[2Jx"),
        ("cpm-robots-config import -- -V", 2, "unknown terminal"),
    ],
)
@pytest.mark.in_process
def test_error(home, words, status, message):
    result = run(*words.split())
    assert result.returncode == status
    assert message in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert "\x1b" not in result.stderr
    assert not home.exists()


@pytest.mark.parametrize(
    ("words", "size", "term", "message"),
    [
        ((), (11, 80), "xterm", "needs 12 rows and 79 columns"),
        ((), (24, 31), "xterm", "needs 24 rows and 32 columns"),
        (("bsd",), (24, 60), "xterm", "needs 24 rows and 77 columns"),
        (("ricochet",), (20, 80), "xterm", "needs 23 rows and 51 columns"),
        (("micro", "--players", "1"), (24, 80), "xterm", "or use --solo"),
        (("--emulate", "pcw"), (24, 80), "xterm", "needs a window of 31x90"),
        ((), (24, 80), "dumb", "no cursor addressing"),
        ((), (24, 80), "nonesuch", "--terminal"),
    ],
)
@pytest.mark.in_process
def test_error_on_a_console(console, words, size, term, message):
    screen = console(*words, size=size, term=term)
    assert screen.exit_status() == 2
    screen.pump()
    assert message.encode() in screen.received


@pytest.mark.parametrize(
    "command", ["cpm-robots --reconnect --terminal vt100", "cpm-robots-config use vt100"]
)
@pytest.mark.parametrize(
    ("port", "cause"),
    [
        ("hwgrep://(", "no regular expression"),
        ("hwgrep://USB&n=x", "n cannot be x"),
        ("socket://127.0.0.1", "no port number"),
        ("socket://127.0.0.1:99999", "from 1 to 65535"),
        ("socket://[::1:23", "no host name"),
        ("rfc2217://127.0.0.1:telnet", "from 1 to 65535"),
        ("rfc2217://a..b:23", "no host name"),
        ("loop://?logging=loud", "logging cannot be loud"),
        ("spy://", "names no device"),
        ("alt:///dev/null?klass=Serial", "no option klass"),
        ("alt:///dev/null", "not a serial port"),
    ],
)
@pytest.mark.in_process
def test_a_port_that_can_never_work_is_not_waited_for_or_saved(home, command, port, cause):
    result = run(*command.split(), "--port", port)
    assert result.returncode == 1
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert not home.exists()


def test_a_busy_port_names_getty(screens):
    line = screens()
    fcntl.flock(line.slave, fcntl.LOCK_EX)
    result = run("cpm-robots", "--port", line.port)
    assert result.returncode == 1
    assert "a VT100 is assumed" in result.stderr
    assert "is busy" in result.stderr
    assert "getty" in result.stderr


def test_a_getty_is_found_although_it_takes_no_lock(screens, tmp_path):
    line, getty = screens(), shutil.copy(shutil.which("sleep"), tmp_path / "agetty")
    line.start(getty, 60, stdin=line.slave, stdout=subprocess.DEVNULL)
    eventually(
        lambda: "getty" in run("cpm-robots-config", "use", "vt100", "--port", line.port).stderr
    )


def test_a_forbidden_port_names_the_group():
    # Tests may run as root, whom nothing is forbidden.
    assert "dialout" in _explain("/dev/ttyS0", PermissionError(errno.EACCES, "denied"))


@pytest.mark.in_process
def test_broken_settings_are_named_and_left(home):
    run("cpm-robots-config", "use", "vt100", check=True)
    path = next(home.rglob("settings.toml"))
    path.write_text("format = 2\n")
    result = run("cpm-robots-config", "use", "vt52")
    assert (result.returncode, path.read_text()) == (2, "format = 2\n")
    assert str(path) in result.stderr


@pytest.mark.in_process
@pytest.mark.parametrize(
    "command",
    [
        "cpm-robots --size=--",
        "cpm-robots --name=--",
        "cpm-robots scores --remove=--",
        "cpm-robots edit -- micro --",
        "cpm-robots-config export vt100 -o--",
    ],
)
def test_two_dashes_are_no_value(command):
    result = run(*command.split())
    assert result.returncode == 2
    assert "expected one argument" in result.stderr
