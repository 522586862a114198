"""A transfer must not type into a shell, lose a file or claim a false success."""

import contextlib
import os
import socket
import subprocess
import termios
import tty
from pathlib import Path

import pytest

from robots.term.transfer.external import _PrivateFolder
from robots.term.transfer.programs import Kermit, Zmodem, _kermit_packet
from robots.term.transfer.progress import TransferAbortedError
from tests.support.programs import MENU, shell, wait_for_keys, wait_until_lrzsz_has
from tests.support.screens import PATIENCE, end_process, eventually, need

CANCEL = b"\x18" * 8 + b"\b" * 8
EVERY_BYTE = bytes(range(256)) * 2 + b"\r\0\r\n" * 32


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def download(term, script, **options):
    """Receive by ZMODEM into `near`, from a script that runs in `far`."""
    need("sz")
    words = "--protocol", "zmodem", *shell(f"cd far; {script}; sleep 600")
    screen = term(*words, size=(24, 200), **options).wait("ZMODEM offers files")
    screen.type(MENU + "dnear\r")
    return screen


@pytest.fixture
def folders(tmp_path):
    for name in ("far", "near", "bin"):
        (tmp_path / name).mkdir()


@pytest.mark.parametrize("prompt", ["> \x1b[C", "~/SRC"], ids=["sequence", "word"])
def test_a_prompt_that_ends_in_c_is_sent_nothing(term, prompt):
    Path("file").write_text("\ntouch ran\n")
    # An invitation needs silence after it, so the peer is quiet for a while before it cancels.
    script = (
        f"stty raw -echo; : > keys; printf 'READY\\r\\n%s' '{prompt}'; "
        r"until [ -e begun ]; do sleep 0.05; done; sleep 0.3; printf '\30\30'; cat > keys"
    )
    screen = term(*shell(script)).wait("READY")
    screen.type(MENU + "ufile\r")
    screen.wait("Waiting for the receiver")
    Path("begun").touch()
    wait_for_keys(screen, CANCEL)


@pytest.mark.parametrize(
    ("answer", "protocol"),
    [(b"**\x18B0900000000a87c\r\x8a\x11", Zmodem), (_kermit_packet(b"Y", b"1"), Kermit)],
    ids=["zmodem", "kermit"],
)
def test_a_prompt_is_told_from_an_answer(answer, protocol):
    program = protocol([], sending=True)
    for data, is_text in ((b"ready$ ", False), (answer, False), (b"$ ", True), (answer, False)):
        program.incoming.add(data)
        assert program.hears_text() == is_text


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("protocol", "receive"),
    [("xmodem", "rx copy"), ("ymodem", "rb"), ("zmodem", "rz"), ("kermit", "gkermit -ir")],
)
def test_a_receiver_that_dies_is_sent_no_more(term, folders, protocol, receive):
    need(receive.split()[0])
    Path("file").write_bytes(b"echo ran\n" * 100_000)
    # The limit on a file's size kills the receiver. The packet that was on its way is drained.
    script = (
        f"cd far; echo READY; (ulimit -f 16; exec {receive}); stty raw -echo; printf '$ '; "
        "exec < /dev/tty; timeout --foreground 1 cat > /dev/null; cat > ../rest"
    )
    screen = term("--protocol", protocol, *shell(script)).wait("READY")
    screen.type(MENU + "ufile\r")
    screen.wait("Text came in place of an answer. file was not sent.")
    eventually(lambda: Path("rest").read_bytes().endswith(b"\x15"))
    assert b"ran" not in Path("rest").read_bytes()


def test_ymodem_does_not_answer_a_prompt_that_ends_in_c(term):
    need("sz")
    Path("file").write_text("text")
    script = (
        "stty raw -echo; printf '~/SRC'; until [ -e begun ]; do sleep 0.05; done; "
        "timeout --foreground 0.5 cat > keys; touch ended; exec cat"
    )
    screen = term("--protocol", "ymodem", *shell(script)).wait("~/SRC")
    screen.type(MENU + "ufile\r")
    screen.wait("Waiting for the receiver")
    Path("begun").touch()
    eventually(Path("ended").exists)
    assert Path("keys").read_bytes() == b""


@pytest.mark.exhaustive
def test_zmodem_data_that_was_on_its_way_holds_no_line_for_a_shell(term, folders):
    need("rz")
    Path("file").write_bytes(b"echo ran\n" * 100_000)
    script = (
        "cd far; echo READY; (ulimit -f 16; exec rz); stty raw -echo; printf '$ '; cat > ../rest"
    )
    screen = term("--protocol", "zmodem", *shell(script)).wait("READY")
    screen.type(MENU + "ufile\r")
    screen.wait("file was not sent.")
    assert b"echo ran\n" not in Path("rest").read_bytes()


@pytest.mark.exhaustive
@pytest.mark.parametrize(("protocol", "receive"), [("zmodem", "rz -vv"), ("ymodem", "rb -vv")])
def test_a_receiver_that_shows_its_progress_gets_the_file(term, folders, protocol, receive):
    need("rz")
    Path("file").write_bytes(EVERY_BYTE * 200)
    screen = term("--protocol", protocol, *shell(f"cd far; {receive}; sleep 600")).wait("waiting")
    screen.type(MENU + "ufile\r")
    screen.wait("Sent file")
    assert files_in("far") == {"file": EVERY_BYTE * 200}


def test_a_file_that_rz_could_not_write_is_not_called_received(term, folders):
    Path("far/big").write_bytes(b"x" * 33792)  # At this size, closing it gives rz no error.
    Path("far/small").write_bytes(b"whole")
    # Writes fail beyond 8 KB, as they do on a full disk.
    Path("bin/rz").write_text(f"#!/bin/sh\ntrap '' XFSZ; ulimit -f 16; exec {need('rz')} \"$@\"\n")
    Path("bin/rz").chmod(0o700)
    path = f"{Path('bin').absolute()}:{os.environ['PATH']}"
    download(term, "sz small big", env={"PATH": path}).wait("Received ")
    assert files_in("near") == {"big.partial": b"x" * 8192, "small": b"whole"}


def test_hanging_up_at_a_question_keeps_the_whole_batch(term, folders):
    for name in "abc":
        Path("far", name).write_text("new")
    Path("near/a").write_text("old")
    screen = download(term, "sz a b c").wait("Replace it?")
    screen.hang_up()
    screen.process.wait(PATIENCE)
    assert files_in("near") == {"a": b"old", "a.new": b"new", "b": b"new", "c": b"new"}


def test_two_eots_do_not_empty_a_file(term):
    Path("file").write_text("precious")
    script = r"stty raw -echo; echo READY; for n in 1 2; do head -c 1 > $n; printf '\4'; done; cat"
    screen = term(*shell(script)).wait("READY")
    screen.type(MENU + "dfile\ry")
    screen.wait("No data came. file is as it was.")
    assert Path("file").read_text() == "precious"


def test_a_request_for_a_tcp_connection_is_refused(term, folders):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        Path("far/$tcp$.t").write_text(f"[127.0.0.1] <{ours.getsockname()[1]}>\n")
        screen = download(term, "sz *")
        screen.wait("The sender asked for a TCP connection. Nothing was written.")


def test_that_request_is_found_in_pieces_and_among_codes_that_rz_skips():
    program = Zmodem([], sending=False)
    program.check_input(b"A text may name $tcp$.t freely. dir/$t")
    program.check_input(b"\x11\0" * 20_000 + b"cp$\x93.t")
    with pytest.raises(TransferAbortedError):
        program.check_input(b"\0")


def test_finished_files_are_not_searched_again(tmp_path):
    folder = _PrivateFolder(tmp_path)
    for name in "cab":
        (folder.path / name).write_text(name)
        folder.link_new_files()
        assert os.listdir(folder.path) == [name]
    files = [(name, path.read_text(), whole) for name, path, whole in folder.files(failed=True)]
    assert files == [("c", "c", True), ("a", "a", True), ("b", "b", False)]


def test_the_current_folder_is_named_in_full(term, folders):
    for name in "ab":
        Path("far", name).touch()
    words = "--protocol", "zmodem", *shell(f"{need('sz')} far/*; sleep 600")
    screen = term(*words, size=(24, 200)).wait("ZMODEM offers files")
    screen.type(MENU + "d\r")
    screen.wait(f"Received 2 files in {Path.cwd()}.")


@pytest.mark.parametrize("check_type", [b"1", b"2", b"3"])
def test_kermits_end_of_file_is_known_whatever_its_check(check_type):
    for number in range(64):
        for content in (b"Z", b"ZD"):
            program = Kermit([], sending=True)
            program.record(_kermit_packet(b"S~' @-#Y" + check_type, b"1"), outgoing=True)
            program.record(_kermit_packet(b"Y~' @-#Y" + check_type, b"1"), outgoing=False)
            program.record(_kermit_packet(b"Fname", check_type, 1), outgoing=True)
            for later in range(2, 64 + number):
                program.record(_kermit_packet(b"Dx", check_type, later % 64), outgoing=True)
            program.record(_kermit_packet(content, check_type, number), outgoing=True)
            assert program.sent_end_of_file() == (content == b"Z")
            assert program.confirmed() == [False]
            program.record(_kermit_packet(b"B", check_type, (number + 1) % 64), outgoing=True)
            assert program.confirmed() == [content == b"Z"]


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def test_an_upload_to_busyboxs_telnetd(term):
    Path("here").write_bytes(EVERY_BYTE)
    Path("login").write_text(f"#!/bin/sh\ncd '{Path.cwd()}'; {need('rx')} -c there; sleep 600\n")
    Path("login").chmod(0o700)
    place = f"127.0.0.1:{spare_port()}"
    words = need("busybox"), "telnetd", "-F", "-b", place, "-l", Path("login").absolute()
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(end_process, subprocess.Popen(words))
        screen = term("--connect", f"telnet://{place}", "--reconnect").wait("ready to receive")
        screen.type(MENU + "uhere\r")
        wait_until_lrzsz_has(screen, "here")
    assert Path("there").read_bytes() == EVERY_BYTE


def test_a_telnet_server_is_asked_for_binary_mode(term):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        screen = term("--connect", f"telnet://127.0.0.1:{server.getsockname()[1]}")
        with server.accept()[0] as call, call.makefile("rb") as sent:
            call.settimeout(PATIENCE)
            assert sent.read(6) == b"\xff\xfb\0\xff\xfd\0"  # WILL BINARY, DO BINARY
            call.sendall(b"\xff\xfd\0\xff\xfb\0login")
            screen.wait("login").type("\rx")
            assert sent.read(2) == b"\rx"


def test_xmodem_on_rfc2217_with_xon_xoff(term):
    Path("there").write_bytes(EVERY_BYTE)
    with contextlib.ExitStack() as cleanup:
        far, near = os.openpty()
        for descriptor in (far, near):
            cleanup.callback(os.close, descriptor)
        tty.setraw(near)
        number = spare_port()
        Path("ser2net.yaml").write_text(
            f"connection: &one\n  accepter: telnet(rfc2217),tcp,127.0.0.1,{number}\n"
            f"  connector: serialdev,{os.ttyname(near)},9600n81,local\n"
        )
        words = need("ser2net"), "-n", "-u", "-c", "ser2net.yaml"
        cleanup.callback(end_process, subprocess.Popen(words))
        url = f"rfc2217://127.0.0.1:{number}?ign_set_control"
        screen = term("--connect", url, "--reconnect", "--flow", "xonxoff").wait("Connected")
        screen.until(lambda: os.write(far, b"hello\r\n") and "hello" in screen.text())
        assert termios.tcgetattr(near)[0] & termios.IXON
        # Through pipes, since sx would turn the pty's flow control off itself.
        words = need("socat"), "-", f"EXEC:{need('sx')} there"
        sender = subprocess.Popen(words, stdin=far, stdout=far)
        cleanup.callback(end_process, sender)
        screen.type(MENU + "dhere\r")
        screen.wait("Received here")
        assert termios.tcgetattr(near)[0] & termios.IXON
    assert Path("here").read_bytes() == EVERY_BYTE
