"""The commands that need no screen give on Windows what they give here."""

import shutil
import subprocess

import pytest

from robots.crt.describe.description_file import load
from tests.support.released import listed_scores, released_scores
from tests.support.screens import run
from tests.windows.environment import ROOT, windows_path

MICRO = ROOT / "tests/samples/micro.txt"
CONFIG = "cpm-robots-config"


@pytest.mark.parametrize(
    "words",
    [
        ("cpm-robots", "--version"),
        ("cpm-robots", "solve", "ricochet", "--seed", 1),
        ("cpm-robots", "solve", "micro", MICRO, "--from", "W6", "--to", "G1", "--json"),
        ("cpm-robots", "solve", "micro", "-", "--from", "W6", "--to", "G1"),
        ("cpm-robots", "autoplay", "cpm", "--games", 3, "--seed", 1),
        (CONFIG, "show", "adm3a"),
    ],
    ids=lambda words: " ".join(map(str, words[1:4])).replace(str(MICRO), "FILE"),
)
def test_the_same_output(windows, words):
    there, here = (each(*words, stdin=MICRO.read_text()) for each in (windows.run, run))
    assert (there.returncode, there.stderr) == (0, "")
    assert there.stdout == here.stdout != ""


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("cpm-robots", 2, "standard input is not a terminal"),
        ("cpm-robots --port COM99 --terminal vt100", 1, "there is no port COM99"),
        ("cpm-robots --port NUL --terminal vt100 --reconnect", 1, "a device such as COM3"),
        ("cpm-robots --port socket://127.0.0.1 --terminal vt100", 1, "check the address"),
        ("cpm-robots-config import avt", 2, "Windows has none"),
        ("cpm-robots-config use vt1000", 2, "Did you mean vt100"),
        ("cpm-robots-config check no/file", 2, "cannot read"),
        (r"cpm-robots-config check no\file", 2, "cannot read"),
    ],
)
def test_error(windows, words, status, message):
    result = windows.run(*words.split())
    assert result.returncode == status
    assert message in result.stderr
    assert len(result.stderr.splitlines()) <= 2


def test_a_description_is_saved_again_with_a_backup_but_never_to_a_device(windows, tmp_path):
    text, file = (ROOT / "termcaps/vt52.toml").read_text(), tmp_path / "mine.toml"
    for name, rows, status in (("mine", 20, 0), ("mine", 22, 0), ("aux", 22, 2)):
        changed = text.replace("'vt52'", f"'{name}'").replace("rows = 24", f"rows = {rows}")
        file.write_text(changed, newline="\r\n")
        assert windows.run(CONFIG, "use", windows_path(file)).returncode == status
    saved = sorted((windows.folder / "terminals").iterdir())
    assert {path.name: load(path).rows for path in saved} == {"mine.toml": 22, "mine.toml.bak": 20}
    program = (
        "from robots.crt.stored.settings import console_terminal; print(console_terminal().name)"
    )
    assert windows.run("python", "-c", program).stdout == "mine\n"


def test_configs_dialogue_runs_from_a_pipe(windows):
    result = windows.run(CONFIG, stdin="pick adm3a\r\nconsole\r\ny\r\ny\r\nquit\r\n")
    assert (result.returncode, result.stderr) == (0, "")
    assert "adm3a" in (windows.folder / "settings.toml").read_text()


def test_a_file_is_replaced_once_its_reader_lets_go(windows, tmp_path):
    program = """if True:
        import pathlib, sys, threading
        from robots.crt.stored.files import write_atomically
        path = pathlib.Path(sys.argv[1])
        path.write_bytes(b"old")
        threading.Timer(0.2, path.open().close).start()
        write_atomically(path, b"new\\n")
    """
    assert windows.run("python", "-c", program, windows_path(tmp_path / "file")).stderr == ""
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new\n"]


def test_what_the_first_release_stored_opens(windows):
    released = ROOT / "tests/samples/released"
    shutil.copytree(released / "data", windows.folder)
    listing = released_scores((released / "data/scores.txt").read_text())
    assert listed_scores(windows.run("cpm-robots", "scores").stdout) == listing
    assert windows.run("cpm-robots", "replay", "--cast", "-").returncode == 0


def test_a_reader_that_leaves_is_no_error(windows):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(windows.words(CONFIG, "list"), **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
