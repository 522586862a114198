"""--key, the pacing of a paste, and completion in file prompts."""

import os
import tty
from pathlib import Path

import pytest

from robots.term.file_names import complete, path_of
from tests.support.programs import MENU, recorder, wait_for_keys
from tests.support.screens import run
from tests.term.test_connecting import read_until


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


def test_any_key_can_be_mapped(term):
    mappings = [
        "F1=x", "f1=^KD", "page-up=ESC v", "^A=1Bh 0", "==9Bh", "tab=", "é='e e' CR",
        "ESC[1;5D=^A", "enter=CR LF", "backspace=^G", "up=U", "space=_",
    ]  # fmt: skip
    options = [f"--key={mapping}" for mapping in mappings]
    screen = term("--emulate", "kaypro", "--arrows", "wordstar", *options, *recorder())
    screen.wait("READY").type("\x1bOP\x1b[5~\x01=\té\x1b[1;5D\n\r\x7f\x1b[A\x1b[B z" + paste("= "))
    wait_for_keys(screen, b"\x0bD\x1bv\x1b0\x9be e\r\x01\n\r\n\x07U\x18_z= ")


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("f21=x", "f21 is no key; choose up, down,"),
        ("ESC x=y", "is no key"),
        ("f1", "must be KEY=TEXT"),
        ("f1=300", "300 is no character code"),
        ("^]=x", "Ctrl-] opens the menu"),
    ],
)
def test_a_wrong_mapping_is_explained(mapping, message):
    result = run("cpm-robots-term", "--key", mapping)
    assert result.returncode == 2
    assert message in result.stderr.splitlines()[0]


def test_a_paste_on_a_line_is_paced_and_esc_stops_it(term):
    machine, ours = os.openpty()
    tty.setraw(ours)
    screen = term("--connect", os.ttyname(ours), "--line-delay", 10_000).wait("Connected")
    screen.cleanup.callback(os.close, machine)
    screen.cleanup.callback(os.close, ours)
    for text in (paste("one\r" * 600), "one\r" * 600):  # The second window marks no pastes.
        screen.type(text)
        assert read_until(machine, b"\r") == b"one\r"
        screen.wait("Esc cancels. Typing line 1 of 600.").type("dropped\x1b")
        screen.wait("Cancelled in line 2 of 600.").type("x\ry")
        assert read_until(machine, b"y") == b"x\ry"


def test_a_paced_paste_is_whole_and_later_keys_follow_it(term):
    screen = term("--emulate", "vt100", "--line-delay", 0, *recorder()).wait("READY")
    screen.type(paste("a\r\nb\nc\r\x1a\x1d語") + "\r" + paste("d"))
    wait_for_keys(screen, b"a\rb\rc\r\x1a\x1d?\rd")


@pytest.mark.exhaustive
def test_a_cancelled_paste_gets_its_end_marker(term):
    screen = term("--line-delay", 10_000, *recorder("\x1b[?2004h")).wait("READY")
    screen.type(paste("a\rb\r"))
    screen.wait("Typing line")
    wait_for_keys(screen, b"\x1b[200~a\r")
    screen.type("\x03")
    wait_for_keys(screen, paste("a\r").encode())


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "My Disk"))
    Path("My Disk").mkdir()
    for name in ("game one.bas", "game two.bas", "READ.ME", ".hidden"):
        Path("My Disk", name).write_text(name)


def test_tab_completes_a_file_prompt(term, files):
    screen = term("--char-delay", 0, *recorder()).wait("READY")
    screen.type(MENU + "tMy\tg\t")
    screen.wait('"game one.bas"  "game two.bas"\nType the file: My Disk/game').type("t\t\r")
    wait_for_keys(screen, b"game two.bas")


@pytest.mark.parametrize(
    ("typed", "capitals", "text", "matches"),
    [
        ("~", False, "~/", ""),
        ("~/", False, "~/", 'READ.ME  "game one.bas"  "game two.bas"'),
        ("~/.", False, "~/.hidden", ""),
        ("~/re", False, "~/READ.ME", ""),
        ("'My D", False, "My Disk/", ""),
        ("none/x", False, "none/x", "No name begins so."),
        ("MY DISK/GAME O", True, "MY DISK/game one.bas", ""),
        ("~/G", True, "~/game ", '"game one.bas"  "game two.bas"'),
    ],
)
def test_completions(files, typed, capitals, text, matches):
    assert complete(typed, capitals=capitals) == (text, matches)


def test_a_long_list_of_matches_is_cut_short(files):
    for number in range(100, 400):
        Path(f"f{number}").touch()
    assert complete("f", capitals=False).matches.endswith("f132  and 267 more")


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("MY DISK/game ONE.BAS", "game one.bas"),
        ("My Disk/NEW", "new"),
        ("MY DISK/READ.ME", "READ.ME"),
    ],
)
def test_capitals_name_a_file_in_any_case(files, typed, path):
    assert path_of(typed, capitals=True) == Path("My Disk", path)
