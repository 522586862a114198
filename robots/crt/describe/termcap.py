"""Termcap's % codes -> terminfo's, since tic gets %2, %3, %>, %B and %D wrong.

The meanings are those of tgoto in 4.4BSD (lib/libterm/tgoto.c, 8.1).
"""

import re

from ..errors import CrtError
from .escapes import unescape
from .params import MAX_STRING

_PADDING = re.compile(r"(\d+(?:\.\d*)?|\.\d+)\*?")
_CHARACTER = re.compile(r"\\[0-7]{1,3}|[\\^].?|.", re.DOTALL)
_PIECE = re.compile(rb"%>..|%\+.|%0[23]|%.?|[^%]+", re.DOTALL)
_FORMATS = {
    b"%d": b"%d", b"%.": b"%c",
    b"%2": b"%02d", b"%02": b"%02d", b"%3": b"%03d", b"%03": b"%03d",
}  # fmt: skip
_PARAMETERS = (b"%p1", b"%p2")


def translate(text: str) -> bytes:
    """Terminfo's string for a termcap string with parameters, as it stands in the source."""
    padding = _PADDING.match(text)
    delay = f"$<{padding[0]}>".encode() if padding else b""
    data = b"".join(
        unescape(each) if each.isascii() else each.encode("latin-1", errors="replace")
        for each in _CHARACTER.findall(text, padding.end() if padding else 0)
    )
    # Late termcap files hold some strings in terminfo's own language.
    if not re.search(rb"%p[12]", data):
        data = _translate_codes(data)
    return data.replace(b"\0", b"\x80") + delay  # As ncurses sends a NUL.


def _translate_codes(data: bytes) -> bytes:
    out = b""
    # Each of these is terminfo code that pushes a number. `value` is the next to be sent.
    parameters, turn = list(_PARAMETERS), 0
    value, incremented = parameters[turn], False
    for piece in _PIECE.findall(data):
        if piece == b"%%" or not piece.startswith(b"%"):
            out += piece
        elif piece in _FORMATS or (piece.startswith(b"%+") and piece[2:]):
            out += value + (_FORMATS.get(piece) or b"%%{%d}%%+%%c" % piece[2])
            turn = 1 - turn
            value = parameters[turn]
        elif piece == b"%r":
            turn = 1
            value = parameters[turn]
        elif piece == b"%n":
            parameters = [each + b"%{96}%^" for each in parameters]
            value = parameters[turn]
        elif piece == b"%i" and value in _PARAMETERS and not incremented:
            out += piece  # Terminfo's %i works only once, and only before any arithmetic.
            incremented = True
        elif piece == b"%i":
            value, *parameters = (each + b"%{1}%+" for each in (value, *parameters))
        else:
            value += _adjustment(piece)
        if len(out) + len(value) > MAX_STRING:
            raise CrtError(f"that is over the limit of {MAX_STRING} bytes")
    return out


def _adjustment(code: bytes) -> bytes:
    """Terminfo code that changes the number on top of the stack as `code` does."""
    twice = b"%Pa%ga%ga"
    if code.startswith(b"%>") and code[2:]:
        return twice + b"%%{%d}%%>%%{%d}%%*%%+" % (code[2], code[3])
    if code == b"%B":
        return twice + b"%{10}%/%{6}%*%+"
    if code == b"%D":
        return twice + b"%{16}%m%{2}%*%-"
    raise CrtError(f"{code.decode('latin-1')!r} is no % code of termcap")
