"""Putting a server together, and taking it apart."""

import socket
from collections.abc import Callable, Sequence
from typing import Self

from ..games import catalog
from ..settings import SavedLine
from .callers import TelnetListener
from .context import ServerContext
from .limits import Limits
from .lines import Port
from .lobby.door import open_lobby


class Server:
    """Use it in a `with` block, which restores every terminal and keeps every game."""

    def __init__(
        self,
        lines: Sequence[SavedLine],
        listener: socket.socket | None,
        limits: Limits,
        log: Callable[[str, str], None],
    ) -> None:
        catalog.games()  # No visitor should wait for an import.
        self.context = context = ServerContext(limits, log)
        self.loop = context.loop
        self.lobby = open_lobby(context)
        self.ports = [Port(context, saved) for saved in lines]
        self.listener = TelnetListener(context, listener) if listener else None
        for port in self.ports:
            self.loop.add(port)
        if self.listener:
            self.loop.add(self.listener)
            log("telnet", "listening on {} port {}".format(*self.listener.address))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.loop.close_tasks()
        for port in self.ports:
            port.wait()
        self.loop.close()
