"""Every bundled file, held against its terminfo entry. "terminfo.src" is that of ncurses 6.4."""

import re
from dataclasses import replace
from typing import NamedTuple

import pytest

from bench.line_bytes import STAND_INS
from robots.crt import Terminal, find
from robots.crt.describe.capabilities import OUTPUT
from robots.crt.describe.description_file import SCREEN
from robots.crt.describe.escapes import unescape
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import system_entry
from tests.crt.test_pauses import Recorder
from tests.support.screens import run

NAMES = [path.stem for path in files()]
VT100S = "vt100 vt102 vt131"
LATER_DEC = "vt220 vt320 vt340 vt420 vt510 vt520"
XTERMS = "xterm xterm-256color"
WINDOWS = f"{XTERMS} putty screen screen-256color tmux tmux-256color"
ANSI = f"{VT100S} {LATER_DEC} {WINDOWS} linux minicom ansi"
ABSENT = None
# ANSI mode, the alternate screen, margins, origin, newline and insert modes, character sets,
# protection, the cursor, the keypad.
MODES = re.compile(
    rb"(\x1b(<|\[\?1049[hl]|\[r|\[\?6l|\[20l|\[4l|\(B|\)0|\[0\"q|\[\?25h|=|>)|\x0f)+"
)


class Reason(NamedTuple):
    why: str
    source: str
    differences: list[tuple[str, object, str]]  # what differs, our value, and in which files


def vt100_delays(milliseconds, names):
    return [(f"delays.{name}", milliseconds, "vt100") for name in names.split()]


REASONS = [
    Reason(
        "A shorter motion, which the planner never uses at an edge.",
        "The entry's own ri and ind; for ^H, terminfo.src's h19 and ansi.sys-old.",
        [
            ("output.up", b"\x1bM", f"{VT100S} {LATER_DEC} {XTERMS} linux minicom"),
            ("output.down", b"\n", "h19 vt52 putty pcw"),
            ("output.left", b"\b", "vt52 ansi"),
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
            ("output.cancel", b"\x18\x1b\\", f"{LATER_DEC} minicom"),
        ],
    ),
    Reason(
        "The entry's delays are guesses, as it says. These give the manual's counts of fill.",
        "VT100 User Guide, appendix C, table C-1.",
        [
            *vt100_delays(48, "clear erase_below"),
            *vt100_delays(31, "scroll_up scroll_down"),
            *vt100_delays(9, "init"),
            *vt100_delays(2, "erase_line"),
            *vt100_delays(1, "address home up right up_by down_by left_by right_by region reset"),
            *vt100_delays(1, "highlight bold underline blink plain"),
        ],
    ),
    Reason(
        "It has XON/XOFF, though the entry does not say so.",
        "The H19's firmware listing (IB.XOFF); Z-29 User Manual, appendix F; the comment on wy60 "
        "in terminfo.src.",
        [("xon_xoff", True, "h19 z29 wy60")],
    ),
    Reason(
        "The entry omits what a near relation's has.",
        "terminfo.src: osborne-w, and the comment that a Kaypro acts as an ADM-3A.",
        [
            ("output.carriage_return", b"\r", "osborne osborne52"),
            ("output.left", b"\b", "kaypro"),
            ("keys.left", (b"\b",), "kaypro"),
        ],
    ),
    Reason(
        "It shows only capitals, which terminfo cannot say.",
        "terminfo.src, the comments on adm3a and hz2000.",
        [("lower_case", False, "adm3a-upper hz2000")],
    ),
    Reason(
        "A Z-29 loses characters in insert mode, and its entry swaps smacs and rmacs. Its mode "
        "is left to its owner.",
        "terminfo.src: the comment on z29, and the h19's strings.",
        [
            ("output.insert_on", ABSENT, "z29"),
            ("output.insert_off", ABSENT, "z29"),
            ("output.init", b"\x1bv\x1bO\x1bG", "z29"),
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
            ("graphics", b"", "ansi minicom pcw"),
            ("emulator", False, "ansi"),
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
ONLY_RELATED = ("pcw", "minicom")  # These may leave out anything that their stand-in has.


def facts(description):
    found = {key: getattr(description, key) for key in SCREEN}
    for table in ("output", "delays", "keys"):
        found |= {f"{table}.{key}": value for key, value in getattr(description, table).items()}
    return found | {f"mandatory.{key}": True for key in description.mandatory_delays}


def is_listed(name, key, value):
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


@pytest.mark.parametrize("name", NAMES)
def test_each_difference_from_terminfo_has_a_reason(name, ncurses_term):
    assert unexplained(find(name)) == {}


def test_a_vt100s_code_in_a_televideo_would_be_noticed(ncurses_term):
    true = find("tvi955")
    wrong = replace(true, output={**true.output, "up": b"\x1bM"})
    assert unexplained(wrong) == {"output.up": (b"\x1bM", b"\x0b")}


@pytest.mark.parametrize("name", NAMES)
def test_the_importer_has_made_no_string_up(name, ncurses_term):
    listing = run("infocmp", "-1", "-x", STAND_INS.get(name, name), check=True).stdout
    strings = [unescape(text) for text in re.findall(r"(?m)^\t\w+=(.*),$", listing)]
    entry = b"\n".join(strings).replace(b"\0", b"\x80")
    for key, string in find(name).output.items():
        if OUTPUT[key].terminfo and key not in ("init", "reset"):
            assert string in entry or is_listed(name, f"output.{key}", string), key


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
