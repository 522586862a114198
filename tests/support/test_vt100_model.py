"""The tests' VT100 does what DEC's firmware was measured to do."""

import json
from pathlib import Path

import pytest

from tests.support.vt100 import BOLD, REVERSE, VT100, XOFF, XON, Cable, TimedVT100

RECORDED = Path(__file__).parents[1] / "samples" / "vt100-firmware.jsonl"
LAST_ROW, IN_A_REGION = b"\x1b[24H", b"\x1b[2;20r\x1b[20H"


def written_rows(vt100):
    return {str(n): line.rstrip() for n, line in enumerate(vt100.lines(), 1) if line.strip()}


def fed(data, **set_up):
    vt100 = VT100(**set_up)
    vt100.feed(data)
    return vt100


def stream(data, baud, *, obey_xoff=False, delay=0.016, rate=None):
    """Send a byte at a time, at the line's rate or a lower one, until all is shown."""
    cable, stopped = Cable(TimedVT100(), baud, delay), False
    while len(cable.written) < len(data) or not cable.is_idle:
        for byte in cable.read():
            stopped = obey_xoff and byte == XOFF
        if not stopped:
            cable.write(data[len(cable.written) :][:1])
        cable.run_to(cable.now + 1 / (rate or baud / 10))
    return cable


def test_it_shows_every_screen_recorded_from_the_firmware():
    cases = [json.loads(line) for line in RECORDED.read_text("utf-8").splitlines()]
    assert len(cases) == 400
    for case in cases:
        vt100 = fed(case["bytes"].encode("latin-1"))
        shown = written_rows(vt100), [vt100.row + 1, vt100.column + 1]
        assert shown == (case["rows"], case["cursor"]), repr(case["bytes"])


def test_wraparound_is_a_switch_and_applies_in_vt52_mode_too():
    data = b"\x1bY oA\x1bY$oB"
    assert written_rows(fed(data, ansi=False)) == {"1": "A".rjust(80), "6": "B"}
    assert written_rows(fed(data, ansi=False, wraparound=False))["5"] == "B".rjust(80)


def test_it_counts_stray_characters_even_if_they_are_erased():
    vt100 = fed(b'\x18\x1b[0"q\x1b\\\x1b[H\x1b[J')
    assert (vt100.checkerboards, vt100.cut_short, written_rows(vt100)) == (1, 1, {})


def test_it_keeps_attributes():
    cells = fed(b"\x1b[7ma\x1b[1;31mb\x1b[mc").cells[0][:3]
    assert [cell.attributes for cell in cells] == [{REVERSE}, {REVERSE, BOLD}, set()]


def test_it_answers_queries():
    answers = fed(b"\x1bZ\x1b[c\x1b[3;7H\x1b[6n\x1b[?2l\x1bZ").answers
    assert answers == b"\x1b[?1;2c\x1b[?1;2c\x1b[3;7R\x1b/Z"


@pytest.mark.parametrize(
    ("before", "operation", "milliseconds"),
    [
        (b"", b"x\b", 2),
        (b"", b"\x1b[12;40H", 6.3),
        (b"", b"\x1b[K", 4.3),
        (b"", b"\x1b[H\x1b[J", 45.5),
        (LAST_ROW, b"x\r\n", 7.5),
        (b"", b"x\r\x1bM", 8.2),
        (IN_A_REGION, b"x\r\n", 16.8),
        (b"\x1b[?4h" + LAST_ROW, b"x\r\n", 167),
    ],
)
def test_it_takes_the_measured_times(before, operation, milliseconds):
    vt100 = TimedVT100()
    vt100.feed(before + operation)
    began = vt100.busy_until
    vt100.feed(operation * 10)
    assert (vt100.busy_until - began) * 100 == pytest.approx(milliseconds, rel=0.02)


def test_at_19200_baud_half_of_plain_text_is_lost_unless_it_is_paced():
    text = b"0123456789" * 60
    vt100 = stream(text, 19200).terminal
    assert vt100.lost / len(text) == pytest.approx(0.5, abs=0.06)
    assert vt100.checkerboards
    paced = stream(text * 3, 19200, rate=960)
    assert (paced.terminal.lost, paced.xoffs) == (0, 0)


@pytest.mark.parametrize(("fill", "seconds"), [(0, 1.6), (30, 3.25)])
def test_scrolling_with_xon_xoff_needs_no_fill(fill, seconds):
    cable = stream(LAST_ROW + (b"x" * 20 + b"\r\n" + bytes(fill)) * 60, 9600, obey_xoff=True)
    assert (cable.terminal.lost, cable.now) == (0, pytest.approx(seconds, rel=0.06))


@pytest.mark.parametrize(("delay", "loses"), [(0.016, False), (0.05, True)])
def test_a_host_that_is_slow_to_stop_loses_characters(delay, loses):
    cable = stream(IN_A_REGION + b"x\r\n" * 60, 9600, obey_xoff=True, delay=delay)
    assert bool(cable.terminal.lost) == loses


def test_no_scroll_freezes_the_screen_and_sends_one_xoff_and_one_xon():
    cable = Cable(vt100 := TimedVT100(), 9600)
    vt100.press_no_scroll()
    cable.write(b"0123456789\0\x7f" * 10)
    cable.run_to(1)
    assert (cable.read(), written_rows(vt100), vt100.lost) == (bytes([XOFF]), {}, 37)
    vt100.press_no_scroll()
    cable.run_to(2)
    assert cable.read() == bytes([XON])
    assert written_rows(vt100) == {"1": "0▒23456789" + "0123456789" * 5 + "012"}


def test_without_auto_xon_xoff_it_sends_nothing_and_no_scroll_does_nothing():
    cable = Cable(vt100 := TimedVT100(auto_xon_xoff=False), 19200)
    vt100.press_no_scroll()
    cable.write(b"x" * 400)
    cable.run_to(1)
    assert cable.read() == b""
    assert vt100.lost and written_rows(vt100)
