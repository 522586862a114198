import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt import Click, find
from robots.crt.input.keys import Decoder


def decode(name, data, gap=0.034):
    decoder = Decoder(find(name))
    keys = [key for n, byte in enumerate(data) for key in decoder.feed(bytes([byte]), n * gap)]
    return keys + decoder.feed(b"", 1e6)


@pytest.mark.parametrize(
    ("name", "data", "keys"),
    [
        ("vt100", b"\x1b[A\x1bOB\x1bOw", ["up", "down", "keypad_7"]),
        ("vt52", b"\x1bA\x1b?q\x1bP\x1b/Kh", ["up", "keypad_1", "h"]),
        ("adm3a", b"\b\n\v\f", ["left", "down", "up", "right"]),
        ("adm3a", b"\r\n\r\0", ["enter", "enter"]),
        ("tvi925", b"\x16\x01B\rh", ["down", "h"]),
        ("hz1500", b"~\x0c~\x12\x12", ["up", "home", "ctrl-r"]),
        ("d200", b"\x1a\x1eqh", ["down", "h"]),
        ("vt100", b"\x1b[24;80R\x1b[?62;1c\x1b[2~\x1b[[A\x1bh\x1b(B", []),
        ("vt100", b"\x1b]11;rgb:12/34\x07\x1bP1$r\x1b\\k", ["k"]),
        ("vt100", b"\xe8\x9b\xdb\xc1\x8d", ["h", "up", "enter"]),
        ("vt100", b"\x1b[\0\x13\x7f\x11A", ["ctrl-s", "ctrl-q", "up"]),
        ("vt100", b"\x1b\x1b[A\x1b", ["up", "escape"]),
        ("vt100", b"\x1bPnever ends\x12", ["ctrl-r"]),
        ("vt100", b"\xff\xfd\x03\xff\xfa\x1f\0\x50\xff\xf0\xffh", ["backspace", "h"]),
        ("xterm", b"\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<64;1;1M\x1b[M %#\x1b[M#%#", [Click(2, 4)] * 2),
    ],
)
def test_decoding(name, data, keys):
    assert decode(name, data) == keys


def test_accented_letters_are_not_commands_on_an_emulator():
    assert Decoder(find("xterm")).feed("é\u0443€h".encode(), 0) == ["h"]


@given(st.binary(), st.sampled_from(["vt100", "vt52", "tvi950", "xterm"]))
def test_ctrl_r_gets_through_after_any_noise(noise, name):
    decoder = Decoder(find(name))
    decoder.feed(noise, 0)
    assert decoder.feed(b"\x12", 2)[-1] == "ctrl-r"
