import os

import pytest

from bench import terminfo
from bench.line_bytes import STAND_INS
from robots.crt import CrtError, Frame, find, update
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import source_entry, system_entry
from tests.support.screens import run

TERMINFO = (
    "mine|My terminal,\n\tam, cols#64, lines#16, clear=^Z$<2*>,\n"
    "\tcup=\\E=%p1%' '%+%c%p2%' '%+%c,\n"
)
TERMCAP = "mine|My terminal:\\\n\t:am:co#64:li#16:cl=2*^Z:cm=\\E=%+ %+ :\n"


def test_a_sample_of_terminfo_imports_with_ncurses_own_addresses(ncurses_term):
    names = [*terminfo.entry_names()[::40], "hz1510", "hp2645", "ampex232w", "tvi925", "dm2500"]
    verdicts = [terminfo.verdict(name) for name in names]
    assert set(verdicts) == {"right", "no cursor addressing"}
    assert verdicts.count("right") > 35


def test_bundled_addresses_are_those_of_tput(ncurses_term):
    for path in files():
        result = run(
            "tput", "-T", STAND_INS.get(path.stem, path.stem), "cup", 5, 41, encoding="latin-1"
        )
        ours = find(path.stem).template("address").expand(5, 41)
        assert result.stdout.encode("latin-1").rstrip(b"\0\x7f") == ours, path.stem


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
