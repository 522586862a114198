"""BBS terminals, emulated and real. iconv judges code page 437, and CTerm's manual the rest."""

import random
from types import SimpleNamespace

import pytest

from robots.crt import Frame, Style, endpoint, find
from robots.crt.draw import palette
from robots.crt.draw.planner import update_with
from robots.crt.draw.style import Rgb, rendition
from robots.crt.emulator.bezel import Bezel, phosphor_for
from robots.crt.emulator.emulator import Emulator
from robots.crt.emulator.encoding import PC_GLYPHS
from robots.crt.glyphs import in_ascii
from robots.crt.input.decoder import Decoder
from robots.crt.input.keys import Paste, Press
from robots.crt.links.line import Line
from robots.crt.pacer import controls_for
from tests.support.screens import run

UPPER = bytes(range(128, 256))
both = pytest.mark.parametrize("name", ["ansi", "syncterm"])


@pytest.fixture(scope="module")
def by_iconv(tmp_path_factory):
    path = tmp_path_factory.mktemp("cp437") / "upper"
    path.write_bytes(UPPER)
    return run("iconv", "-f", "CP437", "-t", "UTF-8", path, check=True, encoding="utf-8").stdout


def fed(data, name="ansi"):
    emulator = Emulator(find(name))
    emulator.feed(data)
    return emulator


def shown(emulator):
    return "|".join(line.rstrip() for line in emulator.frame.lines()).rstrip("|")


@both
def test_the_upper_half_is_shown_as_iconv_reads_it(name, by_iconv):
    lines = fed(b"\r" + UPPER + b"!", name).frame.lines()
    assert "".join(lines)[:129].replace("\xa0", " ") == by_iconv.replace("\xa0", " ") + "!"


@pytest.mark.parametrize(
    ("data", "screen", "cursor"),
    [
        (b"one\r\ntwo\x1b[2Jx", "x", (0, 1)),
        (b"one\r\ntwo\fx", "x", (0, 1)),
        (b"\x01\x03\x0b\x10\x18\x1a\x1f\x7f", "☺♥♂►↑→▼⌂", (0, 8)),
        (b"\x1b[80Gx\r\ny", " " * 79 + "x||y", (2, 1)),
        (b"a\x1b[ub\x1b[s\r\nc\x1b[ud", "abd|c", (0, 3)),
        (b"a\x1b[MFT120O3 C8.D#\x0e\x0fb", "ab", (0, 2)),
        (b"a\x1b[MCDE\x0eb\x1b[NMBcde\x0ec\x1b[|cde\x0ed", "abcd", (0, 4)),
        (b"a\x1b[MFT120 CD", "a", (0, 1)),
        (b"a\r\nb\x1b[H\x1b[M", "b", (0, 0)),
        (b"a\r\nb\x1b[H\x1b[MFace", "Face", (0, 4)),
        (b"a\r\nb\r\nc\x1b[H\x1b[MSO2 is a gas", "SO2 is a gas|c", (0, 12)),
    ],
)
def test_what_is_shown(data, screen, cursor):
    emulator = fed(data)
    assert (shown(emulator), emulator.frame.cursor) == (screen, cursor)


def test_it_does_not_matter_where_reads_are_cut():
    parts = b"\x1b[M \x1b[N FT1 cd \x0e x \r \n \x80 \x7f \x01 \x1b[2J \x1b[s \x1b[u \x1b[44m"
    data = b"".join(random.Random(1).choices(parts.split(b" "), k=600))
    whole, cut = fed(b""), fed(b"")
    for start in range(0, len(data), 40):
        whole.feed(data[start : start + 40])
        for byte in data[start : start + 40]:
            cut.feed(bytes([byte]))
        assert vars(cut.frame) == vars(whole.frame)


def test_reports():
    replies = fed(b"\x1b[s\x1b[255B\x1b[255C\x1b[6n\x1b[u\x1b[6n\x1b[255n\x1b[c", "syncterm")
    assert (
        replies.take_replies() == b"\x1b[24;80R\x1b[1;1R\x1b[24;80R\x1b[=67;84;101;114;109;1;156c"
    )


def looks(data):
    """The attributes and colours of the first cell, in a window."""
    emulator = fed(data)
    bezel = Bezel("", phosphor_for(emulator.description, None))
    return rendition(bezel.picture(emulator.snapshot(), (24, 80), 0).cell(0, 0).style)


@pytest.mark.parametrize(
    ("data", "front", "back"),
    [
        (b"x", 7, 0),
        (b"\x1b[1mx", 15, 0),
        (b"\x1b[1;7;34;43mx", 11, 4),
        (b"\x1b[s\x1b[31m\x1b[ux", 1, 0),
        (b"\x1b[44m\x1b[2J", 7, 4),
        (b"\x1b[?33h\x1b[5;41mx", 7, 9),
        *((b"\x1b[%d;3%dmx" % divmod(number, 8), number, 0) for number in range(16)),
    ],
)
def test_colours_are_a_pcs_even_on_a_terminal_with_only_16(data, front, back):
    attributes, *colours = looks(data)
    assert attributes == Style.PLAIN
    assert [palette.nearest_of_16(palette.rgb_of(each)) for each in colours] == [front, back]


def test_pablodraws_direct_colours():
    assert looks(b"\x1b[1;1;2;3t\x1b[0;4;5;6tx") == (Style.PLAIN, Rgb(1, 2, 3), Rgb(4, 5, 6))


def test_every_character_has_a_stand_in():
    assert {glyph for glyph in PC_GLYPHS.values() if in_ascii(glyph) == "?"} == {"¿"}


@both
def test_keys_and_text(name):
    keyboard = fed(b"", name).keyboard
    keys = [keyboard.encode_key(key) for key in ("end", "page_up", "page_down", "delete", "up")]
    assert keys == [b"\x1b[K", b"\x1b[V", b"\x1b[U", b"\x7f", b"\x1b[A"]
    assert keyboard.encode(Press("backspace", b"\x7f")) == b"\b"
    assert keyboard.encode(Press(None, "ü".encode())) == b"\x81"
    assert keyboard.encode(Press(Paste("Çe\u0301€ñ", True, True), b"")) == b"\x80\x82EUR\xa4"


def drawn(name, text, line=None, style=Style.PLAIN):
    frame = Frame(24, 200)
    frame.write(0, 0, text, style)
    return update_with(controls_for(find(name), line), None, frame)


@both
def test_a_real_one_is_drawn_on_in_cp437(name, by_iconv):
    data = drawn(name, by_iconv + "╭☺")
    assert UPPER[:-1] in data and b"\xda@" in data and b"\xff" not in data
    assert b"+e" in drawn(name, "╔é", Line(baud=2400, framing="7E1"))


@pytest.mark.parametrize(("platform", "sent"), [("linux", b"\xc9"), ("win32", b"+")])
def test_a_utf8_locale_is_ignored_except_on_a_windows_console(monkeypatch, platform, sent):
    monkeypatch.setattr(endpoint, "sys", SimpleNamespace(platform=platform))
    controls = endpoint.controls_on(SimpleNamespace(utf8=True, line=None), find("ansi"))
    frame = Frame(2, 2)
    frame.write(0, 0, "╔")
    assert sent in update_with(controls, None, frame)


@pytest.mark.parametrize(("front", "back"), [(8, 0), (12, 4)])
def test_bright_shading_survives_on_a_real_one(front, back):
    style = Style.colour(front) | Style.background(Style.colour(back))
    assert looks(drawn("ansi", "▒", style=style)) == looks(b"\x1b[1;3%d;4%dm\xb1" % (back, back))


@both
@pytest.mark.parametrize("verbatim", [False, True])
def test_a_real_ones_input_is_read_as_cp437(name, verbatim, by_iconv):
    presses = Decoder(find(name), verbatim=verbatim).feed(UPPER[:-1] + b"\x1b[V\x7f", 0)
    assert b"".join(press.data for press in presses[:-2]).decode() == by_iconv[:-1]
    assert [press.key for press in presses] == [None] * 127 + ["page_up", "backspace"]
