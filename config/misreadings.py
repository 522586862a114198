"""Answers that can be read as a sequence, but probably not as the one that was meant."""

import re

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


def doubt(text: str) -> str:
    """What was probably meant by an answer, if that is not how it reads."""
    if not text or text.lower() == "none" or re.search(r"""(["']).+\1""", text):
        return ""
    words = re.split(r"[\s,]+", text)
    if _is_bare_hex(words):
        suffixed = " ".join(f"{code}h" for code in re.findall("..", "".join(words)))
        return f"That looks like hex, which needs an h after each code: {suffixed}."
    if control := _CONTROL.search(text):
        letter = control[1].upper()
        return f"{control[0]} is read as letters. The control code is CTRL-{letter} or ^{letter}."
    placeholder = _PLACEHOLDERS.search(text)
    if placeholder and notation.parse(text[: placeholder.start()]) != b"\x1b":
        return (
            f"{placeholder[0].strip(' ,')} seems to stand for numbers, but would be sent as "
            "letters. Give only the fixed part."
        )
    data = notation.parse(text)
    if len(data) > 1 and data.isascii() and data[:1].isalnum() and data.decode().isprintable():
        return "That has no control code in it, so the terminal would just print it."
    return ""


def _is_bare_hex(words: list[str]) -> bool:
    """Whether all are pairs of hex digits, and one can be no decimal code."""
    return all(re.fullmatch(r"([0-9a-f]{2})+", word, re.IGNORECASE) for word in words) and any(
        re.match(r"\d.*[a-f]", word, re.IGNORECASE) for word in words
    )
