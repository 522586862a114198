"""The pacer on a made-up clock, with pyte as the terminal."""

import random
from dataclasses import replace

import pyte
import pytest

from robots.crt import Frame, Line, find, update
from robots.crt.draw.painter import Painter
from robots.crt.input.decoder import Decoder
from robots.crt.pacer import Pacer, controls_for, earliest, flow_for
from tests.support.frames import sequence

VT100 = find("vt100")
SIZE = 24, 80
LEAD_SECONDS = 0.008
XOFF, XON = b"\x13", b"\x11"


class Rig:
    """A caller that wakes only at deadlines, and a line that carries a byte at a time."""

    def __init__(self, baud=9600, **options):
        line = Line(baud=baud)
        self.byte_seconds, self.painter = line.byte_seconds, Painter(controls_for(VT100, line))
        options["repaint"] = self.painter.redraw
        self.pacer = Pacer(
            Decoder(VT100, line), self.painter, byte_seconds=line.byte_seconds, **options
        )
        self.now = self.carried_at = 100.0
        self.sent = b""

    def turn(self, room=None):
        """Send what is due and fits. Returns whether there is more to do."""
        data = self.pacer.output(self.now)[:room]
        if data:
            self.pacer.sent(len(data), self.now)
            self.sent += data
            self.carried_at = max(self.carried_at, self.now) + len(data) * self.byte_seconds
        self.ahead = self.carried_at - self.now
        deadline = earliest(self.pacer.decoder.deadline(), self.pacer.output_deadline(self.now))
        if deadline is not None:
            assert deadline >= self.now
            self.now = deadline
        return deadline is not None or self.pacer.blocked

    def finish(self, room=lambda: None):
        assert not all(self.turn(room()) for _ in range(50_000)), "it never comes to rest"

    def keys(self, data):
        return [event.key for event in self.pacer.receive(data, self.now)]

    def shown(self):
        screen = pyte.Screen(SIZE[1], SIZE[0])
        pyte.ByteStream(screen).feed(self.sent.replace(b"\0", b""))
        return screen.display


@pytest.mark.parametrize("baud", [300, 9600, 115200])
@pytest.mark.parametrize("seed", range(4))
def test_output_keeps_the_line_busy_and_only_a_lead_ahead(seed, baud):
    rig, (frame,) = Rig(baud), sequence(seed, *SIZE, count=1)
    began = rig.now
    rig.painter.show(frame)
    while rig.turn():
        assert rig.ahead <= max(LEAD_SECONDS, 12 * rig.byte_seconds) + 1e-9
    assert rig.shown() == frame.lines()
    assert rig.now - began == pytest.approx(len(rig.sent) * rig.byte_seconds)
    assert rig.pacer.is_idle(rig.now)
    assert not rig.pacer.is_idle(rig.now - rig.byte_seconds)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_the_last_frame_arrives_through_partial_writes_xoffs_and_new_frames(seed):
    rig, dice = Rig(), random.Random(seed)

    def room():
        return dice.choice((0, 1, 2, 5, None))

    for frame in sequence(seed, *SIZE):
        rig.painter.show(frame)
        for _ in range(dice.randrange(60)):
            rig.turn(room())
        assert rig.keys(XOFF) == []
        before = rig.sent
        rig.finish()
        assert rig.sent == before
        assert not rig.pacer.is_idle(rig.now + 60)
        assert rig.keys(XON) == []
    rig.finish(room)
    assert rig.shown() == frame.lines()


def test_xoff_is_a_key_if_the_caller_says_so():
    rig = Rig(obey_xoff=False)
    assert rig.keys(XON + XOFF) == ["ctrl-q", "ctrl-s"]
    rig.pacer.write(b"hello")
    rig.finish()
    assert rig.sent == b"hello"


@pytest.mark.parametrize(
    ("flow", "applies"), [("xonxoff", True), ("rtscts", False), ("none", False)]
)
def test_xoff_applies_by_the_lines_flow_control(flow, applies):
    assert (flow_for(VT100, Line(flow=flow)) == "xonxoff") == applies


@pytest.mark.parametrize("before", [b"", XOFF])
def test_control_keys_are_plain_keys(before):
    rig = Rig()
    assert rig.keys(before + b"\x03\x12\x1a") == ["ctrl-c", "ctrl-r", "ctrl-z"]
    assert (rig.pacer.under_xoff, rig.pacer.output(rig.now)) == (bool(before), b"")


def test_written_bytes_go_whole_and_ahead_of_drawing():
    rig, frame, text = Rig(), Frame(*SIZE), b"0123456789" * 9
    frame.put(3, 3, "drawn")
    rig.painter.show(frame)
    rig.pacer.write(text)
    rig.finish(lambda: 3)
    assert rig.sent.startswith(text)
    assert rig.shown() == frame.lines()


def test_a_full_line_is_waited_for_with_no_deadline():
    pacer = Rig().pacer
    pacer.write(b"abc")
    assert (pacer.output_deadline(5), pacer.output(5)) == (5, b"abc")
    pacer.sent(1, 5)
    assert (pacer.blocked, pacer.output_deadline(9), pacer.output(9)) == (True, None, b"bc")


def test_restart_drops_output_and_undoes_an_xoff():
    rig = Rig()
    rig.pacer.write(b"stale" * 20)
    rig.turn(room=0)
    rig.keys(XOFF)
    rig.pacer.restart()
    rig.pacer.write(b"fresh")
    rig.finish()
    assert rig.sent == b"fresh"


def test_with_no_rate_everything_is_due_at_once():
    pacer = Pacer(Decoder(None))
    pacer.write(bytes(5000))
    pacer.sent(len(pacer.output(0)), 0)
    assert (pacer.is_idle(0), pacer.output_deadline(0)) == (True, None)


@pytest.mark.parametrize("before", [b"", XOFF])
def test_a_lone_escape_becomes_a_key_at_the_deadline(before):
    rig = Rig()
    assert rig.keys(before + b"\x1b") == []
    deadline = rig.pacer.decoder.deadline()
    rig.now = deadline - 0.001
    assert rig.keys(b"") == []
    rig.now = deadline
    assert rig.keys(b"") == ["escape"]
    assert rig.pacer.decoder.deadline() is None


@pytest.mark.parametrize("line", [None, Line(baud=19200), replace(Line(), baud=19200)])
def test_a_terminal_without_xon_xoff_is_never_stopped_and_gets_all_its_fill(line):
    adm3a = find("adm3a")
    assert (adm3a.default_flow, VT100.default_flow) == ("none", "xonxoff")
    assert flow_for(adm3a, line) == "none" and flow_for(VT100, line) == "xonxoff"
    assert controls_for(adm3a, line).get("clear") == (b"\x1a\0\0" if line else b"\x1a")
    assert flow_for(adm3a, Line(flow="xonxoff")) == "xonxoff"


def test_a_mandatory_delay_is_filled_despite_flow_control():
    line = Line(baud=9600, flow="xonxoff")
    marked = replace(VT100, mandatory_delays=frozenset({"erase_line"}))
    inline = replace(VT100, output={**VT100.output, "bell": b"a$<1/>b$<1>c"})
    assert controls_for(VT100, line).get("erase_line") == b"\x1b[K"
    assert controls_for(marked, line).get("erase_line") == b"\x1b[K\0\0"
    assert controls_for(inline, line).get("bell") == b"a\0bc"


@pytest.mark.parametrize(
    ("baud", "scroll", "clear"), [(1200, 0, 0), (9600, 0, 22), (19200, 0, 22), (38400, 23, 154)]
)
def test_with_flow_control_only_what_the_buffer_cannot_cover_is_filled(baud, scroll, clear):
    controls = controls_for(VT100, Line(baud=baud))
    assert [controls.get(name).count(0) for name in ("scroll_up", "clear")] == [scroll, clear]


@pytest.mark.parametrize(
    ("baud", "flow", "rate"),
    [
        (1200, "none", 120),
        (19200, "none", 960),
        (115200, "none", 960),
        (19200, "xonxoff", 960),
        (19200, "rtscts", 960),
        (115200, "rtscts", 960),
        (38400, "xonxoff", 3840),
    ],
)
def test_the_character_rate_holds_where_nothing_else_protects_the_buffer(baud, flow, rate):
    assert controls_for(VT100, Line(baud=baud, flow=flow)).byte_seconds == pytest.approx(1 / rate)


@pytest.mark.parametrize(("overruled", "screens"), [(False, 1), (True, 3)])
def test_an_xon_repaints_once_if_its_xoff_was_overruled(overruled, screens):
    rig, frame = Rig(), Frame(*SIZE)
    frame.put(3, 3, "drawn")
    rig.painter.show(frame)
    rig.finish()
    rig.keys(XOFF)
    if overruled:
        rig.pacer.restart()
        rig.painter.redraw()
    for keys in (b"", XON, XOFF + XON):
        rig.keys(keys)
        rig.finish()
    assert rig.sent.count(b"drawn") == screens


@pytest.mark.parametrize("room", [1, 5, None])
@pytest.mark.parametrize("baud", [1200, 115200])
def test_without_a_fill_character_the_line_is_silent_for_each_delay(baud, room):
    line, (frame,) = Line(baud=baud, flow="none"), sequence(1, *SIZE, count=1)
    filling = replace(VT100, character_rate=baud)
    pausing = replace(filling, fill=b"")

    def arrivals(description):
        rig, times = Rig(baud), []
        painter = Painter(controls_for(description, line))
        rig.pacer = Pacer(Decoder(description, line), painter, byte_seconds=line.byte_seconds)
        painter.show(frame)
        rig.pacer.write(painter.controls.get("clear") * 2)
        more = True
        while more:
            more = rig.turn(room)
            new = len(rig.sent) - len(times)
            times += [rig.carried_at - n * line.byte_seconds for n in reversed(range(new))]
        return list(zip(rig.sent, times, strict=True))

    filled, paused = [each for each in arrivals(filling) if each[0]], arrivals(pausing)
    assert [byte for byte, _ in paused] == [byte for byte, _ in filled]
    assert [time for _, time in paused] == pytest.approx([time for _, time in filled], abs=1e-6)
    assert update(pausing, None, frame, baud) == update(VT100, None, frame, baud).replace(
        b"\0", b""
    )
