"""The menu, and what it does."""

import random
import sys
from pathlib import Path

import pytest

from tests.support.programs import MENU, recorder, shell, wait_for_keys, wait_until_lrzsz_has
from tests.support.screens import need

EVERY_BYTE = bytes(range(256)) + random.Random(1).randbytes(128 * 260)


def test_it_fits_52_columns_in_capitals_and_leaves_no_trace(term):
    script = "seq 100; cat"
    screen = term("--terminal", "adm3a-upper", *shell(script), size=(24, 52))
    screen.until(lambda: screen.lines() and b"100" in screen.received)
    screen.type(MENU)
    screen.until(lambda: screen.lines() and b"WHICH?" in screen.received)
    assert screen.received == screen.received.upper()
    screen = term(*shell(script), size=(24, 52)).wait("100")
    before = screen.lines()
    screen.type(MENU)
    screen.wait("Which?")
    assert screen.lines()[:19] == before[:19]
    assert screen.lines()[19].startswith("R redraw")
    screen.type("\r")
    screen.wait_for_exactly(before)


def test_redraw(term):
    screen = term().wait("ready>")
    screen.garble(b"GARBAGE")
    screen.type(MENU + "R")
    screen.wait_for_exactly(["ready>"])


@pytest.mark.parametrize("options", [(), ("--emulate", "adm3a")])
def test_scrolling_back_a_thousand_rows(term, options):
    screen = term(*options, *shell("seq 2000; cat")).wait("2000")
    for keys, top in ((MENU + "b", 1955), ("K", 1954), ("T", 978), (" j", 1002), ("Q", 1978)):
        screen.type(keys)
        screen.until(lambda top=top: screen.text().split()[:2] == [str(top), str(top + 1)])


def test_the_log_has_the_text_and_the_unknown_codes(term):
    Path("kept").write_text("earlier\n")
    script = r"printf '\033[31mred\033[m\nbax\bd\n\033[5zsame\nsame\n%0100d\nlast' 0"
    assert term("--log", "kept", *shell(script)).exit_status() == 0
    assert Path("kept").read_text().splitlines() == [
        *("earlier", "red", "bad", r"[unknown: \x1b[5z]", "same", "same"),
        *("0" * 80, "0" * 20, "last"),
    ]


def test_the_log_starts_and_stops(term):
    screen = term(*shell("echo before; cat")).wait("before")
    screen.type(MENU + "l\r")
    screen.wait("Logging to term.log").type("one\r")
    screen.wait("one\none").type(MENU + "l")
    screen.wait("The log is in").type("two\r")
    screen.wait("two\ntwo")
    assert Path("term.log").read_text() == "one\none\n"


def test_local_echo(term):
    screen = term(*recorder()).wait("READY")
    screen.type(f"a{MENU}eb{MENU}ec")
    wait_for_keys(screen, b"abc")
    screen.wait_for_exactly(["READYb"])


def test_a_text_file_is_typed_as_a_clean_one(term):
    Path("a.bas").write_bytes("10 A\tB\r\n20 caf\xe9\x1b\x03\r\n\x1a\x1a".encode("utf-16"))
    screen = term("--emulate", "kaypro", *recorder()).wait("READY")
    screen.type(MENU + "ta.bax\x7fs\r")
    screen.wait("Typed a.bas. Control codes left out: 2. Check that it all arrived.")
    wait_for_keys(screen, b"10 A\tB\r20 cafe\r")


def test_typing_is_slow_and_can_be_cancelled(term):
    Path("a").write_text("one\ntwo\n")
    screen = term("--line-delay", 10_000, *recorder()).wait("READY")
    screen.type(MENU + "ta\r")
    wait_for_keys(screen, b"one\r")
    screen.type("\x1b")
    screen.wait("Cancelled in line 2 of 2").type("x")
    wait_for_keys(screen, b"one\rx")


@pytest.mark.exhaustive_except("b-*", "d*")
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("tnone\r", "cannot read none"),
        ("unone\r", "cannot read none"),
        ("u.\r", "is a folder"),
        ("d.\r", "is a folder"),
        ("dno/file\r", "cannot write in no"),
        ("lno/file\r", "cannot write the log"),
        ("u" + "x" * 300 + "\r", "too long"),
        ("d" + "x" * 300 + "\r", "too long"),
        ("l" + "x" * 300 + "\r", "too long"),
        ("k", "A break needs a port"),
        ("b", "Nothing has scrolled off"),
    ],
    ids=lambda text: text[:9],
)
def test_a_mistake_is_explained_and_the_session_goes_on(term, keys, message):
    screen = term(*recorder(), size=(24, 400)).wait("READY")
    screen.type(MENU + keys)
    screen.wait(message).type("x")
    wait_for_keys(screen, b"x")


@pytest.mark.parametrize("options", ["", "-c"], ids=["checksum", "crc"])
@pytest.mark.exhaustive_except("crc")
def test_xmodem_to_lrzsz(term, options):
    Path("here").write_bytes(EVERY_BYTE)
    screen = term().wait("ready>")
    screen.type(f"{need('rx')} {options} there; echo status $?\r")
    screen.wait("ready to receive").type(MENU + "uhere\r")
    wait_until_lrzsz_has(screen, "here")
    screen.wait("status 0").type("echo still $((6*7))\r")
    screen.wait("still 42")
    assert Path("there").read_bytes() == EVERY_BYTE


@pytest.mark.parametrize(
    ("options", "data"), [("", EVERY_BYTE), ("-k", EVERY_BYTE), ("", b"")], ids=["128", "1k", "0"]
)
def test_xmodem_from_lrzsz(term, options, data):
    Path("there").write_bytes(data)
    screen = term("--emulate", "kaypro").wait("ready>")
    screen.type(f"{need('sx')} {options} there; echo status $?\r")
    screen.wait("receive command").type(MENU + "dhere\r")
    screen.wait("Received here").wait("status 0")
    assert Path("here").read_bytes() == data


def test_a_file_is_replaced_only_after_asking_and_only_by_a_whole_one(term):
    Path("here").write_text("precious")
    Path("there").write_bytes(b"x" * 128)
    screen = term().wait("ready>")
    screen.type(MENU + "dhere\r")
    screen.wait("Replace it?").type("\r")
    screen.wait("is as it was").type(MENU + "dhere\ry")
    screen.wait("Waiting for the sender").type("\x03")
    screen.wait("Cancelled. Nothing was written.")
    assert Path("here").read_text() == "precious"
    screen.type(f"\x15{need('sx')} there\r")
    screen.wait("receive command").type(MENU + "dhere\rY")
    screen.wait("Received here")
    assert Path("here").read_bytes() == b"x" * 128


def test_cancelling_stops_lrzsz_too(term):
    Path("there").write_bytes(EVERY_BYTE)
    screen = term("--emulate", "kaypro", "--baud", 9600).wait("ready>")
    screen.type(f"{need('sx')} there || echo gave $((6*7))\r")
    screen.wait("receive command").type(MENU + "dhere\r")
    screen.wait("Received ").type("\x1b")
    screen.wait("Nothing was written").wait("gave 42")
    assert not Path("here").exists()


@pytest.mark.exhaustive
def test_the_blocks_after_a_cancellation_stay_off_the_screen(term):
    Path("there").write_bytes(b"BLOCK\xff" * 5000)
    screen = term("--emulate", "vt100", "--baud", 2400).wait("ready>")
    screen.type(f"{need('sx')} there || echo gave $((6*7))\r")
    screen.wait("receive command").type(MENU + "dhere\r")
    screen.wait("Received ").type("\x1b")
    assert "BLOCK" not in screen.wait("gave 42").text()


@pytest.mark.exhaustive_except("sx*")
@pytest.mark.parametrize(("command", "keys"), [("sx there", "dhere"), ("rx here", "uthere")])
def test_a_transfer_offers_to_enter_the_command_that_was_typed(term, command, keys):
    need(command.split()[0])
    Path("there").write_bytes(bytes(range(256)))
    screen = term().wait("ready>")
    screen.type(command)
    screen.wait(command).type(f"{MENU}{keys}\r")
    screen.wait("Send Return first").type("y")
    screen.until(lambda: screen.text().count("ready>") == 2 and Path("here").exists())
    assert Path("here").read_bytes() == bytes(range(256))


def test_a_typed_command_is_not_entered_unasked(term):
    Path("there").touch()
    screen = term(*recorder()).wait("READY")
    screen.type(f"rm{MENU}uthere\r")
    screen.wait("Send Return first").type("n")
    screen.wait("Waiting for the receiver").type("\x1b")
    wait_for_keys(screen, b"rm" + b"\x18" * 8 + b"\b" * 8)


TAKE_A_BLOCK = r"stty raw -echo; printf 'READY\r\nC'; head -c 133 > block; "
NOISY_SENDER = r"""
import binascii, os, tty
tty.setraw(0)
def block(number, char, check=None):
    data = char * 128
    crc = binascii.crc_hqx(check or data, 0).to_bytes(2)
    return bytes([1, number, 255 - number]) + data + crc
os.write(1, b"READY")
answers = os.read(0, 1)
for piece in (b"Sending 2 records\r\n" + block(1, b"a"), block(1, b"a"), block(2, b"x", b"b"),
              block(2, b"b"), b"\4", b"\4"):
    os.write(1, piece)
    answers += os.read(0, 1)
os.write(1, b" " + answers.hex().encode())
os.read(0, 1)
"""


def test_a_message_a_repeated_block_and_a_corrupt_one_do_no_harm(term):
    screen = term("--", sys.executable, "-c", NOISY_SENDER).wait("READY")
    screen.type(MENU + "dhere\r")
    screen.wait("Received here").wait("Sending 2 records").wait(b"C\6\6\x15\6\x15\6".hex())
    assert Path("here").read_bytes() == b"a" * 128 + b"b" * 128


def test_a_file_whose_end_is_not_confirmed_is_kept_under_another_name(term):
    Path("here").write_text("precious")
    Path("here.partial").write_text("earlier")
    Path("block").write_bytes(b"\1\1\xfe" + bytes(130))
    answer = "head -c 1 > answer"
    script = rf"stty raw -echo; printf READY; {answer}; cat block; {answer}; printf '\4Done'"
    screen = term(*shell(script)).wait("READY")
    screen.type(MENU + "dhere\ry")
    screen.wait("The end was not confirmed. Kept 128 bytes in here.2.partial.").wait("Done")
    assert Path("here.2.partial").read_bytes() == bytes(128)
    assert (Path("here").read_text(), Path("here.partial").read_text()) == ("precious", "earlier")


def test_a_file_whose_end_is_not_acknowledged_is_not_called_sent(term):
    Path("b").write_bytes(b"x")
    script = TAKE_A_BLOCK + r"printf '\6'; head -c 1 > end"
    screen = term(*shell(script)).wait("READY\nC")
    screen.type(MENU + "ub\r")
    screen.wait("Every block of b was accepted, but the end was not confirmed.")


@pytest.mark.exhaustive
def test_eot_is_not_repeated_to_a_silent_shell(term):
    Path("b").write_bytes(b"x")
    receiver = TAKE_A_BLOCK + r"printf '\6'; head -c 1 > end"
    screen = term(*shell(f"{receiver}; stty sane; read line; echo got $line; cat")).wait("READY\nC")
    screen.type(MENU + "ub\r")
    screen.wait("the end was not confirmed").type("this\r")
    screen.wait("got this")


def test_a_file_that_appears_during_the_transfer_is_kept_and_so_is_what_came(term):
    Path("there").write_bytes(b"x" * 128)
    script = f"echo READY; while ! [ -e here ]; do sleep 0.05; done; {need('sx')} there; cat"
    screen = term(*shell(script)).wait("READY")
    screen.type(MENU + "dhere\r")
    screen.wait("Waiting for the sender")
    Path("here").write_text("precious")
    screen.wait("Replace it?").type("nother\r")
    screen.wait("Received other")
    assert (Path("here").read_text(), Path("other").read_text()) == ("precious", "x" * 128)


def test_a_word_processors_text_is_transliterated_and_a_loss_is_reported(term):
    text = "“It\u2019s” \u2013 5 € ½…\u2028\x1b[1;32mStra\xadße\x1b[m?\r\n語"
    Path("my file").write_text(text, "utf-8-sig")
    screen = term("--emulate", "kaypro", *recorder()).wait("READY")
    screen.type(MENU + "t'my file' \r")
    screen.wait("Typed my file, with ? for 1 not in ASCII, first in line 3.")
    wait_for_keys(screen, b'"It\'s" - 5 EUR 1/2...\rStrasse?\r?')


def test_progress_is_brought_up_to_date_during_a_pause(term):
    Path("b").write_bytes(b"x")
    script = TAKE_A_BLOCK + r"printf '\6'; cat > rest"
    screen = term(*shell(script)).wait("READY\nC")
    screen.type(MENU + "ub\r")
    screen.wait("Sent 1 of 1 bytes")


@pytest.mark.parametrize("script", ["seq 30; echo READY; cat", "yes READY"])
def test_quitting_takes_the_menu_off_a_screen_that_stays(term, script):
    screen = term("--baud", 9600, *shell(script), term="vt100").wait("READY")
    screen.type(MENU)
    screen.wait("Which?").type("q")
    assert screen.exit_status() == 0
    assert "READY" in screen.text()
    assert "XMODEM" not in screen.text()


def test_the_receivers_reason_for_cancelling_is_shown(term):
    Path("b").write_bytes(b"x")
    script = TAKE_A_BLOCK + r"printf '\30\30Disk full'; cat"
    screen = term(*shell(script)).wait("READY\nC")
    screen.type(MENU + "ub\r")
    screen.wait("The other end cancelled. b was not sent.").wait("Disk full")
