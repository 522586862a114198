"""XMODEM transfers in a running session. The protocol itself is in `protocol.py`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...crt import CrtError
from ...crt.links.host import system
from ..session import TerminalSession
from .progress import TransferAbortedError, TransferProgress, diverted, trailing_text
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


class ReceivedFile(NamedTuple):
    """The bytes that came, and whether the sender confirmed that they are all."""

    data: bytes
    confirmed: bool


class _SessionChannel(TransferChannel):
    """The line to a session's peer. It keeps the session running while it waits."""

    def __init__(self, session: TerminalSession) -> None:
        self._session = session
        self._progress = TransferProgress(session)
        self._unread = bytearray()
        line = session.peer.line
        if line and line.data_bits < 8:
            raise CrtError("XMODEM needs eight data bits; use --framing 8N1")
        self.byte_seconds = line.byte_seconds if line else 0.0

    @contextlib.contextmanager
    def attached(self) -> Iterator[None]:
        """Take the peer's bytes away from the screen until the transfer is over."""
        try:
            with diverted(self._session, self._unread.extend):
                yield
        finally:
            self._session.feed(bytes(self._unread))

    def cancel(self, reason: TransferAbortedError) -> None:
        # If the peer has cancelled, its unread bytes may say why, and so are left to be shown.
        if not isinstance(reason, PeerCancelledError):
            self._unread.clear()
        self._session.peer.unsent.clear()
        self.write(CANCEL + ERASE_LINE if isinstance(reason, NoReceiverError) else CANCEL)

    def discard_blocks(self) -> None:
        """Keep from the screen the blocks that still come after we have cancelled."""
        limit = system.clock() + _MOST_DISCARDING_SECONDS
        with contextlib.suppress(TransferAbortedError):
            self._progress.wait_for_quiet(3 * self.quiet_seconds, limit)
        self._unread[:] = trailing_text(bytes(self._unread))

    def clock(self) -> float:
        return system.clock()

    def read(self, seconds: float) -> bytes:
        until = system.clock() + seconds
        while not self._unread:
            self._progress.run_once(until)
            if system.clock() >= until:
                break
        code = bytes(self._unread[:1])
        del self._unread[:1]
        return code

    def write(self, data: bytes) -> None:
        self._session.peer.write(data)

    def peer_edits_lines(self) -> bool:
        return self._session.peer.edits_lines()

    def show(self, data: bytes) -> None:
        self._session.feed(data)

    def report(self, text: str) -> None:
        self._progress.report(text)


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
    channel = _SessionChannel(session)
    sender = Sender(channel)
    invitation = earlier_invitation(session)
    with channel.attached():
        try:
            sender.send(data, invitation)
        except TransferAbortedError as error:
            if not isinstance(error, PeerCancelledError):
                if sender.all_accepted:
                    return f"Every block of {path} was accepted, but the end was not confirmed."
                sender.finish_block()
            channel.cancel(error)
            return f"{error}. {path} was not sent."
    return f"Sent {path}, {len(data)} bytes."


def receive(session: TerminalSession) -> ReceivedFile:
    """Receive a file. Raises TransferAbortedError unless the sender has signalled its end."""
    channel = _SessionChannel(session)
    receiver = Receiver(channel)
    with channel.attached():
        try:
            receiver.receive()
        except TransferAbortedError as error:
            channel.cancel(error)
            if receiver.data and not isinstance(error, PeerCancelledError):
                channel.discard_blocks()
            if not (receiver.saw_end and receiver.data):
                raise
            return ReceivedFile(bytes(receiver.data), confirmed=False)
    return ReceivedFile(bytes(receiver.data), confirmed=True)
