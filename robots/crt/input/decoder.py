"""The one decoder, for the games and CONFIG alike. It does no I/O and reads no clock.

Bytes pass through four stages: telnet commands go, the top bit is settled, modem results are
taken out, and sequences become keys. Each takes a byte at a time, so it does not matter where
reads cut the input; only pauses do.
"""

from ..describe.capabilities import FUNCTION_KEYS
from ..describe.description import Description
from ..links.line import Line
from .keys import Event
from .modem import Modem
from .sequences import Sequences, as_received, uses_xon_xoff
from .stage import ESCAPE_SECONDS, XON_XOFF, Stage
from .telnet import Telnet
from .top_bit import Meaning, TopBit

_BURST_SECONDS = 0.045
# What is sent in one go still straggles through adapters and terminal servers.
_STRAGGLE_SECONDS = 0.12
_CONSOLE_RETURN_SECONDS = 0.01
# Input that is waiting may have come on time while the program was busy.
_BUSY_SECONDS = 1.0


def _described_keys(description: Description | None) -> dict[str, str]:
    if description is None:
        return {}
    return {
        as_received(sequence, description.ansi): name
        for name, sequences in reversed(list(description.keys.items()))
        for sequence in sequences
        # A function key that sends one character is that character.
        if len(as_received(sequence, description.ansi)) > (name in FUNCTION_KEYS)
    }


def needs_xon_xoff(description: Description | None) -> bool:
    """Whether a key sends ^S or ^Q, so that those cannot also be flow control."""
    return uses_xon_xoff(_described_keys(description))


def _top_bit_meaning(description: Description | None, line: Line | None) -> Meaning:
    seven_bit_terminal = description is not None and not (description.ansi or description.emulator)
    if seven_bit_terminal or (line and line.data_bits == 7):
        return Meaning.PARITY
    return Meaning.DATA if line and line.has_parity else Meaning.EITHER


class Decoder:
    def __init__(
        self,
        description: Description | None,
        line: Line | None = None,
        *,
        modem: bool = True,
        verbatim: bool = False,
    ) -> None:
        """With no description, only the usual keys are known. `modem` delays Return a little.

        `verbatim` is for a keyboard on no line: nothing is fill, and no answer is expected.
        """
        self._events: list[Event] = []
        described = _described_keys(description)
        urgent = "" if uses_xon_xoff(described) else XON_XOFF
        byte_seconds = line.byte_seconds if line else 0.0
        straggle = _STRAGGLE_SECONDS + 2 * byte_seconds
        emulator = description is not None and description.emulator
        self._sequences = Sequences(
            self._events.append,
            described,
            ansi=description is not None and description.ansi,
            burst=max(_BURST_SECONDS, 2.5 * byte_seconds),
            urgent=urgent,
            verbatim=verbatim,
        )
        self._modem = Modem(
            self._sequences.take,
            self._events.append,
            straggle if line else _CONSOLE_RETURN_SECONDS,
            urgent,
        )
        top_bit = TopBit(
            self._modem.take if modem else self._sequences.take,
            _top_bit_meaning(description, line),
            ESCAPE_SECONDS if emulator or (line and line.is_url) else straggle,
            lambda text: self._modem.expects(text) or self._sequences.expects(text),
        )
        self._stages: list[Stage] = [Telnet(top_bit.take), top_bit, self._modem, self._sequences]

    def deadline(self) -> float | None:
        """When to call `feed` again, even with nothing, to end what is unfinished."""
        return next((stage.deadline for stage in self._stages if stage.held), None)

    def feed(self, data: bytes, now: float) -> list[Event]:
        overdue = now - _BUSY_SECONDS if data else now
        for stage in self._stages:
            if stage.held and stage.deadline > overdue:
                break  # Later stages wait for what this one holds.
            if stage.held:
                stage.give_up()
        take = self._stages[0].take
        for char in data.decode("latin-1"):
            take(char, now)
        events = self._events.copy()
        self._events.clear()
        return events
