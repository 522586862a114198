import itertools
import termios

import pytest

from robots.games.chase.scene import ChaseScene
from robots.serve import station as stations
from tests.support.contrast import faint_text
from tests.support.server import INVITATION, MENU, SerialClient


def test_each_line_has_its_own_terminal_and_rate(harness):
    vt100, adm3a = harness.line("vt100", 9600), harness.line("adm3a", 1200)
    harness.start()
    for line, rate in ((vt100, termios.B9600), (adm3a, termios.B1200)):
        line.play().wait("Round 1")
        assert termios.tcgetattr(line.slave)[5] == rate
    assert b"\x1b[" not in adm3a.received
    before = len(adm3a.received)
    adm3a.type("\x12")
    harness.run(1)
    assert 100 <= len(adm3a.received) - before <= 130


def test_a_missing_or_lost_line_is_waited_for_and_disturbs_no_other(harness):
    steady, late = harness.line(), SerialClient(harness)
    harness.start()
    steady.play().wait("Round 1")
    late.plug_in().wait(INVITATION).press(" ", MENU)
    late.unplug()
    steady.until(lambda: any("lost" in message for _, message in harness.log))
    steady.press("o", MENU)
    late.plug_in().wait(INVITATION)
    assert len(harness.context.visits) == 1


def test_attract_mode_shows_a_demonstration_that_stations_share(harness):
    one, two = harness.line(), harness.line()
    harness.start()
    for line in (one, two):
        line.wait("and its relatives")
    one.until(lambda: "Round 1" in one.text() and INVITATION in one.text())
    two.wait("Round 1")
    assert len({id(port.station.scene._steps) for port in harness.server.lines}) == 1
    before = one.text()
    one.until(lambda: one.text() != before)


@pytest.mark.parametrize("baud", [300, 19200])
@pytest.mark.exhaustive_except("19200")
def test_attract_mode_repaints_at_least_once_a_minute(harness, baud):
    line = harness.line(baud=baud)
    harness.start()
    line.wait(INVITATION)
    for _ in range(6):
        line.garble(b"\x1b[24;70Hnoise")
        began, invited = harness.now, False
        while harness.now < began + 60:
            harness.run(1, tick=0.05)
            invited |= INVITATION in line.text()
        assert "noise" not in line.text() and invited


@pytest.mark.parametrize("playing", [False, True])
def test_an_xoff_is_obeyed_and_given_up_after_ten_seconds(harness, playing):
    line = harness.line()
    harness.start()
    line.play() if playing else line.wait(INVITATION)
    line.type("\x13" + "o" * playing)
    harness.run(0.2)
    before = len(line.received)
    harness.run(5)
    line.type("\x13")
    harness.run(4.5)
    assert len(line.received) == before
    harness.run(1)
    assert len(line.received) > before


def test_after_a_long_silence_the_first_key_repaints(harness):
    line = harness.line()
    harness.start()
    line.wait(INVITATION).press(" ", MENU).settled()
    line.screen.reset()  # switched off and on
    line.type("2").settled()
    assert MENU not in line.text()
    harness.run(61, tick=1)
    line.press("2", MENU)


def test_no_key_stops_or_suspends_a_station(harness):
    line = harness.line()
    harness.start()
    line.play().type("\x1a\x1c\x04\x19")
    line.press("o", MENU).press("\x03", INVITATION).press("\x03", MENU).press("q", INVITATION)


def test_no_carrier_ends_the_visit_and_the_next_call_gets_attract_mode(harness):
    line = harness.line()
    harness.start()
    line.play().type("5").settled().type("\r\nNO CARRIER\r\n")
    line.until(lambda: not harness.context.visits)
    before = len(line.received)
    line.type("~{x\r\nRING\r\n")
    harness.run(70, tick=0.5)
    assert len(line.received) == before
    line.press("\r\nCONNECT 2400\r\n", INVITATION)


def test_a_bug_in_one_scene_resets_only_that_station(unchecked_harness, monkeypatch):
    one, two = unchecked_harness.line(), unchecked_harness.line()
    unchecked_harness.start()
    for line in (one, two):
        line.play().wait("Round 1")
    monkeypatch.setattr(ChaseScene, "press", lambda self, key: 1 / 0)
    one.press("z", INVITATION).press(" ", MENU)
    assert "Round 1" in two.text()
    ((station, message),) = unchecked_harness.faults()
    assert station == one.saved.name and "ZeroDivisionError" in message


@pytest.mark.exhaustive
def test_a_stations_screen_is_known_to_have_arrived(harness):
    line = harness.line(baud=1200)
    harness.start()
    line.wait(INVITATION).type(" ")
    station = harness.server.lines[0].station
    harness.run(1)
    assert not station.is_up_to_date
    line.until(lambda: station.is_up_to_date)
    assert "[q back]" in line.text()


def test_a_station_gets_no_more_than_its_share_of_the_loop(harness, monkeypatch):
    caller = harness.start().call().wait(INVITATION).press(" ", MENU).settled()
    ticks = itertools.count()
    monkeypatch.setattr(stations, "thread_time", lambda: next(ticks) * 0.25)
    for _ in range(100):
        caller.type("\x12")
        harness.run(0.05, tick=0.05)
    turns = next(ticks) // 2  # of 0.25 s each, in 5 s
    assert 10 <= turns <= (4 + 5) / 2 / 0.25 + 2  # Alone, it may have half.


@pytest.mark.parametrize("terminal", ["xterm-256color", "xterm", "osborne52"])
def test_the_servers_own_screens_are_legible(harness, terminal):
    caller = harness.start().dial().type(f"{terminal}\r")
    caller.until(lambda: harness.context.attracting)
    (station,) = harness.context.attracting
    for keys, words in (("", INVITATION), (" ", MENU), ("xBC", "BC")):
        caller.type(keys).settled()
        station.scene.draw(frame := station.endpoint.frame())
        assert words in "\n".join(frame.lines())
        assert not faint_text(frame)
