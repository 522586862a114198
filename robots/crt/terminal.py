"""A terminal in use: frames go out at the line's pace while keys come in."""

import contextlib
import os
import time
from collections import deque
from typing import Self

from .describe.description import Description
from .draw.controls import Controls
from .draw.frame import Frame
from .draw.planner import Shown, Step, plan
from .errors import LineError
from .input.keys import Decoder, Key
from .links.link import Link
from .links.signals import orderly_exit

# How far output may run ahead of the line. A VT100 has room for 32 characters after its XOFF.
_LEAD_SECONDS = 0.008


class Terminal:
    """Use it in a `with` block, which restores the terminal and closes the link.

    Ctrl-R redraws, Ctrl-Z suspends on a console, and Ctrl-C raises KeyboardInterrupt.
    """

    def __init__(self, link: Link, description: Description, *, absolute: bool = False) -> None:
        line = link.line
        self.description = description
        self.rows, self.columns = link.size() or (description.rows, description.columns)
        # Seconds spent waiting with nothing left to send: time that the user could use.
        self.clock = 0.0
        self.redraws = 0
        self._link = link
        self._decoder = Decoder(description)
        self._obeys_xoff = not self._decoder.needs_xon_xoff and (not line or line.flow == "xonxoff")
        self._controls = Controls(
            description,
            line.baud if line else None,
            bits_per_character=line.bits_per_character if line else 10,
            flow_control=bool(line and line.flow != "none"),
            colour=not os.environ.get("NO_COLOR"),
            absolute=absolute,
        )
        self.has_colour = self._controls.coloured
        self._byte_seconds = line.byte_seconds if line and link.paced else 0.0
        self._keys: deque[Key] = deque()
        self._wanted: Frame | None = None
        self._shown: Shown | None = None
        self._steps: deque[Step] = deque()
        self._stale = False
        self._unsent = b""
        self._line_free_at = 0.0
        self._stopped = False
        self._mouse_wanted = self._mouse_on = self._started = False
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(orderly_exit())
        self._cleanup.callback(self._link.close)
        self._cleanup.callback(self._restore)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def frame(self) -> Frame:
        """A blank frame of the screen's present size."""
        return Frame(self.rows, self.columns)

    def show(self, frame: Frame, *, mouse: bool = False) -> None:
        """Have `frame` drawn while `read` waits. It replaces any frame not yet finished."""
        old = self._wanted
        self._wanted, self._mouse_wanted = frame, mouse
        if old and (old.rows, old.columns) != (frame.rows, frame.columns):
            self._shown = None
        if not old or vars(old) != vars(frame) or old is frame or mouse != self._mouse_on:
            self._stale = True

    def redraw(self) -> None:
        """Assume nothing of the terminal: set it up again and repaint."""
        self._link.restart()
        self.redraws += 1
        self._shown, self._stale, self._stopped, self._unsent = None, True, False, b""

    def read(self, timeout: float | None = None, *, until_redraw: bool = False) -> Key | None:
        """The next key, "resize" when the size has changed, or None after `timeout`.

        The timeout runs on `clock`, so it starts once the frame is on the screen.
        """
        deadline = None if timeout is None else self.clock + timeout
        redraws = self.redraws
        self._listen(0)
        while True:
            if self._keys:
                key = self._keys.popleft()
                if key == "ctrl-c":
                    raise KeyboardInterrupt
                return key
            if until_redraw and self.redraws != redraws:
                return None
            delay = self._send()
            held = self._stopped or bool(self._unsent) or self._link.held()
            if held or delay:
                self._listen(None if held else delay, until_writable=held and not self._stopped)
                continue
            left = None if deadline is None else deadline - self.clock
            if left is not None and left <= 0:
                return None
            before = time.monotonic()
            undisturbed = self._listen(left)
            if undisturbed and not self._link.held():
                self.clock += time.monotonic() - before

    def _send(self) -> float:
        """Send what is due, and return the seconds until the line wants more or is free."""
        if self._stopped:
            return 0
        room = _LEAD_SECONDS - max(0, self._line_free_at - time.monotonic())
        if not self._unsent and room >= 0:
            self._replan()
            while self._steps and len(self._unsent) * self._byte_seconds <= room:
                self._take(self._steps.popleft())
        now = time.monotonic()
        if self._unsent:
            sent = self._link.send(self._unsent)
            self._unsent = self._unsent[sent:]
            self._line_free_at = max(self._line_free_at, now) + sent * self._byte_seconds
        if self._steps or (self._stale and self._wanted):
            return max(self._line_free_at - now - _LEAD_SECONDS / 2, 1e-4)
        return max(self._line_free_at - now, 0)

    def _replan(self) -> None:
        if not self._stale or self._wanted is None:
            return
        self._stale = False
        self._steps = deque(plan(self._controls, self._shown, self._wanted))
        redrawing = self._shown is None
        if redrawing:
            self._shown, self._started = Shown(self._wanted), True
            self._take(self._steps.popleft())
        if self._mouse_wanted != self._mouse_on or (redrawing and self._mouse_on):
            self._mouse_on = self._mouse_wanted
            self._unsent += self._controls.get("mouse_on" if self._mouse_on else "mouse_off")

    def _take(self, step: Step) -> None:
        if self._shown:
            self._shown.advance(step)
        self._unsent += step.data

    def _listen(self, timeout: float | None, until_writable: bool = False) -> bool:
        """Wait for input and deal with it. Returns whether the wait was an ordinary one."""
        if (deadline := self._decoder.deadline()) is not None:
            patience = max(0, deadline - time.monotonic())
            timeout = patience if timeout is None else min(timeout, patience)
        data = self._link.receive(timeout, until_writable)
        # A signal handler may add to the list at any moment.
        alerts = [self._link.alerts.pop(0) for _ in range(len(self._link.alerts))]
        for key in (*alerts, *self._decoder.feed(data, time.monotonic())):
            if key in ("ctrl-s", "ctrl-q"):
                self._stopped = self._obeys_xoff and key == "ctrl-s"
            elif key in ("ctrl-z", "suspend"):
                self._suspend()
                alerts.append("suspend")
            elif key in ("ctrl-r", "redraw"):
                self._refit()
            else:
                self._keys.append(key)
        return not alerts

    def _refit(self) -> None:
        size = self._link.size() or (self.rows, self.columns)
        if size != (self.rows, self.columns):
            self.rows, self.columns = size
            self._wanted = None
            self._steps.clear()
            self._keys.append("resize")
        self.redraw()

    def _suspend(self) -> None:
        if self._link.can_suspend():
            self._restore()
            self._link.suspend()
            self._refit()

    def _restore(self) -> None:
        """Leave the terminal in its usual modes, with the cursor on an empty last row."""
        if not self._started:
            return
        controls = self._controls
        data = controls.cancel() + controls.plain()
        if self._mouse_on:
            data += controls.get("mouse_off")
        data += controls.address(self.rows - 1, 0)
        data += controls.get("erase_line") or b"\n"
        self._started = self._mouse_on = False
        with contextlib.suppress(LineError):
            self._link.restart()
            self._link.send_all(data + controls.get("reset"))
