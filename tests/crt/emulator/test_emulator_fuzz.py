"""No bytes can crash the emulator, grow it, or get a control code into a frame."""

import random
import tracemalloc
from dataclasses import replace

import pytest

from robots.crt import find
from robots.crt.describe.emulation import EMULATION
from robots.crt.describe.params import Template
from robots.crt.draw.row import RIGHT_HALF
from robots.crt.emulator.emulator import Emulator
from robots.crt.emulator.pen import CELL_FLAGS
from robots.crt.emulator.screen import SCROLLBACK_ROWS
from robots.crt.emulator.state import MOST_REPLY_BYTES

NAMES = "xterm-256color vt100 vt220 ansi linux wy75 "
NAMES += "vt52 h19 kaypro kaypro84 osborne tvi950 wy50 hz1500 hp2621 d200"
ECMA_PIECES = [
    *(b"\x1b[", b"\x1b]", b"\x1bP", b"\x1b\\", b"\x1b#6", b"\x1b#8", b"\x1b(0", b"\x1bN", b"\x1b<"),
    *(b"\x1b[?2l", b"\x1b[?6h", b"\x1b[?7l", b"\x1b[?7h", b"\x1b[4h", b"\x1b[?1049h", b"\x1b7"),
    *(b"\x1b[?1049l", b"\x1b8", b"\x1b[99999999999", b"\x1b[38;2;", b"\x1b[6n", b"\x1b[9b", b";"),
    *(
        text.encode()
        for text in ("漢字", "é", "\u0301", "\u200d", "\u202e", "😀", "\u2028", "\x9b")
    ),
]


def noise(description, dice, count):
    """Mostly the terminal's own codes, whole and cut short, since pure chance seldom finds one."""
    sources = [(name, string) for name, string in description.output.items() if name in EMULATION]
    sources += [(name, each) for name, some in description.emulation.items() for each in some]
    templates = [Template(string, EMULATION[name].parameters) for name, string in sources]

    def piece():
        code = dice.choice(templates).expand(dice.randrange(30), dice.randrange(100))
        chance = dice.randbytes(dice.randint(1, 4))
        text = b"some text " * dice.randrange(4)
        return dice.choice([code, code, code[:-1], chance, text, dice.choice(ECMA_PIECES)])

    return b"".join(piece() for _ in range(count))


def everything(emulator):
    seen = emulator.scrollback, emulator.status_line, emulator.modes, emulator.unknown_count
    return vars(emulator.snapshot()), emulator.take_replies(), seen


def check_cells(row, columns):
    assert len(row.cells) == len(row.styles) == columns
    assert row.cells[0] != RIGHT_HALF
    assert not [char for char in "".join(row.cells) if char < " " or "\x7f" <= char <= "\x9f"]
    assert not set("".join(row.cells)) & set("\u202e\u2028")
    assert not any(style & CELL_FLAGS for style in row.styles)


@pytest.mark.parametrize("size", [(24, 80), (3, 5), (1, 1)], ids=str)
@pytest.mark.parametrize("name", NAMES.split())
@pytest.mark.exhaustive_except("xterm-256color-*", "vt52-*", "tvi950-*")
def test_noise_gives_only_cells_however_it_is_cut(name, size):
    description, dice = find(name), random.Random(f"{name}{size}")
    whole, in_pieces = (Emulator(description, size=size) for _ in range(2))
    for _ in range(20):
        data = noise(description, dice, 60)
        whole.feed(data)
        while data:
            count = dice.choice((1, 1, 2, 7))
            in_pieces.feed(data[:count])
            data = data[count:]
        frame = whole.frame
        assert 0 <= frame.cursor[0] < size[0] and 0 <= frame.cursor[1] < size[1]
        for row in range(frame.rows):
            check_cells(frame.row(row), size[1])
        assert everything(whole) == everything(in_pieces)
    for row in whole.scrollback:
        check_cells(row, size[1])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["xterm-256color", "h19", "tvi950"])
def test_resizing_amid_noise(name):
    description, dice = find(name), random.Random(2)
    emulator = Emulator(description)
    for _ in range(200):
        emulator.feed(noise(description, dice, 20))
        emulator.resize(rows := dice.randint(1, 30), columns := dice.randint(1, 90))
        emulator.feed(noise(description, dice, 5))
        assert emulator.frame.size == (rows, columns)
        check_cells(emulator.frame.row(emulator.frame.cursor[0]), columns)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start", "endless"),
    [
        ("xterm", b"\x1b]0;", b"title"),
        ("xterm", b"\x1bP", b"q"),
        ("xterm", b"\x1b[", b"1;"),
        ("xterm", b"\x1b", b"("),
        ("xterm", b"e", "\u0301".encode()),
        ("xterm", b"", b"\x1b[6n"),
        ("tvi950", b"\x1b", b"\0"),
        ("tvi950", b"\x1bf", b"\x1b"),
        ("tvi950", b"", b"\x1b?"),
    ],
)
def test_nothing_grows_without_end(name, start, endless):
    emulator, more = Emulator(find(name)), endless * (20_000 // len(endless))
    emulator.feed(start + more)
    tracemalloc.start()
    emulator.feed(more)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < len(more) // 2
    assert len(emulator.take_replies()) <= MOST_REPLY_BYTES


def test_scrollback_and_repeats_are_bounded():
    emulator = Emulator(find("xterm"))
    emulator.feed(b"x\x1b[999999999b")
    assert len(emulator.scrollback) == 1
    emulator.feed(b"".join(b"\r\n%d" % n for n in range(3000)))
    assert len(emulator.scrollback) == SCROLLBACK_ROWS
    assert "".join(emulator.scrollback[-1].cells).strip() == "2975"


def test_a_huge_screen_needs_no_table_of_addresses():
    output = {"address": b"\x1b&a%p2%dc%p1%dY"}
    huge = replace(find("hp2621"), name="huge", rows=1000, columns=1000, output=output, delays={})
    tracemalloc.start()
    emulator = Emulator(huge)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    emulator.feed(b"\x1b&a998c997Yx")
    assert (emulator.frame.cell(997, 998).text, peak < 3_000_000) == ("x", True)
