"""One terminal on one link. The games, CONFIG, the terminal program and the server each drive one.

A caller with its own loop calls `send`, waits for the link or for `deadline`, and then reads the
events from `poll`. A caller with no other work calls `send` and `wait`.
"""

import contextlib
import math
import os
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .describe.capabilities import DIRECT_COLOURS
from .describe.description import Description
from .draw.abilities import abilities_of
from .draw.controls import Controls, Effort
from .draw.frame import Frame, Size
from .draw.painter import Painter
from .draw.window_modes import MouseTracking, Reporting
from .errors import LineError
from .input.decoder import Decoder
from .input.keys import Event, ModemResult
from .limits import MAX_SIDE
from .links.host import system
from .links.link import LEAVING_SECONDS, Backoff, Link
from .pacer import LEAD_SECONDS, Pacer, controls_for, earliest, flow_for

if TYPE_CHECKING:
    from .ambiguous_width import AmbiguousWidth

# How long an XOFF is obeyed where nobody may be there to end it. It may have been noise, or the
# terminal may have been switched off.
XOFF_SECONDS = 10
_UNMUTING_KEYS = ("enter", " ", "ctrl-r")  # The noise of a dropped call is seldom one of these.
_LAST_TRY_SECONDS = 0.05  # for closing bytes that a slow line has made late
_MOST_RESENT = 8192  # bytes
# Shape 0 is the user's own on most emulators, but xterm makes it blink. Resetting mode 12 leaves
# that to its resources again. On other emulators it could end blinking that the user chose.
_END_XTERM_BLINKING = b"%?%p1%!%t\x1b[?12l%;"


def controls_on(
    link: Link, description: Description, *, absolute: bool = False, last_cell: bool = False
) -> Controls:
    """Controls that use all that this link and the environment add to the description."""
    # The locale and COLORTERM describe a window, never hardware that logged in on a line.
    utf8 = link.utf8 and description.emulator
    if link.utf8 and sys.platform == "win32":  # Its console is never given code page 437.
        description = replace(description, character_set="")
    direct_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    if utf8 and description.colours == 256 and direct_colour:
        description = replace(description, output={**DIRECT_COLOURS, **description.output})
    is_xterm = link.line is None and "XTERM_VERSION" in os.environ
    if is_xterm and (shape := description.output.get("cursor_shape")):
        output = {**description.output, "cursor_shape": shape + _END_XTERM_BLINKING}
        description = replace(description, output=output)
    colour = not os.environ.get("NO_COLOR")
    controls = controls_for(
        description, link.line, colour=colour, absolute=absolute, utf8=utf8, last_cell=last_cell
    )
    if description.emulator and link.line is None:
        controls.effort = Effort(short_motions=False)  # The search would outlast its saving.
    return controls


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The ways in which the users of an endpoint differ."""

    modem: bool = True  # Recognise a modem's messages, which delays Return a little.
    verbatim: bool = False  # A local keyboard: there is no fill, and ^S and ^Q are ordinary keys.
    lead_seconds: float = LEAD_SECONDS  # How far output may run ahead of the line.
    escape_seconds: float | None = None  # Wait only this long for the rest of a sequence.
    unattended: bool = False  # Nobody can press Ctrl-R, so an XOFF lasts only XOFF_SECONDS.
    waits_for_calls: bool = False  # NO CARRIER is not an error.
    # If this is given, a lost port or call is waited for, and it gets the messages about that.
    report_reconnecting: Callable[[str], None] | None = None
    keeps_last_row: bool = False  # Restoring scrolls the last row up instead of erasing it.


class RawEndpoint:
    """One terminal on one link, with its pacing, XON/XOFF, Esc timeout, modem and reconnecting.

    This class sends plain bytes, and so needs no description; `Endpoint` adds frames. Only `wait`
    and `send_last` block. Any method may raise LineError.
    """

    def __init__(self, link: Link, policy: Policy, painter: Painter | None = None) -> None:
        line, description = link.line, painter.controls.description if painter else None
        self.link = link
        # Nothing is sent or typed while this is set. A modem would take output for commands.
        self.muted = False
        self._pacer = Pacer(
            Decoder(description, line, modem=policy.modem, verbatim=policy.verbatim),
            painter,
            obey_xoff=not policy.verbatim and flow_for(description, line) == "xonxoff",
            lead_seconds=policy.lead_seconds,
            repaint=self._repaint,
        )
        self.set_pace(line.byte_seconds if line else 0.0)
        self._policy = policy
        self._backoff = Backoff()
        self._heard_at = 0.0
        self._last_written = b""  # the last write, or all writes since an XOFF was overruled

    # Output

    @property
    def byte_seconds(self) -> float:
        """The time that each byte is given; 0 where output is not paced."""
        return self._pacer.byte_seconds

    def set_pace(
        self, byte_seconds: float, pause_seconds: float = 0.0, evenly: bool = False
    ) -> None:
        """The arguments are as in `Controls`."""
        self._pacer.byte_seconds = byte_seconds if self.link.paced else 0.0
        self._pacer.pause_seconds, self._pacer.evenly = pause_seconds, evenly

    def write(self, data: bytes) -> None:
        """Queue bytes for `send`."""
        earlier = self._last_written if self._pacer.overruled else b""
        self._last_written = (earlier + data)[-_MOST_RESENT:]
        self._pacer.write(data)

    def _repaint(self) -> None:
        """Send again what a terminal may have lost while its XOFF was overruled."""
        self._pacer.write(self._last_written)

    def send(self) -> None:
        """Send what is due, without waiting."""
        if self.muted:
            return
        self.link.leave_by = None
        pacer, count = self._pacer, 0
        if self._policy.unattended and pacer.under_xoff and self.stalled_for() >= XOFF_SECONDS:
            self._overrule_xoff()
        if due := pacer.output(system.clock()):
            try:
                count = self.link.send(due)
            except LineError as error:
                self._lose_link(error)
            pacer.sent(count, system.clock())
        self._backoff.update(self.is_held_back or self.link.held(), moved=bool(count))

    def _overrule_xoff(self) -> None:
        self._pacer.overrule()

    def send_last(self, data: bytes) -> None:
        """Drop queued output and send closing bytes, despite an XOFF. This blocks."""
        if self.muted:
            return
        self.link.restart()
        self.link.leave_by = leave_by = time.perf_counter() + LEAVING_SECONDS
        last = Pacer(self._pacer.decoder, byte_seconds=self._closing_byte_seconds())
        last.pause_seconds, last.evenly = self._pacer.pause_seconds, self._pacer.evenly
        last.write(self._pacer.take_rest_of_step() + data)
        time.sleep(self._pacer.busy_for(system.clock()))
        now = 0.0  # It counts only the time slept, so a slow write cannot shorten a pause.
        while (deadline := last.output_deadline(now)) is not None:
            time.sleep(deadline - now)
            now = deadline
            due = last.output(now)
            if not self.link.send_all(due, max(leave_by - time.perf_counter(), _LAST_TRY_SECONDS)):
                return
            last.sent(len(due), now)

    def _closing_byte_seconds(self) -> float:
        return self.byte_seconds

    def restart(self) -> None:
        """Drop queued output, and overrule an XOFF."""
        self.link.restart()
        self._pacer.restart()

    @property
    def under_xoff(self) -> bool:
        return self._pacer.under_xoff

    @property
    def is_held_back(self) -> bool:
        """Whether an XOFF or a full link is holding output back."""
        return self._pacer.under_xoff or self._pacer.blocked

    def stalled_for(self) -> float:
        """The seconds for which output has been held back."""
        return self._backoff.elapsed()

    def is_idle(self) -> bool:
        """Whether all output has had time to reach the screen."""
        return not self.muted and self._pacer.is_idle(system.clock()) and not self.link.held()

    def deadline(self) -> float | None:
        """When to call `send` and `poll` again, even if nothing comes."""
        pacer = self._pacer
        reading = earliest(self.input_deadline(), self._escape_deadline())
        if self.muted:
            return reading
        if not pacer.under_xoff:
            sending = earliest(pacer.output_deadline(system.clock()), self._backoff.retry_at())
            return earliest(reading, sending)
        overruled_at = system.clock() + XOFF_SECONDS - self.stalled_for()
        return earliest(reading, overruled_at if self._policy.unattended else None)

    # Input

    def expect(self, description: Description | None) -> None:
        """Decode keys as this terminal sends them."""
        modem, verbatim = self._policy.modem, self._policy.verbatim
        self._pacer.decoder = Decoder(description, self.link.line, modem=modem, verbatim=verbatim)

    def input_deadline(self) -> float | None:
        """When a half-received key is given up; None if there is none."""
        return self._pacer.decoder.deadline()

    def _escape_deadline(self) -> float | None:
        in_key = self.input_deadline() is not None and not self._pacer.decoder.in_paste_or_answer
        if self._policy.escape_seconds is None or not in_key:
            return None
        return self._heard_at + self._policy.escape_seconds

    def wait(self, timeout: float | None, *, until_idle: bool = False) -> Iterator[Event]:
        """Block until there is input or more can be sent, and give the events as `feed` does."""
        if (deadline := self.deadline()) is not None:
            timeout = earliest(timeout, max(0, deadline - system.clock()))
        if until_idle and self.is_idle():
            timeout = 0
        is_full = not (self.muted or self._pacer.under_xoff) and (
            self.is_held_back or self.link.held()
        )
        return self.feed(self._read(timeout, until_writable=is_full))

    def poll(self, readable: bool = True) -> Iterator[Event]:
        """The events that have come, as `feed` gives them. The link is read if it is `readable`."""
        return self.feed(self._read(0) if readable else b"")

    def feed(self, data: bytes) -> Iterator[Event]:
        """The events in bytes that the caller has read. Nothing happens until it is iterated.

        It is a generator so that keys typed before a NO CARRIER come before its LineError.
        """
        now, escape_deadline = system.clock(), self._escape_deadline()
        if data:
            self._heard_at = now
        elif escape_deadline is not None and now >= escape_deadline:
            now = math.inf  # The decoder then gives up all that it holds.
        self._handle_alerts()
        for event in self._pacer.receive(data, now):
            if isinstance(event, ModemResult):
                self._handle_modem(event)
                yield event
            elif not self.muted:
                yield event
            elif event.key in _UNMUTING_KEYS:
                self._unmute()

    def _handle_alerts(self) -> None:
        self.link.alerts.clear()  # With no frame, there is nothing to redraw.

    def _handle_modem(self, result: ModemResult) -> None:
        if result.connected:
            self._unmute()
        elif result.hung_up and not self.muted:
            self.muted = True
            error = self.link.lost(f"the modem says {result.text}")
            # The port stays open: with DTR down, the modem would not answer the next call.
            if self._policy.report_reconnecting:
                self._policy.report_reconnecting(f"{error}. Waiting for a call; Ctrl-C stops.")
            elif not self._policy.waits_for_calls:
                raise error

    def _unmute(self) -> None:
        self.muted = False

    # Reconnecting

    def _read(self, timeout: float | None, *, until_writable: bool = False) -> bytes:
        try:
            data = self.link.receive(timeout, until_writable)
        except LineError as error:
            self._lose_link(error)
            return b""
        if opened := self.link.replacement():
            self.link = opened
            self._unmute()
        return data

    def _lose_link(self, error: LineError) -> None:
        if self._policy.report_reconnecting is None or self.link.line is None:
            raise error
        from .links.reconnector import reopen_port

        self.link = reopen_port(
            self.link.line, error, self._policy.report_reconnecting, lost=self.link
        )


class Endpoint(RawEndpoint):
    """A described terminal on a link, which is set up, drawn on, resized, redrawn and restored."""

    def __init__(self, link: Link, controls: Controls, policy: Policy) -> None:
        self.description = description = controls.description
        self.abilities = abilities_of(controls)
        self.rows, self.columns = description.screen_size(link.size())
        self.redraws = 0
        self._controls = controls
        self._ambiguous: AmbiguousWidth | None = None  # made when a frame first goes beyond ASCII
        self._wanted = self.frame(), Reporting()
        self._painter = Painter(controls, description.usable_size(link.size()))
        # Whether it draws on the alternate screen, so that restoring removes the last frame.
        self.on_alternate_screen = self._painter.on_alternate_screen
        super().__init__(link, policy, self._painter)
        self.set_pace(controls.byte_seconds, controls.pause_seconds, controls.evenly)
        self._ask_for_parity()

    def _ask_for_parity(self) -> None:
        """Ask a VT220 or later for its identity. The answer is no key, but shows any parity."""
        if self._pacer.decoder.detects_parity and self.link.line and self.description.ansi:
            self.write(b"\x1b[c")

    @property
    def size(self) -> Size:
        return self.rows, self.columns

    @property
    def largest_size(self) -> Size:
        """The size that the user could give it. Only a window can be enlarged."""
        is_window = self.link.line is None and self.link.size() is not None
        return self.description.screen_size((MAX_SIDE, MAX_SIDE)) if is_window else self.size

    @property
    def is_drawing(self) -> bool:
        return self._painter.has_work

    def frame(self) -> Frame:
        """A blank frame of the screen's present size."""
        return Frame(self.rows, self.columns)

    def show(self, frame: Frame, *, mouse: bool = False, bracketed_paste: bool = False) -> None:
        """Draw `frame` from now on, in place of any that is not finished."""
        tracking = MouseTracking.CLICKS if mouse else MouseTracking.OFF
        self.show_reporting(frame, Reporting(tracking, bracketed_paste))

    def show_reporting(self, frame: Frame, reporting: Reporting) -> None:
        """As `show`, for a caller that may also want the mouse's motion or the focus."""
        may_ask = self._ambiguous is None and self.abilities.unicode and self.description.ansi
        if may_ask and not all(map(str.isascii, frame.lines())):
            from .ambiguous_width import AmbiguousWidth

            self._ambiguous = AmbiguousWidth()
            self.write(self._ambiguous.query(system.clock()))
            self._painter.redraw()
        if self._ambiguous:
            self._wanted = frame.copy(), reporting
            frame = self._ambiguous.fitted(frame)
        self._painter.show(frame, reporting)

    def feed(self, data: bytes) -> Iterator[Event]:
        for event in super().feed(data):
            if not (self._ambiguous and self._ambiguous.take_answer(event)):
                yield event
            elif self._ambiguous.is_wide:
                self.show_reporting(*self._wanted)
                self._painter.redraw(keep_frame=self._wanted[0].size == self.size)

    def _await_answers(self) -> None:
        """Read the answer to a recent query, which would otherwise be typed into the shell."""
        asker = self._ambiguous
        while asker and asker.unanswered and (left := asker.answer_due - system.clock()) > 0:
            for event in self._pacer.receive(self.link.receive(left), system.clock()):
                asker.take_answer(event)

    def redraw(self) -> None:
        """Assume nothing of the terminal, not even its size: set it up again and repaint."""
        size = self.description.usable_size(self.link.size()) or self.size
        self.restart()
        if self._ambiguous and not self._ambiguous.is_known:  # The query may have been dropped.
            self.write(self._ambiguous.query(system.clock()))
        self._painter.redraw(keep_frame=size == self.size)
        if size != self.size:
            self.rows, self.columns = self._painter.screen = size
        self.redraws += 1

    def _repaint(self) -> None:
        self.redraw()

    def _overrule_xoff(self) -> None:
        self.redraw()  # The terminal may have been switched off and on.

    def _unmute(self) -> None:
        super()._unmute()
        self.redraw()
        self._ask_for_parity()

    def _handle_alerts(self) -> None:
        while self.link.alerts:  # A signal handler may add to the list at any moment.
            if self.link.alerts.pop(0) == "suspend":
                self.suspend()
            else:
                self.redraw()

    def suspend(self) -> None:
        """Give a console back to the shell until the program is continued."""
        if self.link.can_suspend():
            self.restore()
            self.link.suspend()
            self.redraw()

    def _closing_byte_seconds(self) -> float:
        # XOFF is not heeded then, so only the character rate protects the terminal's buffer.
        return self.byte_seconds and max(self.byte_seconds, self._controls.character_seconds)

    def _take_closing_bytes(self, last_words: str) -> bytes:
        keep = self._policy.keeps_last_row and self._pacer.is_idle(system.clock())
        words = last_words if self.description.lower_case else last_words.upper()
        lines = textwrap.wrap(words, max(1, self.columns - 1))
        text = b"".join(line.encode() + self._controls.new_line() for line in lines)
        return self._painter.leave(self.rows, keep_last_row=keep) + text

    def take_closing_bytes(self, last_words: str) -> bytes:
        """What `restore` would send, without its pauses, for a caller that must not block."""
        return self._controls.without_pauses(self._take_closing_bytes(last_words))

    def restore(self, last_words: str = "") -> None:
        """Put the terminal back in its usual modes, and print any words. This blocks."""
        if closing := self._take_closing_bytes(last_words):
            with contextlib.suppress(LineError):
                self.send_last(closing)
                self._await_answers()

    def close(self, last_words: str = "") -> None:
        """Restore the terminal, and close the link."""
        try:
            self.restore(last_words)
        finally:
            self.link.close()
