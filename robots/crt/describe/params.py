"""Terminfo's % parameter language and its $<..> delays, compiled once per string."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..errors import CrtError

MAX_DELAY_MS = 5000
MAX_TOTAL_DELAY_MS = 60_000
MAX_STRING = 1024
MAX_FIELD_WIDTH = 99

DELAY = re.compile(rb"\$<(\d+(?:\.\d*)?|\.\d+)([*/]{0,2})>")
# ANSI's cursor address. It is expanded so often that Template has a fast path for it.
_DECIMAL_PAIR = re.compile(rb"([^%$]*)%i%p1%d([^%$]*)%p2%d([^%$]*)")
_TEXT = re.compile(rb".[^%$]*", re.DOTALL)  # up to what may start an operation or a delay
_TOKEN = re.compile(
    rb"""%(?: p(?P<param>[1-9]) | P(?P<store>[a-zA-Z]) | g(?P<load>[a-zA-Z])
          | '(?P<char>.)' | \{(?P<number>\d{1,9})\}
          | (?P<format>(?::[-\#\ ]*|[\#\ ]*)\d{0,9}(?:\.\d{1,9})?[doxX])
          | (?P<simple>[-+*/m&|^=<>AO!~ic%?te;]) )""",
    re.VERBOSE | re.DOTALL,
)


def _divide(a: int, b: int) -> int:
    return int(a / b) if b else 0


_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide,
    "m": lambda a, b: a - b * _divide(a, b) if b else 0,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "=": operator.eq, "<": operator.lt, ">": operator.gt,
    "A": lambda a, b: bool(a and b), "O": lambda a, b: bool(a or b),
}  # fmt: skip


class Delay(NamedTuple):
    """The time that a terminal needs after a string: terminfo's padding, written as $<5>."""

    milliseconds: float
    mandatory: bool = False  # needed even with flow control; terminfo marks this with /

    def __bytes__(self) -> bytes:
        # Fixed point, since terminfo would print a number with an exponent as text.
        number = (b"%.3f" % self.milliseconds).rstrip(b"0").rstrip(b".")
        return b"$<%s%s>" % (number, b"/" if self.mandatory else b"")


def split_delay(source: bytes) -> tuple[bytes, Delay]:
    """A string without the delay at its end, and that delay."""
    if last := re.search(DELAY.pattern + rb"\Z", source):
        return source[: last.start()], Delay(float(last[1]), b"/" in last[2])
    return source, Delay(0)


def _no_fill(delay: Delay) -> bytes:
    return b""


class Template:
    """A capability string, compiled so that it can be expanded as tparm would expand it.

    As in terminfo, % is an ordinary character in a string that takes no parameters.
    """

    def __init__(self, source: bytes, parameters: int = 0) -> None:
        if len(source) > MAX_STRING:
            raise CrtError(f"that is over the limit of {MAX_STRING} bytes")
        self._code: list[tuple[str, Any]] = []
        self._parameters = parameters
        at = 0
        while at < len(source):
            if delay := DELAY.match(source, at):
                if float(delay[1]) > MAX_DELAY_MS:
                    raise CrtError(f"a delay is over the limit of {MAX_DELAY_MS} ms")
                self._code.append(("delay", Delay(float(delay[1]), b"/" in delay[2])))
                at = delay.end()
            elif parameters and source[at] == ord("%"):
                at = self._compile_token(source, at)
            elif text := _TEXT.match(source, at):
                self._code.append(("text", text[0]))
                at = text.end()
        self.delay_ms: float = sum(arg.milliseconds for op, arg in self._code if op == "delay")
        if self.delay_ms > MAX_TOTAL_DELAY_MS:
            raise CrtError(f"its delays add up to over the limit of {MAX_TOTAL_DELAY_MS} ms")
        # A string converted from termcap has no %p, and expects its parameters on the stack.
        self._implicit_push = all(op != "param" for op, _ in self._code)
        self._link_jumps()
        self._decimal_pair = _DECIMAL_PAIR.fullmatch(source) if parameters == 2 else None

    def _compile_token(self, source: bytes, at: int) -> int:
        token = _TOKEN.match(source, at)
        if not token or not token.lastgroup:
            found = source[at : at + 3].decode("latin-1")
            raise CrtError(f"{found!r} is no % operation on numbers; a percent sign is %%")
        kind, text = token.lastgroup, token[token.lastgroup].decode("latin-1")
        if text == "%" and kind == "simple":
            self._code.append(("text", b"%"))
        elif kind == "simple":
            self._code.append((text, None))
        elif kind == "param":
            self._code.append((kind, int(text) - 1))
        elif kind in ("char", "number"):
            self._code.append(("push", ord(text) if kind == "char" else int(text)))
        elif kind == "format":
            if any(int(width) > MAX_FIELD_WIDTH for width in re.findall(r"\d+", text)):
                raise CrtError(f"%{text} is wider than the limit of {MAX_FIELD_WIDTH}")
            self._code.append((kind, b"%" + text.lstrip(":").encode()))
        else:
            self._code.append((kind, text))
        return token.end()

    def _link_jumps(self) -> None:
        """Store with each %t and %e the index that it jumps to. Without a %;, that is the end."""
        for start, (op, _) in enumerate(self._code):
            if op not in ("t", "e"):
                continue
            depth, end = 0, start + 1
            while end < len(self._code):
                other = self._code[end][0]
                if depth == 0 and (other == ";" or (op, other) == ("t", "e")):
                    break
                depth += (other == "?") - (other == ";")
                end += 1
            self._code[start] = (op, end + 1)

    def expand(self, *values: int, fill: Callable[[Delay], bytes] = _no_fill) -> bytes:
        """The bytes for these parameters. `fill` turns each delay into fill characters."""
        if (pair := self._decimal_pair) and len(values) == 2:
            return b"%b%d%b%d%b" % (pair[1], values[0] + 1, pair[2], values[1] + 1, pair[3])
        params = [*values, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        stack = params[: self._parameters][::-1] if self._implicit_push else []
        variables: dict[str, int] = {}
        incremented = False
        out = b""
        code, at = self._code, 0
        while at < len(code):
            op, arg = code[at]
            at += 1
            if op == "text":
                out += arg
            elif op == "param":
                stack.append(params[arg])
            elif op == "push":
                stack.append(arg)
            elif op == "load":
                stack.append(variables.get(arg, 0))
            elif op == "delay":
                out += fill(arg)
            elif op == "e":
                at = arg
            elif op == "i" and not incremented:
                incremented = True
                params[0] += 1
                params[1] += 1
                if self._implicit_push:
                    stack[:2] = params[: min(2, len(stack))]
            elif op not in "i?;":
                top = stack.pop() if stack else 0
                if op == "format":
                    out += arg % (top if arg.endswith(b"d") else top & 0xFFFFFFFF)
                elif op == "c":
                    # Like ncurses, send 0 with the top bit set: a NUL would be taken for padding.
                    out += bytes([top & 255 or 128])
                elif op == "t":
                    at = at if top else arg
                elif op == "store":
                    variables[arg] = top
                elif op in "!~":
                    stack.append(int(not top) if op == "!" else ~top)
                else:
                    result = _BINARY[op](stack.pop() if stack else 0, top)
                    stack.append((result + 2**31) % 2**32 - 2**31)
        return out
