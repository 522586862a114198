"""The questions that a terminal's manual answers, and how each answer changes a draft."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from robots.crt import CrtError
from robots.crt.describe import notation
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT
from robots.crt.describe.description import COLOUR_COUNTS, NAME, RANGES
from robots.crt.describe.escapes import escape, unescape
from robots.crt.describe.notation import HOW_TO_TYPE, LikelyMistake, sequence_mistake
from robots.crt.describe.params import MAX_DELAY_MS, Template
from robots.crt.limits import MAX_SIDE

from . import address_notation
from .addressing import ENCODINGS
from .draft import Draft
from .prompter import one_of

_OPTIONAL = "It is optional, and makes drawing quicker."


class Question(NamedTuple):
    """One question about a terminal, with the functions that show and store its answer."""

    name: str  # what EDIT calls it
    text: str
    explanation: str
    current: Callable[[Draft], str]  # the draft's value, written as an answer
    accept: Callable[[Draft, str], str | None]  # stores an answer, and may return its echo
    applies: Callable[[Draft], object] = lambda _: True
    find_mistake: Callable[[str], LikelyMistake | None] = lambda _: None


def _field(
    name: str,
    text: str,
    explanation: str,
    parse: Callable[[str], object],
    show: Callable[[Any], str] = str,
) -> Question:
    """A question whose answer is the value of one field of the description."""

    def accept(draft: Draft, answer: str) -> None:
        draft.fields[name] = parse(answer)

    return Question(name, text, explanation, lambda draft: show(draft.field(name)), accept)


def _parse_name(answer: str) -> str:
    name = "-".join(answer.lower().split())
    if not NAME.fullmatch(name):
        raise CrtError("Use up to 64 letters, digits and + . _ -")
    return name


def _parse_title(answer: str) -> str:
    if len(answer) > 200 or not answer.isprintable():
        raise CrtError("Use up to 200 printable characters")
    return "" if answer.lower() == "none" else answer


def _parse_graphics(answer: str) -> bytes:
    pairs = "" if answer.lower() == "none" else answer
    if len(pairs) % 2 or not re.fullmatch("[ -~]{0,190}", pairs):
        raise CrtError("Give pairs of printable characters, as in qqxx")
    return pairs.encode()


def _parse_sequence(answer: str) -> bytes:
    return b"" if answer.lower() == "none" else notation.parse(answer)


def _number(name: str, text: str, explanation: str) -> Question:
    low, high = RANGES[name]

    def parse(answer: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", answer) or not low <= int(answer) <= high:
            raise CrtError(f"Give a number from {low} to {high}")
        return int(answer)

    return _field(name, text, explanation, parse)


def _among(name: str, text: str, explanation: str, numbers: Sequence[int]) -> Question:
    choices = [str(number) for number in numbers]
    return _field(name, text, explanation, lambda answer: int(one_of(answer, choices)))


def _flag(name: str, text: str, explanation: str) -> Question:
    def parse(answer: str) -> bool:
        return one_of(answer, ("yes", "no")) == "yes"

    return _field(name, text, explanation, parse, lambda value: "yes" if value else "no")


def _sequence(name: str, text: str, explanation: str) -> Question:
    def accept(draft: Draft, answer: str) -> str:
        data = _parse_sequence(answer)
        Template(data)  # This raises CrtError if the data holds a delay that is too long.
        draft.drop(name)
        if data:
            draft.output[name] = data
        return notation.format_with_codes(data)

    def current(draft: Draft) -> str:
        return notation.format_sequence(draft.output.get(name, b"")) or "none"

    explanation = f"{explanation} {HOW_TO_TYPE}"
    return Question(name, text, explanation, current, accept, find_mistake=sequence_mistake)


def _motion(name: str) -> Question:
    return _sequence(name, f"Cursor {name}", f"Moves one place {name} without erasing. {_OPTIONAL}")


def _delay(name: str, after: str) -> Question:
    def accept(draft: Draft, answer: str) -> None:
        number = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]{1,3})?) ?(?:ms)?", answer.lower())
        if not number or float(number[1]) > MAX_DELAY_MS:
            raise CrtError(f"Give milliseconds, from 0 to {MAX_DELAY_MS}")
        draft.delays[name] = float(number[1])

    return Question(
        f"{name}_delay",
        f"Delay after {after}, in ms",
        "The time that the terminal needs before the next character. If the manual counts fill "
        "characters, each is about 1 ms at 9600 baud.",
        lambda draft: f"{draft.delays.get(name, 0):g}",
        accept,
        lambda draft: name in draft.output,
    )


def _has_simple_address(draft: Draft) -> bool:
    return draft.addressing is not None


def _address_text(part: str, text: str, explanation: str) -> Question:
    required = part == "lead_in"

    def accept(draft: Draft, answer: str) -> str:
        data = _parse_sequence(answer)
        if required and not data:
            raise CrtError("The games need cursor addressing, so there must be a lead-in")
        draft.set_addressing(**{part: data})
        return notation.format_with_codes(data)

    def current(draft: Draft) -> str:
        if data := getattr(draft.addressing, part):
            return notation.format_sequence(data)
        return "" if required else "none"

    explanation = f"{explanation} {HOW_TO_TYPE}"
    return Question(part, text, explanation, current, accept, _has_simple_address, sequence_mistake)


def _offset(what: str) -> Question:
    part = f"{what}_offset"

    def accept(draft: Draft, answer: str) -> str:
        number = notation.parse_offset(answer)
        draft.set_addressing(**{part: number})
        return f"{number}  (hex {number:02X})"

    return Question(
        part,
        f"Number sent for the first {what}",
        f"The offset added to the {what}, counted from 0. "
        "Often 32 (a space) in binary, and 1 in decimal.",
        lambda draft: str(getattr(draft.addressing, part)),
        accept,
        _has_simple_address,
        notation.offset_mistake,
    )


def _set_order(draft: Draft, answer: str) -> None:
    draft.set_addressing(row_first=one_of(answer, ("row", "column")) == "row")


def _set_encoding(draft: Draft, answer: str) -> None:
    encoding = one_of(answer, tuple(ENCODINGS))
    if draft.addressing and (encoding == "binary") != (draft.addressing.encoding == "binary"):
        usual = 32 if encoding == "binary" else 1
        draft.set_addressing(row_offset=usual, column_offset=usual)
    draft.set_addressing(encoding=encoding)


def _set_formula(draft: Draft, answer: str) -> None:
    template = Template(source := unescape(answer), 2)
    if len({template.expand(2, 2), template.expand(1, 2), template.expand(2, 1)}) < 3:
        raise CrtError("It must use both the row, %p1, and the column, %p2")
    draft.output["address"] = source


def _capability(name: str) -> Question:
    """The question for any capability. One that takes parameters is typed as in terminfo."""
    capability = OUTPUT[name]
    if not capability.parameters:
        return _sequence(name, capability.meaning.capitalize(), "It is optional.")

    def accept(draft: Draft, answer: str) -> str | None:
        if answer.lower() == "none":
            draft.drop(name)
            return None
        template = Template(source := unescape(answer), capability.parameters)
        if template.expand(1, 2) == template.expand(2, 2):
            raise CrtError("It must use its number, %p1, as in \\E[%p1%dL")
        draft.output[name] = source
        values = (2, 3, 4)[: capability.parameters]
        example = notation.format_with_codes(template.expand(*values))
        return f"{example} for {', '.join(map(str, values))}"

    return Question(
        name,
        f"{capability.meaning.capitalize()}, in terminfo's notation",
        "%p1%d sends the number in digits, as in \\E[%p1%dL. It is optional; NONE removes it.",
        lambda draft: escape(draft.output.get(name, b"")) or "none",
        accept,
    )


def _set_address(draft: Draft, answer: str) -> str:
    draft.addressing = address_notation.read_address(answer)
    draft.set_addressing()
    return address_notation.write_address(draft.addressing)


def _set_size(draft: Draft, answer: str) -> None:
    sides = re.fullmatch(r"([0-9]{1,4}) *(?:x|by|,| ) *([0-9]{1,4})", answer.lower())
    if not sides or not all(1 <= int(side) <= MAX_SIDE for side in sides.groups()):
        raise CrtError(f"Give rows and columns, such as 24x80, each from 1 to {MAX_SIDE}")
    rows, columns = map(int, sides.groups())
    if rows > columns and rows in (64, 80, 132):  # Manuals often give the columns first.
        rows, columns = columns, rows
    draft.fields.update(rows=rows, columns=columns)


# CREATE asks these, in this order. The further ones are asked only by name.
_USUAL = (
    _field("name", "Short name", "What you will call it, such as vt52.", _parse_name),
    _field(
        "title", "Maker and model", "Shown in lists.", _parse_title, lambda title: title or "none"
    ),
    _number("rows", "Rows", "Lines on the screen, not counting a status line."),
    _number("columns", "Columns", "Characters that you can see in a line."),
    _flag("lower_case", "Has it lower case", "If not, all is shown in capitals."),
    _flag(
        "auto_wrap",
        "Does it wrap at the end of a line",
        "The games do not need this; if unsure, say yes.",
    ),
    _address_text(
        "lead_in",
        "Cursor address lead-in",
        "What is sent before the row and column, such as ESC Y.",
    ),
    Question(
        "order",
        "Which comes first, row or column",
        "Manuals also call the row line or Y, and the column X.",
        lambda draft: "row" if draft.addressing and draft.addressing.row_first else "column",
        _set_order,
        _has_simple_address,
    ),
    Question(
        "encoding",
        "Are they binary, decimal, 2-digit or 3-digit",
        "Binary is one character for each number. Decimal spells it in digits; "
        "the other two add leading zeros.",
        lambda draft: draft.addressing.encoding if draft.addressing else "",
        _set_encoding,
        _has_simple_address,
    ),
    _address_text("separator", "Separator between them", "ANSI terminals use a semicolon."),
    _address_text("terminator", "Terminator after them", "ANSI terminals use H."),
    _offset("row"),
    _offset("column"),
    Question(
        "formula",
        "Cursor address, in terminfo's notation",
        "This terminal's address needs a formula. %p1 is the row and %p2 the column.",
        lambda draft: escape(draft.output["address"]),
        _set_formula,
        lambda draft: draft.addressing is None,
    ),
    _sequence("clear", "Clear screen", "It may be two sequences: home, then erase to the end."),
    _flag(
        "clear_homes", "Does that also home the cursor", "Home is the top left. If unsure, say no."
    )._replace(applies=lambda draft: "clear" in draft.output),
    _sequence("home", "Home cursor", f"Goes to the top left without erasing. {_OPTIONAL}"),
    *map(_motion, ("up", "down", "left", "right")),
    _sequence("erase_line", "Erase to end of line", _OPTIONAL),
    _sequence("highlight", "Highlight on", "Reverse or bright text; optional."),
    _sequence("plain", "Highlight off", "Without this, highlight is not used.")._replace(
        applies=lambda draft: draft.output.keys() & set(ATTRIBUTES)
    ),
    _sequence("init", "Init string", "Sent at the start and with every redraw; optional."),
    _sequence("reset", "Reset string", "Sent on leaving; optional."),
    _delay("address", "a cursor address"),
    _delay("clear", "clear"),
    _delay("erase_line", "erase to end of line"),
)
_FURTHER = (
    Question(
        "address",
        "Cursor address",
        address_notation.HOW_TO_TYPE,
        lambda draft: address_notation.write_address(draft.addressing) if draft.addressing else "",
        _set_address,
        find_mistake=address_notation.address_mistake,
    ),
    Question(
        "size",
        "Rows and columns",
        "Such as 24x80, not counting a status line.",
        lambda draft: f"{draft.field('rows')}x{draft.field('columns')}",
        _set_size,
    ),
    _flag(
        "xon_xoff",
        "Has it XON/XOFF",
        "Whether it sends DC3 and DC1 to pause the computer. If unsure, say no.",
    ),
    _flag("delayed_wrap", "Does it wrap only when another character comes", "A VT100 does."),
    _number(
        "character_rate",
        "Most characters a second",
        "With no flow control, output keeps to this. A VT100 takes 960; 0 is no limit.",
    ),
    _number(
        "region_scroll_delay",
        "Further delay for each row scrolled in a region, in ms",
        "Some terminals scroll a region more slowly than the whole screen.",
    ),
    _among("attribute_cells", "Cells that an attribute takes", "Above 0, none is used.", range(3)),
    _among("colours", "Colours", "How many it can choose from.", COLOUR_COUNTS),
    _field(
        "graphics",
        "Line-drawing characters",
        "Pairs of a VT100's letter and this terminal's, as in terminfo's acsc: q is across, "
        "x is down, l k m j are the corners. If they are the same, qqxxllkkmmjj.",
        _parse_graphics,
        lambda pairs: pairs.decode() or "none",
    ),
)
_CAPABILITIES = [_capability(name) for name in OUTPUT if name != "address"]
_DELAYS = [_delay(name, name.replace("_", " ")) for name in OUTPUT]

USUAL = {question.name: question for question in _USUAL}
QUESTIONS = USUAL | {
    question.name: question
    for question in (*_FURTHER, *_CAPABILITIES, *_DELAYS)
    if question.name not in USUAL
}
