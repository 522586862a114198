"""The fast path for whole lines gives what the ordinary path gives, and what pyte gives."""

import random
import re
import tracemalloc
from itertools import product

import pyte
import pytest

from robots.crt import find
from robots.crt.draw.style import Style
from robots.crt.draw.text import to_cells
from robots.crt.emulator.emulator import Emulator
from robots.crt.emulator.flood import NARROW_CHARACTERS, LineScroller
from robots.crt.emulator.screen import SCROLLBACK_ROWS, Screen

TEXT = ["a", "word ", "   ", "x" * 9, "long " * 5, "é", "漢", "漢字😀", "\xa0", "\t", "\t"]
SGR = [f"\x1b[{each}m" for each in ("", 0, 1, 3, 7, 9, 31, 44, 49, "38;5;99", "48:2::1:2:3")]
RARE = ["\u0301", "\u200d", "\u2028", "\b", "\r", "\n", "\a", "\x7f", "\x1b[3b", "\x1b[", "\x1b]0;"]
RARE += ["\x1bN", "\x1bH", "\x1b[3g", "\x1b#6", "\x1b[H", "\x1b[M", "\x1b[99B", "\x1b[41m\x1b[2J"]
# Each mode is set for a few lines, and then reset.
MODES = [
    *((f"\x1b[{mode}h", f"\x1b[{mode}l") for mode in ("4", "20", "?6", "?1049")),
    ("\x1b[?7l", "\x1b[?7h"), ("\x1b[?2l", "\x1b<"), ("\x1b[8m", "\x1b[28m"),
    ("\x1b[11m", "\x1b[10m"), ("\x1b(0", "\x1b(B"), ("\x1b)0\x0e", "\x0f"),
    ("\x1b[2;3r", "\x1b[r"), ("\x1b[1;3r", "\x1b[r"), ("\x1b[?69h\x1b[1;5s", "\x1b[?69l"),
    ("\x1b[?69h\x1b[3;7s", "\x1b[?69l"), ('\x1b[1"q', '\x1b[0"q'),
]  # fmt: skip


def lines(dice, count, pieces):
    return "".join(
        "".join(dice.choices(pieces, k=dice.randrange(7))) + "\r\n" for _ in range(count)
    )


def mixture(dice):
    usual = [*TEXT, *TEXT, *SGR, "\x1b[K"]
    on, off = dice.choice(MODES)
    text = lines(dice, 6, usual) + on + lines(dice, 8, usual) + off
    text += lines(dice, 6, usual + dice.sample(RARE, 3)) + lines(dice, 3, [*TEXT[:5], "\t"])
    return (text + dice.choice(["", "\x1b[2b"])).encode() + dice.choice([b"", b"\xe6\xbc"])


def feed_in_pieces(emulator, data, dice):
    while data:
        count = dice.choice((1, 7, 100, 4096, 4096))
        emulator.feed(data[:count])
        data = data[count:]


@pytest.fixture
def fast_rows(monkeypatch):
    """The rows that took the fast path."""
    taken, scroll_in = [], Screen.scroll_in
    monkeypatch.setattr(Screen, "scroll_in", lambda s, r: (taken.extend(r), scroll_in(s, r)))
    return taken


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *product(["xterm-256color", "vt100", "linux"], [(4, 10), (5, 33), (1, 2)]),
        ("vt220", (8, 10)),
    ],
    ids=str,
)
@pytest.mark.exhaustive_except("xterm-256color-(5, 33)", "vt100-(4, 10)")
def test_both_paths_agree_however_the_input_is_cut(name, size, fast_rows, monkeypatch):
    dice = random.Random(f"{name}{size}")
    fast, ordinary = (Emulator(find(name), size=size) for _ in range(2))
    fast_log, ordinary_log = [], []
    fast.start_reporting(fast_log.append)
    ordinary.start_reporting(ordinary_log.append)
    for _ in range(100):
        data = mixture(dice)
        fast.newline = ordinary.newline = dice.choice(["", "", "", "", "\r", "\n"])
        feed_in_pieces(fast, data, dice)
        with monkeypatch.context() as patch:
            patch.setattr(LineScroller, "take", lambda _, text, at: at)
            ordinary.feed(data)
        assert vars(fast.snapshot()) == vars(ordinary.snapshot())
        assert fast.scrollback == ordinary.scrollback
        assert fast_log == ordinary_log
        if dice.random() < 0.1:  # Growing brings rows back from the scrollback.
            larger = size[0] + dice.randrange(4), size[1] + dice.randrange(9)
            fast.resize(*larger)
            ordinary.resize(*larger)
        if dice.random() < 0.3:
            fast.reset()
            ordinary.reset()
    assert len(fast_rows) > 100


def test_the_screen_and_scrollback_are_as_in_pyte(fast_rows):
    dice = random.Random(1)
    # pyte puts half of a wide character in the last column, so those lines do not wrap here.
    narrow = ["a", "word ", "long " * 5, "é", "\x1b[1m", "\x1b[7m", "\x1b[0m"]
    short = ["漢字", "é", "\t", "b"]
    text = "".join(
        lines(dice, 3, narrow) + "".join(dice.choices(short, k=3)) + "\r\n" for _ in range(60)
    )
    ours, theirs = Emulator(find("xterm-256color"), size=(5, 30)), pyte.Screen(30, 500)
    feed_in_pieces(ours, text.encode(), dice)
    pyte.Stream(theirs).feed(text)
    rows = [*ours.scrollback, *map(ours.frame.row, range(5))]
    assert len(rows) == theirs.cursor.y + 1
    for number, row in enumerate(rows):
        cells = [theirs.buffer[number][column] for column in range(30)]
        assert list(row.cells) == [cell.data for cell in cells]
        assert list(row.styles) == [Style.BOLD * c.bold | Style.REVERSE * c.reverse for c in cells]
    assert len(fast_rows) > len(rows) / 2


def test_each_character_that_is_taken_as_narrow_is_one_cell():
    narrow = re.findall(NARROW_CHARACTERS, "".join(map(chr, range(0x10000))))
    assert {"a", "é", "я", "─"} < set(narrow)
    assert [char for char in narrow if tuple(to_cells(char)) != (char,)] == []


def test_the_log_gets_every_row_and_the_scrollback_the_latest():
    emulator, logged = Emulator(find("xterm-256color")), []
    emulator.start_reporting(logged.append)
    numbers = [str(number) for number in range(5000)]
    emulator.feed("".join(f"{number}\r\n" for number in numbers).encode())
    assert logged == numbers
    kept = ["".join(row.cells).rstrip() for row in emulator.scrollback]
    assert kept == numbers[-SCROLLBACK_ROWS - 23 : -23]


@pytest.mark.exhaustive
def test_memory_stays_flat_when_no_colour_comes_twice():
    emulator, sizes = Emulator(find("xterm-256color")), []
    tracemalloc.start()
    try:
        for red in range(4):
            for green in range(100):
                colours = (b"\x1b[48;2;%d;%d;%dmx\r\n" % (red, green, blue) for blue in range(100))
                emulator.feed(b"".join(colours))
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[-1] < sizes[1] * 1.2
