"""What the host sees: a table of the stations, or else a plain log."""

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
from .loop import NEVER, Task
from .server import Server
from .station import Station

_MOST_UNWRITTEN = 10_000
_NEWS_KEPT = 50
_WIDEST_NAME, _WIDEST_TERMINAL = 22, 28
_NARROWEST = 20
_REFRESH_SECONDS = 1.0
_LAST_LINES_SECONDS = 2.0


def _news_line(who: str, news: str, stamp: str) -> str:
    return printable(f"{time.strftime(stamp)} {who}: {news}")


def _wrapped(line: str, width: int) -> list[str]:
    """The cure for a trouble is at its end."""
    return textwrap.wrap(line, max(width, _NARROWEST), subsequent_indent="  ")


class PlainLog:
    """Lines on standard output. A thread writes them, so a reader that stalls stops no game."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def __call__(self, who: str, news: str) -> None:
        if self._lines.qsize() < _MOST_UNWRITTEN:
            self._lines.put(_news_line(who, news, "%Y-%m-%d %H:%M:%S") + "\n")

    def _write(self) -> None:
        while line := self._lines.get():
            with contextlib.suppress(OSError):  # sys.stdout's lock would hold up the exit.
                os.write(1, line.encode(errors="backslashreplace"))

    def close(self) -> None:
        self._lines.put("")
        self._thread.join(_LAST_LINES_SECONDS)


class RecentLog(deque[str]):
    """The log's last lines, for the table."""

    def __init__(self) -> None:
        super().__init__(maxlen=_NEWS_KEPT)

    def __call__(self, who: str, news: str) -> None:
        self.append(_news_line(who, news, "%H:%M:%S"))


class _Row(NamedTuple):
    name: str
    terminal: str
    idle: str
    doing: str


_HEADINGS = _Row("Station", "Terminal", "Idle", "Doing")


def _laid_out(rows: list[_Row]) -> list[str]:
    """Columns no wider than they need be, which leaves room for what is wrong with a line."""
    names = min(_WIDEST_NAME, max(len(row.name) for row in rows))
    kinds = min(_WIDEST_TERMINAL, max(len(row.terminal) for row in rows))
    return [
        f"{row.name[-names:]:{names}}  {row.terminal[:kinds]:{kinds}} {row.idle:>5}  {row.doing}"
        for row in rows
    ]


def _row_of(station: Station, now: float) -> _Row:
    endpoint, idle = station.endpoint, int(now - station.heard_at)
    rate = endpoint.link.line.baud if endpoint.link.line else ""
    terminal = f"{endpoint.description.name} {endpoint.rows}x{endpoint.columns} {rate}"
    silence = f"{idle // 60}:{idle % 60:02}" if station.visit else ""
    return _Row(station.name, terminal, silence, station.doing)


class StatusScreen(Task):
    name = "console"

    def __init__(self, server: Server, description: Description, news: RecentLog) -> None:
        self._server, self._news = server, news
        link = ConsoleLink(emulator=description.emulator)
        self._endpoint = Endpoint(link, controls_on(link, description), Policy(unattended=True))
        self._first = 0  # of the rows, where there are too many
        self._drawn_at = float("-inf")

    def turn(self, now: float, readable: bool) -> None:
        try:
            self._listen()
            if readable or now >= self._drawn_at + _REFRESH_SECONDS:
                self._endpoint.show(self._picture(now))
                self._drawn_at = now
            self._endpoint.send()
            self.due = min(self._endpoint.deadline() or NEVER, self._drawn_at + _REFRESH_SECONDS)
            self.readers = self._endpoint.link.descriptors()
        except LineError:  # The stations can do without it.
            self._server.loop.remove(self)
            self.close()

    def _listen(self) -> None:
        endpoint = self._endpoint
        keys = [e.key for e in endpoint.poll() if isinstance(e, Press)]
        if "ctrl-c" in keys:
            raise KeyboardInterrupt
        if "ctrl-r" in keys or "ctrl-l" in keys:
            endpoint.redraw()
        self._first += keys.count("down") - keys.count("up")

    def _rows(self, now: float) -> list[_Row]:
        server, rows = self._server, []
        for port in server.ports:
            terminal = f"{port.saved.terminal} {port.saved.line.baud}"
            waiting = _Row(port.name, terminal, "", f"waiting: {port.trouble}")
            rows.append(_row_of(port.station, now) if port.station else waiting)
        for call in server.listener.calls.values() if server.listener else ():
            greeting = _Row(call.name, "", "", call.doing)
            rows.append(_row_of(call, now) if isinstance(call, Station) else greeting)
        return rows

    def _picture(self, now: float) -> Frame:
        frame, rows, server = self._endpoint.frame(), self._rows(now), self._server
        title = f"Serving. Lines: {sum(bool(p.station) for p in server.ports)}/{len(server.ports)}"
        if board := server.listener:
            title += "  Callers on {}:{}: {}".format(*board.address, len(board.calls))
        frame.put(0, 0, title.ljust(frame.columns - 1), Theme(self._endpoint.abilities).solid(CYAN))
        room = max(1, (frame.rows - 3) * 2 // 3)
        self._first = max(0, min(self._first, len(rows) - room))
        headings, *shown = _laid_out([_HEADINGS, *rows[self._first : self._first + room]])
        frame.put(1, 0, headings, Style.BOLD)
        for number, row in enumerate(shown, 2):
            frame.put(number, 0, row)
        top = len(shown) + 3
        news = [part for line in self._news for part in _wrapped(line, frame.columns - 1)]
        for number, line in enumerate(news[-max(1, frame.rows - 1 - top) :], top):
            frame.put(number, 0, line)
        more = f" Up and down show {len(rows) - len(shown)} more." * (len(rows) > len(shown))
        prompt = f"Ctrl-C stops the server.{more}"
        frame.put(frame.rows - 1, 0, prompt.ljust(frame.columns - 1))
        frame.cursor = frame.rows - 1, len(prompt)
        return frame

    def close(self) -> None:
        self._endpoint.close()
