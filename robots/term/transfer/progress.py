"""What every transfer needs while it runs: a progress line, and a way to cancel it."""

import contextlib
import re
from collections.abc import Iterator

from ...crt import CrtError
from ...crt.input.keys import Press
from ...crt.links.host import system
from ...crt.pacer import earliest
from ..session import TerminalSession

MAX_FILE_BYTES = 16 * 1024 * 1024
PEER_GONE = "The other end has gone"
_REPORT_SECONDS = 0.5
CANCEL_KEYS = (b"\x1b", b"\x03", b"\x18")


class TransferAbortedError(Exception):
    """A transfer has been given up. The message says why."""


class Transfer:
    """Runs the session during a transfer, shows its progress, and watches for a cancelling key."""

    def __init__(self, session: TerminalSession) -> None:
        self._session, self._peer = session, session.peer
        self._unread = bytearray()  # the peer's bytes, while they are diverted
        self.typed_ahead: list[Press] = []  # the keys that were pressed meanwhile
        self._next_report = 0.0
        self._unshown = ""

    def report(self, text: str) -> None:
        """Set the progress line. To spare a slow terminal, it is drawn at most twice a second."""
        self._unshown = text

    def run_once(self, until: float | None) -> None:
        """Run the session's loop once. Raises TransferAbortedError if the transfer cannot go on."""
        session = self._session
        if session.peer.ended:
            raise TransferAbortedError(PEER_GONE)
        if self._unshown and (now := system.clock()) >= self._next_report:
            session.show_panel([f"Esc cancels. {self._unshown}"])
            self._unshown, self._next_report = "", now + _REPORT_SECONDS
        session.run_once(earliest(until, self._next_report) if self._unshown else until)
        presses = list(session.keys)
        session.keys.clear()
        if any(press.data in CANCEL_KEYS for press in presses):
            raise TransferAbortedError("Cancelled")
        self.typed_ahead += presses
        if session.peer.reconnect_notice:
            raise TransferAbortedError("The line was lost")

    def wait_for_quiet(self, seconds: float, limit: float) -> None:
        """Run until the peer has sent nothing for `seconds`, or until the time `limit`."""
        session, began = self._session, system.clock()
        while system.clock() < (until := min(limit, max(began, session.received_at) + seconds)):
            self.run_once(until)

    @contextlib.contextmanager
    def diverted(self, *, quotes_xon_xoff: bool = False) -> Iterator[None]:
        """Give the peer's exact bytes to `_take`, and not to the screen."""
        session, peer, line = self._session, self._peer, self._peer.line
        # An RFC 2217 server obeys XON and XOFF itself, and would take them out of the data.
        suspends_flow = line and line.is_url and line.flow == "xonxoff" and not quotes_xon_xoff
        if suspends_flow:
            peer.change("flow", "none")
        on_output = session.on_output
        session.on_output, peer.transferring, peer.stopped = self._take, True, False
        try:
            yield
        finally:
            session.on_output, peer.transferring = on_output, False
            if suspends_flow:
                try:
                    peer.change("flow", "xonxoff")
                except CrtError as error:  # What was received must still be saved.
                    peer.refusal = str(error)

    def _take(self, data: bytes) -> None:
        self._unread += data


def trailing_text(data: bytes) -> bytes:
    """What follows the last binary byte: the peer's message and prompt, with their colours."""
    # A shell answers the last bytes of our cancellation with bells and backspaces.
    return re.split(rb"[^ -~\r\n\x08\x1b]|\x1b(?!\[)", data.rstrip(b"\a"))[-1]
