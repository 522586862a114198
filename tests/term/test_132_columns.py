"""132 columns: the codes, the size that the command sees, and a narrower window."""

from pathlib import Path

import pytest

from robots.crt import Frame, find
from robots.crt.describe.terminfo import system_entry
from robots.crt.emulator.bezel import Bezel
from robots.crt.emulator.emulator import Emulator
from tests.support.programs import MENU, shell

WIDE, NARROW = b"\x1b[?3h", b"\x1b[?3l"
WIDE_PAGE, NARROW_PAGE = b"\x1b[132$|", b"\x1b[80$|"
TEXT = b"text\x1b[3;5r\x1b[4;200H"
PROBE = b"a\r\tb\t\t\t\t\t\t\t\t\t\t\tc\x1b[200Cd\r\n\n\n\ne"


def after(data, name="vt420"):
    emulator = Emulator(find(name))
    emulator.feed(data)
    return emulator


@pytest.mark.parametrize("name", ["vt100", "vt102", "vt220", "vt340", "vt520", "wy75"])
def test_both_codes_choose_the_width(name):
    emulator = after(b"", name)
    steps = (
        (WIDE, 132), (b"\x1b[!p", 132), (b"\x1b[100$|", 132), (NARROW, 80), (WIDE_PAGE, 132),
        (b"\x1b[$|", 80), (WIDE, 132), (b"\x1bc", 80),
    )  # fmt: skip
    for code, columns in steps:
        emulator.feed(code)
        assert emulator.frame.size == (24, columns), code


def test_dec_terminals_from_terminfo(ncurses_term):
    emulator = Emulator(system_entry("vt100-w"))
    for code, columns in ((NARROW, 80), (b"\x1bc", 132)):
        emulator.feed(code)
        assert emulator.size == (24, columns)


@pytest.mark.parametrize(
    ("name", "code", "first_row", "cursor"),
    [
        ("vt420", WIDE, "", (0, 0)),
        ("vt420", NARROW, "", (0, 0)),
        ("vt420", WIDE_PAGE, "text", (3, 79)),
        ("vt420", WIDE_PAGE + b"\x1b[99C" + NARROW_PAGE + b"\n\n\n", "text", (4, 79)),
        ("xterm-256color", b"\x1b[?3;4l" + WIDE + WIDE_PAGE, "text", (3, 79)),
        ("xterm-256color", b"\x1b[?40h" + WIDE + b"\x1b[200C", "", (0, 79)),
    ],
)
def test_what_a_change_of_width_keeps(name, code, first_row, cursor):
    frame = after(TEXT + code, name).frame
    assert (frame.lines()[0].rstrip(), frame.cursor) == (first_row, cursor)


def test_tab_stops_outlast_a_change_of_width():
    assert after(WIDE + b"\t" * 11).frame.cursor == (0, 88)
    stop = WIDE + b"\x1b[3g\x1b[101G\x1bH"
    assert after(stop + NARROW + WIDE + b"\t").frame.cursor == (0, 100)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "code", [WIDE, NARROW, WIDE + b"\x1bc", b"\x1b[3g" + WIDE, b"\x1b[r" + WIDE_PAGE]
)
def test_as_on_xterm(xterm_screens, code):
    xterm, sent = xterm_screens("vt420"), TEXT + code + PROBE
    xterm.garble(sent)
    ours = [line.rstrip() for line in after(sent).frame.lines()]
    xterm.until(lambda: [line.rstrip() for line in xterm.lines()[:24]] == ours)


def picture(bezel, cursor, now, *, hidden=False):
    """Draw 132 columns in 80, and return the first column that is shown."""
    screen = Frame(24, 132)
    screen.cursor, screen.cursor_hidden = cursor, hidden
    assert 0 <= bezel.picture(screen, (24, 80), now).cursor[1] < 80
    return -bezel.corner[1]


def test_wide_output_moves_the_window_only_when_the_cursor_stays_away():
    bezel = Bezel("", None)
    assert {picture(bezel, (23, 33 * n % 132), n / 10) for n in range(40)} == {0}
    assert picture(bezel, (0, 0), 5) == picture(bezel, (0, 120), 6) == 0
    assert picture(bezel, (0, 120), bezel.moves_at) == 52
    assert {picture(bezel, (0, 0), now, hidden=True) for now in (7, 8, 9)} == {52}
    assert bezel.moves_at is None


def test_typing_moves_the_window_at_once_but_a_status_line_does_not():
    bezel, shown = Bezel("", None), []
    picture(bezel, (5, 0), 0)
    for now, column in enumerate([*range(132), *reversed(range(132))]):
        bezel.key_sent(now)
        picture(bezel, (23, 125), now)
        shown.append(picture(bezel, (5, column), now + 0.1))
    assert shown == [0] * 80 + [52] * 132 + [0] * 52


def test_the_command_sees_the_new_size(term):
    script = r"""
        trap 'stty size' WINCH
        printf '\033[?3h'; until [ "$(tput cols)" = 132 ]; do sleep 0.01; done; read key
        printf '\033c'; until [ "$(tput cols)" = 80 ]; do sleep 0.01; done; read key
    """
    screen = term("--emulate", "vt100", *shell(script), size=(24, 132))
    screen.wait("24 132").type("\r")
    screen.wait("24 80")


@pytest.mark.exhaustive
def test_a_narrow_window_with_clicks_the_menu_the_scrollback_and_the_log(term):
    script = r"printf '\033[?3h\033[?1000;1006hleft%116s' right; read key; printf '\033[80$|'; cat"
    screen = term("--emulate", "vt420", "--log", "kept", *shell(script))
    screen.wait("Part of 24x132").wait("right").type("\x1b[<0;1;2M")
    screen.wait("<0;53;2M").type(MENU)
    screen.wait("Q quit").type("b")
    screen.wait("H/L sideways").type("h")
    screen.wait("left").type("l")
    screen.wait("right").type("q\r")
    screen.wait("left").type(MENU + "q")
    assert screen.exit_status() == 0
    assert Path("kept").read_text().startswith("left" + "right".rjust(116))
