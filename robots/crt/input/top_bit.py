"""Bytes above 127, which may be keys with a parity bit, UTF-8, 8-bit text or 8-bit controls."""

from collections.abc import Callable
from enum import Enum, auto

from ..glyphs import upper_half
from .stage import ESC, ESCAPE_SECONDS, XON_XOFF, Sink, Stage

_CSI, _ST = "\x9b", "\x9c"
_INTRODUCERS = "\x8f\x90\x9b\x9d\x9e\x9f"  # SS3, DCS, CSI, OSC, PM and APC
_FIRST_PRINTABLE = "\xa0"
# DEC's set lacks these, and none is a usual letter in Latin-1. With parity they are space, DEL, 4,
# 8 and some punctuation.
_UNTYPABLE = "\xa0\xa4\xa6\xac\xad\xae\xaf\xb4\xb8\xbe\xff"
_PARITIES = frozenset(("even", "odd", "mark"))  # Space parity never sets the top bit.
# Text seldom has this many different ASCII characters, and as many different rare ones, without a
# byte of the other parity. The usual ones are no evidence, since a few words can hold several.
_ENOUGH = 2
_USUAL = "àáãäåæçèéíñóöøúüßÄÅÆÉÖØÜ¡¿£§°"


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


def _parities_of(char: str) -> frozenset[str]:
    counted = "odd" if ord(char).bit_count() % 2 else "even"
    return frozenset((counted,) if char.isascii() else (counted, "mark"))


class ParityDetector:
    """Works out from its bytes whether a terminal that may send 8-bit text is sending parity.

    One byte cannot tell: E9 is `é`, and also `i` with odd parity. It counts as text until parity is
    found, since a lost key does less harm than a move that nobody made.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.found = False
        self._possible = _PARITIES  # those that every byte so far has had
        self._ascii: set[str] = set()
        self._rare: set[str] = set()

    def observe(self, char: str, *, is_proof: bool = False) -> None:
        """`is_proof` says that the byte makes sense only as a key with a parity bit."""
        fitting = _parities_of(char)
        if not self._possible & fitting and (self.found or is_proof):
            self.reset()  # That was noise, or the terminal's set-up has changed.
        self._possible &= fitting
        if self._possible:
            if char not in _USUAL:
                (self._ascii if char.isascii() else self._rare).add(char)
            is_enough = min(len(self._ascii), len(self._rare)) >= _ENOUGH
            self.found |= is_proof or is_enough or char in _UNTYPABLE


class TopBitStage(Stage):
    """The stage that strips parity, decodes text, and turns 8-bit controls into 7-bit ones."""

    def __init__(
        self,
        sink: Sink,
        meaning: TopBitMeaning,
        character_set: str,
        timeout: float,
        expected: Callable[[str], bool],
    ) -> None:
        """`timeout` is the wait for the rest of a UTF-8 character, and so a parity key's delay.

        `character_set` is that of the terminal's 8-bit text, if it has any.
        `expected` says whether some text would go on with a sequence that has begun.
        """
        self._sink = sink
        self._meaning = meaning
        self._timeout = timeout
        self._expected = expected
        self._at = 0.0
        self._upper_half = upper_half(character_set) if character_set else ""
        self.parity = ParityDetector()
        self.detects_parity = meaning is TopBitMeaning.EITHER and bool(character_set)

    def take(self, char: str, at: float) -> None:
        if char in XON_XOFF:  # These can come in the middle of anything.
            self._sink(char, at)
        elif self.pending:
            self._continue(char, at)
        elif char.isascii():
            if self.detects_parity:
                self.parity.observe(char)
            self._sink(char, at)
        elif self._meaning is TopBitMeaning.CP437:
            self._sink(self._upper_half[ord(char) - 128], at)
        else:
            self._begin(char, at)

    def _begin(self, char: str, at: float) -> None:
        self._at = at
        if self._meaning is TopBitMeaning.TEXT and not _utf8_length(char):
            self._alone(char)
        elif char == _ST and self._expected(ESC + "\\"):
            self._control(char)
        elif self._meaning is TopBitMeaning.PARITY or self._is_parity_in_a_sequence(char):
            self.parity.observe(char, is_proof=True)
            self._sink(_stripped(char), at)
        elif char in _INTRODUCERS:
            self.pending, self.deadline = char, at + ESCAPE_SECONDS
        elif _utf8_length(char) and not (self.detects_parity and self.parity.found):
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
        is_text = self._meaning is not TopBitMeaning.EITHER
        if self.detects_parity:
            # No key sends an 8-bit control alone, so that is Return, Esc or the like with parity.
            self.parity.observe(char, is_proof=char < _FIRST_PRINTABLE)
            is_text = not self.parity.found
        if not is_text:
            char = _stripped(char)
        elif self._upper_half:
            char = self._upper_half[ord(char) - 128]
        elif self._meaning is TopBitMeaning.TEXT:
            char = char.encode("latin-1").decode(errors="surrogateescape")
        self._sink(char, self._at)

    def flush(self) -> None:
        pending, self.pending = self.pending, ""
        for char in pending:
            self._alone(char)
