"""--connect, to peers that the tests play, and a real terminal on a port."""

import contextlib
import os
import select
import socket
import subprocess
import tty
from pathlib import Path

import pytest

from tests.support.programs import MENU, recorder, shell, wait_for_keys, wait_until_lrzsz_has
from tests.support.screens import PATIENCE, end_process, need, run

IAC, DONT, DO, WONT, WILL, SB, SE, BREAK = (bytes([n]) for n in (*range(255, 249, -1), 240, 243))
TERMINAL_TYPE, WINDOW_SIZE, ENVIRONMENT = b"\x18", b"\x1f", b"\x27"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(PATIENCE)
        yield listening


def address(server):
    return f"127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def port():
    """The peer's end of a line, and the name of ours."""
    master, slave = os.openpty()
    tty.setraw(slave)
    yield master, os.ttyname(slave)
    os.close(master)
    os.close(slave)


def read_until(descriptor, ending):
    data = b""
    while not data.endswith(ending):
        assert select.select([descriptor], [], [], PATIENCE)[0], data
        piece = os.read(descriptor, 4096)
        assert piece, data
        data += piece
    return data


def test_a_peers_bytes_are_raw(term, port):
    peer, name = port
    screen = term("--emulate", "hz1510", "--connect", name, "--baud", 1200).wait("1200 baud")
    os.write(peer, b"\r\nNO CARRIER\r\n\x1b\x11\x13\x11\xff\xfdA>")  # ^S and ^Q are an address
    screen.wait("A>").type("\x03\x13\x1a\r")
    assert screen.lines()[1].startswith("NO CARRIER")
    assert screen.lines()[17].rstrip() == " " * 19 + "}A>"
    assert read_until(peer, b"\r") == b"\x03\x13\x1a\r"
    screen.type(MENU + "k")
    screen.wait("Break sent").type(MENU + "q")
    assert screen.exit_status() == 0


def test_a_peers_xoff_is_obeyed_when_that_is_asked_for(term, port):
    peer, name = port
    screen = term("--connect", name, "--flow", "xonxoff", "--echo").wait("Connected")
    os.write(peer, b"\x13wait ")
    screen.wait("wait").type("key")
    screen.wait("wait key")
    assert not select.select([peer], [], [], 0)[0]
    os.write(peer, b"\x11")
    assert read_until(peer, b"y") == b"key"


def test_a_lost_peer_leaves_its_last_screen(term, server):
    screen = term("--connect", f"socket://{address(server)}")
    with server.accept()[0] as call:
        call.sendall(b"\n\n\n\nGoodbye")
    assert screen.exit_status() == 1
    assert "Goodbye" in screen.text()
    assert "lost socket://" in screen.text()


def test_reconnecting_keeps_the_screen_and_the_menu(term, tmp_path, port):
    peer, name = port
    screen = term("--connect", "adapter").wait("Waiting: there is no port")
    screen.type(MENU)
    screen.wait("Which?").type("\r")
    os.symlink(name, "adapter")
    screen.until(lambda: "Waiting" not in (text := screen.text()) and "Which" not in text)
    os.write(peer, b"back")
    screen.wait("back")


@pytest.mark.parametrize(("options", "keys"), [([], "\x03"), (["--no-reconnect"], "")])
def test_a_mistyped_port_is_named_and_easy_to_leave(term, options, keys):
    screen = term("/dev/ttyMistyped", *options)
    if keys:
        screen.wait("Ctrl-C quits").type(keys)
    assert screen.exit_status() == 1
    assert "cpm-robots-term: there is no port /dev/ttyMistyped" in screen.text()


def test_a_dropped_call_is_made_again(term, server):
    screen = term("--connect", f"socket://{address(server)}", "--reconnect")
    with server.accept()[0] as call:
        call.sendall(b"one ")
    with server.accept()[0] as call:
        call.sendall(b"two")
        screen.wait_for_exactly(["one two"])


def test_telnet(term, server):
    screen = term("--connect", f"telnet://{address(server)}")
    with server.accept()[0] as call:
        call.sendall(IAC + DO + TERMINAL_TYPE + IAC + DO + ENVIRONMENT + IAC + DO + WINDOW_SIZE)
        call.sendall(IAC + SB + TERMINAL_TYPE + b"\1" + IAC + SE + b"login: ")
        answers = read_until(call.fileno(), b"xterm-256color" + IAC + SE)
        assert IAC + WONT + ENVIRONMENT in answers
        assert IAC + SB + WINDOW_SIZE + bytes([0, 80, 0, 24]) in answers
        call.sendall(IAC + DO + b"\x12" + IAC + SB + b"\x1f" + IAC + SE + b"?")  # both are wrong
        screen.wait("login: ?").type("ann\r" + MENU + "k")
        assert read_until(call.fileno(), IAC + BREAK).endswith(b"ann\r\0" + IAC + BREAK)
        screen.resize(30, 100)
        read_until(call.fileno(), bytes([0, 100, 0, 30]) + IAC + SE)


@pytest.mark.exhaustive
def test_a_telnet_peer_is_told_of_132_columns(term, server):
    term("--emulate", "vt100", "--connect", f"telnet://{address(server)}")
    with server.accept()[0] as call:
        for code, columns in ((IAC + DO + WINDOW_SIZE, 80), (b"\x1b[?3h", 132), (b"\x1bc", 80)):
            call.sendall(code)
            report = IAC + SB + WINDOW_SIZE + bytes([0, columns, 0, 24]) + IAC + SE
            assert report in read_until(call.fileno(), report)


def test_a_bbs_over_telnet(term, server):
    screen = term("--emulate", "syncterm", "--connect", f"telnet://{address(server)}")
    with server.accept()[0] as call:
        call.sendall(b"junk\x1b[2J\xc9\x80" + IAC * 2 + b"\x9b\x1b[MFT90 CD\x0e\xb0\x1b[6n")
        assert read_until(call.fileno(), b"R").endswith(b"\x1b[1;6R")
        screen.wait("╔Ç").wait("¢░").type("é\x7f\x1b[6~\r")
        assert read_until(call.fileno(), b"\0") == b"\x82\b\x1b[U\r\0"


@pytest.mark.parametrize(("scheme", "accepter"), [("rfc2217", "telnet(rfc2217),"), ("telnet",) * 2])
@pytest.mark.exhaustive_except("telnet-*")
def test_xmodem_through_ser2net(term, port, scheme, accepter):
    peer, name = port
    with socket.create_server(("127.0.0.1", 0)) as spare:
        place = address(spare)
    accepter = f"{accepter.rstrip(',')},tcp,{place.replace(':', ',')}"
    Path("ser2net.yaml").write_text(
        f"connection: &one\n  accepter: {accepter}\n  connector: serialdev,{name},9600n81,local\n"
    )
    data = bytes(range(256)) * 4 + b"\r\0\r\n" * 32
    Path("there").write_bytes(data)
    url = f"{scheme}://{place}" + "?ign_set_control" * (scheme == "rfc2217")
    with contextlib.ExitStack() as cleanup:
        words = need("ser2net"), "-n", "-u", "-c", "ser2net.yaml"
        cleanup.callback(end_process, subprocess.Popen(words))
        screen = term("--connect", url, "--reconnect", "--echo").wait("Connected")
        screen.until(lambda: screen.type("x") or select.select([peer], [], [], 0.1)[0])
        screen.type("\r")
        read_until(peer, (b"\r", b"\r\0"))  # the second if binary mode is not agreed yet
        script = f"{need('sx')} there && echo receiving && {need('rx')} back && touch done"
        lrzsz = subprocess.Popen(["sh", "-c", script], stdin=peer, stdout=peer)
        cleanup.callback(end_process, lrzsz)
        screen.type(MENU + "dhere\r")
        screen.wait("Received here").type(MENU + "uhere\r")
        wait_until_lrzsz_has(screen, "here")
        screen.until(Path("done").exists)
    assert Path("here").read_bytes() == Path("back").read_bytes() == data


def test_xoff_from_a_real_terminal_stops_the_drawing_but_not_the_program(screens, term):
    screen = screens().as_vt100()
    line = "--port", screen.port, "--terminal", "vt100"
    screen.start_beside("cpm-robots-term", *line, "--echo", *recorder()).wait("READY")
    screen.type("\x13abc" + MENU + "s")
    wait_for_keys(screen, b"abc\x13")
    assert screen.text() == "READY"
    screen.type("\x11")
    screen.wait_for_exactly(["READYabc"])


def test_with_connect_the_port_has_its_saved_settings(screens, port):
    (peer, name), screen = port, screens().as_vt100()
    run("cpm-robots-config", "use", "vt100", "--port", screen.port, "--baud", 19200, check=True)
    screen.start_beside("cpm-robots-term", "--serial", "--connect", name, "--baud", 300)
    assert "19200 baud" in screen.process.stdout.readline()
    screen.wait("Connected").type("hello")
    assert read_until(peer, b"o") == b"hello"


def test_the_program_outlives_a_modems_call(screens, term):
    screen = screens().as_vt100()
    line = "--port", screen.port, "--terminal", "vt100", "--reconnect"
    screen.start_beside("cpm-robots-term", *line, *recorder()).wait("READY")
    screen.type("a\r\nNO CARRIER\r\nnoise")
    assert "Waiting for a call" in screen.process.stderr.readline()
    screen.garble(b"\x1b[H\x1b[2J")
    screen.type("\r\nRING\r\n\r\nCONNECT 9600\r\n")
    screen.wait("READY").type("b\r")
    wait_for_keys(screen, b"ab\r")


@pytest.mark.exhaustive
def test_a_terminal_that_never_lifts_its_xoff_does_not_hold_up_the_exit(screens, term):
    screen = screens().as_vt100()
    line = "--port", screen.port, "--terminal", "vt100"
    screen.start_beside("cpm-robots-term", *line, *shell("echo READY; read x; echo done; exit 3"))
    screen.wait("READY").type("\x13\r")
    assert screen.exit_status() == 3


def test_a_capture_has_every_byte_with_flow_control_and_transfers(term, port):
    peer, name = port
    screen = term("--connect", name, "--flow", "xonxoff", "--capture", "bytes").wait("Connected")
    every_byte = bytes(range(255, -1, -1)) + b"\x18\r\nA>"
    os.write(peer, every_byte)
    screen.wait("A>").type(MENU + "dfile\r")
    read_until(peer, b"C")
    os.write(peer, b"\x18\x18\x18")
    screen.wait("Nothing was written")
    assert Path("bytes").read_bytes() == every_byte + b"\x18\x18\x18"


def test_a_lost_line_is_shown_beside_a_transfers_result(term, server):
    screen = term("--connect", f"socket://{address(server)}", "--reconnect")
    Path("note").write_text("x")
    with server.accept()[0]:
        screen.wait("Connected").type(MENU + "tnote\r")
        screen.wait("Typed")
        server.close()
    assert "Typed" in screen.wait("Waiting: ").text()
