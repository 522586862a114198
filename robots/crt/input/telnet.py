"""Dropping the telnet commands that a terminal server or a WiFi modem lets through."""

import re

from .stage import ESCAPE_SECONDS, SEQUENCE_SECONDS, Sink, Stage, is_interrupt, is_typed_interrupt

_IAC = "\xff"
_SUBNEGOTIATION = "\xff\xfa"
_FIRST_COMMAND = "\xf0"
# An option's WILL, WONT, DO or DONT, or a subnegotiation that has not reached IAC SE.
_UNFINISHED = re.compile(r"\xff(?:[\xfb-\xfe]|\xfa(?:[^\xff]|\xff[^\xf0])*\xff?)?")
# Past this length a subnegotiation is probably noise. It is still discarded to its end, but Ctrl-C
# and Ctrl-R are then no longer taken for its data.
LONGEST_COMMAND = 64


class TelnetStage(Stage):
    """The stage that drops telnet commands without answering them."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._last_time = 0.0

    def take(self, char: str, at: float) -> None:
        is_overlong = len(self.pending) >= LONGEST_COMMAND
        in_subnegotiation = self.pending.startswith(_SUBNEGOTIATION)
        if (
            (self.pending == _IAC and char < _FIRST_COMMAND)
            or (is_overlong and is_interrupt(char))
            or (in_subnegotiation and is_typed_interrupt(char, at - self._last_time))
        ):
            self.flush()
        self._last_time = at
        if self.pending:
            command = self.pending + char
            if not _UNFINISHED.fullmatch(command):
                self.pending = ""
            elif is_overlong:
                # Only an unpaired IAC at its end matters now, since that may begin IAC SE.
                unpaired = (len(command) - len(command.rstrip(_IAC))) % 2
                self.pending = _SUBNEGOTIATION.ljust(LONGEST_COMMAND) + _IAC * unpaired
            else:
                self.pending = command
            self.deadline = at + SEQUENCE_SECONDS
        elif char == _IAC:
            self.pending, self.deadline = char, at + ESCAPE_SECONDS
        else:
            self._sink(char, at)

    def flush(self) -> None:
        pending, self.pending = self.pending, ""
        if pending == _IAC:
            self._sink(_IAC, self._last_time)  # It was a letter, or DEL with a parity bit.
