"""Real programs on the emulator: ncurses is judged by its own beliefs, and vttest by xterm."""

import os
import pty
import re
import select
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from bench.beliefs import first_fault
from bench.line_bytes import COMPARABLE, STAND_INS
from robots.crt import find
from robots.crt.describe.library import files
from robots.crt.describe.params import DELAY, Template
from robots.crt.describe.terminfo import system_entry, system_listing
from robots.crt.emulator import traits
from robots.crt.emulator.emulator import Emulator
from robots.crt.glyphs import LINE_DRAWING
from tests.support.screens import PATIENCE, end_process, need

# Each has an oddity: in its addresses, its repeats, its SGR, its eighth bit or its cookies.
SAMPLE = """
    aaa act4 annarbor4080 ansi.sys c108 cons25 d412-unix-sr dg210 dm2500 dm3045 hp2392
    ibmpc icl6404 prism2 qnx regent100 scoansi-new screen2 sun vt100-nav wy50-mc xterm-8bit
"""
# Their entries have a code that no [emulation] table can hold, as each file says.
USE_TERMINFO = ["aaa", "c100", "c108", "d800", "dm3045", "regent60", "vt132"]
COMPLETE = [path.stem for path in files() if path.stem not in USE_TERMINFO]
# ncurses goes wrong on these with or without terminfo: see cyb110's ed and sb2's il1.
FAULTY_ENTRIES = ("cyb110", "sb2")


@pytest.mark.parametrize("name", USE_TERMINFO)
@pytest.mark.exhaustive
def test_curses_on_the_bundled_terminals_that_use_terminfo(ncurses_term, name):
    assert first_fault(find(name)) is None


@pytest.mark.parametrize("name", [name for name in COMPLETE if name not in FAULTY_ENTRIES])
@pytest.mark.exhaustive_except("vt100", "adm3a", "hz1500", "tvi950", "wy60", "d200")
def test_curses_on_every_bundled_terminal_without_terminfo(ncurses_term, monkeypatch, name):
    """Only ncurses reads the entry. The emulator must not even ask for it."""
    monkeypatch.setattr(traits, "system_listing", pytest.fail)
    assert first_fault(find(name)) is None


@pytest.mark.exhaustive_except("ansi", "hp2622", "screen", "wy60")
@pytest.mark.parametrize("name", [n for n in COMPLETE if n in COMPARABLE and n not in STAND_INS])
def test_terminfo_would_add_nothing_to_a_bundled_terminal(ncurses_term, name):
    """This covers the strings that the curses program never sends, such as tsl and rs2."""
    description, strings = find(name), system_listing(name).strings
    emulators = Emulator(description), Emulator(replace(description, use_terminfo=True))
    for capability, string in strings.items():
        if capability[0] in "ku" or capability == "acsc" or re.search(rb"%[ls]", string):
            continue  # These are keys, replies, glyphs, and strings that take text.
        values = (0,) if capability == "tsl" else (2, 3)
        sent = Template(DELAY.sub(b"", string), 9 if b"%p" in string else 0).expand(*values)
        if capability == "tsl":
            sent += b"status" + strings["fsl"]
        for emulator in emulators:
            emulator.feed(description.template("address").expand(5, 7) + sent + b"q+\ttext")
        alone, helped = ((vars(each.frame), each.unknown_count) for each in emulators)
        assert alone == helped, capability


@pytest.mark.slow
def test_curses_on_a_copy_stored_before_descriptions_were_complete(ncurses_term):
    stored = Path(__file__).parents[2] / "samples/ce707e8/config/terminals/my-wy60.toml"
    assert first_fault(replace(find(str(stored)), name="wy60")) is None


@pytest.mark.parametrize("name", SAMPLE.split())
@pytest.mark.exhaustive_except("act4", "hp2392")
def test_curses_on_a_sample_of_terminfo(ncurses_term, name):
    assert first_fault(system_entry(name)) is None


def vttest_pages(emulator, choice):
    """The bytes of each page of one of vttest's menu items, once the emulator has had them."""
    master, slave = pty.openpty()
    words = [need("setsid"), "--ctty", need("vttest"), "24x80.132"]  # It opens /dev/tty.
    program = subprocess.Popen(words, stdin=slave, stdout=slave)

    def page():
        sent = b""
        while not sent.rstrip().endswith((b"Push <RETURN>", b"):")):
            assert select.select([master], [], [], PATIENCE)[0], sent[-200:]
            more = os.read(master, 65536)
            emulator.feed(more)
            os.write(master, emulator.take_replies())
            sent += more
        return sent

    try:
        yield page()
        os.write(master, b"%d\r" % choice)
        while b"Enter choice number" not in (sent := page()):
            yield sent
            os.write(master, b"\r")
    finally:
        end_process(program)
        os.close(master)
        os.close(slave)


def as_xterm_prints(line):
    """Its printer shows line drawing as the letters that were sent."""
    return line.translate({ord(glyph): letter for letter, glyph in LINE_DRAWING.items()}).rstrip()


@pytest.mark.parametrize(
    ("choice", "count"), [(1, 6), (2, 15), (8, 14)], ids=["cursor", "screen", "vt102"]
)
def test_vttest_looks_as_on_xterm(xterm_screens, choice, count):
    xterm, emulator, pages = xterm_screens("vt102"), Emulator(find("vt102")), 0
    widths = set()
    for sent in vttest_pages(emulator, choice):
        xterm.garble(sent)
        widths.add(emulator.size[1])
        ours = [as_xterm_prints(line) for line in emulator.frame.lines()]

        def differences(ours=ours):
            theirs = [line.rstrip() for line in xterm.lines()]
            pairs = zip(ours, theirs, strict=False)
            # We space out a double-width row.
            half = emulator.size[1] // 2
            return [(a, b) for a, b in pairs if a not in (b, " ".join(b[:half]).rstrip())]

        xterm.until(lambda: not differences(), lambda: str(differences()))
        pages += 1
    assert (pages - 1, widths) == (count, {80, 132})
