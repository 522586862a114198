"""The real `call` command, on the socket of a real server."""

import signal
import termios

import pytest

from tests.support.screens import run
from tests.support.server import INVITATION, MENU, location


@pytest.fixture
def serve(screens, socket_file):
    def start(*words):
        host = screens(40, 120)
        words = "serve", "--log", "--socket", socket_file, *words
        return host.start_console("cpm-robots", *words).wait("listening on")

    return start


@pytest.fixture
def call(screens, socket_file, monkeypatch):
    monkeypatch.delenv("SSH_CONNECTION", raising=False)

    def start(*words, size=(24, 80), ssh_from=None, **options):
        screen = screens(*size)
        if ssh_from:
            login = {"SSH_CONNECTION": f"{ssh_from} 5 192.0.2.1 22", "SSH_TTY": screen.port}
            options["env"] = login | options.get("env", {})
        screen.modes = termios.tcgetattr(screen.slave)
        return screen.start_console("cpm-robots", "call", socket_file, *words, **options)

    return start


def at_menu(caller):
    caller.wait(INVITATION).type(" ")
    return caller.wait(MENU)


def assert_restored(caller):
    assert termios.tcgetattr(caller.slave) == caller.modes
    for mode in (b"1049", b"1000;1006", b"2004"):  # alternate screen, mouse, bracketed paste
        assert 0 <= caller.received.rfind(mode + b"h") < caller.received.rfind(mode + b"l")
    assert not caller.screen.cursor.hidden


def test_it_passes_on_type_size_resizing_address_and_every_key(serve, call, socket_file, home):
    host = serve()
    (home / "config/cpm-robots").mkdir(parents=True, exist_ok=True)
    (home / "config/cpm-robots/settings.toml").write_text("not = [read")
    caller = at_menu(call(size=(30, 100), ssh_from="192.0.2.7"))
    host.wait("192.0.2.7 #1: called, as xterm-256color, 30x100")
    caller.type(b"\x1d!\x1a\x1c\x16\x0f")  # telnet's escape, and the terminal driver's keys
    caller.type("a")
    caller.until(lambda: MENU not in caller.text())
    caller.type("q")
    caller.wait("Round 1").resize(10, 30)
    caller.wait("Too small").resize(30, 100)
    caller.wait("Round 1").type("\x03")
    assert caller.exit_status() == 0 and "Goodbye" in caller.text()
    assert_restored(caller)
    host.process.terminate()
    assert host.exit_status() == 128 + signal.SIGTERM and not socket_file.exists()


def test_a_server_that_dies_leaves_the_terminal_restored_and_can_start_again(serve, call):
    host = serve()
    caller = at_menu(call())
    host.process.kill()
    assert caller.exit_status() == 1 and "the table is closed" in caller.text()
    assert caller.received.endswith(b"\r\n"), "the modes are put back before the error is told"
    assert_restored(caller)
    late = call()
    assert late.exit_status() == 1
    assert late.text().strip() == "cpm-robots: the table is closed; please try again later"
    asking = call("--explain")
    assert asking.exit_status() == 1 and "no server listens there" in asking.text()
    host = serve()
    caller = at_menu(call())
    host.process.terminate()
    assert caller.exit_status() == 0 and "The server is stopping" in caller.text()
    assert_restored(caller)


@pytest.mark.exhaustive
def test_a_signal_or_a_hang_up_ends_the_call(serve, call):
    host = serve()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        caller = at_menu(call())
        caller.process.send_signal(number)
        assert caller.exit_status() == 128 + number
        assert_restored(caller)
    caller = at_menu(call())
    caller.hang_up()
    assert caller.exit_status() in (1, 128 + signal.SIGHUP)
    host.wait("socket #4: the visitor was cut off")


@pytest.mark.exhaustive
def test_a_refused_call_shows_why(serve, call):
    def assert_refused(caller, why):
        assert caller.exit_status() == 1
        assert why in caller.text() and "refused the call" in caller.text()
        assert termios.tcgetattr(caller.slave) == caller.modes

    serve("--callers", 2, "--per-address", 1)
    at_menu(call("--from", "2001:db8::1", ssh_from="192.0.2.7"))
    assert_refused(call("--from", "2001:db8::2"), "too many calls from that address")
    at_menu(call())
    assert_refused(call(), "every line is busy")


@pytest.mark.exhaustive
@pytest.mark.parametrize("term", ["", "../../no-such", "é" * 200])
def test_a_caller_of_an_unknown_type_is_asked(serve, call, term):
    serve()
    caller = call(term=term).wait("Terminal?")
    assert caller.text().split()[0] == "ROBOTS"
    caller.type("xterm\r")
    at_menu(caller)


@pytest.mark.exhaustive
def test_an_address_cannot_be_typed(serve, call):
    host = serve()
    call(term="").wait("Terminal?").type(location("192.0.2.7") + b"\rxterm\r")
    host.wait("socket #1: called")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("words", "cause"), [([], "ssh needs -t"), (["--from", "a.example"], "takes an IP address")]
)
def test_a_wrong_call_says_the_cure(socket_file, words, cause):
    result = run("cpm-robots", "call", socket_file, *words)
    assert result.returncode == 2 and cause in result.stderr


def test_sshds_address_is_not_believed_on_another_terminal(serve, call, screens):
    host = serve()
    at_menu(call(ssh_from="192.0.2.7", env={"SSH_TTY": screens().port}))
    assert "192.0.2.7" not in host.wait("called, as").text()
