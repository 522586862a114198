"""cpm-robots-term on Windows, which can connect but cannot host a command."""

import socket
import termios

from tests.support.screens import PATIENCE


def test_a_machine_is_shown_on_the_console_and_gets_its_keys(windows, screens):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        url = f"telnet://127.0.0.1:{server.getsockname()[1]}"
        words = "cpm-robots-term", "--emulate", "adm3a", "--connect", url
        screen = windows.start_console(screens(), *words)
        with server.accept()[0] as call:
            call.settimeout(PATIENCE)
            call.sendall(b"\x1a\x1b=##A>\x1b=#%dir")
            # Wine counts escape sequences as text, and so may wrap the line anywhere.
            screen.until(lambda: "A>dir" in "".join(screen.text().split()))
            screen.type("x")
            asking_for_binary = b"\xff\xfb\x00\xff\xfd\x00"
            assert call.makefile("rb").read(7) == asking_for_binary + b"x"
            screen.type("\x1dq")
            assert screen.exit_status() == 0


def test_hosting_says_that_it_needs_posix(windows):
    result = windows.run("cpm-robots-term", "--", "cmd")
    assert result.returncode == 2
    assert "needs a POSIX system" in result.stderr


def test_a_ports_rate_is_changed_from_the_menu_and_put_back(windows, screens):
    far = windows.plug(screens(), "COM9")
    before = termios.tcgetattr(far.slave)[5]
    screen = windows.start_console(screens(), "cpm-robots-term", "--connect", "COM9")
    screen.until(lambda: "Connected" in "".join(screen.text().split()))
    screen.type("\x1dpb1200\r\rhello")
    far.wait("hello")
    assert termios.tcgetattr(far.slave)[5] == termios.B1200 != before
    screen.type("\x1dq")
    assert screen.exit_status() == 0
    assert termios.tcgetattr(far.slave)[5] == before
