"""What the decoder gives: keys, and the other things that come up a line."""

from typing import NamedTuple

from ..describe.capabilities import FUNCTION_KEYS

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"


class Click(NamedTuple):
    """A press of the left mouse button."""

    row: int
    column: int


class Paste(NamedTuple):
    """Pasted text, or one piece of a long paste. Bytes that are not UTF-8 are lone surrogates."""

    text: str
    is_first: bool = True
    is_last: bool = True


# A key is its character, or a name such as "up", "enter", "keypad_7" or "ctrl-l".
Key = str | Click


def is_extra_key(key: object) -> bool:
    """Whether it is a function key, an Alt combination or non-ASCII text. Games ignore those."""
    if not isinstance(key, str):
        return False
    return key in FUNCTION_KEYS or key.startswith("alt-") or not key.isascii()


class Press(NamedTuple):
    """A character or a whole sequence. `key` is None for an answer, an accent or the unknown."""

    key: Key | Paste | None
    data: bytes  # without parity, with 7-bit controls, and in UTF-8


class ModemResult(NamedTuple):
    """A line that the modem sent, such as RING."""

    text: str

    @property
    def hung_up(self) -> bool:
        return self.text.startswith("NO CARRIER")

    @property
    def connected(self) -> bool:
        return self.text.startswith("CONNECT")


Event = Press | ModemResult
