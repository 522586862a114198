"""The Unix socket, the addresses that are stated on it, and the limits on its callers."""

import os
import socket
import stat
import sys

import pytest

from robots.crt import CrtError, LineError
from robots.crt.links.unix_socket import connect_to, listening_at
from robots.serve.terminals import KnownTerminals
from tests.support.lobby import enter_code, enter_lobby, join_table
from tests.support.server import INVITATION, MENU, SocketClient, hello, location

WRONG, WAITS = "no such code", "waits its turn"


def origins(harness):
    return [station.origin for station in harness.server.callers.calls.values()]


def code_of(end):
    return end.wait(INVITATION).type(" ").code()


@pytest.mark.parametrize("umask", [0, 0o077])
def test_the_socket_is_for_its_owner_and_group_and_is_removed(socket_file, umask):
    usual = os.umask(umask)
    try:
        with listening_at(socket_file):
            assert stat.filemode(socket_file.stat().st_mode) == "srw-rw----"
    finally:
        os.umask(usual)
    assert not socket_file.exists()


def test_a_stale_socket_is_replaced_and_a_live_one_is_not(socket_file):
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(socket_file))
    with listening_at(socket_file):
        with pytest.raises(LineError, match="in use"), listening_at(socket_file):
            pass
        connect_to(socket_file).close()


def test_no_other_file_is_removed_at_the_start_or_the_end(socket_file):
    with listening_at(socket_file):
        socket_file.unlink()
        socket_file.write_text("mine")
    link = socket_file.with_name("link")
    link.symlink_to("nowhere")
    for path in (socket_file, link, socket_file.parent):
        with pytest.raises(CrtError, match="is no socket"), listening_at(path):
            pass
    assert socket_file.read_text() == "mine" and link.is_symlink()


@pytest.mark.parametrize(("name", "cause"), [("x" * 100, "103 bytes"), ("no/s", "no folder")])
def test_a_path_that_cannot_work_says_why(socket_file, name, cause):
    with pytest.raises(CrtError, match=cause), listening_at(socket_file.parent / name):
        pass


def test_windows_is_told_to_use_telnet(socket_file, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(CrtError, match="Windows; use serve --telnet"), listening_at(socket_file):
        pass


def test_the_names_of_bbs_programs_are_known():
    find = KnownTerminals([]).find
    assert {find(name).name for name in ("syncterm", "SyncTERM", "cterm")} == {"syncterm"}
    others = "ANSI ansi-bbs ansi-256color pcansi PC-ANSI qansi scoansi magiterm netrunner"
    assert {find(name).name for name in others.split()} == {"ansi"}


def test_an_address_is_believed_only_on_the_socket_and_only_once(harness):
    harness.start().dial().type(location("192.0.2.1") + hello()).wait(INVITATION)
    twice = location("192.0.2.2") + location("192.0.2.3")
    SocketClient(harness).type(twice + hello()).wait(INVITATION)
    harness.call_socket("2001:db8::1%\x1b[2J").wait(INVITATION)
    harness.call_socket("no address").wait(INVITATION)
    assert origins(harness) == ["127.0.0.1", "192.0.2.2", "2001:db8::/64", ""]


@pytest.mark.exhaustive
def test_telnet_and_the_socket_share_the_limits_on_calls(harness):
    harness.start(callers=4, callers_per_address=1).call().wait(INVITATION)
    refused = harness.call_socket("127.0.0.1").wait_for_hang_up()
    assert b"too many calls from that address" in refused.received
    for address in ("", "", "192.0.2.1"):
        harness.call_socket(address).wait(INVITATION)
    harness.call_socket().wait("every line is busy")


@pytest.mark.exhaustive
def test_callers_with_no_address_are_held_only_to_the_overall_limit_on_tables(harness):
    harness.start(tables=2, tables_per_address=1)
    for name in ("ann", "bob"):
        join_table(enter_lobby(harness.call_socket()), "r", name)
    enter_lobby(harness.call_socket()).press("r", "Every table is taken")


@pytest.mark.exhaustive
def test_wrong_codes_with_no_address_refuse_only_their_own_connection(harness):
    code = code_of(harness.start().call())
    guesser = enter_code(harness.call_socket(), "BBBBBB\r" * 4 + "BBBBBB")
    guesser.press(f"{code}\r", "Too many wrong codes")
    enter_code(harness.call_socket(), code).wait(f"{MENU} {code}")


def test_past_the_common_limit_a_caller_waits_its_turn_and_a_line_does_not(harness):
    line = harness.line()
    harness.start(wrong_codes_of_callers=1, idle_seconds=1000)
    code, began = code_of(harness.call()), harness.now
    first = enter_code(harness.call_socket(), "BBBBBB").wait(WRONG).press("BBBBBB\r", WAITS)
    enter_code(harness.call_socket(), "BBBBBB").wait(WAITS).hang_up()  # which gives up its place
    owner = enter_code(harness.call_socket("192.0.2.1"), code).wait(WAITS)
    enter_code(line, "BBBBBB").wait(WRONG)
    harness.run(began + 90 - harness.now, tick=1)
    assert WRONG in first.text() and WAITS in owner.text()
    first.press("BBBBBB\r", WAITS)  # behind the owner
    harness.run(45, tick=1)
    assert f"{MENU} {code}" in owner.text()


@pytest.mark.exhaustive
def test_redialling_gains_no_guesses(harness):
    began, answered = harness.start().now, 0
    for _ in range(60):
        guesser = enter_code(harness.call_socket(), "BBBBBB")
        guesser.until(lambda end=guesser: WRONG in end.text() or WAITS in end.text())
        answered += WRONG in guesser.text()
        guesser.hang_up()
    assert 20 <= answered <= 20 + (harness.now - began) / 3 < 40
