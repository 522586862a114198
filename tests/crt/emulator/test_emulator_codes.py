"""Bytes in, cells out."""

from dataclasses import replace

import pytest

from robots.crt import CrtError, Style, find
from robots.crt.describe.description_file import dumps, load
from robots.crt.describe.emulation import EMULATION
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import system_entry
from robots.crt.emulator.emulator import Emulator, modern_description
from robots.crt.emulator.state import ACTIONS

MODERN = "xterm-256color"


@pytest.fixture
def fed():
    def feed(name, text, **options):
        emulator = Emulator(find(name), **options)
        emulator.feed(text.encode("utf-8" if name == MODERN else "latin-1"))
        return emulator

    return feed


def shown(emulator):
    return "|".join(line.rstrip() for line in emulator.frame.lines()).rstrip("|")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "screen", "cursor"),
    [
        ("vt100", "ab\x1b[2Jc\td", "  c     d", (0, 9)),
        ("vt100", "a\r\nb\r\nc\x1b[1;2r\x1b[2H\nd", "b|d|c", (1, 1)),
        ("vt100", "\x1b[2;3r\x1b[?6ha\x1b[9;2Hb", "|a| b", (2, 2)),
        ("vt100", "\x1b[79G12\x1b[?7l34", " " * 78 + "14", (0, 79)),
        ("vt100", "\x1b[80G12", " " * 79 + "1|2", (1, 1)),
        ("vt100", "\x1b[?2l\x1bY!!a\x1bFq\x1bG\x1b<\x1b[Ab", "   b| a─", (0, 4)),
        ("vt100", "\x1b)0\x0elqk\x0fq\x1b(A#", "┌─┐q£", (0, 5)),
        ("vt100", "a\x1b[2\bC\x1b[3\x18b\xe3", "a bc", (0, 4)),
        ("vt100", "\x1b#6ab", "a b", (0, 4)),
        ("vt220", "\x9b2C\xe9", "  é", (0, 3)),
        ("ansi", "\x1b[79G\xda\xbf", " " * 78 + "┌┐", (1, 0)),
        ("ansi", "\x1b[0;10;11m\x10~\x1b[10m~", "►~~", (0, 3)),
        (MODERN, "a漢e\u0301\x1b[3Gx", "a xé", (0, 3)),
        (MODERN, "\x1b[80G漢", "|漢", (1, 2)),
        (MODERN, "ab\x1b[?1049h\x1b[5Hother\x1b[?1049l", "ab", (0, 2)),
        (MODERN, "-\x1b[3b\x1b]0;title\a!", "----!", (0, 5)),
        (MODERN, "abcd\x1b[2G\x1b[P\x1b[2@\x1b[4hx\x1b[4l\x1b[5G\x1b[X", "ax   d", (0, 4)),
        ("adm3a", "x\x1a\xe1\0\x7f\x0e\x9b\xbd\xa1\xa2b", "a|  b", (1, 3)),
        ("kaypro", "ab\x1bB6\x1b=!!c\x1bC6d\x1bL!!##\x1b*!!", "abd| c", (0, 3)),
        ("kaypro", "a\r\nb\x1e\x1bEc\n\x1bR", "c|b", (1, 0)),
        ("osborne", "bc\x1e\x1bQa", "abc", (0, 1)),
        *(("tvi925", f"ab\x1b{clear}c", "c", (0, 1)) for clear in "*+,:;"),
        ("tvi912", "a\x1b)b\x1b(c\x1b&\x1a", " b", (0, 0)),
        ("tvi912", "\x1b3   \x1b1\r\ta\x1fb", "   a|b", (1, 1)),
        ("tvi950", "a\x1bG4b\x1bG0c\x1bfstatus\r\x1b$FK\x1b%", "a b c┌─", (0, 7)),
        ("tvi950", "\x1bG1secret\x1bG0a", "        a", (0, 9)),
        ("wy50", "\x1ba2R3Ca\x1bH2\x1bz0label\r\r\b", "|  a┌", (0, 79)),
        ("wy60", "a\x1bG4b", "ab", (0, 2)),
        ("hz1500", "~\x11\x02\x01a~\x11cbb~\x11 #c", "|  a|   b|" + " " * 32 + "c", (3, 33)),
        ("hz1500", "a~\x1fb~\x19c~\x1d", "a c", (0, 0)),
        ("vt52", "a\tb\x1bB\x1bY~!c\x1b\\", "a       b| c", (1, 2)),
        ("h19", "a\r\nb\x1bH\x1bLc\x1bB\x1bM", "c|b", (1, 0)),
        ("h19", "abc\x1bD\x1bD\x1bo\x1bx9\nd\x1bx4", "  c|d", (1, 1)),
        ("h19", "\x1b<\x1b[2;2Ha\x1b[?2h\x1bHb", "b| a", (0, 1)),
        ("h19", "\x1bw\x1bY nabc", " " * 78 + "ac", (0, 79)),
        ("h19", "\x1bx9\x1bpa\x1bzb\nc", "b| c", (1, 2)),
        ("pcw", "ab\x1bH", "ab", (0, 0)),
        ("pcw", "ab\x1bH\x1bE", "", (0, 0)),
    ],
)
def test_screens(fed, name, text, screen, cursor):
    emulator = fed(name, text)
    assert (shown(emulator), emulator.frame.cursor) == (screen, cursor)
    assert emulator.unknown_count == 0


REVERSE, DIM, UNDERLINE = Style.REVERSE, Style.DIM, Style.UNDERLINE


@pytest.mark.parametrize(
    ("name", "text", "styles"),
    [
        ("vt100", "\x1b[7;31ma\x1b[4mb\x1b[mc", [REVERSE, REVERSE | UNDERLINE, 0]),
        (MODERN, "\x1b[38;5;99ma\x1b[38:2::1:2:3mb", [Style.colour(99), Style.rgb(1, 2, 3)]),
        (MODERN, "\x1b[44m\x1b[K", [Style.background(Style.BLUE)]),
        ("kaypro", "\x1bB0a\x1bB1b\x1bC0c\x1bC1d", [REVERSE, REVERSE | DIM, DIM, 0]),
        ("osborne", "\x1b)a\x1b(\x1blb\x1bmc", [DIM, UNDERLINE, 0]),
        ("tvi912", "\x1b)a\x1b(b\x1bjc\x1bkd", [DIM, 0, 0, REVERSE, 0, 0]),
        # An attribute's cell changes the text after it, and that ends when it is overwritten.
        ("tvi950", "abcde\r\x1bG4\x0c\x1bG8", [0, REVERSE, 0, UNDERLINE, UNDERLINE]),
        ("tvi950", "\x1bG4ab\rx", [0, 0, 0]),
        ("wy50", "\x1b`6\x1b)a\x1b(b", [REVERSE, 0]),
        ("wy60", "\x1bGta\x1bG8b", [REVERSE | DIM, UNDERLINE]),
        ("hz1500", "~\x1fa~\x19b", [Style.BOLD, 0]),
        ("hp2622", "\x1b&dJa\x1b&dDb\x1b&d@c", [REVERSE | DIM, UNDERLINE, 0]),
        ("d200", "\x1eD\x14a\x1eEb\x15c", [REVERSE | UNDERLINE, UNDERLINE, 0]),
        ("soroc140", "\x1b\x01a\x1b\x7fb\x1b\x01c", [UNDERLINE, REVERSE | UNDERLINE, REVERSE]),
        ("screen", "\x1b[0;3;4ma\x1b[23mb", [REVERSE | UNDERLINE, UNDERLINE]),
        ("tmux", "\x1b[3ma\x1b[44m\x1b[K", [Style.ITALIC, 0]),
    ],
)
def test_styles(fed, name, text, styles):
    assert list(fed(name, text).frame.row(0).styles[: len(styles)]) == styles


def test_an_attribute_cell_reaches_later_rows(fed):
    assert fed("tvi950", "\x1bG4\r\na").frame.cell(1, 0).style == REVERSE


@pytest.mark.parametrize(
    ("name", "question", "answer"),
    [
        ("vt100", "\x1b[c\x1bZ", b"\x1b[?1;2c" * 2),
        ("vt102", "\x1b[c", b"\x1b[?6c"),
        ("vt100", "\x1b[5;9r\x1b[?6h\x1b[2;3H\x1b[6n\x1b[5n", b"\x1b[2;3R\x1b[0n"),
        ("vt100", "\x1b[?2l\x1bZ", b"\x1b/Z"),
        ("vt52", "\x1bZ", b"\x1b/K"),
        ("h19", '\x1bY!"\x1bn', b'\x1bY!"'),
        ("tvi950", '\x1b=!"\x1b?\x1bM', b'!"\r1.0,0\r'),
        ("wy50", "\x1b ", b"50\r"),
        ("hz1500", "~\x11\x02\x01~\x05", b"ba\r"),
    ],
)
def test_answers(fed, name, question, answer):
    emulator = fed(name, question)
    assert [emulator.take_replies(), emulator.take_replies()] == [answer, b""]


def test_the_25th_line_is_kept_apart(fed):
    emulator = fed("h19", "a\x1bj\x1bx1\x1bY8 status\x1bkb")
    assert (shown(emulator), "".join(emulator.status_line.cells).strip()) == ("ab", "status")
    assert [emulator.snapshot(room).lines()[-1].strip() for room in (24, 25)] == ["", "status"]
    emulator.feed(b"\x1by1")
    assert emulator.status_line is None


def test_a_reversed_screen(fed):
    frame = fed("vt100", "\x1b[?5ha\x1b[7mb").snapshot()
    assert [frame.cell(0, n).style for n in range(3)] == [Style.REVERSE, 0, Style.REVERSE]


@pytest.mark.parametrize(
    ("name", "unknown"), [("vt100", [b"\x1b[5;6~", b"\x1b%5"]), ("kaypro", [b"\x1bB9", b"\x01"])]
)
def test_the_unknown_is_swallowed_counted_and_logged(fed, name, unknown):
    log = []
    emulator = fed(name, b"a".join(unknown).decode() + "b", log=log.append)
    assert (shown(emulator), emulator.unknown_count, log) == ("ab", 2, unknown)


def test_a_bell_is_in_one_snapshot():
    emulator = Emulator(modern_description())
    emulator.feed(b"\a")
    assert emulator.frame.bell
    assert [emulator.snapshot().bell, emulator.snapshot().bell] == [True, False]


def test_terminfo_adds_codes_only_for_the_same_terminal(ncurses_term):
    bare = replace(system_entry("hp2621"), output={"address": b"\x1b&a%p2%dc%p1%dY"}, delays={})
    other = replace(bare, output={"address": b"\x1b=%p1%c%p2%c"})
    for description, column in ((bare, 8), (other, 16)):
        emulator = Emulator(description)
        emulator.feed(b"\t\t\x1bi")
        assert emulator.frame.cursor == (0, column)


def test_an_entry_overrules_ecma_48(ncurses_term):
    emulator = Emulator(system_entry("ansi.sys"))  # Its clear is only ESC [ 2 J.
    emulator.feed(b"ab\x1b[2Jc")
    assert shown(emulator) == "c"


def test_every_effect_is_done_or_is_an_answer():
    assert EMULATION.keys() - ACTIONS.keys() == {"identity", "cursor_report"}


def test_bundled_codes_name_their_sources():
    assert [path.stem for path in files() if load(path).emulation and not load(path).sources] == []


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("phosphor = 'green'", "phosphor = 'pink'", "emulation.phosphor: must be one of green"),
        ("use_terminfo = false", "glyphs = 'q'", "emulation.glyphs: must be pairs"),
        ("dim_off =", "dim_of =", "dim_off"),
        ("dim_off = ['\\EC1']", "attributes = '%z'", "emulation.attributes: .* no % operation"),
        ("dim_off = ['\\EC1']", "dim_off = ''", "emulation.dim_off: must be from 1 to 64 bytes"),
    ],
)
def test_a_fault_in_the_table_is_named(tmp_path, old, new, error):
    (tmp_path / "mine").write_text(dumps(find("kaypro")).replace(old, new))
    with pytest.raises(CrtError, match=error):
        load(tmp_path / "mine")


@pytest.mark.parametrize("name", ["adm3a", "kaypro", "tvi950", "wy60", "hz1500", "h19", "vt52"])
def test_the_paste_mode_that_bash_sends_to_any_terminal_does_not_show(fed, name):
    assert shown(fed(name, "\x1b[?2004h$ ls\r\n\x1b[?2004l\rfile")) == "$ ls|file"


def test_a_stray_ansi_sequence_is_swallowed_whole_and_logged(fed):
    log = []
    emulator = fed("kaypro", "\x1b[01;34mdir\x1b[m\x1b[1\r\nnext", log=log.append)
    assert shown(emulator) == "dir|next"
    assert log == [b"\x1b[01;34m", b"\x1b[m", b"\x1b[1"]


def test_text_after_a_terminals_own_escape_bracket_is_kept(fed):
    assert shown(fed("vt52", "\x1b[Held\x1b[?2")) == "Held"
    assert shown(fed("vt52", "\x1b[?20 more")) == "?20 more"


@pytest.mark.parametrize(("enter", "leave"), [("", ""), ("\x1b[?1049h\x1b[Hvim", "\x1b[?1049l")])
@pytest.mark.parametrize(
    ("heights", "screen", "past"),
    [([2], "5|$ x", 5), ([2, 4], "3|4|5|$ x", 3), ([2, 9], "0|1|2|3|4|5|$ x", 0)],
)
def test_resizing_loses_none_of_the_shells_rows(fed, enter, leave, heights, screen, past):
    emulator = fed(MODERN, "0\r\n1\r\n2\r\n3\r\n4\r\n5\r\n$ " + enter, size=(4, 20))
    for rows in heights:
        emulator.resize(rows, 10 + rows)
    emulator.feed(f"{leave}x".encode())
    assert shown(emulator) == screen
    assert ["".join(row.cells).strip() for row in emulator.scrollback] == list("01234"[:past])
