"""Real programs on the emulator: ncurses is judged by its own beliefs, and vttest by xterm."""

import os
import pty
import select
import subprocess

import pytest

from bench.beliefs import first_fault
from robots.crt import find
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import system_entry
from robots.crt.draw.glyphs import LINE_DRAWING
from robots.emulator.emulator import Emulator
from tests.support.screens import PATIENCE, end_process, need

# Each has an oddity: in its addresses, its repeats, its SGR, its eighth bit or its cookies.
SAMPLE = """
    aaa act4 annarbor4080 ansi.sys c108 cons25 d412-unix-sr dg210 dm2500 dm3045 hp2392
    ibmpc icl6404 prism2 qnx regent100 scoansi-new screen2 sun vt100-nav wy50-mc xterm-8bit
"""


@pytest.mark.parametrize("name", [path.stem for path in files()])
@pytest.mark.exhaustive_except("vt100", "adm3a", "hz1500", "tvi950", "wy60", "d200")
def test_curses_on_every_bundled_terminal(ncurses_term, name):
    assert first_fault(find(name)) is None


@pytest.mark.parametrize("name", SAMPLE.split())
@pytest.mark.exhaustive_except("act4", "hp2392")
def test_curses_on_a_sample_of_terminfo(ncurses_term, name):
    assert first_fault(system_entry(name)) is None


def vttest_pages(emulator, choice):
    """The bytes of each page of one of vttest's menu items, once the emulator has had them."""
    master, slave = pty.openpty()
    words = [need("setsid"), "--ctty", need("vttest"), "24x80.80"]  # It opens /dev/tty.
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
    for sent in vttest_pages(emulator, choice):
        # We have no 132 columns, so xterm must not have them.
        xterm.garble(sent.replace(b"\x1b[?3h", b"\x1b[?3l"))
        ours = [as_xterm_prints(line) for line in emulator.frame.lines()]

        def differences(ours=ours):
            theirs = [line.rstrip() for line in xterm.lines()]
            pairs = zip(ours, theirs, strict=False)
            # We space out a double-width row.
            return [(a, b) for a, b in pairs if a not in (b, " ".join(b[:40]).rstrip())]

        xterm.until(lambda: not differences(), lambda: str(differences()))
        pages += 1
    assert pages - 1 == count
