"""Control sequences as terminal manuals print them: ESC =, <ESC>Y, ^Z, CTRL-Z, 1Bh, 27.

This module parses and formats that notation, and recognises the usual mistakes in it.
"""

import re
from typing import NamedTuple

from ..errors import CrtError
from .escapes import unescape
from .params import MAX_STRING

HOW_TO_TYPE = (
    "Type a sequence as the manual prints it: ESC =, <ESC>Y, \\E, ^Z, CTRL-Z, 1Bh, 0x1B or 27. "
    "One digit is that character; two or more are a decimal code. Quotes keep text as it is. "
    "With no lower case, give small letters as codes. NONE removes it."
)
_CONTROL_NAMES = [
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS", "HT", "LF", "VT", "FF", "CR",
    "SO", "SI", "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC",
    "FS", "GS", "RS", "US", "SP",
]  # fmt: skip
_CODES = {name: code for code, name in enumerate(_CONTROL_NAMES)} | {
    "ESCAPE": 27, "SPACE": 32, "DEL": 127, "RUBOUT": 127, "TAB": 9, "NULL": 0, "TILDE": 126,
    "RETURN": 13, "XON": 17, "XOFF": 19,
}  # fmt: skip
_NAMES = "|".join(sorted(_CODES, key=len, reverse=True))
_END = r"(?=[\s,]|$)"
_PIECE = re.compile(
    rf"""(?P<gap>\s+|(?<=\w),(?=\s|\w\w))
      | "(?P<quoted>[^"]+)" | '(?P<ticked>[^']+)'
      | <(?P<bracketed>{_NAMES})>
      | <?(?:ctrl|control|ctl)[-+ ](?P<control>[@-_a-z])>?
      | (?P<escaped>\\[0-7]{{1,3}}|\\x[0-9a-f]{{2}}|\\\S|\^\S)
      | (?<![^\s,])(?:
            (?:0x|\$|&h|\#\$)(?P<hex>[0-9a-f]{{1,2}}) | (?P<suffixed>0?[0-9a-f]{{2}})h
          | (?P<decimal>\d{{2,}}) | (?:\#|chr\$?\()(?P<marked>\d+)\)? | (?P<name>{_NAMES})
        ){_END}
      | (?P<glued>escape|esc)(?:-(?=\S))?
      | (?P<literal>.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_OPEN_CSI = re.compile(rb"\x1b\[[0-?]*\Z")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")

# Manuals write the row and the column as letters or words, as in ESC = r c.
_ROW, _COLUMN = "[rly]", "[cx]"
_PLACEHOLDERS = re.compile(
    rf"""(?<![a-z\\^]) (?: rows? | cols? | columns? | line | p[nrcls] ) (?![a-z]) .*
       | (?<=\S) [\s,]+ (?: {_ROW} [\s,;]* {_COLUMN} | {_COLUMN} [\s,;]* {_ROW} ) (?<!\bcr) $
       | (?<== ) (?: {_ROW} {_COLUMN} ) $
       | [<(] [rlycx] [>)] .*""",
    re.IGNORECASE | re.VERBOSE,
)
_MISSPELT_CONTROL = re.compile(
    r"\b(?:(?:ctrl|control|ctl|cntl|cntrl)[/_.:]?|c-|cntr?l[-+ ])([@-_a-z])\b", re.I
)
_WORD = re.compile(r"[a-z]{3,}(?:-[a-z]{2,})?", re.IGNORECASE)
# Usual offsets in hex, which are unheard of in decimal.
_HEX_OFFSET = re.compile(r"20|21|30|40|60|80|[0-9][a-f]", re.IGNORECASE)


def parse(text: str) -> bytes:
    """The bytes that `text` stands for. One digit is that character; more are a decimal code."""
    if len(text) > MAX_STRING * 8:
        raise CrtError(f"that is over the limit of {MAX_STRING} bytes")
    text = text.translate(_STRAIGHT_QUOTES)
    if not text.isascii():
        raise CrtError("use only ASCII; give any other byte as a code, such as 9Bh")
    data = b""
    bracket_typed = False
    for piece in _PIECE.finditer(text):
        kind = piece.lastgroup or "gap"
        # After a literal "ESC [", manuals mean digits and not a code, as in ESC [ 20 h.
        digits_meant = (
            bracket_typed and _OPEN_CSI.search(data) and re.fullmatch(r"\d+[hH]?", piece[0])
        )
        data += piece[0].encode() if digits_meant else _decode(kind, piece[kind])
        if kind != "gap" and data.endswith(b"\x1b["):
            bracket_typed = kind == "literal"
        if len(data) > MAX_STRING:
            raise CrtError(f"that is over the limit of {MAX_STRING} bytes")
    return data


def _decode(kind: str, text: str) -> bytes:
    if kind == "gap":
        return b""
    if kind in ("quoted", "ticked", "literal"):
        return text.encode()
    if kind == "escaped":
        return unescape(text)
    if kind == "control":
        return bytes([ord(text) & 31])
    if kind in ("bracketed", "name", "glued"):
        return bytes([_CODES[text.upper()]])
    code = int(text[:9], 16 if kind in ("hex", "suffixed") else 10)
    if code > 255:
        raise CrtError(f'{text[:9]} is no character code (0 to 255); put digits in quotes, as "12"')
    return bytes([code])


def format_sequence(data: bytes) -> str:
    """The bytes by name, in a form that `parse` reads back."""
    names = dict(enumerate(_CONTROL_NAMES)) | {126: "TILDE", 127: "DEL", 44: '","'}
    words = []
    for index, byte in enumerate(data):
        # After ESC [, a code written as 22h would be read back as three characters.
        code = f"0x{byte:02X}" if _OPEN_CSI.search(data, 0, index) else f"{byte:02X}h"
        is_plain = byte < 127 and byte not in b"\"'"
        words.append(names.get(byte, chr(byte) if is_plain else code))
    return " ".join(words)


def format_with_codes(data: bytes) -> str:
    """The bytes by name and by code, so that a mistake shows even in capitals."""
    return f"{format_sequence(data)}  (hex {data.hex(' ').upper()})" if data else "nothing"


def parse_offset(text: str) -> int:
    """A number, which a manual may give in hex or as the character with that code."""
    data = bytes([int(text)]) if re.fullmatch("[0-9]", text) else parse(text)
    if len(data) != 1:
        raise CrtError("give a number from 0 to 255, such as 32 or 20h")
    return data[0]


class LikelyMistake(NamedTuple):
    """A warning that an answer parses, but probably not as the user meant it."""

    warning: str
    meant: str = ""  # the answer as it should be typed, if that can be told


def offset_mistake(text: str) -> LikelyMistake | None:
    """Recognise an offset in hex or octal, which would be read as decimal."""
    if _HEX_OFFSET.fullmatch(text):
        code = int(text, 16)
        return LikelyMistake(
            f"That looks like hex, which needs an h: {text}h is {code}.", f"{text}h"
        )
    if re.fullmatch("0[1-7][0-7]", text):
        code = int(text, 8)
        return LikelyMistake(f"That looks like octal, which in decimal is {code}.", f"{code:02}")
    return None


def sequence_mistake(text: str) -> LikelyMistake | None:
    """Recognise bare hex, a misspelt control key, placeholders, a word, or no control code."""
    if not text or text.lower() == "none" or re.search(r"""(["']).+\1""", text):
        return None
    words = re.split(r"[\s,]+", text)
    if _is_bare_hex(words):
        suffixed = " ".join(f"{code}h" for code in re.findall("..", "".join(words)))
        return LikelyMistake(
            f"That looks like hex, which needs an h after each code: {suffixed}.", suffixed
        )
    if control := _MISSPELT_CONTROL.search(text):
        letter = control[1].upper()
        return LikelyMistake(
            f"{control[0]} is read as letters. The control code is CTRL-{letter} or ^{letter}.",
            _MISSPELT_CONTROL.sub(lambda each: f"CTRL-{each[1].upper()}", text),
        )
    placeholder = _PLACEHOLDERS.search(text)
    if placeholder and parse(text[: placeholder.start()]) != b"\x1b":
        return LikelyMistake(
            f"{placeholder[0].strip(' ,')} seems to stand for numbers, but would be sent as "
            "letters. Give only the fixed part."
        )
    as_letters = "".join(piece["literal"] or " " for piece in _PIECE.finditer(text))
    if word := _WORD.search(as_letters):
        return LikelyMistake(
            f"{word[0]} looks like a word from the manual, but would be sent as letters. "
            "Give the code that it stands for.",
            text.replace(word[0], "ESC [") if word[0].upper() == "CSI" else "",
        )
    data = parse(text)
    if len(data) > 1 and data.isascii() and data[:1].isalnum() and data.decode().isprintable():
        return LikelyMistake("That has no control code in it, so the terminal would just print it.")
    return None


def _is_bare_hex(words: list[str]) -> bool:
    """Whether every word is pairs of hex digits, and at least one cannot be decimal."""
    return all(re.fullmatch(r"([0-9a-f]{2})+", word, re.IGNORECASE) for word in words) and any(
        re.match(r"\d.*[a-f]", word, re.IGNORECASE) for word in words
    )
