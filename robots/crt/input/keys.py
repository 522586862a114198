"""What the decoder gives: keys, and the other things that come up a line."""

from typing import NamedTuple


class Click(NamedTuple):
    """A press of the left mouse button."""

    row: int
    column: int


# A key is its character, or a name such as "up", "enter", "keypad_7" or "ctrl-l".
Key = str | Click


class Press(NamedTuple):
    """A character or a whole sequence. `key` is None for an answer, an accent or the unknown."""

    key: Key | None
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
