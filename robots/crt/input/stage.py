"""The base of the decoder's stages, and the timeouts that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable

ESC = "\x1b"
XON_XOFF = "\x11\x13"
# At 300 baud a sequence's bytes come 33 ms apart, and a network can add far more.
ESCAPE_SECONDS = 0.5
SEQUENCE_SECONDS = 1.5

# Takes a character and the time at which it arrived.
Sink = Callable[[str, float], None]

CTRL_C_AND_R = "\x03\x12"
_TYPED_PAUSE_SECONDS = 0.15  # A machine seldom pauses this long inside what it sends.


def is_interrupt(char: str) -> bool:
    """Whether it is Ctrl-C or Ctrl-R, with or without a parity bit."""
    return ord(char) < 256 and chr(ord(char) & 127) in CTRL_C_AND_R


def is_typed_interrupt(char: str, pause: float) -> bool:
    """Whether a person has pressed Ctrl-C or Ctrl-R, where those bytes could also be data."""
    return pause > _TYPED_PAUSE_SECONDS and is_interrupt(char)


class Stage(ABC):
    """A filter in the decoder. It keeps characters `pending` until it can tell what they are."""

    pending = ""
    deadline = 0.0  # when `flush` is due

    @abstractmethod
    def take(self, char: str, at: float) -> None: ...

    @abstractmethod
    def flush(self) -> None:
        """The deadline has passed: interpret what is pending as it stands."""
