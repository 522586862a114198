"""What the games, CONFIG, the terminal program and the server all get from an endpoint."""

import contextlib
import threading

import pytest

from robots.crt import Line, LineError, find
from robots.crt.endpoint import XOFF_SECONDS, Endpoint, Policy, RawEndpoint, controls_on
from robots.crt.input.keys import Press
from robots.crt.links.host import system
from robots.crt.links.link import Link
from robots.crt.links.reconnector import Reconnector
from robots_config.dialogue.raw_terminal import RawTerminal
from tests.support.screens import PATIENCE

XOFF, XON, NO_CARRIER = b"\x13", b"\x11", b"\r\nNO CARRIER\r\n"


class FakeLink(Link):
    """A link that keeps what is sent, and whose waits move a made-up clock."""

    def __init__(self):
        super().__init__(Line("fake", 9600))
        self.now, self.sent, self.typed, self.closed = 1000.0, b"", b"", False

    def receive(self, timeout, until_writable=False):
        typed, self.typed = self.typed, b""
        self.now += 0 if typed else (timeout or 0) + 1e-6
        return typed

    def send(self, data):
        self.sent += data
        return len(data)

    def close(self):
        self.closed = True


@pytest.fixture
def link(monkeypatch):
    link = FakeLink()
    monkeypatch.setattr(system, "clock", lambda: link.now)
    monkeypatch.setattr("time.sleep", lambda seconds: link.receive(seconds))
    return link


def run(endpoint, typed=b"", seconds=1):
    """Returns the keys."""
    link, keys = endpoint.link, []
    link.typed, end = typed, link.now + seconds
    while link.now < end:
        endpoint.send()
        keys += [event.key for event in endpoint.wait(end - link.now) if isinstance(event, Press)]
    return keys


def showing(link, **policy):
    endpoint = Endpoint(link, controls_on(link, find("vt100")), Policy(**policy))
    frame = endpoint.frame()
    frame.put(3, 3, "drawn")
    endpoint.show(frame)
    run(endpoint)
    return endpoint


@pytest.mark.parametrize(("unattended", "screens"), [(False, [1, 1, 1]), (True, [1, 2, 3])])
def test_only_an_unattended_xoff_is_overruled_and_its_xon_then_repaints(link, unattended, screens):
    endpoint, counts = showing(link, unattended=unattended), []
    for typed, seconds in ((XOFF, XOFF_SECONDS - 1), (b"", 60), (XON, 1)):
        run(endpoint, typed, seconds)
        counts.append(link.sent.count(b"drawn"))
    assert counts == screens


def test_plain_bytes_that_were_sent_despite_an_xoff_are_repeated_after_its_xon(link):
    endpoint = RawEndpoint(link, Policy(unattended=True))
    endpoint.write(b"old ")
    run(endpoint)
    run(endpoint, XOFF)
    for data in (b"pattern ", b"question "):
        endpoint.write(data)
        run(endpoint, seconds=XOFF_SECONDS)
    run(endpoint, XON)
    assert link.sent == b"old " + b"pattern question " * 2


def test_after_no_carrier_not_even_the_closing_bytes_are_sent(link):
    endpoint = showing(link)
    events, before = endpoint.feed(b"j" + NO_CARRIER), link.sent
    assert next(events).key == "j"
    with pytest.raises(LineError, match="NO CARRIER"):
        list(events)
    endpoint.close()
    assert (link.sent, link.closed) == (before, True)


def test_after_no_carrier_config_sends_nothing(link):
    terminal, link.typed = RawTerminal(link), NO_CARRIER
    for attempt in (terminal.read, lambda: terminal.write(b"pattern")):
        with pytest.raises(LineError, match="NO CARRIER"):
            attempt()
    terminal.write_last(b"reset")
    assert link.sent == b""


@pytest.mark.parametrize("waking", [b"\r\nCONNECT 2400\r\n", b"\r", b" ", b"\x12"])
def test_between_calls_it_is_silent_and_deaf_until_it_is_woken(link, waking):
    endpoint = showing(link, waits_for_calls=True)
    before = link.sent
    assert run(endpoint, NO_CARRIER + b"noise\x03" + XON) == []
    endpoint.redraw()
    run(endpoint)
    assert link.sent == before
    assert run(endpoint, waking) == []
    assert (link.sent.count(b"drawn"), run(endpoint, b"j")) == (2, ["j"])


def test_a_reconnector_closes_the_lost_link_and_tries_until_the_opener_succeeds():
    lost, opened, may_open = FakeLink(), FakeLink(), threading.Event()

    def opener():
        if not may_open.is_set():
            raise LineError("unplugged")
        return opened

    with contextlib.closing(Reconnector(opener, lost=lost)) as waiting:
        waiting.receive(PATIENCE)
        assert (waiting.last_error, waiting.replacement(), lost.closed) == ("unplugged", None, True)
        may_open.set()
        waiting.receive(PATIENCE)
        assert waiting.replacement() is opened
    assert not opened.closed
