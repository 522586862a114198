"""Waiting for a link that is missing or lost."""

import contextlib
import threading
from collections.abc import Callable
from functools import partial

from ..errors import CrtError, LineError
from . import serial_line
from .address import AddressError
from .host import system
from .line import Line
from .link import Link
from .relay import Mailbox

_RETRY_SECONDS = 0.5
_OPENED, _FAILED = b"!", b"?"

Opener = Callable[[], Link]
Report = Callable[[str], None]


class Reconnector(Link):
    """Stands in for a link, and carries nothing, while a thread keeps trying to open the real one.

    It is a thread because opening can block for seconds. The descriptor becomes readable when
    `last_error` has changed or `replacement` is ready.
    """

    def __init__(
        self,
        opener: Opener,
        last_error: object = "",
        *,
        lost: Link | None = None,
        connected: Callable[[], None] = lambda: None,
        failed: Report = lambda _: None,
    ) -> None:
        """It closes the `lost` link first.

        `connected` is called by `replacement`. `receive` tells `failed` of each new error.
        """
        super().__init__()
        self.last_error = str(last_error)  # why the last try failed
        self._connected, self._failed = connected, failed
        self._opened: Link | None = None
        self._wakeup = Mailbox()
        self._closed, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._keep_trying, args=(opener, lost), daemon=True).start()

    def _keep_trying(self, opener: Opener, lost: Link | None) -> None:
        if lost:
            with contextlib.suppress(CrtError, OSError):  # It has failed already.
                lost.close()
        while not self._closed.wait(_RETRY_SECONDS if self.last_error else 0):
            try:
                self._publish(opener(), self.last_error)
                return
            except Exception as error:  # Whatever it is, the waiter must hear of it.
                if str(error) != self.last_error:
                    self._publish(None, str(error))

    def _publish(self, opened: Link | None, last_error: str) -> None:
        with self._lock:
            self.last_error = last_error
            if not self._closed.is_set():
                self._opened = opened
                self._wakeup.put(_OPENED if opened else _FAILED)
            elif opened:
                opened.close()

    def replacement(self) -> Link | None:
        """The real link, once it is open. This one is then closed."""
        with self._lock:
            opened, self._opened = self._opened, None
        if opened:
            self.close()
            self._connected()
        return opened

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        if system.wait(self.descriptors(), [], timeout)[0] and _FAILED in self._wakeup.take():
            self._failed(self.last_error)
        return b""

    def send(self, data: bytes) -> int:
        return 0

    def send_all(self, data: bytes, timeout: float = 0) -> bool:
        return False

    def held(self) -> bool:
        return True

    def descriptors(self) -> list[int]:
        return [self._wakeup.descriptor]

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._wakeup.close()
            unwanted, self._opened = self._opened, None
        if unwanted:
            unwanted.close()


def reopen_port(line: Line, error: LineError, report: Report, lost: Link | None = None) -> Link:
    """A Reconnector for a port, which tells `report` that it is waiting and when it has done."""

    def failed(cause: object) -> None:
        report(f"{cause}. Waiting for it; Ctrl-C stops.")

    failed(error)
    connected = partial(report, f"Connected to {line.port}.")
    opener = partial(serial_line.open_line, line)
    return Reconnector(opener, error, lost=lost, connected=connected, failed=failed)


def open_port(line: Line, report: Report | None = None) -> Link:
    """Open a port. With `report`, block until a missing one is there."""
    try:
        return serial_line.open_line(line)
    except LineError as error:
        if report is None or isinstance(error, AddressError):
            raise
        waiting = reopen_port(line, error, report)
    with contextlib.closing(waiting):
        while not (link := waiting.replacement()):
            waiting.receive(None)
    return link
