"""What a program sends reaches the real terminal only as cells that we draw."""

import pytest

from tests.support.programs import recorder, wait_for_keys

STRINGS = [
    "]0;zap", "]2;zap", "]7;file:///zap", "]8;;zap", "]9;zap", "]50;zap", "]52;c;zap=", "]52;c;?",
    "]4;1;zap", "]1337;zap", "Pqzap", "P1;1|17/zap", "Ptmux;zap", "_Gzap", "^zap", "Xzap",
]  # fmt: skip
SEQUENCES = ["21t", "3;4321;4321t", "8;4321;4321t", "?4321h", "4321;1;1;1;1;1*y", ">4321u", "0i"]


@pytest.mark.parametrize("name", ["xterm-256color", "vt100"])
def test_strings_and_unknown_sequences_are_neither_sent_on_nor_answered(term, name):
    codes = [f"\x1b{text}\x1b\\" for text in STRINGS] + [f"\x1b[{text}" for text in SEQUENCES]
    screen = term(*recorder("".join(codes) + "\x1b[5n"), term=name).wait("READY")
    wait_for_keys(screen, b"\x1b[0n")
    for mark in b"zap", b"4321", b"]52", b"[21t", b"[0i", b"[5n":
        assert mark not in screen.received
