"""The stations on saved lines, and waiting for a line that is missing."""

import threading
from collections.abc import Sequence
from functools import partial

from ..crt import Description
from ..crt.endpoint import Endpoint, Policy
from ..crt.input.keys import ModemResult
from ..crt.links.link import Link
from ..crt.links.reconnector import Reconnector
from ..crt.links.serial_line import open_line
from ..crt.opening.lines import LineRequest, resolve
from ..crt.stored.settings import ASSUMED_TERMINAL, SavedLine
from .lobby.lobby import Lobby
from .loop import LoopTask
from .station import Station

_POLICY = Policy(unattended=True, waits_for_calls=True)
_LAST_BYTES_SECONDS = 10
_LET_GO = "The host has changed this terminal's line."


class LineStation(Station):
    """A station on a saved line, which may have a modem."""

    @property
    def activity(self) -> str:
        return "waiting for a call" if self.endpoint.muted else super().activity

    def _read(self, now: float) -> bytes:
        return self.input_limiter.admit(self.endpoint.link.receive(0), now)

    def _handle_input(self, now: float, readable: bool) -> None:
        was_muted = self.endpoint.muted
        super()._handle_input(now, readable)
        if was_muted and not self.endpoint.muted and self.visit is None:
            self.end_visit("")  # Attract mode begins again, at its title.

    def _handle_modem(self, result: ModemResult) -> None:
        if result.hung_up:
            self.context.log(self.name, f"the modem says {result.text}")
            self.end_visit("was cut off")
        elif result.text == "RING" and self.visit is None:
            self.endpoint.muted = True  # Any character that we sent would stop the modem answering.

    def _disconnect(self, why: str) -> None:
        self.context.loop.remove(self)
        self._on_disconnect(why)
        self.end_visit("was cut off")


class LineSupervisor(LoopTask):
    """A task that runs a station on one saved line, and reopens the line whenever it is lost."""

    def __init__(self, lobby: Lobby, saved: SavedLine, closing: Sequence["LineSupervisor"]) -> None:
        """`closing` are lines that are no longer served. One of them may still hold this port."""
        self._closing = closing
        # The last visitor's goodbye is shown again, because setting the terminal up erases it.
        self.farewell: str = next(
            (old.farewell for old in closing if old.saved.line.port == saved.line.port), ""
        )
        self.name = saved.label
        self.saved: SavedLine = saved
        self.station: LineStation | None = None
        self.error = ""
        self._context, self._lobby = lobby.context, lobby
        self._description: Description | None = None
        self._reconnector = Reconnector(self._open)
        self._restoring: threading.Thread | None = None

    def _open(self) -> Link:
        """This runs in the reconnector's thread."""
        for earlier in self._closing:
            earlier.wait()
        self._closing = ()
        terminal = self.saved.terminal or ASSUMED_TERMINAL
        description = self._description = self._context.controls_cache.find_terminal(terminal)
        return open_line(resolve(LineRequest(self.saved), description))

    def turn(self, now: float, readable: bool) -> None:
        self._reconnector.receive(0)
        self.readers = self._reconnector.descriptors()
        if link := self._reconnector.replacement():
            self._start_station(link)
        elif (error := self._reconnector.last_error.replace("\n", " ")) != self.error:
            self.error = error
            self._context.log(self.name, f"waiting: {error}")

    def _start_station(self, link: Link) -> None:
        context, description = self._context, self._description
        assert description is not None
        controls = context.controls_cache.controls(description, link.line, utf8=False, remote=False)
        endpoint, origin = Endpoint(link, controls, _POLICY), f"line {self.name}"
        self.station = LineStation(self._lobby, endpoint, self.name, origin, self._reconnect)
        self.error, self.readers = "", ()
        if self.farewell:
            self.station.show_interruption(self.farewell)
            self.farewell = ""
        context.loop.add(self.station)
        context.log(self.name, f"serving {link.line}, as {description.name}")

    def _reconnect(self, why: str) -> None:
        station, self.station = self.station, None
        assert station is not None
        self._reconnector = Reconnector(self._open, why, lost=station.endpoint.link)
        self.wake()

    def let_go(self) -> None:
        """Stop serving the line while the server goes on. Any game is kept."""
        context = self._context
        context.loop.remove(self)
        try:
            if station := self.station:
                context.loop.remove(station)
                had_visit = station.visit is not None
                station.closing_message = station.interrupt(_LET_GO, "lost the line")
                self.farewell = station.closing_message if had_visit else ""
        finally:
            self.close()
        context.log(self.name, "let go, since its settings were changed or forgotten")

    @property
    def is_restoring(self) -> bool:
        return self._restoring is not None and self._restoring.is_alive()

    def close(self) -> None:
        """Start to restore the terminal in a thread, so that slow lines do so in parallel."""
        self._reconnector.close()
        if station := self.station:
            restore = partial(station.endpoint.close, station.closing_message)
            self._restoring = threading.Thread(target=restore, daemon=True)
            self._restoring.start()

    def wait(self) -> None:
        """After `close`, wait until the terminal has been restored."""
        if self._restoring:
            self._restoring.join(_LAST_BYTES_SECONDS)
