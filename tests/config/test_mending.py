"""An owner who reads the pattern on the true terminal has a wrong draft mended in few answers."""

import contextlib
import re
from dataclasses import replace

import pytest

from robots.crt import find
from robots.crt.draw.controls import Controls
from robots.crt.emulator.emulator import Emulator
from robots_config.dialogue import checking
from robots_config.dialogue.draft import Draft
from robots_config.dialogue.prompter import Prompter
from robots_config.patterns import layout
from tests.support.pattern import wrong_marks

LOOK = object()  # the answer that the screen calls for


class Owner(Prompter):
    """A prompter and its terminal, which is an emulator of the true description."""

    width = 79

    def __init__(self, true, answers):
        self.emulator, self.answers, self.said, self.numbers = Emulator(true), list(answers), "", {}
        self.terminal, self.controls = self, Controls
        self.write = self.write_last = self.emulator.feed

    def print(self, text):
        self.write(text.encode().replace(b"\n", b"\r\n"))

    def _write(self, text):
        self.said += text
        self.print(text)

    def _read_line(self):
        assert self.answers, "\n".join([self.said, *self.emulator.frame.lines()])
        answer = self.answers.pop(0)
        if answer is LOOK:
            answer = self._look(self.emulator.frame.lines())
        self._write(answer + "\n")
        return answer

    def _look(self, lines):
        if "letter" in self.said.splitlines()[-1]:
            return re.search(r"\[([A-F ])\]", "\n".join(lines))[1]
        return " ".join(str(self.numbers[name]) for name in wrong_marks(lines, self.numbers))


@pytest.fixture
def run(monkeypatch):
    def run(true, described, *answers):
        """Returns the draft if it passed after exactly these answers, and all that was said."""
        owner, draft, draw = Owner(true, answers), Draft(described), layout.draw

        def noting_numbers(pattern, page):
            owner.numbers = page.numbers
            return draw(pattern, page)

        with monkeypatch.context() as patch:
            patch.setattr(checking, "open_raw", contextlib.nullcontext)
            patch.setattr(layout, "draw", noting_numbers)
            passed = checking.run_checks(owner, draft)
        assert not owner.answers, owner.said
        return draft.build() if passed else None, owner.said

    return run


def changed(description, **output):
    return replace(description, output={**description.output, **output})


def address(description):
    return description.template("address").expand(3, 9)


@pytest.mark.parametrize(
    ("name", "size"),
    [("adm3a", (24, 80)), ("adm3a-upper", (16, 32)), ("adm3a", (16, 32)), ("xterm", (24, 80))],
)
def test_a_right_description_takes_one_answer(run, name, size):
    true = replace(find(name), rows=size[0], columns=size[1])
    assert run(true, true, LOOK)[0] == true


def test_every_page_of_a_small_screen_must_be_confirmed(run):
    true = replace(find("vt100"), rows=16, columns=32)
    assert run(true, true, LOOK, LOOK)[0] == true
    assert run(true, true, LOOK, "stop")[0] is None


@pytest.mark.parametrize(
    ("name", "capability", "wrong", "right"),
    [
        ("adm3a", "clear", b"\x0c", "^Z"),
        ("adm3a", "clear", b"\x1bE", "^Z"),
        ("vt52", "clear", b"\x1bJ", "ESC H ESC J"),
        ("vt52", "erase_line", b"\x1bJ", "ESC K"),
        ("vt52", "erase_line", b"\x1bT", "ESC K"),
        ("vt52", "up", b"\x1bB", "ESC A"),
    ],
)
def test_a_wrong_code_takes_two_more_answers(run, name, capability, wrong, right):
    true = find(name)
    assert run(true, changed(true, **{capability: wrong}), LOOK, right, LOOK)[0] == true


@pytest.mark.parametrize("lead_in", [b"\x1bY", b"\x1ba", b"\x10"])
def test_a_wrong_lead_in_takes_two_more_answers(run, lead_in):
    true = find("adm3a")
    wrong = changed(true, address=true.output["address"].replace(b"\x1b=", lead_in))
    for seen in (LOOK, "all"):
        assert address(run(true, wrong, seen, "ESC = row+32 col+32", LOOK)[0]) == address(true)


@pytest.mark.parametrize("name", ["adm3a", "vt52", "vt100", "osborne", "d200", "hp2621", "vc404"])
def test_any_usual_order_and_offset_is_found_with_one_sample(run, name):
    true = find(name)
    parts = Draft(true).addressing
    if parts is None:  # A formula has no parts to vary, so the owner must correct it.
        assert run(true, true, "address", "", "", LOOK)[0] == true
        return
    for row_first in (True, False):
        for offset in (0, 1, 31, 32, 33) if parts.encoding == "binary" else (0, 1):
            other = parts._replace(row_first=row_first, row_offset=offset, column_offset=offset)
            if other != parts:
                wrong = changed(true, address=other.template())
                assert address(run(true, wrong, LOOK, "", LOOK, LOOK)[0]) == address(true)


@pytest.mark.parametrize("size", [(25, 80), (16, 64), (24, 132)])
def test_a_wrong_size_takes_two_more_answers(run, size):
    true = find("adm3a")
    assert run(true, replace(true, rows=size[0], columns=size[1]), LOOK, "24x80", LOOK)[0] == true


def test_a_highlight_that_takes_a_cell_is_dropped(run):
    true = find("tvi925")
    passed, _ = run(true, replace(true, attribute_cells=0), LOOK, "", LOOK)
    assert passed.output.keys().isdisjoint({"highlight", "underline", "plain"})


def test_a_clear_that_does_not_home_is_followed_by_homing(run):
    true = find("vt100")
    assert not run(true, changed(true, clear=b"\x1b[2J"), LOOK, "", LOOK)[0].clear_homes


def test_a_clear_that_stays_wrong_is_given_a_delay(run):
    true = find("adm3a")
    assert run(true, true, "2", "", "2", "", "50", "")[0].delays["clear"] == 50


@pytest.mark.parametrize("name", ["adm3a", "vt52"])
def test_wrapping_is_mended_without_a_question(run, name):
    true = find(name)
    assert run(true, replace(true, auto_wrap=not true.auto_wrap), LOOK, LOOK)[0] == true


def test_marks_are_named_by_number_or_word(run):
    true = find("vt52")
    passed, _ = run(true, true, "Erase line, small and 7", "", "none", "")
    assert (true.output.keys() - passed.output.keys(), passed.lower_case) == (
        {"erase_line", "down"},
        False,
    )


@pytest.mark.parametrize("answer", ["no", "n", "yes", "0", "99", ",", "and", "1 junk"])
def test_an_answer_that_names_no_mark_does_not_pass(run, answer):
    passed, said = run(find("vt52"), find("vt52"), answer, "stop")
    assert passed is None
    assert "Give numbers" in said


def test_going_back_from_a_mend_shows_the_pattern_again(run):
    assert run(find("vt52"), find("vt52"), "up", "back", LOOK)[0] == find("vt52")
