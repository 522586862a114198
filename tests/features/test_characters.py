"""8-bit letters from a VT220, and windows that draw ambiguous-width characters two cells wide."""

import sys
from unicodedata import east_asian_width

import pytest

from robots.crt import open_serial
from tests.features.test_noise import logged
from tests.support.oracle import GameOracle
from tests.support.screens import QUICK

UTF8 = {"LC_ALL": "C.UTF-8"}
NARROW = "-u8", "-xrm", "*locale: false"
WIDE = *NARROW, "-cjk_width"
# xdotool maps a key that the keyboard lacks only while it is held, and xterm must see that.
HELD = "--delay", "600"
SHOW_KEYS = "print('ready')\nwhile True: print(input().encode().hex())"


def test_an_accent_on_an_xterm_as_a_vt220_makes_no_move(xterm_screens):
    xterm, oracle = xterm_screens("vt220"), GameOracle()
    xterm.start_beside("cpm-robots", *QUICK, "--port", xterm.port, "--terminal", "vt220")
    xterm.wait_for_exactly(oracle.lines())
    xterm.press(*HELD, "eacute", "egrave")
    xterm.type(oracle.step())
    xterm.wait_for_exactly(oracle.lines())
    assert len(logged()) == 1


@pytest.mark.parametrize("where", ["port", "login"])
@pytest.mark.exhaustive_except("port")
def test_the_terminal_program_passes_on_an_accent(xterm_screens, where):
    xterm, hosted = xterm_screens("vt220"), ("--", sys.executable, "-c", SHOW_KEYS)
    if where == "port":
        line = "--port", xterm.port, "--terminal", "vt220"
        xterm.start_beside("cpm-robots-term", *line, *hosted, env=UTF8)
    else:
        xterm.start_console("cpm-robots-term", *hosted, term="vt220", env=UTF8)
    xterm.wait("ready").press(*HELD, "eacute", "Return")
    xterm.wait("é".encode().hex())


def test_a_text_field_takes_a_vt220s_letters(screens):
    screen = screens()
    with open_serial("vt220", screen.port) as terminal:
        screen.type(b"c\xf7ur \xe9\r")
        assert terminal.prompt("Name") == "cœur é"


@pytest.mark.parametrize("parity", ["even", "odd", "mark"])
def test_a_vt220_with_parity_loses_no_key(screens, parity):
    def sent(text):
        sets_bit = {"even": (1,), "odd": (0,), "mark": (0, 1)}[parity]
        return bytes(code | 128 * (code.bit_count() % 2 in sets_bit) for code in text)

    screen = screens()
    with open_serial("vt220", screen.port) as terminal:
        terminal.read(0.05)
        screen.until(lambda: screen.lines() and b"\x1b[c" in screen.received, screen.text)
        screen.type(sent(b"\x1b[?62;1;2;6;7;8;9c") + sent(b"hello 55\r"))
        assert terminal.prompt("Name") == "hello 55"


@pytest.mark.parametrize(
    ("words", "size", "text"),
    [
        (("ricochet",), (24, 80), "Bid"),
        (("ricochet",), (40, 110), "Bid"),
        (("micro",), (24, 80), "Lay the tiles"),
        (("--emulate", "vt100"), (28, 86), "Round"),
    ],
    ids=["ricochet", "grid", "micro", "bezel"],
)
@pytest.mark.exhaustive_except("ricochet")
def test_a_wide_window_has_every_character_in_its_usual_place(xterm_screens, words, size, text):
    def start(options):
        xterm = xterm_screens("vt420", *size, options)
        return xterm.start_console("cpm-robots", *words, *QUICK, env=UTF8).wait(text)

    def is_ambiguous(char):
        return east_asian_width(char) == "A"

    def is_alike():
        usual, seen = narrow.text(), wide.text()
        return len(usual) == len(seen) and all(
            not is_ambiguous(ours) and (ours == theirs or is_ambiguous(theirs))
            for theirs, ours in zip(usual, seen, strict=True)
        )

    narrow, wide = start(NARROW), start(WIDE)
    wide.until(is_alike)
    assert any(map(is_ambiguous, narrow.text()))
