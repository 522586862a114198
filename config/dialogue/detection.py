"""Finding out what a terminal is, on request only: a query can lock a foreign keyboard."""

import re
from dataclasses import replace
from typing import NamedTuple

from robots.crt import Description, Line, find
from robots.crt.describe.description import MAX_SIDE

from ..patterns.checks import letters
from ..stored.choices import console_description
from . import notation
from .families import FAMILIES
from .prompter import Prompter
from .raw_terminal import RawTerminal, Target
from .sharing import shared

RATES = (9600, 19200, 4800, 2400, 1200, 300, 38400, 115200)
_ANSWER_SECONDS = 0.7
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
_ANSWER = re.compile(rb"\x1b/[A-CH-MZ]|\x1b\[\?(\d{1,3})([\d;]*)c")
_HAS_COLOUR = b"22"  # among the attributes in an answer (xterm's ctlseqs)
_IN_COLOUR = "xterm"


class Finding(NamedTuple):
    description: Description
    line: Line | None
    based_on: str  # the bundled terminal; the description differs from it at most in size
    by_term: bool = False  # it is what $TERM says, so there is nothing to choose
    in_colour: str = ""  # a terminal to choose instead, if it reports colour that would go unused


def detect(
    prompter: Prompter, line: Line | None, raw_terminal: RawTerminal | None = None
) -> Finding | None:
    """Ask `raw_terminal`, or the terminal on `line`, or the console. Failing that, ask the user."""
    # Only a port that we open ourselves, and that has a rate, can be tried at other rates.
    lines = [line]
    if line and not raw_terminal and not line.port.startswith("socket://"):
        lines = [replace(line, baud=rate) for rate in dict.fromkeys((line.baud, *RATES))]
    for each in lines:
        with Target(each, raw_terminal) as target, target.open() as opened:
            answer = _identify(opened)
            size = _measure(opened) if answer and answer[1] else None
        rate = f" at {each.baud} baud" if each else ""
        if answer:
            prompter.say(f"It answers {notation.spell(answer[0])}{rate}.")
            here = each is None and raw_terminal is None
            return _interpret(prompter, answer, size, each, here=here)
        prompter.say(f"No answer to ESC Z or ESC [ c{rate}.")
    if len(lines) > 1:
        line = _readable_rate(prompter, [each for each in lines if each])
        if line is None:
            prompter.say(
                "Nothing came through. Check the cable (null modem), the framing and ON LINE."
            )
            return None
    with Target(line, raw_terminal) as target, shared(prompter, target) as both:
        for name in FAMILIES:
            with target.open() as opened:
                opened.write(letters(opened.controls(find(name))))
            both.leave_pattern_alone()
            explanation = "Say yes if the screen was cleared and the letters stand in one line."
            if both.confirm(f"[{name}] Is A B C D E alone on a clear screen", explanation, "no"):
                return _announce(both, name, None, line)
    prompter.say(
        f"None fits. Tried {', '.join(FAMILIES)}. Describe it from its manual with CREATE."
    )
    return None


def _interpret(
    prompter: Prompter,
    answer: re.Match[bytes],
    size: tuple[int, int] | None,
    line: Line | None,
    *,
    here: bool,
) -> Finding:
    if not answer[1]:
        return _announce(prompter, "vt52", None, line)
    # Emulators answer as some DEC terminal, which had no colour; $TERM knows them better.
    window = console_description() if here else None
    if window and window.ansi and (window.emulator or "colour" in window.output):
        rows, columns = size or (window.rows, window.columns)
        prompter.say(f"It works as {window.name}, with {rows} rows and {columns} columns.")
        prompter.say("TERM says so already, so nothing need be chosen.")
        return Finding(window, None, window.name, by_term=True)
    finding = _announce(prompter, _MODELS.get(int(answer[1]), "vt100"), size, line)
    if _HAS_COLOUR not in answer[2].split(b";"):
        return finding
    prompter.say(f"It also has colour. If it is an emulator, {_IN_COLOUR} suits it better.")
    return finding._replace(in_colour=_IN_COLOUR)


def _query(
    raw_terminal: RawTerminal, question: bytes, answer: re.Pattern[bytes]
) -> re.Match[bytes] | None:
    raw_terminal.discard_input()
    raw_terminal.write(question)
    return answer.search(raw_terminal.read_burst(_ANSWER_SECONDS + 10 * raw_terminal.byte_seconds))


def _identify(raw_terminal: RawTerminal) -> re.Match[bytes] | None:
    # ESC Z goes first, because ESC [ would put a VT52 into hold-screen mode.
    return _query(raw_terminal, b"\x1bZ", _ANSWER) or _query(raw_terminal, b"\x1b[c", _ANSWER)


def _measure(raw_terminal: RawTerminal) -> tuple[int, int] | None:
    corner = b"\x1b7\x1b[999;999H\x1b[6n\x1b8"
    place = _query(raw_terminal, corner, re.compile(rb"\x1b\[([1-9]\d{0,2});([1-9]\d{0,2})R"))
    return (min(int(place[1]), MAX_SIDE), min(int(place[2]), MAX_SIDE)) if place else None


def _readable_rate(prompter: Prompter, lines: list[Line]) -> Line | None:
    for line in lines:
        with Target(line) as target, target.open() as raw_terminal:
            raw_terminal.write(b"\r\n\r\nRATE %d\r\n" % line.baud)
    rates = {str(line.baud): line for line in lines}
    explanation = "A line was sent at each rate. Only the one at the terminal's own is readable."
    return rates.get(
        prompter.choose("Which RATE does the screen show", explanation, [*rates, "none"], "none")
    )


def _announce(
    prompter: Prompter, name: str, size: tuple[int, int] | None, line: Line | None
) -> Finding:
    found = find(name)
    if size and size != (found.rows, found.columns):
        found = replace(
            found, name=f"{name}-{size[0]}x{size[1]}", aliases=(), rows=size[0], columns=size[1]
        )
    prompter.say(
        f"It works as {name} ({found.title}), with {found.rows} rows and {found.columns} columns."
    )
    return Finding(found, line, name)
