"""Control sequences as terminal manuals print them: ESC =, <ESC>Y, ^Z, CTRL-Z, 1Bh, 27."""

import re

from robots.crt import CrtError
from robots.crt.describe.description import MAX_STRING
from robots.crt.describe.escapes import unescape

_CONTROLS = [
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS", "HT", "LF", "VT", "FF", "CR",
    "SO", "SI", "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC",
    "FS", "GS", "RS", "US", "SP",
]  # fmt: skip
_CODES = {name: code for code, name in enumerate(_CONTROLS)} | {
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
        # After a typed "ESC [", manuals mean digits: ESC [ 20 h.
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


def spell(data: bytes) -> str:
    """The bytes by name, in a form that `parse` reads back."""
    names = {126: "TILDE", 127: "DEL", 34: "22h", 39: "27h", 44: '","'}
    return " ".join(
        _CONTROLS[byte]
        if byte <= 32
        else names.get(byte, chr(byte) if byte < 127 else f"{byte:02X}h")
        for byte in data
    )


def echo(data: bytes) -> str:
    """The bytes by name and by code, so that a misreading shows even in capitals."""
    return f"{spell(data)}  (hex {data.hex(' ').upper()})" if data else "nothing"


def parse_offset(text: str) -> int:
    """A number, which a manual may give in hex or as the character with that code."""
    data = bytes([int(text)]) if re.fullmatch("[0-9]", text) else parse(text)
    if len(data) != 1:
        raise CrtError("give a number from 0 to 255, such as 32 or 20h")
    return data[0]
