"""XMODEM, by the xmodem library.

The library assumes that every byte it reads belongs to the protocol. But the line also carries the
peer's messages and prompts, so the adapters here pass those to the screen instead.
"""

import contextlib
import io
import logging
from collections.abc import Iterator
from pathlib import Path

from xmodem import ACK, CAN, CRC, EOT, NAK, SOH, STX, XMODEM  # type: ignore[import-untyped]

from ...crt import CrtError
from ...crt.links.host import system
from ...crt.textfile import read_bytes
from ..session import PeerEndedError, TerminalSession
from .progress import MAX_FILE_BYTES, TransferAbortedError, TransferProgress

_START_SECONDS = 60.0
_ANSWER_SECONDS = 10.0
_SHORT_SECONDS = 3.0  # between requests that a sender start, and for the answer to EOT
_QUIET_SECONDS = 0.1
_TURNAROUND_SECONDS = 0.005
_TRIES = 12
_BLOCK = 128
_LIMIT = f"the limit of {MAX_FILE_BYTES // 1024 // 1024} MB"

logging.getLogger("xmodem").addHandler(logging.NullHandler())  # or it would print on our screen


class _XmodemAdapter:
    """Gives the library its `getc` and `putc`, and keeps the session running while they wait."""

    def __init__(self, session: TerminalSession) -> None:
        self.session = session
        self.progress = TransferProgress(session)
        self.unread = bytearray()  # bytes from the peer that have not been read yet
        self.last_sent = b""
        line = session.peer.line
        if line and line.data_bits < 8:
            raise CrtError("XMODEM needs eight data bits; use --framing 8N1")
        self.byte_seconds = line.byte_seconds if line else 0.0

    @contextlib.contextmanager
    def attached(self) -> Iterator[None]:
        """Take the peer's bytes away from the screen. If the transfer is given up, cancel it."""
        session, peer = self.session, self.session.peer
        session.on_output, peer.transferring, peer.stopped = self.unread.extend, True, False
        try:
            yield
        except TransferAbortedError:
            peer.unsent.clear()
            # Eight CANs are enough to end a block that was cut short. If the peer is back at a
            # prompt, the backspaces erase them again.
            peer.write(CAN * 8 + b"\b" * 8)
            self.unread.clear()
            raise
        finally:
            session.on_output, peer.transferring = session.feed, False
            session.feed(bytes(self.unread))

    def put(self, data: bytes, timeout: float = 0) -> int:
        self.last_sent = bytes(data)
        self.session.peer.write(self.last_sent)
        return len(data)

    def wait_for(self, count: int, seconds: float) -> bool:
        """Wait for `count` unread bytes. Returns False if nothing comes for `seconds`."""
        last_count, until = -1, 0.0
        while len(self.unread) < count:
            if len(self.unread) > last_count:
                last_count, until = len(self.unread), system.clock() + seconds
            elif system.clock() >= until:
                return False
            self.progress.run_once(until)
        return True

    def stays_silent(self) -> bool:
        """Wait briefly, and return whether no further byte has come."""
        return not self.wait_for(1, _QUIET_SECONDS + 2 * self.byte_seconds)

    def take(self, count: int) -> bytes:
        data = bytes(self.unread[:count])
        del self.unread[:count]
        return data

    def next_of(self, codes: bytes, seconds: float, *, show_others: bool) -> bytes | None:
        """Read up to the next byte that is among `codes`, and return it; None after `seconds`."""
        until = system.clock() + seconds
        while system.clock() < until and self.wait_for(1, until - system.clock()):
            code = self.take(1)
            if code in codes:
                return code
            if code == CAN and self.wait_for(1, _QUIET_SECONDS) and self.unread[:1] == CAN:
                raise TransferAbortedError("The other end cancelled")
            if show_others:
                self.session.feed(code)
        return None


class _SendingAdapter(_XmodemAdapter):
    """The adapter for sending a file. It picks the receiver's answers out of the peer's bytes."""

    def put(self, data: bytes, timeout: float = 0) -> int:
        # lrzsz flushes its input just after it answers, and on a pty our block could arrive before
        # that. The pause also discards any second answer to the last block, which would otherwise
        # be taken as the answer to this one.
        self.next_of(b"", _TURNAROUND_SECONDS, show_others=False)
        return super().put(data)

    def get(self, count: int, timeout: float = 0) -> bytes | None:
        if not self.last_sent:
            return self._start_request()
        if self.last_sent != EOT:
            seconds = _ANSWER_SECONDS + len(self.last_sent) * self.byte_seconds
            return self.next_of(ACK + NAK, seconds, show_others=False)
        # Every block has been accepted, so silence counts as an ACK. The receiver may have exited
        # before its answer was delivered, and a second EOT would be Ctrl-D to the shell.
        with contextlib.suppress(PeerEndedError):
            return self.next_of(ACK + NAK, _SHORT_SECONDS, show_others=True) or bytes(ACK)
        return bytes(ACK)

    def _start_request(self) -> bytes:
        """Wait for the receiver's C or NAK. Silence must follow, as a message may hold a C too."""
        until = system.clock() + _START_SECONDS
        while code := self.next_of(CRC + NAK, until - system.clock(), show_others=True):
            if self.stays_silent():
                return code
            self.session.feed(code)
        raise TransferAbortedError("No receiver answered; start it first")


class _ReceivingAdapter(_XmodemAdapter):
    """The adapter for receiving a file. It finds where each block starts, and skips repeats."""

    def __init__(self, session: TerminalSession) -> None:
        super().__init__(session)
        self.blocks = 0  # how many have been accepted
        self._begun = self._expects_header = False
        self._check_length = 2

    def put(self, data: bytes, timeout: float = 0) -> int:
        self._expects_header = True
        if not self._begun:
            self._check_length = 2 if data == CRC else 1
        return super().put(data)

    def get(self, count: int, timeout: float = 1) -> bytes | None:
        if not self._expects_header:
            self.wait_for(count, min(timeout, _SHORT_SECONDS))
            return self.take(count) or None
        self._expects_header = False
        seconds = _ANSWER_SECONDS if self._begun else _SHORT_SECONDS
        while code := self.next_of(SOH + STX + EOT, seconds, show_others=not self._begun):
            if code == EOT and not self._begun:
                raise EOFError  # The library would cancel an empty file.
            self._begun = True
            if code == EOT:
                # A block whose first byte was lost may hold an EOT too, but more follows that.
                if self.stays_silent():
                    return code
            elif not self._skip_repeat(_BLOCK if code == SOH else 8 * _BLOCK):
                return code
        return None

    def _skip_repeat(self, length: int) -> bool:
        """If the last block is coming again, acknowledge and discard it, and return True.

        That happens when our ACK was lost. The library would refuse the block for ever.
        """
        number = self.blocks % 256
        if not self.wait_for(2, _SHORT_SECONDS) or self.unread[:2] != bytes([number, 255 - number]):
            return False
        self.wait_for(2 + length + self._check_length, _SHORT_SECONDS)
        self.unread.clear()
        super().put(ACK)
        return True


def send(session: TerminalSession, path: Path) -> str:
    """Send a file, and return a line that says how it went."""
    data = read_bytes(path, MAX_FILE_BYTES, allow_pipe=False)
    adapter = _SendingAdapter(session)
    if session.last_received in (CRC, NAK):
        # The receiver asked for the file while its name was being typed.
        adapter.unread += session.last_received

    def report(_: int, accepted: int, __: int) -> None:
        adapter.progress.report(f"Sent {min(accepted * _BLOCK, len(data))} of {len(data)} bytes.")

    adapter.progress.report("Waiting for the receiver.")
    try:
        with adapter.attached():
            modem = XMODEM(adapter.get, adapter.put)
            if not modem.send(io.BytesIO(data), retry=_TRIES, quiet=True, callback=report):
                raise TransferAbortedError("Too many errors")
    except TransferAbortedError as error:
        return f"{error}. {path} was not sent."
    return f"Sent {path}, {len(data)} bytes."


def receive(session: TerminalSession) -> bytes:
    """Receive a file, and return its bytes. Raises TransferAbortedError unless all of it comes."""
    adapter, file = _ReceivingAdapter(session), io.BytesIO()

    def report(_: int, accepted: int, errors: int, __: int) -> None:
        adapter.blocks = accepted
        if errors > _TRIES or file.tell() > MAX_FILE_BYTES:
            raise TransferAbortedError("Too many errors" if errors else f"It is over {_LIMIT}")
        adapter.progress.report(f"Received {file.tell()} bytes.")

    adapter.progress.report("Waiting for the sender.")
    with adapter.attached():
        try:
            count = XMODEM(adapter.get, adapter.put).recv(
                file, retry=_TRIES, quiet=True, callback=report
            )
        except EOFError:
            adapter.put(ACK)
            return b""
        if count is None:
            raise TransferAbortedError(
                "Too many errors" if adapter.blocks else "No sender answered"
            )
    return file.getvalue()
