import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt import CrtError
from robots.crt.describe.description_file import load
from robots.crt.describe.library import files
from robots.crt.describe.params import Template
from robots_config.dialogue.address_notation import address_mistake, read_address, write_address
from robots_config.dialogue.addressing import ENCODINGS, Addressing, parse_address

# What moves to row 3, column 44, counted from 1, and the ways to say so.
SPELLINGS = {
    b'\x1bY"K': [
        "ESC Y row+32 col+32", "ESCYrow+32col+32", "ESC Y (line + 1Fh) (column + 1Fh)",
        "ESC Y r c", "ESCYrc", "ESC Y R C", "ESC Y y x", "ESC Y r+20h c+20h", "ESC Y <r><c>",
        "ESC Y r c, offset 32", "ESC Y 32+row 32+col", "ESC Y, row+32, col+32", "ESC Y r+SP c+SP",
        "ESC Y $ )", "27 89 36 41", "1Bh 59h 24h 29h", "ESC Y % *",
    ],
    b'\x1bYK"': ["ESC Y col+32 row+32", "ESC Y X Y", "ESC Y ) $"],
    b"\x1b[3;44H": [
        "ESC [ Pr ; Pc H", "ESC[Pl;PcH", "ESC[r;cH", "ESC [ Pn ; Pn H", "ESC [ <row> ; <col> H",
        "ESC [ 5 ; 10 H", "ESC[5;10H",
    ],
    b"\x10+\x02": ["^P col row from 0", "CTRL-P x+0 y+0", "16 09 04"],
    b"\x1bF043002": ["ESC F ccc rrr from 0", "ESC F 009 004", "ESC F 009004"],
    b"\x1bX044003": ["ESC X col row, three digits", "ESCXcccrrr"],
    b"\x1ba3R44C": ["ESC a rr R ccc C", "ESC a 5 R 10 C"],
    b"\x1b<44,3p": ["ESC < Pc , Pr p", "ESC < <col> , <row> p"],
    b'\x1b("K': ["ESC ( r c", "ESC ( (row+32) (col+32)"],
    b'\x1b{"K': ["ESC { r c"],
    b"\x1b&a43c2Y": ["ESC & a col c row Y", "ESC & a 9 c 4 Y"],
}  # fmt: skip


@pytest.mark.parametrize(("sent", "spellings"), SPELLINGS.items())
def test_addresses_as_manuals_print_them(sent, spellings):
    for text in spellings:
        assert Template(read_address(text).template(), 2).expand(2, 43) == sent, text
        assert address_mistake(text) is None, text


@pytest.mark.parametrize("text", ["ESC Y", "ESC Y row", "row col", "none"])
def test_an_incomplete_address_is_refused(text):
    with pytest.raises(CrtError, match="ESC Y"):
        read_address(text)


@pytest.mark.parametrize("text", ["ESC Y row+20 col+20", "1B 59 r c", "ESC Y r c offset 20"])
def test_bare_hex_is_queried(text):
    assert read_address(address_mistake(text).meant) == read_address("ESC Y r c")


def test_a_word_from_the_manual_is_queried():
    assert "LEAD-IN looks like a word" in address_mistake("LEAD-IN DC1 col row").warning
    assert address_mistake("CSI Pr ; Pc H").meant == "ESC [ Pr ; Pc H"


@given(
    st.builds(
        Addressing,
        st.sampled_from([b"\x1bY", b"\x1b[", b"~\x11"]),
        st.booleans(),
        st.sampled_from(list(ENCODINGS)),
        st.sampled_from([b"", b";", b"R", b","]),
        st.sampled_from([b"", b"H", b"c"]),
        st.integers(0, 255),
        st.integers(0, 255),
    )
)
def test_what_is_written_reads_back(address):
    assert read_address(write_address(address)) == address


def test_every_lead_in_reads_back():
    for code in range(128):
        address = Addressing(bytes([27, code]))
        assert read_address(write_address(address)) == address


def test_every_bundled_address_reads_back():
    for parts in filter(None, (parse_address(load(path).output["address"]) for path in files())):
        assert read_address(write_address(parts)) == parts


@given(st.lists(st.sampled_from(["ESC", "row", "col", "32", "10", "from", *'rc+5(); "'])))
def test_any_text_is_read_or_refused(words):
    try:
        address_mistake(text := "".join(words))
        assert read_address(text).lead_in
    except CrtError as error:
        assert len(str(error)) > 20
