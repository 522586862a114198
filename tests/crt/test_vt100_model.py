"""A model of a VT100's input buffer and timing, on a simulated clock."""

from collections import deque
from dataclasses import replace
from types import SimpleNamespace

import pyte
import pytest

from bench.frames import round_frames
from robots.crt import Line, Terminal, find, terminal
from robots.crt.links.host import system
from robots.crt.links.link import Link

FILL = 1 / 960  # the manual counts in fill characters at 9600 baud
ADAPTER_LATENCY = 0.002


class ModelVT100(Link):
    """The worst case: what the program has written arrives, XOFF or not."""

    def __init__(self, line):
        super().__init__(line)
        self.now = self.wire_free = self.busy_until = 0.0
        self.on_wire, self.buffer, self.replies = deque(), deque(), deque()
        self.sequence, self.stopped, self.lost, self.xoffs = b"", False, 0, 0
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)

    def send(self, data):
        for byte in data:
            self.wire_free = max(self.wire_free, self.now) + 10 / self.line.baud
            self.on_wire.append((self.wire_free, byte))
        return len(data)

    def receive(self, timeout, until_writable=False):
        end = self.now + (60 if timeout is None else timeout + 1e-6)
        while True:
            events = [(end, lambda: b"")]
            if self.replies:
                events.append((self.replies[0][0], lambda: self.replies.popleft()[1]))
            if self.on_wire:
                events.append((self.on_wire[0][0], self._arrive))
            if self.buffer:
                events.append((max(self.busy_until, self.now), self._process))
            self.now, event = min(events, key=lambda pair: pair[0])
            if (data := event()) is not None:
                return data

    def _arrive(self):
        byte = self.on_wire.popleft()[1]
        if byte not in (0, 127):
            self.lost += len(self.buffer) == 64
            self.buffer.extend([byte] * (len(self.buffer) < 64))
            self._signal(len(self.buffer) >= 32 or self.stopped)

    def _process(self):
        byte = bytes([self.buffer.popleft()])
        self.stream.feed(byte)
        self.sequence = self.sequence + byte if self.sequence or byte == b"\x1b" else b""
        fills = 0
        if len(self.sequence) > 1 and byte not in b"[(;?0123456789":
            fills, self.sequence = {b"J": 45, b"K": 2}.get(byte, 1), b""
        self.busy_until = self.now + FILL / 2 + fills * FILL
        self._signal(self.stopped and len(self.buffer) > 16)

    def _signal(self, stop):
        if self.line.flow == "xonxoff" and stop != self.stopped:
            self.stopped, self.xoffs = stop, self.xoffs + stop
            heard = self.now + 10 / self.line.baud + ADAPTER_LATENCY
            self.replies.append((heard, b"\x13" if stop else b"\x11"))

    def close(self):
        pass


def play(monkeypatch, description, baud, flow):
    model = ModelVT100(Line("model", baud, flow=flow))
    for module in (system, terminal):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: model.now))
    vt100, frames = Terminal(model, description), round_frames(24, 80, 29, 0, turns=5)
    for frame in frames:
        vt100.show(frame)
        vt100.read(0)
    vt100.redraw()
    vt100.read(1)
    return model, frames[-1]


@pytest.mark.parametrize("flow", ["xonxoff", "none"])
@pytest.mark.parametrize("baud", [300, 600, 1200, 2400, 4800, 9600, 19200])
@pytest.mark.slow
def test_no_character_is_lost(monkeypatch, baud, flow):
    model, frame = play(monkeypatch, find("vt100"), baud, flow)
    assert (model.lost, model.screen.display) == (0, frame.lines())


@pytest.mark.slow
def test_without_delays_only_flow_control_saves_it(monkeypatch):
    hasty = replace(find("vt100"), delays={})
    assert play(monkeypatch, hasty, 19200, "none")[0].lost
    guarded = play(monkeypatch, hasty, 19200, "xonxoff")[0]
    assert guarded.xoffs and not guarded.lost
