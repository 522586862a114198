"""ASCII stand-ins for letters."""

import pytest

from robots.crt.glyphs import in_ascii, to_ascii, transliterate


def test_every_usual_latin_letter_has_a_stand_in_of_its_own_case():
    blocks = *range(0xC0, 0x180), *range(0x1C4, 0x1F6), *range(0x1F8, 0x241), *range(0x1EA0, 0x1EFA)
    for letter in filter(str.isalpha, map(chr, blocks)):
        cell, spelling = in_ascii(letter), transliterate(letter)
        assert spelling.isascii(), letter
        assert spelling.isalpha(), letter
        assert (cell, to_ascii(letter)) == (spelling[0], spelling)
        assert cell.islower() == letter.islower(), letter


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Œuvre, cœur, Ærø, Straße", "OEuvre, coeur, AEro, Strasse"),
        ("Þórður, Łódź, Đặng, Ħamrun, coŀlegi", "Thordur, Lodz, Dang, Hamrun, collegi"),
        ("Əli, Ɗanɓata, Ɔkɔɛ, ŋ, ǅep, Ștefan, ĳs", "Eli, Danbata, Okoe, ng, Dzep, Stefan, ijs"),
        ("中", "?"),
    ],
)
def test_spellings(text, plain):
    assert transliterate(text) == to_ascii(text) == plain
