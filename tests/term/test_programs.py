"""less, vim and dialog show under cpm-robots-term what they show when run directly in tmux."""

import contextlib
import os
import re
from pathlib import Path

import pytest

from robots.crt import find
from robots.crt.describe.library import files, find_file
from robots.crt.stored.folders import terminals_folder
from tests.support.programs import shell
from tests.support.screens import Tmux, need

SCRIPT = """
LC_ALL=C; export LC_ALL; unset LINES COLUMNS LESS LESSOPEN
less -d $REPAINT -Ps'at line %lt' text
vim -u NONE -i NONE -n -N --cmd 'set noesckeys shortmess+=F noshowmode fillchars=eob:-' text
dialog --ascii-lines --no-shadow --title Pick --menu 'Which one?' 12 36 4 \
    a Apple b Berry c Cherry d Damson e Elder f Fig 2>choice
clear; echo "chose $(cat choice)"; cat
"""
# The keys, in capitals as some terminals have no others, and a pattern for their last effect.
STEPS = [
    ("", r"at line 1$"),
    ("40GJJJKK", r"at line 41$"),
    ("Q", r"\A1 the(?!.*at line)"),
    ("\x05\x05\x05" "3G5GV7GDONEW\x1b9GI<IN>\x1b10G0WW5X12GAEND\x1b", r"END$"),
    ("ZQ", r"Cancel"),
    ("F", r"Fig"),
    ("\r", r"chose f"),
]  # fmt: skip
WORDS = ["the", "quick", "brown", "fox", "jumps", "over", "a", "lazy", "dog"]


def write_text(folder):
    rows = (f"{n} {' '.join(WORDS[: 2 + n * 5 % 7])}\n" for n in range(1, 200))
    (folder / "text").write_text("".join(rows))


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """For a size, tmux's screen after each step."""
    for tool in ("less", "vim", "dialog", "tic"):
        need(tool)
    folder, known = tmp_path_factory.mktemp("t"), {}
    write_text(folder)

    def settled(screen, pattern):
        def look():
            first = screen.text()
            return re.search(pattern, first, re.M | re.S) and first == screen.text() and first

        return screen.until(look)

    def screens_for(size):
        if size not in known:
            with contextlib.closing(Tmux(folder, *size)) as screen:
                screen.start_console("sh", "-c", f"cd {folder}\n{SCRIPT}")
                known[size] = []
                for keys, pattern in STEPS:
                    if keys:
                        screen.type(keys)
                    known[size].append(settled(screen, pattern))
        return known[size]

    return screens_for


def follow(screen, wanted_screens, simplified):
    def alike(text):
        # dialog's arrows, as in "v(+)", are whatever the terminal's line-drawing set has.
        return simplified(re.sub(r".(?=\([+-]\))", "?", text))

    for (keys, _), wanted in zip(STEPS, wanted_screens, strict=True):
        if keys:
            screen.type(keys)
        screen.until(
            lambda wanted=wanted: alike(screen.text()) == alike(wanted),
            lambda wanted=wanted: f"{screen.text()}\nis not\n{wanted}",
        )


# At over half a second each, these are left to the curses program of test_emulator_programs.py.
# All have passed here but dm3025 and sb2.
NOT_SWEPT = """
    aaa act4 adm2 adm42 aj510 ampex80 bantam c108 cdc456 compucolor2 cromemco3102 cyb110 cyb83
    d800 dm1520 dm3025 dm3045 dm80 fox h19-a hz1520 hz1552 i100 i400 isc8001 microb mime2a-s
    mime2a mime3ax netx owl regent20 regent60 sb2 sun swtp t1061 t3800 tab132 vi200 vi550 vt132
    vucom4 xitex xt52 zen30
"""


@pytest.mark.parametrize("name", [p.stem for p in files() if p.stem not in NOT_SWEPT.split()])
@pytest.mark.exhaustive_except("vt100", "adm3a", "tvi950")
def test_under_bundled_terminals(term, expected, name):
    emulated = find(name)
    size = emulated.rows, emulated.columns
    write_text(Path())

    def alike(text):
        # An attribute that takes a cell shows as a blank, and moves what follows it.
        text = text.replace(" ", "") if emulated.attribute_cells else text
        return text if emulated.lower_case else text.upper().replace("|", "\\")

    wanted = expected(size)
    # With no way to erase a row, less leaves text behind its prompt when it scrolls backwards.
    env = {} if "erase_line" in emulated.output else {"REPAINT": "-h0"}
    screen = term("--emulate", name, *shell(SCRIPT), size=size, env=env)
    screen.wait(emulated.title).type("\x1d\r")  # which ends the caption
    follow(screen, wanted, alike)


@pytest.mark.parametrize("options", [(), ("--emulate", "tvi950")], ids=["modern", "tvi950"])
@pytest.mark.exhaustive_except("tvi950")
def test_on_xterm_as_a_vt52_over_a_port(xterm_screens, expected, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write_text(tmp_path)
    wanted, screen = expected((24, 80)), xterm_screens("vt52")
    line = "--port", screen.port, "--baud", 38400, "--terminal", "vt52"
    screen.start_beside("cpm-robots-term", *options, *line, *shell(SCRIPT))
    screen.type = lambda keys: os.write(screen.master, keys.encode())

    def alike(text):
        # A VT52 shows dialog's selection by markers in blank cells.
        text = re.sub(r"[ >]([a-f]  [A-Z][a-z]+)[ <]", r" \1 ", text).replace("*", " ")
        return re.sub("[ <>]", "", text) if options else text

    follow(screen, wanted, alike)


def test_the_users_own_description_gets_an_entry_that_is_gone_afterwards(term):
    need("tic")
    own = terminals_folder() / "vt52.toml"
    own.parent.mkdir(parents=True)
    own.write_text(find_file("vt52").read_text().replace(r"\EY", r"\Ey"))
    script = "echo $TERMINFO > folder; tput cup 3 5; echo here; read key"
    screen = term("--emulate", "vt52", *shell(script)).wait("here")
    assert screen.lines()[3].startswith("     here")
    screen.type("\r")
    assert screen.exit_status() == 0
    folder = Path("folder").read_text().strip()
    assert folder and not os.path.exists(folder)
