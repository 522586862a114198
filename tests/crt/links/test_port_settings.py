"""Reading a port's settings back, and what differs on macOS and the BSDs."""

import contextlib
import fcntl
import importlib.util
import os
import struct
import sys
import termios
from unittest.mock import Mock

import pytest

from robots.crt import Line, find
from robots.crt.errors import RefusedSettingError
from robots.crt.links import posix, serial_line
from robots.crt.links.reconnector import open_port
from robots.crt.pacer import controls_for
from robots.crt.stored import settings
from robots_config.cli import main
from robots_config.dialogue import detection
from tests.crt.links.test_uucp import port  # noqa: F401
from tests.support.faulty_port import Adapter

# ruff: noqa: F811


def opened(*line):
    return contextlib.closing(serial_line.open_line(Line(*line)))


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        ((230400,), "refuses baud 230400; its driver set baud 9600"),
        ((31250,), "refuses baud 31250; its driver set baud 28800"),
        ((1200, "7E1"), "refuses framing 7E1; its driver set framing 8N1"),
    ],
)
def test_a_setting_that_the_driver_replaces_is_refused(port, monkeypatch, asked, says):
    Adapter(port, monkeypatch.setattr).substitute(28800)
    with open(os.open(port, os.O_NOCTTY), "rb", 0) as descriptor:
        before = termios.tcgetattr(descriptor)
        with pytest.raises(RefusedSettingError, match=says):
            opened(port, *asked)
        assert termios.tcgetattr(descriptor) == before
    with opened(port, 1200) as link:
        with pytest.raises(RefusedSettingError, match=says.partition(";")[0]):
            link.configure(Line(port, *asked))
        assert link.line == Line(port, 1200)


def test_the_nearest_rate_that_a_clock_can_make_is_accepted(port, monkeypatch):
    Adapter(port, monkeypatch.setattr).substitute(74766)
    with opened(port, 74880) as link:
        assert link.line.baud == 74880


def test_config_saves_no_rate_that_is_refused(port, monkeypatch, capsys):
    Adapter(port, monkeypatch.setattr).substitute()
    assert main(["use", "vt100", "--port", port, "--baud", "230400"]) != 0
    assert "driver set baud 9600" in capsys.readouterr().err
    assert not settings.load().lines


@pytest.mark.slow
def test_a_refusal_is_reported_while_a_port_is_waited_for(port, monkeypatch, tmp_path):
    def report(text):
        if "refuses baud 230400" in text:
            raise KeyboardInterrupt
        (tmp_path / "adapter").symlink_to(port)

    Adapter(port, monkeypatch.setattr).substitute()
    with pytest.raises(KeyboardInterrupt):
        open_port(Line(tmp_path / "adapter", 230400), report)


@pytest.mark.parametrize("name", ["vt100", "h19", "tvi912"])
def test_rtscts_shortens_no_delay(name):
    with_it, without = (
        controls_for(find(name), Line(baud=9600, flow=flow)) for flow in ("rtscts", "none")
    )
    assert with_it.get("clear") == without.get("clear")


def test_the_queue_of_a_pty_is_not_believed(port, monkeypatch):
    with opened(port) as link:
        monkeypatch.setattr(fcntl, "ioctl", lambda *_: struct.pack("i", 1000))
        assert not link.held()


@pytest.mark.parametrize(
    ("platform", "example", "kermit"),
    [
        ("darwin", "/dev/cu.usbserial", "c-kermit from Homebrew"),
        ("freebsd14", "/dev/cuaU0", "ckermit"),
        ("openbsd7", "/dev/cuaU0", "ckermit"),
        ("netbsd10", "/dev/dtyU0", "ckermit"),
    ],
)
def test_other_systems_have_their_own_advice_and_no_mark_parity(
    port, monkeypatch, platform, example, kermit
):
    system = importlib.util.module_from_spec(posix.__spec__)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        posix.__spec__.loader.exec_module(system)
    assert (example, kermit) == (system.EXAMPLE_PORT, system.KERMIT_PACKAGE)
    assert "systemctl" not in system.BUSY_ADVICE and "usermod" not in system.PERMISSION_ADVICE
    monkeypatch.setattr(serial_line, "system", system)
    for framing in ("7M1", "7S1"):
        with pytest.raises(RefusedSettingError, match="no mark or space parity"):
            opened(port, 9600, framing)


def test_the_serial_ports_of_the_bsds_are_not_taken_for_windows():
    names = "pts/3", "ttys003", "ttyp0", "ttyv0", "tty1", "ttyu0", "tty00", "ttyU0", "ttyS0"
    lines = [name for name in names if not posix._NOT_A_LINE.fullmatch(f"/dev/{name}")]
    assert lines == ["ttyu0", "tty00", "ttyU0", "ttyS0"]


def test_detection_skips_a_rate_that_the_port_refuses(port, monkeypatch):
    Adapter(port, monkeypatch.setattr).substitute(28800)
    monkeypatch.setattr(detection, "RATES", (230400, 1200))
    monkeypatch.setattr(detection, "_ANSWER_SECONDS", 0)
    monkeypatch.setattr(detection, "_readable_rate", lambda _, lines: offered.extend(lines))
    offered = []
    assert detection.detect(Mock(terminal=None), Line(port)) is None
    assert [line.baud for line in offered] == [9600, 1200]
    with pytest.raises(RefusedSettingError):
        detection.detect(Mock(terminal=None), Line(port, 230400))
