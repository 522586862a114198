"""Accents on the server's lines, and callers whose windows draw ambiguous characters wide."""

from tests.support.server import INVITATION, MENU


def test_an_accent_from_a_vt220_makes_no_move(harness):
    line = harness.line("vt220")
    harness.start()
    before = line.play().text()
    assert line.type(b"\xe9\xe8\xea").settled().text() == before
    assert line.type("i").settled().text() != before


def test_only_the_caller_whose_window_is_wide_gets_stand_ins(harness):
    harness.start()
    wide, usual = (harness.call("xterm-256color") for _ in range(2))
    for caller in (wide, usual):
        caller.wait(INVITATION).press(" ", MENU).press("h", "Solo").press("b", "★")
        assert b"\x1b[6n" in caller.received
    wide.type(b"\x1b[1;3R").wait("✶")
    assert "★" not in wide.settled().text()
    assert "★" in usual.type(b"\x1b[1;2R\x12").settled().text()
