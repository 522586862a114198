"""Ctrl-] T reads files from old machines."""

from pathlib import Path

import pytest

from tests.support.programs import MENU, recorder, wait_for_keys

BOX = "╔═╗ Grüße\r\n".encode("cp437")
WORDSTAR = b"Th\xe5 quic\xeb \x02brow\xee\x02 \x8d\nfox.\r\n\x1a\x1a\xe5\xe5"


def test_a_file_with_cr_line_ends_keeps_its_last_return(term):
    Path("a").write_bytes(b"10 END\rRUN\r")
    screen = term(*recorder()).wait("READY")
    screen.type(MENU + "ta\r")
    screen.wait("Typed a.")
    wait_for_keys(screen, b"10 END\rRUN\r")


@pytest.mark.parametrize(
    ("terminal", "content", "row", "sent"),
    [
        ("syncterm", "Grüße\r\n".encode("cp1252"), "1 Windows    Grüße", b"Gr\x81\xe1e\r"),
        ("syncterm", BOX, "2 DOS (437)  ╔═╗ Grüße", BOX[:-1]),
        ("kaypro", WORDSTAR, "3 WordStar   The quick brown fox.", b"The quick brown \rfox.\r"),
    ],
    ids=["windows", "dos", "wordstar"],
)
def test_the_user_says_what_bit_7_means(term, terminal, content, row, sent):
    Path("a").write_bytes(content)
    screen = term("--emulate", terminal, *recorder()).wait("READY")
    screen.type(MENU + "ta\r")
    screen.wait(row)
    screen.type("x" + row[0])
    screen.wait("Typed a.")
    wait_for_keys(screen, sent)


def test_nothing_is_typed_if_the_question_is_cancelled(term):
    Path("a").write_bytes(BOX)
    screen = term(*recorder()).wait("READY")
    screen.type(MENU + "ta\r")
    screen.wait("Which reads rightly?")
    screen.type("\x03ok")
    wait_for_keys(screen, b"ok")
