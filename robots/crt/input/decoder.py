"""The key decoder. It does no I/O and reads no clock.

Bytes pass through five stages: a paste is set aside, telnet commands go, the top bit is settled,
modem results are taken out, and sequences become keys. Each takes a byte at a time, so it does not
matter where reads cut the input; only pauses do.
"""

from ..describe.capabilities import FUNCTION_KEYS
from ..describe.description import Description
from ..links.line import Line
from .keys import PASTE_START, Event, ModemResult, Press
from .modem import ModemStage
from .paste import PasteStage
from .sequences import ANSWER, SequenceStage, as_received, uses_xon_xoff
from .stage import ESCAPE_SECONDS, XON_XOFF, Stage
from .telnet import TelnetStage
from .top_bit import TopBitMeaning, TopBitStage

_BURST_SECONDS = 0.045
# Adapters and terminal servers can put gaps between bytes that were sent together.
_JITTER_SECONDS = 0.12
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


def keys_send_xon_xoff(description: Description | None) -> bool:
    """Whether a key sends ^S or ^Q, so that those cannot also be flow control."""
    return uses_xon_xoff(_described_keys(description))


def _top_bit_meaning(
    description: Description | None, line: Line | None, verbatim: bool
) -> TopBitMeaning:
    has_seven_bits = line is not None and line.data_bits == 7
    if description and description.character_set == "cp437" and not has_seven_bits:
        return TopBitMeaning.CP437
    if verbatim:
        return TopBitMeaning.TEXT
    seven_bit_terminal = description is not None and not (description.ansi or description.emulator)
    if seven_bit_terminal or has_seven_bits:
        return TopBitMeaning.PARITY
    return TopBitMeaning.DATA if line and line.has_parity else TopBitMeaning.EITHER


def _eight_bit_set(description: Description) -> str:
    """The set in which the terminal may send a letter as one byte; empty if there is none."""
    if named := description.character_set:
        return "" if named in ("ascii", "utf-8") else named
    # An imported description names no set. The editing keypad came with the VT220.
    has_editing_keypad = _described_keys(description).get("\x1b[6~") == "page_down"
    return "dec-mcs" if has_editing_keypad and not description.emulator else ""


class Decoder:
    """Turns the bytes from a terminal into key presses and modem results."""

    def __init__(
        self,
        description: Description | None,
        line: Line | None = None,
        *,
        modem: bool = True,
        verbatim: bool = False,
    ) -> None:
        """With no description, only the usual keys are known. `modem` delays Return a little.

        `verbatim` is for a window: nothing is fill, parity or telnet, and no answer is expected.
        """
        self._events: list[Event] = []
        described = _described_keys(description)
        out_of_band = "" if uses_xon_xoff(described) else XON_XOFF
        byte_seconds = line.byte_seconds if line else 0.0
        jitter = _JITTER_SECONDS + 2 * byte_seconds
        burst = max(_BURST_SECONDS, 2.5 * byte_seconds)
        emulator = description is not None and description.emulator
        self._sequences = SequenceStage(
            self._report,
            described,
            ansi=description is not None and description.ansi,
            burst=burst,
            out_of_band=out_of_band,
            verbatim=verbatim,
        )
        self._modem = ModemStage(
            self._sequences.take,
            self._report_modem,
            timeout=jitter if line else _CONSOLE_RETURN_SECONDS,
            burst=burst,
            out_of_band=out_of_band,
            may_begin=lambda: line is not None and not self._sequences.pending,
        )
        self._top_bit = top_bit = TopBitStage(
            self._modem.take if modem else self._sequences.take,
            _top_bit_meaning(description, line, verbatim),
            _eight_bit_set(description) if description else "",
            ESCAPE_SECONDS if emulator or (line and line.is_url) else jitter,
            lambda text: self._modem.expects(text) or self._sequences.expects(text),
        )
        telnet = TelnetStage(top_bit.take)
        self._paste = PasteStage(
            top_bit.take if verbatim else telnet.take,
            self._events.append,
            out_of_band if line else "",
        )
        self._stages: list[Stage] = [self._paste, telnet, top_bit, self._modem, self._sequences]
        self.detects_parity = self._top_bit.detects_parity

    def _report(self, press: Press) -> None:
        if press.data.endswith(PASTE_START):
            self._paste.begin()
        else:
            self._events.append(press)

    def _report_modem(self, result: ModemResult) -> None:
        self._top_bit.parity.reset()  # The next call may be from another terminal.
        self._events.append(result)

    @property
    def in_paste_or_answer(self) -> bool:
        """Whether what is unfinished is known not to be typed, and so is worth a longer wait."""
        return bool(self._paste.pending or ANSWER.match(self._sequences.pending))

    def deadline(self) -> float | None:
        """When to call `feed` again, even with nothing, to end what is unfinished."""
        return next((stage.deadline for stage in self._stages if stage.pending), None)

    def feed(self, data: bytes, now: float) -> list[Event]:
        overdue = now - _BUSY_SECONDS if data else now
        for stage in self._stages:
            if stage.pending and stage.deadline > overdue:
                break  # Later stages wait for what this one holds.
            if stage.pending:
                stage.flush()
        take = self._stages[0].take
        for char in data.decode("latin-1"):
            take(char, now)
        events = self._events.copy()
        self._events.clear()
        return events
