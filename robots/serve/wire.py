"""One terminal on one link, driven without ever waiting for it."""

import contextlib
import os
import textwrap
from functools import cache

from ..crt import Description, Frame, Line, LineError
from ..crt.draw.abilities import abilities_of
from ..crt.draw.controls import Controls, Effort
from ..crt.draw.painter import Painter
from ..crt.driver import LEAD_SECONDS, controls_for, flow_for
from ..crt.input.keys import Event
from ..crt.links.link import Link
from ..crt.pump import Pump
from ..settings import find_terminal
from .loop import NEVER

XOFF_SECONDS = 10
_KINDS_KEPT = 24
_LEAST_POLL_SECONDS, _MOST_POLL_SECONDS = 0.002, 0.25
# A network buffers anyway, so larger and fewer writes do no harm.
_REMOTE_LEAD_SECONDS = 0.1
# Saving the last few bytes takes longer than the other stations can wait.
_FOR_A_LINE = Effort(longest_tour=120, work_per_stop=10)
_FOR_A_SLOW_CALLER = Effort(longest_tour=48, work_per_stop=0)
_FOR_A_CALLER = Effort(direct=True)


class ControlsCache:
    """Terminals of one kind at one rate share their controls, and so their caches."""

    def __init__(self) -> None:
        self._controls: dict[object, Controls] = {}
        self.find_terminal = cache(find_terminal)  # for the host's lines, never for a caller

    def controls(
        self, description: Description, line: Line | None, *, utf8: bool, remote: bool
    ) -> Controls:
        rate = line and (line.baud, line.bits_per_character, flow_for(description, line))
        key = id(description), rate, utf8, remote  # The controls keep the description alive.
        controls = self._controls.pop(key, None)
        if controls is None:
            colour = not os.environ.get("NO_COLOR")
            controls = controls_for(description, line, colour=colour, utf8=utf8)
            for_a_caller = _FOR_A_SLOW_CALLER if line else _FOR_A_CALLER
            controls.effort = for_a_caller if remote else _FOR_A_LINE
        self._controls[key] = controls
        if len(self._controls) > _KINDS_KEPT:
            del self._controls[next(iter(self._controls))]
        return controls


class Wire:
    """It is a `Display` to the scenes. Its methods may raise LineError."""

    def __init__(self, link: Link, controls: Controls, *, remote: bool = False) -> None:
        self.link = link
        self.description = controls.description
        self.abilities = abilities_of(controls)
        self.baud = link.line.baud if link.line else None
        self.rows, self.columns = self.description.screen_size(link.size())
        self.muted = False  # nothing at all is sent
        self._painter = Painter(controls, self.description.usable_size(link.size()))
        lead = _REMOTE_LEAD_SECONDS if remote else LEAD_SECONDS
        self._pump = Pump(
            link, self.description, self._painter, modem=not remote, lead_seconds=lead
        )
        self._driver = self._pump.driver
        self._stopped_since: float | None = None
        self._held_since: float | None = None

    def frame(self) -> Frame:
        return Frame(self.rows, self.columns)

    def show(self, frame: Frame, *, mouse: bool = False) -> None:
        self._painter.show(frame, mouse=mouse)

    def redraw(self) -> None:
        """Assume nothing of the terminal, which may have been off: set it up and repaint."""
        self.link.restart()
        self._driver.restart()
        self._painter.redraw()
        self._stopped_since = None

    def refit(self) -> bool:
        """Take the link's size, and return whether that is a new one."""
        size = self.description.screen_size(self.link.size())
        if size == (self.rows, self.columns):
            return False
        self.rows, self.columns = self._painter.screen = size
        self._painter.redraw(keep_frame=False)
        return True

    def hear(self, data: bytes, now: float) -> list[Event]:
        return self._driver.receive(data, now)

    def send(self, now: float) -> float:
        """Send what is due, and return when to call this and `hear` again."""
        driver = self._driver
        if self.muted:
            return driver.decoder.deadline() or NEVER
        if not driver.stopped:
            self._stopped_since = None
        elif self._stopped_since is None:
            self._stopped_since = now
        elif now >= self._stopped_since + XOFF_SECONDS:
            self.redraw()
        moved = self._pump.send()
        due = driver.deadline(now) or NEVER
        if self._stopped_since is not None:
            return min(due, self._stopped_since + XOFF_SECONDS)
        if not (driver.blocked or self.link.held()):
            self._held_since = None
            return due
        if moved or self._held_since is None:
            self._held_since = now
        patience = self.held_for(now) / 2
        return min(due, now + max(_LEAST_POLL_SECONDS, min(patience, _MOST_POLL_SECONDS)))

    def held_for(self, now: float) -> float:
        """The seconds for which the link has taken nothing, although output waits."""
        return 0 if self._held_since is None else now - self._held_since

    def is_idle(self, now: float) -> bool:
        """Whether the frame last shown has had time to reach the screen."""
        return not self.muted and self._held_since is None and self._driver.is_idle(now)

    def closing_bytes(self, last_words: str) -> bytes:
        """What puts the terminal back in its usual modes, for a link that cannot be waited for."""
        return self._painter.controls.without_pauses(self._leaving(last_words))

    def _leaving(self, last_words: str) -> bytes:
        words = last_words if self.description.lower_case else last_words.upper()
        lines = textwrap.wrap(words, self.columns - 1)
        return self._painter.leave(self.rows) + "".join(f"{line}\r\n" for line in lines).encode()

    def restore(self, last_words: str = "") -> None:
        """Put the terminal back in its usual modes, and close the link. This blocks."""
        with contextlib.suppress(LineError):
            if not self.muted:
                self.link.restart()
                self._pump.send_last(self._leaving(last_words))
        self.link.close()
