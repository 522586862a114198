"""ROBOTS on a console and on a serial terminal."""

import os
import re
import signal
import termios

import pytest

from robots.crt import find
from robots.crt.emulator.emulator import Emulator
from tests.support.oracle import GameOracle
from tests.support.screens import BIN, QUICK, run


def win_then_lose(screen, oracle):
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.clear_level())
    screen.wait("Round cleared!").wait("Score 10")
    screen.type("hk")  # A stray move does nothing here.
    screen.type(oracle.play("next"))
    screen.wait_for_exactly(oracle.lines())
    assert screen.text().count("%") == 3
    screen.type(oracle.die())
    screen.wait_for_exactly(oracle.lines())
    assert "X" in screen.text()
    screen.type("\r")
    screen.wait("Play again?").wait("ann")


@pytest.mark.exhaustive_except("size0")
@pytest.mark.parametrize("size", [(24, 80), (50, 132), (12, 32)])
def test_a_round_is_won_and_a_game_lost_in_tmux(tmux_screens, size):
    screen = tmux_screens(*size).start_console("cpm-robots", *QUICK)
    oracle = GameOracle(size=size)
    screen.wait_for_exactly(oracle.lines())
    assert screen.lines()[0] == screen.lines()[-2] == "#" * (size[1] - 1)
    screen.type(oracle.clear_level())
    screen.wait("cleared!")
    screen.type(oracle.play("next") + oracle.die())
    screen.wait("You died")
    screen.type("\ry")
    screen.wait_for_exactly(GameOracle(seed=2, size=size).lines())
    screen.type("qy")
    assert screen.exit_status() == 0


@pytest.mark.parametrize("model", ["vt100", "vt52"])
@pytest.mark.exhaustive_except("vt100")
def test_config_then_serial_play_on_a_real_xterm(xterm_screens, model):
    screen, oracle = xterm_screens(model), GameOracle()
    assert (
        run("cpm-robots-config", "use", model, "--port", screen.port, "--baud", 9600).returncode
        == 0
    )
    screen.start_beside("cpm-robots", "--serial", *QUICK)
    win_then_lose(screen, oracle)
    screen.type("y")
    oracle = GameOracle(seed=2)
    screen.wait_for_exactly(oracle.lines())
    screen.press("Up", "KP_Left")
    oracle.play("n", "w")
    screen.wait_for_exactly(oracle.lines())
    half_sequence = (
        b"\x1bF\x1bY#" if model == "vt52" else b"\x1b[5;9r\x1b[?6h\x1b(0\x1b[20h\x1b[7m\x1b[1;"
    )
    screen.garble(b"GARBAGE\n\n\nGARBAGE" + half_sequence)
    screen.wait("GARBAGE")
    screen.press("ctrl+r")
    screen.wait_for_exactly(oracle.lines())
    screen.press("ctrl+c")
    assert screen.exit_status() == 0
    assert f"Showing on {screen.port} at 9600 baud" in screen.process.stdout.read()


@pytest.mark.parametrize("key", ["\x12", "r", "R"])
@pytest.mark.in_process
def test_redraw_restores_a_garbled_screen(anywhere, key):
    screen, oracle = anywhere(*QUICK), GameOracle()
    screen.wait_for_exactly(oracle.lines())
    screen.garble(b"\x1b[3;3HGARBAGE\x1b[4;9r\x1b[?6h\x1b[31;7mMORE\x1b[2")
    screen.wait("GARBAGE")
    screen.type(key)
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_instructions_come_first_and_are_paged(console):
    screen = console("--seed", 1, size=(12, 32)).wait("(1/3)")
    screen.type("\r\r")
    screen.wait("Ctrl-R").wait("Press Return to go on")
    screen.type("\r")
    screen.wait_for_exactly(GameOracle(size=(12, 32)).lines())


@pytest.mark.in_process
def test_help_and_the_menu_give_the_field_back(anywhere):
    screen, oracle = anywhere(*QUICK).wait("Round"), GameOracle()
    screen.type(oracle.step() + "?")
    screen.wait("You ($) are shut in")
    screen.type("\ro")
    screen.wait("Ricochet Robots")
    screen.type("qqn")
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.parametrize(
    "keys",
    [
        "yuihjkbnm",
        "YUIHJKBNM",
        "789456123",
        "\x1bOw\x1bOx\x1bOy\x1bOt\x1bOu\x1bOv\x1bOq\x1bOr\x1bOs",
        "\x1b[H\x1b[A\x1b[5~\x1b[D\x1b[E\x1b[C\x1b[F\x1b[B\x1b[6~",
    ],
)
@pytest.mark.in_process
def test_every_key_set_moves_alike(console, keys):
    screen, oracle = console("--no-intro", "--seed", 2).wait("Round"), GameOracle(seed=2)
    screen.type(keys)
    oracle.play("nw", "n", "ne", "w", "stay", "e", "sw", "s", "se")
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_space_relocates_only_before_the_first_move(console):
    screen, oracle = console(*QUICK).wait("Round"), GameOracle()
    screen.type("  j ")
    oracle.play("relocate", "relocate", "stay", "stay")
    screen.wait_for_exactly(oracle.lines())
    screen.until(lambda: screen.cursor() == oracle.frame().cursor)


@pytest.mark.in_process
def test_resizing_never_loses_the_round(console):
    screen, oracle = console(*QUICK).wait("Round"), GameOracle()
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
    screen.resize(10, 30)
    screen.wait("Too small").wait("24x79")
    oracle.size = 30, 100
    screen.resize(*oracle.size)
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_colour_and_no_color(console):
    colours = []
    for env in ({}, {"NO_COLOR": "1"}):
        screen = console(*QUICK, env=env)
        screen.wait_for_exactly(GameOracle().lines())
        cells = [cell for row in screen.screen.buffer.values() for cell in row.values()]
        colours.append({(c.data, c.fg, c.bg) for c in cells})
    grounds = {char: ground for char, _, ground in colours[0]}
    assert (grounds["%"], grounds["$"]) == ("ff5f5f", "5fd75f")  # red and green
    assert {colour for _, *pair in colours[1] for colour in pair} == {"default"}


@pytest.mark.in_process
def test_start_up_sends_no_query(console):
    sent = console(*QUICK).wait("Round").received
    assert not re.search(rb"\x1b(Z|P|\]|\[[>=?0-9;$]*[cnpqt])|\x05", sent)


@pytest.mark.parametrize("name", ["vt52", "adm3a", "hz1510", "d200"])
@pytest.mark.in_process
@pytest.mark.slow
def test_a_serial_login_with_no_size(screens, name):
    screen, oracle, description = screens(), GameOracle(), find(name)
    screen.set_size(0, 0)
    screen.start_console("cpm-robots", *QUICK, term=name)

    def shown():
        screen.pump()
        emulator = Emulator(description)
        emulator.feed(screen.received)
        return emulator.frame.lines()

    screen.until(lambda: shown() == oracle.lines())
    screen.type(description.keys.get("down", (b"2",))[0])  # ^Z on the d200
    oracle.play("s")
    screen.until(lambda: shown() == oracle.lines())
    assert b"\x1b[" not in screen.received


@pytest.mark.parametrize(
    ("way", "status"),
    [
        ("\x03", 0),
        ("qy", 0),
        (signal.SIGINT, 0),
        (signal.SIGTERM, 143),
        (signal.SIGHUP, 129),
        (signal.SIGQUIT, 131),
    ],
)
def test_the_terminal_is_restored_on_every_way_out(screens, way, status):
    screen = screens()
    modes = termios.tcgetattr(screen.slave)
    screen.start_console("cpm-robots", "cyleth", *QUICK).wait("Teleport")
    screen.type(way) if isinstance(way, str) else screen.process.send_signal(way)
    assert screen.exit_status() == status
    screen.pump()
    assert termios.tcgetattr(screen.slave) == modes
    assert screen.received.endswith(b"\x1b[?1049l")
    assert screen.received.count(b"1006h") == screen.received.count(b"1006l") == 1


def test_a_closed_window_leaves_the_game_saved(console):
    screen, oracle = console(*QUICK).wait("Round"), GameOracle()
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())
    screen.hang_up()
    assert screen.exit_status() in (1, 129)
    console("resume").wait_for_exactly(oracle.lines())


def test_ctrl_z_and_fg(tmux_screens):
    screen, oracle = tmux_screens().start_console("bash", "--norc"), GameOracle()
    screen.type(f"{BIN}/cpm-robots --no-intro --seed 1\r")
    screen.wait_for_exactly(oracle.lines())
    screen.type("\x1a")
    screen.wait("Stopped")
    screen.type("echo $((6*7))\r")
    screen.wait("42")
    screen.type("fg\r")
    screen.wait_for_exactly(oracle.lines())
    screen.type(oracle.step())
    screen.wait_for_exactly(oracle.lines())


@pytest.mark.in_process
def test_configuring_a_port_leaves_the_console_alone(console, screens):
    run("cpm-robots-config", "use", "adm3a", "--port", screens().port, check=True)
    console(*QUICK).wait_for_exactly(GameOracle().lines())


@pytest.mark.in_process
def test_the_description_saved_for_this_term_is_used(console):
    run("cpm-robots-config", "use", "vt100", env={"TERM": "oddterm"}, check=True)
    console(*QUICK, term="oddterm").wait_for_exactly(GameOracle().lines())


@pytest.mark.in_process
def test_blessed_is_the_last_resort(console):
    env = {"PATH": os.devnull, "NO_COLOR": "1"}
    console(*QUICK, term="alacritty", env=env).wait_for_exactly(GameOracle().lines())
