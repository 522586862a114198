"""The questions that a terminal's manual answers, and how each answer changes a draft."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from robots.crt import CrtError
from robots.crt.describe import notation
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT
from robots.crt.describe.description import COLOUR_COUNTS, NAME, RANGES
from robots.crt.describe.description_file import SCREEN
from robots.crt.describe.escapes import escape, unescape
from robots.crt.describe.notation import HOW_TO_TYPE, LikelyMistake, sequence_mistake
from robots.crt.describe.params import MAX_DELAY_MS, Template
from robots.crt.limits import MAX_SIDE
from robots.crt.stored import user_library

from . import address_notation
from .draft import Draft
from .prompter import one_of


class Question(NamedTuple):
    """One question about a terminal, with the functions that show and store its answer."""

    name: str  # what EDIT calls it
    text: str
    explanation: str
    current: Callable[[Draft], str]  # the draft's value, written as an answer
    accept: Callable[[Draft, str], str | None]  # stores an answer, and may return its echo
    applies: Callable[[Draft], object] = lambda _: True
    find_mistake: Callable[[str], LikelyMistake | None] = lambda _: None


def _field(name: str, text: str, explanation: str, parse: Callable[[str], object]) -> Question:
    """A question whose answer is the value of one field of the description."""

    def current(draft: Draft) -> str:
        value = draft.field(name)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return (value.decode() if isinstance(value, bytes) else str(value)) or (
            "" if name == "name" else "none"
        )

    def accept(draft: Draft, answer: str) -> None:
        draft.fields[name] = parse(answer)

    return Question(name, text, explanation, current, accept)


def _parse_name(answer: str) -> str:
    name = "-".join(answer.lower().split())
    if not NAME.fullmatch(name):
        raise CrtError("Use up to 64 letters, digits and + . _ -")
    return name


def _name_mistake(answer: str) -> LikelyMistake | None:
    if known := user_library.stored_file(answer):
        return LikelyMistake(f"{known.stem} is known already, and this would take its place.")
    return None


def _parse_title(answer: str) -> str:
    if len(answer) > 200 or not answer.isprintable():
        raise CrtError("Use up to 200 printable characters")
    return "" if answer.lower() == "none" else answer


def _parse_graphics(answer: str) -> bytes:
    pairs = "" if answer.lower() == "none" else answer
    if len(pairs) % 2 or not re.fullmatch("[ -~]{0,190}", pairs):
        raise CrtError("Give pairs of printable characters, as in qqxx")
    return pairs.encode()


def _number(name: str, text: str, choices: Collection[int] = ()) -> Question:
    allowed = choices or range(RANGES[name][0], RANGES[name][1] + 1)

    def parse(answer: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", answer) or int(answer) not in allowed:
            among = " or ".join(map(str, choices))
            raise CrtError(f"Give {among or 'a number from {} to {}'.format(*RANGES[name])}")
        return int(answer)

    return _field(name, text, f"{SCREEN[name].capitalize()}.", parse)


def _flag(name: str, text: str, explanation: str) -> Question:
    return _field(name, text, explanation, lambda answer: one_of(answer, ("yes", "no")) == "yes")


def _capability(name: str, text: str = "") -> Question:
    """The question for any capability. One that takes parameters is typed as in terminfo."""
    capability = OUTPUT[name]
    count = capability.parameters

    def current(draft: Draft) -> str:
        return (escape if count else notation.format_sequence)(
            draft.output.get(name, b"")
        ) or "none"

    def accept(draft: Draft, answer: str) -> str:
        if answer.lower() == "none":
            draft.drop(name)
            return "nothing"
        source = unescape(answer) if count else notation.parse(answer)
        template = Template(source, count)  # This raises CrtError for a delay that is too long.
        if count and template.expand(1, 2) == template.expand(2, 2):
            raise CrtError("It must use its number, %p1, as in \\E[%p1%dL")
        draft.output[name] = source
        if name == "clear":  # ECMA-48's erasing leaves the cursor where it is.
            draft.fields["clear_homes"] = not re.fullmatch(rb"\x1b\[2?J", source)
        values = (2, 3, 4)[:count]
        sent = notation.format_with_codes(template.expand(*values) if count else source)
        return f"{sent} for {', '.join(map(str, values))}" if count else sent

    text = text or capability.meaning.capitalize()
    if count:
        explanation = "%p1%d sends the number in digits, as in \\E[%p1%dL. NONE removes it."
        return Question(name, f"{text}, in terminfo's notation", explanation, current, accept)
    explanation = f"{capability.meaning.capitalize()}. {HOW_TO_TYPE}"
    return Question(name, text, explanation, current, accept, find_mistake=sequence_mistake)


def _delay(name: str) -> Question:
    def accept(draft: Draft, answer: str) -> str:
        answer = answer.lower().replace("none", "0")
        number = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]{1,3})?) ?(?:ms)?", answer)
        if not number or float(number[1]) > MAX_DELAY_MS:
            raise CrtError(f"Give milliseconds, from 0 to {MAX_DELAY_MS}")
        draft.delays[name] = float(number[1])
        return f"{number[1]} ms"

    return Question(
        f"{name}_delay",
        f"Delay after {name.replace('_', ' ')}, in ms",
        "The time that the terminal needs before the next character. If the manual counts fill "
        "characters, each is about 1 ms at 9600 baud.",
        lambda draft: f"{draft.delays.get(name, 0):g}",
        accept,
        lambda draft: name in draft.output,
    )


def _show_address(draft: Draft) -> str:
    if draft.addressing:
        return address_notation.write_address(draft.addressing)
    return escape(draft.output.get("address", b""))


def _set_address(draft: Draft, answer: str) -> str:
    """Store the address, and say all that was made of it."""
    if "%p" in answer:
        template = Template(source := unescape(answer), 2)
        if len({template.expand(2, 2), template.expand(1, 2), template.expand(2, 1)}) < 3:
            raise CrtError("It must use both the row, %p1, and the column, %p2")
        draft.output["address"] = source
    else:
        draft.output["address"] = address_notation.read_address(answer).template()
    row, column = address_notation.EXAMPLE
    example = Template(draft.output["address"], 2).expand(row - 1, column - 1)
    meaning = f"{_show_address(draft)}\n"
    if parts := draft.addressing:
        first = "row" if parts.row_first else "column"
        meaning += (
            f"    The {first} comes first, in {parts.encoding}. "
            f"The top left is {parts.row_offset}, {parts.column_offset}.\n"
        )
    return f"{meaning}    Row {row}, column {column} is {notation.format_with_codes(example)}"


def _address_part(part: str, text: str, parse: Callable[[str], object]) -> Question:
    """A question that changes one part of the address, and shows the whole."""

    def accept(draft: Draft, answer: str) -> str:
        draft.set_addressing(**{part: parse(answer)})
        return _show_address(draft)

    explanation = "This is one part of the address. EDIT ADDRESS changes all of it."
    slip = sequence_mistake if part == "lead_in" else notation.offset_mistake
    return Question(
        part, text, explanation, lambda _: "as it is", accept, lambda draft: draft.addressing, slip
    )


def _set_size(draft: Draft, answer: str) -> None:
    sides = re.fullmatch(r"([0-9]{1,4}) *(?:x|by|,| ) *([0-9]{1,4})", answer.lower())
    if not sides or not all(1 <= int(side) <= MAX_SIDE for side in sides.groups()):
        raise CrtError(f"Give rows and columns, such as 24x80, each from 1 to {MAX_SIDE}")
    rows, columns = map(int, sides.groups())
    if rows > columns and rows in (64, 80, 132):  # Manuals often give the columns first.
        rows, columns = columns, rows
    draft.fields.update(rows=rows, columns=columns)


_QUESTIONS = (
    *(_capability(name) for name in OUTPUT),
    *(_delay(name) for name in OUTPUT),
    _field("name", "Short name", "What you will call it, such as den1.", _parse_name)._replace(
        find_mistake=_name_mistake
    ),
    _field("title", "Maker and model", "Shown in lists.", _parse_title),
    Question(
        "size",
        "Rows and columns",
        "Such as 24x80, not counting a status line.",
        lambda draft: f"{draft.field('rows')}x{draft.field('columns')}",
        _set_size,
    ),
    Question(
        "address",
        "Cursor address",
        address_notation.HOW_TO_TYPE,
        lambda draft: "its formula" if "%p" in (shown := _show_address(draft)) else shown,
        _set_address,
        find_mistake=address_notation.address_mistake,
    ),
    _address_part("lead_in", "Code before the row and column", notation.parse),
    _address_part("row_offset", "Number sent for the first row", notation.parse_offset),
    _address_part("column_offset", "Number sent for the first column", notation.parse_offset),
    _address_part(
        "row_first",
        "Row or column first",
        lambda answer: one_of(answer, ("row", "column")) == "row",
    )._replace(name="order"),
    *(_capability(way, f"Cursor {way}") for way in ("up", "down", "left", "right")),
    _capability("highlight", "Highlight on"),
    _capability("plain", "Highlight off")._replace(
        applies=lambda draft: draft.output.keys() & set(ATTRIBUTES)
    ),
    _flag("clear_homes", "Does clearing also home the cursor", "If unsure, say no."),
    _flag("lower_case", "Has it lower case", "If not, all is shown in capitals."),
    _flag("auto_wrap", "Does it wrap at the end of a line", "If unsure, say yes."),
    _flag("delayed_wrap", "Does it wrap only when another character comes", "A VT100 does."),
    _flag("xon_xoff", "Has it XON/XOFF", "Whether it sends DC3 and DC1 to pause the computer."),
    _number("rows", "Rows"),
    _number("columns", "Columns"),
    _number("character_rate", "Most characters a second"),
    _number("region_scroll_delay", "Further delay for each row scrolled in a region, in ms"),
    _number("attribute_cells", "Cells that an attribute takes"),
    _number("colours", "Colours", COLOUR_COUNTS),
    _field(
        "graphics",
        "Line-drawing characters",
        "Pairs of a VT100's letter and this terminal's, as in terminfo's acsc: q is across, "
        "x is down, l k m j are the corners. If they are the same, qqxxllkkmmjj.",
        _parse_graphics,
    ),
)
# A question of its own replaces the general one for a capability.
QUESTIONS = {question.name: question for question in _QUESTIONS}
