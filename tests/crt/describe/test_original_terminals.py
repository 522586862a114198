"""The 72 terminals that the original came with: each is found and plays, or is left out."""

import json
from functools import cache
from pathlib import Path

import pytest

from robots.crt import CrtError, find
from robots.crt.describe import library, terminfo
from robots.crt.describe.library import describe_console
from robots.crt.stored import user_library
from tests.support.oracle import GameOracle
from tests.support.replay import Replay, terminfo_entry
from tests.support.screens import run

TESTS = Path(__file__).parents[2]
RECORDS = {
    record["name"]: record
    for record in map(
        json.loads, (TESTS / "samples/original-terminals.jsonl").read_text().splitlines()
    )
}
# The terminals that each record covers. Its own name finds the first.
BUNDLED = {
    "ADDS Regent 20/25": "regent25 regent20", "ADDS Regent 40/60": "regent40 regent60",
    "ADDS Viewpoint": "viewpoint", "ADDS Viewpoint (DUMB)": "viewpoint",
    "ADDS Viewpoint (slow)": "viewpoint", "ANSI standard": "ansi", "Ampex Dialogue 80": "ampex80",
    "Anderson Jacobson AJ510": "aj510", "Ann Arbor Ambassador": "aaa", "Behive Super Bee": "sb2",
    "CDC 456": "cdc456", "Compucolor II": "compucolor2", "Concept 100": "c100",
    "Concept 108": "c108", "Cromemco 3102": "cromemco3102", "Cybernex MDL-110": "cyb110",
    "Cybernex XL-83": "cyb83", "DEC VT-100/102/132": "vt100 vt102 vt132", "DEC VT-52": "vt52",
    "Data General 6053": "dg6053", "Datamedia 1520/1521": "dm1520", "Datamedia 3025A": "dm3025",
    "Datamedia 3045A": "dm3045", "Datamedia DT80/1": "dm80", "Direct 800/A": "d800",
    "General Terminal 100A": "i100", "HP 262x/264x": "hp2621 hp2622 hp2645",
    "Hazeltine 1500/1510/1520": "hz1500 hz1510 hz1520", "Hazeltine 1552": "hz1552",
    "Hazeltine 2000": "hz2000", "Heath H19 (ANSI mode)": "h19-a", "Heath/Zenith H19": "h19",
    "IBM 3101-10": "ibm3101", "ISC 8001": "isc8001", "Infoton 100": "i100", "Infoton 400": "i400",
    "KAYPRO 4": "kaypro4", "LSI ADM-2": "adm2", "LSI ADM-31": "adm31", "LSI ADM-3A": "adm3a",
    "LSI ADM-42": "adm42", "LSI ADM-5": "adm5", "Lanpar XT52": "xt52",
    "Micro Bee series": "microb", "Microterm ACT IV": "act4", "Mime1 as enhanced ADM-3A": "mime3ax",
    "Mime2a as Soroc IQ120": "mime2a-s", "Mime2a as enhanced VT52": "mime2a", "Netronics": "netx",
    "Osbourne-1": "osborne52 osborne", "Perkin Elmer 1100 (Fox)": "fox",
    "Perkin Elmer 1200 (Owl)": "owl", "Perkin Elmer 550": "bantam", "SWTP CT82": "swtp",
    "Sol": "sol", "Soroc 120": "soroc120", "Sun terminal": "sun", "Tab 132/15": "tab132",
    "Teleray 1061": "t1061", "Teleray 3800 series": "t3800",
    "Televideo TVI-912/920": "tvi912 tvi920", "Televideo TVI-950": "tvi950", "Visual 200": "vi200",
    "Visual 550": "vi550", "Volker Craig VC404": "vc404", "Vucom 4": "vucom4",
    "Xitex SCT-100": "xitex", "Zentec 30": "zen30",
}  # fmt: skip
LEFT_OUT = ["ADDS V.P. (16 x 32)", "Bill Croft homebrew", "Carlock", "Ubellchar (???)"]
RECORD_OF = {name: record for record, names in BUNDLED.items() for name in names.split()}

# These are judged by their records, with the motions that 4.4BSD's termcap adds.
_ISC = {"cuu1": b"\x1c", "cub1": b"\x1a", "home": b"\b"}
_NETRONICS = {"cuu1": b"\x0b", "home": b"\x04"}
BY_RECORD = {
    "compucolor2": _ISC, "isc8001": _ISC, "netx": _NETRONICS, "xitex": _NETRONICS,
    "vucom4": {}, "xt52": {},
}  # fmt: skip
# From the listing of SOLOS 1.3. Its CR also erases and its _ is a backspace, so neither will do.
SOL = {
    "lines": 16, "cols": 64, "am": 1, "vpa": b"\x1b\x02%p1%{64}%+%c",
    "hpa": b"\x1b\x01%p1%{64}%+%c",
    "cup": b"\x1b\x02%p1%{64}%+%c\x1b\x01%p2%{64}%+%c", "lacks": b"\r\b\a_",
}  # fmt: skip


def record_entry(record):
    """A record with a binary address, in terminfo's terms."""
    row, column = (
        b"%%p1%%{%d}%%+%%c" % record["row_offset"],
        b"%%p2%%{%d}%%+%%c" % record["column_offset"],
    )
    address = record["lead_in"].encode() + (row + column if record["row_first"] else column + row)
    names = {"clear": "clear", "erase_line": "el", "right": "cuf1"}
    strings = {ours: record[key].encode() for key, ours in names.items() if key in record}
    return {"lines": record["rows"], "cols": record["columns"], "am": 1, "cup": address, **strings}


def entry_of(name):
    if name in BY_RECORD:
        return record_entry(RECORDS[RECORD_OF[name]]) | BY_RECORD[name]
    if name == "sol":
        return SOL
    if name == "osborne52":
        return terminfo_entry("osborne") | {"cols": 52}
    if name == "i400":  # The record and termcap have leading zeros.
        return terminfo_entry(name) | {"cup": b"\x1b[%i%p1%03d;%p2%03dH"}
    return terminfo_entry({"cromemco3102": "microb", "kaypro4": "kaypro"}.get(name, name))


load_once = cache(library.load)  # Each search reads every bundled file.


@pytest.fixture
def no_terminfo(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(library, "load", load_once)
    with pytest.raises(CrtError, match="needed to read terminfo"):
        terminfo.system_entry("vt100")


def listed(word):
    return [line.split()[0] for line in user_library.listing(word)]


def test_each_record_is_bundled_or_has_its_reason_in_the_docs():
    assert sorted([*BUNDLED, *LEFT_OUT]) == sorted(RECORDS) and len(RECORDS) == 72
    reasons = (TESTS.parent / "docs/terminals.md").read_text().partition("left out:")[2]
    assert [name for name in LEFT_OUT if name not in reasons] == []


@pytest.mark.parametrize("record", BUNDLED)
@pytest.mark.exhaustive_except("Sol", "Televideo TVI-912/920")
def test_a_records_name_finds_its_terminal(no_terminfo, record):
    name = BUNDLED[record].split()[0]
    assert find(record).name == name
    assert name in listed(record)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Volker Craig 404", "vc404"), ("VC-404", "vc404"), ("visual 200", "vi200"),
        ("Sol-20", "sol"), ("Processor Technology Sol", "sol"), ("Televideo TVI-920", "tvi920"),
        ("Perkin Elmer Owl", "owl"), ("perkinelmer 1100", "fox"), ("Datamedia 3025", "dm3025"),
        ("Datamedia 1521", "dm1520"), ("Beehive Superbee", "sb2"), ("Heathkit H19", "h19"),
        ("Lear Siegler 42", "adm42"), ("Microterm ACT 4", "act4"), ("DEC 132", "vt132"),
        ("Hewlett-Packard 2621", "hp2621"), ("Kaypro 4", "kaypro4"), ("Osborne 1", "osborne"),
    ],
)  # fmt: skip
@pytest.mark.exhaustive_except("Perkin Elmer Owl-*")
def test_maker_and_model_find_it(no_terminfo, typed, name):
    assert find(typed).name == name
    assert name in listed(typed)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Visual", ["vi200", "vi550"]),
        ("Microterm Mime 2A", ["mime2a-s", "mime2a"]),
        ("Volker Craig", ["vc404"]),
    ],
)
@pytest.mark.exhaustive_except("Microterm*")
def test_a_name_that_leaves_the_model_open_lists_its_matches(no_terminfo, typed, names):
    with pytest.raises(CrtError, match="does not say which terminal") as error:
        find(typed)
    assert [line.split()[0] for line in str(error.value).splitlines()[1:]] == names


@pytest.mark.slow
def test_terminfos_names_come_before_words_and_term_is_never_taken_as_words(
    ncurses_term, monkeypatch
):
    assert find("beehive").title == "Harris Beehive"
    monkeypatch.setenv("TERM", "dec-132")
    with pytest.raises(CrtError, match="unknown terminal"):
        describe_console()


@pytest.mark.slow
def test_list_prefers_whole_words_and_keeps_a_makers_models_in_order():
    assert listed("sol") == ["sol"]  # not the Linux console
    assert listed("tele")[:3] == ["t1061", "t3800", "tvi910"]
    assert listed("dec")[:2] == ["vt52", "vt100"]


@pytest.mark.parametrize("run_mode", ["in_process"], indirect=True)
@pytest.mark.slow
def test_list_in_the_dialogue_fits_a_screen():
    shown = run(
        "cpm-robots-config", stdin="list\nlist volker\nquit\n", env={"COLUMNS": "52"}
    ).stdout
    assert "Volker-Craig," in shown and "vc404" in shown
    assert shown.partition("Makers:")[2].partition("vc404")[0].count("\n") < 16


@pytest.mark.parametrize("run_mode", ["in_process"], indirect=True)
def test_use_takes_a_maker_and_model_without_quotes():
    used = run("cpm-robots-config", "use", "Volker", "Craig", "404", "--force", check=True)
    assert "Using vc404" in used.stdout


def play(screens, judge, name):
    """Play a round to its end on a line, with the screen judged after every key."""
    described, screen = find(name), screens()
    oracle = GameOracle(size=(described.rows, described.columns))
    screen.stream = judge
    line = "--port", screen.port, "--baud", 9600, "--terminal", name
    screen.start_beside("cpm-robots", "--no-intro", "--seed", 1, *line)
    for turn in (str, oracle.step, oracle.step, oracle.step, oracle.die):
        screen.type(turn())
        screen.pump(1)
        wanted = [row.rstrip() for row in oracle.lines().on_line]
        if not described.lower_case:
            wanted = [row.upper().replace("|", "!") for row in wanted]
        assert (
            "\n".join(row.rstrip() for row in judge.lines()).rstrip() == "\n".join(wanted).rstrip()
        )


@pytest.mark.parametrize("run_mode", ["in_process"], indirect=True)
@pytest.mark.parametrize("name", RECORD_OF)
@pytest.mark.exhaustive_except("vc404-*", "compucolor2-*")
def test_the_game_plays(ncurses_term, screens, name):
    play(screens, Replay(entry_of(name)), name)


@pytest.mark.parametrize("run_mode", ["in_process"], indirect=True)
@pytest.mark.exhaustive
def test_a_wrong_record_would_be_noticed(screens):
    with pytest.raises(AssertionError):
        play(screens, Replay(record_entry(RECORDS["Datamedia 1520/1521"])), "dm1520")
