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
from ..crt.input.keys import Key, Paste, Press
from ..crt.links.console import ConsoleLink
from ..crt.links.host import system
from ..crt.widgets.line_editor import LineEditor
from ..crt.widgets.prompt import add_buttons
from ..crt.widgets.runner import SceneRunner
from ..crt.widgets.scene import Scene, Size, first_fitting, normalise_key
from ..crt.widgets.theme import CYAN, Theme
from .announcement import LONGEST_MESSAGE
from .loop import NEVER, LoopTask
from .server import Server
from .station import Station
from .visit import Visit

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


class RecentLog:
    """A log that keeps its last lines in memory, for the status screen."""

    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=_LINES_KEPT)

    def __call__(self, who: str, message: str) -> None:
        self.lines.append(_log_line(who, message, "%H:%M:%S"))


class _StationRow(NamedTuple):
    """The text of one station's row on the status screen, and the task that it describes."""

    task: LoopTask | None
    name: str
    terminal: str
    idle: str
    activity: str
    code: str = ""


_HEADINGS = _StationRow(None, "Station", "Terminal", "Idle", "Doing", "Code")


def _laid_out(rows: list[_StationRow]) -> list[str]:
    """The rows as text, in narrow columns that leave room for a line's error message."""
    names = min(_WIDEST_NAME, max(len(row.name) for row in rows))
    kinds = min(_WIDEST_TERMINAL, max(len(row.terminal) for row in rows))
    codes = max(len(row.code) for row in rows)
    return [
        f"{row.name[-names:]:{names}} {row.code:{codes}} {row.terminal[:kinds]:{kinds}} "
        f"{row.idle:>5}  {row.activity}"
        for row in rows
    ]


def _row_of(station: Station, now: float) -> _StationRow:
    endpoint, idle = station.endpoint, int(now - station.last_key_at)
    rate = endpoint.link.line.baud if endpoint.link.line else ""
    terminal = f"{endpoint.description.name} {endpoint.rows}x{endpoint.columns} {rate}"
    silence = f"{idle // 60}:{idle % 60:02}" if station.visit else ""
    code = station.visit.code if station.visit else ""
    return _StationRow(station, station.name, terminal, silence, station.activity, code)


class StatusScreen(LoopTask, Scene):
    """A task that shows the stations and the log on the host's terminal, and takes commands."""

    name = "console"

    def __init__(self, server: Server, description: Description, log: RecentLog) -> None:
        self._server, self._log = server, log
        link = ConsoleLink(emulator=description.emulator)
        self._endpoint = Endpoint(link, controls_on(link, description), Policy(unattended=True))
        # Only the real Ctrl-C stops the server: a stray click must not end everyone's visit.
        self._runner = SceneRunner(self._endpoint, lambda: self, interrupt=lambda: None)
        self._first = 0  # the first row shown, when they do not all fit
        self._selected = 0
        self._selected_task: LoopTask | None = None  # The selection follows it as rows move.
        self._to_end: Visit | None = None  # while the host is asked to confirm
        self._message: LineEditor | None = None  # while the host types one
        self._note = ""  # replaces the prompt until the next key
        self._drawn_at = float("-inf")

    def turn(self, now: float, readable: bool) -> None:
        try:
            if self._handle_keys() or readable or now >= self._drawn_at + _REFRESH_SECONDS:
                self._endpoint.show(self._runner.draw(self), mouse=True, bracketed_paste=True)
                self._drawn_at = now
            self._endpoint.send()
            self.due = min(self._endpoint.deadline() or NEVER, self._drawn_at + _REFRESH_SECONDS)
            self.readers = self._endpoint.link.descriptors()
        except LineError:  # The host's terminal has gone, but the stations go on.
            self._server.loop.remove(self)
            self.close()

    def _handle_keys(self) -> bool:
        """Returns whether there were any."""
        presses = [event for event in self._endpoint.poll() if isinstance(event, Press)]
        for press in presses:
            self._note = ""
            if press.key == "ctrl-c":
                raise KeyboardInterrupt
            if self._message and not press.key:
                self._message.press(None, press.data.decode(errors="ignore"))
            elif self._message and isinstance(press.key, Paste):
                self._message.press(press.key)
            elif press.key:
                self._runner.press(press.key)
        return bool(presses)

    def needs(self, screen: Size) -> Size:
        return screen

    def press(self, key: Key) -> None:
        if not self._message:
            self._command(normalise_key(key), self._rows(system.clock()))
        elif key in ("enter", "escape"):
            text, self._message = self._message.text.strip(), None
            if key == "enter" and text:
                self._server.announce(text)
        else:
            self._message.press(key)

    def _command(self, key: Key, rows: list[_StationRow]) -> None:
        visit, self._to_end = self._to_end, None
        if visit:
            if key == "y":
                self._end(visit)
        elif key in ("up", "down"):
            self._select(rows, 1 if key == "down" else -1)
        elif key == "m":
            self._message = LineEditor(LONGEST_MESSAGE)
        elif key == "e":
            task = self._selected_task
            self._to_end = task.visit if isinstance(task, Station) else None
            self._note = "" if self._to_end else "That station has no visitor."

    def _end(self, visit: Visit) -> None:
        """The station may have another visitor by now, who must not be sent away instead."""
        if isinstance(visit.station, Station) and visit.station.visit is visit:
            visit.station.end_for_host()
        else:
            self._note = "That visit is over already."

    def _select(self, rows: list[_StationRow], step: int = 0) -> None:
        tasks = [row.task for row in rows]
        if self._selected_task in tasks:
            self._selected = tasks.index(self._selected_task)
        self._selected = max(0, min(self._selected + step, len(tasks) - 1))
        self._selected_task = tasks[self._selected] if tasks else None

    def _prompt(self, width: int, hidden_rows: int) -> str:
        if self._message:
            label = "Message: "
            return label + self._message.tail(width - len(label))
        if visit := self._to_end:
            whose = f"{visit.code} at {visit.station.name}"
            asked = f"End the visit of {whose}? Its game is kept. (y/n) "
            return first_fitting(width, asked, f"End {visit.code}? (y/n) ")
        more = f" ({hidden_rows} more)" if hidden_rows else ""
        return self._note or first_fitting(
            width,
            f"Arrows choose{more}; e ends a visit; m message; Ctrl-C stops the server.",
            f"Arrows{more}; e end; m message; Ctrl-C stops",
            "e end; m message; Ctrl-C stops",
        )

    def _rows(self, now: float) -> list[_StationRow]:
        server, rows = self._server, []
        for line in server.lines:
            terminal = f"{line.saved.terminal} {line.saved.line.baud}"
            waiting = _StationRow(line, line.name, terminal, "", f"waiting: {line.error}")
            rows.append(_row_of(line.station, now) if line.station else waiting)
        for call in server.callers.calls.values():
            negotiating = _StationRow(call, call.name, "", "", call.activity)
            rows.append(_row_of(call, now) if isinstance(call, Station) else negotiating)
        return rows

    def draw(self, frame: Frame) -> None:
        rows, server = self._rows(system.clock()), self._server
        title = f"Serving. Lines: {sum(bool(p.station) for p in server.lines)}/{len(server.lines)}"
        if places := " and ".join(each.place("{}:{}") for each in server.listeners):
            title += printable(f"  Callers: {len(server.callers.calls)}, on {places}")
        frame.put(0, 0, title.ljust(frame.columns - 1), Theme(self._endpoint.abilities).solid(CYAN))
        room = max(1, (frame.rows - 3) * 2 // 3)
        self._select(rows)
        first = min(self._first, self._selected, len(rows) - room)
        self._first = max(0, first, self._selected - room + 1)
        headings, *shown = _laid_out([_HEADINGS, *rows[self._first : self._first + room]])
        frame.put(1, 1, headings, Style.BOLD)
        for number, row in enumerate(shown, 2):
            if self._first + number - 2 == self._selected:
                frame.put(number, 0, f">{row}", Style.BOLD)
            else:
                frame.put(number, 1, row)
        top = len(shown) + 3
        log = self._log.lines.copy()  # The disk's thread may add a line meanwhile.
        log_rows = [part for line in log for part in _wrapped(line, frame.columns - 1)]
        for number, line in enumerate(log_rows[-max(1, frame.rows - 1 - top) :], top):
            frame.put(number, 0, line)
        prompt = self._prompt(frame.columns - 1, len(rows) - len(shown))
        frame.put(frame.rows - 1, 0, " " * (frame.columns - 1))
        frame.cursor = frame.rows - 1, frame.write(frame.rows - 1, 0, prompt)
        if not self._message:
            add_buttons(frame, frame.rows - 1, 0, prompt)

    def close(self) -> None:
        self._endpoint.close()
