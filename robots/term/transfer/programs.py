"""How lrzsz, G-Kermit and C-Kermit are run, and the little that we must know of their protocols.

The options and messages were checked against lrzsz 0.12.21, G-Kermit 2.01 and C-Kermit 10.0.
"""

import os
import re
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

from ...crt import CrtError, Line
from ...crt.links.host import system
from . import PROTOCOLS
from .kermit_packets import SenderPackets
from .progress import TransferAbortedError
from .protocol import CANCEL, CRC, NAK, is_text

_KEPT_BYTES = 16 * 1024
_QUIET_SECONDS = 0.3
_ZFIN = rb"\x18B08[0-9a-f]{12}\r?[\n\x8a]?"
# With this name, a sender makes rz connect to the address in the file (`procheader` in lrzsz's
# lrz.c). rz may skip control codes within the name.
_TCP_REQUEST = re.compile(rb"\$\0?t\0?c\0?p\0?\$\0?\.\0?t[\0\x18]")
_SKIPPED_CODES = bytes([*range(1, 0x18), *range(0x19, 0x20), *range(0x80, 0xA0)])
_C_KERMIT_SETTINGS = (
    "set streaming off",  # It cannot recover from an error.
    "set clearchannel off",
    "set prefixing all",
    "set delay 0",
    "set transfer report off",
    "set receive pathnames off",
    "set attributes disposition off",  # or a sender could have its file printed or mailed
    "set file incomplete discard",
    "set file collision rename",
    "set match dotfile on",
    "set root .",
)


class Transcript:
    """The count of a stream's bytes, the first and the last of them, and when the last came."""

    def __init__(self) -> None:
        self.count = 0
        self.head = self.tail = b""
        self.last_at = 0.0

    def add(self, data: bytes) -> None:
        self.count += len(data)
        self.last_at = system.clock()
        self.head += data[: _KEPT_BYTES - len(self.head)]
        self.tail = (self.tail + data)[-_KEPT_BYTES:]


@dataclass
class TransferProgram(ABC):
    """One run of a program that speaks a protocol on its standard input and output."""

    words: list[str]  # To send, the files' paths follow them.
    sending: bool
    quiet_seconds: float = _QUIET_SECONDS  # the silence after which the peer has stopped answering
    incoming: Transcript = field(default_factory=Transcript)  # from the peer
    outgoing: Transcript = field(default_factory=Transcript)
    messages: bytearray = field(default_factory=bytearray)  # its standard error
    file_count: int = 1  # how many files are to be sent

    needs_terminal = False
    cancel_tries = 1
    quotes_xon_xoff = True
    invitations = b""  # bytes with which a receiver that is already waiting asked for the file
    last_packet = b""  # a pattern for what the peer sends last, before it returns to text
    answer = b""  # a pattern for anything that a receiver sends

    def file_name(self, name: str) -> str:
        """The name under which a file can be given to the program."""
        return re.sub(r"[\x00-\x1f\x7f]", "_", name)

    def record(self, data: bytes, *, outgoing: bool) -> None:
        """Note bytes that have crossed the line."""
        (self.outgoing if outgoing else self.incoming).add(data)

    def progress(self) -> str:
        count = (self.outgoing if self.sending else self.incoming).count
        return f"{count} bytes have crossed the line."

    def greeting(self, last_received: bytes) -> bytes:
        """What to send first, so that a peer that is already talking repeats itself."""
        return b""

    def filter_input(self, data: bytes) -> bytes:
        """The peer's next bytes, without any that would mislead the program."""
        return data

    def check_input(self, data: bytes) -> None:  # noqa: B027
        """Raises TransferAbortedError if the program must not be given the peer's next bytes."""

    def hears_text(self) -> bool:
        """Whether text has followed the receiver's last answer, as it does if that has died."""
        last = re.match(rb"(?s).*(%b)" % self.answer, self.incoming.tail) if self.sending else None
        return bool(last and is_text(self.incoming.tail[last.end() :]))

    def wrote_all(self, name: str, size: int) -> bool:
        """Whether a file that the program has left is as long as what it received."""
        return True

    def has_finished(self) -> bool:
        """Whether any more from the program would reach the peer's prompt instead."""
        return False

    def awaits_answer(self) -> bool:
        """Whether a receiver has yet to answer our last packet, and would miss a cancellation.

        lrzsz and both Kermits discard whatever has come behind a packet that they answer.
        """
        return False

    def is_inside_packet(self) -> bool:
        """Whether the program has given us only the start of that packet."""
        return False

    @abstractmethod
    def confirmed(self) -> list[bool]:
        """For each file that we have begun to send, whether the receiver has confirmed it."""

    @abstractmethod
    def sent_end_of_file(self) -> bool:
        """Whether we have told the receiver that it has all of the last file begun."""

    @abstractmethod
    def succeeded(self, status: int | None) -> bool:
        """Whether the protocol has confirmed the transfer. `status` is None until the exit."""

    @abstractmethod
    def cancellation(self) -> bytes:
        """What makes the peer give up, given what it has sent so far."""


class Zmodem(TransferProgram):
    """lrzsz, speaking ZMODEM."""

    last_packet = _ZFIN + rb"(OO)?|\x18{5}\x08*"  # or CANs
    answer = rb"\x18B[0-9a-f]{14}|\rBytes received:[ \d/:BPSETA]*"  # `rz -v` shows progress.
    _end_of_file = rb"\*\x18([AC]\x18K|B0b)"  # ZEOF, whose type is escaped in a binary header
    _last_checked = b""
    _headers, _unfinished_header = 0, b""  # of the receiver's first two

    def filter_input(self, data: bytes) -> bytes:
        """Drop the start of a second ZRINIT, which rz sends if its first crossed our ZRQINIT.

        sz would be one answer behind from then on, and report as skipped a file that arrived.
        """
        if not self.sending or self._headers >= 2:
            return data
        data, self._unfinished_header = self._unfinished_header + data, b""
        for header in re.finditer(rb"\*\*\x18B0(.)", data):
            self._headers += 1
            if self._headers == 2:
                return data[: header.start()] + data[header.end() :] if header[1] == b"1" else data
        if unfinished := re.search(rb"\*(\*(\x18(B0?)?)?)?\Z", data):
            data, self._unfinished_header = data[: unfinished.start()], unfinished[0]
        return data

    def check_input(self, data: bytes) -> None:
        text = re.sub(rb"\0+", b"\0", self._last_checked + data.translate(None, _SKIPPED_CODES))
        if not self.sending and _TCP_REQUEST.search(text):
            raise TransferAbortedError("The sender asked for a TCP connection")
        self._last_checked = text[-16:]

    def wrote_all(self, name: str, size: int) -> bool:
        # rz ignores a failed write.
        return (os.fsencode(name).partition(b"\n")[0], size) in self._received

    @cached_property
    def _received(self) -> set[tuple[bytes, int]]:
        """The name and the size of each file whose end rz has reported."""
        return {
            (report.partition(b"\n")[0], int(total[1]))
            for report in bytes(self.messages).split(b"\rReceiving: ")
            if (total := re.search(rb"\rBytes received: *(\d+)/[^\r]*BPS:\S+ +\r\n", report))
        }

    def sent_end_of_file(self) -> bool:
        since_name = re.split(rb"\*\x18[AC](?:\x04|\x18D)", self.outgoing.tail)[-1]  # ZFILE
        return bool(re.search(self._end_of_file, since_name))

    def confirmed(self) -> list[bool]:
        # sz exits with 0 even if the receiver has skipped a file, but then gives no total for it.
        # Before the first name, it repeats any stray text from the receiver.
        reports = re.split(rb"(?s)\A.*?Sending: |\nSending: ", self.messages)[1:]
        return [bool(re.search(rb"\rBytes Sent: *\d+ +BPS", report)) for report in reports]

    def has_finished(self) -> bool:
        if self.sending:
            return False
        # rz repeats its ZFIN until it gets "OO", which sz on a pty discards as it exits.
        sent = len(re.findall(_ZFIN, self.outgoing.tail))
        received = len(re.findall(_ZFIN, self.incoming.tail))
        return 0 < received <= sent

    def progress(self) -> str:
        if counts := re.findall(rb"\rBytes \w+: *(\d+)/ *(\d+)", self.messages[-200:]):
            return f"{int(counts[-1][0])} of {int(counts[-1][1])} bytes."
        return super().progress()

    def succeeded(self, status: int | None) -> bool:
        if not self.sending:  # After its ZFIN, rz waits long for an "OO" that is often lost.
            return status == 0 or b"\x18B08" in self.outgoing.tail
        return self.confirmed()[self.file_count - 1 :] == [True]

    def cancellation(self) -> bytes:
        return CANCEL


class Ymodem(Zmodem):
    """lrzsz, speaking YMODEM."""

    quotes_xon_xoff = False
    invitations = CRC + NAK
    last_packet = rb"\x06|\x01\x00\xff\x00[\x00-\xff]{129}|\x18{5}\x08*"  # ACK, no name, or CANs
    answer = rb"[\x06\x15]|[\r\n]C"
    _end_of_file = rb"\x04\Z|\x01\x00\xff\x00"  # EOT, or the block with no name after it

    def check_input(self, data: bytes) -> None:
        """rz makes no connection in this protocol."""

    def filter_input(self, data: bytes) -> bytes:
        return data

    def awaits_answer(self) -> bool:
        return self.outgoing.last_at > self.incoming.last_at > 0


@dataclass
class Kermit(TransferProgram):
    """G-Kermit or C-Kermit. A packet is ^A, length, number, type, data, check and Return."""

    _packets: SenderPackets = field(default_factory=SenderPackets)

    needs_terminal = True
    cancel_tries = 4  # One may cross a packet of the peer's, and then has the wrong number.
    last_packet = rb"\x01[^\r]*\r"
    answer = rb"\x01[^\r]*"

    def file_name(self, name: str) -> str:
        return re.sub(r'[][\\{}*?~"]', "_", super().file_name(name))  # C-Kermit expands these.

    def greeting(self, last_received: bytes) -> bytes:
        return _kermit_packet(b"N", b"1") if last_received == b"\r" and not self.sending else b""

    def awaits_answer(self) -> bool:
        sent, answered = (
            re.findall(rb"\x01.(.)", side.tail)[-1:] for side in (self.outgoing, self.incoming)
        )
        return bool(answered) and (sent != answered or self.is_inside_packet())

    def is_inside_packet(self) -> bool:
        return self.outgoing.tail.rfind(b"\x01") > self.outgoing.tail.rfind(b"\r")

    def record(self, data: bytes, *, outgoing: bool) -> None:
        super().record(data, outgoing=outgoing)
        if outgoing == self.sending:
            repeat = rb"(?:~(.))?" if self._parameter(8) == [b"~", b"~"] else b"()"
            eighth_bit = b"&?" if set(self._parameter(6)) in ({b"&"}, {b"&", b"Y"}) else b""
            self._packets.add(data, int(self._check_type()), repeat + eighth_bit + b"#?.")

    def progress(self) -> str:
        position, size = self._packets.position, self._packets.size
        return f"{min(position, size)} of {size} bytes." if size else f"{position} bytes."

    def confirmed(self) -> list[bool]:
        return self._packets.confirmed

    def sent_end_of_file(self) -> bool:
        return self._packets.at_end_of_file

    def succeeded(self, status: int | None) -> bool:
        # C-Kermit's status is not 0 if one file of several was refused.
        return status == 0 or (status is not None and self.sending and self._packets.ended)

    def cancellation(self) -> bytes:
        last = re.search(rb"\x01.(.)([^E])[^\x01\r]*\r?\Z", self.incoming.tail)
        if not last:  # With no Kermit to read it, our packet would be a command to a shell.
            return b""
        # G-Kermit heeds an error packet only if it has the number that is due.
        number = last[1][0] - 32 + (last[2] == b"Y")
        return _kermit_packet(b"ECancelled", self._check_type(), number % 64)

    def _check_type(self) -> bytes:
        """The block check that both ends named in their first packets, or else type 1."""
        named = self._parameter(7)
        return named[0] if named in ([b"2", b"2"], [b"3", b"3"]) else b"1"

    def _parameter(self, index: int) -> list[bytes]:
        """What each end has at this place in its first packet."""
        pattern = rb"\x01. [SY].{%d}(.)" % index
        found = (re.search(pattern, side.head) for side in (self.outgoing, self.incoming))
        return [match[1] for match in found if match]


def _kermit_packet(content: bytes, check_type: bytes, number: int = 0) -> bytes:
    """A packet with `content` as its type and data."""
    body = bytes([33 + len(content) + int(check_type), 32 + number]) + content
    total = sum(body)
    if check_type == b"1":
        check = [total + (total >> 6 & 3)]
    elif check_type == b"2":
        check = [total >> 6, total]
    else:
        crc = 0
        for byte in body:
            crc ^= byte
            for _ in range(8):
                crc = crc >> 1 ^ (0x8408 if crc & 1 else 0)
        check = [crc >> 12, crc >> 6, crc]
    return b"\x01" + body + bytes(32 + part % 64 for part in check) + b"\r"


def find_program(protocol: str, line: Line | None, *, sending: bool) -> TransferProgram | None:
    """The program for a protocol, or None for XMODEM. Raises CrtError if it cannot be used."""
    name = PROTOCOLS[protocol]
    if protocol != "xmodem" and not system.HAS_PTYS:
        raise CrtError(f"{name} needs a POSIX system; here, use XMODEM, or WSL")
    if protocol == "kermit":
        return Kermit(_kermit_command(line, sending=sending), sending)
    if line and line.data_bits < 8:
        raise CrtError(f"{name} needs eight data bits; use --framing 8N1, or Kermit")
    if protocol == "xmodem":
        return None
    command = "sz" if sending else "rz"
    path = shutil.which(command) or shutil.which(f"l{command}")
    if not path:
        raise CrtError(f"{name} needs {command}; install the package lrzsz")
    words = [path, f"--{protocol}", "--binary", "-vv"]
    if not sending:
        # In its default, restricted mode, rz runs no command and writes only in its folder.
        words += ["--junk-path", "--rename"]
    if protocol == "ymodem":
        return Ymodem([*words, "--1k"] if sending else words, sending)
    if sending:
        words.append("--escape")  # If the receiver dies, what is on its way then has no line ends.
    if sending and line and not line.is_url:
        # Without a window, sz fills every buffer, and a cancellation waits minutes behind that.
        # The window holds about two seconds, and the receiver answers each quarter of it.
        window = 1024 * max(1, line.baud // 5000)
        quiet = _QUIET_SECONDS + window / 4 * line.byte_seconds
        return Zmodem([*words, f"--windowsize={window}"], sending, quiet)
    return Zmodem(words, sending)


def _kermit_command(line: Line | None, *, sending: bool) -> list[str]:
    # The port adds any parity bit. Kermit's own setting makes it quote the eighth bit of data.
    parity = "space" if line and line.data_bits < 8 else "none"
    # Kermit cannot see the line's rate, and would time out within a long packet.
    length = max(90, min(4000, line.baud // 5)) if line else 4000
    timeout = min(90, 7 + round(4000 * line.byte_seconds)) if line else 7
    if path := shutil.which("kermit") or shutil.which("ckermit"):
        commands = [
            f"set parity {parity}",
            f"set receive packet-length {length}",
            f"set send timeout {timeout} fixed",
            *_C_KERMIT_SETTINGS,
            # Not -s or -r, with which the settings are ignored. The folder has only our files.
            "send /binary */*" if sending else "receive /binary",
            "exit",
        ]
        # -Y skips the init file, and what follows = is not parsed.
        return [path, "-Y", "-H", "-q", "--nopush", "-C", ",".join(commands), "="]
    if not sending:  # G-Kermit would write wherever the sender's name leads, even to ../FILE.
        raise CrtError(f"receiving needs C-Kermit; install the package {system.KERMIT_PACKAGE}")
    if path := shutil.which("gkermit"):
        return [path, "-X", "-S", "-q", "-i", "-p", parity[0], "-b", str(timeout), "-s"]
    raise CrtError(f"Kermit is not installed; install the package {system.KERMIT_PACKAGE}")
