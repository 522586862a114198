import pytest

from robots.crt.describe.description_file import load
from robots.crt.describe.library import files
from robots_config import notation
from robots_config.misreadings import doubt


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("1B 3D", "1Bh 3Dh"), ("1b,59", "1bh 59h"), ("1B3D", "1Bh 3Dh"), ("1A", "1Ah"),
        ("ctrl/p", "CTRL-P"), ("CTRL/Z", "^Z"), ("ESC ctrlq", "CTRL-Q"), ("C-z", "CTRL-Z"),
        ("ESC = r c", "r c seems"), ("ESC=rc", "rc seems"), ("ESC Y row col", "row col seems"),
        ("ESC Y l c", "l c seems"), ("^P x y", "x y seems"), ("ESC [ Pl ; Pc H", "Pl ; Pc H"),
        ("ESC = <r><c>", "<r><c> seems"), ("clear", "no control code"),
    ],
)  # fmt: skip
def test_a_likely_misreading_is_named(typed, advice):
    assert advice in doubt(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "ESC Y", "ESC =", "27 61", "1Bh 3Dh", "FF", "CR", "ESC CR", "LF CR", "CTRL-Z", "ctrl z",
        "ESC [ 1B", "ESC [ 2 J", "ESC c", "ESC y x", "H", ";", "none", 'ESC = "r c"', "~ ^Q",
        "0x1B 67", "DC1",
    ],
)  # fmt: skip
def test_a_plain_answer_raises_no_doubt(typed):
    assert doubt(typed) == ""


def test_no_bundled_sequence_is_doubted():
    sequences = {code for path in files() for code in load(path).output.values()}
    spelt = [notation.spell(code) for code in sequences if b"%" not in code]
    assert [text for text in spelt if doubt(text)] == []
