"""What `detect` makes of each terminal's answers, however their top bit is used."""

import pytest

pytestmark = pytest.mark.in_process

TOP_BITS = {
    "none": lambda byte: 0,
    "even": lambda byte: byte.bit_count() % 2,
    "odd": lambda byte: 1 - byte.bit_count() % 2,
    "mark": lambda byte: 1,
}
# The H19's answers are those of its firmware's listing.
ANSWERS = {
    "vt52": {b"\x1bZ": b"\x1b/K"},
    "h19": {b"\x1bZ": b"\x1b/K", b"\x1bn": b"\x1bY! "},
    "vt220": {b"\x1bZ": b"\x1b[?62;1;2;6;7;8;9c", b"\x1b[6n": b"\x1b[30;132R"},
}
VERDICTS = {"vt52": "as vt52", "h19": "as h19", "vt220": "(DEC VT220), with 30 rows and 132"}


def detected(screens, answers, *options):
    """What CONFIG says to a terminal that gives these answers, and what it has sent to it."""
    console = screens()
    terminal = screens()
    sent = []

    def feed(data):
        sent.append(data)
        for question in [each for each in waiting if each in b"".join(sent)]:
            terminal.type(waiting.pop(question))

    waiting, terminal.feed = dict(answers), feed
    console.start_console("cpm-robots-config", "detect", "--port", terminal.port, *options)
    terminal.process = console.process
    console.until(lambda: terminal.pump() or "columns" in console.text())
    return console.text(), b"".join(sent)


@pytest.mark.parametrize("top_bit", TOP_BITS)
@pytest.mark.parametrize("name", ANSWERS)
@pytest.mark.exhaustive_except("*-none", "*-odd")
def test_answers_with_parity_on_a_line_that_expects_none(screens, name, top_bit):
    answers = {
        question: bytes(byte | TOP_BITS[top_bit](byte) << 7 for byte in answer)
        for question, answer in ANSWERS[name].items()
    }
    assert VERDICTS[name] in detected(screens, answers)[0]


@pytest.mark.parametrize(
    ("framing", "csi"), [("8N1", b"\x9b"), ("8E1", b"\x9b"), ("7E1", b"\x1b")], ids=str
)
def test_a_vt220s_8_bit_answers(screens, framing, csi):
    """A port that is set to seven bits takes the top bit off CSI."""
    answers = {ask: text.replace(b"\x1b[", csi) for ask, text in ANSWERS["vt220"].items()}
    assert VERDICTS["vt220"] in detected(screens, answers, "--framing", framing)[0]


def test_a_vt100_in_vt52_mode_is_asked_nothing_more(screens):
    said, sent = detected(screens, {b"\x1bZ": b"\x1b/Z"})
    assert VERDICTS["vt52"] in said and sent == b"\x1bZ"


def test_a_vt52_is_not_sent_the_code_for_hold_screen_mode(screens):
    assert detected(screens, ANSWERS["vt52"])[1] == b"\x1bZ\x1bn"
