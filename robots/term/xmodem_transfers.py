"""XMODEM, by the xmodem library.

The library takes every byte for the protocol's. But the line also carries the far end's messages
and prompts, so the wires here pass those to the screen.
"""

import contextlib
import io
import logging
from collections.abc import Iterator
from pathlib import Path

from xmodem import ACK, CAN, CRC, EOT, NAK, SOH, STX, XMODEM  # type: ignore[import-untyped]

from ..crt import CrtError
from ..crt.links.host import system
from ..crt.textfile import read_bytes
from .session import EndedError, Session
from .transfers import MAX_FILE_BYTES, Progress, StoppedError

_START_SECONDS = 60.0
_ANSWER_SECONDS = 10.0
_SHORT_SECONDS = 3.0  # between invitations to a sender, and for the answer to the end
_QUIET_SECONDS = 0.1
_TURNAROUND_SECONDS = 0.005
_TRIES = 12
_BLOCK = 128
_LIMIT = f"the limit of {MAX_FILE_BYTES // 1024 // 1024} MB"

logging.getLogger("xmodem").addHandler(logging.NullHandler())  # or it would print on our screen


class _Wire:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.progress = Progress(session)
        self.heard = bytearray()
        self.last_put = b""
        line = session.peer.line
        if line and line.data_bits < 8:
            raise CrtError("XMODEM needs eight data bits; use --framing 8N1")
        self.byte_seconds = line.byte_seconds if line else 0.0

    @contextlib.contextmanager
    def attached(self) -> Iterator[None]:
        session, peer = self.session, self.session.peer
        session.listener, peer.transferring, peer.stopped = self.heard.extend, True, False
        try:
            yield
        except StoppedError:
            peer.unsent.clear()
            # Enough to end a block that was cut short; backspaces take them off a prompt again.
            peer.write(CAN * 8 + b"\b" * 8)
            self.heard.clear()
            raise
        finally:
            session.listener, peer.transferring = session.feed, False
            session.feed(bytes(self.heard))

    def put(self, data: bytes, timeout: float = 0) -> int:
        self.last_put = bytes(data)
        self.session.peer.write(self.last_put)
        return len(data)

    def wait_for(self, count: int, seconds: float) -> bool:
        """Whether so many bytes come, with no pause of `seconds` among them."""
        had, until = -1, 0.0
        while len(self.heard) < count:
            if len(self.heard) > had:
                had, until = len(self.heard), system.clock() + seconds
            elif system.clock() >= until:
                return False
            self.progress.turn(until)
        return True

    def take(self, count: int) -> bytes:
        data = bytes(self.heard[:count])
        del self.heard[:count]
        return data

    def next_of(self, codes: bytes, seconds: float, *, show_others: bool) -> bytes | None:
        until = system.clock() + seconds
        while system.clock() < until and self.wait_for(1, until - system.clock()):
            code = self.take(1)
            if code in codes:
                return code
            if code == CAN and self.wait_for(1, _QUIET_SECONDS) and self.heard[:1] == CAN:
                raise StoppedError("The other end cancelled")
            if show_others:
                self.session.feed(code)
        return None


class _SendingWire(_Wire):
    def put(self, data: bytes, timeout: float = 0) -> int:
        # lrzsz empties its input just after it answers, and on a pty we could be quicker than that.
        # A second answer to the last block goes here too, or it would count for this one.
        self.next_of(b"", _TURNAROUND_SECONDS, show_others=False)
        return super().put(data)

    def get(self, count: int, timeout: float = 0) -> bytes | None:
        if not self.last_put:
            return self._invitation()
        if self.last_put != EOT:
            seconds = _ANSWER_SECONDS + len(self.last_put) * self.byte_seconds
            return self.next_of(ACK + NAK, seconds, show_others=False)
        # Every block has been accepted. A receiver that has gone may have taken its last answer
        # with it, and a second EOT would be Ctrl-D to the shell.
        with contextlib.suppress(EndedError):
            return self.next_of(ACK + NAK, _SHORT_SECONDS, show_others=True) or bytes(ACK)
        return bytes(ACK)

    def _invitation(self) -> bytes:
        """A C or a NAK, with silence after it: a message may hold a C too."""
        until = system.clock() + _START_SECONDS
        while code := self.next_of(CRC + NAK, until - system.clock(), show_others=True):
            if not self.wait_for(1, _QUIET_SECONDS + 2 * self.byte_seconds):
                return code
            self.session.feed(code)
        raise StoppedError("No receiver answered; start it first")


class _ReceivingWire(_Wire):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.blocks = 0
        self._begun = self._header_due = False
        self._check_length = 2

    def put(self, data: bytes, timeout: float = 0) -> int:
        self._header_due = True
        if not self._begun:
            self._check_length = 2 if data == CRC else 1
        return super().put(data)

    def get(self, count: int, timeout: float = 1) -> bytes | None:
        if not self._header_due:
            self.wait_for(count, min(timeout, _SHORT_SECONDS))
            return self.take(count) or None
        self._header_due = False
        seconds = _ANSWER_SECONDS if self._begun else _SHORT_SECONDS
        while code := self.next_of(SOH + STX + EOT, seconds, show_others=not self._begun):
            if code == EOT and not self._begun:
                raise EOFError  # The library would cancel an empty file.
            self._begun = True
            if code == EOT:
                # A block whose first byte was lost may hold an EOT too, but more follows that.
                if not self.wait_for(1, _QUIET_SECONDS + 2 * self.byte_seconds):
                    return code
            elif not self._skip_repeat(_BLOCK if code == SOH else 8 * _BLOCK):
                return code
        return None

    def _skip_repeat(self, length: int) -> bool:
        """A block comes again if our ACK was lost. The library would refuse it for ever."""
        number = self.blocks % 256
        if not self.wait_for(2, _SHORT_SECONDS) or self.heard[:2] != bytes([number, 255 - number]):
            return False
        self.wait_for(2 + length + self._check_length, _SHORT_SECONDS)
        self.heard.clear()
        super().put(ACK)
        return True


def send(session: Session, path: Path) -> str:
    data, wire = read_bytes(path, MAX_FILE_BYTES, allow_pipe=False), _SendingWire(session)
    if session.last_heard in (CRC, NAK):
        wire.heard += session.last_heard  # The receiver asked while the name was being typed.

    def report(_: int, accepted: int, __: int) -> None:
        wire.progress.report(f"Sent {min(accepted * _BLOCK, len(data))} of {len(data)} bytes.")

    wire.progress.report("Waiting for the receiver.")
    try:
        with wire.attached():
            modem = XMODEM(wire.get, wire.put)
            if not modem.send(io.BytesIO(data), retry=_TRIES, quiet=True, callback=report):
                raise StoppedError("Too many errors")
    except StoppedError as error:
        return f"{error}. {path} was not sent."
    return f"Sent {path}, {len(data)} bytes."


def receive(session: Session) -> bytes:
    """Raises StoppedError unless the whole file comes."""
    wire, file = _ReceivingWire(session), io.BytesIO()

    def report(_: int, accepted: int, errors: int, __: int) -> None:
        wire.blocks = accepted
        if errors > _TRIES or file.tell() > MAX_FILE_BYTES:
            raise StoppedError("Too many errors" if errors else f"It is over {_LIMIT}")
        wire.progress.report(f"Received {file.tell()} bytes.")

    wire.progress.report("Waiting for the sender.")
    with wire.attached():
        try:
            count = XMODEM(wire.get, wire.put).recv(file, retry=_TRIES, quiet=True, callback=report)
        except EOFError:
            wire.put(ACK)
            return b""
        if count is None:
            raise StoppedError("Too many errors" if wire.blocks else "No sender answered")
    return file.getvalue()
