"""The pattern is whole for a right description, and a wrong code spoils only its own mark."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from robots.crt import Style, find
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT
from robots.crt.draw.controls import Controls
from robots.crt.emulator.emulator import Emulator
from robots_config.patterns import layout
from robots_config.patterns.builder import PatternBuilder
from robots_config.patterns.checks import WORDS, optional_marks
from tests.support.judge import Judge
from tests.support.pattern import wrong_marks
from tests.support.vt100 import VT100

BUNDLED = sorted(path.stem for path in (Path(__file__).parents[2] / "termcaps").glob("*.toml"))
# pyte has no SU and SD, so the same is said with what it has.
ON_PYTE = {"scroll_up_by": b"\x1b[H\x1b[%p1%dM", "scroll_down_by": b"\x1b[H\x1b[%p1%dL"}
OPPOSITES = [
    ("up", "down"), ("left", "right"), ("up_by", "down_by"), ("left_by", "right_by"),
    ("erase_line", "erase_below"), ("insert_character", "delete_character"),
    ("insert_characters", "delete_characters"),
]  # fmt: skip
TEXT_ROWS = 4


def changed(description, **output):
    return replace(description, output={**description.output, **output})


@cache
def emulator_of(name):
    return Emulator(find(name))


def shown(described, true):
    """Each page, with the lines that it leaves on the `true` terminal. pyte judges ANSI codes."""
    if true.ansi:
        described = changed(
            described, **{n: code for n, code in ON_PYTE.items()
                          if n in true.output and described.output[n] == true.output[n]}
        )  # fmt: skip
    for page in layout.pages(described, TEXT_ROWS):
        controls = Controls(described)
        data = controls.without_pauses(layout.draw(PatternBuilder(controls), page).data)
        if true.ansi and true.delayed_wrap:
            judge = Judge(true.rows, true.columns, utf8=False)
            judge.feed(data)
            yield page, judge.screen.display
        else:
            emulator = emulator_of(true.name)
            emulator.reset()
            emulator.resize(true.rows, true.columns)
            emulator.feed(Controls(true).set_up(true.rows) + data)
            yield page, emulator.frame.lines()


def spoilt(described, true):
    return set().union(*(wrong_marks(lines, p.numbers) for p, lines in shown(described, true)))


def faults(true):
    """For each capability whose mark is judged by its text: a bell instead, and its opposite."""
    for name in {"clear", *optional_marks(true)} & true.output.keys() - WORDS.keys():
        yield name, b"\a%?%p1%{1}%=%t\a%;" if OUTPUT[name].parameters else b"\a"
    for pair in OPPOSITES:
        if true.output.keys() >= set(pair):
            yield from ((one, true.output[other]) for one, other in (pair, pair[::-1]))


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.exhaustive_except("adm3a", "hz2000", "vt100", "wy50", "xterm")
def test_a_right_description_shows_whole_marks_and_nothing_else(name):
    true = find(name)
    for size in ((true.rows, true.columns), (16, 32)):
        sized = replace(true, rows=size[0], columns=size[1])
        seen = set()
        for page, lines in shown(sized, sized):
            text = "\n".join(lines)
            assert not wrong_marks(lines, page.numbers), text
            assert text.count("[") == text.count("]") == len(page.numbers) + 1, text
            assert "#" not in text
            assert not "".join(lines[-1 - TEXT_ROWS : -1]).strip(), text
            seen |= page.numbers.keys()
        assert seen >= set(optional_marks(true))
    if true.rows >= 24 and true.columns >= 80:
        assert len(list(layout.pages(true, 2))) == 1


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.exhaustive_except("adm3a", "vt102", "wy50")
def test_a_wrong_code_spoils_only_its_own_mark(name):
    true = find(name)
    found = [(each, spoilt(changed(true, **{each: code}), true)) for each, code in faults(true)]
    # With no carriage return, the first mark is typed from wherever the clear left the cursor.
    also = {} if "carriage_return" in true.output else {"clear": ["address"]}
    assert [(each, marks) for each, marks in found if marks != {each, *also.get(each, [])}] == []


def test_the_least_description_has_a_small_pattern_in_capitals():
    adm3a = find("adm3a")
    output = {name: adm3a.output[name] for name in ("address", "clear")}
    least = replace(adm3a, output=output, delays={}, rows=16, columns=32, lower_case=False)
    ((_, lines),) = shown(least, least)
    assert [line.rstrip() for line in lines] == [
        "[X] 1 ADDRESS   [X] 2 CLEAR",
        "",
        "                3 RIGHT EDGE [X]",
        "[X] 4 WRAP     5 LAST COLUMN [X]",
        *[""] * 11,
        "[X] 3 BOTTOM ROW",
    ]


@pytest.mark.parametrize("name", ["adm3a", "vt52", "vt100"])
@pytest.mark.parametrize("size", [(25, 80), (23, 80), (24, 81), (24, 79), (24, 132), (16, 64)])
def test_a_wrong_size_shows_in_its_mark(name, size):
    true = find(name)
    wrong = spoilt(replace(true, rows=size[0], columns=size[1]), true)
    assert "size" in wrong and not wrong & {"address", "clear"}


@pytest.mark.parametrize("code", [b"\x1b[2J", b"\x1b[H", b"\x1b[J", b"\x1b[H\x1b[K"])
@pytest.mark.parametrize("name", ["vt100", "vt52"])
def test_half_a_clear_spoils_only_its_own_mark(name, code):
    code = code if name == "vt100" else code.translate(None, b"[2")
    assert spoilt(changed(find(name), clear=code), find(name)) == {"clear"}


@pytest.mark.parametrize("kept", [(), ("home",), ("scroll_up",), ("home", "scroll_up")])
def test_a_swapped_address_spoils_its_mark_on_any_row(kept):
    true = find("adm3a")
    output = {name: true.output[name] for name in ("clear", *kept)}
    output["address"] = b"\x1b=%p2%{32}%+%c%p1%{32}%+%c"
    assert "address" in spoilt(replace(true, output=output, delays={}), true)


def test_a_highlight_that_takes_a_cell_spoils_its_mark():
    true = find("tvi925")
    attributes = {name for name in ATTRIBUTES if name in true.output}
    assert spoilt(replace(true, attribute_cells=0), true) == attributes | {"plain"}


def test_each_attribute_is_shown_on_its_own_word_alone():
    xterm, emulator = find("xterm"), Emulator(find("xterm"))
    (page,) = layout.pages(xterm, 2)
    emulator.feed(layout.draw(PatternBuilder(Controls(xterm)), page).data)
    styled = {}
    for row in range(xterm.rows):
        for text, style in zip(*emulator.frame.row(row), strict=True):
            styled[style] = styled.get(style, "") + text
    words = {style: text for style, text in styled.items() if style and text[0] == "X"}
    assert set(words.values()) == {f"X{WORDS[name]}" for name in ATTRIBUTES if name in xterm.output}
    assert words[Style.BOLD] == "XBOLD"


@pytest.mark.parametrize(
    ("auto_wrap", "delayed_wrap", "wraparound", "wrong"),
    [
        (True, False, True, {"last_column"}),
        (True, False, False, {"wrap"}),
        (True, True, True, set()),
        (False, False, True, set()),
        (False, False, False, set()),
    ],
)
def test_wrapping_on_the_vt100_model(auto_wrap, delayed_wrap, wraparound, wrong):
    described = replace(find("vt52"), auto_wrap=auto_wrap, delayed_wrap=delayed_wrap)
    (page,) = layout.pages(described, 2)
    terminal = VT100(wraparound=wraparound, ansi=False)
    terminal.feed(layout.draw(PatternBuilder(Controls(described)), page).data)
    assert wrong_marks(terminal.lines(), page.numbers) == wrong


@pytest.mark.parametrize(("model", "name"), [("vt420", "xterm"), ("vt52", "vt52")])
@pytest.mark.exhaustive_except("vt420*")
def test_the_pattern_on_a_real_xterm(screens, xterm_screens, model, name):
    xterm, (page,) = xterm_screens(model), layout.pages(find(name), 2)
    screens().start_console("cpm-robots-config", "test", name, "--quick", "--port", xterm.port)
    lines = [line.ljust(80) for line in xterm.wait("BOTTOM ROW").wait("Which are").lines()[:24]]
    assert not wrong_marks(lines, page.numbers), "\n".join(lines)


@pytest.mark.in_process
def test_the_pattern_in_the_emulator(screens):
    words = "test", "--emulate", "adm3a", "--baud", 115200
    screen = screens().start_console("cpm-robots-config", *words)
    screen.wait("[X] 1 ADDRESS").wait("Which are wrong").type("stop\r")
    assert screen.exit_status() == 0
