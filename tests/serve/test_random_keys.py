import random

import pytest

from tests.support.server import INVITATION, MENU

KEYS = [
    *(bytes([code]) for code in range(256)),
    *(b"\x1b[" + bytes([arrow]) for arrow in b"ABCD" for _ in range(10)),
    *[b"\r", b" ", b"\r\0"] * 25,
    *[bytes([letter]) for letter in b"abcdefghijklmnopqrstuvwxyz0123456789+"] * 6,
    *(b"\x1b[<0;%d;%dM" % (column, row) for row in range(1, 25, 2) for column in (5, 30, 70)),
]


@pytest.mark.exhaustive
def test_a_minute_of_random_keys_leaves_every_station_serving(harness):
    dice = random.Random(1)
    kinds = ("vt100", 19200), ("adm3a", 1200), ("vt52", 9600), ("osborne52", 300)
    lines = [harness.line(*kind) for kind in kinds]
    harness.start()
    callers = {kind: harness.call(*kind) for kind in (("xterm-256color", (40, 120)), ("vt220",))}
    for end in (*lines, *callers.values()):
        end.wait(INVITATION)
    end_at, games = harness.now + 60, set()
    while harness.now < end_at:
        for kind, caller in callers.items():
            if caller.closed:  # It chose to leave.
                callers[kind] = harness.call(*kind)
        for end in (*lines, *callers.values()):
            end.type(dice.choice(KEYS))
        harness.run(0.1, tick=0.05)
        games |= {
            visit.match.setup.game for visit in harness.context.visits.values() if visit.match
        }
    assert len(games) > 4
    harness.run(11, tick=0.1)  # for any XOFF
    for end in (*lines, *(caller for caller in callers.values() if not caller.closed)):
        end.type("\x12")
        before = len(end.received)
        end.until(lambda end=end, before=before: len(end.received) > before + 20)
    for port, line in zip(harness.server.lines, lines, strict=True):
        while (
            not port.station.visit or len(port.station.visit.scenes) > 1 or port.station.visit.match
        ):
            line.type("\x03")
            harness.run(0.5, tick=0.1)
        line.screen.reset()
        line.type("\x12")
        harness.run(5, tick=0.05)
        line.wait(MENU)
    harness.call().wait(INVITATION).press(" ", MENU)
