"""Taking a modem's result lines out of the input. Each stands between two CR LFs.

The words are from Hayes' table of basic result codes and the USRobotics Courier's manual. Those
that report on a connection, from CARRIER on, and caller ID's fields are unchecked.
"""

import re
from collections.abc import Callable
from functools import cache

from .keys import ModemResult
from .stage import ESCAPE_SECONDS, SEQUENCE_SECONDS, Sink, Stage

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


def _could_be_a_result(text: str) -> bool:
    return text in _STARTS or bool(_result().fullmatch(text))


class ModemStage(Stage):
    """The stage that takes a modem's result lines out of the input.

    Return is delayed by `timeout` seconds, since a result line also begins with CR.
    """

    def __init__(
        self, sink: Sink, report: Callable[[ModemResult], None], timeout: float, out_of_band: str
    ) -> None:
        """The `out_of_band` characters are passed on at once, ahead of any that are pending."""
        self._sink = sink
        self._report = report
        self._timeout = timeout
        self._out_of_band = out_of_band
        self._times: list[float] = []
        # A line may also follow a CR LF that is gone: the end of another, or one that stalled.
        self._line_began: float | None = None

    def _line(self) -> str:
        return self.pending if self.pending.startswith("\r") else _NEW_LINE + self.pending

    def expects(self, text: str) -> bool:
        begun = self.pending not in ("", "\r")
        return begun and _could_be_a_result(self._line() + text)

    def take(self, char: str, at: float) -> None:
        if char in self._out_of_band:
            self._sink(char, at)
        elif char == "\0" and self.pending.endswith("\r"):
            return  # Telnet pads a carriage return so.
        elif not self.pending and char != "\r" and not self._starts_a_line(char, at):
            self._pass_on(char, at)
        elif not self.pending or _could_be_a_result(self._line() + char):
            self._hold(char, at)
        else:
            self.flush()
            self.take(char, at)

    def _starts_a_line(self, char: str, at: float) -> bool:
        recent = self._line_began is not None and at - self._line_began <= SEQUENCE_SECONDS
        return recent and _NEW_LINE + char in _STARTS

    def _hold(self, char: str, at: float) -> None:
        self.pending += char
        self._times.append(at)
        letters = len(self._line()) - len(_NEW_LINE)
        wait = self._timeout if letters < 1 else ESCAPE_SECONDS if letters < 2 else SEQUENCE_SECONDS
        self.deadline = at + wait
        if letters > 0 and char == "\n":
            self.flush()

    def _pass_on(self, char: str, at: float) -> None:
        self._line_began = at if char == "\n" else None
        self._sink(char, at)

    def flush(self) -> None:
        result, pending, times = _result().fullmatch(self._line()), self.pending, self._times
        self.pending, self._times = "", []
        if result:
            self._line_began = times[-1]
            self._report(ModemResult(result[1]))
            return
        for char, at in zip(pending, times, strict=True):
            self._pass_on(char, at)
