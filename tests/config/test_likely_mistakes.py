import pytest

from robots.crt.describe import notation
from robots.crt.describe.description_file import load
from robots.crt.describe.library import files
from robots.crt.describe.notation import offset_mistake, sequence_mistake


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("1B 3D", "1Bh 3Dh"), ("1b,59", "1bh 59h"), ("1B3D", "1Bh 3Dh"), ("1A", "1Ah"),
        ("ctrl/p", "CTRL-P"), ("CTRL/Z", "^Z"), ("ESC ctrlq", "CTRL-Q"), ("C-z", "CTRL-Z"),
        ("ESC = r c", "r c seems"), ("ESC=rc", "rc seems"), ("ESC Y row col", "row col seems"),
        ("ESC Y l c", "l c seems"), ("^P x y", "x y seems"), ("ESC [ Pl ; Pc H", "Pl ; Pc H"),
        ("ESC = <r><c>", "<r><c> seems"), ("clear", "a word"), ("Y =", "no control code"),
        ("LEAD-IN ^\\", "LEAD-IN looks like a word"), ("ESC home", "home looks"),
    ],
)  # fmt: skip
def test_a_likely_mistake_is_named(typed, advice):
    assert advice in sequence_mistake(typed).warning


@pytest.mark.parametrize(
    "typed",
    [
        "ESC Y", "ESC =", "27 61", "1Bh 3Dh", "FF", "CR", "ESC CR", "LF CR", "CTRL-Z", "ctrl z",
        "ESC [ 1B", "ESC [ 2 J", "ESC c", "ESC y x", "H", ";", "none", 'ESC = "r c"', "~ ^Q",
        "0x1B 67", "DC1",
    ],
)  # fmt: skip
def test_a_plain_answer_is_no_mistake(typed):
    assert sequence_mistake(typed) is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1B 59", b"\x1bY"),
        ("1b3d", b"\x1b="),
        ("ESC ctrlq", b"\x1b\x11"),
        ("C-z ctrl/p", b"\x1a\x10"),
    ],
)
def test_the_form_that_is_offered_reads_as_meant(typed, meant):
    offered = sequence_mistake(typed).meant
    assert (notation.parse(offered), sequence_mistake(offered)) == (meant, None)


@pytest.mark.parametrize(("typed", "meant"), [("20", 32), ("1F", 31), ("40", 64), ("040", 32)])
def test_an_offset_in_another_base_is_queried(typed, meant):
    assert notation.parse_offset(offset_mistake(typed).meant) == meant


@pytest.mark.parametrize("typed", ["", "0", "1", "31", "32", "64", "96", "20h", "0x20", "SP"])
def test_a_usual_offset_is_not(typed):
    assert offset_mistake(typed) is None


def test_no_bundled_sequence_is_queried():
    sequences = {code for path in files() for code in load(path).output.values()}
    formatted = [notation.format_sequence(code) for code in sequences if b"%" not in code]
    assert [text for text in formatted if sequence_mistake(text)] == []
