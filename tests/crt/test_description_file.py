import re
from pathlib import Path

import pytest

from robots.crt import CrtError, find
from robots.crt.describe.description_file import dumps, load
from robots.crt.describe.library import files

VT100 = dumps(find("vt100"))


def saved(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("path", list(files()), ids=lambda path: path.stem)
def test_bundled_files_are_complete_and_round_trip(tmp_path, path):
    description = load(path)
    assert description.name == path.stem
    assert description.maker and description.title
    assert load(saved(tmp_path, dumps(description))) == description
    for name in (description.title, *description.aliases):
        assert find(name).name == description.name


def test_names_match_in_any_case_or_spacing():
    assert [find(name).name for name in ("VT-100", "ADM 3A", "Wyse_50")] == [
        "vt100",
        "adm3a",
        "wy50",
    ]
    assert len(list(files())) >= 40


def test_format_1_still_opens():
    found = load(Path(__file__).parents[1] / "samples/format1.toml")
    assert (found.rows, found.fill, found.delays) == (27, b"\x7f", {"clear": 6})
    assert found.template("address").expand(1, 2) == b"~\x11\x02\x01"


@pytest.mark.parametrize(
    "content",
    [
        VT100.replace("\n", "\r\n"),
        VT100.replace("\n", "\r"),
        VT100.encode("utf-8-sig"),
        VT100.encode("utf-16"),
        VT100.encode("utf-16-be"),
        ("# caf\xe9\n" + VT100).encode("latin-1"),
        VT100 + "\x1a" * 100,
        VT100 + "\x1aleft over\0\0",
        VT100.replace("rows =", "ROWS =")
        .replace("[output]", "[Output]")
        .replace("erase_line", "Erase-Line"),
        re.sub(r"= (\d+)", r'= "\1"', VT100).replace("true", "'Yes'"),
    ],
    ids=range(10),
)
def test_files_as_people_save_them(tmp_path, content):
    assert load(saved(tmp_path, content)) == find("vt100")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rows =", "rowz =", "screen.rowz. Did you mean rows"),
        ("address = '", "cup = '", "here it is address"),
        ("format = 1", "format = 1\nrows = 3", r"belongs under \[screen\]"),
        ("format = 1", "format = 2", "newer"),
        ("format = 1", "", "format is missing"),
        ("'^H'", "\u2018^H\u2019", r"line \d+: curly quotes"),
        (r"'\E[K'", r'"\E[K"', r"line \d+: a backslash in double quotes"),
        (r"'\E[K'", r"'\q'", r"output.erase_line: \\q is no escape"),
        (r"'\E[K'", "'" + "x" * 2000 + "'", "1 to 1024 bytes"),
        ("%p2%dH", "H", "does not use the column"),
        ("%p2%dH", "%p2%zH", "no % operation"),
        ("rows = 24", "rows = 5000", "from 1 to 1000"),
        ("rows = 24", "rows = 24\nROWS = 25", "twice"),
        ("rows = 24", "rows = true", "whole number"),
        ("clear = 48", "clear = 1e9", "5000 milliseconds"),
        ("clear = 48", "clear = nan", "number of milliseconds"),
        ("name = 'vt100'", "name = '../x'", "name: use"),
        (r"['\EOA']", r"['\EOB']", "sends the same"),
        ("rows = 24", "rows = " + "[" * 5000, "nested"),
        ("rows = 24", "a." * 50000 + "b = 1", "nested"),
        ("rows = 24", "#" * 300_000, "over the limit"),
        ("rows = 24", "\0\1\2", "binary"),
    ],
    ids=range(22),
)
def test_a_fault_is_named(tmp_path, old, new, message):
    path = saved(tmp_path, VT100.replace(old, new))
    with pytest.raises(CrtError, match=message) as error:
        load(path)
    assert str(path) in str(error.value)
