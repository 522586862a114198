"""Ports, their URLs and the console's modes. Every port and server here is the test's own."""

import contextlib
import os
import socket
import sys
import termios
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt import CrtError, Line, LineError, find, open_console, open_serial
from robots.crt.links.address import parse
from robots.crt.links.link import wait_for_any
from robots.crt.links.serial_line import open_line
from tests.support.screens import PATIENCE, QUICK


def opened(port, *settings):
    return contextlib.closing(open_line(Line(port, *settings)))


def list_as_adapter(monkeypatch, device):
    found = [(device, "Test adapter", "USB")]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda *_: found)


@pytest.mark.parametrize(
    "url", ["{}", "spy://{}", "alt://{}?class=PosixPollSerial", "hwgrep://test.ad", "HWGREP://USB"]
)
def test_every_byte_arrives_and_the_modes_are_put_back(screens, monkeypatch, url):
    far = screens()
    list_as_adapter(monkeypatch, far.port)
    before = termios.tcgetattr(far.slave)
    with opened(url.format(far.port), 1200) as link:
        assert termios.tcgetattr(far.slave)[5] == termios.B1200
        far.type(bytes(range(256)))
        received = b""
        while len(received) < 256 and (data := link.receive(PATIENCE)):
            received += data
    assert received == bytes(range(256))
    assert termios.tcgetattr(far.slave) == before


@pytest.mark.parametrize(
    ("option", "logged"), [("", [b"TX   0000  68 69", b"RX   0000  F9"]), ("&raw", [b"hi\xf9"])]
)
def test_spy_adds_both_ways_to_its_log(screens, tmp_path, option, logged):
    far, log = screens(), tmp_path / "log"
    log.write_bytes(b"earlier\n")
    with opened(f"spy://{far.port}?file={log}{option}") as link:
        link.send_all(b"hi")
        far.type(b"\xf9")
        link.receive(PATIENCE)
    assert all(part in log.read_bytes() for part in [b"earlier\n", *logged])


def test_a_log_that_cannot_be_written_is_named_and_the_port_put_back(screens, tmp_path):
    far = screens()
    before = termios.tcgetattr(far.slave)
    with pytest.raises(CrtError, match="cannot write the log"):
        open_line(Line(f"spy://{far.port}?file={tmp_path}/no/log"))
    assert termios.tcgetattr(far.slave) == before


@given(
    st.sampled_from(["socket", "rfc2217", "spy", "alt", "hwgrep", "loop", "", ".", "a.b", "é"]),
    st.lists(st.sampled_from([*"[]():?&=%#@/\\.*{} \0é-", "9", "99999", "a", "n", "timeout"])),
)
def test_any_url_is_read_or_refused_with_a_cure(scheme, pieces):
    try:
        assert parse(f"{scheme}://{''.join(pieces)}").scheme == scheme
    except CrtError as error:
        assert "check the address" in str(error) or "name a device" in str(error)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial")
def test_a_server_that_is_down_or_no_rfc2217_one_is_explained():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{server.getsockname()[1]}"
        for scheme in ("socket", "rfc2217"):
            with pytest.raises(LineError, match=r"\(Connection refused\); check the address"):
                open_line(Line(f"{scheme}://{place}"))
        server.listen()
        with pytest.raises(LineError, match="does not speak RFC 2217"):
            open_line(Line(f"rfc2217://{place}?timeout=0.1"))


def test_waiting_on_several_links_names_those_with_something(screens):
    far = screens()
    with socket.create_server(("127.0.0.1", 0)) as server, contextlib.ExitStack() as later:
        port = later.enter_context(opened(far.port))
        remote = later.enter_context(opened(f"socket://127.0.0.1:{server.getsockname()[1]}"))
        loop = later.enter_context(opened("loop://"))
        caller = later.enter_context(server.accept()[0])
        links = [port, remote, loop]
        assert wait_for_any(links, 0) == []
        for link, send in zip(links, [far.type, caller.send, loop.send], strict=True):
            send(b"x")
            assert wait_for_any(links, PATIENCE) == [link]
            assert link.receive(0) == b"x"
        remote.alerts.append("redraw")
        assert wait_for_any(links, None) == [remote]
        assert [link.send_break() for link in links] == [True, False, True]
        assert not any(link.utf8 for link in links)


def test_a_link_with_nothing_to_wait_on_is_polled():
    link = SimpleNamespace(descriptors=list, alerts=[])
    assert wait_for_any([link], None) == [link]


@pytest.mark.parametrize(
    ("locale", "utf8"),
    [
        ({"LANG": "C.UTF-8"}, True),
        ({"LC_ALL": "C.UTF-8"}, True),
        ({"LC_CTYPE": "C.UTF-8"}, True),
        ({"LC_ALL": "C"}, False),
        ({"LC_CTYPE": "C"}, False),
        ({"LANG": "C"}, False),
        ({}, False),
    ],
)
def test_the_console_knows_whether_its_locale_is_utf8(screens, monkeypatch, locale, utf8):
    for name in ("LANG", "LC_ALL", "LC_CTYPE", "PYTHONUTF8"):
        monkeypatch.delenv(name, raising=False)
    program = "from robots.crt.links.console import *; print('is', ConsoleLink().utf8)"
    screens().start_console(sys.executable, "-c", program, env=locale).wait(f"is {utf8}")


def test_the_kernel_leaves_a_consoles_input_alone(screens):
    screen = screens()
    touching = termios.ISTRIP | termios.IXON | termios.IXOFF | termios.PARMRK
    modes = termios.tcgetattr(screen.slave)
    modes[0] |= touching
    termios.tcsetattr(screen.slave, termios.TCSANOW, modes)
    screen.start_console("cpm-robots", *QUICK).wait("Round")
    assert termios.tcgetattr(screen.slave)[0] & touching == 0
    screen.type("\x03")
    assert screen.exit_status() == 0
    assert termios.tcgetattr(screen.slave) == modes


def test_a_terminal_and_a_port_can_be_given_by_name(screens):
    with open_serial("adm3a", screens().port) as terminal:
        assert terminal.description == find("adm3a")
    program = "from robots.crt import *; print('as', open_console('adm3a').description.name)"
    screens().start_console(sys.executable, "-c", program).wait("as adm3a")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: open_serial(None, Line(os.devnull)), "description must be"),
        (lambda: open_serial(Line(os.devnull), find("vt100")), "description must be"),
        (lambda: open_serial("vt100", 1200), "line must be"),
        (lambda: open_serial("vt100", os.devnull, reconnect=True), "reconnect must be"),
        (lambda: open_serial("vt100", Line()), "name a device"),
        (lambda: open_serial("vt1000", os.devnull), "Did you mean vt100"),
        (lambda: open_console(3), "description must be"),
        (lambda: open_console("vt100", 1200), "line must be"),
        (lambda: Line(os.devnull, "9600"), "as in Line"),
        (lambda: Line(1200), "as in Line"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(CrtError, match=message):
        call()
