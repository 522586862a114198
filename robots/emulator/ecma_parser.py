"""Splitting text into ECMA-48's controls and sequences, as DEC's terminals do.

CAN, SUB and ESC end any sequence, and other controls act in the middle of one. Whatever is being
collected is cut off at a fixed length, so no input can make this grow.
"""

import re
from collections.abc import Callable
from typing import Protocol

ESC = "\x1b"
_CANCELS = "\x18\x1a"
_LONGEST = 256
_STRING_OPENERS = "]PX^_"
# Whole pieces, which spare the states below when a read has not cut them.
_TEXT = re.compile(r"[^\x00-\x1f\x7f-\x9f]+")
_SEQUENCE = re.compile(rf"\x1b\[([ -?]{{0,{_LONGEST - 1}}})([@-~])")
_STRING_BODY = re.compile(r"[^\x07\x18\x1a\x1b\x80-\x9f]+")


class Handler(Protocol):
    @property
    def vt52(self) -> bool:
        """Whether escapes are the VT52's."""

    def print(self, text: str) -> None: ...
    def control(self, char: str) -> None: ...
    def escape(self, code: str) -> None: ...
    def sequence(self, body: str, final: str) -> None: ...
    def string(self, start: str) -> None: ...
    def vt52_escape(self, code: str) -> None: ...


class Parser:
    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._state: Callable[[str], None] | None = None  # None is the ground state
        self._collected = ""

    @property
    def is_between_sequences(self) -> bool:
        return self._state is None

    def cancel(self) -> None:
        self._enter(None)

    def feed(self, text: str) -> None:
        handler, at, end = self._handler, 0, len(text)
        while at < end:
            char = text[at]
            if self._state is None:
                if char >= " " and (run := _TEXT.match(text, at)):
                    handler.print(run[0])
                    at = run.end()
                    continue
                if char == ESC and not handler.vt52 and (whole := _SEQUENCE.match(text, at)):
                    handler.sequence(whole[1], whole[2])
                    at = whole.end()
                    continue
            elif self._state == self._in_string and (run := _STRING_BODY.match(text, at)):
                self._collect(run[0])
                at = run.end()
                continue
            self._take(char)
            at += 1

    def _take(self, char: str) -> None:
        if char == ESC:
            self._enter(self._in_vt52_escape if self._handler.vt52 else self._in_escape)
        elif char in _CANCELS:
            self._enter(None)
        elif "\x80" <= char <= "\x9f":
            self._enter(None)
            if not self._handler.vt52:
                self._in_escape(chr(ord(char) - 64))
        elif self._state == self._in_string:
            self._in_string(char)
        elif char < " ":
            self._handler.control(char)
        elif self._state is not None and char != "\x7f":
            self._state(char)

    def _enter(self, state: Callable[[str], None] | None) -> None:
        if self._state == self._in_string:
            self._handler.string(self._collected)
        self._state, self._collected = state, ""

    def _collect(self, text: str) -> None:
        self._collected += text[: _LONGEST - len(self._collected)]

    def _finish(self) -> str:
        collected = self._collected
        self._enter(None)
        return collected

    def _in_escape(self, char: str) -> None:
        if char < "0":
            self._collect(char)
        elif self._collected or char not in "[" + _STRING_OPENERS:
            self._handler.escape(self._finish() + char)
        elif char == "[":
            self._enter(self._in_sequence)
        else:
            self._enter(self._in_string)
            self._collect(char)

    def _in_sequence(self, char: str) -> None:
        if char < "@":
            self._collect(char)
        else:
            self._handler.sequence(self._finish(), char)

    def _in_string(self, char: str) -> None:
        if char == "\a" and self._collected.startswith("]"):  # xterm's end for a command
            self._enter(None)

    def _in_vt52_escape(self, char: str) -> None:
        self._collect(char)
        if not self._collected.startswith("Y") or len(self._collected) == 3:
            self._handler.vt52_escape(self._finish())
