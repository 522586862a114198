"""Assembling a server from its tasks, and shutting it down."""

import socket
from collections.abc import Callable, Sequence
from typing import Self

from ..games import catalog
from ..settings import SavedLine
from .callers import Callers, Listener
from .context import ServerContext
from .limits import Limits
from .lines import LineSupervisor
from .lobby.menus import create_lobby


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
    ) -> None:
        catalog.games()  # No visitor should wait for an import.
        self.context = context = ServerContext(limits, log)
        self.loop = context.loop
        self.lobby = create_lobby(context)
        self.lines = [LineSupervisor(context, saved) for saved in saved_lines]
        self.callers = Callers(context)
        self.listeners = [Listener(self.callers, each, limits) for each in listeners]
        for line in self.lines:
            self.loop.add(line)
        for listener in self.listeners:
            self.loop.add(listener)
            log(listener.name, f"listening on {listener.place('{} port {}')}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Players are told whether their game is kept, so the last writes must finish first.
        self.lobby.store_all()
        self.context.wait_for_disk()
        self.loop.close_tasks()
        for line in self.lines:
            line.wait()
        self.loop.close()
