"""Closing a port, against a model of a driver's queue and a UART's FIFO on a simulated clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt import Line, endpoint, find
from robots.crt.links import channel_link, drain, serial_line
from robots.crt.links import link as link_module
from robots.crt.links.channel import Channel
from robots.crt.links.host import system


class Uart(Channel):
    """The FIFO is refilled only when it is empty, and nothing moves while CTS is down."""

    def __init__(self, line, fifo, stop=(0, 0)):
        self.byte_seconds, self.room, self.stop = line.byte_seconds, fifo, stop
        self.now = self.next_byte_at = 0.0
        self.queue = self.fifo = self.arrived = 0
        self.arrived_at_close = None

    def perf_counter(self):
        return self.now

    monotonic = perf_counter

    def sleep(self, seconds):
        self.now += seconds
        assert self.now < 600, "blocked for ever"
        while self.fifo and self.next_byte_at <= self.now:
            if self.stop[0] <= self.next_byte_at < self.stop[1]:
                self.next_byte_at = self.stop[1]
                continue
            self.fifo, self.arrived = self.fifo - 1, self.arrived + 1
            self.next_byte_at += self.byte_seconds
            self.refill()

    def refill(self):
        if not self.fifo:
            self.fifo = min(self.queue, self.room)
            self.queue -= self.fifo

    def write(self, data):
        if not self.fifo:
            self.next_byte_at = self.now + self.byte_seconds
        self.queue += len(data)
        self.refill()
        return len(data)

    def read(self):
        raise AssertionError

    def queued(self):
        return self.queue

    def discard(self):
        self.queue = 0

    def send_break(self):
        self.arrived_at_break = self.arrived
        return True

    def close(self):
        self.arrived_at_close = self.arrived


@pytest.fixture(autouse=True)
def real_time_afterwards(monkeypatch):
    monkeypatch.setattr(drain, "time", drain.time)


def open_port(line, fifo=16, stop=(0, 0)):
    drain.time = uart = Uart(line, fifo, stop)
    return uart, channel_link.ChannelLink("port", uart, line)


RATES = st.sampled_from([110, 300, 1200, 9600, 115200])
FIFOS = st.sampled_from([1, 16, 64])


@given(RATES, st.sampled_from(["8N1", "8E2"]), FIFOS | st.just(512), st.integers(1, 300))
def test_every_closing_byte_leaves_before_the_rate_changes(baud, framing, fifo, count):
    line = Line("port", baud, framing)
    uart, link = open_port(line, fifo)
    assert link.send(bytes(count)) == count
    link.close()
    assert uart.arrived_at_close == count
    assert uart.now < (count + 2) * line.byte_seconds + 0.05


@given(RATES, FIFOS, st.integers(70, 300), st.floats(0, 0.9))
def test_a_pause_by_cts_is_waited_out(baud, fifo, count, pause):
    uart, link = open_port(Line("port", baud, flow="rtscts"), fifo, (0, pause))
    link.send(bytes(count))
    link.close()
    assert uart.arrived_at_close == count


def test_a_stopped_port_is_closed_with_nothing_left_to_block_on():
    uart, link = open_port(Line("port", 9600, flow="rtscts"), stop=(0.02, 1e9))
    link.send(bytes(200))
    link.close()
    assert (uart.queue, uart.arrived_at_close) == (0, 19)
    assert uart.now < 1.5


def test_an_idle_port_closes_at_once():
    uart, link = open_port(Line("port", 300))
    link.send(bytes(10))
    uart.sleep(1)
    link.close()
    assert uart.now == 1


def test_a_restart_keeps_bytes_that_are_moving():
    uart, link = open_port(Line("port", 300))
    link.send(bytes(60))
    uart.sleep(0.1)
    link.restart()
    link.close()
    assert uart.arrived_at_close == 60


def test_a_restart_drops_bytes_that_are_stuck():
    uart, link = open_port(Line("port", 9600, flow="rtscts"), stop=(0, 1e9))
    link.send(bytes(200))
    uart.sleep(1)
    assert link.held()
    link.restart()
    assert not link.held()


def test_a_break_follows_the_output():
    uart, link = open_port(Line("port", 300))
    link.send(bytes(40))
    assert link.send_break()
    assert uart.arrived_at_break == 40


def simulated_port(monkeypatch, baud, flow, stop):
    line = Line("port", baud, flow=flow)
    uart = Uart(line, 16, stop)
    for module in (channel_link, drain, endpoint, link_module, serial_line):
        monkeypatch.setattr(module, "time", uart)
    monkeypatch.setattr(system, "clock", uart.perf_counter)
    return uart, serial_line.PortLink("port", uart, line)


@pytest.mark.parametrize("baud", [300, 1200, 9600, 115200])
@pytest.mark.parametrize("flow", ["none", "rtscts"])
@pytest.mark.parametrize("stop", [(0, 0), (0, 1e9), (0.3, 1e9), (0, 0.9)])
def test_a_port_is_left_in_time_whenever_it_stops(monkeypatch, baud, flow, stop):
    """Of the two seconds, 0.2 is for the last close, and some for the process to end."""
    uart, link = simulated_port(monkeypatch, baud, flow, stop)
    terminal = endpoint.Endpoint(link, endpoint.controls_on(link, find("vt100")), endpoint.Policy())
    terminal.show(terminal.frame())
    terminal.send()
    terminal.close()
    if stop == (0, 0):  # A line that moves gets every closing byte, however slow it is.
        assert uart.arrived_at_close == link._drain._written
        assert uart.now < (uart.arrived + 2) * uart.byte_seconds + 0.2
    else:
        assert uart.now < 1.7

    uart, link = simulated_port(monkeypatch, baud, flow, stop)
    link.send(bytes(1024))  # as the terminal program may
    link.close()
    assert uart.now < 1.2
