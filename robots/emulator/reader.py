"""Bytes -> a codebook's actions. What begins no code is text, or goes to the ECMA-48 parser."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .actions import ACTIONS
from .codebook import Action, Codebook
from .ecma import Ecma
from .ecma_parser import Parser
from .machine import TerminalState

SKIP = "skip"  # an action: swallow text up to the bytes that are its values
STRAY = "stray"  # an action: swallow the rest of an ECMA-48 sequence, which this terminal lacks
CSI = b"\x1b["
_LONGEST_SKIP = 256
_CHUNK = 4096
_ESC = b"\x1b"
_INTRODUCERS = b"\x1b\x9b"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FILL = b"\0\x7f\x80"
_SILENT = _FILL + b"\x11\x13"


class Books(NamedTuple):
    own: Codebook | None  # None where ECMA-48 is the terminal's only language
    ecma: Codebook  # the codes that mean something else than ECMA-48 says


class Reader:
    """A code may begin with another, as clear often does with home, and nothing may follow for
    hours. So the shorter one is obeyed at once, and undone if the longer one arrives.
    """

    def __init__(self, machine: TerminalState, books: Books) -> None:
        self.machine, self._books = machine, books
        self._mask, self._decode = machine.model.mask, machine.model.decoder()
        self._parser = Parser(Ecma(machine.main, machine.modes, machine.outbox, machine.model))
        self._held = b""  # the start of a code
        self._obeyed = 0  # how much of that was a shorter code
        self._undo: Callable[[], None] | None = None
        self._skip_to = self._skipped = self._stray = b""

    @property
    def is_in_a_code(self) -> bool:
        unfinished = len(self._held) > self._obeyed or self._skip_to or self._stray
        return bool(unfinished) or not self._parser.is_between_sequences

    def settle(self) -> None:
        """Let what has been obeyed stand, whatever follows."""
        self._undo = None

    def feed(self, data: bytes) -> None:
        data = data.translate(self._mask)
        for start in range(0, len(data), _CHUNK):
            self._read(data[start : start + _CHUNK])

    def _read(self, data: bytes) -> None:
        at, own, modes = 0, self._books.own, self.machine.modes
        while at < len(data):
            book = own if own and not modes.ansi else self._books.ecma
            if self._skip_to:
                self._skip(data[at : at + 1])
                at += 1
            elif self._stray:
                at += self._take_stray(data[at : at + 1])
            elif not self._held and (run := book.text.match(data, at)):
                self._pass_on(book, run[0])
                at = run.end()
            elif book is own and not self._held and (end := self._take_whole(book, data, at)):
                at = end
            elif again := self._take(book, data[at : at + 1]):
                data, at = again + data[at + 1 :], 0
            else:
                at += 1

    def _take_whole(self, book: Codebook, data: bytes, start: int) -> int:
        """The usual case, quickly: a whole code that begins no other. Returns its end, or 0."""
        if data[start] >= 32:
            return 0
        for end in range(start + 1, len(data) + 1):
            action, may_go_on = book.step(data[start:end])
            if action and not may_go_on:
                self._obey(action)
                return end
            if action or not may_go_on:
                break
        return 0

    def _take(self, book: Codebook, byte: bytes) -> bytes:
        """Returns the bytes that turn out to be no part of a code, to be read again."""
        code = self._held + byte
        action, may_go_on = book.step(code)
        is_first = not self._held
        if is_first and not self._parser.is_between_sequences and byte not in _INTRODUCERS:
            action, may_go_on = None, False
        if not (action or may_go_on):
            if is_first:
                self._pass_on_one(book, byte)
            return b"" if is_first or byte in _FILL else self._give_up(book, code)
        if action or (is_first and self._stands_alone(book, byte)):
            if self._undo:
                self._undo()
            self._undo = self.machine.screen.checkpoint() if may_go_on else None
            self._obeyed = len(code) if may_go_on else 0
            if action:
                self._parser.cancel()
                self._obey(action)
            else:
                self._pass_on(book, byte)
        self._held = code if may_go_on else b""
        return b""

    def _give_up(self, book: Codebook, code: bytes) -> bytes:
        used, self._held, self._obeyed, self._undo = self._obeyed, b"", 0, None
        if used:
            return code[used:]
        if book is self._books.ecma:
            self._pass_on(book, code[:1])
            return code[1:]
        # An escape takes at least one character with it, unless that is another escape.
        if code[:1] in _ESC + self.machine.model.lead_ins:
            starts = (at for at in range(1, len(code)) if code[at] == code[0] or code[at] == 27)
            used = next(starts, len(code) - (len(code) > 2 and code[-1] < 32))
        used = used or 1
        self.machine.outbox.unknown(code[:used])
        return code[used:]

    def _stands_alone(self, book: Codebook, byte: bytes) -> bool:
        """Whether a byte that begins a code also has a meaning without one."""
        if byte in _INTRODUCERS + self.machine.model.lead_ins:
            return False
        return book is self._books.ecma or b" " <= byte <= b"~" or byte >= b"\xa0"

    def _pass_on_one(self, book: Codebook, byte: bytes) -> None:
        if book is self._books.ecma:
            self._pass_on(book, byte)
        elif byte not in _SILENT:
            self.machine.outbox.unknown(byte)

    def _pass_on(self, book: Codebook, data: bytes) -> None:
        if book is self._books.ecma:
            self._parser.feed(self._decode(data))
        elif text := data.decode() if data.isascii() else _CONTROLS.sub("", self._decode(data)):
            self.machine.print(text)

    def _obey(self, action: Action) -> None:
        self.machine.text_to_insert = None
        if action.name == SKIP:
            self._skip_to, self._skipped = bytes(action.values), b""
        elif action.name == STRAY:
            self._stray = CSI
        else:
            ACTIONS[action.name](self.machine, *action.values)

    def _skip(self, byte: bytes) -> None:
        self._skipped += byte
        if self._skipped.endswith(self._skip_to) or len(self._skipped) >= _LONGEST_SKIP:
            self._skip_to = b""

    def _take_stray(self, byte: bytes) -> bool:
        """Returns whether the byte belongs to the sequence. A control code ends it, and acts."""
        belongs = b" " <= byte <= b"~"
        self._stray += byte * belongs
        if not belongs or byte >= b"@" or len(self._stray) >= _LONGEST_SKIP:
            self.machine.outbox.unknown(self._stray)
            self._stray = b""
        return belongs
