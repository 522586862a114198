"""The key decoder: bytes from any back end -> keys."""

import re
from typing import NamedTuple

from ..describe.description import Description


class Click(NamedTuple):
    """A press of the left mouse button."""

    row: int
    column: int


# A key is its character, or a name such as "up", "enter", "keypad_7" or "ctrl-l".
Key = str | Click

# At 300 baud a sequence's bytes come 33 ms apart, and a network can add far more.
ESCAPE_SECONDS = 0.5
SEQUENCE_SECONDS = 1.5
_LINE_FEED_SECONDS = 0.1
_LONGEST_SEQUENCE = 4096
_ESC, _IAC = 27, 255
_XON_XOFF = b"\x11\x13"
SEVEN_BITS = bytes(code & 127 for code in range(256))

_CONTROLS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 127: "backspace"}
_FINALS = {
    "A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end",
    "E": "keypad_5", "G": "keypad_5",
}  # fmt: skip
_KEYPAD = {chr(ord("p") + digit): f"keypad_{digit}" for digit in range(10)} | {"M": "enter"}
_NUMBERED = {"1": "home", "7": "home", "4": "end", "8": "end", "5": "page_up", "6": "page_down"}
_COMMON = {
    **{f"\x1b{lead}{final}": key for lead in "[O" for final, key in _FINALS.items()},
    **{f"\x1b{lead}{final}": key for lead in "O?" for final, key in _KEYPAD.items()},
    **{f"\x1b[{number}~": key for number, key in _NUMBERED.items()},
}
# What has begun but is not finished: control sequences, old mouse reports, Linux function
# keys, keypad codes, and the VT52's answer.
_OPEN = rb"\x1b+(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O[0-9;]*|[?/])?"
_UNFINISHED = {
    False: re.compile(_OPEN, re.DOTALL),
    # On ANSI terminals, answers may also be strings, which end with ST or BEL.
    True: re.compile(_OPEN + rb"|\x1b[ -.]+|\x1b[P\]^_X][^\x07\x1b]*\x1b?", re.DOTALL),
}
_TELNET_OPEN = re.compile(rb"\xff(?:[\xfb-\xfe]|\xfa(?:[^\xff]|\xff[^\xf0])*\xff?)?", re.DOTALL)
_UTF8 = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")


def swallows(sequence: bytes, ansi: bool) -> bool:
    """Whether the decoder takes this sequence whole without being told of it."""
    is_open = _UNFINISHED[ansi].fullmatch
    sequence = sequence.translate(SEVEN_BITS)
    return not is_open(sequence) and all(is_open(sequence[:n]) for n in range(1, len(sequence)))


class Decoder:
    """Turns bytes into keys as they come. A sequence that it does not know gives nothing."""

    def __init__(self, description: Description) -> None:
        self._described = {
            sequence.replace(b"\x9b", b"\x1b[").translate(SEVEN_BITS).replace(b"\0", b""): name
            for name, sequences in reversed(list(description.keys.items()))
            for sequence in sequences
        }
        self._prefixes = {key[:n] for key in self._described for n in range(1, len(key))}
        self._unfinished = _UNFINISHED[description.ansi].fullmatch
        self._utf8 = description.emulator
        self._pending = b""
        self._telnet = b""
        self._last_byte = 0
        self._last_time = 0.0
        self.needs_xon_xoff = any(
            byte in key
            for key, name in self._described.items()
            for byte in _XON_XOFF
            if name != "ignore"
        )

    def deadline(self) -> float | None:
        """When to call `feed` again, even with nothing, to end an unfinished sequence."""
        if not self._pending and not self._telnet:
            return None
        alone = len(self._pending + self._telnet) == 1
        return self._last_time + (ESCAPE_SECONDS if alone else SEQUENCE_SECONDS)

    def feed(self, data: bytes, now: float) -> list[Key]:
        keys: list[Key] = []
        deadline = self.deadline()
        if deadline is not None and now >= deadline:
            keys += self._give_up()
        if now - self._last_time > _LINE_FEED_SECONDS:
            self._last_byte = 0
        if self._utf8 and not self._pending:
            # Stripped of their top bits, accented letters would be commands.
            data = _UTF8.sub(b"", data)
        for byte in data:
            for plain in self._without_telnet(byte):
                keys += self._take(plain & 127)
            self._last_time = now
        return keys

    def _give_up(self) -> list[Key]:
        pending, self._pending, self._telnet = self._pending, b"", b""
        if pending in self._described:
            return self._named(pending)
        return ["escape"] if pending == b"\x1b" else []

    def _without_telnet(self, byte: int) -> bytes:
        if not self._telnet and byte != _IAC:
            return bytes([byte])
        if self._telnet == b"\xff" and byte < 0xF0:
            self._telnet = b""
            return bytes([127, byte])  # It was DEL with a parity bit.
        # Noise can look like the start of a subnegotiation, which must not eat Ctrl-R.
        if self._telnet[1:2] == b"\xfa" and len(self._telnet) > 64:
            self._telnet = b""
            return bytes([byte])
        self._telnet += bytes([byte])
        if not _TELNET_OPEN.fullmatch(self._telnet):
            self._telnet = b""
        return b""

    def _take(self, byte: int) -> list[Key]:
        previous, self._last_byte = self._last_byte, byte
        sequence = self._pending + bytes([byte])
        if byte == 0 or (previous, byte) == (13, 10):
            return []
        if byte in _XON_XOFF and not self.needs_xon_xoff and sequence not in self._described:
            return [_single(byte)]
        if sequence in self._prefixes:
            self._pending = sequence
            return []
        pending, self._pending = self._pending, b""
        if sequence in self._described:
            return self._named(sequence)
        if pending in self._described:
            return self._named(pending) + self._take(byte)
        if pending and byte == 127:
            self._pending = pending
            return []
        # Ctrl-C and Ctrl-R get through whatever noise came before them.
        if pending and byte in b"\x03\x12":
            return self._take(byte)
        if self._unfinished(sequence) and len(sequence) < _LONGEST_SEQUENCE:
            self._pending = sequence
            return []
        if not pending:
            return [_single(byte)]
        if byte == _ESC:
            return self._take(byte)
        if pending.endswith(b"\x1b") and len(pending) > 1 and byte != 92:
            self._pending = b"\x1b"  # What looked like a string's end starts another sequence.
            return self._take(byte)
        if byte < 32 and byte != 7 and pending[0] == _ESC:
            return self._take(byte)
        return _standard(sequence.decode())

    def _named(self, sequence: bytes) -> list[Key]:
        name = self._described[sequence]
        return [] if name == "ignore" else [name]


def _single(byte: int) -> str:
    return _CONTROLS.get(byte) or (chr(byte) if byte >= 32 else f"ctrl-{chr(byte + 64).lower()}")


def _standard(sequence: str) -> list[Key]:
    sequence = "\x1b" + sequence.lstrip("\x1b") if sequence[0] == "\x1b" else sequence
    if sequence in _COMMON:
        return [_COMMON[sequence]]
    if press := re.fullmatch(r"\x1b\[<0;(\d{1,4});(\d{1,4})M", sequence):
        return [Click(int(press[2]) - 1, int(press[1]) - 1)]
    if sequence.startswith("\x1b[M "):
        return [Click((ord(sequence[5]) - 33) % 128, (ord(sequence[4]) - 33) % 128)]
    return []
