"""The log has every row, however the bytes are cut, and says when it is incomplete."""

import random
from pathlib import Path

import pytest

from robots.crt import find
from robots.crt.describe.library import files
from robots.crt.emulator.emulator import Emulator
from robots.term.log import ScreenLog
from tests.crt.emulator.test_emulator_fuzz import NAMES, noise
from tests.support.programs import MENU, shell

ERROR = "error: disk full"
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started(name, path="log", size=None):
    log = ScreenLog()
    log.start(Path(path))
    return log, Emulator(find(name), size=size, log=log.unknown)


def logged(name, pieces, size=None):
    Path("log").unlink(missing_ok=True)
    log, emulator = started(name, size=size)
    assert not any(log.feed(emulator, piece) for piece in pieces)
    assert not log.close()
    return Path("log").read_text("utf-8").splitlines()


def single_bytes(data):
    return [bytes([byte]) for byte in data]


@pytest.mark.slow
@pytest.mark.parametrize(
    "end", ["\x1bE", "\r\x1bD", "\r\v", "\r\f", "\x85", "\r\x1b[S", "\r\x1bM", "\x1b[L", "\x1b[M"]
)
def test_600_rows_give_600_lines(end):
    rows = [f"row {number // 2}" for number in range(600)]
    assert logged("xterm-256color", ["".join(row + end for row in rows).encode()]) == rows


@pytest.mark.slow
@pytest.mark.parametrize(
    "erasure",
    [
        *("\x1b[2J", "\x1b[H\x1b[J", "\x1b[1J", "\x1bc", "\x1b#8", "\x1b[2K", "\r\x1b[K"),
        *("\r\x1b[80X", "\r\x1b[80P", "\r\x1b[80@", "\x1b[99S", "\x1b[99T", "\x1b[?1049h"),
    ],
)
@pytest.mark.parametrize("before", ["", "\x1b[9H"])
def test_a_row_that_is_erased_at_once_is_logged(before, erasure):
    assert logged("xterm-256color", [(before + ERROR + erasure).encode()]) == [ERROR]


@pytest.mark.parametrize(
    ("name", "output", "lines"),
    [
        ("xterm", "one\r\n\r\ntwo\x1b[H\n\n\n", ["one", "", "two", ""]),
        ("xterm", "typo\b\b\x1b[Kre\r\n", ["tyre"]),
        ("xterm", "one two\r\n\x1b[1;4H\x1b[K\x1b[5H", ["one two", "one"]),
        ("xterm", "one\r\n\x1b[1;9H\x1b[K\x1b[2J", ["one"]),
        ("xterm", "\x1b[?1049hgone\x1b[?47l", ["gone"]),
        ("xterm", "\x1b[1;5r\x1b[9Hhalf\x1b[S done", ["half done"]),
        ("xterm", "a\x1b[199b", ["a" * 80, "a" * 80, "a" * 40]),
        ("tvi950", "\x1b&\x1b)kept\x1b(gone\x1b;", ["keptgone"]),
        ("tvi950", "a\x1bG1secret\r\nsecret\x1bG0b", ["a", "       b"]),
    ],
)
def test_what_is_logged(name, output, lines):
    assert logged(name, [output.encode()]) == lines


@pytest.mark.parametrize("name", [path.stem for path in files()])
@pytest.mark.exhaustive_except("vt52", "vt100", "adm3a", "tvi950", "hp2621", "hz1500", "d200")
def test_every_terminal_logs_rows_that_scroll_and_rows_that_are_cleared(name):
    description = find(name)
    rows = [f"{number}" if number % 7 else "" for number in range(1, 61)]
    clear = description.template("clear").expand() if "clear" in description.output else b"\r\n"
    data = "\r\n".join(rows).encode() + clear + b"123" + clear + b"456"
    assert logged(name, single_bytes(data)) == [*rows, "123", "456"]


@pytest.mark.parametrize("size", [(24, 80), (3, 5)], ids=str)
@pytest.mark.parametrize("name", NAMES.split())
@pytest.mark.exhaustive_except("xterm-256color-*", "vt52-*", "tvi950-*")
def test_the_log_does_not_depend_on_how_the_bytes_are_cut(name, size):
    dice = random.Random(f"{name}{size}")
    data = noise(find(name), dice, 800)
    cuts = sorted(dice.sample(range(len(data)), len(data) // 8))
    pieces = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    whole = logged(name, [data], size)
    assert {line.startswith("[unknown: ") for line in whole} == {True, False}
    assert logged(name, pieces, size) == whole
    assert logged(name, single_bytes(data), size) == whole


def test_resizing_neither_cuts_a_row_nor_repeats_it():
    log, emulator = started("xterm")
    log.feed(emulator, b"\x1b[20Herror:")
    emulator.resize(5, 40)
    log.feed(emulator, b" disk full")
    emulator.resize(5, 4)
    log.close()
    assert Path("log").read_text() == f"{ERROR}\n"


@needs_dev_full
def test_a_log_after_a_failed_one_starts_afresh():
    log, emulator = started("xterm", "/dev/full")
    assert "No space left" in log.feed(emulator, b"one\r\ntwo")
    assert log.path is None
    log.feed(emulator, b"\r\n")
    log.start(Path("log"))
    log.feed(emulator, b"three")
    assert (log.close(), Path("log").read_text()) == ("", "three\n")


def test_a_log_that_was_deleted_is_a_failure():
    log, _ = started("xterm")
    Path("log").unlink()
    assert "moved or deleted" in log.close()


@needs_dev_full
def test_the_menu_says_that_the_last_write_failed(term):
    screen = term("--log", "/dev/full", *shell("printf unfinished; cat")).wait("unfinished")
    screen.type(MENU + "l")
    screen.wait("The log has stopped: cannot write /dev/full: No space left")
    assert b"The log is in" not in screen.received


@needs_dev_full
@pytest.mark.parametrize(("script", "status"), [("printf last", 1), ("echo row; exit 7", 7)])
def test_a_failure_is_reported_at_the_exit(term, script, status):
    screen = term("--log", "/dev/full", *shell(script))
    assert screen.exit_status() == status
    screen.wait("The log has stopped: cannot write /dev/full: No space left")


def test_the_menu_starts_and_stops_a_capture_that_adds_to_its_file(term):
    Path("term.cap").write_bytes(b"old")
    script = (
        r"stty -echo; echo before; read a; printf '\377\033[mduring\n'; read a; echo after; cat"
    )
    screen = term(*shell(script)).wait("before")
    screen.type(MENU + "c\r")
    screen.wait("Capturing to term.cap").type("\r")
    screen.wait("during").type(MENU)
    screen.wait("C stop capture").type("c")
    screen.wait("The capture is in term.cap").type("\r")
    screen.wait("after")
    assert Path("term.cap").read_bytes() == b"old\xff\x1b[mduring\r\n"


@needs_dev_full
@pytest.mark.slow
def test_a_capture_that_fails_is_reported_at_once_and_at_the_exit(term):
    message = "The capture has stopped: cannot write /dev/full: No space left"
    screen = term("--capture", "/dev/full", *shell("echo row; read a")).wait(message)
    screen.type("\r")
    assert screen.exit_status() == 1
    screen.wait(message)
