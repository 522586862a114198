"""The Kaypro '84's graphics, against the video memory that ROM 81-292A left in a simulator.

In the recordings, `memory` has the runs of cells that are not blank, by row and column. A cell is
three hexadecimal digits: two for its character, and one for its attributes.
"""

import json
import random
import textwrap
import unicodedata
from pathlib import Path

import pytest

from robots.crt import find
from robots.crt.draw.style import Style
from robots.crt.emulator.emulator import Emulator
from robots.crt.emulator.pixels import CHARACTERS
from robots.crt.glyphs import in_ascii

RECORDED = Path(__file__).parents[2] / "samples/kaypro84-graphics.jsonl"
CASES = [json.loads(line) for line in RECORDED.read_text().splitlines()]
ATTRIBUTES = {1: Style.REVERSE, 2: Style.DIM, 4: Style.BLINK, 8: Style.UNDERLINE}
# The pixels that each part of a character's Unicode name stands for.
PARTS = {
    "SPACE": 0, "FULL BLOCK": 0xFF, "UPPER HALF": 0x0F, "LOWER HALF": 0xF0, "LEFT HALF": 0xAA,
    "RIGHT HALF": 0x55, "UPPER LEFT": 0x0A, "UPPER RIGHT": 0x05, "LOWER LEFT": 0xA0,
    "LOWER RIGHT": 0x50, "LOWER ONE QUARTER": 0xC0, "LOWER THREE QUARTERS": 0xFC,
    "1": 2, "4": 1, "2": 8, "5": 4, "3": 32, "6": 16, "7": 128, "8": 64,
}  # fmt: skip


def recorded_cell(digits):
    code, attributes = divmod(int(digits, 16), 16)
    style = sum(style for bit, style in ATTRIBUTES.items() if attributes & bit)
    if code < 128:
        return chr(code), style
    lit = code & 0x7F ^ (0xFF if attributes & 1 else 0)
    return CHARACTERS[lit], style & ~Style.REVERSE


def recorded_cells(case):
    cells = {}
    for place, run in case["memory"].items():
        row, start = map(int, place.split(","))
        for column, digits in enumerate(textwrap.wrap(run, 3), start):
            cells[row, column] = recorded_cell(digits)
    return {place: cell for place, cell in cells.items() if cell != (" ", 0)}


def shown_cells(emulator):
    frame = emulator.snapshot(room=25)
    return {
        (row, column): cell
        for row in range(frame.rows)
        for column, cell in enumerate(zip(*frame.row(row), strict=True))
        if cell != (" ", 0)
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
@pytest.mark.parametrize("name", ["kaypro84", "kaypro4"])
def test_a_recorded_screen_however_it_is_cut(name, case):
    data, dice = case["bytes"].encode("latin-1"), random.Random(case["why"])
    for sizes in ([len(data)], [1, 1, 2, 7]):
        emulator, at = Emulator(find(name)), 0
        while at < len(data):
            emulator.feed(data[at : (at := at + dice.choice(sizes))])
        assert shown_cells(emulator) == recorded_cells(case)
        assert (list(emulator.frame.cursor), emulator.unknown_count) == (case["cursor"], 0)


def test_each_block_is_shown_as_the_character_of_its_shape():
    for block in range(256):
        name = unicodedata.name(CHARACTERS[block])
        assert sum(lit for part, lit in PARTS.items() if part in name) == block, name


def test_ascii_stand_ins_tell_high_from_low():
    blocks = 0x00, 0x03, 0x05, 0x30, 0xA0, 0xC0, 0x18, 0xFE, 0xFF
    assert "".join(in_ascii(CHARACTERS[block]) for block in blocks) == " ''.._:##"


def test_a_reset_ends_video_mode():
    emulator = Emulator(find("kaypro10"))
    emulator.feed(b"\x1bB5\x81")
    emulator.reset()
    emulator.feed(b"\x8f\x85")
    assert emulator.frame.lines()[0].rstrip() == "▀▝"


def test_the_kaypro_ii_has_no_graphics_and_ignores_bit_7():
    emulator = Emulator(find("kaypro"))
    emulator.feed(b"\xc1\xe1\x1b*((\x1bL  ~~")
    assert "".join(emulator.snapshot(room=25).lines()).strip() == "Aa"
