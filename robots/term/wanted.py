"""Noticing that a program sends the codes of another terminal than the emulated one."""

import re
from collections.abc import Iterator
from functools import cache

from ..crt import Description
from ..crt.describe.library import descriptions, find
from ..crt.emulator.emulator import Emulator

# A later terminal is named only if it fits clearly better. The other bundled ones follow.
_BEST_KNOWN = (
    "vt100", "adm3a", "kaypro", "kaypro84", "vt52", "h19", "tvi950", "wy50", "xterm-256color",
)  # fmt: skip
_ESC = b"\x1b"
_SAMPLE_BYTES, _SAMPLE_ESCAPES = 4096, 32
_FEWEST_MISFITS = 4
_BETTER_BY = 4  # The other terminal has at most a quarter of the misfits.
_MOST_CONTROLS = 14  # Output with more kinds of control code is noise or a binary file.
_CHECK_SECONDS, _LONGEST_CHECK_SECONDS = 0.5, 30.0
_CONTROL = re.compile(rb"[\x01-\x06\x0b\x0c\x10\x12\x14-\x1a\x1c-\x1f]")  # but for the usual ones
_PASTE_MODE = re.compile(rb"\x1b\[\?2004[hl]")  # Readline sends it to any terminal.


class TerminalGuesser:
    """Tries the latest output on other terminals, until one fits it much better.

    Output is only stored as it comes. A sample of it is examined twice a second at most.
    """

    def __init__(self, emulator: Emulator) -> None:
        self.wanted: Description | None = None
        self.due: float | None = None  # when to call `check`
        self._emulator = emulator
        self._unknown = emulator.unknown_count
        self._recent = b""
        self._interval = _CHECK_SECONDS
        self._trials: dict[str, Emulator] = {}

    def add(self, data: bytes, now: float) -> None:
        if not self.wanted:
            self._recent = (self._recent + data[-_SAMPLE_BYTES:])[-_SAMPLE_BYTES:]
            self.due = self.due or now + self._interval

    def check(self) -> Description | None:
        """The terminal that the program seems to want, if that is now clear."""
        self.due, present = None, self._emulator.description
        pieces = _PASTE_MODE.sub(b"", self._recent).split(_ESC)[1:][-_SAMPLE_ESCAPES:]
        sample = _ESC + _ESC.join(pieces)
        others = sum(not piece.startswith((b"[", b"(", b"]")) for piece in pieces)
        is_suspect = self._emulator.unknown_count > self._unknown or others >= _FEWEST_MISFITS
        is_noise = len(set(_CONTROL.findall(sample))) > _MOST_CONTROLS
        if is_noise or not is_suspect or len(pieces) < _FEWEST_MISFITS:
            return None
        self._unknown = self._emulator.unknown_count
        if (misfits := self._misfits(present, sample)) < _FEWEST_MISFITS:
            return None
        allowed = misfits // _BETTER_BY
        for other in _candidates(sample):
            count = self._misfits(other, sample) + _ignored_controls(other, sample)
            if count <= allowed and other.name != present.name:
                self.wanted, allowed = other, count - _FEWEST_MISFITS
            if allowed < 0:
                break
        self._interval = min(2 * self._interval, _LONGEST_CHECK_SECONDS)  # The search is slow.
        return self.wanted

    def _misfits(self, description: Description, sample: bytes) -> int:
        """How many of the sample's codes this terminal lacks."""
        if description.name not in self._trials:
            self._trials[description.name] = Emulator(description)
        trial = self._trials[description.name]
        trial.reset()
        before = trial.unknown_count
        trial.feed(sample)
        # The start of another's address may mean something here, as ESC = does on DEC's terminals.
        own = description.template("address").expand(0, 0)
        known = [each for each in _best_known() if each.template("address").expand(0, 0) != own]
        addresses = {code for other in known for code in _addresses(other, sample)}
        return trial.unknown_count - before + len(addresses)


@cache
def _best_known() -> list[Description]:
    return [find(name) for name in _BEST_KNOWN]


def _candidates(sample: bytes) -> Iterator[Description]:
    yield from _best_known()
    for _, other in descriptions():
        if other and len(_addresses(other, sample)) >= _FEWEST_MISFITS:
            yield other


def _addresses(description: Description, sample: bytes) -> set[bytes]:
    """This terminal's cursor addresses in the sample, if they all have one length."""
    address = description.template("address")
    first, last = (
        address.expand(0, 0),
        address.expand(description.rows - 1, description.columns - 1),
    )
    if len(first) != len(last):
        return set()
    ranges = (
        b"[\\x%02x-\\x%02x]" % (min(pair), max(pair)) for pair in zip(first, last, strict=True)
    )
    return set(re.findall(b"".join(ranges), sample))


def _ignored_controls(description: Description, sample: bytes) -> int:
    """The control codes that an ECMA-48 terminal passes over without calling them unknown."""
    return len(_CONTROL.findall(sample)) if description.ansi else 0
