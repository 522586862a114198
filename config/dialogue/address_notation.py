"""Reading a cursor address as a manual prints it, or from an example, and writing it back."""

import re

from robots.crt import CrtError
from robots.crt.describe import notation
from robots.crt.describe.notation import LikelyMistake

from .addressing import ENCODINGS, Addressing

EXAMPLE = 5, 10  # the row and the column that an example moves to, counted from 1
HOW_TO_TYPE = (
    "Write ROW and COL where the numbers go, as in ESC Y row+32 col+32 or ESC [ row ; col H. "
    "You may add DECIMAL, 3 DIGITS, or FROM 0 or FROM 1 for how they are counted. "
    "Or give what moves to row 5, column 10, where the top left is row 1, column 1."
)
_USUAL_OFFSETS = (32, 64, 96)  # for the top left, in binary
_HP_LEAD_IN = b"\x1b&a"  # Its digits are counted from 0 (terminfo's hp2621), and most from 1.
_OFFSET = r"0x[0-9a-f]{1,2}|\$[0-9a-f]{2}|[0-9][0-9a-f]h|[0-9][a-f]\b|[0-9]{1,3}|'.'|space|sp"
# The ways to write the row or the column, the least ambiguous first: Y and R may also be codes.
_PLACEHOLDERS = (
    r"{words}|(?<![a-z^\\-])p[{letters}](?!ow|ol|ine)",
    r"(?-i:(?P<run>[{letters}])(?P=run)(?P=run)?)|\b(?P<capital>[{letters}])(?P=capital){{1,2}}\b",
    r"(?<=[<({{+])[{letters}]\b|\b[{letters}](?= ?\+)",
    r"(?<![a-z^\\-])(?-i:[{letters}](?![a-z]))|(?-i:[{letters}](?=[rlycx]?$))",
    r"(?<![a-z^\\-])[{letters}](?![a-z])",
)
_REMARK = re.compile(
    rf"""[\s,;(]+ (?: (?:in\s)? (?P<encoding> binary | decimal | (?:2|3|two|three)[-\s]?digit) s?
                    | (?:counted\s)? from\s (?P<origin>[01])
                    | (?:each\s?\+|plus|offsets?(?:\sof)?) \s? (?P<offset>{_OFFSET}) ) \)? $""",
    re.IGNORECASE | re.VERBOSE,
)


def _placeholder(text: str, words: str, letters: str) -> re.Match[str] | None:
    """The last of the least ambiguous placeholders, with its brackets and its offset."""
    for form in _PLACEHOLDERS:
        name = form.format(words=words, letters=letters)
        pattern = (
            rf"(?P<open>[<({{] ?)?(?:(?<![\w+])(?P<before>{_OFFSET}) ?\+ ?)?(?P<name>{name})"
            rf"(?:(?P<closed>[>)}}])? ?\+ ?(?P<after>{_OFFSET}))?"
            r"(?(open)(?(closed)| ?[>)}]))"  # A bracket that is not closed is part of the code.
        )
        if found := list(re.finditer(pattern, text, re.IGNORECASE)):
            return found[-1]
    return None


def _take_apart(text: str) -> tuple[list[str], list[re.Match[str]], dict[str, str]]:
    """The fixed parts, any placeholders of the row and the column, and the remarks at the end."""
    remarks: dict[str, str] = {}
    while remark := _REMARK.search(text):
        remarks |= {kind: value for kind, value in remark.groupdict().items() if value}
        text = text[: remark.start()]
    text = re.sub(r"Pn(.*)Pn", r"Pr\1Pc", text, flags=re.IGNORECASE)  # as ECMA-48 prints it
    row, column = _placeholder(text, "row|line", "rly"), _placeholder(text, "column|col", "cx")
    if not (row and column):
        return [text], [], remarks
    first, second = sorted((row, column), key=re.Match.start)
    fixed = [text[: first.start()], text[first.end() : second.start()], text[second.end() :]]
    if not fixed[2].strip():  # With no terminator, a comma is only the manual's punctuation.
        fixed[:2] = (re.sub(r"(^|(?<=\S)),\s*$", "", part) for part in fixed[:2])
    return [part.strip() for part in fixed], [row, column], remarks


def read_address(text: str) -> Addressing:
    """The addressing that `text` stands for. What it leaves unsaid is taken to be the usual."""
    if example := _decimal_example(text):
        return example
    fixed, numbers, remarks = _take_apart(text)
    if not numbers:
        return _binary_example(notation.parse(fixed[0]))
    lead_in, separator, terminator = map(notation.parse, fixed)
    if not lead_in:
        raise CrtError("Begin with the code that comes before the numbers, such as ESC Y")
    typed = [each["before"] or each["after"] or remarks.get("offset") for each in numbers]
    added = [notation.parse_offset(each) if each else None for each in typed]
    row, column = (each["name"].lower() for each in numbers)
    encoding = remarks.get("encoding", "").lower().replace("two", "2").replace("three", "3")
    if not encoding and len(set(row)) == 1 < len(row) == len(column):  # as in rrr ccc
        encoding = str(len(row))
    if encoding[:1].isdecimal():
        encoding = f"{encoding[0]}-digit"
    encoding = encoding or ("decimal" if separator and (added[0] or 0) < 2 else "binary")

    def for_top_left(offset: int | None) -> int:
        if "origin" in remarks:
            return (offset or 0) + int(remarks["origin"])
        if offset is not None:  # A manual that adds 31 counts from 1.
            return offset + (offset + 1 in _USUAL_OFFSETS)
        return 32 if encoding == "binary" else 0 if lead_in == _HP_LEAD_IN else 1

    row_first = numbers[0].start() < numbers[1].start()
    return Addressing(
        lead_in, row_first, encoding, separator, terminator, *map(for_top_left, added)
    )


def _binary_example(data: bytes) -> Addressing:
    row, column = EXAMPLE
    for end in range(len(data), 2, -1):
        first, second = data[end - 2 : end]
        if abs(first - second) == column - row and (offset := min(first, second) - row + 1) >= 0:
            offset -= offset - 1 in _USUAL_OFFSETS  # The example was counted from 0.
            lead_in, terminator = data[: end - 2], data[end:]
            return Addressing(lead_in, first < second, "binary", b"", terminator, offset, offset)
    raise CrtError(f"That has no row and column in it. {HOW_TO_TYPE}")


def _decimal_example(text: str) -> Addressing | None:
    if not text[:1].isdecimal():  # After a name such as ESC, 10 means two digits and not a code.
        text = re.sub(r'(?<![\d"])((?:0*(?:4|5|9|10)){1,2})(?![\dh])', r'"\1"', text)
    try:
        data = notation.parse(text)
    except CrtError:
        return None
    for encoding in ("3-digit", "2-digit", "decimal"):
        for origin, step in ((1, 1), (1, -1), (0, 1), (0, -1)):
            first, second = (ENCODINGS[encoding] % (n - 1 + origin) for n in EXAMPLE[::step])
            between = rb"\D+" if encoding == "decimal" else rb"\D*"
            pattern = rb"(.*\D)%s(%s)%s(\D*)" % (first, between, second)
            if parts := re.fullmatch(pattern, data, re.DOTALL):
                return Addressing(parts[1], step == 1, encoding, parts[2], parts[3], origin, origin)
    return None


def write_address(address: Addressing) -> str:
    """The addressing as a manual would print it, in a form that `read_address` reads back."""
    offsets = address.row_offset, address.column_offset
    numbers = f"row+{offsets[0]}", f"col+{offsets[1]}"
    first, second = numbers if address.row_first else numbers[::-1]
    fixed = address.lead_in, address.separator, address.terminator
    lead_in, separator, terminator = map(notation.format_sequence, fixed)
    encoding = "" if address.encoding == "binary" and not separator else address.encoding
    origin = "from 0" if any(offset + 1 in _USUAL_OFFSETS for offset in offsets) else ""
    return " ".join(filter(None, (lead_in, first, separator, second, terminator, encoding, origin)))


def address_mistake(text: str) -> LikelyMistake | None:
    """Recognise a slip in the lead-in, or in the offsets."""
    if "%p" in text or _decimal_example(text):
        return None
    fixed, numbers, remarks = _take_apart(text)
    if mistake := notation.sequence_mistake(fixed[0]):
        meant = mistake.meant and text.replace(fixed[0], mistake.meant, 1)
        return mistake._replace(meant=meant)
    for offset in (each["before"] or each["after"] or remarks.get("offset") for each in numbers):
        if offset and (mistake := notation.offset_mistake(offset)):
            meant = re.sub(rf"(?<!\d){offset}(?![\dh])", mistake.meant, text[len(fixed[0]) :])
            return mistake._replace(meant=fixed[0] + meant)
    return None
