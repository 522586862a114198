"""Every capability of the installed terminfo entry for xterm-256color, as tput expands it."""

import re
import subprocess
from pathlib import Path

import pytest

from robots.crt import Style
from robots.crt.describe.terminfo import system_listing
from robots.crt.draw.frame import CursorLook
from robots.crt.draw.style import Rgb
from robots.crt.emulator.emulator import Emulator, modern_description
from tests.crt.emulator.test_emulator_keys import presses
from tests.support.screens import need

NAME = "xterm-256color"
# A script is capabilities with their arguments, and text in quotes, joined by commas.
# These are run in the middle of a full screen, and a real xterm says what must result.
TEXT_SCRIPTS = """
    cbt | clear | cr | csr 3 8,cup 8 0,ind | cub 3 | cub1 | cud 3 | cud1 | cuf 3 | cuf1 | cuu 3
    cuu1 | dch 3 | dch1 | dl 3 | dl1 | ech 3 | ed | el | el1 | home | hpa 3 | ht | vpa 3 | ich 3
    tbc,hts,cr,ht | il 3 | il1 | indn 3 | rin 3 | nel | sc,home,rc | rep 65 9 | home,ri
    smir,"in",rmir | rmam,hpa 78,"edge",smam,"wrap" | smcup,"alt" | smcup,"alt",rmcup
    meml,indn 2 | meml,memu,indn 2 | smir,is2 | smir,rs2 | rs1 | smglr 5 20,cup 2 18,"margin"
    smglp 5,cup 2 77,"margin" | smgrp 20,cup 2 18,"margin" | smglr 5 20,mgc,cup 2 18,"margin"
    mc5,"printed",mc4
"""
STYLES = {
    "bold": Style.BOLD, "dim": Style.DIM, "blink": Style.BLINK, "rev": Style.REVERSE,
    "smso": Style.REVERSE, "smul": Style.UNDERLINE, "sitm": Style.ITALIC, "smxx": Style.STRIKE,
    "smso,rmso": 0, "smul,rmul": 0, "sitm,ritm": 0, "smxx,rmxx": 0, "bold,sitm,smxx,sgr0": 0,
    "setaf 200": Style.colour(200), "setab 9": Style.background(Style.colour(9)),
    "setaf 1,setab 2,op": 0, "sgr 0 1 0 0 0 1 0 0 0": Style.UNDERLINE | Style.BOLD,
    "initc 1 0 1000 0,setaf 1": Style.rgb(0, 255, 0), "initc 1 0 1000 0,oc,setaf 1": Style.RED,
}  # fmt: skip
LOOKS = {
    "Ss 6": CursorLook(6), "Ss 6,cvvis": CursorLook(5), "cvvis": CursorLook(1),
    "cvvis,cnorm": CursorLook(), "Cs red": CursorLook(0, Rgb(255, 0, 0)),
    "Cs #123456,Cr": CursorLook(), "Ss 4,Cs red,rs1": CursorLook(),
}  # fmt: skip
PASTE, CLICK = b"\x1b[200~a\x1b[201~", b"\x1b[<0;3;4M\x1b[<0;3;4m"
FOCUS = b"\x1b[I\x1b[O"
# What is typed on the real terminal, and what the program then gets.
INPUT = {
    "BE": (PASTE, PASTE), "BE,BD": (PASTE, b"a"), "XM 1": (CLICK, CLICK), "XM 1,XM 0": (CLICK, b""),
    "fe": (FOCUS, FOCUS), "fe,fd": (FOCUS, b""), "smkx,rmkx": (b"\x1bOA\x1bOk", b"\x1b[A+"),
}  # fmt: skip
ANSWERS = {"u7": rb"\x1b\[1;1R", "u9": rb"\x1b\[\?[0-9;]+c", "RV": rb"\x1b\[>[0-9;]+c"}
ANSWERS["XR"] = rb"\x1bP>\|[ -~]+\x1b\\"
NOT_OBEYED = ["Ms c aGk=", "smm", "rmm", "mc0"]
# These give the form of what the tests above read, or are in `test_the_rest`.
OTHERS = "u6 u8 xm PS PE rv xr bel civis invis smacs rmacs acsc flash E3 Se"
FLAGS = "OTbs am bce ccc km mc5i mir msgr npc xenl AX XF XT colors cols it lines pairs"


@pytest.fixture(scope="module")
def entry():
    return system_listing(NAME)


def names_in(script):
    return {step.split()[0] for step in script.split(",") if step[0] != '"'}


def text_scripts():
    return [script.strip() for script in re.split(r"[|\n]", TEXT_SCRIPTS.strip())]


@pytest.fixture(scope="module")
def expand(entry):
    def step_bytes(step):
        name, *arguments = step.split()
        if step[0] == '"':
            return step.strip('"').encode()
        if not arguments:
            return entry.strings[name]
        words = [need("tput"), "-T", NAME, name, *arguments]
        return subprocess.run(words, capture_output=True, check=True).stdout

    return lambda script: b"".join(map(step_bytes, script.split(",")))


@pytest.fixture
def after(entry, expand):
    def run(script):
        if lacking := names_in(script) - entry.strings.keys():
            pytest.skip(f"this ncurses is too old to have {lacking}")
        emulator = Emulator(modern_description())
        emulator.feed(expand(script))
        assert emulator.unknown_count == 0 or script.startswith("Ms")
        return emulator

    return run


def typed(emulator, data):
    return b"".join(map(emulator.keyboard.encode, presses(NAME, data)))


def test_no_capability_is_left_out(entry):
    scripts = [*text_scripts(), *STYLES, *LOOKS, *INPUT, *ANSWERS, *NOT_OBEYED]
    known = set(f"{OTHERS} {FLAGS}".split()).union(*map(names_in, scripts))
    strings = {name for name in entry.strings if not name.startswith("k")}
    assert strings | entry.numbers.keys() <= known


def test_text_is_as_in_a_real_xterm(xterm_screens, entry, expand):
    xterm, emulator = xterm_screens("vt420"), Emulator(modern_description())
    rows = (b"\x1b[%dH%s" % (n, b"%02d-abcdefg" % n * 7) for n in range(1, 25))
    # Mode 40 is off in an xterm as installed, but the fixture's starts with it on.
    start = b"\x1bc\x1b[?40l" + b"".join(rows) + b"\x1b[6;14H"
    for script in text_scripts():
        if names_in(script) <= entry.strings.keys():
            data = start + expand(script) + b"*"
            emulator.feed(data)
            if "mc5" in script:  # The test reads xterm's screen through its printer.
                data = start + b"*"
            xterm.garble(data)
            xterm.wait_for_exactly(emulator.snapshot().lines())
    assert emulator.unknown_count == 0


@pytest.mark.parametrize("script", STYLES)
def test_styles(after, script):
    assert after(script + ',"x"').snapshot().cell(0, 0) == ("x", STYLES[script])


@pytest.mark.parametrize("script", LOOKS)
def test_the_cursors_look(after, script):
    assert after(script).snapshot().cursor_look == LOOKS[script]


@pytest.mark.parametrize("script", INPUT)
def test_input_modes(after, script):
    assert typed(after(script), INPUT[script][0]) == INPUT[script][1]


@pytest.mark.parametrize("script", ANSWERS)
def test_answers(after, script):
    assert re.fullmatch(ANSWERS[script], after(script).take_replies())


@pytest.mark.slow
def test_every_key_reaches_the_program(after, entry):
    emulator = after('smkx,"\x1b[?1004h"')
    keys = {name: code for name, code in entry.strings.items() if name[0] == "k"}
    del keys["kmous"]  # It is only the start of a report.
    if "kPrint" in keys:  # Its code is F13 on a VT220, as the manual says.
        assert typed(emulator, keys.pop("kPrint")) == keys["kf13"]
    assert len(keys) > 150
    assert {name: typed(emulator, code) for name, code in keys.items()} == keys


@pytest.mark.parametrize("script", NOT_OBEYED)
def test_what_is_not_obeyed_does_nothing_and_is_in_the_manual(after, script):
    emulator = after(script)
    assert emulator.snapshot().same_as(after("sgr0").snapshot())
    assert (emulator.take_replies(), typed(emulator, b"\x1bx")) == (b"", b"\x1bx")
    manual = Path(__file__).parents[3] / "docs" / "emulator.md"
    assert f"`{script.split()[0]}`" in manual.read_text()


def test_the_rest(after, entry):
    assert after("bel").snapshot().bell
    assert after("civis").snapshot().cursor_hidden
    assert not after("civis,cnorm").snapshot().cursor_hidden
    assert after("Ss 5,Se").snapshot().cursor_look.shape in (0, 2)  # Older entries have a block.
    assert after('invis,"x",sgr0,smacs,"q",rmacs,"q"').snapshot().lines()[0].startswith(" ─q")
    assert after("setab 4,el").snapshot().cell(0, 9).style == Style.background(Style.BLUE)
    assert after('"x",cup 23 0,ind').scrollback
    assert not after('"x",cup 23 0,ind,E3').scrollback
    emulator = after("sgr0")
    halves = re.split(rb"\$<.*?>", entry.strings["flash"])
    for half, style in zip(halves, (Style.REVERSE, Style.PLAIN), strict=True):
        emulator.feed(half)
        assert emulator.snapshot().cell(0, 0).style == style


@pytest.mark.slow
def test_printing_does_not_depend_on_where_reads_are_cut():
    data = b"a\x1b[5ilost\x1b[2J\x1b[4ib\x1b[5i\x1b[4ic\x1b[5ilost"
    for size in range(1, len(data) + 1):
        emulator = Emulator(modern_description())
        for at in range(0, len(data), size):
            emulator.feed(data[at : at + size])
        assert emulator.snapshot().lines()[0].rstrip() == "abc"
    emulator.feed(b"\x1bcback")
    assert emulator.snapshot().lines()[0].rstrip() == "back"
