"""Windows' console, as far as Wine has one."""

import json
from pathlib import Path

import pytest

from tests.support.oracle import GameOracle
from tests.support.screens import QUICK, PyteScreen
from tests.windows.environment import windows_path

HERE = Path(__file__).parent


class Tap(PyteScreen):
    """Keys go through Wine's console, and pyte reads the copy that tapped.py makes."""

    def __init__(self, console, copy):
        super().__init__(console.screen.lines, console.screen.columns)
        self.console, self.type, self._copy = console, console.type, copy

    def pump(self):
        self.console.pump()
        self.feed(self._copy.read_bytes()[len(self.received) :])


@pytest.fixture
def tapped(windows, screens, tmp_path):
    def start(*words, size=(24, 80)):
        copy = tmp_path / "copy"
        copy.write_bytes(b"")
        program = "python", windows_path(HERE / "tapped.py"), windows_path(copy)
        return Tap(windows.start_console(screens(*size), *program, *words), copy)

    return start


def test_a_round_is_played_by_keys_and_arrows_and_ctrl_c_leaves(tapped):
    screen, oracle = tapped(*QUICK), GameOracle()
    screen.wait_for_exactly(oracle.lines())
    keys = oracle.clear_level()
    arrows = {"n": "\x1b[A", "s": "\x1b[B", "e": "\x1b[C", "w": "\x1b[D"}
    typed = keys.translate({ord(oracle.keys[way]): arrow for way, arrow in arrows.items()})
    assert typed != keys
    screen.type(typed)
    screen.wait_for_exactly(oracle.lines())
    screen.type("\x03")  # Wine makes a signal of it, where Windows gives a key.
    assert screen.console.exit_status() == 0
    screen.until(lambda: screen.lines() and b"\x1b[?1049l" in screen.received[-40:])


def test_the_field_fills_the_window(tapped):
    tapped(*QUICK, size=(20, 60)).wait_for_exactly(GameOracle(size=(20, 60)).lines())


def test_modes_clicks_repeats_resizing_and_ctrl_c(windows, screens, tmp_path):
    result = tmp_path / "report.json"
    words = "python", windows_path(HERE / "console_probe.py"), windows_path(result)
    screen = windows.start_console(screens(30, 100), *words)
    assert screen.exit_status() == 0, screen.text()
    report = json.loads(result.read_text())
    keyboard, output = report["during"]
    assert keyboard & 0x247 == 0x200  # VT input, and no Ctrl-C, line editing, echo or Quick Edit
    assert output & 0xC == 0xC  # VT output, and a line feed that only goes down
    assert report["after"] == report["before"] != report["during"]
    assert (report["name"], report["size"]) == ("xterm-256color", [30, 100])
    assert report["click"] == [4, 11]
    assert [key for key in report["keys"] if key.isascii()] == ["up", "j", "j"]
    assert report["interrupted"]
    assert report["resized"] == ["resize", 20, 60]


def test_utf8_goes_both_ways_however_it_is_cut(windows, screens):
    program = """if True:
        from robots.crt.links.console import ConsoleLink
        link, typed = ConsoleLink(), b""
        for byte in f"\\u250c\\xf6 {link.utf8}".encode():
            link.send_all(bytes([byte]))
        while not typed.endswith(b"."):
            typed += link.receive(None)
        link.close()
        print(" got", typed.hex(), "and", input("? "))
    """
    screen = windows.start_console(screens(), "python", "-c", program).wait("┌ö True")
    screen.type("ñ.")
    screen.wait("?").type("a line\r")
    screen.wait("got c3b12e and a line")


def test_config_takes_turns_between_its_prompts_and_the_raw_console(windows, screens):
    screen = windows.start_console(screens(60, 80), "cpm-robots-config")
    screen.wait("Command (").type("copy vt52\r")
    screen.wait("name").type("mine\r")
    screen.wait("Maker").type("\r")
    screen.until(lambda: screen.text().count("Command (") == 2)
    screen.type("keys\r")
    screen.wait("Where is the terminal").type("here\r")
    screen.wait("all the same").type("y\r")
    screen.wait("arrow keys (").type("y\r")
    for way, key in (("up", "\x0b"), ("down", "\x0e"), ("left", "\x02"), ("right", "\x0c")):
        screen.wait(f"Press {way}").type(key)
    screen.wait("= FF")
