"""The emulator, against screens that were recorded from five machines' firmware."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from robots.crt import CrtError, find
from robots.crt.describe.emulation import QUIRKS
from robots.crt.describe.library import files
from robots.crt.emulator.emulator import Emulator

RECORDED = Path(__file__).parents[2] / "samples/other-firmware.jsonl"
CASES = [json.loads(line) for line in RECORDED.read_text().splitlines()]
# The emulator is never overrun, never holds its screen, and has its switches as the notes advise.
NOT_EMULATED = (
    "unbuffered terminal program", "95 x ESC N", "plain text at 19200", "hold-screen mode survives",
    "with the Automatic CRLF jumper",
)  # fmt: skip


def shown(description, *pieces):
    emulator = Emulator(description)
    for piece in pieces:
        emulator.feed(piece.encode())
    lines = enumerate(emulator.frame.lines(), 1)
    rows = {str(number): line.rstrip() for number, line in lines if line.strip()}
    return rows, [each + 1 for each in emulator.frame.cursor]


def test_every_screen_is_there():
    assert (len(CASES), sum(case["why"].startswith(NOT_EMULATED) for case in CASES)) == (60, 5)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['firmware']}: {case['why']}")
def test_a_recorded_screen(case):
    rows, cursor = shown(find(case["firmware"]), case["bytes"])
    if case["why"].startswith(NOT_EMULATED):
        assert rows == case["intended"]
    else:
        assert rows == case["rows"]
        assert case["cursor"] in (None, cursor)


@pytest.mark.parametrize("case", [CASES[n] for n in (0, 1, 2, 5, 6)], ids=lambda case: case["why"])
def test_other_programs_are_spared_the_faults(case):
    assert shown(find(case["firmware"]).without_faults(), case["bytes"])[0] == case["intended"]


def test_the_osbornes_own_insert_line_blanks_the_top_row():
    osborne = find("osborne")
    assert shown(osborne, "A\x1e" + osborne.template("insert_line").expand().decode())[0] == {
        "2": "A"
    }


@pytest.mark.parametrize("name", ["kaypro", "kaypro84", "osborne", "tvi912"])
def test_quirks_do_not_depend_on_where_reads_are_cut(name):
    pieces = [*"a_\0\b\n\v\f\r\t\x1e", "\x1bE", "\x1bW", "\x1b=7o", "\x1b=~~", "\x1b= n"]
    text = "".join(random.Random(name).choices(pieces, k=300))
    assert shown(find(name), *text) == shown(find(name), text)


def test_each_quirk_is_some_terminals():
    assert {quirk for path in files() for quirk in find(path.stem).quirks} == set(QUIRKS)


def test_an_unknown_quirk_is_refused():
    with pytest.raises(CrtError, match=r"emulation\.quirks: each must be one of right_wraps"):
        replace(find("vt52"), quirks=("wraps",))
