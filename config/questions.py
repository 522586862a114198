"""The questions that a terminal's manual answers."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from robots.crt import CrtError
from robots.crt.describe.description import MAX_SIDE, NAME
from robots.crt.describe.escapes import escape, unescape
from robots.crt.describe.params import MAX_DELAY_MS, Template

from . import notation
from .addressing import ENCODINGS
from .draft import Draft
from .talk import Back, Talk, one_of

HOW_TO_TYPE = (
    "Type a sequence as the manual prints it: ESC =, <ESC>Y, \\E, ^Z, CTRL-Z, 1Bh, 0x1B or 27. "
    "One digit is that character; two or more are a decimal code. Quotes keep text as it is. "
    "With no lower case, give small letters as codes. NONE removes it."
)


class Question(NamedTuple):
    text: str
    explanation: str
    present: Callable[[Draft], str]  # the default
    accept: Callable[[Draft, str], str | None]  # stores an answer, and may return its echo
    applies: Callable[[Draft], object] = lambda _: True


def _sequence_in(text: str) -> bytes:
    return b"" if text.lower() == "none" else notation.parse(text)


def _yes_no(value: bool) -> str:
    return "yes" if value else "no"


def _set_name(draft: Draft, text: str) -> None:
    name = "-".join(text.lower().split())
    if not NAME.fullmatch(name):
        raise CrtError("Use up to 64 letters, digits and + . _ -")
    draft.facts["name"] = name


def _set_title(draft: Draft, text: str) -> None:
    if len(text) > 200 or not text.isprintable():
        raise CrtError("Use up to 200 printable characters")
    draft.facts["title"] = "" if text.lower() == "none" else text


def _size(name: str, text: str, explanation: str) -> Question:
    def accept(draft: Draft, answer: str) -> None:
        if not re.fullmatch("[0-9]{1,4}", answer) or not 1 <= int(answer) <= MAX_SIDE:
            raise CrtError(f"Give a number from 1 to {MAX_SIDE}")
        draft.facts[name] = int(answer)

    return Question(text, explanation, lambda draft: str(draft.fact(name)), accept)


def _flag(name: str, text: str, explanation: str) -> Question:
    def accept(draft: Draft, answer: str) -> None:
        draft.facts[name] = one_of(answer, ("yes", "no")) == "yes"

    return Question(text, explanation, lambda draft: _yes_no(draft.fact(name)), accept)


def _sequence(name: str, text: str, explanation: str) -> Question:
    def accept(draft: Draft, answer: str) -> str:
        data = _sequence_in(answer)
        Template(data)  # refuses a delay past the limit
        draft.drop(name)
        if data:
            draft.output[name] = data
        return notation.echo(data)

    def present(draft: Draft) -> str:
        return notation.spell(draft.output.get(name, b"")) or "none"

    return Question(text, f"{explanation} {HOW_TO_TYPE}", present, accept)


def _delay(name: str, after: str) -> Question:
    def accept(draft: Draft, answer: str) -> None:
        number = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]{1,3})?) ?(?:ms)?", answer.lower())
        if not number or float(number[1]) > MAX_DELAY_MS:
            raise CrtError(f"Give milliseconds, from 0 to {MAX_DELAY_MS}")
        draft.delays[name] = float(number[1])

    return Question(
        f"Delay after {after}, in ms",
        "The time that the terminal needs before the next character. If the manual counts fill "
        "characters, each is about 1 ms at 9600 baud.",
        lambda draft: f"{draft.delays.get(name, 0):g}",
        accept,
        lambda draft: name in draft.output,
    )


def _address(
    text: str,
    explanation: str,
    present: Callable[[Draft], str],
    accept: Callable[[Draft, str], str | None],
) -> Question:
    return Question(text, explanation, present, accept, lambda draft: draft.addressing)


def _address_text(part: str, text: str, explanation: str) -> Question:
    required = part == "lead_in"

    def accept(draft: Draft, answer: str) -> str:
        data = _sequence_in(answer)
        if required and not data:
            raise CrtError("The games need cursor addressing, so there must be a lead-in")
        draft.readdress(**{part: data})
        return notation.echo(data)

    def present(draft: Draft) -> str:
        return notation.spell(getattr(draft.addressing, part)) or ("" if required else "none")

    return _address(text, f"{explanation} {HOW_TO_TYPE}", present, accept)


def _offset(part: str, what: str) -> Question:
    return _address(
        f"Number sent for the first {what}",
        f"The offset added to the {what}, counted from 0. "
        "Often 32 (a space) in binary, and 1 in decimal.",
        lambda draft: str(getattr(draft.addressing, part)),
        lambda draft, answer: draft.readdress(**{part: notation.parse_offset(answer)}),
    )


def _set_encoding(draft: Draft, answer: str) -> None:
    encoding = one_of(answer, tuple(ENCODINGS))
    if draft.addressing and (encoding == "binary") != (draft.addressing.encoding == "binary"):
        usual = 32 if encoding == "binary" else 1
        draft.readdress(row_offset=usual, column_offset=usual)
    draft.readdress(encoding=encoding)


def _set_formula(draft: Draft, answer: str) -> None:
    template = Template(source := unescape(answer), 2)
    if len({template.expand(2, 2), template.expand(1, 2), template.expand(2, 1)}) < 3:
        raise CrtError("It must use both the row, %p1, and the column, %p2")
    draft.output["address"] = source


_OPTIONAL = "It is optional, and makes drawing quicker."
QUESTIONS = {
    "name": Question(
        "Short name", "What you will call it, such as vt52.", lambda d: d.fact("name"), _set_name
    ),
    "title": Question(
        "Maker and model", "Shown in lists.", lambda d: d.fact("title") or "none", _set_title
    ),
    "rows": _size("rows", "Rows", "Lines on the screen, not counting a status line."),
    "columns": _size("columns", "Columns", "Characters that you can see in a line."),
    "lower_case": _flag("lower_case", "Has it lower case", "If not, all is shown in capitals."),
    "auto_wrap": _flag(
        "auto_wrap",
        "Does it wrap at the end of a line",
        "Only the emulator needs this; if unsure, say yes.",
    ),
    "lead_in": _address_text(
        "lead_in",
        "Cursor address lead-in",
        "What is sent before the row and column, such as ESC Y.",
    ),
    "order": _address(
        "Which comes first, row or column",
        "Manuals also call the row line or Y, and the column X.",
        lambda d: "row" if d.addressing and d.addressing.row_first else "column",
        lambda d, answer: d.readdress(row_first=one_of(answer, ("row", "column")) == "row"),
    ),
    "encoding": _address(
        "Are they binary, decimal, 2-digit or 3-digit",
        "Binary is one character for each number. Decimal spells it in digits; "
        "the other two add leading zeros.",
        lambda d: d.addressing.encoding if d.addressing else "",
        _set_encoding,
    ),
    "separator": _address_text(
        "separator", "Separator between them", "ANSI terminals use a semicolon."
    ),
    "terminator": _address_text("terminator", "Terminator after them", "ANSI terminals use H."),
    "row_offset": _offset("row_offset", "row"),
    "column_offset": _offset("column_offset", "column"),
    "formula": Question(
        "Cursor address, in terminfo's notation",
        "This terminal's address needs a formula. %p1 is the row and %p2 the column.",
        lambda d: escape(d.output["address"]),
        _set_formula,
        lambda d: d.addressing is None,
    ),
    "clear": _sequence(
        "clear", "Clear screen", "It may be two sequences: home, then erase to the end."
    ),
    "clear_homes": _flag(
        "clear_homes", "Does that also home the cursor", "Home is the top left. If unsure, say no."
    )._replace(applies=lambda d: "clear" in d.output),
    "home": _sequence("home", "Home cursor", f"Goes to the top left without erasing. {_OPTIONAL}"),
    **{
        way: _sequence(way, f"Cursor {way}", f"Moves one place {way} without erasing. {_OPTIONAL}")
        for way in ("up", "down", "left", "right")
    },
    "erase_line": _sequence("erase_line", "Erase to end of line", _OPTIONAL),
    "highlight": _sequence("highlight", "Highlight on", "Reverse or bright text; optional."),
    "plain": _sequence("plain", "Highlight off", "Without this, highlight is not used.")._replace(
        applies=lambda d: "highlight" in d.output
    ),
    "init": _sequence("init", "Init string", "Sent at the start and with every redraw; optional."),
    "reset": _sequence("reset", "Reset string", "Sent on leaving; optional."),
    "address_delay": _delay("address", "a cursor address"),
    "clear_delay": _delay("clear", "clear"),
    "erase_line_delay": _delay("erase_line", "erase to end of line"),
}


def _answer(question: Question, draft: Draft, text: str) -> str | None:
    return question.accept(draft, text) if text else None


def interview(
    talk: Talk, draft: Draft, names: Sequence[str] = tuple(QUESTIONS), *, from_last: bool = False
) -> None:
    """Ask these questions. Going back from the first raises Back."""
    asked = [n for n, name in enumerate(names) if from_last and QUESTIONS[name].applies(draft)]
    at = asked.pop() if asked else 0
    while at < len(names):
        question = QUESTIONS[names[at]]
        if question.applies(draft):
            convert = partial(_answer, question, draft)
            try:
                echo = talk.ask(
                    question.text, question.explanation, convert, question.present(draft)
                )
            except Back:
                if not asked:
                    raise
                at = asked.pop()
                continue
            if echo:
                talk.say(f"  = {echo}")
            asked.append(at)
        at += 1
