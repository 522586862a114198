"""Splitting a program's bytes into text and codes."""

import re
from collections.abc import Callable

from .bbs import BbsInterpreter
from .codes import CSI, FOREIGN_CSI, SKIP, Action, CodeTable, CodeTables
from .ecma import ESC, EcmaInterpreter
from .encoding import text_decoder
from .flood import LineScroller
from .state import ACTIONS, TerminalState

_LONGEST = 256  # the most characters that are kept of a sequence, or discarded by one SKIP
_LONGEST_STRING = 4096  # One OSC may set many colours.
_CHUNK = 4096
_ESC = ESC.encode()
_INTRODUCERS = b"\x1b\x9b"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FILL = b"\0\x7f\x80"
_NOT_LOGGED = _FILL + b"\x11\x13"
_CANCELS = "\x18\x1a"
_STRING_OPENERS = "]PX^_"
# The fast path matches these whole. The state machine takes over where a read has cut one.
_TEXT = re.compile(r"[^\x00-\x1f\x7f-\x9f]+")
_SEQUENCE = re.compile(rf"\x1b\[([ -?]{{0,{_LONGEST - 1}}})([@-~])")
_STRING_BODY = re.compile(r"[^\x07\x18\x1a\x1b\x80-\x9f]+")


class EcmaParser:
    """The state machine that splits text into ECMA-48's controls and sequences, as DEC's does.

    CAN, SUB and ESC end any sequence, and other controls act in the middle of one. Whatever is
    being collected is cut off at a fixed length, so no input can make it grow.
    """

    def __init__(self, state: TerminalState) -> None:
        self._handler = (BbsInterpreter if state.traits.bbs else EcmaInterpreter)(state)
        self._lines, self._modes = LineScroller(state, self._handler), state.modes
        self._state: Callable[[str], None] | None = None  # None is the ground state
        self._collected = ""

    @property
    def is_between_sequences(self) -> bool:
        return self._state is None

    def cancel(self) -> None:
        self._enter(None)

    def feed(self, text: str) -> None:
        handler, at, end = self._handler, 0, len(text)
        while at < end:
            char = text[at]
            if self._state is None:
                if char >= " " and (run := _TEXT.match(text, at)):
                    handler.print(run[0])
                    at = run.end()
                    continue
                if char == ESC and not self._modes.vt52 and (whole := _SEQUENCE.match(text, at)):
                    handler.sequence(whole[1], whole[2])
                    at = whole.end()
                    continue
            elif self._state == self._in_string and (run := _STRING_BODY.match(text, at)):
                self._collect(run[0], _LONGEST_STRING)
                at = run.end()
                continue
            self._take(char)
            at += 1
            if char == "\n" and self._state is None:
                at = self._lines.take(text, at)

    def _take(self, char: str) -> None:
        if char == ESC:
            self._enter(self._in_vt52_escape if self._modes.vt52 else self._in_escape, char)
        elif char in _CANCELS:
            self._enter(None)
        elif "\x80" <= char <= "\x9f":
            self._enter(None, char)
            if not self._modes.vt52:
                self._in_escape(chr(ord(char) - 64))
        elif self._state == self._in_string:
            self._in_string(char)
        elif char < " ":
            self._handler.control(char)
        elif self._state is not None and char != "\x7f":
            self._state(char)

    def _enter(self, state: Callable[[str], None] | None, string_end: str = "") -> None:
        if self._state == self._in_string:
            is_whole = len(self._collected) < _LONGEST_STRING
            self._handler.string(self._collected, string_end if is_whole else "")
        self._state, self._collected = state, ""

    def _collect(self, text: str, limit: int = _LONGEST) -> None:
        self._collected += text[: limit - len(self._collected)]

    def _finish(self) -> str:
        collected = self._collected
        self._enter(None)
        return collected

    def _in_escape(self, char: str) -> None:
        if char < "0":
            self._collect(char)
        elif self._collected or char not in "[" + _STRING_OPENERS:
            self._handler.escape(self._finish() + char)
        elif char == "[":
            self._enter(self._in_sequence)
        else:
            self._enter(self._in_string)
            self._collect(char)

    def _in_sequence(self, char: str) -> None:
        if char < "@":
            self._collect(char)
        else:
            self._handler.sequence(self._finish(), char)

    def _in_string(self, char: str) -> None:
        if char == "\a" and self._collected.startswith("]"):  # xterm also ends OSC with BEL.
            self._enter(None, char)

    def _in_vt52_escape(self, char: str) -> None:
        self._collect(char)
        if not self._collected.startswith("Y") or len(self._collected) == 3:
            self._handler.vt52_escape(self._finish())


class CodeParser:
    """Finds the codes of a terminal's tables in a stream of bytes, and performs their actions.

    Other bytes are text, or go to an EcmaParser while the terminal speaks ECMA-48.

    One code may be a prefix of another, as home often is of clear, and the next byte may not come
    for hours. So the shorter code is performed at once, and undone if the longer one arrives.
    """

    def __init__(self, state: TerminalState, tables: CodeTables) -> None:
        self.state, self._tables = state, tables
        self._mask = state.traits.mask
        self._decode = text_decoder(state.traits.character_set, state.traits.glyphs)
        self._ecma = EcmaParser(state)
        self._fill = b"\0" if state.traits.bbs else _FILL
        self._held = b""  # the start of a code that may go on
        self._performed = 0  # how many of those bytes were performed as a shorter code
        self._undo: Callable[[], None] | None = None
        self._skip_to = self._skipped = self._foreign = b""

    @property
    def is_in_a_code(self) -> bool:
        unfinished = len(self._held) > self._performed or self._skip_to or self._foreign
        return bool(unfinished) or not self._ecma.is_between_sequences

    def commit(self) -> None:
        """Keep the effect of a shorter code, even if the rest of a longer one arrives."""
        self._undo = None

    def feed(self, data: bytes) -> None:
        data = data.translate(self._mask)
        for start in range(0, len(data), _CHUNK):
            self._read(data[start : start + _CHUNK])

    def _read(self, data: bytes) -> None:
        at, own, modes = 0, self._tables.own, self.state.modes
        while at < len(data):
            table = own if own and not modes.ansi else self._tables.ecma
            if self._skip_to:
                self._skip(data[at : at + 1])
                at += 1
            elif self._foreign:
                at += 1 if self._take_foreign(data[at : at + 1]) else 0
            elif not self._held and (run := table.text.match(data, at)):
                self._pass_on(table, run[0])
                at = run.end()
            elif table is own and not self._held and (end := self._take_whole(table, data, at)):
                at = end
            elif again := self._take(table, data[at : at + 1]):
                data, at = again + data[at + 1 :], 0
            else:
                at += 1

    def _take_whole(self, table: CodeTable, data: bytes, start: int) -> int:
        """The fast path: perform a whole code that is no prefix. Returns its end, or else 0."""
        if data[start] >= 32:
            return 0
        for end in range(start + 1, len(data) + 1):
            action, is_prefix = table.lookup(data[start:end])
            if action and not is_prefix:
                self._perform(action, data[start:end])
                return end
            if action or not is_prefix:
                break
        return 0

    def _take(self, table: CodeTable, byte: bytes) -> bytes:
        """Add one byte to the held code. Returns the bytes that must be read again, if any."""
        code = self._held + byte
        action, is_prefix = table.lookup(code)
        is_first = not self._held
        if is_first and not self._ecma.is_between_sequences and byte not in _INTRODUCERS:
            action, is_prefix = None, False
        if not (action or is_prefix):
            if not is_first:
                return b"" if byte in self._fill else self._reject(table, code)
            if table is self._tables.ecma:
                self._pass_on(table, byte)
            elif byte not in _NOT_LOGGED:
                self.state.unknown(byte)
            return b""
        if action or (is_first and self._stands_alone(table, byte)):
            if self._undo:
                self._undo()
            self._undo = self.state.screen.checkpoint() if is_prefix else None
            self._performed = len(code) if is_prefix else 0
            if action:
                self._ecma.cancel()
                self._perform(action, code)
            else:
                self._pass_on(table, byte)
        self._held = code if is_prefix else b""
        return b""

    def _reject(self, table: CodeTable, code: bytes) -> bytes:
        """Deal with held bytes that proved to be no code. Returns those to be read again."""
        used, self._held, self._performed, self._undo = self._performed, b"", 0, None
        if used:
            return code[used:]
        if table is self._tables.ecma:
            self._pass_on(table, code[:1])
            return code[1:]
        # An escape takes at least one character with it, unless that is another escape.
        if code[:1] in _ESC + self.state.traits.lead_ins:
            starts = (at for at in range(1, len(code)) if code[at] == code[0] or code[at] == 27)
            ends_in_control = len(code) > 2 and code[-1] < 32
            used = next(starts, len(code) - 1 if ends_in_control else len(code))
        used = used or 1
        self.state.unknown(code[:used])
        return code[used:]

    def _stands_alone(self, table: CodeTable, byte: bytes) -> bool:
        """Whether a byte that begins a code also has a meaning without one."""
        if byte in _INTRODUCERS + self.state.traits.lead_ins:
            return False
        return table is self._tables.ecma or b" " <= byte <= b"~" or byte >= b"\xa0"

    def _pass_on(self, table: CodeTable, data: bytes) -> None:
        if table is self._tables.ecma:
            self._ecma.feed(self._decode(data))
        elif text := data.decode() if data.isascii() else _CONTROLS.sub("", self._decode(data)):
            self.state.print(text)

    def _perform(self, action: Action, code: bytes) -> None:
        self.state.text_to_insert = None
        if "erases_underscore" in self.state.traits.quirks:
            self.state.erase_underscore()
        if self.state.newline and code == self.state.newline.encode():
            self.state.screen.next_line()
        elif action.name == SKIP:
            self._skip_to, self._skipped = bytes(action.values), b""
        elif action.name == FOREIGN_CSI:
            self._foreign = CSI
        else:
            ACTIONS[action.name](self.state, *action.values)

    def _skip(self, byte: bytes) -> None:
        self._skipped += byte
        if self._skipped.endswith(self._skip_to) or len(self._skipped) >= _LONGEST:
            self._skip_to = b""

    def _take_foreign(self, byte: bytes) -> bool:
        """Take a byte of a foreign CSI sequence. A control ends it, and is not taken."""
        belongs = b" " <= byte <= b"~"
        if belongs:
            self._foreign += byte
        if not belongs or byte >= b"@" or len(self._foreign) >= _LONGEST:
            self.state.unknown(self._foreign)
            self._foreign = b""
        return belongs
