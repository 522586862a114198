"""Pauses outside the driver's own drawing: in the closing bytes, and in CONFIG's raw writes."""

import time
from dataclasses import replace

from robots.crt import Frame, Line, Terminal, find
from robots.crt.endpoint import Endpoint, Policy, controls_on
from robots.crt.links.link import Link
from robots_config.dialogue.raw_terminal import RawTerminal

PAUSING = replace(
    find("adm3a"),
    fill=b"",
    output={**find("adm3a").output, "reset": b"<$<60>>", "bell": b"<$<60>>"},
)


class Recorder(Link):
    def __init__(self):
        super().__init__(Line(baud=38400))
        self.sent = []

    def send(self, data):
        self.sent += [(byte, time.monotonic()) for byte in data]
        return len(data)

    def receive(self, timeout, until_writable=False):
        time.sleep(timeout or 0)
        return b""

    def close(self):
        pass

    def check_last_pause(self):
        data = bytes(byte for byte, _ in self.sent)
        assert data.endswith(b"<>") and 0 not in data
        assert self.sent[-1][1] - self.sent[-2][1] > 0.059


def test_the_closing_bytes_pause():
    with Terminal(link := Recorder(), PAUSING) as terminal:
        terminal.show(terminal.frame())
        terminal.read(0)
    link.check_last_pause()


def test_closing_in_the_middle_of_a_frame_pauses():
    display = Endpoint(link := Recorder(), controls_on(link, PAUSING), Policy())
    display.show(Frame(*display.size))
    display.send()
    display.close()
    link.check_last_pause()


def test_raw_writes_pause():
    raw_terminal = RawTerminal(link := Recorder())
    raw_terminal.write(raw_terminal.controls(PAUSING).get("bell"))
    link.check_last_pause()
