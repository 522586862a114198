import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from robots.crt import CrtError, Description, find
from robots.crt.describe.capabilities import KEYS, OUTPUT, PAIRS
from robots.crt.describe.description_file import dumps, load
from robots.crt.describe.library import files

VT100 = dumps(find("vt100"))


def saved(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("path", list(files()), ids=lambda path: path.stem)
@pytest.mark.exhaustive_except("vt100", "adm3a", "hz1500", "tvi950", "wy60", "sol")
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
    found = load(Path(__file__).parents[2] / "samples/format1.toml")
    assert (found.rows, found.fill, found.delays) == (27, b"\x7f", {"clear": 6})
    assert found.template("address").expand(1, 2) == b"~\x11\x02\x01"


@pytest.mark.parametrize(
    "content",
    [
        VT100.replace("\n", "\r\n"),
        VT100.replace("\n", "\r"),
        VT100.encode("utf-8-sig"),
        VT100.encode("utf-16"),
        f"\ufeff{VT100}".encode("utf-16-be"),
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
        ("format = 3", "format = 3\nrows = 3", r"belongs under \[screen\]"),
        ("format = 3", "format = 5", "newer"),
        ("format = 3", "", "format is missing"),
        ("'^H'", "\u2018^H\u2019", r"line \d+: curly quotes"),
        (r"'\E[K'", r'"\E[K"', r"line \d+: a backslash in double quotes"),
        (r"'\E[K'", r"'\q'", r"output.erase_line: \\q is no escape"),
        (r"'\E[K'", "'" + "x" * 2000 + "'", "1 to 1024 bytes"),
        ("%p2%dH", "H", "does not use the column"),
        ("%p2%dH", "%p2%zH", "no % operation"),
        ("rows = 24", "rows = 5000", "from 1 to 1000"),
        ("rows = 24", "rows = 24\nROWS = 25", "twice"),
        ("rows = 24", "rows = true", "whole number"),
        ("clear = 40", "clear = 1e9", "5000 milliseconds"),
        ("clear = 40", "clear = nan", "number of milliseconds"),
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


TEXT = st.text() | st.text("a.[]{'\"\\#=\n\r\x1a\0 \xa0\ufeff\u200b\udce9", max_size=60)
BYTES = st.binary(min_size=1) | st.text("a[{'\"\\#^%\x1b\1\0 .", min_size=1).map(str.encode)
FIXED = [name for name, (_, parameters, _) in OUTPUT.items() if not parameters]


@st.composite
def descriptions(draw):
    output = {"plain": b"p", **draw(st.dictionaries(st.sampled_from(FIXED), BYTES))}
    for pair in PAIRS:
        if output.keys() & pair:
            output = {name: b"m" if name in FIXED else b"%p1%d" for name in pair} | output
    output["address"] = draw(BYTES).replace(b"%", b"%%") + b"%p1%{96}%^%c%p2%'''%+%c"
    keys = dict.fromkeys(draw(st.sets(st.sampled_from(list(KEYS)), min_size=1)), ())
    for sequence in draw(st.lists(BYTES.filter(lambda data: 3 not in data), unique=True)):
        keys[draw(st.sampled_from(sorted(keys)))] += (sequence,)
    flags = [name for name, value in vars(Description).items() if isinstance(value, bool)]
    return Description(
        name=draw(st.from_regex(r"[A-Za-z0-9][a-z+._-]{0,63}", fullmatch=True)),
        **{name: draw(TEXT) for name in ("title", "maker", "notes")},
        **{name: draw(st.integers(1, 1000)) for name in ("rows", "columns", "attribute_cells")},
        **{name: draw(st.booleans()) for name in flags},
        aliases=tuple(draw(st.lists(TEXT))),
        unprintable=draw(st.binary()),
        fill=draw(st.binary(min_size=1, max_size=1)),
        output=output,
        delays=draw(st.dictionaries(st.sampled_from(sorted(output)), st.floats(0, 5000))),
        mandatory_delays=draw(st.frozensets(st.sampled_from(sorted(output)))),
        keys=keys,
    )


@given(descriptions())
@example(replace(find("vt100"), title="[" * 40, notes="." * 40, delays={"clear": 1234.5678}))
@pytest.mark.exhaustive
def test_any_description_reads_back(tmp_path, description):
    assert load(saved(tmp_path, dumps(description))) == description


@pytest.mark.parametrize(
    "changes",
    [
        {"notes": "x" * 5000},
        {"keys": {"f99": (b"\x1bOP",)}},
        {"keys": {"ignore": tuple(b"\x80" * 1000 + b"%d" % n for n in range(70))}},
    ],
    ids=["long notes", "unknown key", "large file"],
)
def test_what_would_not_read_back_is_not_written(changes):
    with pytest.raises(CrtError, match="cannot be written"):
        dumps(replace(find("vt100"), **changes))


@pytest.mark.slow
@pytest.mark.parametrize("filler", ["\n", "\r", " ", "\x1a"], ids=repr)
def test_a_file_that_is_nearly_all_padding_opens(tmp_path, filler):
    assert load(saved(tmp_path, VT100 + filler * 250_000)) == find("vt100")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (" " * 250_000 + "?", "not a value"),
        ("0x" + "f" * 5000, "1000 digits"),
        ("['a', " * 5000, "nested"),
        ("{'a' = " * 5000, "nested"),
        ("{" + "'a'." * 50_000 + "b = 1}", "nested"),
    ],
    ids=range(5),
)
def test_a_huge_value_is_refused(tmp_path, value, message):
    with pytest.raises(CrtError, match=message):
        load(saved(tmp_path, VT100.replace("rows = 24", f"rows = {value}")))


def test_a_format_1_copy_of_a_bundled_terminal_has_its_flow_control(tmp_path):
    old = re.sub(r"xon_xoff.*\n", "", dumps(find("adm3a"))).replace("format = 3", "format = 1")
    assert load(saved(tmp_path, old)).default_flow == "none"
    assert load(saved(tmp_path, old.replace("'adm3a'", "'mine'"))).default_flow == "xonxoff"


def test_no_fill_character_reads_back_and_excludes_a_true_nul(tmp_path):
    text = VT100.replace(r"fill = '\000'", "fill = ''")
    assert load(saved(tmp_path, text)) == replace(find("vt100"), fill=b"")
    with pytest.raises(CrtError, match=r"output.bell: .* write NUL as \\200"):
        load(saved(tmp_path, text.replace("'^G'", r"'\000'")))
