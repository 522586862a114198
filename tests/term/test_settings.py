"""Changing the settings in a session, saving them, and the offer of another terminal."""

import random
from pathlib import Path

import pytest

from robots.crt.describe.library import find
from robots.crt.emulator.emulator import Emulator
from robots.crt.stored import profiles
from robots.term.wanted import TerminalGuesser
from tests.support.programs import MENU, shell
from tests.term.test_connecting import address, read_until, server  # noqa: F401

# ruff: noqa: F811

MODERN = "xterm-256color"
ADM3A = b"\x1a" + b"".join(b"\x1b=%c%cText" % (33 + n, 40 + n) for n in range(8))
KAYPRO = ADM3A.replace(b"Text", b"\x1bB0Text\x1bC0")
VT52 = b"\x1bH\x1bJ" + ADM3A[1:].replace(b"\x1b=", b"\x1bY")
ANSI = b"\x1b[2J" + b"".join(b"\x1b[%d;5H\x1b[7mText\x1b[m" % n for n in range(1, 9))


def guess(emulated, data, piece=4096):
    emulator = Emulator(find(emulated))
    guesser = TerminalGuesser(emulator)
    for start in range(0, len(data), piece):
        emulator.feed(data[start : start + piece])
        guesser.add(data[start : start + piece], 0)
    return (wanted := guesser.check()) and wanted.name


@pytest.mark.parametrize(
    ("emulated", "data", "wanted"),
    [
        (MODERN, ADM3A, "adm3a"),
        (MODERN, b"\x1b[2J\x1b[HBanner" + ADM3A, "adm3a"),
        (MODERN, KAYPRO, "kaypro"),
        (MODERN, VT52, "vt52"),
        ("adm3a", ANSI, "vt100"),
        ("adm3a", KAYPRO, "kaypro"),
        ("adm3a", VT52, "vt52"),
        ("vt52", ADM3A, "adm3a"),
        ("adm3a", ADM3A, None),
        (MODERN, ANSI + b"\x1b[?1h\x1b=$ ls\x1b>" * 9, None),
        ("adm3a", b"\x1b[?2004h$ \x1b[?2004l" * 9, None),
        ("adm3a", b"**\x18B0100000023be50\r\n" * 9 + b"\x18" * 10, None),
    ],
    ids=range(12),
)
def test_the_best_known_terminal_that_fits_is_named(emulated, data, wanted):
    assert guess(emulated, data) == guess(emulated, data, piece=3) == wanted


@pytest.mark.parametrize("emulated", [MODERN, "adm3a", "vt52"])
def test_noise_names_no_terminal(emulated):
    rng = random.Random(1)
    assert not any(guess(emulated, rng.randbytes(size)) for size in (50, 200, 1000, 5000))


def test_a_switch_keeps_the_text_the_scrollback_and_the_log():
    emulator, rows = Emulator(find(MODERN), size=(30, 100)), []
    emulator.start_reporting(rows.append)
    emulator.feed(b"".join(b"%d\r\n" % n for n in range(40)))
    emulator.switch(find("adm3a"), (24, 80))
    emulator.feed(b"\x1b=7%end\r\n")
    past = ["".join(row.cells) for row in emulator.scrollback]
    expected = [*map(str, range(40)), "     end"]
    assert [row.rstrip() for row in past + emulator.frame.lines()[:-1]] == rows == expected


def test_the_offer_takes_no_key_and_the_saved_profile_gives_the_session_again(term, monkeypatch):
    Path("codes").write_bytes(ADM3A)
    script = 'while cat codes; read x; do echo "got $x on $TERM $(stty size)"; done'
    screen = term(*shell(script), size=(26, 84))
    screen.wait("seems to want Lear Siegler ADM-3A. Ctrl-] W").type("wy\r")
    screen.wait(f"got wy on {MODERN} 26 84").type(MENU)
    screen.wait("W switch to")
    assert not any(entry in screen.text() for entry in ("K break", "S send"))
    screen.type("w")
    screen.wait("$TERM cannot change").wait("got wy").type(f"{MENU}pakob19200\r")
    for entry in ("T emulate adm3a", "arrows wordstar", "backspace bs", "raw on", "baud 19200"):
        screen.wait(entry)
    assert "flow" not in screen.wait("slows only the screen").text()
    screen.type(f"\r{MENU}vMine\r")
    screen.wait("--profile mine").type(f"{MENU}e{MENU}vmine\r")
    screen.wait("mine exists").type(f"n{MENU}q")
    assert screen.exit_status() == 0
    assert set(profiles.find("mine").options) == {
        "--emulate=adm3a", "--arrows=wordstar", "--backspace=bs", "--raw", "--baud=19200",
        f"--directory={Path.cwd()}",
    }  # fmt: skip
    monkeypatch.chdir("/")
    term("--profile", "mine", size=(26, 84)).wait("ADM-3A, 19200 baud").wait("│        Text")


def test_a_telnet_server_is_given_the_new_type_and_keys(term, server):
    screen = term("--connect", f"telnet://{address(server)}")
    with server.accept()[0] as call:
        screen.wait("Connected").type(f"{MENU}ptnosuch\r")
        screen.wait("unknown terminal").type("tvt52\r")
        screen.wait("when it next asks").type("\r\x1b[A")
        read_until(call.fileno(), b"\x1bA")
        call.sendall(b"\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0")
        assert b"vt52" in read_until(call.fileno(), b"\xff\xf0").lower()
