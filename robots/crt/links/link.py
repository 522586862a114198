"""What a back end must do, and waiting on several at once."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..errors import LineError, RefusedSettingError
from .host import system
from .line import Line

LEAVING_SECONDS = 1.1  # how long a port may hold up its closing bytes and the wait for them
_POLL_SECONDS = 0.02
_SOONEST_RETRY, _LATEST_RETRY = 0.002, 0.25  # seconds


class Link(ABC):
    """A two-way byte channel to a terminal. Any method may raise LineError."""

    name = "the terminal"  # in messages
    utf8 = False  # whether the user's system says that the other end speaks UTF-8
    # Once closing bytes have begun: when `close` stops waiting for a port, by `time.perf_counter`.
    leave_by: float | None = None

    def __init__(self, line: Line | None = None, paced: bool = True) -> None:
        """Without a `line`, output is neither filled nor paced."""
        self.line = line
        self.paced = paced and line is not None
        # "redraw" and "suspend": requests that came by a signal or a resize, and not by a key.
        self.alerts: list[str] = []

    @abstractmethod
    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        """Wait for input, an alert or the timeout, and return the input."""

    @abstractmethod
    def send(self, data: bytes) -> int:
        """Send what fits without waiting, and return how much that was."""

    @abstractmethod
    def close(self) -> None:
        """Leave the line as it was found, without waiting for ever."""

    def size(self) -> tuple[int, int] | None:
        """Rows and columns, where the link knows them."""
        return None

    def held(self) -> bool:
        """Whether flow control below this layer has stopped output."""
        return False

    def restart(self) -> None:  # noqa: B027
        """Drop output that is stuck below this layer. Output that is moving is kept."""

    def send_break(self) -> bool:
        """Send a break after the output so far, and return whether this link can."""
        return False

    def configure(self, line: Line) -> None:
        """Change the settings after the output so far. If refused, they stay as they were."""
        raise RefusedSettingError(f"{self.name} has no rate, framing or RTS/CTS to set")

    def modem_line(self, name: str) -> bool | None:
        """Whether "dtr" or "rts" is on, or None if that line is not ours to set."""
        return None

    def set_modem_line(self, name: str, on: bool) -> None:
        raise RefusedSettingError(f"{self.name} has no {name.upper()} line")

    def descriptors(self) -> list[int]:
        """What becomes readable when `receive` has something. Without any, a link is polled."""
        return []

    def resize(self, size: tuple[int, int]) -> None:  # noqa: B027
        """Tell the other end our rows and columns, where the link has a way to."""

    def lost(self, cause: object) -> LineError:
        """The error to raise when this link fails. `cause` is text or an OSError."""
        return LineError(f"lost {self.name} ({getattr(cause, 'strerror', None) or cause})")

    def replacement(self) -> "Link | None":
        """The link to use from now on, if this one stood in for it while it was being opened."""
        return None

    def can_suspend(self) -> bool:
        return False

    def suspend(self) -> None:  # noqa: B027
        """Give the terminal back to the shell until the program is continued."""

    def send_all(self, data: bytes, timeout: float = 1.0) -> bool:
        """Send `data`. Returns False if the line takes none of it for `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while data and time.monotonic() < deadline:
            if sent := self.send(data):
                data, deadline = data[sent:], time.monotonic() + timeout
            else:
                time.sleep(0.01)
        return not data


class Backoff:
    """Says when to try a full link again: soon at first, and then less and less often."""

    def __init__(self) -> None:
        self._since: float | None = None

    def update(self, stalled: bool, *, moved: bool) -> None:
        """Call it after each try. `moved` says that the link took something."""
        if not stalled:
            self._since = None
        elif moved or self._since is None:
            self._since = system.clock()

    def elapsed(self) -> float:
        """The seconds for which the link has taken nothing, although output waits."""
        return 0 if self._since is None else system.clock() - self._since

    def retry_at(self) -> float | None:
        if self._since is None:
            return None
        return system.clock() + min(max(self.elapsed() / 4, _SOONEST_RETRY), _LATEST_RETRY)


def wait_for_any(links: Sequence[Link], timeout: float | None) -> list[Link]:
    """Wait for input or an alert on any link, and return those worth a `receive(0)`."""
    watched = {descriptor: link for link in links for descriptor in link.descriptors()}
    polled = [link for link in links if link not in watched.values()]
    if any(link.alerts for link in links):
        timeout = 0
    elif polled:
        timeout = _POLL_SECONDS if timeout is None else min(timeout, _POLL_SECONDS)
    ready = [watched[descriptor] for descriptor in system.wait(list(watched), [], timeout)[0]]
    return [link for link in links if link.alerts or link in ready or link in polled]
