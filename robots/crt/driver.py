"""A terminal's driver. It does no I/O and reads no clock.

Bytes and the time go in; events, the bytes that are due and the next deadline come out. It gives
no key a meaning, except XON and XOFF where the caller asks for that.
"""

from collections import deque
from typing import NamedTuple

from .describe.description import Description
from .draw.controls import PAUSE, Controls
from .draw.painter import Painter
from .input.decoder import Decoder, needs_xon_xoff
from .input.keys import Event, Press
from .links.line import Line

# How far output may run ahead of the line. A VT100 has room for 32 characters after its XOFF.
LEAD_SECONDS = 0.008
_PIECE = 8  # of plain bytes, sent between two looks at the line


def flow_for(description: Description | None, line: Line | None) -> str:
    """The flow control in force: what the line states, or else what the terminal has."""
    if line and line.states_flow:
        flow = line.flow
    else:
        flow = description.default_flow if description else "xonxoff"
    # Where an arrow key sends ^S or ^Q, those cannot also be flow control.
    return "none" if flow == "xonxoff" and needs_xon_xoff(description) else flow


def controls_for(description: Description, line: Line | None, **options: bool) -> Controls:
    """A description's bytes on this line, with the fill that its rate and flow control need."""
    return Controls(
        description,
        line.baud if line else None,
        bits_per_character=line.bits_per_character if line else 10,
        flow_control=flow_for(description, line) != "none",
        **options,
    )


class Stretch(NamedTuple):
    """Bytes to send, the count of PAUSEs after them, and whatever follows those."""

    data: bytes
    pauses: int
    rest: bytes


def until_pause(data: bytes) -> Stretch:
    first = data.partition(PAUSE)[0]
    rest = data[len(first) :].lstrip(PAUSE)
    return Stretch(first, len(data) - len(first) - len(rest), rest)


class Driver:
    def __init__(
        self,
        decoder: Decoder,
        painter: Painter | None = None,
        *,
        byte_seconds: float = 0.0,
        obey_xoff: bool = True,
        lead_seconds: float = LEAD_SECONDS,
    ) -> None:
        """Without a `painter` it sends only what is written. No `byte_seconds`, no pacing."""
        self._lead_seconds = lead_seconds
        self.decoder = decoder
        self.stopped = False  # by an XOFF
        # Above 0, a PAUSE in the output is kept as a silence of this length.
        self.pause_seconds = painter.controls.pause_seconds if painter else 0.0
        self._painter = painter
        self.byte_seconds = byte_seconds
        self._obey_xoff = obey_xoff
        self._written: deque[bytes] = deque()
        self._due = b""
        self._line_free_at = 0.0
        self._pause_due = 0.0  # the seconds of silence that follow what is due
        self._silent_until = 0.0

    def receive(self, data: bytes, now: float) -> list[Event]:
        """What the terminal sent. Call it at each deadline too, with no data."""
        events = []
        for event in self.decoder.feed(data, now):
            if self._obey_xoff and isinstance(event, Press) and event.key in ("ctrl-s", "ctrl-q"):
                self.stopped = event.key == "ctrl-s"
            else:
                events.append(event)
        return events

    def write(self, data: bytes) -> None:
        """Queue bytes, to go out ahead of any drawing."""
        self._written.extend(data[at : at + _PIECE] for at in range(0, len(data), _PIECE))

    def restart(self) -> None:
        """Drop what has not been sent, and undo an XOFF."""
        self.stopped, self._due, self._pause_due = False, b"", 0.0
        self._written.clear()

    def output(self, now: float) -> bytes:
        """The bytes that are due. They stay due until `sent` says that the line took them."""
        if self.stopped:
            return b""
        room = self._lead_seconds - max(0, self._line_free_at - now)
        if not self._due and now >= self._silent_until:
            while self._has_more() and len(self._due) * self.byte_seconds <= room:
                self._make_due(self._next_piece())
                if self._pause_due:
                    break
            self._pause_if_due(now)
        return self._due

    def _make_due(self, piece: bytes) -> None:
        if self.pause_seconds and PAUSE in piece:
            piece, pauses, rest = until_pause(piece)
            self._pause_due = pauses * self.pause_seconds
            if rest:
                self._written.appendleft(rest)
        self._due += piece

    def _pause_if_due(self, now: float) -> None:
        """A pause counts from when the bytes before it have crossed the line."""
        if self._pause_due and not self._due:
            self._silent_until = max(self._line_free_at, now) + self._pause_due
            self._line_free_at, self._pause_due = self._silent_until, 0.0

    def _has_more(self) -> bool:
        return bool(self._written or (self._painter and self._painter.has_work))

    def _next_piece(self) -> bytes:
        if self._written or self._painter is None:
            return self._written.popleft()
        return self._painter.step()

    def sent(self, count: int, now: float) -> None:
        self._due = self._due[count:]
        self._line_free_at = max(self._line_free_at, now) + count * self.byte_seconds
        self._pause_if_due(now)

    def silence_left(self, now: float) -> float:
        """The seconds until a pause that has begun is over."""
        return max(0, self._silent_until - now)

    @property
    def blocked(self) -> bool:
        """Whether bytes are due that the line has not taken."""
        return bool(self._due) and not self.stopped

    def is_idle(self, now: float) -> bool:
        """Whether everything has had time to reach the screen."""
        return not (self.stopped or self._due or self._has_more() or now < self._line_free_at)

    def deadline(self, now: float) -> float | None:
        """When there is next something to do, even if no byte comes and the line stays as it is."""
        times = [self.decoder.deadline()]
        if not self.stopped and not self._due:
            if self._has_more():
                refill = self._line_free_at - self._lead_seconds / 2
                times.append(max(now, self._silent_until, refill))
            elif now < self._line_free_at:
                times.append(self._line_free_at)
        return min((time for time in times if time is not None), default=None)


def xoff_applies(description: Description | None, line: Line | None) -> bool:
    """Whether ^S and ^Q are flow control for this terminal on this line."""
    return flow_for(description, line) == "xonxoff"
