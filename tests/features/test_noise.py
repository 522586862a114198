"""Only a key press makes a move."""

import contextlib
import itertools
import os
import time

import pytest

from robots.engine import savefile, saves
from tests.support.oracle import GameOracle
from tests.support.screens import QUICK, run

NOISES = (
    "\xf6".encode(), "\u0443".encode(), "\xf1\u20ac\U0001f916".encode(),
    b"\xff\xfd\x03", b"\xff\xfb\x13", b"\xff\xfa\x18\x00xterm\xff\xf0",
    b"\r\nRING\r\n", b"\r\nCONNECT 9600\r\n", b"\r\nBUSY\r\n",
    b"\x9b?62;1c", b"\x8fP", b"\x901$r0m\x9c",
    b"\x1b[<64;9;9M", b"\x1b[M`))", b"\x1b[?1;2c", b"\x93\x11",
)  # fmt: skip
CONFIG = "cpm-robots-config"


def logged():
    return [each.move for path in saves.all_games()[:1] for each in savefile.read(path).scan()]


def trickle(screen, data):
    """Type at about 2400 baud, so that each read gets a byte."""
    for byte in data:
        screen.type(bytes([byte]))
        time.sleep(0.004)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["whole", "trickled"])
@pytest.mark.in_process
def test_a_round_on_a_noisy_vt100_saves_exactly_the_typed_moves(serial, how):
    screen, oracle = serial(*QUICK).wait("Round"), GameOracle()
    keys = oracle.clear_level()
    assert len(keys) >= len(NOISES)
    for number, (key, noise) in enumerate(zip(keys, itertools.cycle(NOISES))):
        typed = bytes([ord(key) | 128 * (number % 3 == 0)])
        if how == "whole":
            screen.type(noise + typed)
        else:
            trickle(screen, noise + typed)
        screen.until(lambda number=number: screen.lines() and len(logged()) > number)
    screen.wait_for_exactly(oracle.lines())
    assert "".join(oracle.keys[move] for move in logged()) == keys


@pytest.mark.parametrize("term", ["vt220", "xterm", "putty"])
@pytest.mark.in_process
def test_accents_on_a_console_make_no_move(console, term):
    screen, oracle = console(*QUICK, term=term).wait("Round"), GameOracle()
    trickle(screen, "\xf6\u0443\xf1".encode())
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
    assert len(logged()) == 1


@pytest.mark.in_process
def test_8_bit_keys_move(serial):
    screen, oracle = serial("--no-intro", "--seed", 2).wait("Round"), GameOracle(seed=2)
    screen.type(b"\x9bA\x8fq")
    oracle.play("n", "sw")
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_a_dropped_call_is_a_lost_line_and_loses_no_move(serial):
    screen = serial(*QUICK).wait("Round")
    screen.type("j\r\nNO CARRIER\r\n")
    assert screen.exit_status() == 1
    (line,) = screen.process.stderr.read().splitlines()
    assert f"lost {screen.port} (the modem says NO CARRIER)" in line
    assert logged() == ["stay"]


@pytest.mark.in_process
def test_reconnect_waits_in_silence_for_the_next_call(serial):
    screen, oracle = serial(*QUICK, "--reconnect"), GameOracle()
    screen.wait_for_exactly(oracle.lines())
    screen.type("\r\nNO CARRIER\r\n")
    assert "Waiting" in screen.process.stderr.readline()
    screen.screen.reset()
    screen.type("\r\nRING\r\nNMBR = 5551234\r\n\r\nCONNECT 2400\r\n" + oracle.step())
    screen.wait_for_exactly(oracle.lines())
    assert len(logged()) == 1


def test_the_wheel_makes_no_move_in_an_xterm(xterm_screens):
    xterm, oracle = xterm_screens("vt220"), GameOracle()
    xterm.garble(b"\x1b[?1007h")  # as most emulators have it
    xterm.start_console("cpm-robots", *QUICK).wait_for_exactly(oracle.lines())
    xterm.wheel(3)
    xterm.type(oracle.step())
    xterm.wait_for_exactly(oracle.lines())
    assert len(logged()) == 1


@pytest.mark.in_process
@pytest.mark.slow
def test_ctrl_c_does_not_wait_for_keys_typed_ahead(console):
    screen = console(*QUICK, "--level", 29).wait("Round")
    screen.type("a " * 500 + "\x03")
    assert screen.exit_status() == 0
    assert logged().count("hint") < 500


@pytest.mark.exhaustive
def test_a_flood_does_not_stop_the_drawing(serial):
    screen = serial(*QUICK, baud=19200).wait("#")
    os.set_blocking(screen.master, False)

    def drawn_in_a_flood():
        with contextlib.suppress(BlockingIOError):
            screen.type("e" * 4000)
        return screen.lines() == GameOracle().lines().on_line

    screen.until(drawn_in_a_flood)


@pytest.mark.in_process
def test_config_is_deaf_to_the_same_noise(screens):
    screen = screens()
    screen.start_beside(CONFIG, "--port", screen.port, "--baud", 115200).wait("(YES)?")
    trickle(screen, b"\xff\xfd\x03\r\nRING\r\n\xd1\x83\xee\x8d")
    screen.wait("(YES)? n\n").wait("COMMAND (").type("\r\nNO CARRIER\r\n")
    assert screen.exit_status() == 1


def test_detect_hears_8_bit_answers(xterm_screens):
    xterm = xterm_screens("vt220")
    xterm.garble(b"\x1b G")
    assert "as vt220 (DEC VT220)" in run(CONFIG, "detect", "--port", xterm.port).stdout


def test_config_fills_delays_while_learning_keys(screens):
    line = screens()
    answers = "line", line.port, "9600 none", "keys wy50", "y"
    line.start_beside(CONFIG).process.stdin.write("\n".join(answers) + "\n")
    line.process.stdin.flush()
    line.until(lambda: line.lines() and b"\x1b`9" + bytes(29) in line.received)


def test_detect_fills_delays_on_a_console_with_a_rate(screens):
    screen = screens()
    run("stty", "-F", screen.port, 9600, check=True)
    screen.start_console(CONFIG, "detect").wait("[adm3a]")
    assert b"\x1a\0" in screen.received


@pytest.mark.in_process
@pytest.mark.parametrize("options", [(), ("--emulate", "adm3a", "--baud", 115200)])
def test_a_paste_makes_no_move(console, options):
    screen = console(*QUICK, *options).wait("Round")
    assert b"\x1b[?2004h" in screen.received
    screen.type("\x1b[200~hk\rqy\x03\x1b[201~j\x03")
    assert screen.exit_status() == 0
    assert logged() == ["stay"]
    assert b"\x1b[?2004l" in screen.received
