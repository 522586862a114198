import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bench import terminfo
from bench.line_bytes import COMPARABLE, STAND_INS
from robots.crt import CrtError, Frame, find, update
from robots.crt.describe.description_file import dumps, load
from robots.crt.describe.terminfo import source_entry, system_entry
from tests.support.screens import run

CASES = Path(__file__).parents[2] / "samples/termcap"
TERMINFO = (
    "mine|My terminal,\n\tam, cols#64, lines#16, clear=^Z$<2*>,\n"
    "\tcup=\\E=%p1%' '%+%c%p2%' '%+%c,\n"
)
TERMCAP = "mine|My terminal:\\\n\t:am:co#64:li#16:cl=2*^Z:cm=\\E=%+ %+ :\n"


@pytest.mark.exhaustive
def test_a_sample_of_terminfo_imports_with_ncurses_own_addresses(ncurses_term):
    names = [*terminfo.entry_names()[::40], "hz1510", "hp2645", "ampex232w", "tvi925", "dm2500"]
    names += "d211-7b", "d410-7b", "hft-old", "wy99f"  # An odd set, a toggle, and a slip.
    verdicts = [terminfo.verdict(name) for name in names]
    assert set(verdicts) == {"right", "no cursor addressing"}
    assert verdicts.count("right") > 35


@pytest.mark.parametrize("name", COMPARABLE)
@pytest.mark.exhaustive_except("vt100", "adm3a", "hz1500", "d200", "hp2621", "act4")
def test_bundled_addresses_are_those_of_tput(ncurses_term, name):
    result = run("tput", "-T", STAND_INS.get(name, name), "cup", 5, 41, encoding="latin-1")
    theirs = result.stdout.encode("latin-1").rstrip(b"\0\x7f")
    if name == "i400":  # Its file says why it has zeros.
        theirs = theirs.replace(b" ", b"0")
    assert find(name).template("address").expand(5, 41) == theirs


def test_an_overstriking_terminal_is_refused(ncurses_term):
    with pytest.raises(CrtError, match="overstrikes"):
        system_entry("wy160-tek")


@pytest.mark.parametrize("source", [TERMINFO, TERMCAP])
@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_source_files(tmp_path, source, encoding):
    path = tmp_path / "-source"
    path.write_bytes((source.replace("\n", "\r\n") + "\x1a\x1a").encode(encoding))
    found = source_entry(path)
    assert (found.name, found.rows, found.columns, found.delays) == ("mine", 16, 64, {"clear": 32})
    assert found.template("address").expand(1, 2) == b'\x1b=!"'


def test_a_file_of_several_entries_needs_a_name(tmp_path):
    path = tmp_path / "source"
    path.write_text(TERMINFO + "wide|Wider one,\n\tcols#90, use=mine,\n")
    assert source_entry(path, "wide").columns == 90
    for name, message in ((None, "--entry: mine, wide"), ("vt100", "no entry vt100")):
        with pytest.raises(CrtError, match=message):
            source_entry(path, name)


def test_memory_relative_addresses_are_pinned_before_anything_is_drawn(tmp_path):
    (tmp_path / "source").write_text(TERMINFO + "\tda, db, smcup=\\EP1, rmcup=\\EP4,\n")
    found, frame = source_entry(tmp_path / "source"), Frame(16, 64)
    frame.put(1, 2, "x")
    assert update(found, None, frame).lstrip(b"\r").startswith(b'\x1bP1\x1a\x1b=!"x')
    assert found.output["reset"] == b"\x1bP4"


def test_a_missing_tool_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert find("adm3a").rows == 24
    with pytest.raises(CrtError, match="install ncurses-bin"):
        find("wy85")


@pytest.mark.exhaustive
def test_all_of_terminfo_reads_back_as_it_was_written(ncurses_term, tmp_path):
    def usable(name):
        try:
            return system_entry(name)
        except CrtError:
            return None

    with ThreadPoolExecutor(4) as pool:
        found = list(filter(None, pool.map(usable, terminfo.entry_names())))
    assert len(found) > 1400
    for description in found:
        path = tmp_path / f"{description.name}.toml"
        path.write_text(dumps(description))
        assert load(path) == description


@pytest.mark.parametrize(
    ("file", "asked", "name", "rows"),
    [
        ("other-entry-broken", "good", "good", 24),
        ("other-entry-warning", "good", "good", 24),
        ("punctuated-name", None, "padterm", 24),
        ("two-letter-names", "aa", "alpha", 24),
        ("two-letter-names", "beta", "beta", 30),
        ("two-letter-names", "bb", "beta", 30),
    ],
)
def test_real_termcap_files_import(file, asked, name, rows):
    found = source_entry(CASES / f"{file}.termcap", asked)
    assert (found.name, found.rows, found.output["clear"]) == (name, rows, b"\x1a")
    assert found.template("address").expand(1, 2) == b'\x1b=!"'


def test_old_entries_are_listed_by_the_names_that_people_use():
    with pytest.raises(CrtError, match=r"--entry: alpha, beta$"):
        source_entry(CASES / "two-letter-names.termcap")


@pytest.mark.parametrize("asked", ["other", "heir"])
@pytest.mark.parametrize(
    ("file", "fault"), [("other-entry-broken", "Illegal"), ("other-entry-warning", "wrong type")]
)
def test_a_fault_in_the_entry_or_in_one_that_it_uses_is_named(tmp_path, file, fault, asked):
    text = (CASES / f"{file}.termcap").read_text().replace("it=8", "co=80")
    text += "heir|an heir:tc=other:\n" + "#\n" * 20_000
    (tmp_path / "source").write_text(text)
    with pytest.raises(CrtError, match=f"line 5, terminal 'other': {fault}"):
        source_entry(tmp_path / "source", asked)


@pytest.mark.parametrize(
    "text",
    [
        "Our terminals:\n\n" + TERMCAP,
        "lost|no parent:tc=nowhere:\n" + TERMCAP,
        "open|never ended:co#80:\\\n" + TERMCAP,
        TERMCAP + "mine|a later one:li#50:\n",
        TERMCAP.replace("\\\n", "\\  \n# a comment\n"),
        TERMCAP.replace(":am:", ":f-=\\Em:+1=x:k,=\\El:\\\n\t:f.=\\En:am:"),
        TERMCAP.replace("mine|", "xx|base|") + "xx|mine|A clash, of codes:\\\n\t:tc=base:\n",
        TERMCAP.replace("mine|", "mine|\\\n\t"),
        TERMCAP.replace(":am:", "::am::"),
        TERMINFO.replace("My terminal", "Acme, Inc: model 1"),
        "\r" * 1_000_000 + TERMCAP,
    ],
    ids=range(11),
)
@pytest.mark.slow
def test_what_does_not_matter_is_passed_over(tmp_path, text):
    (tmp_path / "source").write_text(text)
    found = source_entry(tmp_path / "source", "mine")
    assert (found.name, found.rows, found.auto_wrap) == ("mine", 16, True)
    assert found.template("address").expand(1, 2) == b'\x1b=!"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t0|lost one:tc=nowhere:\n", "nowhere"),
        ("t0|first one:tc=t1:\nt1|second one:tc=t0:\n", "t0 uses itself"),
        ("".join(f"t{n}|a link:tc=t{n + 1}:\n" for n in range(5000)), "over 200 others"),
    ],
    ids=range(3),
)
def test_a_broken_chain_of_entries_is_named(tmp_path, text, message):
    (tmp_path / "source").write_text(text)
    with pytest.raises(CrtError, match=message):
        source_entry(tmp_path / "source", "t0")
