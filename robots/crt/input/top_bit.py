"""Bytes above 127, which may be keys with a parity bit, UTF-8, or 8-bit controls."""

from collections.abc import Callable
from enum import Enum, auto

from .stage import ESC, ESCAPE_SECONDS, XON_XOFF, Sink, Stage

_CSI, _ST = "\x9b", "\x9c"
_INTRODUCERS = "\x8f\x90\x9b\x9d\x9e\x9f"  # SS3, DCS, CSI, OSC, PM and APC


class Meaning(Enum):
    """What the top bit can be on a line."""

    PARITY = auto()
    DATA = auto()
    EITHER = auto()


def _stripped(char: str) -> str:
    return chr(ord(char) & 127)


def _utf8_length(lead: str) -> int:
    if not "\xc2" <= lead <= "\xf4":
        return 0
    return 2 if lead < "\xe0" else 3 if lead < "\xf0" else 4


class TopBit(Stage):
    """Passes on ASCII, with 8-bit controls in their 7-bit form, and whole Unicode characters."""

    def __init__(
        self, sink: Sink, meaning: Meaning, patience: float, expected: Callable[[str], bool]
    ) -> None:
        """`patience` is the wait for the rest of a UTF-8 character, and so a parity key's delay.

        `expected` says whether some text would go on with a sequence that has begun.
        """
        self._sink = sink
        self._meaning = meaning
        self._patience = patience
        self._expected = expected
        self._at = 0.0

    def take(self, char: str, at: float) -> None:
        if char in XON_XOFF:  # These can come in the middle of anything.
            self._sink(char, at)
        elif self.held:
            self._go_on(char, at)
        elif char.isascii():
            self._sink(char, at)
        else:
            self._begin(char, at)

    def _begin(self, char: str, at: float) -> None:
        self._at = at
        if char == _ST and self._expected(ESC + "\\"):
            self._control(char)
        elif self._meaning is Meaning.PARITY or self._is_parity_in_a_sequence(char):
            self._sink(_stripped(char), at)
        elif char in _INTRODUCERS:
            self.held, self.deadline = char, at + ESCAPE_SECONDS
        elif _utf8_length(char):
            self.held, self.deadline = char, at + self._patience
        else:
            self._alone(char)

    def _is_parity_in_a_sequence(self, char: str) -> bool:
        # With even parity, ESC [ 1 is 1B DB B1, whose end is also sound UTF-8.
        possible = self._meaning is Meaning.EITHER and char not in _INTRODUCERS
        return possible and self._expected(_stripped(char))

    def _go_on(self, char: str, at: float) -> None:
        lead = self.held[0]
        # CSI is also ESC with a parity bit, and no key sends CSI [ or CSI O.
        if lead in _INTRODUCERS and char.isascii() and not (lead == _CSI and char in "[O"):
            self.held = ""
            self._control(lead)
            self._sink(char, at)
        elif _utf8_length(lead) and "\x80" <= char <= "\xbf":
            self.held += char
            self.deadline = at + self._patience
            if len(self.held) == _utf8_length(lead):
                whole, self.held = self.held.encode("latin-1"), ""
                self._sink(whole.decode(errors="replace")[0], at)
        else:
            self.give_up()
            self.take(char, at)

    def _control(self, char: str) -> None:
        self._sink(ESC, self._at)
        self._sink(chr(ord(char) - 64), self._at)

    def _alone(self, char: str) -> None:
        # Where the top bit is data, this is an accented letter in a code such as Latin-1.
        self._sink(char if self._meaning is Meaning.DATA else _stripped(char), self._at)

    def give_up(self) -> None:
        held, self.held = self.held, ""
        for char in held:
            self._alone(char)
