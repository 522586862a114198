"""Side margins, columns, rectangles, protected text and saved cursors."""

import random

import pytest

from robots.crt import Frame, Style, find
from robots.crt.emulator.emulator import Emulator

ROWS, COLUMNS = 8, 20
LETTERS = "abcdef\r\nghijkl\r\nmnopqr\x1b[H"
SIDES = "\x1b[?69h\x1b[2;4s"


def fed(text, name="xterm-256color", size=(3, 6)):
    emulator = Emulator(find(name), size=size)
    emulator.feed(text.encode())
    return emulator


def shown(emulator):
    return "|".join(line.rstrip() for line in emulator.frame.lines()).rstrip("|")


@pytest.mark.parametrize(
    ("text", "screen", "cursor"),
    [
        (SIDES + "\x1b[3;3H12345", "ahijef|gn12kl|m345qr", (2, 3)),
        (SIDES + "\x1b[3;6H\n", "abcdef|ghijkl|mnopqr", (2, 5)),
        (SIDES + "\x1b[2G\x1b[L", "a   ef|gbcdkl|mhijqr", (0, 1)),
        (SIDES + "\x1b[2G\x1b[4h12", "a12bef|ghijkl|mnopqr", (0, 3)),
        (SIDES + "\x1b[4h12\x1b[5G3", "12bc3f|ghijkl|mnopqr", (0, 5)),
        (SIDES + "\x1b[3G\x1b[9@", "ab  ef|ghijkl|mnopqr", (0, 2)),
        (SIDES + "\x1b[?6h\x1b[2;9H!", "abcdef|ghi!kl|mnopqr", (1, 3)),
        (SIDES + "\x1b[!p\x1b[S", "ghijkl|mnopqr", (0, 0)),
        (SIDES + "\x1b[4G漢", "abcdef|g漢jkl|mnopqr", (1, 3)),
        ("\x1b[2H漢字漢" + SIDES + "\x1b[S", "a 字ef| nop漢|m   qr", (0, 0)),
        ("123456\x1b[1;1;1;2$z7", "  3456|7hijkl|mnopqr", (1, 1)),
        ("\x1b[3G\x1b[2'~", "abef|ghkl|mnqr", (0, 2)),
        ("\x1b[1;1;2;3;1;2;5$v\x1b[42;3;1;3;2$x", "abcdef|ghijab|**opgh", (0, 0)),
        ("\x1b[27$x\x1b[155$x\x1b[3;3;2;2$z", "abcdef|ghijkl|mnopqr", (0, 0)),
        ('\x1b[2;2H\x1b[1"q1\x1b[m2\x1b["q3\x1b[?2J', "| 12", (1, 4)),
        ("\x1b[?45h\x1b[3;2H\x1b[9D", "abcdef|ghijkl|mnopqr", (0, 4)),
        ("\x1b[3;6H\x1b[2j\x1b[k", "abcdef|ghijkl|mnopqr", (1, 3)),
        ("q\u0301\x1b[2b", "q\u0301" * 3 + "def|ghijkl|mnopqr", (0, 3)),
    ],
)
@pytest.mark.slow
def test_edits(text, screen, cursor):
    emulator = fed(LETTERS + text)
    assert (shown(emulator), emulator.frame.cursor) == (screen, cursor)
    assert emulator.unknown_count == 0


@pytest.mark.parametrize("char", ["x", "漢", "q\u0301"])
@pytest.mark.parametrize("modes", [SIDES, "\x1b[?69h\x1b[1;2s", "\x1b[?69h\x1b[2s", "\x1b[?7l", ""])
def test_the_work_of_a_repeat_is_bounded_by_the_rows(monkeypatch, modes, char):
    emulator, written, set_row = fed(modes + char, size=(60, 200)), [], Frame.set_row
    emulator.start_reporting(lambda _: None)
    monkeypatch.setattr(Frame, "set_row", lambda *args: written.append(set_row(*args)))
    emulator.feed(b'\x1b[1"q\x1b[65535b')
    assert 0 < len(written) < 20 * 60


@pytest.mark.slow
def test_a_repeat_gives_what_printing_one_at_a_time_does():
    chance = random.Random(1)
    for _ in range(200):
        left, top = chance.randint(1, 8), chance.randint(1, 4)
        start = "".join(f"\x1b[{row}H{row}bcdefghijklmnopqrs" for row in range(1, ROWS + 1)) + (
            f"\x1b[?69h\x1b[{left};{left + chance.randint(1, 5)}s"
            f"\x1b[{top};{top + chance.randint(1, 4)}r"
            f"\x1b[{chance.randint(1, ROWS)};{chance.randint(1, COLUMNS - 2)}H"
        )
        start += chance.choice(["", "", "\x1b[4h", "\x1b[?7l"])
        char, count = chance.choice(["x", "漢", "q\u0301"]), chance.randint(1, ROWS * COLUMNS)
        repeated = fed(f"{start}{char}\x1b[{count}b!", size=(ROWS, COLUMNS))
        printed = fed(start + f"{char}\x1b[m" * (count + 1) + "!", size=(ROWS, COLUMNS))
        assert (shown(repeated), repeated.frame.cursor) == (shown(printed), printed.frame.cursor)


def test_a_split_window_adds_nothing_to_the_scrollback():
    assert not fed(LETTERS + SIDES + "\x1b[2S").scrollback


def test_whole_lines_scroll_only_between_the_margins():
    emulator = fed("\x1b[5Gab\x1b[?69h\x1b[1;3s\x1b[3H" + "1\r\n2\r\n" * 20)
    assert shown(emulator) == "1   ab|2"


def test_margins_are_reported():
    emulator = fed(SIDES + "\x1b[?6h\x1b[C\x1b[6n\x1b[?69$p\x1bP$qs\x1b\\")
    assert emulator.take_replies() == b"\x1b[1;2R\x1b[?69;1$y\x1bP1$r2;4s\x1b\\"


@pytest.mark.parametrize("name", ["vt100", "vt220", "syncterm"])
def test_earlier_terminals_lack_it_all(name):
    codes = SIDES + "\x1b[2'~\x1b[$z\x1b[?45h\x1b[2H\b\x1b[k\x1b[P"
    assert shown(fed("abcde\r\nghijk" + codes, name, (24, 80))) == "abcde|hijk"


@pytest.mark.parametrize("between", ["", "\x1b[!p", "\x1b[?1049h"])
@pytest.mark.parametrize(
    ("enter", "leave"), [("\x1b[?1049h", "\x1b[?1049l"), ("\x1b7\x1b[?47h", "\x1b[?47l\x1b8")]
)
def test_each_screen_has_its_own_saved_cursor(enter, leave, between):
    emulator = fed(f"\x1b[2;3H\x1b[1m{enter}\x1b[m\x1b[3;5H\x1b7{between}{leave}x")
    assert emulator.frame.cell(1, 2) == ("x", Style.BOLD)


def test_a_full_row_goes_on_in_a_wider_window():
    emulator = fed("abcdef")
    emulator.resize(3, 9)
    emulator.feed(b"g")
    assert shown(emulator) == "abcdefg"


@pytest.mark.parametrize("rows", range(2, 12))
def test_an_address_stops_at_the_last_row_of_a_short_window(rows):
    assert fed("\x1b[50;3H", size=(rows, 20)).frame.cursor == (rows - 1, 2)


def random_codes(dice):
    def numbers(*limits):
        return ";".join(str(dice.randrange(limit + 2)) for limit in limits)

    place, area = numbers(ROWS, COLUMNS), numbers(ROWS, COLUMNS, ROWS, COLUMNS)
    counted = dice.choice([*"ABCDEFG`adeLM@PXS", "'}", "'~", " @", " A"])
    sequences = [
        *(f"{place}H", f"{place}H", f"{numbers(3, ROWS)}r", f"{numbers(9, COLUMNS)}s"),
        *[numbers(4) + counted] * 6,
        *(f"35;{area}$x", f"{area}$z", f"{area}${{", f"{area};1;{place}$v"),
        *(f'{numbers(1)}"q', f"?{numbers(0)}K", f"?{numbers(0)}J"),
        f"{dice.randint(1, 4)}T",  # xterm takes CSI 0 T as mouse tracking.
        "4h+\x1b[4l",  # Only one character, since xterm inserts a longer run as it was read.
    ]
    others = ["\r", "\n", "\b", *("\x1b" + code for code in "DEM69"), "some", "LONGER TEXT"]
    others += ["\r\t", "\r\x1b[2I"]  # From beyond the right margin, xterm's tab goes backwards.
    return dice.choice(["\x1b[" + sequence for sequence in sequences] + others)


@pytest.mark.parametrize("rounds", [5, pytest.param(200, marks=pytest.mark.exhaustive)])
def test_random_editing_looks_as_on_xterm(xterm_screens, rounds):
    xterm, dice = xterm_screens("vt420", ROWS, COLUMNS), random.Random(rounds)
    for _ in range(rounds):
        text = "".join(dice.choices("abcdefghijklmnopqrstuvwxyz", k=ROWS * COLUMNS))
        text = f"\x1b[!p\x1b[H\x1b[2J{text}\x1b[?69h\x1b[2;7r\x1b[4;15s\x1b[4;9H"
        text += "".join(random_codes(dice) for _ in range(25)) + "@"  # The @ shows the cursor.
        xterm.garble(text.encode())
        ours = [line.rstrip() for line in fed(text, size=(ROWS, COLUMNS)).frame.lines()]
        xterm.until(
            lambda ours=ours: [line.rstrip() for line in xterm.lines()[:ROWS]] == ours,
            lambda text=text: repr(text),
        )
