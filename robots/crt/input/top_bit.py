"""Bytes above 127, which may be keys with a parity bit, UTF-8, CP437, or 8-bit controls."""

from collections.abc import Callable
from enum import Enum, auto

from .stage import ESC, ESCAPE_SECONDS, XON_XOFF, Sink, Stage

_CSI, _ST = "\x9b", "\x9c"
_INTRODUCERS = "\x8f\x90\x9b\x9d\x9e\x9f"  # SS3, DCS, CSI, OSC, PM and APC


class TopBitMeaning(Enum):
    """What the top bit of a byte can mean on a given line."""

    PARITY = auto()
    DATA = auto()
    EITHER = auto()
    CP437 = auto()
    TEXT = auto()  # In a window it is never parity or a control. It may be text that is not UTF-8.


def _stripped(char: str) -> str:
    return chr(ord(char) & 127)


def _utf8_length(lead: str) -> int:
    if not "\xc2" <= lead <= "\xf4":
        return 0
    return 2 if lead < "\xe0" else 3 if lead < "\xf0" else 4


class TopBitStage(Stage):
    """The stage that strips parity, decodes UTF-8, and turns 8-bit controls into 7-bit ones."""

    def __init__(
        self, sink: Sink, meaning: TopBitMeaning, timeout: float, expected: Callable[[str], bool]
    ) -> None:
        """`timeout` is the wait for the rest of a UTF-8 character, and so a parity key's delay.

        `expected` says whether some text would go on with a sequence that has begun.
        """
        self._sink = sink
        self._meaning = meaning
        self._timeout = timeout
        self._expected = expected
        self._at = 0.0

    def take(self, char: str, at: float) -> None:
        if char in XON_XOFF:  # These can come in the middle of anything.
            self._sink(char, at)
        elif self.pending:
            self._continue(char, at)
        elif char.isascii():
            self._sink(char, at)
        elif self._meaning is TopBitMeaning.CP437:
            self._sink(char.encode("latin-1").decode("cp437"), at)
        else:
            self._begin(char, at)

    def _begin(self, char: str, at: float) -> None:
        self._at = at
        if self._meaning is TopBitMeaning.TEXT and not _utf8_length(char):
            self._alone(char)
        elif char == _ST and self._expected(ESC + "\\"):
            self._control(char)
        elif self._meaning is TopBitMeaning.PARITY or self._is_parity_in_a_sequence(char):
            self._sink(_stripped(char), at)
        elif char in _INTRODUCERS:
            self.pending, self.deadline = char, at + ESCAPE_SECONDS
        elif _utf8_length(char):
            self.pending, self.deadline = char, at + self._timeout
        else:
            self._alone(char)

    def _is_parity_in_a_sequence(self, char: str) -> bool:
        # With even parity, ESC [ 1 is 1B DB B1, whose end is also sound UTF-8.
        possible = self._meaning is TopBitMeaning.EITHER and char not in _INTRODUCERS
        return possible and self._expected(_stripped(char))

    def _continue(self, char: str, at: float) -> None:
        lead = self.pending[0]
        # CSI is also ESC with a parity bit, and no key sends CSI [ or CSI O.
        if lead in _INTRODUCERS and char.isascii() and not (lead == _CSI and char in "[O"):
            self.pending = ""
            self._control(lead)
            self._sink(char, at)
        elif _utf8_length(lead) and "\x80" <= char <= "\xbf":
            self.pending += char
            self.deadline = at + self._timeout
            if len(self.pending) == _utf8_length(lead):
                whole, self.pending = self.pending.encode("latin-1"), ""
                for each in whole.decode(errors="surrogateescape"):
                    self._sink(each, at)
        else:
            self.flush()
            self.take(char, at)

    def _control(self, char: str) -> None:
        self._sink(ESC, self._at)
        self._sink(chr(ord(char) - 64), self._at)

    def _alone(self, char: str) -> None:
        if self._meaning is TopBitMeaning.TEXT:
            char = char.encode("latin-1").decode(errors="surrogateescape")
        elif self._meaning is not TopBitMeaning.DATA:  # There it is a letter, as in Latin-1.
            char = _stripped(char)
        self._sink(char, self._at)

    def flush(self) -> None:
        pending, self.pending = self.pending, ""
        for char in pending:
            self._alone(char)
