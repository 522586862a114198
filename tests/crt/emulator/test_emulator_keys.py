"""Keys of one terminal, through the decoder, in the codes of another."""

import pytest

from robots.crt import find
from robots.crt.describe.terminfo import system_listing
from robots.crt.emulator.emulator import Emulator
from robots.crt.input.decoder import Decoder
from robots.crt.input.keys import Click, Press
from robots.crt.input.sequences import function_key


def presses(name, data):
    decoder = Decoder(find(name), modem=False)
    return decoder.feed(data, 0) + decoder.feed(b"", 9)


@pytest.mark.parametrize(
    ("name", "modes", "typed", "sent"),
    [
        ("adm3a", b"", b"\x1b[A\x1bOC\r\t\b\x7f\x1a\x11", b"\x0b\x0c\r\t\b\x7f\x1a\x11"),
        ("adm3a", b"", b"\x1bOP\x1b[1;5A\x1b[6~", b""),
        ("adm3a-upper", b"", "aé".encode(), b"AE"),
        ("tvi950", b"", b"\x1bOP\x1b[15~\x1b[3~\x1b[Z", b"\x01@\r\x01D\r\x1bW\x1bI"),
        ("h19", b"", b"\x1bOP\x1bOq", b"\x1bS1"),
        ("vt52", b"\x1b=", b"\x1bOq\x1bOM", b"\x1b?q\x1b?M"),
        ("vt100", b"", b"\x1bOA\x1bOq\x1bOM", b"\x1b[A1\r"),
        ("vt100", b"\x1b[?1h\x1b=", b"\x1b[A\x1bOq", b"\x1bOA\x1bOq"),
        ("vt100", b"\x1b[?2l", b"\x1b[A\x1b[11~", b"\x1bA\x1bP"),
        ("vt100", b"\x1b[20h", b"\r", b"\r\n"),
        ("vt220", b"", "\x1b[17~é".encode(), b"\x1b[17~\xe9"),
        ("vt220", b"", "€“".encode(), b'EUR"'),
        ("vt100", b"", "ßé".encode(), b"sse"),
        ("xterm", b"\x1b[?1000;1006h", b"\x1b[<64;3;4M\x1b[<0;3;4m", b"\x1b[<64;3;4M"),
        ("xterm", b"", "漢\x1b[1;5A\x1b[5~".encode(), "漢\x1b[1;5A\x1b[5~".encode()),
        ("xterm", b"", b"\x1b[?1;2c\x1b[<0;3;4M\x1b[200~", b""),
        ("xterm", b"\x1b[?2004h", b"\x1b[200~\x83\x1b[201~", b"\x1b[200~\x83\x1b[201~"),
        ("adm3a", b"", b"\x1b[200~\x83\xc3\xa9\x1b[A\x1b[201~", b"?e\x1b[A"),
        ("xterm", b"\x1b[?1000;1006h", b"\x1b[<0;3;4M\x1b[<0;5;4m", b"\x1b[<0;3;4M\x1b[<0;5;4m"),
        ("xterm", b"\x1b[?1000h", b"\x1b[<0;3;4M\x1b[<0;3;4m", b"\x1b[M #$\x1b[M##$"),
    ],
)
def test_keys_are_sent_in_the_emulated_codes(name, modes, typed, sent):
    emulator = Emulator(find(name))
    emulator.feed(modes)
    assert b"".join(map(emulator.keyboard.encode, presses("xterm", typed))) == sent


@pytest.mark.parametrize(
    ("name", "modes", "keys", "sent"),
    [
        ("vt100", b"", ["up", "backspace", "keypad_7", "resize"], b"\x1b[A\b7"),
        ("vt100", b"\x1b[?1h\x1b=", ["up", "enter", "keypad_7"], b"\x1bOA\r\x1bOw"),
        ("adm3a-upper", b"", ["left", "backspace", "a", "ctrl-l", "escape"], b"\b\x7fA\x0c\x1b"),
        ("xterm", b"", ["backspace", "tab", Click(3, 4)], b"\x7f\t"),
        ("xterm", b"\x1b[?1000;1006h", [Click(3, 4), Click(0, 0)], b"\x1b[<0;3;3M\x1b[<0;3;3m"),
    ],
)
def test_keys_that_are_known_only_by_name(name, modes, keys, sent):
    emulator = Emulator(find(name))
    emulator.feed(modes)
    assert b"".join(emulator.keyboard.encode_key(key, corner=(1, 2)) for key in keys) == sent


@pytest.mark.parametrize("name", ["xterm", "linux", "screen", "vt220", "hp2621", "wy60", "d200"])
@pytest.mark.slow
def test_keys_are_those_that_curses_expects(ncurses_term, name):
    emulator, strings = Emulator(find(name)), system_listing(name).strings
    emulator.feed(strings.get("smkx", b""))
    typed = {"kcuu1": "[A", "khome": "[H", "knp": "[6~", "kdch1": "[3~", "kf2": "OQ", "kf6": "[17~"}
    for capability in typed.keys() & strings.keys():
        (press,) = presses("xterm", b"\x1b" + typed[capability].encode())
        assert emulator.keyboard.encode(press) == strings[capability], capability


def test_a_described_function_key_is_no_key_but_has_a_name():
    assert presses("tvi950", b"\x01A\r") == [Press(None, b"\x01A\r")]
    assert function_key(b"\x01A\r", find("tvi950")) == "f2"


def test_the_keypad_stays_a_keypad_where_terminfo_calls_it_function_keys():
    assert [press.key for press in presses("vt100", b"\x1bOt")] == ["keypad_4"]
