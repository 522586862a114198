"""The saved lines. Each is opened and closed in a thread of its own, and waited for if missing."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..crt import CrtError, Description, LineError
from ..crt.driver import flow_for
from ..crt.input.keys import Key, ModemResult
from ..crt.links.host import system
from ..crt.links.link import Link
from ..crt.links.serial_line import open_line
from ..settings import ASSUMED_TERMINAL, SavedLine
from .context import ServerContext
from .loop import Task, ThreadExecutor
from .station import Station
from .wire import Wire

RETRY_SECONDS = 1.0
_LAST_BYTES_SECONDS = 10


class LineStation(Station):
    def __init__(
        self, context: ServerContext, wire: Wire, name: str, lost: Callable[[str], None]
    ) -> None:
        super().__init__(context, wire, name, f"line {name}")
        self._lost = lost
        self.last_words = ""

    @property
    def doing(self) -> str:
        return "waiting for a call" if self.wire.muted else super().doing

    def _read(self, now: float) -> bytes:
        return self.input_limiter.admit(self.wire.link.receive(0), now)

    def _hear_modem(self, result: ModemResult) -> None:
        if result.hung_up:
            self.context.log(self.name, f"the modem says {result.text}")
            self.end_visit("was cut off")
            # Between calls, the modem would take our output for commands.
            self.wire.muted = True
        elif result.connected:
            self._wake()
        elif result.text == "RING" and self.visit is None:
            self.wire.muted = True  # Any character would stop it answering.

    def _hear_key(self, key: Key) -> None:
        if not self.wire.muted:
            super()._hear_key(key)
        elif key in ("enter", " ", "ctrl-r"):  # The noise of a dropped call is no visitor.
            self._wake()

    def _wake(self) -> None:
        self.wire.muted = False
        self.wire.redraw()
        if self.visit is None:
            self.end_visit("")  # Attract mode begins again, at its title.

    def _lose(self, why: str) -> None:
        self.context.loop.remove(self)
        self._lost(why)
        self.end_visit("was cut off")

    def close(self) -> None:
        self.last_words = self._words_at_stop()
        self.end_visit("was there when the server stopped")


class Port(Task):
    """Keeps a station on one saved line, whenever that can be opened."""

    def __init__(self, context: ServerContext, saved: SavedLine) -> None:
        self.name, self.saved = saved.label, saved
        self.station: LineStation | None = None
        self.trouble = ""
        self._context, self._errands = context, ThreadExecutor(context.loop)
        self._description: Description | None = None
        self._opened: Link | None = None  # and not yet handed to a station

    def turn(self, now: float, readable: bool) -> None:
        self._errands.run(self._open, self._take)

    def _open(self) -> str:
        """In the port's thread. Returns what is wrong, if anything."""
        try:
            terminal = self.saved.terminal or ASSUMED_TERMINAL
            description = self._description = self._context.controls_cache.find_terminal(terminal)
            line = self.saved.line
            self._opened = open_line(replace(line, flow=flow_for(description, line)))
        except (CrtError, OSError) as error:
            return str(error).replace("\n", " ")
        return ""

    def _take(self, trouble: str) -> None:
        link, self._opened = self._opened, None
        if link is None or self._description is None:
            self._wait(trouble)
            return
        context = self._context
        controls = context.controls_cache.controls(
            self._description, link.line, utf8=False, remote=False
        )
        self.station = LineStation(context, Wire(link, controls), self.name, self._lose)
        self.trouble = ""
        context.loop.add(self.station)
        context.log(self.name, f"serving {link.line}, as {self._description.name}")

    def _lose(self, why: str) -> None:
        station, self.station = self.station, None
        if station:
            self._errands.run(station.wire.link.close)
        self._wait(why)

    def _wait(self, trouble: str) -> None:
        if trouble != self.trouble:
            self._context.log(self.name, f"waiting: {trouble}")
        self.trouble, self.due = trouble, system.clock() + RETRY_SECONDS

    def close(self) -> None:
        """Begin to restore the terminal. All the lines do that at once; then see `wait`."""
        if self.station:
            self._errands.run(partial(self.station.wire.restore, self.station.last_words))
        self._errands.run(self._close_unused)

    def _close_unused(self) -> None:
        if self._opened:
            with contextlib.suppress(LineError):
                self._opened.close()

    def wait(self) -> None:
        # One that is still dialling a server that does not answer has nothing to restore.
        self._errands.finish(_LAST_BYTES_SECONDS if self.station else RETRY_SECONDS)
