"""The host's console."""

import contextlib

import pytest

from robots.crt import Line, find
from robots.crt.links.serial_line import open_line
from robots.serve.console import RecentLog, StatusScreen
from tests.serve.test_full_disk import visit_of
from tests.support.server import INVITATION, MENU


@pytest.fixture
def host(harness, screens, monkeypatch):
    """Starts the console on a pty, and gives a function that types there and waits for text."""
    screen = screens().as_vt100()
    link = open_line(Line(screen.port, 115200))
    monkeypatch.setattr("robots.serve.console.ConsoleLink", lambda **_: link)

    def start():
        harness.server.loop.add(StatusScreen(harness.server, find("vt100"), RecentLog()))
        return press

    def press(keys, text):
        screen.type(keys)
        screen.until(lambda: text in shown())

    def shown():
        harness.run(0.1)
        return screen.text()

    with contextlib.closing(link):
        yield start


def test_a_yes_that_comes_after_the_visit_does_not_end_the_next_one(harness, host):
    line = harness.line()
    harness.start()
    line.wait(INVITATION).press(" ", MENU)
    first, press = visit_of(harness), host()
    press("", first.code)
    press("e", f"End the visit of {first.code}")
    first.station.end_for_host()
    line.wait("The host has ended your visit").type("\r").wait(INVITATION).press(" ", MENU)
    second = visit_of(harness)
    press("y", "That visit is over already.")
    assert second is not first and second.station.visit is second
    press("e", f"End the visit of {second.code}")
    press("y", "Arrows choose")
    line.wait("The host has ended your visit")
