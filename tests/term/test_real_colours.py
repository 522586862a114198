"""The colours that a program is told are those that the user sees."""

import pytest

from tests.support.programs import recorder, wait_for_keys

ASK = "\x1b]11;?\a\x1b]11;?\a\x1b[5n"
QUERY = b"\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[c"
IDENTITY = b"\x1b[?62;22c"


def answers(colour):
    return b"\x1b]11;rgb:%s\a" % colour * 2 + b"\x1b[0n"


def test_a_light_window_is_asked_once_and_keys_typed_meanwhile_are_kept(term):
    screen = term(*recorder(ASK))
    screen.until(lambda: screen.lines() and QUERY in screen.received)
    screen.type(b"a\x1b]10;rgb:00/00/00\x1b\\\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\b" + IDENTITY)
    wait_for_keys(screen, answers(b"fdfd/f6f6/e3e3") + b"ab")
    assert screen.received.count(b"\x1b]") == 2


@pytest.mark.parametrize("reply", [IDENTITY, pytest.param(b"", marks=pytest.mark.exhaustive)])
def test_a_window_that_does_not_say_is_judged_by_colorfgbg(term, reply):
    screen = term(*recorder(ASK), env={"COLORFGBG": "0;default;15"})
    screen.until(lambda: screen.lines() and QUERY in screen.received)
    screen.type(reply)
    wait_for_keys(screen, answers(b"ffff/ffff/ffff"))


@pytest.mark.parametrize(
    ("words", "name"), [((), "vt100"), (("--phosphor", "amber"), "xterm-256color")]
)
def test_an_old_terminal_and_a_phosphor_are_dark_without_asking(term, words, name):
    screen = term(*words, *recorder(ASK), term=name, env={"COLORFGBG": "0;15"}).wait("READY")
    wait_for_keys(screen, answers(b"0000/0000/0000"))
    assert b"\x1b]" not in screen.received
    assert b"\x1b[c" not in screen.received
