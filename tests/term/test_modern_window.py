"""Italics, strike-through, the cursor's look, drags and the focus, between program and window."""

import os
import select

import pytest

from robots.crt import Frame, Style, find, update
from robots.crt.draw.controls import Controls
from robots.crt.draw.frame import CursorLook
from robots.crt.draw.painter import Painter
from robots.crt.draw.window_modes import MouseTracking, Reporting
from robots.crt.emulator.emulator import Emulator
from tests.crt.emulator.test_emulator_keys import presses
from tests.support.programs import recorder, shell, wait_for_keys
from tests.support.screens import PATIENCE

MODERN = "\x1b[3mslant\x1b[23;9m gone\x1b[m\x1b[6 q\x1b]12;red\a\x1b[?1003;1004;1006h"


def reports(text):
    return b"".join(b"\x1b[<" + each.encode() for each in text.split())


def drawn(painter, frame, reporting=None):
    painter.show(frame, reporting)
    return b"".join(iter(lambda: painter.step() if painter.has_work else None, None))


@pytest.mark.parametrize(
    ("mode", "wanted"),
    [
        (9, "0;2;2M 64;2;2M"),
        (1000, "16;2;2M 16;80;1m 64;2;2M"),
        (1002, "16;2;2M 48;3;2M 48;80;1M 16;80;1m 64;2;2M"),
        (1003, "35;1;1M 16;2;2M 48;3;2M 48;80;1M 16;80;1m 64;2;2M"),
    ],
)
def test_each_mouse_mode_gets_its_reports_counted_from_the_emulated_screen(mode, wanted):
    emulator = Emulator(find("xterm"))
    emulator.feed(b"\x1b[?%d;1006h" % mode)
    outside = "0;1;1M 32;1;2M 0;1;2m 35;90;5M"
    typed = reports(f"{outside} 35;3;2M 16;4;3M 48;5;3M 48;99;1M 16;99;1m 64;4;3M")
    sent = b"".join(emulator.keyboard.encode(press, (1, 2)) for press in presses("xterm", typed))
    assert sent == reports(wanted)


def test_either_form_of_report_becomes_the_other():
    old, decimal = b'\x1b[M"#$\x1b[MB%$\x1b[M#%$', reports("2;3;4M 34;5;4M 2;5;4m")
    for modes, typed, wanted in (b"1002", decimal, old), (b"1002;1006", old, decimal):
        emulator = Emulator(find("xterm"))
        emulator.feed(b"\x1b[?%sh" % modes)
        assert b"".join(map(emulator.keyboard.encode, presses("screen", typed))) == wanted


@pytest.mark.parametrize("name", ["vt100", "vt520", "vt52", "tvi950", "adm3a", "ansi"])
def test_an_old_terminal_is_sent_no_more_bytes(name):
    modern, plain = Emulator(find("xterm")), Emulator(find("xterm"))
    modern.feed(MODERN.encode())
    plain.feed(b"slant gone")
    sent = [
        drawn(Painter(Controls(find(name))), e.snapshot(), e.reporting) for e in (modern, plain)
    ]
    assert sent[0] == sent[1]


def test_an_emulated_vt100_has_none_of_it():
    emulator = Emulator(find("vt100"))
    emulator.feed(MODERN.encode())
    frame = emulator.snapshot()
    assert (set(frame.row(0).styles), frame.cursor_look) == ({Style.PLAIN}, CursorLook())


def test_the_library_draws_italics_and_strike_through():
    frame = Frame(2, 9)
    frame.put(0, 0, "a b", Style.ITALIC | Style.STRIKE)
    assert b"\x1b[3m\x1b[9ma b" in update(find("xterm"), Frame(2, 9), frame)


def test_modes_are_ended_again_in_case_their_ending_was_lost():
    painter, frame = Painter(Controls(find("xterm"))), Frame(2, 9)
    frame.cursor_look = CursorLook(6)
    drawn(painter, frame, Reporting(MouseTracking.DRAGS))
    changed = drawn(painter, Frame(2, 9), Reporting(MouseTracking.CLICKS))
    assert changed.endswith(b"\x1b[?1002l\x1b[?1000;1006l\x1b[0 q\x1b[?1000;1006h")
    assert b"\x1b[0 q" in painter.leave(2)


def test_a_window_gets_it_all_and_is_restored_and_moves_do_not_answer_the_menu(term):
    screen = term(*recorder(MODERN)).wait("READY")
    screen.until(lambda: b"\x1b[?1003h" in screen.received)
    row = screen.screen.buffer[0]
    assert (row[0].italics, row[0].strikethrough) == (True, False)
    assert (row[6].italics, row[6].strikethrough) == (False, True)
    typed = reports("35;2;2M 0;2;2M 32;3;2M 0;3;2m") + b"\x1b[O"
    screen.type(typed.decode())
    wait_for_keys(screen, typed)
    screen.type("\x1d")
    screen.wait("Q quit").type("\x1b[<35;9;9M\x1b[Iq")
    screen.exit_status()
    pairs = (b"[6 q", b"[0 q"), (b"]12;#ff0000", b"]112"), (b"1003h", b"1003l"), (b"04h", b"1004l")
    for start, end in pairs:
        assert 0 < screen.received.rindex(start) < screen.received.rindex(end)


@pytest.mark.exhaustive
def test_a_real_xterm_has_its_steady_cursor_back(term, xterm_screens):
    program = shell(r"printf '\033[5 qREADY'; read line")
    screen = term(*program, env={"XTERM_VERSION": "XTerm(379)"}).wait("READY")
    screen.until(lambda: screen.lines() and b"\x1b[5 q" in screen.received)
    screen.type("\r")
    screen.exit_status()
    xterm = xterm_screens("vt420")
    xterm.garble(screen.received + b"\x1bP$q q\x1b\\")  # DECRQSS asks for the shape.
    answer = b""
    while not answer.endswith(b" q\x1b\\"):
        assert select.select([xterm.slave], [], [], PATIENCE)[0], answer
        answer += os.read(xterm.slave, 64)
    assert answer.endswith(b"1$r2 q\x1b\\")
