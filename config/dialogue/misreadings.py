"""Answers that can be read as a sequence, but probably not as the one that was meant."""

import re
from typing import NamedTuple

from . import notation

_ROW, _COLUMN = "[rly]", "[cx]"
_PLACEHOLDERS = re.compile(
    rf"""(?<![a-z\\^]) (?: rows? | cols? | columns? | line | p[nrcls] ) (?![a-z]) .*
       | (?<=\S) [\s,]+ (?: {_ROW} [\s,;]* {_COLUMN} | {_COLUMN} [\s,;]* {_ROW} ) (?<!\bcr) $
       | (?<== ) (?: {_ROW} {_COLUMN} ) $
       | [<(] [rlycx] [>)] .*""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTROL = re.compile(
    r"\b(?:(?:ctrl|control|ctl|cntl|cntrl)[/_.:]?|c-|cntr?l[-+ ])([@-_a-z])\b", re.I
)
# Usual offsets in hex, which are unheard of in decimal.
_HEX_OFFSET = re.compile(r"20|21|30|40|60|80|[0-9][a-f]", re.IGNORECASE)


class Doubt(NamedTuple):
    warning: str
    meant: str = ""  # the answer as it should be typed, if that can be told


def offset_doubt(text: str) -> Doubt | None:
    if _HEX_OFFSET.fullmatch(text):
        code = int(text, 16)
        return Doubt(f"That looks like hex, which needs an h: {text}h is {code}.", f"{text}h")
    if re.fullmatch("0[1-7][0-7]", text):
        return Doubt(
            f"That looks like octal, which in decimal is {int(text, 8)}.", f"{int(text, 8):02}"
        )
    return None


def doubt(text: str) -> Doubt | None:
    """What was probably meant by an answer, if that is not how it reads."""
    if not text or text.lower() == "none" or re.search(r"""(["']).+\1""", text):
        return None
    words = re.split(r"[\s,]+", text)
    if _is_bare_hex(words):
        suffixed = " ".join(f"{code}h" for code in re.findall("..", "".join(words)))
        return Doubt(
            f"That looks like hex, which needs an h after each code: {suffixed}.", suffixed
        )
    if control := _CONTROL.search(text):
        letter = control[1].upper()
        return Doubt(
            f"{control[0]} is read as letters. The control code is CTRL-{letter} or ^{letter}.",
            _CONTROL.sub(lambda each: f"CTRL-{each[1].upper()}", text),
        )
    placeholder = _PLACEHOLDERS.search(text)
    if placeholder and notation.parse(text[: placeholder.start()]) != b"\x1b":
        return Doubt(
            f"{placeholder[0].strip(' ,')} seems to stand for numbers, but would be sent as "
            "letters. Give only the fixed part."
        )
    data = notation.parse(text)
    if len(data) > 1 and data.isascii() and data[:1].isalnum() and data.decode().isprintable():
        return Doubt("That has no control code in it, so the terminal would just print it.")
    return None


def _is_bare_hex(words: list[str]) -> bool:
    """Whether all are pairs of hex digits, and one can be no decimal code."""
    return all(re.fullmatch(r"([0-9a-f]{2})+", word, re.IGNORECASE) for word in words) and any(
        re.match(r"\d.*[a-f]", word, re.IGNORECASE) for word in words
    )
