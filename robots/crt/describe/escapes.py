"""Terminfo's way of writing bytes as text: \\E, ^Z, \\r, \\177."""

import re
from collections.abc import Mapping

from ..errors import CrtError

_LETTERS = {
    "E": 27, "e": 27, "n": 10, "l": 10, "r": 13, "t": 9, "b": 8, "f": 12, "a": 7, "s": 32,
    "^": 94, "\\": 92, ",": 44, ":": 58,
}  # fmt: skip
_SPELLINGS = {27: r"\E", 10: r"\n", 13: r"\r", 92: "\\\\", 94: r"\^"}
# "%^" is the exclusive-or operator, so its caret starts no control character.
_PIECE = re.compile(r"%%|%\^|\\[0-7]{1,3}|\\x[0-9a-fA-F]{2}|[\\^].?|.", re.DOTALL)


def unescape(text: str) -> bytes:
    """The bytes that `text` stands for."""
    return b"".join(_decode(piece) for piece in _PIECE.findall(text))


def _decode(piece: str) -> bytes:
    if not piece.isascii():
        raise CrtError(f"{piece!r} is not ASCII; write a byte above 127 in octal, as \\233")
    lead, rest = piece[0], piece[1:]
    if lead == "^" and " " < rest <= "~":
        return bytes([127 if rest == "?" else ord(rest) & 31])
    if lead == "^":
        raise CrtError("^ needs a letter after it; a caret itself is \\^")
    if lead != "\\":
        return piece.encode()
    if rest in _LETTERS:
        return bytes([_LETTERS[rest]])
    if len(rest) == 3 and rest[0] == "x":
        return bytes.fromhex(rest[1:])
    if rest and rest[0] in "01234567" and int(rest, 8) < 256:
        return bytes([int(rest, 8)])
    raise CrtError(f"{piece} is no escape; use \\E, ^X, \\r, \\n, \\\\ or octal such as \\032")


def escape(data: bytes, special: Mapping[str, str] | None = None) -> str:
    """The text that `unescape` turns into `data`. `special` respells printable characters."""
    text = ""
    after_percent = False
    for byte in data:
        if special and chr(byte) in special:
            text += special[chr(byte)]
        elif byte == ord("^") and after_percent:
            text += "^"
        elif byte in _SPELLINGS:
            text += _SPELLINGS[byte]
        elif 32 <= byte < 127:
            text += chr(byte)
        elif 0 < byte < 27 and not text.endswith("%"):  # tic takes even %%^ for the operator.
            text += "^" + chr(byte + 64)
        else:
            text += f"\\{byte:03o}"
        after_percent = byte == ord("%") and not after_percent
    return text
