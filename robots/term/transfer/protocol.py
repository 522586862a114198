"""The XMODEM protocol. It has no I/O and no clock but those of its `TransferChannel`.

The line also carries the peer's messages and prompts, which are passed to the screen.
"""

import binascii
import contextlib
import re
from collections.abc import Iterator
from typing import Self

from ...crt.links.host import system
from ..session import TerminalSession
from .progress import MAX_FILE_BYTES, Transfer, TransferAbortedError, trailing_text

SOH, STX, EOT, ACK, NAK, CAN, CRC = b"\x01", b"\x02", b"\x04", b"\x06", b"\x15", b"\x18", b"C"
# Eight CANs are enough to end a block that was cut short. If the peer is back at a prompt, the
# backspaces erase them again.
CANCEL = CAN * 8 + b"\b" * 8
ERASE_LINE = b"\x15"  # ^U, for the data that reached a prompt after its receiver had died

_RECEIVER_START_SECONDS = 60.0
_SENDER_START_SECONDS = 140.0  # as measured for rx of lrzsz 0.12.21
_ANSWER_SECONDS = 10.0
_SHORT_SECONDS = 3.0  # between invitations, within a block, and for the answer to EOT
_LATE_NAK_SECONDS = 1.5  # A receiver waits for a second of silence before it refuses a block.
_QUIET_SECONDS = 0.1
_MOST_DISCARDING_SECONDS = 5.0
_TURNAROUND_SECONDS = 0.005
_TRIES = 12
_END_TRIES = 4
_CRC_INVITATIONS = 6  # before each request for checksums
_BLOCK = 128
_FIRST_HEADER_IN_SEVEN_BITS = SOH + b"\x01\x7e"

_BESIDE_INVITATIONS = b"CK\x15. \r\n\0\b"
# A prompt or an escape sequence may end in C too, so it must have its line to itself.
_ENDS_IN_INVITATION = re.compile(rb"((\A|[\r\n])[CK. ]*CK?|\x15)\Z")
_INVITATION_AS_WORD = re.compile(rb"(?<![^\s.])(CK?)+(?![^\s.])|\x15")


class PeerCancelledError(TransferAbortedError):
    """The peer has sent two CANs."""

    def __init__(self) -> None:
        super().__init__("The other end cancelled")


class NoReceiverError(TransferAbortedError):
    """The peer has sent text where the protocol wanted an answer."""

    def __init__(self) -> None:
        super().__init__("Text came in place of an answer")


def is_text(data: bytes | bytearray) -> bool:
    """Whether bytes are a message or a prompt, and not invitations or one damaged answer."""
    return len(data) > 1 and bool(re.search(rb"[!-~]", data.translate(None, _BESIDE_INVITATIONS)))


class TransferChannel(Transfer):
    """What the protocol needs: a line to the session's peer, a clock and a screen."""

    def __init__(self, session: TerminalSession) -> None:
        super().__init__(session)
        self.byte_seconds = session.peer.byte_seconds  # 0 if the line's rate is unknown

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
        """The peer's next byte, or nothing after `seconds`. May raise TransferAbortedError."""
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
        """Whether the peer is known to be reading lines of text, as no receiver does."""
        return self._peer.edits_lines()

    def show(self, data: bytes) -> None:
        """Put on the screen bytes that are no part of the protocol."""
        self._session.feed(data)

    @property
    def quiet_seconds(self) -> float:
        """The pause after which the peer is taken to have finished what it was sending."""
        return _QUIET_SECONDS + 2 * self.byte_seconds


def _check(data: bytes, *, crc: bool) -> bytes:
    return binascii.crc_hqx(data, 0).to_bytes(2, "big") if crc else bytes([sum(data) % 256])


class Sender:
    """Sends one file, in blocks of 128 bytes."""

    def __init__(self, channel: TransferChannel) -> None:
        self.all_accepted = False  # whether the receiver has acknowledged every block
        self._channel = channel
        self._had_errors = False
        self._heard_text = False  # since the first EOT
        self._since_answer = bytearray()
        self._last_read = b""
        self._answer_due: float | None = None  # for a block that has had none yet

    def send(self, data: bytes, already_shown: bytes = b"") -> None:
        """Returns only if the end is acknowledged, and otherwise raises TransferAbortedError.

        `already_shown` is the peer's last line, which may be an invitation.
        """
        channel, block = self._channel, b""
        channel.report("Waiting for the receiver.")
        crc = self._wait_for_invitation(already_shown)
        for number, start in enumerate(range(0, len(data), _BLOCK), 1):
            part = data[start : start + _BLOCK].ljust(_BLOCK, b"\x1a")
            block = SOH + bytes([number % 256, 255 - number % 256]) + part + _check(part, crc=crc)
            # A receiver that missed the first block repeats its invitation.
            self._send_block(block, refusals=NAK + CRC if crc and number == 1 else NAK)
            channel.report(f"Sent {min(start + _BLOCK, len(data))} of {len(data)} bytes.")
        # An ACK has no number. After a false one, the answer to the last block is still to come.
        pause = _LATE_NAK_SECONDS if self._had_errors else channel.quiet_seconds
        if block and self._next_of(NAK, pause + len(block) * channel.byte_seconds):
            self._send_block(block, refusals=NAK)
        self.all_accepted = True
        self._require_receiver()
        self._send_end()

    def finish_block(self) -> None:
        """Wait until a cancellation would be noticed. lrzsz discards what comes behind a block."""
        with contextlib.suppress(TransferAbortedError):
            if self._answer_due is not None:
                self._next_of(ACK + NAK, self._answer_due - self._channel.clock())
            self._next_of(b"", self._channel.quiet_seconds)

    def _wait_for_invitation(self, burst: bytes) -> bool:
        """Wait for C, CK or NAK, and return whether the receiver asks for a CRC.

        A message may hold a C too. So an invitation counts if it has only dots and spaces beside
        it on its line or in its burst, or if it stands as a word in three bursts.
        """
        channel = self._channel
        until = channel.clock() + _RECEIVER_START_SECONDS
        run, run_began, bursts_with_word = b"", channel.clock(), 0
        while channel.clock() < until:
            if code := self._read(channel.quiet_seconds):
                channel.show(code.strip(NAK))
                burst = burst[-255:] + code
                run = run[-255:] + code
                if code not in _BESIDE_INVITATIONS:
                    run, run_began = b"", channel.clock()
                # Quick invitations leave no silence, but go on for longer than a word would.
                lasted = channel.clock() - run_began > 5 * channel.quiet_seconds
                if lasted and code in (CRC, NAK) and run.count(code) >= 3:
                    return code == CRC
                continue
            if _INVITATION_AS_WORD.search(burst):
                bursts_with_word += 1
                if bursts_with_word == 3 or not burst.strip(_BESIDE_INVITATIONS):
                    return NAK not in burst
            if _ENDS_IN_INVITATION.search(burst):
                return not burst.endswith(NAK)
            burst, run, run_began = b"", b"", channel.clock()
        raise TransferAbortedError("No receiver answered; start it first")

    def _send_block(self, block: bytes, refusals: bytes) -> None:
        channel = self._channel
        sending = len(block) * channel.byte_seconds
        for _ in range(_TRIES):
            # lrzsz flushes its input just after it answers, and on a pty our block could arrive
            # before that. The pause also discards any second answer to the last block.
            self._next_of(b"", _TURNAROUND_SECONDS)
            self._require_receiver()
            channel.write(block)
            arrives = channel.clock() + sending
            self._answer_due = arrives + _SHORT_SECONDS
            answer = self._next_of(ACK + refusals, _ANSWER_SECONDS + sending)
            self._answer_due = None
            if answer == ACK:
                return
            if not answer and is_text(self._since_answer):
                raise self._no_receiver()
            self._had_errors = True
            # The refusal may be noise, or an invitation that crossed the block. A needless repeat
            # would earn a second ACK, which would be taken as the answer to the next block.
            if self._next_of(ACK, max(0.0, arrives - channel.clock()) + channel.quiet_seconds):
                return
        raise TransferAbortedError("Too many errors")

    def _require_receiver(self) -> None:
        """After text, wait for the receiver to ask again. A shell would run what we sent."""
        if is_text(self._since_answer) and not self._next_of(NAK, _ANSWER_SECONDS):
            raise self._no_receiver()

    def _no_receiver(self) -> NoReceiverError:
        self._channel.show(bytes(self._since_answer))
        return NoReceiverError()

    def _send_end(self) -> None:
        for tries in range(1, _TRIES + 1):
            self._channel.write(EOT)
            answer = self._next_of(ACK + NAK, _SHORT_SECONDS, show_others=True)
            if answer == NAK:
                answer = self._next_of(ACK, self._channel.quiet_seconds, show_others=True) or NAK
            if answer == ACK:
                return
            # lrzsz often discards its own ACK as it exits, and EOT would be Ctrl-D to the shell.
            may_have_exited = self._heard_text or self._channel.peer_edits_lines()
            if not answer and (may_have_exited or tries >= _END_TRIES):
                break
        raise TransferAbortedError("No answer")

    def _next_of(self, codes: bytes, seconds: float, *, show_others: bool = False) -> bytes:
        """Read up to a byte that is among `codes`, and return it; nothing after `seconds`."""
        channel = self._channel
        until = channel.clock() + seconds
        while (left := until - channel.clock()) > 0 and (code := self._read(left)):
            if code in codes and not (code == CRC and is_text(self._since_answer)):
                self._since_answer.clear()
                return code
            self._since_answer += code
            if show_others:
                self._heard_text = True
                channel.show(code)
        return b""

    def _read(self, seconds: float) -> bytes:
        code = self._channel.read(seconds)
        if code == self._last_read == CAN:
            raise PeerCancelledError
        self._last_read = code or self._last_read
        return code


class Receiver:
    """Receives one file, in blocks of 128 or 1,024 bytes."""

    def __init__(self, channel: TransferChannel) -> None:
        self.data = bytearray()
        self.saw_end = False  # whether an EOT has followed the last good block
        self._channel = channel
        self._blocks = 0
        self._crc = True
        self._invited_checksum = False
        self._block_is_owed = False  # A damaged block has come, and no good one since.
        self._lost_eighth_bit = False

    def receive(self) -> None:
        """Fill `data`. Returns only if the end is confirmed, or raises TransferAbortedError."""
        channel = self._channel
        channel.report("Waiting for the sender.")
        answer, tries, refused_end = CRC, 0, False
        invitations, until = 0, channel.clock() + _SENDER_START_SECONDS
        while tries < (_END_TRIES if self._seems_over() and not refused_end else _TRIES):
            header = other = b""
            if answer == ACK and tries:
                # The block was a repeat. If more follows, the sender did get our first ACK, and
                # it would take a second as the answer to its next block.
                header, other = self._read_burst(channel.quiet_seconds)
            if not (header or other):
                channel.write(answer)
                header, other = self._read_to_header()
            tries += 1
            if other == EOT and refused_end and not header:
                if self._block_is_owed:  # The sender took our NAK for an ACK.
                    raise TransferAbortedError("The last block was lost")
                channel.write(ACK)
                return
            refused_end = False
            blocks = self._blocks
            if header and self._take_block(header):
                answer, self.saw_end, self._block_is_owed = ACK, False, False
                tries = 0 if self._blocks > blocks else tries
            elif header or self._is_damaged_block(other):
                answer, self._block_is_owed = NAK, True
                self.saw_end &= not header  # Without one, it may have been a message after all.
            elif self.data:
                answer, refused_end = NAK, EOT in other
            else:
                refused_end = EOT in other
                invitations += 1
                answer = NAK if refused_end or invitations % _CRC_INVITATIONS == 0 else CRC
                if not (self._block_is_owed or self._lost_eighth_bit):
                    tries = 0 if channel.clock() < until else _TRIES
                # To a sender that has not begun, any NAK is a request for checksums.
                self._invited_checksum |= answer == NAK
        if self._lost_eighth_bit and not self.data:
            raise TransferAbortedError("The blocks came without their eighth bit")
        begun = self.data or self._block_is_owed
        raise TransferAbortedError("Too many errors" if begun else "No sender answered")

    def _seems_over(self) -> bool:
        return self.saw_end and bool(self.data) and not self._block_is_owed

    def _read_to_header(self) -> tuple[bytes, bytes]:
        """Return a block's three-byte header, or else the bytes that came instead of one."""
        channel = self._channel
        seconds = _ANSWER_SECONDS if self.data and not self._seems_over() else _SHORT_SECONDS
        until = channel.clock() + seconds
        while (left := until - channel.clock()) > 0:
            header, other = self._read_burst(left)
            if header or EOT in other or self._is_damaged_block(other):
                return header, other
        return b"", b""

    def _read_burst(self, seconds: float) -> tuple[bytes, bytes]:
        """Read up to a header or a pause. Returns any header, and what came before it."""
        channel, burst, header = self._channel, bytearray(), b""
        until = channel.clock() + seconds + 9 * _BLOCK * channel.byte_seconds
        try:
            while channel.clock() < until and (code := channel.read(seconds)):
                burst += code
                if len(burst) >= 3 and burst[-3] in SOH + STX and burst[-2] + burst[-1] == 255:
                    header = bytes(burst[-3:])
                    del burst[-3:]
                    break
                seconds = channel.quiet_seconds
        finally:  # The peer may hang up straight after its EOT and its last message.
            other = bytes(burst)
            self._lost_eighth_bit |= _FIRST_HEADER_IN_SEVEN_BITS in other
            is_message = not self._is_damaged_block(other) and (other.isascii() or not self.data)
            self.saw_end |= EOT in other if is_message else other.startswith(EOT)
            if is_message:
                channel.show(other.translate(None, EOT + CAN))
        if is_message and CAN * 2 in other:
            raise PeerCancelledError
        return header, other

    def _is_damaged_block(self, burst: bytes) -> bool:
        """Whether bytes with no header are the rest of a block, and not noise or a message."""
        if len(burst) < _BLOCK // 2:
            return False
        if not self.data:
            return b"\xfe" in burst  # the complement of the first block's number
        return not (burst.isascii() and (self.saw_end or burst.startswith((EOT, CAN))))

    def _take_block(self, header: bytes) -> bool:
        """Read the rest of a block, and keep it unless it is a repeat. False if it is damaged."""
        channel = self._channel
        size = _BLOCK if header.startswith(SOH) else 8 * _BLOCK
        data = self._read_up_to(size + 1, _SHORT_SECONDS)
        data, check = data[:size], data[size:]
        may_be_checksum = self._invited_checksum and not self.data
        if check and (self._crc or may_be_checksum):
            check += channel.read(5 * channel.quiet_seconds if may_be_checksum else _SHORT_SECONDS)
        crc = len(check) == 2 if may_be_checksum else self._crc
        if not crc:  # One added byte in 256 leaves a checksum right, but the block is too long.
            check += channel.read(_TURNAROUND_SECONDS + 2 * channel.byte_seconds)
        if check != _check(data, crc=crc):
            self._read_up_to(16 * _BLOCK, channel.quiet_seconds)
            return False
        if header[1] == self._blocks % 256:  # Our ACK was lost.
            return True
        if header[1] != (self._blocks + 1) % 256:
            self.saw_end = False
            raise TransferAbortedError("A block was lost")
        if len(self.data) + size > MAX_FILE_BYTES:
            self.saw_end = False
            raise TransferAbortedError(f"It is over the limit of {MAX_FILE_BYTES // 2**20} MB")
        self.data += data
        self._blocks, self._crc = self._blocks + 1, crc
        channel.report(f"Received {len(self.data)} bytes.")
        return True

    def _read_up_to(self, count: int, pause: float) -> bytes:
        data = bytearray()
        while len(data) < count and (code := self._channel.read(pause)):
            data += code
        return bytes(data)
