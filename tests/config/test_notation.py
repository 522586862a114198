import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from robots.crt import CrtError, find
from robots.crt.describe.library import files
from robots.crt.describe.notation import format_sequence, parse, parse_offset
from robots.crt.describe.params import Template
from robots_config.dialogue.addressing import ENCODINGS, Addressing, parse_address


@pytest.mark.parametrize(
    ("data", "spellings"),
    [
        (
            b"\x1b=",
            [
                "ESC =",
                "esc=",
                "<ESC>=",
                r"\E=",
                "^[ =",
                "1Bh 3Dh",
                "0x1B 0x3d",
                "27 61",
                "27,61",
                "#27 =",
            ],
        ),
        (
            b"\x1bY",
            [
                "ESCY",
                "ESC-Y",
                "Escape Y",
                "CHR$(27) Y",
                "$1B $59",
                "\u201cY\u201d".join(("ESC ", "")),
            ],
        ),
        (
            b"\x1a",
            ["^Z", "^z", "CTRL-Z", "ctrl+z", "Control Z", "<Ctrl-Z>", "SUB", "26", "1AH", r"\032"],
        ),
        (b"\x1b[2J", ["ESC [ 2 J", "ESC[2J", r"\E[2J", "27 91 50 74"]),
        (b"\x1b[20h", ["ESC [ 20 h", "ESC [ 20h", "ESC [ 2 0 0X68"]),
        (b"\x1bH\x1bJ", ["ESC H ESC J", "ESC H, ESC J", "<esc>H<esc>J"]),
        (b",", [",", '","']),
        (b"12", ['"12"', "1 2"]),
    ],
)
def test_sequences_as_manuals_print_them(data, spellings):
    assert [parse(text) for text in spellings] == [data] * len(spellings)


@example(b'\x1b[0"q')
@example(b"\x1b[\x80")
@given(st.binary(max_size=12) | st.text('\x1b[0h,"^\\<', max_size=8).map(str.encode))
@pytest.mark.slow
def test_the_echo_reads_back(data):
    assert parse(format_sequence(data)) == data


@given(st.text("ESCctrl-<>^\\0x19Bh \"',#$é", max_size=16))
def test_any_text_parses_or_is_refused(text):
    try:
        assert len(parse(text)) <= len(text)
    except CrtError as error:
        assert len(str(error)) > 20


def test_offsets():
    assert [parse_offset(text) for text in ("0", "1", "32", "20h", "SP", "`")] == [
        0,
        1,
        32,
        32,
        32,
        96,
    ]


@given(
    st.builds(
        Addressing,
        st.sampled_from([b"\x1bY", b"%", b"~\x11"]),
        st.booleans(),
        st.sampled_from(list(ENCODINGS)),
        st.sampled_from([b"", b";"]),
        st.sampled_from([b"", b"H"]),
        st.integers(0, 255),
        st.integers(0, 255),
    )
)
def test_addressing_round_trips(addressing):
    assert parse_address(addressing.template()) == addressing


def test_bundled_addresses_keep_their_meaning_when_taken_apart():
    formulas = []
    for description in (find(path.stem) for path in files()):
        if parts := parse_address(description.output["address"]):
            assert Template(parts.template(), 2).expand(3, 44) == description.template(
                "address"
            ).expand(3, 44)
        else:
            formulas.append(description.name)
    assert formulas == ["act4", "c108", "hz1500"]
