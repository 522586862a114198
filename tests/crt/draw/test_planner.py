import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench import line_bytes
from robots.crt import Frame, Style, find, update
from robots.crt.draw.controls import Controls, Effort
from robots.crt.draw.planner import plan, update_with
from robots.crt.draw.steps import BelievedScreen
from tests.support.frames import seeds, sequence
from tests.support.judge import Judge, VT100Judge

VT100 = find("vt100")


@pytest.mark.exhaustive
@settings(max_examples=120)
@given(
    seeds,
    st.sampled_from(["vt102", "xterm-256color", "ansi", "vt220", "linux"]),
    st.sampled_from([None, 300, 19200]),
    st.sampled_from([(24, 80), (3, 7), (12, 32)]),
    st.booleans(),
)
def test_the_bytes_turn_any_frame_into_any_other_in_pyte(seed, name, baud, size, absolute):
    controls = Controls(find(name), baud, absolute=absolute)
    judge, shown = Judge(*size), None
    for frame in sequence(seed, *size):
        judge.feed(update_with(controls, shown, frame))
        judge.check(frame, controls.coloured)
        shown = frame


@settings(max_examples=40)
@given(
    seeds,
    st.sampled_from([None, 300, 19200]),
    st.sampled_from([(24, 80), (5, 80)]),
    st.booleans(),
    st.booleans(),
)
@pytest.mark.slow
def test_the_bytes_turn_any_frame_into_any_other_on_a_vt100(seed, baud, size, absolute, last_cell):
    controls = Controls(VT100, baud, absolute=absolute, last_cell=last_cell)
    judge, shown = VT100Judge(), None
    for number, frame in enumerate(sequence(seed, *size)):
        if last_cell:
            frame.put(size[0] - 1, 79, "ab "[(seed + number) % 3])
        judge.feed(update_with(controls, shown, frame, (24, 80)))
        judge.check(frame)
        shown = frame


@settings(max_examples=20)
@given(seeds, st.floats(0, 1))
@pytest.mark.slow
def test_a_plan_for_a_vt100_can_be_abandoned_after_any_step(seed, share):
    controls, judge = Controls(VT100, 1200), VT100Judge()
    first, *others, last = sequence(seed, 24, 80)
    judge.feed(update_with(controls, None, first))
    shown = BelievedScreen(first)
    for frame in (*others, last):
        steps = plan(controls, shown, frame)
        for step in steps if frame is last else steps[: int(len(steps) * share)]:
            judge.feed(step.data)
            shown.advance(step)
    judge.check(last)


@pytest.mark.slow
@settings(max_examples=30)
@given(seeds)
def test_plain_motions_are_right_too(seed):
    controls, judge, shown = Controls(find("xterm")), Judge(12, 32), None
    controls.effort = Effort(short_motions=False)
    for frame in sequence(seed, 12, 32):
        judge.feed(update_with(controls, shown, frame))
        judge.check(frame, colour=True)
        shown = frame


@settings(max_examples=60)
@given(seeds, st.floats(0, 1))
@pytest.mark.exhaustive
def test_a_plan_can_be_abandoned_after_any_step(seed, share):
    controls, judge = Controls(find("xterm"), 1200), Judge(12, 32)
    first, *others, last = sequence(seed, 12, 32)
    judge.feed(update_with(controls, None, first))
    shown = BelievedScreen(first)
    for frame in (*others, last):
        steps = plan(controls, shown, frame)
        for step in steps if frame is last else steps[: int(len(steps) * share)]:
            judge.feed(step.data)
            shown.advance(step)
    judge.check(last, colour=True)


def frame_with(*texts, cursor=(0, 0), size=(24, 80)):
    frame = Frame(*size)
    for text in texts:
        frame.put(*text)
    frame.cursor = cursor
    return frame


def test_nothing_is_sent_for_no_change():
    assert update(VT100, frame_with((3, 3, "x")), frame_with((3, 3, "x"))) == b""


def test_the_bottom_right_cell_is_never_written():
    assert b"x" not in update(find("adm3a"), None, frame_with((23, 79, "x")))


def test_after_the_80th_column_the_cursor_is_addressed():
    data = update(find("adm3a"), frame_with(), frame_with((5, 79, "x"), cursor=(6, 79)), 1200)
    assert data == b"\x1b=%ox\x1b=&o"


def test_passing_over_text_retypes_it_when_that_is_cheapest():
    old, new = frame_with((5, 5, "abcd"), cursor=(5, 5)), frame_with((5, 5, "XbcY"), cursor=(5, 9))
    assert update(VT100, old, new) == b"XbcY"


def test_absolute_addressing_uses_no_relative_move():
    old, new = sequence(5, 24, 80, 2, with_styles=False)
    data = update_with(Controls(VT100, absolute=True), old, new)
    assert re.fullmatch(rb"(\x1b\[\d+;\d+H|\x1b\[K|\x1b\[H\x1b\[J|[ -~])+", data)


@pytest.mark.parametrize(
    ("baud", "without_flow", "with_flow"),
    [(9600, (38, 2, 0), (22, 0, 0)), (19200, (38, 2, 0), (22, 0, 0)), (1200, (5, 0, 0), (0, 0, 0))],
)
def test_delays_become_fill_for_the_rate(baud, without_flow, with_flow):
    for flow, expected in ((False, without_flow), (True, with_flow)):
        controls = Controls(VT100, baud, flow_control=flow)
        sent = controls.get("clear"), controls.get("erase_line"), controls.address(3, 4)
        assert tuple(data.count(0) for data in sent) == expected


def test_a_hazeltine_gets_no_tilde_and_its_own_fill():
    data = update(find("hz2000"), None, frame_with((0, 0, "a~b"), size=(27, 74)), 9600)
    assert b"~\x1c" + b"\x7f" * 6 + b"A-B" in data


def test_an_address_byte_that_would_be_lost_is_avoided():
    assert Controls(find("hz1510")).address(19, 17) == b"\x1b\x11\x10\x12\x1b\x0b\x10"
    assert Controls(replace(find("adm3a"), columns=100)).address(1, 95) == b"\x1b=!~\x0c"


def test_attributes_that_take_a_cell_are_not_used():
    assert b"\x1bG" not in update(find("tvi925"), None, frame_with((1, 1, "x", Style.HIGHLIGHT)))


def test_text_never_becomes_control_codes():
    assert frame_with((0, 0, "Zoë\x1b[2J\x9b")).lines()[0].strip() == "Zoe?[2J?"


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", line_bytes.TARGETS)
def test_fewer_bytes_than_ncurses(ncurses_term, name):
    games = line_bytes.games_for(name, seeds=8)
    ours, theirs = line_bytes.ours(name, games), line_bytes.theirs(name, games)
    assert ours.turns / theirs.turns <= line_bytes.TARGETS[name]
    assert ours.first < theirs.first  # though ncurses' robots are plain, and ours may be bold
    plain = [[line_bytes.unstyled(game[0])] for game in games]
    assert line_bytes.ours(name, plain).first / theirs.first < 0.9
