"""Whatever is answered, the dialogue goes on, and what it stores loads."""

import random

import pytest

from robots.crt.describe.description_file import load
from robots.crt.stored import settings
from robots.crt.stored.folders import terminals_folder
from robots_config.dialogue.command_loop import CommandLoop
from robots_config.dialogue.prompter import Prompter

ANSWERS = [
    *(
        "create",
        "copy vt52",
        "edit",
        "edit hz1500",
        "keys",
        "save",
        "show",
        "delete",
        "line",
        "pick",
    ),
    *(
        "import",
        "test",
        "search",
        "back",
        "?",
        "none",
        "y",
        "n",
        "vt100",
        "mine",
        "ESC Y",
        "^Z",
        "~",
    ),
    *(
        "0",
        "24",
        "99999",
        "²",
        "%",
        "$<9999>",
        "%p1%d%p2%d",
        "column",
        "dec",
        "é\x1b[2J",
        "\0",
        "x" * 300,
    ),
    *("new", "new adm3a", "edit bold", "insert_on = ESC q", "region", "1B 3D", "all", "more"),
    *("lines", "forget", "name", "where", "here", "emulator", "quick", "80x24", "graphics_on"),
    *("add", "codes", "delays", "ESC Y r c", "ESC [ 5 ; 10 H"),
    *[""] * 25,
]


class RandomPrompter(Prompter):
    """Gives 400 random answers, and records what is printed."""

    def __init__(self, seed):
        self.answers = random.Random(seed).choices(ANSWERS, k=400)
        self.written = ""

    def _write(self, text):
        self.written += text

    def _read_line(self):
        if not self.answers:
            raise EOFError
        return self.answers.pop()


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(10))
def test_random_answers(seed):
    prompter = RandomPrompter(seed)
    with pytest.raises(EOFError):
        while True:
            CommandLoop(prompter).run()
    assert prompter.written.replace("\n", "").isprintable()
    stored = {load(path).name for path in terminals_folder().glob("*.toml")}
    for name in {*stored, *settings.load().consoles.values()}:
        assert settings.find_terminal(name).name == name
