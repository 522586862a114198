"""The patterns come out right on pyte, and wrong if any one capability is."""

from dataclasses import replace

import pytest

from robots.crt import find
from robots.crt.draw.controls import Controls
from robots_config.patterns import checks as patterns
from robots_config.patterns import combined, marks
from robots_config.patterns.builder import PatternBuilder
from tests.support.judge import Judge
from tests.support.vt100 import VT100

XTERM = find("xterm")
# pyte has no SU and SD, so the same is said with what it has.
ON_PYTE = {
    "scroll_up_by": b"\x1b[H\x1b[%p1%dM",
    "scroll_down_by": b"\x1b[H\x1b[%p1%dL",
    "insert_character": b"\x1b[@",
}
TERMINAL = replace(XTERM, output={**XTERM.output, **ON_PYTE})
NOTHING = b"\x1b[?99%p1%d;%p2%dl"


def shown(draw, description):
    judge = Judge(description.rows, description.columns, utf8=False)
    judge.feed(draw(PatternBuilder(Controls(description))).data)
    return "\n".join(line.rstrip() for line in judge.screen.display)


def without(name):
    parameters = patterns.OUTPUT[name].parameters
    nothing = (b"\x1b[?99l", b"\x1b[?99%p1%dl", NOTHING)[parameters]
    return replace(TERMINAL, output={**TERMINAL.output, name: nothing})


@pytest.mark.parametrize("size", [(24, 80), (20, 48), (24, 52), (50, 132)])
def test_the_combined_pattern_is_all_marks(size):
    text = shown(combined.draw, replace(TERMINAL, rows=size[0], columns=size[1]))
    lines = text.split("\n")
    assert text.count("[X]") == text.count("X") == text.count("[") == len(marks.MARKS) + 4
    assert "JUNK" not in text
    assert "#" not in text
    assert lines[0] == "ONE".ljust(size[1] - 3) + "TWO"
    assert lines[-2:] == ["THREE", "FOUR".ljust(size[1] - 5) + "FIVE"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [*marks.MARKS, "clear", "home", "carriage_return", "insert_off"])
def test_any_one_fault_shows_in_the_combined_pattern(name):
    right, wrong = (shown(combined.draw, each) for each in (TERMINAL, without(name)))
    assert wrong != right


@pytest.mark.parametrize(
    ("delayed_wrap", "wraparound", "whole"), [(False, True, 1), (False, False, 2), (True, True, 2)]
)
def test_a_description_that_would_break_the_last_column_is_shown_to(
    delayed_wrap, wraparound, whole
):
    described = replace(find("vt52"), auto_wrap=True, delayed_wrap=delayed_wrap)
    *_, check = patterns.single_checks(described, quick=False)
    terminal = VT100(wraparound=wraparound, ansi=False)
    terminal.feed(check.draw(PatternBuilder(Controls(described))).data)
    assert sum(line.endswith("[X]") for line in terminal.lines()) == whole
    assert "delayed_wrap to yes" in check.advice and "delayed_wrap" in check.suspects


@pytest.mark.parametrize("name", sorted(marks.MARKS.keys() - {"erase_line"}))
def test_each_mark_alone_depends_on_its_capability(name):
    (check,) = (check for check in patterns.checks(TERMINAL) if check.name == name)
    assert shown(check.draw, TERMINAL).strip() == "[X]"
    assert shown(check.draw, without(name)).strip() != "[X]"
