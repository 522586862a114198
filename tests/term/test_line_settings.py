"""Line ends, DTR and RTS, and the menu's page of line settings."""

import contextlib
import os
import random
import socket
import termios
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial.rfc2217
from serial.urlhandler.protocol_loop import Serial as LoopPort

from robots.crt import CrtError, Line
from robots.crt.emulator.emulator import Emulator
from robots.crt.input.keys import Paste, Press
from robots.crt.stored.settings import find_terminal
from robots.term.peer import Connection
from tests.support.programs import MENU, shell
from tests.support.screens import eventually, run
from tests.term.test_connecting import address, port, read_until, server  # noqa: F401

# ruff: noqa: F811


class RemotePort(LoopPort):
    """The port behind an RFC 2217 server. It cannot do 31250 baud, and records each DTR."""

    def __init__(self):
        self.dtr_states = []
        super().__init__("loop://")
        self.dtr_states.clear()

    def _reconfigure_port(self):
        if self.baudrate == 31250:
            raise ValueError

    def _update_dtr_state(self):
        self.dtr_states.append(self.dtr)


@pytest.fixture
def remote(server):
    """pyserial's RFC 2217 server, with a new port for each call."""
    remote = SimpleNamespace(url=f"rfc2217://{address(server)}", ports=[])

    def serve():
        with contextlib.suppress(OSError):
            while True:
                with server.accept()[0] as remote.call:
                    remote.ports.append(RemotePort())
                    writer = SimpleNamespace(write=remote.call.sendall)
                    manager = serial.rfc2217.PortManager(remote.ports[-1], writer)
                    while data := remote.call.recv(1024):
                        list(manager.filter(data))

    threading.Thread(target=serve, daemon=True).start()
    return remote


def connection(line, **modem):
    return contextlib.closing(Connection(line, "vt100", (24, 80), modem, reconnect=False))


@pytest.mark.parametrize(
    ("name", "jump"),
    [
        ("vt100", b"\x1b[11;14H"),
        ("vt52", b"\x1bY*-"),
        ("adm3a", b"\x1b=*-"),
        ("hz1510", b"\x1b\x11\r\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r"])
def test_one_byte_ends_a_line_but_not_inside_an_address(name, jump, newline):
    description = find_terminal(name)
    data = f"ONE{newline}TWO{newline}".encode() + jump + b"X"
    for size in (1, 2, 3, len(data)):
        emulator = Emulator(description)
        emulator.newline = newline
        for start in range(0, len(data), size):
            emulator.feed(data[start : start + size])
        rows = [row.rstrip() for row in emulator.frame.lines()]
        assert rows[:11] == ["ONE", "TWO", *[""] * 8, " " * 13 + "X"]


def test_a_pastes_line_ends_do_not_depend_on_where_it_is_cut():
    keyboard, text = Emulator(find_terminal("vt100")).keyboard, "a\r\nb\n\nc\r\r\nd\r"
    keyboard.return_text, rng = "\r\n", random.Random(1)
    for _ in range(100):
        one, two = sorted(rng.choices(range(len(text) + 1), k=2))
        pieces = enumerate([text[:one], text[one:two], text[two:]])
        sent = b"".join(keyboard.encode(Press(Paste(p, n == 0, n == 2), b"")) for n, p in pieces)
        assert sent == b"a\r\nb\r\n\r\nc\r\n\r\nd\r\n"


def test_line_ends_and_the_page_on_a_pty(term, port):
    peer, name = port
    options = "--newline", "lf", "--return", "crlf", "--dtr", "off", "--line-delay", 0
    screen = term("--connect", name, *options, size=(24, 52)).wait("has no DTR line")
    os.write(peer, b"one\ntwo\n")
    Path("text").write_text("c\n")
    screen.wait("two").type("a\r\x1b[200~b\n\x1b[201~")
    assert [line.rstrip() for line in screen.lines()[:2]] == ["one", "two"]
    assert read_until(peer, b"b\r\n") == b"a\r\nb\r\n"
    screen.type(f"{MENU}ttext\r")
    assert read_until(peer, b"\n") == b"c\r\n"
    screen.wait("Typed").type(f"{MENU}PB1200\rWXONXOFF\rELF\rNCR\rF7E1\r")
    for text in ("baud 1200", "framing 7E1", "flow xonxoff", "newline cr", "return lf"):
        screen.wait(text)
    assert not any(name in screen.text() for name in ("D dtr", "R rts", "O raw"))
    assert termios.tcgetattr(peer)[5] == termios.B1200
    screen.type("Bfast\r")
    screen.wait("from 50 to 4000000").type("Nx\r")
    screen.wait("newline must be one of lf, cr, crlf").type("R")
    screen.wait("has no rts to set").type("\rz\r")
    assert read_until(peer, b"\n") == b"z\n"


@pytest.mark.exhaustive
def test_a_transfer_is_not_translated(term, port):
    peer, name = port
    Path("file").write_bytes(b"\r\n" * 64)
    screen = term("--connect", name, "--newline", "lf", "--return", "crlf").wait("Connected")
    screen.type(f"{MENU}ufile\r")
    screen.wait("Esc")
    screen.until(lambda: "Send the file" not in screen.text())
    os.write(peer, b"\x15")
    assert read_until(peer, b"\n\xc0") == b"\x01\x01\xfe" + b"\r\n" * 64 + b"\xc0"


@pytest.mark.parametrize("baud", [1200, 38400])  # Given only 7E1 to change, tcsetattr would fail.
def test_a_pty_takes_a_framing_that_it_does_not_keep(port, baud):
    serial.Serial(port[1], 38400).close()
    with connection(Line(port[1], baud, "7E1", "none")) as peer:
        assert peer.refusal == ""
        assert peer.settings() == {"baud": str(baud), "framing": "7E1", "flow": "none"}
        assert termios.tcgetattr(port[0])[5] == getattr(termios, f"B{baud}")


def test_a_socket_has_only_our_own_flow_control(server):
    with connection(Line(f"socket://{address(server)}", flow="none"), dtr=False) as peer:
        assert peer.refusal == "dtr off needs a port or rfc2217://"
        peer.change("flow", "xonxoff")
        with pytest.raises(CrtError, match="needs a port"):
            peer.change("flow", "rtscts")
        assert peer.settings() == {"flow": "xonxoff"}


@pytest.mark.slow
def test_modem_lines_are_set_at_opening_and_later(remote):
    with connection(Line(remote.url, flow="none"), dtr=False) as peer:
        peer.change("rts", "off")
        assert (remote.ports[0].dtr_states, remote.ports[0].rts) == ([False], False)
        assert (peer.refusal, peer.settings()["rts"]) == ("", "off")


@pytest.mark.exhaustive
def test_changes_reach_a_server_and_survive_reconnecting(term, remote):
    screen = term("--emulate", "vt100", "--connect", remote.url, "--reconnect", size=(26, 84))
    screen.wait("9600 baud").type(f"{MENU}pb31250\r")
    screen.wait("refuses baud 31250").wait("baud 9600").type("wxonxoff\rwrtscts\rr")
    screen.wait("has no rts to set").type("wnone\rb2400\rf7e2\rdr")
    screen.wait("rts off").wait("dtr off").wait("2400 baud")

    def state(port):
        return port.baudrate, port.bytesize, port.parity, port.stopbits, port.dtr, port.rts

    assert state(remote.ports[0]) == (2400, 7, "E", 2, False, False)
    remote.call.shutdown(socket.SHUT_RDWR)
    eventually(lambda: remote.ports[1:] and state(remote.ports[1]) == state(remote.ports[0]))
    assert remote.ports[1].dtr_states == [False]


def test_a_paced_commands_rate_can_be_changed(term):
    command = shell("read x; printf '%01000d\\n' 0; stty speed; read x")  # 200 s at 50 baud
    screen = term("--emulate", "vt100", "--baud", 50, *command, size=(26, 84))
    screen.wait("50 baud").type(f"{MENU}pb115200\r")
    screen.wait("115200 baud").type("\r\r")
    screen.wait("│115200")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--newline x", "crlf"),
        ("--return x", "crlf"),
        ("--rts 1", "off"),
        ("--dtr on", "--connect"),
    ],
)
def test_a_wrong_value_names_the_choices(words, says):
    done = run("cpm-robots-term", *words.split())
    assert done.returncode == 2
    assert says in done.stderr.splitlines()[0]
