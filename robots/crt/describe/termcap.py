"""Translating capability names and % codes between termcap and terminfo, in both directions.

We translate termcap's % codes ourselves because tic gets %2, %3, %>, %B and %D wrong. Their
meanings are those of tgoto in 4.4BSD (lib/libterm/tgoto.c, 8.1). The names are paired as in
termcap(5) and terminfo(5).
"""

import re

from ..errors import CrtError
from .capabilities import OUTPUT
from .escapes import unescape
from .params import DELAY, MAX_STRING, Delay, Template

# The capabilities that a description is made from, as terminfo=termcap.
_PAIRS = """
    cup=cm clear=cl home=ho cr=cr cuu1=up cud1=do cub1=le cuf1=nd cuu=UP cud=DO cub=LE cuf=RI
    vpa=cv hpa=ch el=ce ed=cd ech=ec ind=sf ri=sr indn=SF rin=SR csr=cs il1=al il=AL dl1=dl dl=DL
    ich1=ic ich=IC smir=im rmir=ei dch1=dc dch=DC smdc=dm ip=ip nel=nw bel=bl pad=pc
    is1=i1 is2=is is3=i3 smcup=ti rmcup=te smkx=ks rmkx=ke civis=vi cnorm=ve
    smso=so rmso=se smul=us rmul=ue bold=md dim=mh blink=mb rev=mr sgr0=me setaf=AF setab=AB
    smacs=as rmacs=ae enacs=eA acsc=ac cols=co lines=li colors=Co xmc=sg
    am=am xenl=xn msgr=ms hz=hz hc=hc os=os eo=eo xhp=xs xt=xt da=da db=db ndscr=ND in=in
    OTns=ns OTNL=NL AX=AX U8=U8 xon=xo nxon=nx npc=NP RB=RB sitm=ZH
"""
TERMCAP_NAMES = dict(pair.split("=") for pair in _PAIRS.split())
TERMCAP_WITH_PARAMETERS = {
    TERMCAP_NAMES[each.terminfo] for each in OUTPUT.values() if each.terminfo and each.parameters
}
# Obsolete termcap capabilities, from which tic derives some of those above.
_OBSOLETE = ("bs", "bc", "nl", "nc", "xr", "dB", "dC", "dN", "i2", "ug")
_ONLY_IN_TERMINFO = ("smxx", "Ss", "Cs", "Cr", "use")
_TERMCAP_KEY = re.compile(r"[kKF@%&*!#].")
_LONG_NAME = re.compile(r"\w{7,}|\w+_\w+")  # tic also takes `columns` for `cols`
# The termcap name of each capability that can be exported.
CODES = TERMCAP_NAMES | {
    "ritm": "ZR",
    "pairs": "pa", "op": "op", "kcuu1": "ku", "kcud1": "kd", "kcub1": "kl", "kcuf1": "kr",
    "khome": "kh", "kend": "@7", "kpp": "kP", "knp": "kN", "kent": "@8",
    "kich1": "kI", "kdch1": "kD", "kcbt": "kB",
    **{f"kf{number}": f"k{digit}" for number, digit in enumerate("123456789;", 1)},
    **{f"kf{number}": f"F{digit}" for number, digit in enumerate("123456789A", 11)},
}  # fmt: skip
# Programs that read termcap assume defaults for these unless they are cancelled.
ASSUMED = ("cr", "do", "sf", "bl", "ta", "nw", "kb", "kd", "kl")

_CONSTANT = rb"(?:%\{\d+\}|%'.')"
_TERMINFO_PIECE = re.compile(
    rb"""%p(?P<parameter>[12])
         (?: %p(?P=parameter) %\? (?P<above>C) %> %t (?P<jump>C) %\+ %; )?
         (?: (?P<offset>C) %\+ )?
         %(?P<form>c|d|02d|03d)
       | (?P<increment>%i) | (?P<text>%%|[^%])""".replace(b"C", _CONSTANT),
    re.VERBOSE | re.DOTALL,
)
_DECIMAL = {b"d": b"%d", b"02d": b"%2", b"03d": b"%3"}

_PADDING = re.compile(r"(\d+(?:\.\d*)?|\.\d+)\*?")
_CHARACTER = re.compile(r"\\[0-7]{1,3}|[\\^].?|.", re.DOTALL)
_TERMCAP_PIECE = re.compile(rb"%>..|%\+.|%0[23]|%.?|[^%]+", re.DOTALL)
_FORMATS = {
    b"%d": b"%d", b"%.": b"%c",
    b"%2": b"%02d", b"%02": b"%02d", b"%3": b"%03d", b"%03": b"%03d",
}  # fmt: skip
_PARAMETERS = (b"%p1", b"%p2")


def is_needed(name: str, termcap: bool) -> bool:
    """Whether a description is made from this capability, named as in termcap or terminfo."""
    if termcap:
        return name in (*TERMCAP_NAMES.values(), *_OBSOLETE, "tc") or bool(_TERMCAP_KEY.match(name))
    is_listed = name in (*TERMCAP_NAMES, *_ONLY_IN_TERMINFO)
    return is_listed or name.startswith("k") or bool(_LONG_NAME.match(name))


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
    for piece in _TERMCAP_PIECE.findall(data):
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


def total_delay(source: bytes) -> bytes:
    """The sum of a string's delays. Termcap writes it before the string, and waits afterwards."""
    milliseconds = sum(float(delay[1]) for delay in DELAY.finditer(source))
    return bytes(Delay(max(round(milliseconds, 1), 0.1)))[2:-1] if milliseconds else b""


def percent_codes(source: bytes) -> bytes | None:
    """A string that takes parameters, in termcap's % codes; None if they cannot say it."""
    pieces = list(_TERMINFO_PIECE.finditer(source))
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
            codes += (b"%r" if order == b"21" else b"") + b"%i" * shared
        code = _term(piece, added - shared) if piece["parameter"] else piece["text"] or b""
        if code is None:
            return None
        codes += code
    return codes


def _term(term: re.Match[bytes], added: int) -> bytes | None:
    """Termcap's codes for sending one parameter, or None if there are none.

    `added` is 1 if terminfo's string increments its parameters with %i and termcap's does not.
    """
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
