import itertools
import subprocess
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from robots.crt import Click, Line, find
from robots.crt.emulator.emulator import Emulator
from robots.crt.input.decoder import Decoder
from robots.crt.input.keys import PASTE_END, PASTE_START, ModemResult, Paste, Press
from robots.crt.input.telnet import LONGEST_COMMAND
from tests.support.screens import need

TERMINALS = {
    name: find(name) for name in ("vt100", "vt220", "vt52", "adm3a", "tvi950", "xterm", "putty")
}
LINE = Line("port")
TELNET = b"\xff\xfd\x03", b"\xff\xfb\x13", b"\xff\xfa\x1f\0\x03\0\x12\xff\xf0", b"\xff\xf1"
MODEM = b"\r\nRING\r\n", b"\r\nOK\r\n", b"\r\nCONNECT 2400/ARQ\r\n", b"\r\nNO DIAL TONE\r\n"
MODEM += (b"\r\nLINE IN USE\r\n",)
UTF8 = tuple(text.encode() for text in "\xf6\xf1\xc3\xd2\u0443\u0451\u03c0\u20ac\u4e2d\U0001f916")
ANSWERS = b"\x1b[?1;2c", b"\x9b?62;1c", b"\x9b24;80R", b"\x901$r0m\x9c", b"\x1b[<64;1;1M", b"\x8fP"


def events(decoder, pieces, gap):
    """What comes of pieces that arrive `gap` apart, with every deadline kept as a loop would."""
    found = []
    for now, piece in (*((n * gap, piece) for n, piece in enumerate(pieces)), (1e6, b"")):
        while (deadline := decoder.deadline()) is not None and deadline <= now:
            found += decoder.feed(b"", deadline)
        found += decoder.feed(piece, now)
    return found


def keys_in(found):
    return [event.key for event in found if isinstance(event, Press) and event.key]


def decode(name, data, gap=0.034, line=None):
    pieces = [bytes([byte]) for byte in data] if isinstance(data, bytes) else data
    return keys_in(events(Decoder(TERMINALS.get(name) or find(name), line), pieces, gap))


def with_parity(data, parity):
    def top(byte):
        return {"even": byte.bit_count() % 2, "odd": 1 - byte.bit_count() % 2, "mark": 1}[parity]

    return bytes(byte | top(byte) << 7 for byte in data)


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
    assert decode("xterm", ["é\u0443€h".encode()]) == ["h"]


@pytest.mark.parametrize("gap", [0, 0.034, 0.1])
@pytest.mark.parametrize("name", ["vt100", "vt220", "putty", "xterm"])
def test_what_nobody_typed_is_no_key(name, gap):
    for noise in (*TELNET, *MODEM, *UTF8, *ANSWERS):
        assert decode(name, b"h" + noise + b"k", gap, LINE) == ["h", "k"], noise


@pytest.mark.parametrize("framing", ["8N1", "7E1"])
@pytest.mark.parametrize("parity", ["even", "odd", "mark"])
@pytest.mark.parametrize("name", ["vt100", "vt220", "adm3a", "xterm"])
def test_keys_with_a_parity_bit(name, parity, framing):
    sent = {b"\x1b[A": "up"} if name == "vt220" else {}  # This shows that it has no 8-bit text.
    sent |= {bytes([code]): chr(code) for code in range(32, 127)}
    sent |= {b"\r": "enter", b"\x7f": "backspace", b"\x1b": "escape", b"\x0f": "ctrl-o"}
    sent |= {b"\x1b[1~": "home", b"\x1bOq": "keypad_1", b"\x1b[C": "right", b"\x13": "ctrl-s"}
    sent |= {b"\r\nNO CARRIER\r\n": None, b"\r\nRING\r\n": None}
    pieces = [with_parity(data, parity) for data in sent]
    assert decode(name, pieces, 0.6, Line("port", framing=framing)) == [
        key for key in sent.values() if key
    ]


def test_the_description_and_the_framing_settle_the_top_bit():
    assert decode("adm3a", b"\xc3\xb6", line=LINE) == ["C", "6"]
    assert decode("vt220", b"\xc3\xb6", line=Line("port", framing="7E1")) == ["C", "6"]
    assert decode("vt100", b"\xe9h", line=LINE) == ["i", "h"]
    assert decode("vt220", b"\xe9h", line=LINE) == ["h"]
    assert decode("vt220", b"\xe9h", line=Line("port", framing="8E1")) == ["h"]


def typed_text(data, terminal=TERMINALS["vt220"], line=LINE, **options):
    """What the terminal program would pass on, for keys that are typed one at a time."""
    found = events(Decoder(terminal, line, **options), [bytes([byte]) for byte in data], 0.2)
    return b"".join(press.data for press in found).decode()


def in_dec_set(text):
    iconv = [need("iconv"), "-f", "UTF-8", "-t", "DEC-MCS"]
    result = subprocess.run(iconv, input=text.encode(), capture_output=True, check=False)
    return result.stdout if result.returncode == 0 else pytest.skip("iconv lacks DEC-MCS")


@pytest.mark.parametrize("name", ["vt220", "vt320", "vt340", "vt420", "vt510", "vt520"])
def test_dec_multinational_is_read_and_emulated_as_iconv_has_it(name):
    text = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖŒØÙÚÛÜŸßàáâãäåæçèéêëìíîïñòóôõöœøùúûüÿ¡¢£¥§¤©ª«°±²³µ¶·¹º»¼½¿"
    data, emulator = in_dec_set(text), Emulator(find(name))
    assert typed_text(data, find(name)) == text
    assert typed_text(data, find(name), Line("port", framing="8E1")) == text
    assert typed_text(data, find(name), None, verbatim=True) == text
    assert decode(name, data, 0.2, LINE) == []
    assert emulator.keyboard.encode_text(text + "\xd7ý") == data + b"xy"
    emulator.feed(data[:60])
    assert emulator.snapshot().lines()[0].rstrip() == text[:60]


def test_a_description_may_name_latin_1_or_no_set():
    latin, imported = (replace(TERMINALS["vt220"], character_set=name) for name in ("latin-1", ""))
    assert typed_text(b"\xe9\xf7", latin) == "é÷"
    assert typed_text(b"\xe9\xf7", imported) == "éœ"


@pytest.mark.parametrize(
    "text",
    [
        "ééééé",
        "h\ré k é y é b é",
        "été déjà là",
        "Grüße, Jörg",
        "\r¿Qué año? ¡Sí!",
        "¹²³£",
        "\r æøå",
    ],
)
def test_accents_are_not_taken_for_parity(text):
    assert typed_text(text.encode("latin-1") * 3) == text * 3


@pytest.mark.parametrize("parity", ["even", "odd", "mark"])
@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b"\x03", "ctrl-c"),
        (b"\x1b[A", "up"),
        (b"\x1bOq", "keypad_1"),
        (b"\r", "enter"),
        (b" ", " "),
    ],
)
def test_a_vt220_with_parity_never_loses_these_keys(parity, data, key):
    assert decode("vt220", with_parity(data, parity), line=LINE) == [key]
    assert decode("vt220", b"\xe9" + with_parity(data, parity), 0.2, LINE)[-1] == key


@pytest.mark.parametrize(
    ("parity", "typed", "taken"),
    [
        ("even", b"\rhjkl", "\rhjkl"),
        ("even", b"4268", "4268"),
        ("even", b"hjklyhjkl", "jlyhjkl"),
        ("odd", b"hjklthjkl", "hklthjkl"),
        ("mark", b"h hjkl", " hjkl"),
    ],
)
def test_parity_is_found_from_the_keys(parity, typed, taken):
    assert "".join(filter(str.isascii, typed_text(with_parity(typed, parity)))) == taken


def test_a_change_of_set_up_or_of_caller_is_followed():
    eight_bit, even = b"hj\xe8", with_parity(b"\rh", "even")
    assert typed_text(eight_bit + even + eight_bit) == "hjè\rhhjè"
    call = with_parity(b"\r\nCONNECT 2400\r\n", "even")
    assert decode("vt220", [even, call, b"\xe8"], 2, LINE) == ["enter", "h"]


def test_8_bit_controls():
    assert decode("vt220", b"\x9bA\x8fq\x9b6~\x8fD") == ["up", "keypad_1", "page_down", "left"]


@pytest.mark.parametrize("gap", [0.06, 0.3, 0.45])
@pytest.mark.parametrize("name", ["vt100", "adm3a", "xterm"])
def test_a_key_soon_after_escape_is_kept(name, gap):
    for code in range(32, 127):
        assert decode(name, bytes([27, code]), gap, LINE) == ["escape", chr(code)]
    assert decode(name, b"\x1b\x1b\x7f", gap, LINE) == ["escape", "escape", "backspace"]
    assert decode(name, b"\x1b[A", gap, LINE) == ["up"]


def test_modem_results_are_reported_and_other_lines_are_keys():
    found = events(Decoder(None, LINE), [b"\r\r\nNO CARRIER (00:01:02)\r\n\r\nRIN5"], 0)
    assert found[1] == ModemResult("NO CARRIER (00:01:02)")
    assert found[1].hung_up
    assert keys_in(found) == ["enter", "enter", *"RIN5"]


@pytest.mark.parametrize(
    "report",
    [
        b"\r\nRING\r\n\r\nDATE = 0321\r\nTIME = 1405\r\nNMBR=5551234\r\nNAME = JO HILL\r\n",
        b"\r\n+MCR: V34\r\n\r\n+MRR: 28800\r\n\r\n+ER: LAPM\r\n\r\nCONNECT 9600\r\n",
        b"\r\0\nRING\r\0\n",
    ],
)
def test_a_modems_longer_reports_are_no_keys(report):
    assert decode("vt100", report + b"N5", line=LINE) == ["N", "5"]


def test_a_stall_in_a_result_line_lets_only_return_through():
    line = b"\r\nNO CARRIER\r\n"
    for cut in range(1, len(line)):
        found = events(Decoder(TERMINALS["vt100"], LINE), [line[:cut], line[cut:]], 0.45)
        assert ModemResult("NO CARRIER") in found
        assert set(keys_in(found)) <= {"enter"}


def test_a_character_may_stall_for_longer_on_a_network():
    assert decode("vt220", b"\xd1\x83", 0.4, Line("socket://127.0.0.1:1")) == []


def test_flow_control_can_come_in_the_middle_of_anything():
    assert decode("vt100", b"\xc3\x13\xb6\r\nRI\x11NG\r\n", line=LINE) == ["ctrl-s", "ctrl-q"]


def test_input_that_waited_for_a_busy_program_is_not_taken_for_late():
    decoder = Decoder(TERMINALS["vt100"], LINE)
    assert keys_in(decoder.feed(b"\xc3", 0) + decoder.feed(b"\xb6\x1b[A", 0.9)) == ["up"]


fragments = st.sampled_from(
    [
        *TELNET,
        *MODEM,
        *UTF8,
        *ANSWERS,
        b"\x1b",
        b"\x1b[",
        b"\x1bP",
        b"\x1b[M",
        b"\x1bO",
        b"\r\n",
        b"RING",
        b"\xe9",
        b"\x8d",
    ]
)
streams = st.lists(
    fragments
    | st.builds(lambda data, n: data[:n], fragments, st.integers(1, 5))
    | st.binary(max_size=3)
).map(b"".join)
names = st.sampled_from(list(TERMINALS))


@settings(max_examples=300)
@given(streams, names, st.sampled_from(["8N1", "7E1", "8E1"]), st.sets(st.integers(0, 80)))
@pytest.mark.slow
def test_the_result_does_not_depend_on_where_reads_are_cut(data, name, framing, cuts):
    edges = [0, *sorted(cuts), len(data) + 80]
    whole, *others = (
        events(Decoder(TERMINALS[name], Line("port", framing=framing)), pieces, gap)
        for pieces, gap in (
            ([data], 0),
            ([data[start:end] for start, end in itertools.pairwise(edges)], 0.001),
            ([bytes([byte]) for byte in data], 0.001),
        )
    )
    assert others == [whole, whole]


@pytest.mark.slow
@settings(max_examples=200)
@given(streams, names, st.sampled_from([(b"\x12", "ctrl-r"), (b"\x03", "ctrl-c")]))
@example(b"\x1bPa string that never ends", "vt100", (b"\x12", "ctrl-r"))
def test_ctrl_r_and_ctrl_c_get_through_at_once_after_any_noise(noise, name, key):
    decoder = Decoder(TERMINALS[name])
    # In a telnet command these bytes are data, so they may need a pause first.
    decoder.feed(noise.replace(b"\xff", b""), 0)
    assert keys_in(decoder.feed(key[0], 0))[-1:] == [key[1]]
    decoder.feed(noise, 1)
    assert keys_in(decoder.feed(key[0], 4))[-1:] == [key[1]]


def test_a_false_subnegotiation_ends_even_in_a_flood():
    assert "ctrl-r" in decode("vt100", [b"\xff\xfa" + b"\x12" * LONGEST_COMMAND])


@pytest.mark.slow
@pytest.mark.parametrize("length", [61, 62, 63, 1021, 1022, 1023, 5000])
@pytest.mark.parametrize("filler", [b"0", b"\0", b"\xff\xff"])
@pytest.mark.parametrize(("start", "end"), [(b"\xff\xfa", b"\xff\xf0"), (b"\x1bP", b"\x1b\\")])
def test_a_string_of_any_length_is_discarded_to_its_end(start, end, filler, length):
    string = start + filler * length + b"j"
    assert decode("vt100", [string + end + b"k"], line=LINE) == ["k"]
    assert decode("vt100", [string, b"\x12k"], 0.2, LINE) == ["ctrl-r", "k"]


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"\xff\xfa", b"\x1bP", b"\x1b[", PASTE_START])
def test_what_never_ends_takes_constant_memory_and_ctrl_c_gets_out(start):
    decoder = Decoder(TERMINALS["vt100"], LINE)
    decoder.feed(start + b"0" * 10_000, 0)
    assert max(len(stage.pending) for stage in decoder._stages) <= 1024
    assert keys_in(decoder.feed(b"\x03", 0.2))[-1] == "ctrl-c"


@pytest.mark.parametrize("gap", [0, 0.034])
@pytest.mark.parametrize("result", [b"RING\r\n", b"\r\nLINE IN USE\r\n", b"+FCERROR\r\n"])
def test_a_modems_result_is_known_by_its_shape_and_speed(result, gap):
    assert decode("vt100", b"h" + result + b"k", gap, LINE) == ["h", "k"]


def test_capitals_that_a_person_types_are_keys_and_hardly_wait():
    assert decode("vt100", [b"H", b"I", b"\r\n"], 0.08, LINE) == ["H", "I", "enter"]
    decoder = Decoder(TERMINALS["vt100"], LINE)
    assert keys_in(decoder.feed(b"\x1b[AJ", 0)) == ["up"]
    assert keys_in(decoder.feed(b"", 0.05)) == ["J"]


def test_in_a_window_no_top_bit_is_parity():
    data = bytes(range(128, 256)) + b"\xff\xfd\x03\xe0\x80\x80"
    found = events(Decoder(TERMINALS["xterm"], modem=False, verbatim=True), [data], 0)
    assert (b"".join(press.data for press in found), keys_in(found)) == (data, ["ctrl-c"])


@pytest.mark.slow
@given(streams, st.sampled_from([0, 1015, 1020]), st.sets(st.integers(0, 1200), max_size=5))
def test_a_paste_is_only_text_wherever_it_is_cut(text, padding, cuts):
    text = b"x" * padding + text + b"\x03\x13\x1d"
    data = b"a" + PASTE_START + text + PASTE_END + b"b"
    pieces = [data[a:b] for a, b in itertools.pairwise([0, *sorted(cuts), None])]
    first, *pasted, last = keys_in(events(Decoder(TERMINALS["xterm"]), pieces, 0.001))
    assert (first, last) == ("a", "b")
    assert all(isinstance(each, Paste) for each in pasted)
    assert "".join(each.text for each in pasted).encode(errors="surrogateescape") == text


@pytest.mark.slow
@pytest.mark.parametrize("length", [75, 300, 1014, 1015, 1016, 1017, 3000])
def test_a_modems_line_of_any_length_is_no_key(length):
    assert decode("vt100", b"h\r\nNAME = " + b"5" * length + b"\r\nk", 0.001, LINE) == ["h", "k"]
