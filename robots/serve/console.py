"""What the host sees: a status screen, or else a plain log."""

import contextlib
import os
import queue
import textwrap
import threading
import time
from collections import deque
from typing import NamedTuple

from ..crt import Description, Frame, LineError, Style
from ..crt.endpoint import Endpoint, Policy, controls_on
from ..crt.errors import printable
from ..crt.input.keys import Press
from ..crt.links.console import ConsoleLink
from ..ui.theme import CYAN, Theme
from .loop import NEVER, LoopTask
from .server import Server
from .station import Station

_MAX_UNWRITTEN = 10_000
_LINES_KEPT = 50
_WIDEST_NAME, _WIDEST_TERMINAL = 22, 28
_NARROWEST = 20
_REFRESH_SECONDS = 1.0
_LAST_LINES_SECONDS = 2.0


def _log_line(who: str, message: str, time_format: str) -> str:
    return printable(f"{time.strftime(time_format)} {who}: {message}")


def _wrapped(line: str, width: int) -> list[str]:
    """Long lines are wrapped, not cut, because an error's cure is at its end."""
    return textwrap.wrap(line, max(width, _NARROWEST), subsequent_indent="  ")


class PlainLog:
    """A log on standard output. A thread writes it, so that a stalled reader stops no game."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def __call__(self, who: str, message: str) -> None:
        if self._lines.qsize() < _MAX_UNWRITTEN:
            self._lines.put(_log_line(who, message, "%Y-%m-%d %H:%M:%S") + "\n")

    def _write(self) -> None:
        while line := self._lines.get():
            # Not sys.stdout: if this thread blocked holding its lock, Python could not exit.
            with contextlib.suppress(OSError):
                os.write(1, line.encode(errors="backslashreplace"))

    def close(self) -> None:
        self._lines.put("")
        self._thread.join(_LAST_LINES_SECONDS)


class RecentLog(deque[str]):
    """A log that keeps its last lines in memory, for the status screen."""

    def __init__(self) -> None:
        super().__init__(maxlen=_LINES_KEPT)

    def __call__(self, who: str, message: str) -> None:
        self.append(_log_line(who, message, "%H:%M:%S"))


class _StationRow(NamedTuple):
    """The text of one station's row on the status screen."""

    name: str
    terminal: str
    idle: str
    activity: str


_HEADINGS = _StationRow("Station", "Terminal", "Idle", "Doing")


def _laid_out(rows: list[_StationRow]) -> list[str]:
    """The rows as text, in narrow columns that leave room for a line's error message."""
    names = min(_WIDEST_NAME, max(len(row.name) for row in rows))
    kinds = min(_WIDEST_TERMINAL, max(len(row.terminal) for row in rows))
    return [
        f"{row.name[-names:]:{names}}  {row.terminal[:kinds]:{kinds}} {row.idle:>5}  {row.activity}"
        for row in rows
    ]


def _row_of(station: Station, now: float) -> _StationRow:
    endpoint, idle = station.endpoint, int(now - station.last_key_at)
    rate = endpoint.link.line.baud if endpoint.link.line else ""
    terminal = f"{endpoint.description.name} {endpoint.rows}x{endpoint.columns} {rate}"
    silence = f"{idle // 60}:{idle % 60:02}" if station.visit else ""
    return _StationRow(station.name, terminal, silence, station.activity)


class StatusScreen(LoopTask):
    """A task that lists the stations and the latest log lines on the host's own terminal."""

    name = "console"

    def __init__(self, server: Server, description: Description, log: RecentLog) -> None:
        self._server, self._log = server, log
        link = ConsoleLink(emulator=description.emulator)
        self._endpoint = Endpoint(link, controls_on(link, description), Policy(unattended=True))
        self._first = 0  # the first row shown, when they do not all fit
        self._drawn_at = float("-inf")

    def turn(self, now: float, readable: bool) -> None:
        try:
            self._handle_keys()
            if readable or now >= self._drawn_at + _REFRESH_SECONDS:
                self._endpoint.show(self._draw(now))
                self._drawn_at = now
            self._endpoint.send()
            self.due = min(self._endpoint.deadline() or NEVER, self._drawn_at + _REFRESH_SECONDS)
            self.readers = self._endpoint.link.descriptors()
        except LineError:  # The host's terminal has gone, but the stations go on.
            self._server.loop.remove(self)
            self.close()

    def _handle_keys(self) -> None:
        endpoint = self._endpoint
        keys = [e.key for e in endpoint.poll() if isinstance(e, Press)]
        if "ctrl-c" in keys:
            raise KeyboardInterrupt
        if "ctrl-r" in keys or "ctrl-l" in keys:
            endpoint.redraw()
        self._first += keys.count("down") - keys.count("up")

    def _rows(self, now: float) -> list[_StationRow]:
        server, rows = self._server, []
        for line in server.lines:
            terminal = f"{line.saved.terminal} {line.saved.line.baud}"
            waiting = _StationRow(line.name, terminal, "", f"waiting: {line.error}")
            rows.append(_row_of(line.station, now) if line.station else waiting)
        for call in server.callers.calls.values():
            negotiating = _StationRow(call.name, "", "", call.activity)
            rows.append(_row_of(call, now) if isinstance(call, Station) else negotiating)
        return rows

    def _draw(self, now: float) -> Frame:
        frame, rows, server = self._endpoint.frame(), self._rows(now), self._server
        title = f"Serving. Lines: {sum(bool(p.station) for p in server.lines)}/{len(server.lines)}"
        if places := " and ".join(each.place("{}:{}") for each in server.listeners):
            title += printable(f"  Callers: {len(server.callers.calls)}, on {places}")
        frame.put(0, 0, title.ljust(frame.columns - 1), Theme(self._endpoint.abilities).solid(CYAN))
        room = max(1, (frame.rows - 3) * 2 // 3)
        self._first = max(0, min(self._first, len(rows) - room))
        headings, *shown = _laid_out([_HEADINGS, *rows[self._first : self._first + room]])
        frame.put(1, 0, headings, Style.BOLD)
        for number, row in enumerate(shown, 2):
            frame.put(number, 0, row)
        top = len(shown) + 3
        log_rows = [part for line in self._log for part in _wrapped(line, frame.columns - 1)]
        for number, line in enumerate(log_rows[-max(1, frame.rows - 1 - top) :], top):
            frame.put(number, 0, line)
        prompt = "Ctrl-C stops the server."
        if len(rows) > len(shown):
            prompt += f" Up and down show {len(rows) - len(shown)} more."
        frame.put(frame.rows - 1, 0, prompt.ljust(frame.columns - 1))
        frame.cursor = frame.rows - 1, len(prompt)
        return frame

    def close(self) -> None:
        self._endpoint.close()
