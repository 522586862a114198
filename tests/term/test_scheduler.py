"""Which screens are drawn."""

import pytest

from robots.term.scheduler import FrameScheduler

AT_9600 = 10 / 9600


def scheduler(byte_seconds):
    made = FrameScheduler(byte_seconds)
    made.taken(0.0)
    return made


@pytest.mark.parametrize("busy", [False, True])
def test_an_echo_waits_for_nothing(busy):
    slow = scheduler(AT_9600)
    assert slow.due(busy) is None
    slow.key_sent()
    slow.changed("é".encode(), 0.001)
    assert slow.due(busy) <= 0.001


def test_a_burst_settles_first():
    slow = scheduler(AT_9600)
    slow.key_sent()
    slow.changed(b"\x1b[H\x1b[J", 1.0)
    assert 1.0 < slow.due(False) < 1.005
    slow.changed(b"text", 1.003)
    assert 1.005 < slow.due(False) < 1.008


@pytest.mark.parametrize(
    ("byte_seconds", "busy", "fewest", "most"),
    [(0, False, 250, 300), (AT_9600, False, 90, 100), (AT_9600, True, 9, 10)],
)
def test_ten_seconds_of_flood(byte_seconds, busy, fewest, most):
    flooded, taken = scheduler(byte_seconds), 0
    for now in (tick / 1000 for tick in range(10_000)):
        flooded.changed(b"y\r\n", now)
        if now >= flooded.due(busy):
            flooded.taken(now)
            taken += 1
    assert fewest <= taken <= most


def test_the_echo_of_a_long_paste_is_drawn_less_often_until_a_key_is_pressed():
    scheduler = FrameScheduler(0)
    scheduler.taken(0)
    scheduler.key_sent(1000)
    scheduler.changed(b"x" * 1000, 0)
    assert scheduler.due(busy=False) == 0.05
    scheduler.key_sent()
    assert scheduler.due(busy=False) == 0.002
