import contextlib
import itertools
import socket
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt.stored.folders import terminals_folder
from robots.serve.callers import origin_of
from robots.serve.limits import Limits
from robots.serve.negotiation import CallerLink
from tests.support.server import ECHO, IAC, INVITATION, MENU, SB, SGA, WILL, hello, naws

QUESTION = "Terminal?"


def only_endpoint(harness):
    (call,) = harness.server.callers.calls.values()
    return call.endpoint


def test_a_telnet_client_gets_character_mode_and_its_own_type_and_size(harness):
    caller = harness.start().call("vt220", (30, 100)).play().wait("Round 1")
    assert IAC + WILL + ECHO in caller.received and IAC + WILL + SGA in caller.received
    endpoint = only_endpoint(harness)
    assert (endpoint.description.name, endpoint.rows, endpoint.columns) == ("vt220", 30, 100)


def test_resizing_redraws_and_a_screen_that_is_too_small_says_so(harness):
    caller = harness.start().call().play().wait("Round 1")
    caller.screen.resize(10, 30)
    caller.press(naws(10, 30), "Too small")
    caller.screen.resize(40, 120)
    caller.press(naws(40, 120), "Round 1")


@pytest.mark.parametrize("ending", [b"\r\0", b"\r\n", b"\r", b"\n"])
def test_return_is_one_key_however_it_is_sent(harness, ending):
    harness.start().call().wait(INVITATION).type(ending).settled().wait(MENU)


@contextlib.contextmanager
def unattached_link():
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()),
        contextlib.closing(CallerLink(listener.accept()[0], Limits())) as link,
    ):
        yield link


@given(st.sets(st.integers(0, 60)))
def test_it_does_not_matter_where_a_callers_input_is_cut(cuts):
    sent = hello("vt100", (24, 255)) + b"a\r\0b" + IAC + IAC + IAC + b"\xf4c"
    edges = [0, *sorted(cuts), None]
    with unattached_link() as link:
        data = b"".join(link.interpret(sent[a:b]) for a, b in itertools.pairwise(edges))
        assert (data, link.terminal, link.size()) == (b"a\rb\xff\x03c", "VT100", (24, 200))


def test_a_subnegotiation_that_never_ends_does_not_swallow_the_keys():
    with unattached_link() as link:
        assert link.interpret(IAC + SB + b"x" * 200 + b"key").endswith(b"key")


@pytest.mark.parametrize(
    ("answer", "terminal", "baud"),
    [
        ("", "vt100", None),
        ("2400", "vt100", 2400),
        ("ADM-3A 1200", "adm3a", 1200),
        ("adm 3a, 300 baud", "adm3a", 300),
        ("xterm-256color 300", "xterm-256color", 300),
        ("vt 52", "vt52", None),
        ("vt 52 9600", "vt52", 9600),
        ("wy59\x7f0", "wy50", None),
    ],
)
def test_a_bare_socket_is_asked_and_may_state_a_rate(harness, answer, terminal, baud):
    caller = harness.start().dial().wait(QUESTION).type(answer + "\r\n")
    caller.until(lambda: any("called, as" in message for _, message in harness.log))
    endpoint = only_endpoint(harness)
    assert (endpoint.description.name, endpoint.link.line and endpoint.link.line.baud) == (
        terminal,
        baud,
    )


def test_a_stated_rate_paces_the_output(harness):
    caller = harness.start().dial().wait(QUESTION).press("vt100 1200\n", INVITATION)
    before = len(caller.type(" ").received)
    harness.run(2)
    assert 200 <= len(caller.received) - before <= 270


def test_a_wrong_answer_gets_help_and_the_question_again(harness):
    caller = harness.start().dial().wait(QUESTION)
    caller.press("vt1000\r", "mean vt100").press("vt100 1234\r", "The rates are")
    caller.press("?\r", "z29").type("nothing\r" * 7).wait_for_hang_up()


def test_a_caller_at_the_question_is_told_that_the_server_stops(harness):
    caller = harness.start().dial().wait(QUESTION)
    harness.stop()
    caller.pump()
    assert "The server is stopping." in caller.text()


def test_keys_past_the_limit_on_typing_ahead_are_dropped(harness):
    caller = harness.start().call().wait(INVITATION).press(" ", MENU)
    caller.type("\x1a" * 64 + "x").settled()
    assert MENU in caller.text()
    caller.press("\x1a" * 63 + "x", "The code")


def test_a_terminals_name_only_selects_a_known_terminal(harness, tmp_path, monkeypatch):
    description = 'format = 1\nname = "{}"\n[output]\naddress = "\\\\E[%i%p1%d;%p2%dH"\n'
    terminals_folder().mkdir(parents=True)
    (terminals_folder() / "own.toml").write_text(description.format("own"))
    (tmp_path / "OTHER.TOML").write_text(description.format("other"))
    monkeypatch.chdir(tmp_path)
    harness.start()
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda words, **how: started.append(words) or popen(words, **how)
    )
    for name in ("other.toml", "./other.toml", "-V", "--help", "hp2392", "\x1b[2J", "x" * 300):
        harness.call(name).wait(QUESTION).hang_up()
    assert not started
    for name, known in (("own", "own"), ("xterm-kitty", "xterm"), ("foot", "xterm-256color")):
        harness.call(name).wait(INVITATION)
        assert any(f"as {known}," in message for _, message in harness.log)


def test_the_limits_on_callers_and_on_callers_from_one_address(harness):
    harness.start(callers=3, callers_per_address=2)
    first, _ = harness.call().wait(INVITATION), harness.dial().wait(QUESTION)
    harness.dial().wait("too many calls from that address").wait_for_hang_up()
    harness.context.limits = harness.context.limits._replace(callers_per_address=9)
    harness.call().wait(INVITATION)
    harness.dial().wait("every line is busy").wait_for_hang_up()
    first.hang_up()
    harness.run(0.1)
    harness.call().wait(INVITATION)


def test_one_ipv6_prefix_counts_as_one():
    assert origin_of("2001:db8::1") == origin_of("2001:db8::2") != origin_of("2001:db8:1::1")
    assert origin_of("::ffff:192.0.2.1") == origin_of("192.0.2.1")


def test_calls_are_answered_no_faster_than_the_limit(harness):
    harness.start(calls_per_second=2)
    for _ in range(8):
        harness.dial()
    harness.run(1.1)
    assert 3 <= len(harness.server.callers.calls) <= 4


@pytest.mark.parametrize(("said", "used"), [((65535, 65535), (60, 200)), ((0, 0), (24, 80))])
def test_the_limit_on_screen_size(harness, said, used):
    harness.start().dial((60, 200)).type(hello("xterm", said)).wait(INVITATION)
    assert (only_endpoint(harness).rows, only_endpoint(harness).columns) == used


def test_input_past_the_rate_is_dropped_and_a_flood_is_cut_off(harness):
    harness.start(flood_bytes=20_000)
    flooder, other = harness.call().wait(INVITATION), harness.call().play()
    flooder.press(" ", MENU).type("\x1a" * 3000 + "q").settled()
    harness.run(2)
    assert MENU in flooder.text() and not flooder.closed
    flooder.type("\x1a" * 30_000).wait_for_hang_up()
    assert any("sending too much" in message for _, message in harness.log)
    other.press("o", MENU)


def test_a_caller_that_never_reads_has_a_bounded_backlog_and_is_cut_off(harness):
    caller = harness.start().call("xterm-256color", receive_buffer=2048).wait(INVITATION)
    caller.press(" ", MENU).reads = False
    link, began = only_endpoint(harness).link, harness.now
    while harness.server.callers.calls:
        assert harness.now < began + 60 and len(link._transport.unsent) < 16 * 1024
        caller.type("\x12")
        harness.run(0.2, tick=0.1)
    assert harness.now >= began + 30
    assert any("taking no output" in message for _, message in harness.log)
    before, caller.reads = len(caller.received), True
    assert len(caller.wait_for_hang_up().received) - before < 48 * 1024


def test_the_limits_on_idle_callers(harness):
    harness.start(attract_seconds=20)
    mute, watcher = harness.dial().wait(QUESTION), harness.call().wait(INVITATION)
    harness.run(18, tick=0.25)
    assert not watcher.closed
    harness.run(4, tick=0.25)
    assert watcher.closed and not mute.closed
    harness.run(40, tick=0.25)
    assert mute.closed and "No answer" in mute.text()


def test_a_caller_who_leaves_is_told_the_code_and_gets_the_terminal_back(harness):
    caller = harness.start().call().wait(INVITATION).type(" ")
    code = caller.code()
    caller.begin().type("5\x03").wait_for_hang_up().wait(f"under the code {code}")
    assert b"\x1b[?1049l" in caller.received[-200:]


def test_in_binary_mode_a_nul_after_return_is_data():
    with unattached_link() as link:
        assert link.interpret(b"a\r\0b" + IAC + WILL + b"\0" + b"c\r\0d") == b"a\rbc\r\0d"
