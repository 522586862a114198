"""Taking a modem's result lines out of the input. Each stands between two CR LFs.

The words are from Hayes' table of basic result codes and the USRobotics Courier's manual, but for
CARRIER, PROTOCOL and COMPRESSION, which are unchecked.
"""

import re
from collections.abc import Callable

from .keys import ModemResult
from .stage import ESCAPE_SECONDS, Sink, Stage

_WORDS = (
    "OK", "CONNECT", "RING", "RINGING", "NO CARRIER", "ERROR", "NO DIALTONE", "NO DIAL TONE",
    "BUSY", "NO ANSWER", "VOICE", "DELAYED", "BLACKLISTED", "CARRIER", "PROTOCOL", "COMPRESSION",
)  # fmt: skip
_STARTS = {f"\r\n{word}"[:length] for word in _WORDS for length in range(1, len(word) + 3)}
_RESULT = re.compile(rf"\r\n((?:{'|'.join(_WORDS)})(?:[ :/][ -~]{{0,60}})?)(?:\r\n?)?")


class Modem(Stage):
    """Return is held for `patience` seconds, since a result line begins as it does."""

    def __init__(
        self, sink: Sink, report: Callable[[ModemResult], None], patience: float, urgent: str
    ) -> None:
        """The `urgent` characters overtake what is held."""
        self._sink = sink
        self._report = report
        self._patience = patience
        self._urgent = urgent
        self._times: list[float] = []

    def expects(self, text: str) -> bool:
        return len(self.held) > 1 and self._could_be_a_result(self.held + text)

    @staticmethod
    def _could_be_a_result(text: str) -> bool:
        return text in _STARTS or bool(_RESULT.fullmatch(text))

    def take(self, char: str, at: float) -> None:
        if char in self._urgent or (not self.held and char != "\r"):
            self._sink(char, at)
        elif self._could_be_a_result(self.held + char):
            self.held += char
            self._times.append(at)
            has_letters = len(self.held) > 2
            self.deadline = at + (ESCAPE_SECONDS if has_letters else self._patience)
            if has_letters and char == "\n":
                self.give_up()
        else:
            self.give_up()
            self.take(char, at)

    def give_up(self) -> None:
        held, times = self.held, self._times
        self.held, self._times = "", []
        if result := _RESULT.fullmatch(held):
            self._report(ModemResult(result[1]))
            return
        for char, at in zip(held, times, strict=True):
            self._sink(char, at)
