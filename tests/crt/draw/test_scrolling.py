"""Scrolling, inserting, deleting and erasing: right in pyte, xterm and a VT100, and cheap."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robots.crt import Frame, Style, find, update
from robots.crt.describe.library import files
from robots.crt.draw.controls import Controls
from robots.crt.draw.planner import plan, update_with
from robots.crt.draw.steps import BelievedScreen
from robots.crt.emulator.emulator import Emulator
from tests.support.frames import edited, seeds
from tests.support.judge import Judge, VT100Judge

ANSI = {name: find(name) for name in ("vt102", "vt220", "xterm-256color", "ansi")}
STYLES = 0, 0, 0, Style.RED, Style.BOLD, Style.REVERSE, Style.UNDERLINE


@settings(max_examples=100)
@given(
    seeds,
    st.sampled_from(list(ANSI)),
    st.sampled_from([None, 9600]),
    st.sampled_from([(12, 32), (5, 20), (2, 9)]),
    st.sampled_from([(0, 0), (0, 0), (3, 11)]),
    st.floats(0, 1.5),
)
@pytest.mark.slow
def test_edits_come_out_right_in_pyte_even_if_plans_are_dropped(
    seed, name, baud, size, spare, share
):
    screen = size[0] + spare[0], size[1] + spare[1]
    controls, judge = Controls(ANSI[name], baud), Judge(*screen)
    first, *others = edited(seed, *size, styles=STYLES)
    judge.feed(update_with(controls, None, first, screen))
    shown = BelievedScreen(controls.showable(first))
    for number, frame in enumerate(others):
        steps = plan(controls, shown, frame, screen)
        taken = steps[: int(len(steps) * share)] if number % 2 else steps
        for step in taken:
            judge.feed(step.data)
            shown.advance(step)
        if taken == steps:
            whole = Frame(*screen)
            whole.paste(0, 0, frame)
            whole.cursor = frame.cursor
            judge.check(whole, controls.coloured)


@settings(max_examples=30)
@given(
    seeds,
    st.sampled_from([None, 9600]),
    st.sampled_from([(24, 80), (5, 80), (12, 32)]),
    st.floats(0, 1.5),
)
@pytest.mark.slow
def test_edits_come_out_right_on_a_vt100_even_if_plans_are_dropped(seed, baud, size, share):
    controls, judge = Controls(find("vt100"), baud), VT100Judge()
    first, *others = edited(seed, *size, styles=STYLES)
    judge.feed(update_with(controls, None, first, (24, 80)))
    shown = BelievedScreen(controls.showable(first))
    for number, frame in enumerate(others):
        steps = plan(controls, shown, frame, (24, 80))
        taken = steps[: int(len(steps) * share)] if number % 2 else steps
        for step in taken:
            judge.feed(step.data)
            shown.advance(step)
        if taken == steps:
            judge.check(frame)


@pytest.mark.parametrize(
    ("model", "name"),
    [("vt52", "vt52"), ("vt100", "vt100"), ("vt220", "vt220"), ("vt420", "xterm")],
)
def test_edits_come_out_right_in_xterm(xterm_screens, model, name):
    xterm, controls = xterm_screens(model), Controls(find(name), 9600)
    for old, new in pairwise([None, *edited(3, 24, 80, count=14)]):
        xterm.garble(update_with(controls, old, new, (24, 80)))
        xterm.wait_for_exactly(new.lines())


@pytest.mark.parametrize("name", [path.stem for path in files()])
@pytest.mark.exhaustive_except("vt100", "adm3a", "wy50", "xterm-256color")
def test_edits_come_out_right_on_every_bundled_terminal(name):
    description = find(name)
    controls, emulator = Controls(description), Emulator(description)
    for old, new in pairwise([None, *edited(len(name), description.rows, description.columns)]):
        emulator.feed(update_with(controls, old, new))
        wanted = controls.showable(new)
        assert (emulator.frame.lines(), emulator.frame.cursor) == (wanted.lines(), wanted.cursor)


def page(first, cursor=(23, 55)):
    frame = Frame(24, 80)
    for row in range(24):
        frame.put(row, 0, "".join(random.Random(first + row).choices("abcdefghij", k=55)))
    frame.cursor = cursor
    return frame


@pytest.mark.parametrize("name", ["vt100", "vt52", "adm3a", "tvi950"])
@pytest.mark.parametrize("lines", [1, 5])
def test_a_screen_moved_up_costs_what_a_printer_would_be_sent(name, lines):
    assert len(update(find(name), page(0), page(lines))) == lines * 57


@pytest.mark.parametrize("name", ["vt100", "vt52", "tvi950", "xterm", "h19"])
def test_a_screen_moved_down_costs_little_more_than_its_new_line(name):
    assert len(update(find(name), page(1), page(0))) < 55 + 30


@pytest.mark.parametrize("name", ["vt100", "tvi950", "kaypro"])
def test_part_of_a_screen_scrolls_alone(name):
    new = page(0)
    new.scroll(5, 20, 2)
    assert len(update(find(name), page(0), new)) < 35


@pytest.mark.parametrize("name", ["vt102", "vt220", "tvi950", "h19"])
def test_a_character_is_inserted_and_deleted(name):
    old, new = page(0, (3, 5)), page(0, (3, 6))
    new.put(3, 5, "X" + old.lines()[3][5:])
    assert len(update(find(name), old, new)) < 12
    assert len(update(find(name), new, old)) < 12


def test_erasing_is_used_where_it_is_cheaper():
    half, gap = page(0, (12, 0)), page(0, (3, 5))
    half.erase_from(12, 0)
    gap.put(3, 5, " " * 40)
    assert update(find("vt100"), page(0, (12, 0)), half) == b"\x1b[J"
    assert update(find("vt220"), page(0, (3, 5)), gap) == b"\x1b[40X"
    assert update(find("adm3a"), page(0), Frame(24, 80)) == b"\x1a"


def test_a_scroll_is_not_used_where_its_fill_costs_more():
    slow = replace(find("adm3a"), delays={"scroll_up": 5000})
    assert b"\n\0" not in update(slow, page(0), page(1), 9600)


def test_absolute_addressing_never_scrolls():
    data = update_with(Controls(find("vt220"), absolute=True), page(0), page(1))
    assert len(data) > 1000
