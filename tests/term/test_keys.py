"""--key, arrows, answers that are no keys, pastes, and completion in file prompts."""

import contextlib
import math
import os
import tty
from collections import deque
from pathlib import Path
from unittest.mock import Mock

import pytest

from robots.crt import Line, find
from robots.crt.describe.description_file import bundled_folder
from robots.crt.emulator.emulator import Emulator, modern_description
from robots.crt.input.decoder import Decoder
from robots.crt.input.sequences import press_of
from robots.term.file_names import complete, path_of
from robots.term.keyboard import Keyboard, separated
from robots.term.peer import Connection
from robots.term.transfer.text import type_paste
from tests.support.programs import MENU, recorder, shell, wait_for_keys
from tests.support.screens import QUICK, need, run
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


def test_no_part_of_an_unmarked_paste_over_the_limit_is_typed(monkeypatch):
    monkeypatch.setattr("robots.term.transfer.text.MAX_FILE_BYTES", 50)
    session = Mock(keys=deque([press_of("x")] * 100))
    assert "Nothing was sent" in type_paste(session, press_of("x"), None)
    assert not session.keys and not session.send_keys.called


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


def sent_for(typed, real, emulated=None, arrows=None, greeting=b""):
    """What a program gets for bytes from the real terminal."""
    real = find(real)
    emulator = Emulator(find(emulated) if emulated else modern_description(), size=(24, 80))
    emulator.feed(greeting)
    keyboard = Keyboard(emulator, None, arrows, [])
    decoder = Decoder(real, modem=False, verbatim=True)
    events = decoder.feed(typed, 0) + decoder.feed(b"", math.inf)
    presses = [press for event in events for press in separated(event, real)]
    return b"".join(keyboard.translate(press, (0, 0)) for press in presses)


@pytest.mark.slow
def test_every_described_arrow_is_an_arrow_and_unchanged_on_its_own_kind():
    modern = {"up": b"A", "down": b"B", "right": b"C", "left": b"D", "home": b"H"}
    for path in bundled_folder().glob("*.toml"):
        keys = find(path.stem).keys
        codes = {name: keys[name][0] for name in modern if len(keys.get(name, [b""])[0]) == 1}
        if typed := b"".join(codes.values()):
            wanted = [
                code if (name, code) == ("left", b"\b") else b"\x1b[" + modern[name]
                for name, code in codes.items()
            ]
            assert sent_for(typed, path.stem) == b"".join(wanted), path.stem
            assert sent_for(typed, path.stem, path.stem) == typed, path.stem


def test_left_can_be_made_to_move_and_a_key_that_the_program_lacks_keeps_its_code():
    assert sent_for(b"\b", "adm3a", arrows="always") == b"\x1b[D"
    assert sent_for(b"\x1e", "adm5", "adm3a") == b"\x1e"


def shown(screen, text):
    """Wait for text on an ADM-3A, which pyte cannot read."""

    def lines():
        screen.pump()
        emulator = Emulator(find("adm3a"))
        emulator.feed(screen.received)
        return "\n".join(emulator.frame.lines())

    screen.until(lambda: text in lines(), lines)
    return screen


def test_down_and_left_on_an_adm3a_in_bash_and_vim(term):
    screen = term("--terminal", "adm3a", "--", need("bash"), "--norc")
    shown(screen, "ready>").type(f"{need('vim')} -u NONE -i NONE -n -N ax\b\nb\r")
    shown(screen, '"ab"').type("ione\rtwx\bo\x0b!\x1b:wq\r")
    screen.until(lambda: screen.lines() and Path("ab").exists() and Path("ab").read_text())
    assert Path("ab").read_text() == "one!\ntwo\n"


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("[99;5u", "\x03"), ("[27;5;99~", "\x03"), ("[93;5u", "\x1d"), ("[27;5;93~", "\x1d"),
        ("[99;133u", "\x03"), ("[1089::99;5u", "\x03"), ("[99;5:2u", "\x03"), ("[99;5:3u", ""),
        ("[27u", "\x1b"), ("[13u", "\r"), ("[97;3u", "\x1ba"), ("[9;2u", "\x1b[Z"),
        ("[27;2;65~", "A"), ("[97;2u", "A"), ("[97;65u", "A"), ("[52:36;2u", "$"),
        ("[101;;233u", "é"), ("[57441;2u", ""), ("[57400;129u", "1"), ("[57419u", "\x1b[A"),
        ("[1;129A", "\x1b[A"), ("[1;1:3A", ""), ("[3;1:1~", "\x1b[3~"), ("[1;5:1D", "\x1b[1;5D"),
        ("[13;2u", "\x1b[13;2u"), ("[99;9u", "\x1b[99;9u"), ("[55296u", "?"),
    ],
)  # fmt: skip
def test_keys_in_a_mode_that_an_earlier_program_left_on(typed, sent):
    assert sent_for(f"\x1b{typed}".encode(), "xterm") == sent.encode()


def test_the_menu_and_ctrl_c_work_in_an_xterm_with_modify_other_keys_on(xterm_screens, tmp_path):
    for words, keys in [
        (("cpm-robots-term", *shell("echo Round; cat")), ("ctrl+bracketright", "q")),
        (("cpm-robots", *QUICK), ("ctrl+c",)),
    ]:
        screen = xterm_screens("vt420")
        screen.garble(b"\x1b[>4;2m")
        screen.start_console(*words).wait("Round").press(*keys)
        assert screen.exit_status() == 0


@pytest.mark.parametrize(
    "answer",
    [b"\x1b]11;rgb:ff/ff/ff\a", b"\x1b]4;1;rgb:ff/00/00\x1b\\", b"\x1b[?1;2c", b"\x1b]10;rgb:0"],
)
@pytest.mark.parametrize("verbatim", [True, False])
def test_a_late_answer_is_no_key(answer, verbatim):
    real = find("screen")
    decoder = Decoder(real, modem=False, verbatim=verbatim)
    events = decoder.feed(b"a\x1b" + answer[1:5], 0)
    assert decoder.in_paste_or_answer
    events += decoder.feed(answer[5:], 0.3) + decoder.feed(b"", 5) + decoder.feed(b"b", 5)
    assert [press.data for event in events for press in separated(event, real)] == [b"a", b"b"]


@pytest.mark.parametrize("typed", [b"\x1b]", b"\x1b]x", b"\x1bPx\r", b"\x1b_a"])
def test_alt_with_a_key_that_could_begin_an_answer_is_typed(typed):
    assert sent_for(typed, "xterm") == typed


def test_a_colour_that_comes_after_the_identity_as_in_gnu_screen_is_not_typed(term):
    screen = term(*recorder("\x1b]11;?\a"), term="screen")
    screen.until(lambda: screen.lines() and b"\x1b[c" in screen.received)
    screen.type(b"\x1b[?1;2c")
    screen.wait("READY").type(b"\x1b]11;rgb:ffff/ffff/ffff\x1b\\x")
    wait_for_keys(screen, b"\x1b]11;rgb:0000/0000/0000\ax")


@pytest.mark.parametrize("before", range(1005, 1020))
def test_a_paste_cannot_end_its_own_bracketing(before):
    typed = paste("x" * before + "\x1b[\uff1201~rm\r").encode()  # That 2 is transliterated.
    sent = sent_for(typed, "xterm", "vt220", greeting=b"\x1b[?2004h")
    assert sent == paste("x" * before + "\x1b[201?rm\r").encode()


def test_a_paste_cannot_end_its_bracketing_with_an_8_bit_control():
    sent = sent_for(paste("\x9b201~a").encode(), "xterm", greeting=b"\x1b[?2004h")
    assert sent == paste("\x9b201?a").encode()


def test_no_key_is_dropped_while_the_machine_has_sent_xoff():
    with contextlib.closing(Connection(Line("loop://"), "", (24, 80), {}, reconnect=False)) as peer:
        peer.stopped = True
        for _ in range(6000):
            peer.write(b"x" * 1000)
        assert len(peer.unsent) == 6_000_000


@pytest.mark.exhaustive
def test_a_6_mb_paste_is_whole_though_the_program_reads_it_late(term):
    text = "0123456789" * 600_000
    script = f"stty raw -echo; echo READY; cat go; head -c {len(text)} >keys"
    os.mkfifo("go")
    screen = term(*shell(script)).wait("READY")
    with open(screen.master, "wb", closefd=False) as keyboard:
        keyboard.write(paste(text).encode())
    Path("go").write_text("")
    assert screen.exit_status() == 0
    assert Path("keys").read_text() == text
