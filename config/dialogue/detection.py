"""Detecting which terminal is connected, and at what rate.

This is done only on request, since a query meant for one make can lock the keyboard of another.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from robots.crt import Description, Line
from robots.crt.describe import notation
from robots.crt.describe.library import find
from robots.crt.draw.frame import Size
from robots.crt.errors import RefusedSettingError
from robots.crt.limits import MAX_SIDE

from ..patterns.builder import PatternBuilder
from ..patterns.checks import letters
from ..stored.choices import console_description
from .addressing import FAMILIES
from .prompter import Prompter, extended_to
from .raw_terminal import RawTerminal, open_raw

RATES = (9600, 19200, 4800, 2400, 1200, 300, 38400, 115200)
_ANSWER_SECONDS = 0.7
# DEC terminals, by the first parameter of their Device Attributes answer.
_MODELS = {
    1: "vt100",
    4: "vt131",
    6: "vt102",
    7: "vt131",
    62: "vt220",
    63: "vt320",
    64: "vt420",
    65: "vt520",
}
# A VT52's answer to ESC Z, or a Device Attributes answer. Byte 9B is both CSI and ESC with a parity
# bit, and may have been decoded as either, so no answer depends on its bracket.
_ANSWER = re.compile(rb"\x1b\[?(?:/[A-CH-MZ]|\?(\d{1,3})([\d;]*)c)")
_POSITION = re.compile(rb"\x1b\[?([1-9]\d{0,2});([1-9]\d{0,2})R")
_HAS_COLOUR = b"22"  # a parameter of the Device Attributes answer (xterm's ctlseqs)
_COLOUR_TERMINAL = "xterm"


class DetectedTerminal(NamedTuple):
    """What detection found: a description of the terminal, and the line at which it answered."""

    description: Description
    line: Line | None
    based_on: str  # the bundled terminal; the description differs from it at most in size
    by_term: bool = False  # it is what $TERM says, so there is nothing to choose
    in_colour: str = ""  # a terminal to choose instead, if it reports colour that would go unused


def detect(prompter: Prompter, line: Line | None) -> DetectedTerminal | None:
    """Query the prompter's terminal, or else the one on `line`, or else the console.

    If it does not answer, draw a pattern in each family's codes and ask the user which is right.
    """
    # Only a port that we open ourselves, and that has a rate, can be tried at other rates.
    lines = [line]
    if line and not prompter.terminal and not line.port.startswith("socket://"):
        lines = [replace(line, baud=rate) for rate in dict.fromkeys((line.baud, *RATES))]
    for each in lines.copy():
        try:
            with open_raw(prompter.terminal or each) as terminal:
                answer = _identify(terminal)
                size = _measure(terminal) if answer and answer[1] else None
                is_h19 = answer is not None and _is_h19(terminal, answer[0])
        except RefusedSettingError:
            if each is lines[0]:  # The user's own settings are refused.
                raise
            lines.remove(each)
            continue
        rate = f" at {each.baud} baud" if each else ""
        if answer:
            prompter.say(f"It answers {notation.format_sequence(answer[0])}{rate}.")
            if not answer[1]:
                return _announce(prompter, "h19" if is_h19 else "vt52", None, each)
            return _interpret(prompter, answer, size, each)
        prompter.say(f"No answer to ESC Z or ESC [ c{rate}.")
    if len(lines) > 1:
        line = _readable_rate(prompter, [each for each in lines if each])
        if line is None:
            prompter.say(
                "Nothing came through. Check the cable (null modem), the framing and ON LINE."
            )
            return None
    with extended_to(prompter, line) as both:
        for name in FAMILIES:
            with open_raw(both.terminal) as terminal:
                terminal.write(letters(PatternBuilder(terminal.controls(find(name)))).data)
            both.defer_next_text()
            explanation = "Say yes if the screen was cleared and the letters stand in one line."
            if both.confirm(f"[{name}] Is A B C D E alone on a clear screen", explanation, "no"):
                return _announce(both, name, None, line)
    tried = ", ".join(FAMILIES)
    prompter.say(f"None fits. Tried {tried}. Describe it from its manual with NEW.")
    return None


def _interpret(
    prompter: Prompter, answer: re.Match[bytes], size: Size | None, line: Line | None
) -> DetectedTerminal:
    """Choose the description that suits a Device Attributes answer, and tell the user."""
    # Emulators answer as some DEC terminal, which had no colour; $TERM knows them better.
    window = None if line or prompter.terminal else console_description()
    if window and window.ansi and (window.emulator or "colour" in window.output):
        rows, columns = size or (window.rows, window.columns)
        prompter.say(f"It works as {window.name}, with {rows} rows and {columns} columns.")
        prompter.say("TERM says so already, so nothing need be chosen.")
        return DetectedTerminal(window, None, window.name, by_term=True)
    detected = _announce(prompter, _MODELS.get(int(answer[1]), "vt100"), size, line)
    if _HAS_COLOUR not in answer[2].split(b";"):
        return detected
    prompter.say(f"It also has colour. If it is an emulator, {_COLOUR_TERMINAL} suits it better.")
    return detected._replace(in_colour=_COLOUR_TERMINAL)


def _query(
    terminal: RawTerminal, question: bytes, answer: re.Pattern[bytes]
) -> re.Match[bytes] | None:
    terminal.discard_input()
    terminal.write(question)
    return answer.search(terminal.read_burst(_ANSWER_SECONDS + 10 * terminal.byte_seconds))


def _identify(terminal: RawTerminal) -> re.Match[bytes] | None:
    # ESC Z goes first, because ESC [ would put a VT52 into hold-screen mode.
    return _query(terminal, b"\x1bZ", _ANSWER) or _query(terminal, b"\x1b[c", _ANSWER)


def _is_h19(terminal: RawTerminal, identity: bytes) -> bool:
    """Whether a terminal that answers as a plain VT52 also reports its cursor, as an H19 does.

    A VT52 ignores a code that it lacks. No other is asked; a VT100 in VT52 mode answers ESC / Z.
    """
    if not identity.endswith(b"/K"):
        return False
    terminal.expect(find("h19"))  # With parity bits, its report could pass for UTF-8.
    try:
        return bool(_query(terminal, b"\x1bn", re.compile(rb"\x1bY")))
    finally:
        terminal.expect(None)


def _measure(terminal: RawTerminal) -> Size | None:
    """Move the cursor as far down and right as it goes, and ask for its position."""
    corner = b"\x1b7\x1b[999;999H\x1b[6n\x1b8"
    position = _query(terminal, corner, _POSITION)
    return (min(int(position[1]), MAX_SIDE), min(int(position[2]), MAX_SIDE)) if position else None


def _readable_rate(prompter: Prompter, lines: list[Line]) -> Line | None:
    for line in lines:
        with open_raw(line) as terminal:
            terminal.write(b"\r\n\r\nRATE %d\r\n" % line.baud)
    rates = {str(line.baud): line for line in lines}
    explanation = "A line was sent at each rate. Only the one at the terminal's own is readable."
    rate = prompter.choose("Which RATE does the screen show", explanation, [*rates, "none"], "none")
    return rates.get(rate)


def _announce(
    prompter: Prompter, name: str, size: Size | None, line: Line | None
) -> DetectedTerminal:
    found = find(name)
    rows, columns = size or (found.rows, found.columns)
    if (rows, columns) != (found.rows, found.columns):
        sized_name = f"{name}-{rows}x{columns}"
        found = replace(found, name=sized_name, aliases=(), rows=rows, columns=columns)
    prompter.say(f"It works as {name} ({found.title}), with {rows} rows and {columns} columns.")
    return DetectedTerminal(found, line, name)
