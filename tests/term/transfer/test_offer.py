"""The offer that takes the place of a ZMODEM invitation."""

import random
from pathlib import Path
from types import SimpleNamespace

import pytest

from robots.term.transfer.offer import ZmodemOffer
from tests.support.programs import MENU, shell, wait_for_keys
from tests.support.screens import need

# As lrzsz 0.12.21 sent them.
FROM_SZ = b"**\x18B00000000000000\r\x8a\x11"
FROM_RZ = b"**\x18B0100000023be50\r\x8a\x11"


def watch(*pieces):
    """What reaches the screen, and the offer that then stands."""
    shown, offers = bytearray(), [""]
    peer = SimpleNamespace(line=None)
    session = SimpleNamespace(feed=shown.extend, show_transfer_offer=offers.append, peer=peer)
    ZmodemOffer(session, b"\x1d")
    for piece in pieces:
        session.on_output(piece)
    return bytes(shown), offers[-1]


def test_nothing_depends_on_where_reads_are_cut():
    chance = random.Random(1)
    parts = [FROM_SZ, FROM_RZ, FROM_RZ[:9], b"*", b"$ ", b"\r\n", b"\x18\b"]
    for _ in range(300):
        data = b"".join(chance.choices(parts, k=4)) + chance.choice([FROM_SZ, b"$ "])
        cut = chance.randrange(len(data))
        bytewise = [bytes([byte]) for byte in data]
        assert watch(data) == watch(data[:cut], data[cut:]) == watch(*bytewise)


@pytest.mark.parametrize("text", [b"*", b"**", b"**\x18", b"**\x18Bye", b"B0"])
def test_ordinary_output_is_not_delayed(text):
    assert watch(text) == (text, "")


def test_only_the_menu_agrees_and_the_protocol_is_then_zmodem(term):
    Path("near").mkdir()
    Path("one").write_text("data")
    script = f"{need('sz')} one; echo status $?; sleep 600"
    screen = term("--protocol", "kermit", *shell(script)).wait("Ctrl-] D receives them")
    assert "*" not in screen.text() and "B0" not in screen.text()
    screen.type("yd\r" + MENU + "dnear\r")
    screen.wait("Received near/one, 4 bytes.").wait("status 0")
    assert "declines" not in screen.text()


@pytest.mark.parametrize("command", ["sz one", "rz"])
def test_declining_ends_the_program_and_leaves_nothing_at_the_prompt(term, command):
    need("sz")
    Path("one").touch()
    screen = term(*shell(f"{command}; echo ended; head -n 1 > line")).wait("Esc declines")
    screen.type("\x1b")
    assert "declines" not in screen.wait("ended").text()
    screen.type("x\r")
    assert screen.exit_status() == 0
    assert Path("line").read_bytes() == b"x\n"


def test_a_file_that_holds_an_invitation_offers_nothing(term):
    Path("file").write_bytes(FROM_SZ + FROM_RZ)
    screen = term(*shell("stty raw -echo; : > keys; cat file; echo READY; cat > keys"))
    assert "declines" not in screen.wait("READY").text()
    screen.type("\x03y")
    wait_for_keys(screen, b"\x03y")


def test_nothing_is_sent_to_a_program_that_gave_up_during_the_question(term):
    Path("file").write_bytes(FROM_RZ)
    script = (
        "stty raw -echo; : > keys; cat file; until [ -e go ]; do sleep 0.05; done; "
        "echo READY; cat > keys"
    )
    need("sz")
    screen = term(*shell(script)).wait("Ctrl-] U chooses them")
    screen.type(MENU + "ufile")
    screen.wait("Send the file")
    Path("go").touch()
    screen.wait("READY").type("\r")
    screen.wait("stopped waiting").type("x")
    wait_for_keys(screen, b"x")


@pytest.mark.exhaustive
def test_one_offer_follows_another_in_a_shell(term):
    need("sz")
    for folder in ("near", "far"):
        Path(folder).mkdir()
    Path("far/one").write_text("data")
    Path("two").write_text("data")
    screen = term("--", "env", "PS1=ready> ", need("bash"), "--norc").wait("ready>")
    screen.type("cd far; sz one; rz\r")
    screen.wait("offers files").type(MENU + "dnear\r")
    screen.wait("Received near/one").wait("asks for files").type(MENU + "utwo\r")
    screen.wait("Sent two").type("sz one; echo status $?\r")
    screen.wait("offers files").type("\x1b")
    screen.wait("status 128").type("echo $((6 * 7))0\r")
    assert "B0" not in screen.wait("420").text() and "not found" not in screen.text()


def test_a_missing_lrzsz_is_named(term):
    Path("one").touch()
    screen = term("--", need("sz"), "one", env={"PATH": str(Path.cwd())})
    screen.wait("install the package lrzsz")
