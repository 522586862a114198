"""Putting a server together, and taking it apart."""

import socket
from collections.abc import Callable, Sequence
from typing import Self

from ..settings import SavedLine
from ..ui import catalog
from .callers import Switchboard
from .house import House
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
        self.house = house = House(limits, log)
        self.loop = house.loop
        self.lobby = open_lobby(house)
        self.ports = [Port(house, saved) for saved in lines]
        self.switchboard = Switchboard(house, listener) if listener else None
        for port in self.ports:
            self.loop.add(port)
        if self.switchboard:
            self.loop.add(self.switchboard)
            log("telnet", "listening on {} port {}".format(*self.switchboard.address))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.loop.close_tasks()
        for port in self.ports:
            port.wait()
        self.loop.close()
