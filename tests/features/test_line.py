"""What real lines do. Every server here is the test's own, on loopback."""

import random
import socket
import subprocess
import termios
import time
from pathlib import Path

import pytest

from robots.engine import saves
from robots.games import catalog
from tests.support.oracle import GameOracle
from tests.support.screens import BIN, QUICK, eventually, need


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        yield listener


def answer(server, screen):
    connection = screen.cleanup.enter_context(server.accept()[0])
    screen.channel = connection.fileno()
    return connection


@pytest.fixture
def over_socket(screens, server):
    def start(*words, baud=115200):
        url = f"socket://127.0.0.1:{server.getsockname()[1]}"
        screen = screens().as_vt100()
        screen.start_beside(
            "cpm-robots", *words, "--port", url, "--baud", baud, "--terminal", "vt100"
        )
        screen.connection = answer(server, screen)
        return screen

    return start


@pytest.fixture(params=["console", "serial"])
def console_or_serial(request):
    return request.getfixturevalue(request.param)


def cpu_ticks(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")")[-1].split()
    return int(fields[11]) + int(fields[12])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return any(row[1].endswith(f":{port:04X}") and row[3] == "0A" for row in rows)


@pytest.mark.in_process
def test_ctrl_c_cuts_a_slow_repaint_short(serial):
    screen = serial(*QUICK, baud=300).wait("#")
    screen.type("\x03")
    assert screen.exit_status() == 0
    assert len(screen.received) < 200  # The whole screen is about 600.


@pytest.mark.in_process
def test_keys_typed_ahead_are_all_played_and_stale_frames_skipped(serial):
    screen, oracle = serial(*QUICK, baud=4800).wait("#"), GameOracle()
    keys = oracle.clear_level()
    screen.type(keys)
    screen.wait_for_exactly(oracle.lines())
    assert len(keys) > 15
    assert screen.received.count(b"$") <= 2


@pytest.mark.parametrize(
    ("xoff", "xon"), [(b"\x13", b"\x11"), (b"\x93", b"\x11"), (b"\x13", b"\x91")]
)
@pytest.mark.parametrize("link", ["console", "serial", "over_socket"])
@pytest.mark.exhaustive_except("console-*x13-*x11", "serial-*x93-*", "over_socket-*x91")
def test_xoff_stops_output_with_no_cpu_and_xon_resumes(request, link, xoff, xon):
    screen, oracle = request.getfixturevalue(link)(*QUICK), GameOracle()
    screen.wait_for_exactly(oracle.lines())
    screen.pump(0.1)
    sent, used = len(screen.received), cpu_ticks(screen.process)
    screen.type(xoff + oracle.step().encode())
    screen.pump(0.7)
    assert len(screen.received) == sent
    assert cpu_ticks(screen.process) - used < 15
    screen.type(xon)
    screen.wait_for_exactly(oracle.lines())


def check_key_gets_past_an_xoff(start, key):
    screen, oracle = start(*QUICK).wait("Round"), GameOracle()
    screen.type("\x13" + oracle.step())
    screen.pump(0.2)
    screen.type(key)
    if key == "\x03":
        assert screen.exit_status() == 0
    else:
        screen.wait_for_exactly(oracle.lines())


@pytest.mark.parametrize("key", ["\x03", "\x12"])
@pytest.mark.in_process
def test_ctrl_c_and_ctrl_r_get_past_an_xoff(console_or_serial, key):
    check_key_gets_past_an_xoff(console_or_serial, key)


@pytest.mark.parametrize("key", ["\x03", "\x12"])
def test_ctrl_c_and_ctrl_r_get_past_an_xoff_over_a_socket(over_socket, key):
    check_key_gets_past_an_xoff(over_socket, key)


def test_the_port_gets_its_settings_and_is_put_back(screens):
    screen = screens()
    before = termios.tcgetattr(screen.slave)
    line = "--port", screen.port, "--baud", 19200, "--flow", "rtscts", "--framing", "7e2"
    screen.start_beside("cpm-robots", *QUICK, *line).wait_for_exactly(GameOracle().lines())
    modes = termios.tcgetattr(screen.slave)
    assert modes[2] & termios.CRTSCTS and modes[2] & termios.CSTOPB
    assert (modes[0] & termios.IXON, modes[5]) == (0, termios.B19200)
    screen.process.terminate()
    screen.exit_status()
    assert termios.tcgetattr(screen.slave) == before


def test_output_held_by_the_driver_waits_and_goes_on(serial):
    # As when CTS drops: the driver takes nothing, and no byte says why.
    screen, oracle = serial(*QUICK, "--flow", "rtscts").wait("Round"), GameOracle()
    termios.tcflow(screen.slave, termios.TCOOFF)
    used = cpu_ticks(screen.process)
    screen.type(oracle.step())
    screen.pump(0.5)
    assert cpu_ticks(screen.process) - used < 15
    termios.tcflow(screen.slave, termios.TCOON)
    screen.wait_for_exactly(oracle.lines())


def check_stray_input_makes_no_move(start):
    screen, oracle = start(*QUICK).wait("Round"), GameOracle()
    screen.type(b"\x1b[?1;2c\x1b[12;34R\x1b/K\x1bOP\x1b[15~\x1b[[B\x1bP1$r0m\x1b\\\0\x7f\x1b[1;5B")
    screen.type(bytes([ord(oracle.step()) | 128]))
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_stray_input_makes_no_move(console_or_serial):
    check_stray_input_makes_no_move(console_or_serial)


def test_stray_input_makes_no_move_over_a_socket(over_socket):
    check_stray_input_makes_no_move(over_socket)


def check_telnet_negotiation_makes_no_move(start):
    screen, oracle = start(*QUICK).wait("Round"), GameOracle()
    screen.type(b"\xff\xfd\x03\xff\xfb\x13\xff\xfa\x18\x00xterm\xff\xf0" + oracle.step().encode())
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_telnet_negotiation_makes_no_move(console):
    check_telnet_negotiation_makes_no_move(console)


def test_telnet_negotiation_makes_no_move_over_a_socket(over_socket):
    check_telnet_negotiation_makes_no_move(over_socket)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.exhaustive_except("0")
def test_ctrl_r_gives_an_exact_screen_after_noise_on_the_way_out(xterm_screens, seed):
    noise = random.Random(seed)
    screen = xterm_screens("vt100")
    screen.start_beside("cpm-robots", *QUICK, "--port", screen.port, "--baud", 38400).wait("Round")
    screen.garble(noise.randbytes(300).replace(b"\x05", b"") + b"\x1b[3")
    screen.press("ctrl+r")
    screen.wait_for_exactly(GameOracle().lines())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.in_process
@pytest.mark.slow
def test_ctrl_r_gives_an_exact_screen_after_noise_on_the_way_in(serial, seed):
    screen, oracle = serial(*QUICK).wait("Round"), GameOracle()
    screen.garble(b"\x1b[5;5HGARBAGE")
    # Keys cannot be told from noise, so leave out those that would leave the field.
    noise = bytes(
        b for b in random.Random(seed).randbytes(300) if chr(b & 127) not in "\x03\r\n\tqQoO?"
    )
    screen.type(b"j" + noise + b"\x13\x1b[1\x12")

    def shows_the_logged_position():
        *_, (_, match) = catalog.replay(saves.all_games()[0])
        oracle.state = match.state
        return screen.lines()[:23] == oracle.lines()[:23]

    screen.until(saves.all_games)
    screen.until(shows_the_logged_position)


def test_an_unplugged_port_ends_with_one_line(serial):
    screen = serial(*QUICK).wait("Round")
    screen.hang_up()
    assert screen.exit_status() == 1
    (line,) = screen.process.stderr.read().splitlines()
    assert f"lost {screen.port}" in line


def test_a_dropped_connection_ends_with_one_line_and_loses_nothing(over_socket, console):
    screen, oracle = over_socket(*QUICK).wait("Round"), GameOracle()
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
    screen.connection.shutdown(socket.SHUT_RDWR)
    assert screen.exit_status() == 1
    (line,) = screen.process.stderr.read().splitlines()
    assert "lost socket://" in line
    console("resume").wait_for_exactly(oracle.lines())


def test_reconnect_waits_and_redraws(over_socket, server):
    screen, oracle = over_socket(*QUICK, "--reconnect").wait("Round"), GameOracle()
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
    screen.connection.shutdown(socket.SHUT_RDWR)
    screen.screen.reset()
    answer(server, screen)
    screen.wait_for_exactly(oracle.lines())


def test_rfc2217_through_ser2net(screens, tmp_path):
    screen, oracle, port = screens().as_vt100(), GameOracle(), free_port()
    settings = tmp_path / "ser2net.yaml"
    settings.write_text(
        f"connection: &line\n  accepter: telnet(rfc2217),tcp,127.0.0.1,{port}\n"
        f"  connector: serialdev,{screen.port},9600n81,local\n"
    )
    words = need("ser2net"), "-n", "-u", "-c", settings, "-P", tmp_path / "pid"
    ser2net = screen.start(*words, stderr=subprocess.DEVNULL).process
    eventually(lambda: is_listening(port))
    url = f"rfc2217://127.0.0.1:{port}?ign_set_control"
    screen.start_beside("cpm-robots", *QUICK, "--port", url, "--terminal", "vt100")
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
    ser2net.kill()
    assert screen.exit_status() == 1
    (line,) = screen.process.stderr.read().splitlines()
    assert "lost rfc2217://" in line


def test_the_socat_recipe(screens):
    screen, oracle, port = screens().as_vt100(), GameOracle(), free_port()
    game = f"{BIN}/cpm-robots --terminal vt100 --baud 9600 --no-intro --seed 1"
    listen = f"TCP-LISTEN:{port},bind=127.0.0.1,reuseaddr"
    screen.on_line = True
    screen.start(need("socat"), listen, f"EXEC:{game},pty,setsid,ctty,stderr")
    eventually(lambda: is_listening(port))
    with socket.create_connection(("127.0.0.1", port)) as connection:
        screen.channel = connection.fileno()
        screen.wait_for_exactly(oracle.lines())
        screen.type(oracle.step())
        screen.wait_for_exactly(oracle.lines())


@pytest.mark.parametrize("name", ["adm3a-upper", "vt52", "hz1500", "tvi925", "osborne52", "d200"])
@pytest.mark.in_process
@pytest.mark.slow
def test_emulated_hardware(console, name):
    screen = console(*QUICK, "--emulate", name, "--baud", 38400)
    oracle = GameOracle(size=(24, 51 if name == "osborne52" else 80))

    def wait():
        lines = [" " * ((80 - oracle.size[1]) // 2) + line for line in oracle.lines().on_line]
        screen.wait_for_exactly([line.upper() if "upper" in name else line for line in lines])

    wait()
    screen.type("\x1b[A\x1b[C")
    oracle.play("n", "e")
    wait()
    screen.garble(b"GARBAGE")
    screen.type("\x12")
    wait()
    screen.type("\x03")
    assert screen.exit_status() == 0


@pytest.mark.in_process
def test_a_sequence_that_arrives_slowly_is_one_key(serial):
    screen, oracle = serial(*QUICK).wait("Round"), GameOracle()
    for byte in "\x1b[A":
        screen.type(byte)
        time.sleep(0.04)
    oracle.play("n")
    screen.wait_for_exactly(oracle.lines())
