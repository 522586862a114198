"""XMODEM transfers in a running session. The protocol itself is in `protocol.py`."""

from pathlib import Path

from ..session import TerminalSession
from .progress import TransferAbortedError
from .protocol import CRC, NAK, PeerCancelledError, Receiver, Sender, TransferChannel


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
    with TransferChannel(session).attached() as channel:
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
    with TransferChannel(session).attached() as channel:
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
