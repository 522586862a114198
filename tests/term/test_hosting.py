"""A command under cpm-robots-term: its environment, its keys and its end."""

import os
import signal
import termios
import time
from pathlib import Path

import pytest

from tests.support.programs import MENU, recorder, shell, wait_for_keys
from tests.support.screens import BIN, run


def test_the_shell_runs_and_its_status_is_ours(term):
    screen = term().wait("ready>")
    screen.type("echo $TERM $(stty size)\r")
    screen.wait("xterm-256color 24 80").type("exit 7\r")
    assert screen.exit_status() == 7


@pytest.mark.parametrize(
    ("script", "status"), [("seq 3000", 0), ("seq 3000; kill $$", 143), ("seq 3000; cat & ", 0)]
)
def test_the_last_screen_is_drawn(term, script, status):
    screen = term("--baud", 9600, *shell(script), term="vt100")
    assert screen.exit_status() == status
    assert screen.text().split() == [str(n) for n in range(2978, 3001)]


def test_the_last_row_is_not_lost_on_leaving(term):
    screen = term(*shell("seq 40; printf end"), term="vt100")
    assert screen.exit_status() == 0
    assert screen.lines()[-2].strip() == "end"


def test_a_flood_is_skipped_and_ctrl_c_ends_it(term):
    screen = term("--baud", 1200, term="vt100").wait("ready>")
    screen.type("seq 100000; echo done$?; seq 999999999\r")
    screen.until(lambda: any(word.isdecimal() and len(word) > 4 for word in screen.text().split()))
    screen.type("\x03")
    screen.until(lambda: screen.text().endswith("ready>"))
    assert len(screen.received) < 5000


def test_every_key_reaches_the_program(term):
    screen = term(*recorder()).wait("READY")
    keys = bytes(code for code in range(128) if code != ord(MENU))
    keys += (
        "\r\n\r\0\x1bx\x1bP\x1b?x\x1b\x7f\x1b\0é語\x1b[15~\x1b[1;5C\x1bOP\x1b\x1b[A\x1b".encode()
    )
    screen.type(keys)
    wait_for_keys(screen, keys)


def test_a_long_paste_is_whole_and_marked_if_the_program_asks(term):
    screen = term(*recorder("\x1b[?2004h")).wait("READY")
    assert b"\x1b[?2004h" in screen.received
    paste = b"\x1b[200~" + "päste\r".encode() * 5000 + b"\x1b[201~"
    for at in range(0, len(paste), 1000):
        screen.type(paste[at : at + 1000])
    wait_for_keys(screen, paste)
    screen.type(MENU + "q")
    assert screen.exit_status() == 0
    assert b"\x1b[?2004l" in screen.received


@pytest.mark.exhaustive_except("--backspace*", "--arrows always*")
@pytest.mark.parametrize(
    ("options", "real", "typed", "sent"),
    [
        ("--emulate adm3a", "xterm", "\x1bOA\x1b[D\0\x1b:é\x13\x11", b"\x0b\x08\0\x1b:e\x13\x11"),
        ("--emulate adm3a-upper", "xterm", "dir\r", b"DIR\r"),
        (
            "--emulate kaypro --arrows wordstar",
            "xterm",
            "\x1b[A\x1b[B\x1b[C\x1b[D",
            b"\5\x18\4\x13",
        ),
        ("--emulate kaypro --arrows wordstar", "xterm", "\x1b[3~\x1b[2~", b"\x07\x16"),
        ("--emulate kaypro", "xterm", "“Maß”", b'"Mass"'),
        ("--emulate adm3a-upper", "xterm", "é", b"E"),
        ("--backspace bs", "xterm", "\x7f\b", b"\b\b"),
        ("--backspace DEL", "xterm", "\x7f\b", b"\x7f\x7f"),
        ("", "xterm", MENU + MENU + MENU + "s" + MENU + "G" + MENU + "\rx", b"\x1d\x13\x11x"),
        ("--escape ctrl-a", "xterm", MENU + "\x01\x01", b"\x1d\x01"),
        ("--escape none", "xterm", MENU + "q", b"\x1dq"),
        ("", "vt100", "\x13\x11", b"\x13\x11"),
        ("--baud 9600", "vt100", "\x13a\x11b", b"ab"),
        ("", "vt52", "\x1bA", b"\x1b[A"),
        ("", "adm3a", "\x0b\x0c\b\n", b"\x1b[A\x1b[C\b\x1b[B"),
        ("--key ^K=^K", "adm3a", "\x0b\x0c", b"\x0b\x1b[C"),
        ("--arrows always", "adm3a", "\x0b\x0c", b"\x1b[A\x1b[C"),
    ],
)
def test_keys_are_translated(term, options, real, typed, sent):
    screen = term(*options.split(), *recorder(), term=real)
    screen.until(lambda: screen.lines() and b"READY" in screen.received)
    screen.type(typed)
    wait_for_keys(screen, sent)


def test_clicks_are_counted_from_the_emulated_screen(term):
    screen = term("--emulate", "xterm", *recorder("\x1b[?1000;1006h"), size=(26, 84))
    screen.wait("READY").type("\x1b[<0;3;2M\x1b[<0;3;2m\x1b[<64;4;3M")
    wait_for_keys(screen, b"\x1b[<0;1;1M\x1b[<0;1;1m\x1b[<64;2;2M")


def test_the_program_gets_answers(term):
    wait_for_keys(term(*recorder("\x1b[5;7H\x1b[6n")).wait("READY"), b"\x1b[5;7R")


@pytest.mark.parametrize(("options", "size"), [("", "30 100"), ("--emulate vt100", "24 80")])
def test_only_the_modern_terminal_follows_the_window(term, options, size):
    screen = term(*options.split()).wait("ready>")
    screen.received = b""
    screen.resize(30, 100)
    screen.until(lambda: screen.lines() and b"ready>" in screen.received)
    screen.type("stty size\r")
    screen.wait(size)


def test_hardware_is_not_sent_utf8(term):
    term("--emulate", "vt52", *shell("echo $TERM $(locale charmap); cat")).wait("vt52 ANSI_X3.4")


def test_an_emulated_line_has_its_rate_and_ctrl_c_skips_its_queue(term):
    screen = term("--emulate", "adm3a", "--baud", 300).wait("ready>")
    began = time.monotonic()
    screen.type("seq 100 99999\r")
    screen.wait("103")
    assert time.monotonic() - began > 30 / 30  # so many bytes, at 30 a second
    screen.type("\x03")
    screen.until(lambda: screen.text().count("ready>") == 2)


@pytest.mark.parametrize(
    "way", ["quit", signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGALRM]
)
def test_every_way_out_restores_the_terminal_and_hangs_up(screens, term, way):
    screen = screens()
    modes = termios.tcgetattr(screen.slave)
    script = "trap 'touch hung-up; exit' HUP; echo READY; while :; do sleep 0.05; done"
    screen.start_console("cpm-robots-term", *shell(script)).wait("READY")
    if way == "quit":
        screen.type(MENU + "Q")
    else:
        screen.process.send_signal(way)
    assert screen.exit_status() == (0 if way == "quit" else 128 + way)
    assert screen.received.endswith(b"\x1b[?1049l")
    assert termios.tcgetattr(screen.slave) == modes
    screen.until(Path("hung-up").exists)


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="it reads /proc")
def test_it_does_not_wake_when_idle(term):
    screen = term().wait("ready>")
    status = Path(f"/proc/{screen.process.pid}/status")

    def sleeps_through_a_second():
        before = status.read_text()
        screen.pump(1)
        return "S (sleeping)" in before and status.read_text() == before

    screen.until(sleeps_through_a_second)


@pytest.mark.exhaustive_except("*no-such*")
@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("-- no-such-program", 2, "cannot run no-such-program (No such file"),
        ("--emulate vt1000", 2, "vt100"),
        ("--connect loop:// -- sh", 2, "one or the other"),
        ("--no-reconnect /dev/no-such-port", 1, "there is no port"),
        ("--connect telnet://127.0.0.1:0", 1, "telnet://HOST[:PORT]"),
        ("--connect 127.0.0.1:1", 2, "socket://127.0.0.1:1"),
        ("--connect line --port line", 2, "must differ"),
        ("--reconnect", 2, "add --connect"),
        ("--escape x", 2, "control key"),
        ("--capture . -- sh", 2, "cannot write the capture"),
        ("--log same --capture ./same", 2, "same is the log"),
        ("--connect telent://127.0.0.1", 2, "name a device, telnet://HOST[:PORT], socket://"),
        ("--port telnet://127.0.0.1 --terminal vt100", 2, "name a device, socket://"),
        ("--hold loop://", 2, "--hold is for a command"),
        ("/dev/null", 1, "/dev/null"),
        ("--raw --connect loop://", 2, "--raw is for a command"),
        ("--log . -- sh", 2, "cannot write the log"),
        ("--emulate vt52 --baud 3", 2, "baud rate"),
    ],
)
def test_a_wrong_call_is_explained(term, words, status, message):
    screen = term(*words.split(), size=(24, 200))
    assert screen.exit_status() == status
    assert message in screen.text()
    assert len(screen.text().split("\n")) <= 2
    assert b"\x1b" not in screen.received


@pytest.mark.slow
def test_it_needs_a_terminal():
    result = run("cpm-robots-term", "--", "true")
    assert result.returncode == 2
    assert "not a terminal" in result.stderr


def test_a_stop_signal_gives_the_terminal_back_until_fg(screens, term):
    screen = screens().start_console("bash", "--norc").wait("ready>")
    screen.type(f"{BIN}/cpm-robots-term -- sh -c 'echo $PPID > pid; echo UP$?; cat'\r")
    screen.wait("UP0")
    os.kill(int(Path("pid").read_text()), signal.SIGTSTP)
    screen.wait("Stopped").type("fg\r")
    screen.wait_for_exactly(["UP0"])


def test_a_commands_last_screen_outlasts_the_alternate_screen(term):
    screen = term("--emulate", "kaypro", *shell(r"printf '\nno disk A\n'; exit 3"))
    assert screen.exit_status() == 3
    assert screen.received.endswith(b"\x1b[?1049lno disk A\r\n")


@pytest.mark.parametrize("real", ["vt100", "adm3a"])
def test_both_backspace_and_delete_erase_in_a_plain_line(term, real):
    screen = term(*shell("echo READY; head -1 > line"), term=real)
    screen.until(lambda: screen.lines() and b"READY" in screen.received)
    screen.type("ax\bby\x7fc\x16\b\x16\x7f\r")
    assert screen.exit_status() == 0
    assert Path("line").read_bytes() == b"abc\b\x7f\n"


@pytest.mark.parametrize("option", ["--emulate", "--terminal"])
def test_the_manuals_way_to_a_shell_in_capitals(term, option):
    screen = term(option, "adm3a-upper", *shell("stty iuclc; echo READY; exec sh")).wait("READY")
    screen.type("EXIT 7\r")
    assert screen.exit_status() == 7


def test_a_paste_cannot_open_the_menu_and_loses_no_top_bit(term):
    screen = term(*recorder()).wait("READY")
    assert b"\x1b[?2004h" in screen.received
    screen.type(b"\x1b[200~\x1dq\x83\x1b[201~\x1b[200~\x1d\x1b[201~q\x83\x93")
    wait_for_keys(screen, b"\x1dq\x83\x1dq\x83\x93")
