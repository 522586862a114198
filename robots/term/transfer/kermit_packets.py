"""Reads a Kermit sender's packets, since neither Kermit reports on its files while we run it.

The layouts were checked against the packets of G-Kermit 2.01 and C-Kermit 10.0.
"""

import re
from collections import deque

_PACKET = re.compile(rb"\x01([^\r])([^\r])([A-Z])([^\x01\r]*)\r")
_LARGEST_WINDOW = 31
_LONGEST_PACKET = 10_000


class SenderPackets:
    """Which files a sender has finished, and how far it has come in the present one."""

    def __init__(self) -> None:
        self.confirmed: list[bool] = []  # for each file that was begun
        self.at_end_of_file = False
        self.ended = False  # by a B packet
        self.position = 0
        self.size: int | None = None
        self._unfinished = b""
        self._numbers: deque[bytes] = deque(maxlen=_LARGEST_WINDOW)

    def add(self, data: bytes, check_length: int, character: bytes) -> None:
        """`character` is a pattern for one encoded byte, with any repeat count as its group."""
        data = self._unfinished + data
        self._unfinished = data.rpartition(b"\r")[2][-_LONGEST_PACKET:]
        for length, number, kind, rest in _PACKET.findall(data):
            if number not in self._numbers:  # or else it is being sent again
                self._numbers.append(number)
                # A long packet has three more bytes in its header.
                self._read(kind, rest[3 * (length == b" ") : -check_length], character)

    def _read(self, kind: bytes, data: bytes, character: bytes) -> None:
        if kind in b"FB" and self.at_end_of_file and self.confirmed:
            self.confirmed[-1] = True  # A sender goes on only when its Z has been acknowledged.
        self.ended = kind == b"B"
        if kind == b"F":
            self.confirmed.append(False)
            self.position, self.size, self.at_end_of_file = 0, None, False
        elif kind == b"Z":
            self.at_end_of_file = data != b"D"  # D, for discard, ends a file that was refused.
        elif kind == b"D":
            self.position += sum(n[0] - 32 if n else 1 for n in re.findall(character, data))
        while kind == b"A" and len(data) > 2:  # Each attribute is a tag, a length and a value.
            end = 2 + max(0, data[1] - 32)
            if data.startswith(b"1") and data[2:end].isdigit():
                self.size = int(data[2:end])
            data = data[end:]
