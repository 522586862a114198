"""XMODEM transfers in a running session. The protocol itself is in `protocol.py`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from ...crt.links.host import system
from ..session import TerminalSession
from .progress import Transfer, TransferAbortedError, trailing_text
from .protocol import (
    CANCEL,
    CRC,
    ERASE_LINE,
    NAK,
    NoReceiverError,
    PeerCancelledError,
    Receiver,
    Sender,
    TransferChannel,
)

_MOST_DISCARDING_SECONDS = 5.0


class _SessionChannel(Transfer, TransferChannel):
    """The line to a session's peer. It keeps the session running while it waits."""

    def __init__(self, session: TerminalSession) -> None:
        super().__init__(session)
        self.byte_seconds = session.peer.byte_seconds

    @contextlib.contextmanager
    def attached(self) -> Iterator[Self]:
        """Take the peer's bytes away from the screen until the transfer is over."""
        try:
            with self.diverted():
                yield self
        finally:
            self.show(bytes(self._unread))

    def cancel(self, reason: TransferAbortedError) -> None:
        # If the peer has cancelled, its unread bytes may say why, and so are left to be shown.
        if not isinstance(reason, PeerCancelledError):
            self._unread.clear()
        self._peer.unsent.clear()
        self.write(CANCEL + ERASE_LINE if isinstance(reason, NoReceiverError) else CANCEL)

    def discard_blocks(self) -> None:
        """Keep from the screen the blocks that still come after we have cancelled."""
        limit = system.clock() + _MOST_DISCARDING_SECONDS
        with contextlib.suppress(TransferAbortedError):
            self.wait_for_quiet(3 * self.quiet_seconds, limit)
        self._unread[:] = trailing_text(bytes(self._unread))

    def clock(self) -> float:
        return system.clock()

    def read(self, seconds: float) -> bytes:
        until = system.clock() + seconds
        while not self._unread:
            self.run_once(until)
            if system.clock() >= until:
                break
        code = bytes(self._unread[:1])
        del self._unread[:1]
        return code

    def write(self, data: bytes) -> None:
        self._peer.write(data)

    def peer_edits_lines(self) -> bool:
        return self._peer.edits_lines()

    def show(self, data: bytes) -> None:
        self._session.feed(data)


def earlier_invitation(session: TerminalSession) -> bytes:
    """What may be a receiver's request for the file, made while its name was being typed."""
    if session.last_received == NAK:
        return NAK
    if session.last_received != CRC or session.has_unentered_text:
        return b""
    # The screen tells a letter from the end of an escape sequence, and shows what is beside it.
    screen = session.emulator.frame
    row, column = screen.cursor
    return screen.lines()[row][:column].encode()


def send(session: TerminalSession, path: Path, data: bytes) -> str:
    """Send a file's data, and return a line that says how it went."""
    with _SessionChannel(session).attached() as channel:
        sender = Sender(channel)
        try:
            sender.send(data, earlier_invitation(session))
        except TransferAbortedError as error:
            if not isinstance(error, PeerCancelledError):
                if sender.all_accepted:
                    return f"Every block of {path} was accepted, but the end was not confirmed."
                sender.finish_block()
            channel.cancel(error)
            return f"{error}. {path} was not sent."
    return f"Sent {path}, {len(data)} bytes."


def receive(session: TerminalSession) -> tuple[bytes, bool]:
    """Receive a file. Returns its data, and whether the sender confirmed that they are all.

    Raises TransferAbortedError unless the sender has signalled its end.
    """
    with _SessionChannel(session).attached() as channel:
        receiver = Receiver(channel)
        try:
            receiver.receive()
        except TransferAbortedError as error:
            channel.cancel(error)
            if receiver.data and not isinstance(error, PeerCancelledError):
                channel.discard_blocks()
            if not (receiver.saw_end and receiver.data):
                raise
            return bytes(receiver.data), False
    return bytes(receiver.data), True
