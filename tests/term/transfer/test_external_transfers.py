"""YMODEM, ZMODEM and Kermit, with real lrzsz, G-Kermit and C-Kermit at both ends."""

import contextlib
import os
import random
import shlex
import signal
import socket
import subprocess
import time
import tty
from pathlib import Path

import pytest

from robots.term.file_names import expand
from robots.term.transfer.programs import Kermit, Zmodem, _kermit_packet
from tests.support.programs import MENU
from tests.support.screens import PATIENCE, end_process, need

EVERY_BYTE = bytes(range(256)) + b"\r\0\r\n\xff\xff" + random.Random(1).randbytes(20_000)
# Our protocol and programs, and the other end's commands to send and to receive.
KINDS = {
    "zmodem": ("zmodem", "sz rz", "sz", "rz"),
    "ymodem": ("ymodem", "sz rz", "sb", "rb"),
    "gkermit": ("kermit", "gkermit", "kermit -Y -H -i -D 0 -s", "kermit -Y -H -i -r"),
    "ckermit": ("kermit", "kermit", "gkermit -i -s", "gkermit -i -r"),
}
RECEIVERS = ["zmodem", "ymodem", "ckermit"]


@pytest.fixture(autouse=True)
def folders(term, tmp_path, monkeypatch):
    """The other end works in `far`, we receive into `near`, and `private` must be left empty."""
    for name in ("far", "near", "bin", "private"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "private"))


def start(term, kind, script, *options):
    """Run a script as the other end, with only this kind's programs installed at ours."""
    protocol, programs, send, receive = KINDS[kind]
    for program in programs.split():
        Path("bin", program).symlink_to(need(program))
    need(send.split()[0])
    script = script.format(send=send, receive=receive)
    script = f"PATH={shlex.quote(os.environ['PATH'])}; cd far; echo GO; {script}"
    words = "--protocol", protocol, *options, "--", "/bin/sh", "-c", script
    return term(*words, size=(24, 160), env={"PATH": str(Path("bin").absolute())}).wait("GO")


def contents(folder):
    """By name in lower case, since G-Kermit sends names in capitals."""
    return {path.name.lower(): path.read_bytes() for path in Path(folder).iterdir()}


def wait_for_upload_to_begin(screen):
    screen.until(lambda: screen.text() and any(p.stat().st_size for p in Path("far").iterdir()))


def children(screen):
    listing = ["ps", "-o", "comm=", "--ppid", str(screen.process.pid)]
    return subprocess.run(listing, capture_output=True, text=True).stdout.split()


OFFER = "Esc declines"
THEN = "; echo status $?; sleep 600"
WAITING = {"zmodem": OFFER, "ymodem": "", "gkermit": "KERMIT READY", "ckermit": "KERMIT READY"}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.exhaustive_except("zmodem")
def test_sending_a_file_whose_name_looks_like_an_option(term, kind):
    Path("-h.bin").write_bytes(EVERY_BYTE)
    screen = start(term, kind, "{receive}" + THEN).wait(WAITING[kind])
    screen.type(MENU + "u-h.bin\r")
    screen.wait(f"Sent -h.bin, {len(EVERY_BYTE)} bytes.").wait("status 0")
    assert contents("far") == {"-h.bin": EVERY_BYTE}
    assert not contents("private")


@pytest.mark.parametrize("kind", RECEIVERS)
@pytest.mark.exhaustive_except("zmodem")
def test_receiving_a_batch_from_a_sender_that_is_already_talking(term, kind):
    Path("far/one").write_bytes(EVERY_BYTE)
    Path("far/two").touch()
    screen = start(term, kind, "{send} one two" + THEN)
    screen.wait(" S~" if kind == "ckermit" else WAITING[kind])
    screen.type(MENU + "dnear\r")
    screen.wait("Received 2 files in near.").wait("status 0")
    assert contents("near") == contents("far")


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", RECEIVERS)
def test_cancelling_a_download_keeps_a_partial_file_and_stops_both_ends(term, kind):
    data = EVERY_BYTE * 100
    Path("far/big").write_bytes(data)
    screen = start(term, kind, "{send} big" + THEN, "--emulate", "vt100", "--baud", 115200)
    screen.wait(WAITING[kind]).type(MENU + "dnear\r")
    screen.until(lambda: screen.text() and any(
        path.stat().st_size for path in Path("private").glob("*/work/*")
    ))  # fmt: skip
    screen.wait("Esc cancels.").wait(" bytes").type("\x1b")
    screen.wait("Cancelled. Kept").wait(".partial").wait("status ")
    assert "status 0" not in screen.text()
    assert list(contents("near")) == ["big.partial"]
    assert data.startswith(contents("near")["big.partial"])
    assert children(screen) == ["sh"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", KINDS)
def test_cancelling_an_upload_stops_both_ends(term, kind):
    Path("big").write_bytes(EVERY_BYTE * 800)
    screen = start(term, kind, "{receive}" + THEN).wait(WAITING[kind])
    screen.type(MENU + "ubig\r")
    wait_for_upload_to_begin(screen)
    screen.type("\x1b")
    screen.wait("Cancelled. big was not sent.").wait("status ")
    assert children(screen) == ["sh"]
    assert not contents("private")


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", [*KINDS, "xmodem"])
def test_cancelling_stops_a_receiver_that_is_a_second_behind(term, kind, monkeypatch):
    monkeypatch.setitem(KINDS, "xmodem", ("xmodem", "", "sx", "rx copy"))
    Path("big").write_bytes(EVERY_BYTE * 800)
    no_timeouts = " --disable-timeouts" * ("modem" in kind)  # or lrzsz would end by itself
    script = f"sh -c 'echo $$ > ../pid; exec {{receive}}{no_timeouts}'" + THEN
    if kind == "ymodem":  # On a pty, rb's first C may be lost, and here it sends no other.
        script = "(until [ -e ../begun ]; do sleep 0.05; done; printf C) & " + script
    screen = start(term, kind, script).wait(WAITING.get(kind, ""))
    screen.type(MENU + "ubig\r")
    screen.wait("Esc cancels.")
    if "Waiting for the receiver" in screen.text():
        Path("begun").touch()
    wait_for_upload_to_begin(screen)
    receiver = int(Path("pid").read_text())
    os.kill(receiver, signal.SIGSTOP)
    try:
        time.sleep(0.2)  # Our next packet is now on its way, as it mostly is on a slow line.
        screen.type("\x1b")
        time.sleep(1)
    finally:
        os.kill(receiver, signal.SIGCONT)
    screen.wait("status ")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("kind", "receive"),
    [
        ("zmodem", "rz"),
        (
            "gkermit",
            "kermit -Y -H -C 'set file collision reject,set file names converted,receive,exit'",
        ),
        (
            "ckermit",
            "kermit -Y -H -C 'set file collision reject,set file names converted,receive,exit'",
        ),
    ],
)
def test_a_file_that_the_receiver_skips_is_not_called_sent(term, kind, receive):
    Path("one").write_text("new")
    Path("far", "ONE" if kind == "gkermit" else "one").write_text("old")
    screen = start(term, kind, receive + THEN)
    screen.type(MENU + "uone\r")
    screen.wait("one was not sent.")
    assert contents("far") == {"one": b"old"}


@pytest.mark.exhaustive
def test_a_refusal_stays_on_the_screen_and_leaves_nothing_at_the_prompt(term):
    Path("one").write_text("new")
    Path("far/one").write_text("old")
    screen = start(term, "zmodem", "rz; sleep 5; echo later; head -n 1 | od -c; sleep 600")
    screen.wait(OFFER).type(MENU + "uone\r")
    screen.wait("later")
    assert "one was not sent." in screen.text()
    screen.type("x\r")
    screen.wait("0000002")


@pytest.mark.exhaustive_except("relative-ckermit")
@pytest.mark.parametrize("kind", RECEIVERS)
@pytest.mark.parametrize("name", ["../../../up", "$PWD/../up"], ids=["relative", "absolute"])
def test_a_name_cannot_leave_the_folder(term, kind, name):
    Path("far/a/b/c").mkdir(parents=True)
    Path("far/up").write_text("data")
    Path("far/a/b/up").write_text("data")
    send = "{send} -f" if "modem" in kind else "gkermit -P -i -s up -a"
    script = f"cp up a/b/c; cd a/b/c; {send} {name}; echo sent; sleep 600"
    screen = start(term, kind, script).wait(WAITING[kind])
    before = set(Path().rglob("*"))
    screen.type(MENU + "dnear\r")
    if kind == "ckermit":
        screen.wait("The transfer failed. Nothing was written.").wait("sent")
    else:
        screen.wait("Received near/up, 4 bytes.")
    assert set(Path().rglob("*")) - before == (set() if kind == "ckermit" else {Path("near/up")})


@pytest.mark.exhaustive
def test_received_names_and_modes_are_made_harmless_and_nothing_is_replaced_unasked(term):
    for name in ("-rf", ".profile", "a\x1b[2Jb", "link", "old", "older"):
        Path("far", name).write_text("new")
        Path("far", name).chmod(0o4755)
    for name in ("outside", "near/old", "near/older"):
        Path(name).write_text("precious")
    Path("near/link").symlink_to("../outside")
    screen = start(term, "zmodem", "sz ./-rf .profile a* link old older" + THEN).wait(OFFER)
    screen.type(MENU + "dnear\r")
    screen.wait("near/link is a symbolic link. Save it as").type("other\r")
    screen.wait("near/old exists. Replace it?").type("y")
    screen.wait("near/older exists. Replace it?").type("n")
    screen.wait("Save it as").type("\x03")
    screen.wait("Received 5 files in near. Discarded the new older.")
    new = dict.fromkeys(["_rf", "_profile", "a_[2jb", "other", "old"], b"new")
    assert contents("near") == new | {"link": b"precious", "older": b"precious"}
    assert not Path("near/_rf").stat().st_mode & 0o7111


@pytest.mark.exhaustive
def test_a_zmodem_download_leaves_nothing_at_the_prompt(term):
    Path("far/one").write_bytes(EVERY_BYTE)
    screen = start(term, "zmodem", "sz one; echo ended; head -n 1 > ../line; echo read").wait(OFFER)
    screen.type(MENU + "dnear\r")
    screen.wait("Received near/one").type("x\r")
    assert screen.exit_status() == 0
    assert Path("line").read_bytes() == b"x\n"


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("size", "message"),
    [(30_000, "Cancelled. one was not sent."), (500, "one was on its way and may have arrived")],
)
def test_zmodem_keeps_little_in_flight_on_a_slow_line_and_says_if_that_was_all(term, size, message):
    Path("one").write_bytes(random.Random(1).randbytes(size))
    # The receiver gets the file's name only once, and the data then waits in the line.
    receive = "stty raw -echo; (dd bs=1 count=155; cat > ../waiting) 2> ../errors | rz"
    screen = start(term, "zmodem", receive, "--emulate", "vt100", "--baud", 2400).wait(OFFER)
    screen.type(MENU + "uone\r")
    waiting = Path("waiting")
    screen.until(lambda: screen.text() and waiting.exists() and waiting.stat().st_size > 450)
    screen.type("\x1b")
    screen.wait(message)
    # rz may ask for the start twice, and sz then sends a window after each ZDATA header.
    windows = waiting.read_bytes().split(b"*\x18C\x18J")
    assert len(windows) <= 3 and max(map(len, windows)) < 2000


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["zmodem", "ckermit"])
def test_a_coloured_prompt_is_whole_after_a_cancellation(term, kind):
    Path("big").write_bytes(EVERY_BYTE * 800)
    script = r"{receive}; printf '\033[1mprompt\b\a'; sleep 600"
    screen = start(term, kind, script).wait(WAITING[kind])
    screen.type(MENU + "ubig\r")
    wait_for_upload_to_begin(screen)
    screen.type("\x1b")
    assert "[1m" not in screen.wait("prompt").text()


@pytest.mark.exhaustive
def test_a_remote_command_is_not_run(term, tmp_path):
    screen = start(term, "zmodem", f"sz -c '> {tmp_path}/ran'" + THEN).wait(OFFER)
    screen.type(MENU + "dnear\r")
    screen.wait("Nothing was written.")
    assert not Path("ran").exists()


@pytest.mark.exhaustive
def test_a_file_is_kept_if_the_sender_hangs_up_at_its_end(term):
    Path("far/one").write_text("new")
    Path("near/one").write_text("old")
    screen = start(term, "zmodem", "exec sz one").wait(OFFER)
    screen.type(MENU + "dnear\r")
    screen.wait("Received near/one.new")
    assert contents("near") == {"one": b"old", "one.new": b"new"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("protocol", ["ymodem", "zmodem", "kermit"])
@pytest.mark.parametrize("scheme", ["port", "socket", "telnet"])
def test_each_way_on_a_connection(term, protocol, scheme):
    data = EVERY_BYTE[:3000]
    Path("far/one").write_bytes(data)
    send, receive = ("gkermit -XiP -s", "gkermit -Xi -r")
    if protocol != "kermit":
        send, receive = KINDS[protocol][2:]
    need(send.split()[0])
    with contextlib.ExitStack() as cleanup:
        far, near = os.openpty()
        for descriptor in (far, near):
            cleanup.callback(os.close, descriptor)
        tty.setraw(near)
        url = os.ttyname(near)
        if scheme != "port":
            with socket.create_server(("127.0.0.1", 0)) as spare:
                number = spare.getsockname()[1]
            accepter = f"{'telnet,' * (scheme == 'telnet')}tcp,127.0.0.1,{number}"
            Path("ser2net.yaml").write_text(
                f"connection: &one\n  accepter: {accepter}\n"
                f"  connector: serialdev,{url},9600n81,local\n"
            )
            words = need("ser2net"), "-n", "-u", "-c", "ser2net.yaml"
            cleanup.callback(end_process, subprocess.Popen(words))
            url = f"{scheme}://127.0.0.1:{number}"
        screen = term("--connect", url, "--reconnect", "--protocol", protocol).wait("Connected")
        screen.until(lambda: os.write(far, b"hello\r\n") and "hello" in screen.text())
        # Through pipes, since lrzsz would discard its last bytes as it restored the pty.
        script = f"{send} one && rm one && echo receiving && {receive}"
        Path("script").write_text(script)
        words = need("socat"), "-", "EXEC:sh ../script"
        other = subprocess.Popen(words, stdin=far, stdout=far, cwd="far")
        cleanup.callback(end_process, other)
        screen.type(MENU + "dnear\r")
        screen.wait("Received near/one").wait("receiving").type(MENU + "unear/one\r")
        screen.wait("Sent near/one")
        other.wait(PATIENCE)
    assert contents("near") == contents("far") == {"one": data}


@pytest.mark.parametrize("piece", [1, 2, 5, 100])
def test_sz_is_not_given_a_repeated_invitation(piece):
    zrinit, zack = b"**\x18B0100000023be50\r\x8a\x11", b"**\x18B0300000000eed2\r\x8a"

    def passed(data):
        program = Zmodem(["sz"], True)
        pieces = (data[at : at + piece] for at in range(0, len(data), piece))
        return b"".join(map(program.filter_input, pieces))

    assert passed(zrinit * 2 + zack + zrinit) == zrinit + zrinit[6:] + zack + zrinit
    assert passed(zrinit + zack + zrinit) == zrinit + zack + zrinit


def test_stray_text_before_szs_first_report_hides_no_file():
    program = Zmodem(["sz"], True)
    program.messages += b"23be50Sending: a\n\rBytes Sent:  3   BPS:9\nSending: b\nskipped"
    assert program.confirmed() == [True, False]


def test_the_menu_chooses_the_protocol_and_names_a_missing_package(term):
    Path("bin/sz").symlink_to(need("sz"))
    screen = term("--", "/bin/cat", env={"PATH": str(Path("bin").absolute())})
    screen.type("hello")
    screen.wait("hello").type(MENU)
    screen.wait("F XMODEM").type("fk")
    screen.wait("install the package ckermit").type(MENU + "fZ" + MENU)
    screen.wait("F ZMODEM").type("d")
    screen.wait("ZMODEM needs rz; install the package lrzsz")


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["gkermit", "ckermit"])
@pytest.mark.parametrize("name", [".a", "a, exit {b}*.~1~"])
def test_kermit_sends_any_name_and_every_byte_in_seven_bits(term, kind, name):
    Path(name).write_bytes(EVERY_BYTE)
    line = "--emulate", "vt100", "--baud", 115200, "--framing", "7E1"
    screen = start(term, kind, "gkermit -i -p s -r" + THEN, *line).wait("KERMIT READY")
    screen.type(MENU + f"u{name}\r")
    screen.wait(f"Sent {name}")
    assert list(contents("far").values()) == [EVERY_BYTE]


@pytest.mark.exhaustive
def test_g_kermit_is_not_trusted_to_receive(term):
    screen = start(term, "gkermit", "sleep 600")
    screen.type(MENU + "d")
    screen.wait("receiving needs C-Kermit; install the package ckermit")


def test_our_kermit_packets_are_checked_as_g_kermit_checks_its_own():
    first = b"9 S~' @-#Y3~*!J*0+++F\"U1A"
    assert _kermit_packet(first[2:], b"1") == b"\x01" + first + b"L\r"


THREE = {"-a": EVERY_BYTE, "b b": b"", "c": b"~&#" * 50 + b"\xff" * 999}


def write_files(folder, files):
    for name, data in files.items():
        Path(folder, name).write_bytes(data)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.exhaustive_except("zmodem")
def test_sending_three_files_by_a_wildcard(term, kind):
    write_files("near", THREE | {".hidden": b""})
    Path("near/folder").mkdir()
    screen = start(term, kind, "{receive}" + THEN).wait(WAITING[kind])
    screen.type(MENU + "unear/*\r")
    size = sum(map(len, THREE.values()))
    screen.wait(f"Sent 3 files, {size} bytes. Folders were left out: near/folder.").wait("status 0")
    assert {name.replace("_", " "): data for name, data in contents("far").items()} == THREE


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", RECEIVERS)
def test_receiving_three_files(term, kind):
    write_files("far", {"a": EVERY_BYTE, "b": b"", "c": THREE["c"]})
    screen = start(term, kind, "{send} a b c" + THEN).wait(WAITING[kind])
    screen.type(MENU + "dnear\r")
    screen.wait("Received 3 files in near.").wait("status 0")
    assert contents("near") == contents("far")


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["zmodem", "gkermit", "ckermit"])
def test_a_refusal_part_way_names_the_files_that_were_confirmed(term, kind):
    write_files(".", {"1": b"new", "2": b"new", "3": b"new"})
    Path("far/2").write_text("old")
    receive = "rz" if kind == "zmodem" else "kermit -Y -H -C 'set file coll reject,receive,exit'"
    screen = start(term, kind, receive + THEN).wait(WAITING[kind])
    screen.type(MENU + "u[1-3]\r")
    screen.wait("The other end refused. Sent 1  3. 2 was not sent.")
    assert contents("far") == {"1": b"new", "2": b"old", "3": b"new"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", KINDS)
def test_a_cancellation_part_way_names_the_files_that_were_confirmed(term, kind):
    big = EVERY_BYTE * 800
    write_files(".", {"1": b"new", "2": big, "3": b"new"})
    screen = start(term, kind, "{receive}" + THEN).wait(WAITING[kind])
    screen.type(MENU + "u?\r")
    screen.wait("File 2 of 3: ").wait(f" of {len(big)} bytes." if kind != "ymodem" else " bytes")
    screen.type("\x1b")
    screen.wait("Cancelled. Sent 1. 2  3 were not sent.").wait("status ")
    assert contents("far")["1"] == b"new" and "3" not in contents("far")


def test_a_wildcard_that_cannot_be_sent_says_why(term):
    write_files("near", {"a": b"", "b": b""})
    screen = term("--", "/bin/cat", size=(24, 160))
    screen.type("hello\r")
    screen.wait("hello").type(MENU + "unear/*\r")
    screen.wait("XMODEM takes one file, and 2 match").type(MENU + "u*.com\r")
    screen.wait("no file matches *.com").type(MENU + "une?r\r")
    screen.wait("near is a folder")


def test_a_name_that_exists_is_no_wildcard():
    Path("[x]").mkdir()
    write_files("[x]", dict.fromkeys(["a*", "ab", "B.Com"], b""))
    assert expand(Path("[x]/a*"), capitals=False) == [Path("[x]/a*")]
    assert expand(Path("[x]/a?"), capitals=False) == [Path("[x]/a*"), Path("[x]/ab")]
    assert expand(Path("[x]/*.com"), capitals=False) == []
    assert expand(Path("[x]/*.com"), capitals=True) == [Path("[x]/B.Com")]


def test_kermits_progress_counts_the_files_bytes_wherever_reads_are_cut():
    first = _kermit_packet(b"S~' @-#&1~", b"1")
    contents = [b"Fname", b'A#(202612311"50', b"Dab##&#M~*x#~", b"Dab##&#M~*x#~"]
    stream = b"".join(map(_kermit_packet, contents, [b"1"] * 4, [1, 2, 3, 3]))
    for cut in range(len(stream)):
        program = Kermit([], sending=False)
        program.record(first, outgoing=False)
        program.record(_kermit_packet(b"Y~' @-#Y1~", b"1"), outgoing=True)
        for piece in (stream[:cut], stream[cut:]):
            program.record(piece, outgoing=False)
        assert program.progress() == "15 of 50 bytes."
