"""The kinds of question: how each shows its present answer, and reads a new one."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from robots.crt import CrtError
from robots.crt.describe.capabilities import OUTPUT
from robots.crt.describe.description import MAX_SIDE, MAX_STRING, NAME, RANGES
from robots.crt.describe.escapes import escape, unescape
from robots.crt.describe.params import MAX_DELAY_MS, Template

from . import notation
from .addressing import ENCODINGS
from .draft import Draft
from .misreadings import Doubt, doubt, offset_doubt
from .prompter import one_of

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
    doubt: Callable[[str], Doubt | None] = lambda _: None  # about how an answer reads


def _sequence_in(text: str) -> bytes:
    return b"" if text.lower() == "none" else notation.parse(text)


def _yes_no(value: bool) -> str:
    return "yes" if value else "no"


def set_name(draft: Draft, text: str) -> None:
    name = "-".join(text.lower().split())
    if not NAME.fullmatch(name):
        raise CrtError("Use up to 64 letters, digits and + . _ -")
    draft.facts["name"] = name


def set_title(draft: Draft, text: str) -> None:
    if len(text) > 200 or not text.isprintable():
        raise CrtError("Use up to 200 printable characters")
    draft.facts["title"] = "" if text.lower() == "none" else text


def number(name: str, text: str, explanation: str) -> Question:
    low, high = RANGES[name]

    def accept(draft: Draft, answer: str) -> None:
        if not re.fullmatch("[0-9]{1,9}", answer) or not low <= int(answer) <= high:
            raise CrtError(f"Give a number from {low} to {high}")
        draft.facts[name] = int(answer)

    return Question(text, explanation, lambda draft: str(draft.fact(name)), accept)


def flag(name: str, text: str, explanation: str) -> Question:
    def accept(draft: Draft, answer: str) -> None:
        draft.facts[name] = one_of(answer, ("yes", "no")) == "yes"

    return Question(text, explanation, lambda draft: _yes_no(draft.fact(name)), accept)


def sequence(name: str, text: str, explanation: str) -> Question:
    def accept(draft: Draft, answer: str) -> str:
        data = _sequence_in(answer)
        Template(data)  # refuses a delay past the limit
        draft.drop(name)
        if data:
            draft.output[name] = data
        return notation.echo(data)

    def present(draft: Draft) -> str:
        return notation.spell(draft.output.get(name, b"")) or "none"

    return Question(text, f"{explanation} {HOW_TO_TYPE}", present, accept, doubt=doubt)


def delay(name: str, after: str) -> Question:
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


def address(
    text: str,
    explanation: str,
    present: Callable[[Draft], str],
    accept: Callable[[Draft, str], str | None],
) -> Question:
    return Question(text, explanation, present, accept, lambda draft: draft.addressing)


def address_text(part: str, text: str, explanation: str) -> Question:
    required = part == "lead_in"

    def accept(draft: Draft, answer: str) -> str:
        data = _sequence_in(answer)
        if required and not data:
            raise CrtError("The games need cursor addressing, so there must be a lead-in")
        draft.readdress(**{part: data})
        return notation.echo(data)

    def present(draft: Draft) -> str:
        return notation.spell(getattr(draft.addressing, part)) or ("" if required else "none")

    return address(text, f"{explanation} {HOW_TO_TYPE}", present, accept)._replace(doubt=doubt)


def offset(part: str, what: str) -> Question:
    def accept(draft: Draft, answer: str) -> str:
        number = notation.parse_offset(answer)
        draft.readdress(**{part: number})
        return f"{number}  (hex {number:02X})"

    return address(
        f"Number sent for the first {what}",
        f"The offset added to the {what}, counted from 0. "
        "Often 32 (a space) in binary, and 1 in decimal.",
        lambda draft: str(getattr(draft.addressing, part)),
        accept,
    )._replace(doubt=offset_doubt)


def set_encoding(draft: Draft, answer: str) -> None:
    encoding = one_of(answer, tuple(ENCODINGS))
    if draft.addressing and (encoding == "binary") != (draft.addressing.encoding == "binary"):
        usual = 32 if encoding == "binary" else 1
        draft.readdress(row_offset=usual, column_offset=usual)
    draft.readdress(encoding=encoding)


def set_formula(draft: Draft, answer: str) -> None:
    template = Template(source := unescape(answer), 2)
    if len({template.expand(2, 2), template.expand(1, 2), template.expand(2, 1)}) < 3:
        raise CrtError("It must use both the row, %p1, and the column, %p2")
    draft.output["address"] = source


def counted(name: str) -> Question:
    """A capability with numbers in it."""
    capability = OUTPUT[name]

    def accept(draft: Draft, answer: str) -> str | None:
        if answer.lower() == "none":
            draft.drop(name)
            return None
        template = Template(source := unescape(answer), capability.parameters)
        if len(source) > MAX_STRING:
            raise CrtError(f"that is over the limit of {MAX_STRING} bytes")
        if template.expand(1, 2) == template.expand(2, 2):
            raise CrtError("It must use its number, %p1, as in \\E[%p1%dL")
        draft.output[name] = source
        values = (2, 3, 4)[: capability.parameters]
        return f"{notation.echo(template.expand(*values))} for {', '.join(map(str, values))}"

    return Question(
        f"{capability.meaning.capitalize()}, in terminfo's notation",
        "%p1%d sends the number in digits, as in \\E[%p1%dL. It is optional; NONE removes it.",
        lambda draft: escape(draft.output.get(name, b"")) or "none",
        accept,
    )


def set_size(draft: Draft, answer: str) -> None:
    sides = re.fullmatch(r"([0-9]{1,4}) *(?:x|by|,| ) *([0-9]{1,4})", answer.lower())
    if not sides or not all(1 <= int(side) <= MAX_SIDE for side in sides.groups()):
        raise CrtError(f"Give rows and columns, such as 24x80, each from 1 to {MAX_SIDE}")
    rows, columns = map(int, sides.groups())
    if rows > columns and rows in (64, 80, 132):  # Manuals often give the columns first.
        rows, columns = columns, rows
    draft.facts.update(rows=rows, columns=columns)


def set_graphics(draft: Draft, answer: str) -> None:
    pairs = "" if answer.lower() == "none" else answer
    if len(pairs) % 2 or not re.fullmatch("[ -~]{0,190}", pairs):
        raise CrtError("Give pairs of printable characters, as in qqxx")
    draft.facts["graphics"] = pairs.encode()


def among(name: str, text: str, explanation: str, numbers: Sequence[int]) -> Question:
    def accept(draft: Draft, answer: str) -> None:
        draft.facts[name] = int(one_of(answer, [str(number) for number in numbers]))

    return Question(text, explanation, lambda draft: str(draft.fact(name)), accept)
