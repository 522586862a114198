"""Dropping the telnet commands that a terminal server or a WiFi modem lets through."""

import re

from .stage import ESCAPE_SECONDS, SEQUENCE_SECONDS, Sink, Stage

_IAC = "\xff"
_FIRST_COMMAND = "\xf0"
# An option's WILL, WONT, DO or DONT, or a subnegotiation that has not reached IAC SE.
_UNFINISHED = re.compile(r"\xff(?:[\xfb-\xfe]|\xfa(?:[^\xff]|\xff[^\xf0])*\xff?)?")
# Noise can look like the start of a subnegotiation, which must not eat Ctrl-R for long.
LONGEST_COMMAND = 64


class TelnetStage(Stage):
    """The first stage, which drops telnet commands without answering them."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._began = 0.0

    def take(self, char: str, at: float) -> None:
        if (self.pending == _IAC and char < _FIRST_COMMAND) or len(self.pending) >= LONGEST_COMMAND:
            self.flush()
        if self.pending:
            command = self.pending + char
            self.pending = command if _UNFINISHED.fullmatch(command) else ""
            self.deadline = self._began + SEQUENCE_SECONDS
        elif char == _IAC:
            self.pending, self._began, self.deadline = char, at, at + ESCAPE_SECONDS
        else:
            self._sink(char, at)

    def flush(self) -> None:
        pending, self.pending = self.pending, ""
        if pending == _IAC:
            self._sink("\x7f", self._began)  # It was DEL with a parity bit.
