"""Details of editing on which emulators differ. A real xterm says what is right."""

import pytest

from robots.crt.emulator.emulator import Emulator, modern_description

FULL_SCREEN = "\x1bc" + "".join(f"\x1b[{n}H" + f"{n:02}-abcdefg" * 7 for n in range(1, 25))
BOX = "\x1b[?69h\x1b[6;17r\x1b[23;47s"
INSIDE, BESIDE = "\x1b[9;30H", "\x1b[9;55H"
EDITS = "2@", "2P", "2L", "2M", "2S", "2T", "2'}", "2'~"
SCRIPTS = [
    "\x1b[7;33H\x1b[2L",  # The cursor goes to the first column.
    "\x1b[7;71H=\x1b[95b",  # A repeat wraps.
    BOX + "\x1b[17;30H\n\n",
    BOX + "\x1b[6;30H\x1bM",
    BOX + "\x1b[?6h\x1b[2;3H",
    *(f"{BOX}{place}\x1b[{edit}" for place in (INSIDE, BESIDE) for edit in EDITS),
]


@pytest.mark.exhaustive
def test_edits_and_the_cursor_are_as_in_a_real_xterm(xterm_screens):
    xterm, emulator = xterm_screens("vt420"), Emulator(modern_description())
    for script in SCRIPTS:
        data = f"{FULL_SCREEN}{script}*\x1b[?6l\x1b[?69l\x1b[r".encode()  # It prints the region.
        emulator.feed(data)
        xterm.garble(data)
        xterm.wait_for_exactly(emulator.snapshot().lines())


@pytest.mark.parametrize(("text", "cell"), [("n\u0303", "ñ"), ("q\u0323\u0307", "q\u0323\u0307")])
@pytest.mark.parametrize("size", [1, 2, 99])
def test_a_repeat_takes_the_character_with_its_marks(text, cell, size):
    emulator, data = Emulator(modern_description()), f"{text}\x1b[3b".encode()
    for at in range(0, len(data), size):
        emulator.feed(data[at : at + size])
    assert emulator.frame.row(0).cells[:5] == (cell, cell, cell, cell, " ")


def test_concealed_text_keeps_its_width_and_never_shows():
    emulator, logged = Emulator(modern_description(), size=(2, 10)), []
    emulator.start_reporting(logged.append)
    emulator.feed("a\x1b[8m漢字\x1b[1mq\u0323\x1b[28mb".encode())
    assert emulator.frame.lines()[0] == "a     b   "
    emulator.feed(b"\r\n\r\n")
    assert "".join(emulator.scrollback[0].cells).rstrip() == logged[0] == "a     b"


@pytest.mark.parametrize("size", [1, 99])
def test_rows_between_side_margins_are_logged_with_the_text_beside_them(size):
    emulator, logged = Emulator(modern_description(), size=(3, 6)), []
    emulator.feed(b"1\r\n2\r\n3\x1b[?69h\x1b[2;3s\x1b[3;2H")
    emulator.start_reporting(logged.append)
    data = b"aabbccdd"
    for at in range(0, len(data), size):
        emulator.feed(data[at : at + size])
    assert logged == ["3aa", "3bb", "3cc"]
