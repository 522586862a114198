from dataclasses import replace

import pytest

from bench import ncurses_peer
from bench.frames import round_frames
from bench.line_bytes import COMPARABLE, STAND_INS, unstyled
from robots.crt import find, update
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import system_entry
from robots.crt.draw.controls import Controls
from robots.crt.emulator.emulator import Emulator
from tests.support.frames import sequence
from tests.support.screens import run

# What ncurses could use but a description does not hold.
UNDESCRIBED = "ich ich1 dch dch1 smir rmir ech el1 rep ht cbt ll ed csr il il1 dl dl1 bw smam rmam"
NAMES = [path.stem for path in files()]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.exhaustive_except("vt100", "adm3a", "hz1500", "tvi950", "wy60", "d200")
def test_our_bytes_draw_any_frame(name):
    description = find(name)
    emulator, shown = Emulator(description), None
    for frame in sequence(len(name), description.rows, description.columns):
        emulator.feed(update(description, shown, frame, 9600))
        wanted = Controls(description).showable(frame)
        assert (emulator.frame.lines(), emulator.frame.cursor) == (wanted.lines(), wanted.cursor)
        shown = frame


@pytest.mark.parametrize("name", [name for name in COMPARABLE if name not in STAND_INS])
@pytest.mark.exhaustive_except("vt100", "adm3a", "hz1500", "tvi950", "wy60", "d200")
def test_it_shows_what_ncurses_draws(ncurses_term, tmp_path, name):
    source = tmp_path / "source"
    source.write_text(f"peer|a peer,\n\t{'@, '.join(UNDESCRIBED.split())}@, use={name},\n")
    run("tic", "-o", tmp_path, source, check=True)
    description = system_entry(name)
    frames = []
    for coloured in round_frames(description.rows, description.columns, 9, 0, turns=4):
        frames.append(unstyled(coloured))
    emulator = Emulator(description)
    for frame, data in zip(frames, ncurses_peer.draw("peer", frames, tmp_path), strict=True):
        emulator.feed(data)
        assert (emulator.frame.lines(), emulator.frame.cursor) == (frame.lines(), frame.cursor)


@pytest.mark.parametrize("model", ["vt52", "vt100"])
def test_it_agrees_with_xterm(xterm_screens, model):
    # Unlike the real one, xterm's VT52 wraps.
    description, xterm = (
        replace(find(model), auto_wrap=True, delayed_wrap=True),
        xterm_screens(model),
    )
    emulator, shown = Emulator(description), None
    for frame in sequence(7, 24, 80):
        data = update(description, shown, frame, 9600)
        emulator.feed(data)
        xterm.garble(data)
        xterm.wait_for_exactly(emulator.frame.lines())
        shown = frame
    past_the_edges = description.template("address").expand(22, 75) + b"0123456789\r\n\n\nend\b\bX"
    emulator.feed(past_the_edges)
    xterm.garble(past_the_edges)
    xterm.wait_for_exactly(emulator.frame.lines())


def test_an_adm3a_scrolls_from_its_last_cell_and_may_lack_lower_case():
    emulator = Emulator(replace(find("adm3a"), lower_case=False))
    emulator.feed(b"top\x1b=7nab")
    assert [line.strip() for line in emulator.frame.lines()] == [""] * 22 + ["AB", ""]
