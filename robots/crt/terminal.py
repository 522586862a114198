"""A terminal in use: a blocking loop around the driver, and what the control keys mean."""

import contextlib
import time
from collections import deque
from typing import NamedTuple, Self

from .describe.description import Description
from .draw.abilities import abilities_of
from .draw.frame import Frame
from .errors import LineError
from .input.keys import Key, ModemResult
from .links.link import Link
from .links.signals import orderly_exit
from .pump import Pump, painter_for

MOST_TYPED_AHEAD = 4096
_LAST_KEYS_SECONDS = 0.5  # for the keys typed ahead of a Ctrl-C or a lost line
_FLOOD_TURN_SECONDS = 0.25  # in a flood, keys and drawing take turns of this length
_FLOOD_EVENTS = 256  # so many at once suggest that more are waiting, perhaps a Ctrl-C
_MOST_READS = 16


class _Ending(NamedTuple):
    error: BaseException
    at: float


class Terminal:
    """Use it in a `with` block, which restores the terminal and closes the link.

    Ctrl-R redraws, Ctrl-Z suspends on a console, and Ctrl-C raises KeyboardInterrupt.
    """

    def __init__(
        self,
        link: Link,
        description: Description,
        *,
        absolute: bool = False,
        last_cell: bool = False,
    ) -> None:
        self.description = description
        self.rows, self.columns = description.screen_size(link.size())
        # Seconds spent waiting with nothing left to send: time that the user could use.
        self.clock = 0.0
        self.redraws = 0
        self._link = link
        self._painter = painter_for(link, description, absolute=absolute, last_cell=last_cell)
        self.abilities = abilities_of(self._painter.controls)
        self.has_colour = bool(self.abilities.colours)
        self._pump = Pump(link, description, self._painter)
        self._keys: deque[Key] = deque()
        self._ending: _Ending | None = None
        self._hung_up = False
        self._drawn_at = time.monotonic()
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
        self._painter.show(frame, mouse=mouse)

    def redraw(self) -> None:
        """Assume nothing of the terminal: set it up again and repaint."""
        self._link.restart()
        self._pump.driver.restart()
        self._painter.redraw()
        self.redraws += 1
        self._hung_up = False

    def read(self, timeout: float | None = None, *, until_redraw: bool = False) -> Key | None:
        """The next key, "resize" when the size has changed, or None after `timeout`.

        The timeout runs on `clock`, so it starts once the frame is on the screen.
        """
        deadline = None if timeout is None else self.clock + timeout
        redraws = self.redraws
        for _ in range(_MOST_READS):
            if self._listen(0) < _FLOOD_EVENTS:
                break
        if self._keys and time.monotonic() - self._drawn_at > _FLOOD_TURN_SECONDS:
            self._draw_a_while()
        while True:
            self._end_if_due()
            if self._keys:
                return self._keys.popleft()
            if until_redraw and self.redraws != redraws:
                return None
            self._pump.send()
            left = None if deadline is None else deadline - self.clock
            if not self._pump.is_idle():
                self._listen(None, until_idle=True)
            elif left is None or left > 0:
                self._wait(left)
            else:
                return None
            self._drawn_at = time.monotonic()

    def _wait(self, timeout: float | None) -> None:
        before, redraws = time.monotonic(), self.redraws
        self._listen(timeout)
        if self.redraws == redraws and not self._link.held():
            self.clock += time.monotonic() - before

    def _draw_a_while(self) -> None:
        until = time.monotonic() + _FLOOD_TURN_SECONDS
        while not self._ending and not self._pump.driver.stopped:
            self._pump.send()
            left = until - time.monotonic()
            if left <= 0 or self._pump.is_idle():
                break
            self._listen(left, until_idle=True)
        self._drawn_at = time.monotonic()

    def _end_if_due(self) -> None:
        ending = self._ending
        if ending and (not self._keys or time.monotonic() > ending.at):
            self._ending = None
            self._keys.clear()
            raise ending.error

    def _end(self, error: BaseException) -> None:
        self._ending = self._ending or _Ending(error, time.monotonic() + _LAST_KEYS_SECONDS)

    def _listen(self, timeout: float | None, *, until_idle: bool = False) -> int:
        """Wait for input and deal with it. Returns how many events there were."""
        if self._ending:
            return 0
        try:
            events = self._pump.listen(timeout, until_idle=until_idle)
            # A signal handler may add to the list at any moment.
            while self._link.alerts:
                self._obey("ctrl-z" if self._link.alerts.pop(0) == "suspend" else "ctrl-r")
            for event in events:
                if isinstance(event, ModemResult):
                    self._hear_modem(event)
                elif event.key is not None and not self._ending:
                    self._obey(event.key)
        except LineError as error:
            self._end(error)
            return 0
        return len(events)

    def _obey(self, key: Key) -> None:
        if key == "ctrl-c":
            self._end(KeyboardInterrupt())
        elif key == "ctrl-r":
            self._refit()
        elif key == "ctrl-z":
            self._suspend()
        elif key not in ("ctrl-s", "ctrl-q") and not self._hung_up:
            if len(self._keys) < MOST_TYPED_AHEAD:
                self._keys.append(key)

    def _hear_modem(self, result: ModemResult) -> None:
        if result.connected:
            self._refit()
        elif result.hung_up and not self._hung_up:
            self._link.hung_up(f"the modem says {result.text}")
            # Between calls, the modem would take our output for commands.
            self._hung_up = self._pump.driver.stopped = True

    def _refit(self) -> None:
        size = self.description.usable_size(self._link.size()) or (self.rows, self.columns)
        if size != (self.rows, self.columns):
            self.rows, self.columns = self._painter.screen = size
            self._painter.redraw(keep_frame=False)
            self._keys.append("resize")
        self.redraw()

    def _suspend(self) -> None:
        if self._link.can_suspend():
            self._restore()
            self._link.suspend()
            self._refit()

    def _restore(self) -> None:
        if closing := self._painter.leave(self.rows):
            with contextlib.suppress(LineError):
                self._link.restart()
                self._pump.send_last(closing)
