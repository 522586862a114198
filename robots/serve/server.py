"""Assembling a server from its tasks, and shutting it down."""

import socket
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from ..crt.links.host import system
from ..crt.private import make_private
from ..crt.stored.settings import SavedLine, Settings
from ..games import catalog
from .callers import Callers, Listener
from .context import ServerContext
from .host_options import HostOptions
from .limits import Limits
from .lines import LineSupervisor
from .lobby.lobby import Lobby
from .loop import LoopTask
from .station import Station
from .storage import hide_codes, tables_folder, visitors_folder
from .watched_file import WatchedFile

_DEFAULT_OPTIONS = HostOptions()
_SWEEP_SECONDS, _GAMES_BETWEEN_SWEEPS = 60, 50


class Sweeper(LoopTask):
    """A task that enforces the disk limit once a minute, or sooner after many games."""

    def __init__(self, lobby: Lobby) -> None:
        self._context, self._lobby = lobby.context, lobby
        self._sweep()

    def turn(self, now: float, readable: bool) -> None:
        self.due = now + 1
        storage = self._context.storage
        may_grow = storage.games_since_sweep or storage.is_full or self._context.visits
        is_due = may_grow and now >= self._swept_at + _SWEEP_SECONDS
        if is_due or storage.games_since_sweep >= _GAMES_BETWEEN_SWEEPS:
            self._sweep()

    def _sweep(self) -> None:
        storage, lobby = self._context.storage, self._lobby
        self._swept_at, storage.games_since_sweep = system.clock(), 0

        def swept(was_over: bool) -> None:
            if was_over:
                lobby.list_finished()

        self._context.disk.submit(partial(storage.sweep, lobby.saves_in_use), swept)


class Server:
    """A server for saved lines and callers, which runs as `loop.step` is called.

    Use it in a `with` block, whose end restores every terminal and saves every game that it can.
    """

    def __init__(
        self,
        saved_lines: Sequence[SavedLine],
        listeners: Sequence[socket.socket],
        limits: Limits,
        log: Callable[[str, str], None],
        host_options: HostOptions = _DEFAULT_OPTIONS,
    ) -> None:
        catalog.games()  # No visitor should wait for an import.
        for folder in (visitors_folder(), tables_folder()):
            try:
                make_private(folder)
            except OSError as error:
                log("server", f"others may read the codes in {folder}: {error.strerror}")
        self.context = context = ServerContext(limits, log, host_options)
        self.loop = context.loop
        self.lobby = lobby = Lobby(context)
        self.loop.add(lobby)
        self.loop.add(Sweeper(lobby))
        self.lines: list[LineSupervisor] = []
        self._closing: list[LineSupervisor] = []  # no longer served; kept until restored
        self.callers = Callers(lobby)
        self.listeners = [Listener(self.callers, each, limits) for each in listeners]
        self._serve_lines(saved_lines)
        for listener in self.listeners:
            self.loop.add(listener)
            log(listener.name, f"listening on {listener.place('{} port {}')}")

    def follow_settings(self, file: WatchedFile[Settings]) -> None:
        """Take lines up and let them go, as they are saved, changed and forgotten."""
        self.context.follow("settings", file, lambda new: self._serve_lines(new.lines))

    def _serve_lines(self, saved_lines: Sequence[SavedLine]) -> None:
        self.context.controls_cache.forget_terminals()
        unwanted = [line for line in self.lines if line.saved not in saved_lines]
        self._closing = [*unwanted, *(line for line in self._closing if line.is_restoring)]
        for line in unwanted:
            self.lines.remove(line)
            line.let_go()
        for saved in saved_lines:
            if all(line.saved != saved for line in self.lines):
                self.lines.append(LineSupervisor(self.lobby, saved, self._closing))
                self.loop.add(self.lines[-1])

    def announce(self, text: str) -> None:
        """Show a line from the host at every station."""
        for task in self.loop.tasks:
            if isinstance(task, Station):
                task.announce(text)
        self.context.log("host", f"said: {hide_codes(text)}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Players are told whether their game is kept, so the last writes must finish first.
        self.lobby.store_all()
        self.context.wait_for_disk()
        self.loop.close_tasks()
        self.context.close()
        for line in [*self.lines, *self._closing]:
            line.wait()
        self.loop.close()
