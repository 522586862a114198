"""Pacing a terminal's output. It does no I/O and reads no clock.

Bytes and the time go in; events, the bytes that are due and the next deadline come out. It gives
no key a meaning, except XON and XOFF where the caller asks for that.
"""

from collections import deque
from collections.abc import Callable

from .describe.description import Description
from .draw.controls import PAUSE, Controls
from .draw.painter import Painter
from .input.decoder import Decoder, keys_send_xon_xoff
from .input.keys import Event, Press
from .links.line import Line

# How far output may run ahead of the line: this time, or on a slow line this many bytes. What has
# been written arrives despite an XOFF, and a VT100 then has room for only 32 characters.
LEAD_SECONDS = 0.008
_LEAD_BYTES = 12
_PIECE = 8  # Plain bytes are queued in pieces of this size, so that `restart` can drop most.


def earliest(*times: float | None) -> float | None:
    """The first of some deadlines. None is no deadline."""
    return min((time for time in times if time is not None), default=None)


def flow_for(description: Description | None, line: Line | None) -> str:
    """The flow control in force: what the line states, or else what the terminal has."""
    if line and line.states_flow:
        flow = line.flow
    else:
        flow = description.default_flow if description else "xonxoff"
    # Where an arrow key sends ^S or ^Q, those cannot also be flow control.
    return "none" if flow == "xonxoff" and keys_send_xon_xoff(description) else flow


def controls_for(description: Description, line: Line | None, **options: bool) -> Controls:
    """A description's bytes on this line, with the fill that its rate and flow control need."""
    return Controls(
        description,
        line.baud if line else None,
        bits_per_character=line.bits_per_character if line else 10,
        data_bits=line.data_bits if line else 8,
        # RTS/CTS is never known to work: the ch341 and cdc-acm drivers accept it and ignore CTS,
        # and the cable or the terminal may not drive that wire.
        flow_control=flow_for(description, line) == "xonxoff",
        **options,
    )


class Pacer:
    """The state of one terminal's traffic: what is queued, what is due, and any XOFF."""

    def __init__(
        self,
        decoder: Decoder,
        painter: Painter | None = None,
        *,
        byte_seconds: float = 0.0,
        obey_xoff: bool = True,
        lead_seconds: float = LEAD_SECONDS,
        repaint: Callable[[], None] = lambda: None,
    ) -> None:
        """Without a `painter` it sends only what is written. No `byte_seconds`, no pacing."""
        self._lead_seconds = lead_seconds
        self.decoder = decoder
        self.under_xoff = False
        # An XOFF was ignored. If a VT100's NO SCROLL key sent it, the terminal loses our output.
        self.overruled = False
        self._repaint = repaint
        # Above 0, a PAUSE in the output is kept as a silence of this length.
        self.pause_seconds = painter.controls.pause_seconds if painter else 0.0
        self._painter = painter
        self.byte_seconds = byte_seconds
        self.evenly = False  # Each byte waits until the time of the one before is over.
        self._obey_xoff = obey_xoff
        self._queued: deque[bytes] = deque()
        self._due = b""  # the rest of the steps that have been begun
        self._offered = 0  # how much of that `output` gave, and the line has not taken
        self._line_free_at = 0.0
        self._pause_due = 0.0  # the seconds of silence that follow what is due
        self._silent_until = 0.0

    def receive(self, data: bytes, now: float) -> list[Event]:
        """What the terminal sent. Call it at each deadline too, with no data."""
        events = []
        for event in self.decoder.feed(data, now):
            if self._obey_xoff and isinstance(event, Press) and event.key in ("ctrl-s", "ctrl-q"):
                self.under_xoff = event.key == "ctrl-s"
                if self.overruled and not self.under_xoff:
                    self.overruled = False
                    self.restart()
                    self._repaint()
            else:
                events.append(event)
        return events

    def write(self, data: bytes) -> None:
        """Queue bytes, to go out ahead of any drawing."""
        self._queued.extend(data[at : at + _PIECE] for at in range(0, len(data), _PIECE))

    def restart(self) -> None:
        """Drop queued output, and overrule an XOFF.

        If the line is moving, a step that has begun is still sent, as far as any pause in it.
        """
        if self.under_xoff or self.blocked:
            self._due, self._offered, self._pause_due = b"", 0, 0.0
        self.overrule()
        self._queued.clear()

    def overrule(self) -> None:
        """Go on despite an XOFF. If an XON comes after all, `repaint` is called."""
        self.overruled |= self.under_xoff
        self.under_xoff = False

    def take_rest_of_step(self) -> bytes:
        """What must precede bytes that the caller sends itself. Nothing is due afterwards."""
        self.restart()
        pauses = round(self._pause_due / self.pause_seconds) if self._pause_due else 0
        rest, self._due, self._pause_due = self._due, b"", 0.0
        return rest + PAUSE * pauses

    def output(self, now: float) -> bytes:
        """The bytes that are due. They stay due until `sent` says that the line took them."""
        if self.under_xoff:
            return b""
        if not self._offered and now >= self._silent_until:
            room = self._lead_seconds - self.busy_for(now)
            while not self._pause_due and self._has_more():
                if len(self._due) * self.byte_seconds > room:
                    break
                self._make_due(self._next_piece())
            self._offered = min(len(self._due), self._most_to_offer(now))
            self._pause_if_due(now)
        return self._due[: self._offered]

    def _most_to_offer(self, now: float) -> int:
        if not self.byte_seconds:
            return len(self._due)
        if self.evenly:
            return int(now >= self._line_free_at)
        lead = max(self._lead_seconds, _LEAD_BYTES * self.byte_seconds)
        return max(0, int((lead - self.busy_for(now)) / self.byte_seconds))

    def _make_due(self, piece: bytes) -> None:
        if self.pause_seconds and PAUSE in piece:
            first = piece.partition(PAUSE)[0]
            rest = piece[len(first) :].lstrip(PAUSE)
            self._pause_due = (len(piece) - len(first) - len(rest)) * self.pause_seconds
            if rest:
                self._queued.appendleft(rest)
            piece = first
        self._due += piece

    def _pause_if_due(self, now: float) -> None:
        """A pause counts from when the bytes before it have crossed the line."""
        if self._pause_due and not self._due:
            self._silent_until = max(self._line_free_at, now) + self._pause_due
            self._line_free_at, self._pause_due = self._silent_until, 0.0

    def _has_more(self) -> bool:
        return bool(self._queued or (self._painter and self._painter.has_work))

    def _next_piece(self) -> bytes:
        if self._queued or self._painter is None:
            return self._queued.popleft()
        return self._painter.step()

    def sent(self, count: int, now: float) -> None:
        self._due, self._offered = self._due[count:], self._offered - count
        self._line_free_at = max(self._line_free_at, now) + count * self.byte_seconds
        self._pause_if_due(now)

    def busy_for(self, now: float) -> float:
        """The seconds until what was sent has crossed the line, and any pause after it is over."""
        return max(0, self._line_free_at - now)

    @property
    def blocked(self) -> bool:
        """Whether bytes are due that the line has not taken."""
        return bool(self._offered) and not self.under_xoff

    def is_idle(self, now: float) -> bool:
        """Whether everything has had time to reach the screen."""
        return not (self.under_xoff or self._due or self._has_more() or now < self._line_free_at)

    def output_deadline(self, now: float) -> float | None:
        """When more can be sent, or else when the line will be idle."""
        if self.under_xoff or self._offered:
            return None
        if self._due or self._has_more():
            lead = 0 if self.evenly else self._lead_seconds / 2
            return max(now, self._silent_until, self._line_free_at - lead)
        return self._line_free_at if now < self._line_free_at else None
