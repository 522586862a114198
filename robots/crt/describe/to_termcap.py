"""terminfo's names and strings in termcap's terms, as termcap(5) and terminfo(5) pair them."""

import re

from .needed import TERMCAP_NAMES
from .params import DELAY, Delay, Template

CODES = TERMCAP_NAMES | {
    "pairs": "pa", "op": "op", "kcuu1": "ku", "kcud1": "kd", "kcub1": "kl", "kcuf1": "kr",
    "khome": "kh", "kend": "@7", "kpp": "kP", "knp": "kN", "kent": "@8",
    "kich1": "kI", "kdch1": "kD", "kcbt": "kB",
    **{f"kf{number}": f"k{digit}" for number, digit in enumerate("123456789;", 1)},
    **{f"kf{number}": f"F{digit}" for number, digit in enumerate("123456789A", 11)},
}  # fmt: skip
# Readers of termcap assume these unless they are cancelled.
ASSUMED = ("cr", "do", "sf", "bl", "ta", "nw", "kb", "kd", "kl")

_CONSTANT = rb"(?:%\{\d+\}|%'.')"
_PIECE = re.compile(
    rb"""%p(?P<parameter>[12])
         (?: %p(?P=parameter) %\? (?P<above>C) %> %t (?P<jump>C) %\+ %; )?
         (?: (?P<offset>C) %\+ )?
         %(?P<form>c|d|02d|03d)
       | (?P<increment>%i) | (?P<text>%%|[^%])""".replace(b"C", _CONSTANT),
    re.VERBOSE | re.DOTALL,
)
_DECIMAL = {b"d": b"%d", b"02d": b"%2", b"03d": b"%3"}


def total_delay(source: bytes) -> bytes:
    """The number that goes before a string. Termcap has one delay, and keeps it afterwards."""
    milliseconds = sum(float(delay[1]) for delay in DELAY.finditer(source))
    return bytes(Delay(max(round(milliseconds, 1), 0.1)))[2:-1] if milliseconds else b""


def percent_codes(source: bytes) -> bytes | None:
    """A string that takes parameters, in termcap's % codes; None if they cannot say it."""
    pieces = list(_PIECE.finditer(source))
    if b"".join(piece[0] for piece in pieces) != source:
        return None
    terms = [piece for piece in pieces if piece["parameter"]]
    order = b"".join(term["parameter"] for term in terms)
    increments = [piece.start() for piece in pieces if piece["increment"]]
    if order not in (b"1", b"12", b"21") or any(at > terms[0].start() for at in increments):
        return None
    # Only a character can have an offset of its own. For numbers, %i adds one to both.
    added = bool(increments)
    offsets = {_value(term["offset"]) + added for term in terms if term["form"] != b"c"}
    if offsets not in (set(), {0}, {1}):
        return None
    shared = offsets.pop() if offsets else 0
    codes = b""
    for piece in pieces:
        if piece is terms[0]:
            codes += b"%r" * (order == b"21") + b"%i" * shared
        code = _term(piece, added - shared) if piece["parameter"] else piece["text"] or b""
        if code is None:
            return None
        codes += code
    return codes


def _term(term: re.Match[bytes], added: int) -> bytes | None:
    """`added` is how much more terminfo has added to the parameter than termcap has."""
    code, offset = b"", _value(term["offset"]) + added
    if term["above"]:
        limits = _value(term["above"]) - added, _value(term["jump"])
        if not all(0 < each < 128 for each in limits):
            return None
        code = b"%>" + bytes(limits)
    if term["form"] != b"c":
        return code + _DECIMAL[term["form"]]
    if not 0 <= offset < 128:
        return None
    return code + (b"%+" + bytes([offset]) if offset else b"%.")


def _value(constant: bytes | None) -> int:
    return int(Template(constant + b"%d", 1).expand()) if constant else 0
