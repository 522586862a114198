"""Asking a window how wide its ambiguous characters are."""

from unicodedata import east_asian_width

import pytest

from robots.crt import Frame, find
from robots.crt.ambiguous_width import AmbiguousWidth
from robots.crt.endpoint import Endpoint, Policy, controls_on
from robots.crt.input.keys import Press
from tests.crt.test_endpoint import link, run  # noqa: F401

QUERY, NARROW, WIDE = b"\x1b[6n", b"\x1b[7;2R", b"\x1b[7;3R"


@pytest.fixture
def showing(link):  # noqa: F811
    def show(text, terminal="xterm-256color"):
        link.line, link.paced, link.utf8 = None, False, True
        endpoint = Endpoint(link, controls_on(link, find(terminal)), Policy(verbatim=True))
        frame = endpoint.frame()
        frame.write(2, 2, text)
        endpoint.show(frame)
        while endpoint.is_drawing:
            endpoint.send()
        return endpoint

    return show


@pytest.mark.parametrize(("text", "terminal"), [("plain", "xterm-256color"), ("─", "vt220")])
def test_hardware_is_never_asked_nor_is_a_window_for_ascii(showing, text, terminal):
    assert QUERY not in showing(text, terminal).link.sent


@pytest.mark.parametrize(("answer", "redrawn"), [(NARROW, ""), (WIDE, "╌e中")])
def test_the_frame_does_not_wait_and_the_answer_is_no_key(showing, answer, redrawn):
    endpoint = showing("─é中")
    assert "─é中".encode() in endpoint.link.sent
    run(endpoint, seconds=30)
    endpoint.link.sent = b""
    keys = [key for byte in b"a" + answer + b"b" for key in run(endpoint, bytes([byte]), 0.01)]
    assert keys == ["a", "b"]
    assert "".join(c for c in endpoint.link.sent.decode() if c in "─╌ée中") == redrawn
    assert run(endpoint, b"\x1b[1;2R") == [None]  # Shift-F3 is passed on again.


def test_a_query_that_a_redraw_may_have_dropped_is_repeated(showing):
    endpoint = showing("─")
    endpoint.redraw()
    assert run(endpoint, WIDE + WIDE) == []
    endpoint.redraw()
    run(endpoint)
    assert endpoint.link.sent.count(QUERY) == 2


def test_leaving_reads_the_answer_that_the_shell_would_get(showing, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # The fake one discards input.
    endpoint = showing("─")
    began, endpoint.link.typed = endpoint.link.now, NARROW
    endpoint.close()
    assert (endpoint.link.typed, endpoint.link.now) == (b"", pytest.approx(began, abs=0.01))


@pytest.mark.parametrize(("played", "waited"), [(0.25, 0.75), (2, 0)])
def test_a_silent_window_is_given_a_second_from_the_query(showing, played, waited):
    endpoint = showing("─")
    run(endpoint, seconds=played)
    began = endpoint.link.now
    endpoint.close()
    assert endpoint.link.now - began == pytest.approx(waited, abs=0.01)


def test_every_ambiguous_character_has_a_narrow_stand_in():
    ambiguous = [c for c in map(chr, range(0xE100)) if east_asian_width(c) == "A"]
    frame, window = Frame(1, len(ambiguous)), AmbiguousWidth()
    frame.write(0, 0, "".join(ambiguous))
    window.query(0)
    assert window.take_answer(Press(None, WIDE))
    [line] = window.fitted(frame).lines()
    assert len(line) == frame.columns
    assert {*map(east_asian_width, line)} == {"N", "Na"}
