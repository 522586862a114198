"""Every bundled file, held against its terminfo entry. "terminfo.src" is that of ncurses 6.4."""

import re
from dataclasses import replace
from typing import NamedTuple

import pytest

from bench.line_bytes import COMPARABLE, STAND_INS
from robots.crt import Terminal, find
from robots.crt.describe.capabilities import OUTPUT
from robots.crt.describe.description_file import SCREEN
from robots.crt.describe.escapes import unescape
from robots.crt.describe.terminfo import system_entry, system_listing
from tests.crt.test_pauses import Recorder
from tests.support.screens import run

SAMPLE = "vt100", "adm3a", "hz1500", "tvi950", "wy60", "xterm-256color", "act4"
VT100S = "vt100 vt102 vt131"
LATER_DEC = "vt220 vt320 vt340 vt420 vt510 vt520"
XTERMS = "xterm xterm-256color"
WINDOWS = f"{XTERMS} putty screen screen-256color tmux tmux-256color"
ANSI = f"{VT100S} {LATER_DEC} {WINDOWS} linux minicom ansi syncterm"
KAYPROS = "kaypro kaypro4 kaypro84"
OSBORNES = "osborne osborne52"
# Their delays were measured, and tests/features/test_on_other_terminals.py judges them.
MEASURED = f"{KAYPROS} {OSBORNES} h19 h19-a tvi912 tvi920".split()
ABSENT = None
# ANSI mode, the printer, the alternate screen, margins, smooth scroll, origin, newline and insert
# modes, character sets, protection, the cursor, the keypad.
MODES = re.compile(
    rb"(\x1b(<|\[4i|\[\?1049[hl]|\[r|\[\?(69|4|6)l|\[20l|\[4l|\(B|\)0|\[0\"q|\[\?25h|=|>|W)|\x0f"
    rb"|\x1b\[99M)+"
)
# The keyboard's lock, a blanked screen, the arrows' and block modes, local echo.
WY75_MODES = re.compile(rb"(\x1b\[(2;30l|\?1;10l|12h)|%s)+" % MODES.pattern)
# The printer, monitor mode, duplex, the keyboard, protection, locked lines, scrolling, editing,
# paging, the blank, XON/XOFF, inserting, graphics; a 955's width, attribute cells and intensity.
TELEVIDEO_MODES = re.compile(rb"""(\x1b([aXCl"'(9Owr%]|DF|!2|e |\[=[35]l|F1)|\x0f)+""")
# The printer, monitor mode, the keyboard, protection, scrolling, inserting, graphics and fonts,
# width, a blanked screen, the cursor, attributes, newline mode, pages.
WYSE_MODES = re.compile(
    rb"(\x1b([Xl'(Or]|H\x03|c(B0|C1|D)|`[@:91]|e[14]|d[$*]|w[J01]|\^3)|[\x14\x0e]|\$<\d+>)+"
)
VI550_INIT = b"\x1b[7s\x1b[2;3;4;20;?5;?6l\x1b[12h\x1b[1Q\x1b[0;1(D\x1b[8s\x1b[4l"


class Reason(NamedTuple):
    why: str
    source: str
    differences: list[tuple[str, object, str]]  # what differs, our value, and in which files


REASONS = [
    Reason(
        "A VT100 in VT52 mode is no faster than in ANSI mode.",
        "DEC's firmware, in a simulator.",
        [("character_rate", 960, "vt52")],
    ),
    Reason(
        "What the firmware needs, or gets wrong. See each file.",
        "Each one's firmware, in a simulator.",
        [
            ("character_rate", 960, "h19 h19-a tvi912 tvi920"),
            ("fill", b"", KAYPROS),
            ("unprintable", b"_", "kaypro kaypro4"),
            ("output.scroll_up", b"\r\n", "kaypro kaypro4"),
            ("output.scroll_up", b"\n", OSBORNES),
            ("output.insert_line", b"\x1bE$<36/>\x1bT", OSBORNES),
            ("output.delete_character", ABSENT, OSBORNES),
            ("output.init", b"\x1b\\\x1bG\x1b=", "vt52"),
        ],
    ),
    Reason(
        "It is given the H19's limits, as a precaution.",
        "Unchecked.",
        [("character_rate", 960, "z29"), ("delays.delete_character", 4, "z29")],
    ),
    Reason(
        "A shorter motion, which the planner never uses at an edge.",
        "The entry's own ri and ind; for ^H, terminfo.src's h19 and ansi.sys-old.",
        [
            ("output.up", b"\x1bM", f"{VT100S} {LATER_DEC} {XTERMS} linux minicom"),
            ("output.down", b"\n", "h19 vt52 putty pcw"),
            ("output.left", b"\b", "vt52 ansi syncterm"),
        ],
    ),
    Reason(
        "We undo what noise can change, leave the user's set-up alone, take the arrows in either "
        "mode, and end line drawing apart from attributes.",
        "xterm's ctlseqs.",
        [
            ("output.init", MODES, ANSI),
            ("output.reset", MODES, ANSI),
            ("output.plain", b"\x1b[m", ANSI),
            ("output.cancel", b"\x18\x1b\\", "minicom"),
        ],
    ),
    Reason(
        "A VT100 and a BBS program print CAN. ESC \\ ends a sequence too, and prints nothing.",
        "The VT100's firmware; SyncTERM's CTerm manual.",
        [("output.cancel", b"\x1b\\", f"{VT100S} {LATER_DEC} wy75 ansi syncterm")],
    ),
    Reason(
        "We reset the modes that drawing depends on, and leave the owner's wrapping, key repeat, "
        "background, status line and SEND keys alone.",
        "Kermit 95's ckotvi.c, ckotvi.txt, ckowys.c and ckoco3.c; the entries' own rs1 and mc4.",
        [
            ("output.init", WY75_MODES, "wy75"),
            ("output.init", TELEVIDEO_MODES, "tvi912 tvi920 tvi925 tvi950 tvi955"),
            ("output.init", WYSE_MODES, "wy30 wy50 wy60 wy120"),
            ("output.init", b"\x1by3\x1by8\x1by9\x1bO\x1bG", "h19 z29"),
        ],
    ),
    Reason(
        "A slip in the entry, whose second % would be printed.",
        "The TeleVideo code charts in Kermit 95's ckotvi.txt.",
        [("output.graphics_off", b"\x1b%", "tvi950")],
    ),
    Reason(
        "The importer takes it for a VT100, as its entry cannot insert. It was not measured.",
        "None is needed: its delays are the entry's.",
        [("character_rate", 0, "vt131"), ("region_scroll_delay", 0, "vt131")],
    ),
    Reason(
        "The entry lacks msgr, which those of the VT100 and VT102 have.",
        "Unchecked: it is taken to move its cursor as they do.",
        [("move_in_attributes", True, "vt131")],
    ),
    Reason(
        "It has XON/XOFF, though the entry does not say so.",
        "The H19's firmware listing (IB.XOFF); Z-29 User Manual, appendix F; the comments on wy60 "
        "and tab132 in terminfo.src.",
        [("xon_xoff", True, "h19 h19-a z29 wy60 tab132")],
    ),
    Reason(
        "The entry omits what a near relation's has.",
        "terminfo.src: osborne-w, and the comment that a Kaypro acts as an ADM-3A.",
        [
            ("output.carriage_return", b"\r", "osborne osborne52"),
            ("output.left", b"\b", KAYPROS),
            ("keys.left", (b"\b",), KAYPROS),
        ],
    ),
    Reason(
        "It shows only capitals, which terminfo cannot say.",
        "terminfo.src, the comments on adm3a and hz2000.",
        [("lower_case", False, "adm3a-upper hz2000")],
    ),
    Reason(
        "A Z-29 loses characters in insert mode.",
        "terminfo.src, the comment on z29.",
        [
            ("output.insert_on", ABSENT, "z29"),
            ("output.insert_off", ABSENT, "z29"),
        ],
    ),
    Reason(
        "The PCW's size, and a clear that is sure to home. It is no H19, so claims no XON/XOFF.",
        "Turbo Pascal's TINST.DTA for the Amstrad Joyce, as listed at cirsovius.de; Spectrum +3 "
        "CP/M Plus manual, appendix III, for the same maker's console.",
        [("rows", 31, "pcw"), ("columns", 90, "pcw"), ("output.clear", b"\x1bH\x1bE", "pcw")],
    ),
    Reason(
        "Left out, which is always safe: not every terminal of this name has it or needs it.",
        "None is needed. The Osborne's is2 is only its clear.",
        [
            ("output.scroll_up_by", ABSENT, f"{WINDOWS} ansi"),
            ("output.scroll_down_by", ABSENT, f"{WINDOWS} ansi"),
            ("output.graphics_on", ABSENT, "ansi"),
            ("output.graphics_off", ABSENT, "ansi"),
            ("output.init", ABSENT, "osborne osborne52"),
            ("graphics", b"", "ansi syncterm minicom pcw"),
            ("emulator", False, "ansi syncterm"),
        ],
    ),
    Reason(
        "What SyncTERM has beyond the entry. BBSs expect its editing keys of any ANSI terminal.",
        "SyncTERM's CTerm manual, and the termcap entry that it gives to a shell.",
        [
            ("keys.end", (b"\x1b[K",), "ansi syncterm"),
            ("keys.page_up", (b"\x1b[V",), "ansi syncterm"),
            ("keys.page_down", (b"\x1b[U",), "ansi syncterm"),
            ("keys.delete", (b"\x7f",), "ansi syncterm"),
            ("keys.insert", (b"\x1b[@",), "syncterm"),
            *(
                (f"keys.f{number}", (b"\x1b[%d~" % code,), "syncterm")
                for number, code in enumerate([*range(11, 16), *range(17, 22), 23, 24], 1)
            ),
            ("xon_xoff", False, "syncterm"),
            ("colours", 256, "syncterm"),
            ("output.colour", b"\x1b[38;5;%p1%dm", "syncterm"),
            ("output.background", b"\x1b[48;5;%p1%dm", "syncterm"),
            ("output.clear", b"\x1b[2J", "syncterm"),
            ("output.down", b"\n", "syncterm"),
            ("output.hide_cursor", b"\x1b[?25l", "syncterm"),
            ("output.show_cursor", b"\x1b[?25h", "syncterm"),
        ],
    ),
    Reason(
        "Left out: the entry's code is doubtful, may take a cell, or is XOFF. See each file.",
        "None is needed.",
        [
            ("output.highlight", ABSENT, "aj510 i100 microb owl"),
            ("output.plain", ABSENT, "aj510 i100 microb owl"),
            ("output.underline", ABSENT, "microb"),
            ("output.right", ABSENT, "swtp"),
            ("output.erase_below", ABSENT, "cyb110"),
            ("delays.erase_below", ABSENT, "cyb110"),
            ("graphics", b"", "d800"),
            ("output.graphics_on", ABSENT, "d800"),
            ("output.graphics_off", ABSENT, "d800"),
            ("output.init", ABSENT, "d800 t1061"),
            ("output.insert_on", ABSENT, "vt132"),
            ("output.insert_off", ABSENT, "vt132"),
            ("delays.insert_on", ABSENT, "vt132"),
        ],
    ),
    Reason(
        "Half intensity, since the entry's ESC G may take a cell.",
        "4.4BSD's termcap.",
        [("output.highlight", b"\x1b)", "adm11"), ("output.plain", b"\x1b(", "adm11")],
    ),
    Reason(
        "The entry's set-up, less what would change the owner's settings; a VT131's for the VT132.",
        "The entries' own is2, and terminfo.src's list of the H19's switches.",
        [
            ("output.init", b"\x1b<\x1b[>3;8;9l\x1b[4l\x1b[11m", "h19-a"),
            ("output.init", MODES, "tab132 vt132"),
            ("output.reset", MODES, "vt132"),
            ("output.plain", b"\x1b[m", "vt132"),
            ("output.init", VI550_INIT, "vi550"),
        ],
    ),
    Reason(
        "Slips in the entries: a delay without its $, and spaces where termcap's %3 gives zeros.",
        "4.4BSD's termcap; for the zeros, also the original's record.",
        [
            ("output.insert_line", b"\x01", "act4"),
            ("delays.insert_line", 55.2, "act4"),
            ("mandatory.insert_line", True, "act4"),
            ("output.address", b"\x1b[%i%p1%03d;%p2%03dH", "i400"),
        ],
    ),
    Reason(
        "What the importer misses, as h19-a has no sgr0 and dm80's address begins with %i.",
        "The entries' own strings.",
        [
            ("output.highlight", b"\x1b[7m", "h19-a"),
            ("output.plain", b"\x1b[m", "h19-a"),
            ("output.address", b"\x1b[%i%p1%d;%p2%dH", "dm80"),
            ("output.cancel", b"\x1b\\", "dm80"),
            ("output.bold", b"\x1b[1m", "dm80"),
            ("output.blink", b"\x1b[5m", "dm80"),
            ("output.plain", b"\x1b[m\x0f", "dm80"),
            *((f"delays.{key}", 2, "dm80") for key in ("highlight", "bold", "blink", "plain")),
        ],
    ),
    Reason(
        "Kept, as docs/terminals.md says.",
        "Unchecked.",
        [
            ("xon_xoff", True, "adm11 qvt101 tvi910 tvi925 vt52"),
            ("columns", 51, "osborne52"),
            ("fixed_width", True, "osborne52"),
            ("auto_wrap", False, "osborne52"),
            ("emulator", True, "minicom"),
            ("output.colour", b"\x1b[3%p1%dm", "minicom"),
            ("output.background", b"\x1b[4%p1%dm", "minicom"),
        ],
    ),
]
ONLY_RELATED = (
    "pcw",
    "minicom",
    "syncterm",
)  # These may leave out anything that their stand-in has.


def facts(description):
    found = {key: getattr(description, key) for key in SCREEN}
    for table in ("output", "delays", "keys"):
        found |= {f"{table}.{key}": value for key, value in getattr(description, table).items()}
    return found | {f"mandatory.{key}": True for key in description.mandatory_delays}


def is_listed(name, key, value):
    if name in MEASURED and key.startswith(("delays.", "mandatory.")):
        return True
    return (value is ABSENT and name in ONLY_RELATED) or any(
        listed.fullmatch(value or b"") if isinstance(listed, re.Pattern) else listed == value
        for reason in REASONS
        for what, listed, names in reason.differences
        if what == key and name in names.split()
    )


def unexplained(description):
    name = description.name
    ours, theirs = facts(description), facts(system_entry(STAND_INS.get(name, name)))
    return {
        key: (ours.get(key), theirs.get(key))
        for key in ours | theirs
        if ours.get(key) != theirs.get(key) and not is_listed(name, key, ours.get(key))
    }


@pytest.mark.parametrize("name", COMPARABLE)
@pytest.mark.exhaustive_except(*SAMPLE)
def test_each_difference_from_terminfo_has_a_reason(name, ncurses_term):
    assert unexplained(find(name)) == {}


def test_a_vt100s_code_in_a_televideo_would_be_noticed(ncurses_term):
    true = find("tvi955")
    wrong = replace(true, output={**true.output, "up": b"\x1bM"})
    assert unexplained(wrong) == {"output.up": (b"\x1bM", b"\x0b")}


@pytest.mark.parametrize("name", COMPARABLE)
@pytest.mark.exhaustive_except(*SAMPLE)
def test_the_importer_has_made_no_string_up(name, ncurses_term):
    listing = run("infocmp", "-1", "-x", STAND_INS.get(name, name), check=True).stdout
    strings = [unescape(text) for text in re.findall(r"(?m)^\t\w+=(.*),$", listing)]
    entry = b"\n".join(strings).replace(b"\0", b"\x80")
    for key, string in find(name).output.items():
        if OUTPUT[key].terminfo and key not in ("init", "reset"):
            assert string in entry or is_listed(name, f"output.{key}", string), key


@pytest.mark.parametrize("name", COMPARABLE)
@pytest.mark.exhaustive_except(*SAMPLE)
def test_setting_up_leaves_the_owners_wrapping_alone(name, ncurses_term):
    found = find(name)
    strings = system_listing(STAND_INS.get(name, name)).strings
    switches = [strings[each] for each in ("smam", "rmam") if each in strings]
    switches += [*found.emulation.get("wrap_on", ()), *found.emulation.get("wrap_off", ())]
    sent = b"".join(found.output.get(key, b"") for key in ("cancel", "init", "reset"))
    assert [each for each in switches if each in sent] == []
    assert not re.search(rb"\x1b\[\?(\d+;)*7[;hl]", sent)


@pytest.mark.parametrize("name", ["vt102", "vt131"])
def test_a_vt100s_kin_get_no_can_and_no_intermediates(name):
    sent = b"".join(find(name).output.values())
    assert not re.search(rb"[\x18\x1a]|\x1b\[[0-?]*[ -$&-/]", sent)


def test_an_ansi_address_does_not_make_an_ansi_terminal(ncurses_term):
    for found in (find("tvi955"), system_entry("tvi955-w")):
        assert not found.ansi and "cancel" not in found.output
        assert found.output["plain"] == b"\x1bG0"
    assert all(find(name).ansi for name in ANSI.split())


@pytest.mark.parametrize(
    ("name", "flow", "fill", "mandatory"),
    [
        ("adm3a", "none", b"\0", {"clear"}),
        ("wy50", "xonxoff", b"\0", set()),
        ("vt320", "xonxoff", b"\0", set()),
        ("xterm", "xonxoff", b"", set()),
    ],
)
def test_importing_honours_xon_npc_and_the_slash(name, flow, fill, mandatory, ncurses_term):
    found = system_entry(name)
    assert (found.default_flow, found.fill, found.mandatory_delays) == (flow, fill, mandatory)


@pytest.mark.parametrize("reported", [None, (24, 52), (24, 80)])
def test_an_osborne_stays_out_of_column_52_whatever_the_system_says(reported):
    link = Recorder()
    link.size = lambda: reported
    assert Terminal(link, find("osborne52")).frame().size == (24, 51)
