import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from robots.crt import CrtError, Line, find
from robots.crt.describe.corrections import CORRECTED
from robots.crt.describe.description_file import dumps, load
from robots.crt.stored import profiles, settings, user_library
from robots.crt.stored.files import store
from robots.crt.stored.folders import settings_file, terminals_folder
from robots.games import catalog
from robots.menu.choices import Choices

FORMAT_1 = """format = 1
[console]
oddterm = "vt52"
[line]
port = "/dev/ttyUSB0"
baud = 1200
framing = "7E1"
flow = "none"
terminal = "adm3a"
"""
LINE = settings.SavedLine(Line("/dev/ttyUSB0", 1200, "7E1", "none"), "adm3a")
SETTINGS = settings.Settings({"oddterm": "vt52"}, (LINE,))
FORMAT_2 = FORMAT_1.replace("format = 1", "format = 2").replace("[line]", "[[line]]") + (
    '[[line]]\nname = "den"\nport = "COM3"\nterminal = "vt100"\n'
)


@pytest.mark.parametrize(
    "text", [FORMAT_1, FORMAT_1.replace("baud = 1200", 'BAUD = "1200"').replace("\n", "\r\n")]
)
def test_format_1_opens(text):
    store(settings_file(), text)
    assert settings.load() == SETTINGS


def test_format_2_opens():
    store(settings_file(), FORMAT_2)
    assert settings.load().lines == (LINE, settings.SavedLine(Line("COM3"), "vt100", "den"))
    assert settings.load().find_line("com3").name == "den"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 2", "format = 3", "newer release"),
        ('"den"', '"a b"', "cannot be named"),
        ("baud = 1200", 'name = "DEN"', "already names"),
        ('port = "COM3"', "", "port is missing"),
    ],
)
def test_a_bad_format_2_file_is_refused(old, new, cause):
    store(settings_file(), FORMAT_2.replace(old, new))
    with pytest.raises(CrtError, match=cause):
        settings.load()


@pytest.mark.parametrize(
    ("version", "terminal", "flow"),
    [
        (1, "adm3a", "none"),
        (1, "vt100", "xonxoff"),
        (1, "gone", "xonxoff"),
        (2, "adm3a", "xonxoff"),
    ],
)
def test_format_1s_xonxoff_is_kept_only_for_a_terminal_that_has_it(version, terminal, flow):
    text = FORMAT_1.replace("none", "xonxoff").replace("adm3a", terminal)
    store(settings_file(), text.replace("format = 1", f"format = {version}"))
    assert settings.load().line == Line("/dev/ttyUSB0", 1200, "7E1", flow)


def test_a_line_that_states_no_flow_has_its_terminals():
    store(settings_file(), FORMAT_2.replace('flow = "none"', ""))
    assert [saved.line.flow for saved in settings.load().lines] == ["none", "xonxoff"]


def test_a_misspelt_key_is_named():
    store(settings_file(), FORMAT_1.replace("baud", "boud"))
    with pytest.raises(CrtError, match="Did you mean baud"):
        settings.load()


def test_a_failed_write_changes_nothing(monkeypatch):
    settings.save(SETTINGS)
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(CrtError, match="nothing was changed"):
        settings.save(settings.Settings({}))
    assert settings.load() == SETTINGS
    assert os.listdir(settings_file().parent) == ["settings.toml"]


@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd"])
@pytest.mark.parametrize("linked", [False, True])
def test_a_descriptor_is_appended_to(tmp_path, folder, linked):
    if not os.path.isdir(folder):
        pytest.skip(f"this system has no {folder}")
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as file:
        path = Path(folder, str(file.fileno()))
        if linked:
            (tmp_path / "link").symlink_to(path)
            path = tmp_path / "link"
        store(path, "new\n")
    assert log.read_text() == "old\nnew\n"


@pytest.mark.slow
def test_an_import_to_stdout_is_only_the_description(tmp_path):
    words = [sys.executable, "-m", "config", "import", "vt100", "-o"]
    printed = subprocess.check_output([*words, "-"])
    assert subprocess.check_output([*words, "/dev/stdout"]) == printed
    log = tmp_path / "log"
    log.write_bytes(b"old\n")
    with log.open("a") as file:
        subprocess.run([*words, "/dev/stdout"], stdout=file, check=True)
    assert log.read_bytes() == b"old\n" + printed
    assert not list(tmp_path.glob("*.bak"))


def test_a_closed_pipe_is_no_fault_of_the_file():
    reader, writer = os.pipe()
    os.close(reader)
    with pytest.raises(BrokenPipeError):
        store(Path(f"/dev/fd/{writer}"), "text")
    os.close(writer)


def test_a_replaced_file_and_its_backup_keep_its_permissions(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("old")
    path.chmod(0o600)
    user_library.write(path, find("vt100"))
    assert {file.name: file.stat().st_mode & 0o777 for file in tmp_path.glob("mine*")} == {
        "mine.toml": 0o600,
        "mine.toml.bak": 0o600,
    }


@pytest.mark.parametrize(
    "action",
    [
        lambda: store(Path("loop"), "text"),
        lambda: store(Path("loop/inner"), "text"),
        lambda: user_library.write(Path("loop"), find("vt100")),
        lambda: user_library.write(Path("old"), find("vt100")),
        lambda: user_library.imported("loop"),
        lambda: find("loop"),
        lambda: find("./loop"),
        lambda: settings.find_terminal("vt100"),
        settings.load,
    ],
    ids=range(9),
)
def test_a_loop_of_links_is_named_and_left_alone(tmp_path, monkeypatch, action):
    monkeypatch.chdir(tmp_path)
    Path("old").write_text("old")
    links = [Path("loop"), Path("old.bak"), settings_file(), terminals_folder()]
    for link in links:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(link.name)
    with pytest.raises(CrtError, match="links form a loop"):
        action()
    assert all(link.is_symlink() for link in links)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("baud = 1200", "baud = 1200\nBAUD = 300"),
        ("format = 1", "format = 1\nFormat = 1"),
        ("[line]", "[Console]\n[line]"),
    ],
)
def test_a_key_given_twice_in_another_case_is_refused(old, new):
    store(settings_file(), FORMAT_1.replace(old, new))
    with pytest.raises(CrtError, match="given twice"):
        settings.load()


TEXT = st.text() | st.text("aA.[{'\"\\#\n\r\x1a\0 \xa0\ufeff\u200b", max_size=40)
LINES = st.builds(
    Line,
    TEXT.map(str.strip).filter(bool),
    st.integers(50, 4_000_000),
    st.sampled_from(["8N1", "7e2"]),
    st.sampled_from(["none", "xon/xoff", "rtscts"]),
)


@pytest.mark.slow
@given(st.dictionaries(TEXT, TEXT), st.lists(st.tuples(LINES, TEXT.map(str.strip)), max_size=4))
@example({"a." * 20: "[" * 20, "VT100": "a", "vt100": "b"}, [])
def test_any_settings_read_back(consoles, pairs):
    lines = (settings.SavedLine(*pair, f"Line{n}" * (n % 2)) for n, pair in enumerate(pairs))
    saved = settings.Settings(consoles, tuple(lines))
    settings.save(saved)
    assert settings.load() == saved


@pytest.mark.parametrize("port", [" /dev/ttyS0", "/dev/\udce9", ""])
def test_settings_that_would_not_read_back_are_not_saved(port):
    settings.save(SETTINGS)
    with pytest.raises(CrtError, match="nothing was saved"):
        settings.save(SETTINGS._replace(lines=(settings.SavedLine(Line(port)),)))
    assert settings.load() == SETTINGS


SAMPLES = Path(__file__).parents[2] / "samples"
RELEASED_SETTINGS = {
    "released": SETTINGS._replace(consoles={"oddterm": "wy85"}),
    "ce707e8": settings.Settings(
        {"oddterm": "st-256color"},
        (
            settings.SavedLine(Line("/dev/ttyUSB0", 1200, "7E1", "none"), "myvt52", "den"),
            settings.SavedLine(Line("COM3", 19200, "8N1", "rtscts"), "my-wy60", "attic"),
            settings.SavedLine(Line("/dev/ttyS1", 300, "8N1", "none"), "adm3a"),
            settings.SavedLine(Line("/dev/ttyS0", 9600, "8N1", "xonxoff"), "vt100", "hall"),
        ),
    ),
    "7975292": settings.Settings(
        {"oddterm": "h19"},
        (
            settings.SavedLine(Line("/dev/ttyUSB0", 9600, "8N1", "xonxoff"), "vt100", "hall"),
            settings.SavedLine(Line("/dev/ttyS1", 1200, "7E1", "none"), "kaypro", "den"),
        ),
    ),
}


@pytest.mark.parametrize("release", RELEASED_SETTINGS)
def test_released_settings_open_whole_and_outlast_a_new_line(home, release):
    shutil.copytree(SAMPLES / release / "config", home / "config/cpm-robots")
    expected, new = RELEASED_SETTINGS[release], settings.SavedLine(Line("COM9"), "vt52", "new")
    assert settings.load() == expected
    settings.save(settings.load().with_line(new))
    assert settings.load() == expected._replace(lines=(*expected.lines, new))


def test_released_profiles_open_whole_and_outlast_a_new_one(home):
    shutil.copytree(SAMPLES / "7975292/config", home / "config/cpm-robots")
    expected = {
        "rc2014": (["--connect=/dev/ttyUSB0", "--baud=115200", "--emulate=vt100"], []),
        "bbs": (["--emulate=syncterm", "--connect=telnet://bbs.example.org"], []),
        "runcpm": (["--emulate=kaypro", "--raw", "--key=f1=^KD", "--directory=/opt"], ["./RunCPM"]),
    }
    assert profiles.load() == expected
    profiles.save("new", profiles.Profile(["--echo"], []))
    assert profiles.load() == expected | {"new": (["--echo"], [])}


def test_released_options_open_whole_and_outlast_a_new_one(home):
    def next_run():
        return Choices({}, recall=True, remember=True, offer_size=True)

    shutil.copytree(SAMPLES / "7975292/config", home / "config/cpm-robots")
    cpm, ricochet = catalog.find("cpm"), catalog.find("ricochet")
    expected = {"level": 2, "safe": True, "fair": True, "size": "24x80"}
    assert next_run().recalled(cpm) == expected
    assert next_run().choose(cpm.name, "jump", True) is None
    assert next_run().recalled(cpm) == expected | {"jump": True}
    assert next_run().recalled(ricochet) == {"people": 2, "computers": 2, "skill": "medium"}


def test_a_released_export_imports_as_the_description_that_it_was_made_from(ncurses_term):
    found = user_library.imported(str(SAMPLES / "ce707e8/vt100.terminfo"))
    original = load(SAMPLES / "ce707e8/config/terminals/vt100.toml")
    assert found == replace(original, aliases=("vt100-am", "vt101"))


@pytest.mark.parametrize(("release", "count"), [("released", 7), ("ce707e8", 6), ("7975292", 7)])
def test_released_descriptions_open_whole(home, release, count):
    shutil.copytree(SAMPLES / release / "config", home / "config/cpm-robots")
    paths = list(terminals_folder().glob("*.toml"))
    assert len(paths) == count
    for path in paths:
        written = tomllib.loads(path.read_text())
        found = settings.find_terminal(path.stem)
        written["title"] = " ".join(written["title"].split())
        rewritten = tomllib.loads(dumps(found))
        # Corrected values must be the bundled ones. test_corrections.py checks which they are.
        original = "vt52" if written["title"] == "DEC VT52" else path.stem
        for key in CORRECTED.get(found.maker, {}).get(original, ()):
            table, _, name = key.rpartition(".")
            bundled = tomllib.loads(dumps(find(original)))
            if name in written:
                written[name] = bundled[name]
            elif written.get(table or "screen", {}).pop(name, None) is not None:
                assert rewritten[table or "screen"].get(name) == bundled[table or "screen"].get(
                    name
                )
        for key, value in written.items():
            if isinstance(value, dict):
                assert value.items() <= rewritten[key].items(), (path.name, key)
            elif key != "format":
                assert value == rewritten[key], (path.name, key)
