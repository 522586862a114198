"""A stage of the decoder. Each holds back what it cannot yet judge, but not for ever."""

from abc import ABC, abstractmethod
from collections.abc import Callable

ESC = "\x1b"
XON_XOFF = "\x11\x13"
# At 300 baud a sequence's bytes come 33 ms apart, and a network can add far more.
ESCAPE_SECONDS = 0.5
SEQUENCE_SECONDS = 1.5

# Takes a character and the time at which it arrived.
Sink = Callable[[str, float], None]


class Stage(ABC):
    held = ""
    deadline = 0.0  # for what is held

    @abstractmethod
    def take(self, char: str, at: float) -> None: ...

    @abstractmethod
    def give_up(self) -> None:
        """Nothing more is coming: make the best of what is held."""
