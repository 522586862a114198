"""Unicode, colours and attributes, and what each becomes on a lesser terminal."""

import sys
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robots.crt import CrtError, Frame, Style, find, update
from robots.crt.describe.capabilities import DIRECT_COLOURS
from robots.crt.draw.controls import Controls, Effort
from robots.crt.draw.planner import update_with
from robots.crt.glyphs import in_ascii
from tests.support.frames import WORDS, edited, seeds
from tests.support.judge import Judge

XTERM = find("xterm-256color")
DIRECT = replace(XTERM, output={**XTERM.output, **DIRECT_COLOURS})
STYLES = (
    0, Style.BLACK, Style.colour(9), Style.colour(208) | Style.BLINK, Style.rgb(1, 2, 3),
    Style.background(Style.BLUE) | Style.YELLOW, Style.background(Style.rgb(0, 0, 0)),
    Style.UNDERLINE | Style.BOLD, Style.REVERSE | Style.background(Style.colour(100)),
)  # fmt: skip
EFFORTS = Effort(), Effort(direct=True), Effort(longest_tour=6, work_per_span=0)
UNICODE = (*WORDS, "中文", "┌─┐", "Zoë", "q\u0323", "🤖", "हिन्दी")


def written(text, style=0, size=(2, 12)):
    frame = Frame(*size)
    frame.write(0, 0, text, style)
    return frame


def drawn(name, frame, **options):
    return update(find(name), Frame(frame.rows, frame.columns), frame, **options)


@pytest.mark.slow
@settings(max_examples=150)
@given(seeds, st.sampled_from([None, 9600]), st.sampled_from(EFFORTS))
def test_every_style_comes_out_right_in_pyte(seed, baud, effort):
    controls, judge = Controls(DIRECT, baud, utf8=True), Judge(6, 24)
    controls.effort = effort
    frames = edited(seed, 6, 24, styles=STYLES, words=(*WORDS, "┌─┐", "Zoë"))
    for number, frame in enumerate(frames):
        frame.cursor_hidden = bool(seed >> number & 1)
    for old, new in pairwise([None, *frames]):
        judge.feed(update_with(controls, old, new, (6, 24)))
        judge.check(new, colour=True)


@pytest.mark.parametrize(("baud", "direct"), [(None, False), (9600, False), (None, True)])
def test_wide_and_combining_characters_come_out_right_in_tmux(tmux_screens, baud, direct):
    tmux = tmux_screens(10, 31).start_console("sh", "-c", "stty raw; echo ready; cat")
    tmux.wait("ready")
    controls = Controls(find("tmux"), baud, utf8=True)
    controls.effort = Effort(direct)
    for old, new in pairwise([None, *edited(5, 10, 31, count=25, words=UNICODE)]):
        tmux.garble(update_with(controls, old, new, (10, 31)))
        tmux.wait_for_exactly(new.lines())


def test_widths():
    frame = written("a中q\u0323e\u0301")
    assert [frame.cell(0, n).text for n in range(6)] == ["a", "中", "", "q\u0323", "é", " "]
    assert frame.write(1, 11, "中") == 13
    frame.write(1, -1, "中x")
    frame.plot([(0, 2)], "*")
    assert frame.lines() == ["a *q\u0323é       ", " x          "]


@given(st.text(), st.sampled_from(["xterm", "vt100", "hz1500"]))
@pytest.mark.slow
def test_no_text_acts_as_a_control_code(text, name):
    controls = Controls(find(name), utf8=name == "xterm")
    row = controls.showable(written(text)).row(0)
    printed = controls.encode(row.cells).decode()
    assert not [c for c in printed if c < " " or "\x7f" <= c <= "\x9f" or c in "\u202e\u2028"]
    assert len(row.cells) == 12


def test_a_corner_is_the_best_that_the_terminal_has():
    corner = written("╔")
    assert drawn("xterm", corner, utf8=True).startswith("╔".encode())
    assert drawn("vt100", corner).startswith(b"\x0el")
    assert drawn("wy50", corner).startswith(b"\x1bH\x022")
    assert drawn("adm3a", corner).startswith(b"+")


def test_line_drawing_comes_out_right_in_pyte():
    judge = Judge(2, 12, utf8=False)
    frame = written("┌─┐q│", Style.BOLD)
    frame.write(0, 5, "┼x└ ┘")
    judge.feed(update(find("vt100"), None, frame) + b"\r\nlqk")
    assert judge.screen.display == ["┌─┐q│┼x└ ┘  ", "lqk         "]


def test_every_character_has_one_ascii_stand_in():
    assert all(" " <= (c := in_ascii(chr(n))) <= "~" and len(c) == 1 for n in range(160, 0x3000))
    assert Controls(find("adm3a")).showable(written("é“→中…█")).lines()[0] == 'e">? .#     '


@pytest.mark.parametrize(
    ("name", "style", "start"),
    [
        ("xterm-256color", Style.rgb(255, 135, 0), b"\x1b[38;5;208mx"),
        ("xterm", Style.colour(9), b"\x1b[1m\x1b[31mx"),
        ("xterm", Style.rgb(120, 160, 255), b"\x1b[1m\x1b[34mx"),
        ("xterm", Style.colour(8), b"\x1b[2mx"),
        ("xterm", Style.RED | Style.background(Style.colour(9)), b"\x1b[37m\x1b[41mx"),
        ("vt100", Style.BLACK | Style.background(Style.CYAN), b"\x1b[7mx"),
        ("vt100", Style.WHITE | Style.background(Style.BLUE), b"x"),
        ("vt100", Style.DIM | Style.BLINK, b"\x1b[5mx"),
        ("h19", Style.UNDERLINE, b"\x1bpx"),
        ("wy60", Style.UNDERLINE | Style.REVERSE, b"\x1bGtx"),
        ("adm3a", Style.UNDERLINE | Style.RED, b"x"),
    ],
)
def test_a_style_falls_back(name, style, start):
    assert drawn(name, written("x", style)).startswith(start)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Frame(2, 2).write(0, 0, "a", "red"),
        lambda: Frame(2, 2).put(0, 0, b"a"),
        lambda: Frame(2, 2).cell(-1, 0),
        lambda: Style.background(17),
        lambda: Style.colour("red"),
        lambda: update("vt100", None, Frame(2, 2)),
    ],
)
def test_a_wrong_call_is_refused_where_it_is_made(call):
    with pytest.raises(CrtError):
        call()


def test_spacing_marks_and_flags_are_as_wide_as_the_c_library_says():
    assert [Frame.width_of(text) for text in ("हिन्दी", "🇩🇪")] == [5, 2]


def test_a_colour_out_of_range_is_refused():
    with pytest.raises(CrtError, match="0 to 255"):
        Style.rgb(0, 256, 0)


def test_the_last_cell_is_written_only_on_request_and_where_it_cannot_scroll():
    frame = Frame(24, 80)
    frame.put(23, 79, "@")
    sent = {
        n: update_with(Controls(find(n), last_cell=True), None, frame) for n in ("vt100", "h19")
    }
    assert (b"@" in sent["vt100"], b"@" in sent["h19"]) == (True, False)


PROGRAM = """
from robots.crt import Style, open_console
with open_console() as terminal:
    frame = terminal.frame()
    frame.write(0, 0, "\\u250c ready", Style.rgb(1, 2, 3))
    frame.bell = frame.cursor_hidden = True
    terminal.show(frame)
    terminal.read()
"""


@pytest.mark.parametrize(
    ("term", "env", "sent"),
    [
        ("xterm-256color", {"COLORTERM": "truecolor"}, "\x1b[38;2;1;2;3m┌".encode()),
        ("xterm-256color", {"COLORTERM": "", "LC_ALL": "C"}, b"\x1b(0\x1b[38;5;16ml"),
        ("vt220", {"COLORTERM": "truecolor"}, b"\x1b(0l"),
    ],
)
def test_a_console_gets_its_best_rings_once_and_has_its_cursor_back(screens, term, env, sent):
    screen = screens().start_console(
        sys.executable, "-c", PROGRAM, term=term, env={"LC_ALL": "C.UTF-8", **env}
    )
    screen.wait("ready").until(lambda: screen.lines() and screen.screen.cursor.hidden)
    screen.type("\x12q")
    assert screen.exit_status() == 0
    screen.pump()
    assert (sent in screen.received, screen.received.count(b"\a")) == (True, 1)
    assert not screen.screen.cursor.hidden
