"""The menu resets the emulated terminal, whatever state noise has left it in."""

import random

import pytest

from robots.crt import find
from robots.crt.describe.library import files
from robots.crt.emulator.emulator import Emulator
from tests.crt.emulator.test_emulator_fuzz import noise
from tests.support.programs import MENU, shell


def test_line_drawing_132_columns_and_an_unfinished_string_are_ended(term):
    script = r"printf '\033[?3hkept\016\033)0qqq\033P'; read a; echo plain $(stty size); cat"
    screen = term("--emulate", "vt220", *shell(script)).wait("kept───")
    screen.type(MENU + "x")
    screen.wait("is reset").type("\r")
    screen.wait("plain 24 80")
    assert "kept" not in screen.text()
    screen.type(MENU + "b")
    screen.wait("kept───")


def state(emulator):
    frame = emulator.snapshot(room=100)
    rows = [frame.row(number) for number in range(frame.rows)]
    return rows, frame.cursor, frame.cursor_hidden, emulator.modes, emulator.take_replies()


@pytest.mark.parametrize("name", [path.stem for path in files()])
@pytest.mark.exhaustive_except("vt220", "tvi950")
def test_after_a_reset_it_behaves_as_a_new_one(name):
    description, dice = find(name), random.Random(name)
    used = Emulator(description)
    for _ in range(6):
        data = noise(description, dice, 300)
        used.feed(data[: dice.randrange(len(data))])
        state(used)
        used.reset()
        new = Emulator(description)
        for piece in (b"", b"\x1b[3bplain\ttext\r\n", noise(description, dice, 30)):
            used.feed(piece)
            new.feed(piece)
            assert state(used) == state(new)
