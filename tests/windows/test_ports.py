"""COM ports and sockets on Windows. Every port and server here is the test's own."""

import socket
import termios

import pytest

from tests.support.oracle import GameOracle
from tests.support.screens import PATIENCE, QUICK, run


@pytest.fixture
def on_port(windows, screens):
    def start(*words, port="COM9", typed=None):
        screen = windows.plug(screens(), port)
        line = "--port", typed or port, "--baud", 38400, "--terminal", "vt100"
        return screen.start_beside(*windows.words("cpm-robots", *words, *line))

    return start


def leave(screen, warning=""):
    screen.type("\x03")
    assert screen.exit_status() == 0
    assert screen.process.stderr.read() == warning


def test_a_round_on_a_com_port_is_saved_scored_and_replayed_anywhere(windows, on_port):
    screen, oracle = on_port(*QUICK, "--name", "Zoë"), GameOracle()
    screen.wait_for_exactly(oracle.lines())
    screen.type(b"\xff\xfd\x03" + oracle.clear_level().encode())
    screen.wait_for_exactly(oracle.lines())
    leave(screen)
    assert "10  Zoë" in windows.run("cpm-robots", "scores", "cpm").stdout
    (save,) = windows.saves()
    assert b"\r" not in save.read_bytes()
    assert run("cpm-robots", "replay", save, "--cast", "-").returncode == 0


def test_xoff_is_obeyed_and_the_port_is_put_back(windows, screens):
    screen, oracle = windows.plug(screens(), "COM9"), GameOracle()
    before = termios.tcgetattr(screen.slave)[5]
    line = "--port", "COM9", "--baud", 19200, "--terminal", "vt100"
    screen.start_beside(*windows.words("cpm-robots", *QUICK, *line)).wait_for_exactly(
        oracle.lines()
    )
    assert termios.tcgetattr(screen.slave)[5] == termios.B19200 != before
    screen.pump(0.2)
    sent = len(screen.received)
    screen.type(b"\x93" + oracle.step().encode())
    screen.pump(0.7)
    assert len(screen.received) == sent
    screen.type("\x11")
    screen.wait_for_exactly(oracle.lines())
    leave(screen)
    assert termios.tcgetattr(screen.slave)[5] == before


def test_a_stopped_port_does_not_keep_the_game_from_ending(on_port):
    screen, oracle = on_port(*QUICK).wait("Round"), GameOracle()
    termios.tcflow(screen.slave, termios.TCOOFF)
    screen.type(oracle.step())
    leave(screen)


def test_a_game_in_play_cannot_be_resumed_until_it_is_left(windows, on_port):
    first, oracle = on_port(*QUICK).wait("Round"), GameOracle()
    first.type(oracle.step() + oracle.step())
    first.wait_for_exactly(oracle.lines())
    (save,) = windows.saves()
    for words, refusal in (([], "no unfinished game"), ([save], "is being played")):
        second = on_port("resume", *words, port="COM10")
        assert second.exit_status() == 2
        assert refusal in second.process.stderr.read()
    assert windows.run("cpm-robots", "replay", "--cast", "-").returncode == 0
    leave(first)
    with save.open("ab") as file:
        file.write(b"nw 12")  # a torn move, which must be cut off
    for typed, warning in ((r"\\.\COM10", "A torn last move was dropped\n"), ("com10:", "")):
        second = on_port("resume", port="COM10", typed=typed).wait("#")
        second.type(oracle.step())
        second.wait_for_exactly(oracle.lines())
        leave(second, warning)


def test_an_unplugged_port_ends_with_one_line(on_port):
    screen = on_port(*QUICK).wait("Round")
    screen.hang_up()
    assert screen.exit_status() == 1
    (line,) = screen.process.stderr.read().splitlines()
    assert "lost COM9" in line


def test_a_round_over_a_socket_that_drops_and_comes_back(windows, screens):
    screen, oracle = screens(), GameOracle()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        line = "--port", f"socket://127.0.0.1:{server.getsockname()[1]}", "--baud", 38400
        words = "cpm-robots", *QUICK, *line, "--terminal", "vt100", "--reconnect"
        screen.start_beside(*windows.words(*words))
        with server.accept()[0] as connection:
            screen.channel = connection.fileno()
            screen.wait_for_exactly(oracle.lines())
            screen.type(oracle.clear_level())
            screen.wait_for_exactly(oracle.lines())
        screen.screen.reset()
        with server.accept()[0] as connection:
            screen.channel = connection.fileno()
            screen.wait_for_exactly(oracle.lines())
            screen.type("\x03")
            assert screen.exit_status() == 0


def test_config_finds_a_terminal_and_the_game_plays_on_the_saved_line(windows, screens):
    screen = windows.plug(screens(), "COM9")
    screen.screen.write_process_input = screen.type  # pyte answers as a VT102
    screen.start_beside(*windows.words("cpm-robots-config", "detect", "--port", "com9"))
    assert screen.exit_status() == 0
    assert "use vt102 --port com9 --baud 9600" in screen.process.stdout.read()
    windows.run("cpm-robots-config", "use", "vt102", "--port", "com9", "--baud", 38400)
    screen.start_beside(*windows.words("cpm-robots", *QUICK, "--port", "COM9"))
    screen.wait_for_exactly(GameOracle().lines())
    leave(screen)
    assert "38400 baud, 8N1, flow xonxoff, as vt102" in screen.process.stdout.read()


def test_the_console_and_a_port_are_waited_on_together(windows, screens):
    program = """if True:
        from robots.crt import Line
        from robots.crt.links.console import ConsoleLink
        from robots.crt.links.link import wait_for_any
        from robots.crt.links.serial_line import open_line
        console, port = ConsoleLink(), open_line(Line("COM9"))
        console.send_all(b"break %a " % port.send_break())
        while True:
            for link in wait_for_any([console, port], None):
                if (data := link.receive(0)) == b".":
                    raise SystemExit
                (port if link is console else console).send_all(data)
    """
    far = windows.plug(screens(), "COM9")
    near = windows.start_console(screens(), "python", "-c", program).wait("break True")
    near.type("out")
    far.wait("out").type("back")
    near.wait("back").type(".")
    assert near.exit_status() == 0
