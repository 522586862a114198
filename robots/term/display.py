"""The real terminal: frames go to it at its line's pace, and keys come back."""

import contextlib
import math

from ..crt import Description, Frame, LineError
from ..crt.draw.frame import Size
from ..crt.input.keys import ModemResult, Press
from ..crt.links.host import system
from ..crt.links.link import Link
from ..crt.pump import Pump, painter_for
from .timing import Backoff, earliest

# How long Esc waits for the rest of a sequence. A window sends each in one piece.
_CONSOLE_ESCAPE_SECONDS = 0.02
_LINE_ESCAPE_SECONDS = 0.05
_NETWORK_ESCAPE_SECONDS = 0.15
_PASTE_ON, _PASTE_OFF = b"\x1b[?2004h", b"\x1b[?2004l"


class Display:
    def __init__(
        self, link: Link, description: Description, *, absolute: bool, modem: bool
    ) -> None:
        """With `modem`, its results are heeded, which delays Return a little."""
        line = link.line
        self.link = link
        self.description = description
        self.size: Size = description.screen_size(link.size())
        self._painter = painter_for(link, description, absolute=absolute, last_cell=True)
        self.coloured = self._painter.controls.coloured
        self.vanishes = self._painter.on_alternate_screen  # whether closing takes the screen away
        self._pump = Pump(link, description, self._painter, modem=modem, verbatim=line is None)
        self._driver = self._pump.driver
        self.byte_seconds = self._driver.byte_seconds
        self._patience = _CONSOLE_ESCAPE_SECONDS
        if line:
            slack = _NETWORK_ESCAPE_SECONDS if modem or line.is_url else _LINE_ESCAPE_SECONDS
            self._patience = slack + 3 * line.byte_seconds
        self._heard_at = 0.0
        self._backoff = Backoff()
        self._hung_up = self._marks_pastes = False
        self._frame: Frame | None = None

    @property
    def is_drawing(self) -> bool:
        return self._painter.has_work

    @property
    def is_stopped(self) -> bool:
        return self._driver.stopped or self._driver.blocked

    def is_idle(self) -> bool:
        return self._hung_up or self._driver.is_idle(system.clock())

    def show(self, frame: Frame, *, mouse: bool = False, mark_pastes: bool = False) -> None:
        self._frame = frame
        self._painter.show(frame, mouse=mouse)
        mark_pastes &= self.description.emulator and self.description.ansi
        if mark_pastes != self._marks_pastes:
            self._marks_pastes = mark_pastes
            self._driver.write(_PASTE_ON if mark_pastes else _PASTE_OFF)

    def send(self) -> None:
        """Send what is due, without waiting."""
        count = self._pump.send()
        self._backoff.note(self._driver.blocked, moved=bool(count))

    def deadline(self) -> float | None:
        """When to call `send` and `listen` again, even if nothing comes."""
        return earliest(
            self._driver.deadline(system.clock()), self._give_up_at(), self._backoff.retry_at()
        )

    def _give_up_at(self) -> float | None:
        return None if self._driver.decoder.deadline() is None else self._heard_at + self._patience

    def listen(self, ready: bool) -> list[Press]:
        """The keys that have come. `ready` says that the link has something."""
        data = self.link.receive(0) if ready else b""
        now, give_up_at = system.clock(), self._give_up_at()
        if data:
            self._heard_at = now
        elif give_up_at is not None and now >= give_up_at:
            now = math.inf
        presses = []
        for event in self._driver.receive(data, now):
            if isinstance(event, ModemResult):
                self._hear_modem(event)
            elif not self._hung_up:
                presses.append(event)
        return presses

    def _hear_modem(self, result: ModemResult) -> None:
        if result.connected:
            self.link.alerts.append("redraw")
        elif result.hung_up and not self._hung_up:
            self.link.hung_up(f"the modem says {result.text}")
            # Between calls, the modem would take our output for commands.
            self._hung_up = self._driver.stopped = True

    def handle_signals(self) -> bool:
        """Suspend or redraw if the link asks for it, and return whether it did."""
        alerted = bool(self.link.alerts)
        while self.link.alerts:
            if self.link.alerts.pop(0) == "suspend" and self.link.can_suspend():
                self._restore()
                self.link.suspend()
        if alerted:
            self.redraw()
        return alerted

    def redraw(self) -> None:
        """Assume nothing of the terminal, its size included. Nothing is drawn until `show`."""
        self._painter.screen = self.description.usable_size(self.link.size())
        self.size = self._painter.screen or self.size
        self.link.restart()
        self._driver.restart()
        self._painter.redraw(keep_frame=False)
        self._driver.write(_PASTE_ON * self._marks_pastes)
        self._hung_up = False

    def _restore(self) -> None:
        rows, frame, controls = self.size[0], self._frame, self._painter.controls
        # Leaving empties the last row, so what the program wrote there is moved up first.
        keep = frame is not None and self.is_idle() and frame.lines()[-1].strip()
        closing = self._painter.leave(rows)
        if closing and not self._hung_up:
            new_line = controls.address(rows - 1, 0) + controls.get("scroll_up") if keep else b""
            with contextlib.suppress(LineError):
                self.link.restart()
                self._pump.send_last(new_line + closing + _PASTE_OFF * self._marks_pastes)

    def close(self) -> None:
        with contextlib.closing(self.link):
            self._restore()
