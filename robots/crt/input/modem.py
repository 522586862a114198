"""Taking a modem's result lines out of the input.

Any line is a result if it begins with two capitals, ends with CR LF, and comes faster than a person
types. After a line end, one that begins with a known word may also stall on its way. The words are
from Hayes' table of basic result codes and the USRobotics Courier's manual. Those that report on a
connection, from CARRIER on, and caller ID's fields are unchecked.
"""

import math
import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from .keys import ModemResult
from .stage import ESCAPE_SECONDS, SEQUENCE_SECONDS, Sink, Stage

_LONGEST_LINE = 1024  # A longer line is discarded, even if no CR LF ends it.
_NEW_LINE = "\r\n"
_WORDS = (
    "OK", "CONNECT", "RING", "RINGING", "NO CARRIER", "ERROR", "NO DIALTONE", "NO DIAL TONE",
    "BUSY", "NO ANSWER", "VOICE", "DELAYED", "BLACKLISTED",
    "CARRIER", "PROTOCOL", "COMPRESSION", "+MCR", "+MRR", "+ER", "+DR", "+ILRR", "+CLIP", "+CRING",
)  # fmt: skip
_CALLER_ID = ("DATE", "TIME", "NMBR", "NAME", "MESG", "DDN_NMBR")
_HEADS = (*_WORDS, *(field + equals for field in _CALLER_ID for equals in ("=", " =")))
_STARTS = {(_NEW_LINE + head)[:n] for head in _HEADS for n in range(1, len(head) + 3)}


@cache
def _result() -> re.Pattern[str]:
    """Made when it is first wanted, so that the first screen does not wait for it."""
    heads = "|".join(map(re.escape, _HEADS))
    return re.compile(rf"\r\n((?:{heads})(?:(?:[ :/]|(?<==))[ -~]{{0,60}})?)(?:\r\n?)?")


def _could_have_the_shape(line: str) -> bool:
    return bool(re.fullmatch(r"\r\n[A-Z+](?:[A-Z][ -~]*(?:\r\n?)?)?", line))


class ModemStage(Stage):
    """The stage that takes a modem's result lines out of the input.

    A result may begin with CR or with a capital, so Return is delayed by `timeout` seconds, and a
    capital by `burst`.
    """

    def __init__(
        self,
        sink: Sink,
        report: Callable[[ModemResult], None],
        *,
        timeout: float,
        burst: float,
        out_of_band: str,
        may_begin: Callable[[], bool],
    ) -> None:
        """The `out_of_band` characters are passed on at once, ahead of any that are pending.

        `may_begin` says whether a result of unknown words could come at this point of the input.
        """
        self._sink = sink
        self._report = report
        self._timeout, self._burst = timeout, burst
        self._out_of_band = out_of_band
        self._may_begin = may_begin
        self._times: list[float] = []
        # When a CR LF was last passed on or ended a result. The next result may lack its own.
        self._line_ended_at = -math.inf
        self._follows_line_end = False  # whether the pending text came just after a line end

    def _line(self) -> str:
        return self.pending if self.pending.startswith("\r") else _NEW_LINE + self.pending

    def _could_be_known(self, line: str) -> bool:
        return self._follows_line_end and (line in _STARTS or bool(_result().fullmatch(line)))

    def _continues_with(self, text: str) -> bool:
        line = self._line() + text
        return self._could_be_known(line) or (self._may_begin() and _could_have_the_shape(line))

    def expects(self, text: str) -> bool:
        begun = self._follows_line_end and self.pending not in ("", "\r")
        return begun and self._continues_with(text)

    def take(self, char: str, at: float) -> None:
        if not self.pending:
            self._follows_line_end = char == "\r" or at - self._line_ended_at <= SEQUENCE_SECONDS
        if char in self._out_of_band:
            self._sink(char, at)
        elif char == "\0" and self.pending.endswith("\r"):
            return  # Telnet pads a carriage return so.
        elif self.pending + char == "\r" or self._continues_with(char):
            self._hold(char, at)
        elif self.pending:
            self.flush()
            self.take(char, at)
        else:
            self._pass_on(char, at)

    def _hold(self, char: str, at: float) -> None:
        if len(self.pending) < _LONGEST_LINE or char in _NEW_LINE:
            self.pending += char
            self._times.append(at)
        letters = len(self._line()) - len(_NEW_LINE)
        if letters > 0 and self._could_be_known(self._line()):
            self.deadline = at + (ESCAPE_SECONDS if letters == 1 else SEQUENCE_SECONDS)
        else:
            is_lone_capital = letters == len(self.pending) == 1
            self.deadline = at + (self._burst if is_lone_capital else self._timeout)
        if letters > 0 and char == "\n":
            self.flush()

    def _pass_on(self, char: str, at: float) -> None:
        self._line_ended_at = at if char == "\n" else -math.inf
        self._sink(char, at)

    def _is_result(self) -> bool:
        line = self._line()
        if len(line) >= _LONGEST_LINE or (self._follows_line_end and _result().fullmatch(line)):
            return True
        is_fast = all(later - earlier <= self._timeout for earlier, later in pairwise(self._times))
        return is_fast and line.endswith(_NEW_LINE) and _could_have_the_shape(line)

    def flush(self) -> None:
        is_result, pending, times = self._is_result(), self.pending, self._times
        self.pending, self._times = "", []
        if is_result:
            self._line_ended_at = times[-1]
            self._report(ModemResult(pending.strip(_NEW_LINE)))
            return
        for char, at in zip(pending, times, strict=True):
            self._pass_on(char, at)
